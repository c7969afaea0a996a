"""A rough reverberation time from speech alone: in a room, no sound can stop quickly."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from forensic_gui.base.arrays import Floats, Indices, Samples, read_only
from forensic_gui.dsp.filterbank import Filterbank
from forensic_gui.dsp.spectrogram import cut_frames
from forensic_gui.dsp.voicing import CELL
from forensic_gui.options.settings import RATE_HZ

REVERBERANT_S = 0.5  # parts the two longer estimates from the two shorter
COLOURED_DB = 1.2
"""Nine in ten dry recordings lie below this, and speech in a real living room above it."""
_SIZE, _BINS, _SMOOTH_BINS = 1024, slice(75, 335), 15  # 730 to 3,300 Hz, in steps of 10 Hz
_LEAST_FRAMES = 30
SAME_ROOM = 0.27
"""By telephone, one pair of unrelated `room_print`s in a thousand correlates by more than this, and
nine in ten from one real living room do."""
_PRINT_BINS, _PRINT_SMOOTH_BINS, _PRINT_WEIGHTING = slice(67, 675), 7, 0.3  # 330 to 3,300 Hz
_BANDS = Filterbank(RATE_HZ, 5, 400, 3200)
_LAG_CELLS = 10  # the time over which a fall in level is measured
# Read off speech in simulated rooms: a fall of less than so many dB, and the time that it means.
_STEPS = ((10, 1.0), (14, 0.6), (18, 0.3))
# Noise alone ends a fall at about this much more than the SNR. Set by judgement.
_FALL_BEYOND_SNR_DB = 6


def colouration_db(samples: Samples, cells: Indices) -> float:
    """How ragged the spectrum of some cells of speech is, in the same way from start to end.

    Reflections cancel some frequencies and add at others, every few Hz. That shows even in a small
    room, whose echoes die too soon to slow the falls in level. A voice's harmonics move, so what
    they add to one half of the speech is unrelated to what they add to the other.
    """
    power = _spectra(samples, cells, _SIZE)[:, _BINS]
    if len(power) < _LEAST_FRAMES:
        return 0.0
    halves = np.array_split(10 * np.log10(power), 2)
    first, second = (_detail(half.mean(axis=0, keepdims=True), _SMOOTH_BINS) for half in halves)
    return math.sqrt(max(float(np.mean(first * second)), 0))


def room_print(samples: Samples, cells: Indices) -> Floats:
    """Which frequencies those reflections cancel and add at, as a vector of unit length.

    A telephone's codec fills in the notches, and hides their depth. Their places still show, where
    the speech is loud.
    """
    power = _spectra(samples, cells, 2 * _SIZE)[:, _PRINT_BINS]
    around = sliding_window_view(power, _PRINT_SMOOTH_BINS, axis=1).mean(axis=2)
    if len(power) < _LEAST_FRAMES:
        return np.zeros(around.shape[1])
    weights = (around / around.sum(axis=1, keepdims=True)) ** _PRINT_WEIGHTING
    detail = _detail(np.log(power), _PRINT_SMOOTH_BINS)
    pattern = (detail * weights).sum(axis=0) / np.linalg.norm(weights, axis=0)
    return np.asarray(pattern / (np.linalg.norm(pattern) or 1))


def _spectra(samples: Samples, cells: Indices, size: int) -> Floats:
    """[frames, bins]: the power around every fifth of some cells."""
    starts = cells[::5] * CELL - size // 2
    frames = np.zeros((len(starts), size), np.float32)
    cut_frames(read_only(samples), starts, np.hanning(size).astype(np.float32), frames)
    return np.asarray(np.abs(np.fft.rfft(frames, norm="forward")).astype(float) ** 2 + 1e-30)


def _detail(levels: Floats, bins: int) -> Floats:
    """Each row less its running mean over an odd number of bins, without the ends."""
    smooth = sliding_window_view(levels, bins, axis=1).mean(axis=2)
    return np.asarray(levels[:, bins // 2 : -(bins // 2)] - smooth)


def reverberation_s(samples: Samples, cells: Indices, snr_db: float) -> float:
    """The reverberation time: 0, 0.3, 0.6 or 1 s.

    It is read from the steepest tenth of the falls in level over 0.1 s, within the given cells of a
    10 kHz signal.
    """
    energy = _BANDS.energies(samples, cells * CELL + (CELL - _BANDS.length) // 2).astype(float)
    energy = (energy[:-2] + energy[1:-1] + energy[2:]) / 3
    unbroken = cells[_LAG_CELLS + 2 :] - cells[: -_LAG_CELLS - 2] == _LAG_CELLS + 2
    if not unbroken.any():
        return 0.0
    noise, loud = np.percentile(energy, [5, 75], axis=0) + 1e-30
    level_db = 10 * np.log10(np.maximum(energy - noise, noise / 10))
    starts = (energy[:-_LAG_CELLS] >= np.minimum(100 * noise, loud)) & unbroken[:, None]
    falls_db = (level_db[:-_LAG_CELLS] - level_db[_LAG_CELLS:])[starts]
    fall_db = np.percentile(falls_db, 90) if len(falls_db) else np.inf
    # The noise alone ends such falls.
    if fall_db >= max(snr_db + _FALL_BEYOND_SNR_DB, _STEPS[1][0]):
        return 0.0
    return next((time_s for below_db, time_s in _STEPS if fall_db < below_db), 0.0)
