"""Populations, likelihood ratios and their validation."""
