"""One recording's measures and entries."""
