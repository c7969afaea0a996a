"""Sound from files and devices."""
