"""The comparison methods."""
