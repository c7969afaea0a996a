"""Likelihood ratios: matching a population to the case, validating on it, and saying the result."""
