"""LPC envelopes and FFT spectra in decibels, for looking at."""

import numpy as np

from forensic_gui.base.arrays import Floats
from forensic_gui.dsp.lpc import Framing, band_edges_hz

_POINTS = 257


def envelope_frequencies_hz(framing: Framing) -> Floats:
    """The frequency of each column of `envelopes_db`, across the band that was modelled."""
    return np.linspace(*band_edges_hz(framing), _POINTS)


def envelopes_db(predictor: Floats) -> Floats:
    """[frames, frequencies]: 1 / |A|², the spectrum at unit gain that both distances compare."""
    return -20 * np.log10(np.abs(np.fft.rfft(predictor.T, 2 * (_POINTS - 1))))


def mean_and_spread_db(predictor: Floats) -> tuple[Floats, Floats]:
    """The mean and standard deviation of the envelopes, in bounded memory."""
    count = predictor.shape[1]
    total, squares = np.zeros((2, _POINTS))
    for first in range(0, count, 4096):
        envelopes = envelopes_db(predictor[:, first : first + 4096])
        total += envelopes.sum(axis=0)
        squares += np.sum(envelopes**2, axis=0)
    mean = total / count
    return mean, np.sqrt(np.maximum(squares / count - mean**2, 0))


def decibels(power: Floats) -> Floats:
    """A power in dB, and −300 dB for silence."""
    return 10 * np.log10(np.maximum(power, 1e-30))
