"""Pitch, formants and spectra. They describe voices, and never enter a likelihood ratio."""
