"""The listening chain in the window."""
