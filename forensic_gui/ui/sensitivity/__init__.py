"""Whether the ranking holds."""
