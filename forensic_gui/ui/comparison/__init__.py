"""The ranking, its settings and its spectra."""
