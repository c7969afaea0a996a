"""From scores to likelihood ratios: normalisation, calibration, bounds and error rates."""
