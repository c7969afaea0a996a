"""Pitch, formants and spectra."""
