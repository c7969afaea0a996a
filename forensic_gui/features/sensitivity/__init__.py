"""Whether a ranking survives other thresholds, or other parts of the speech."""
