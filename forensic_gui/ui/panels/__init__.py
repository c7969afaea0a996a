"""The panels around the waveforms."""
