"""Noise reduction, equalising and levelling, as gains on short-time spectra. For ears only.

No gain shifts a phase, so nothing moves in time. None looks further than `REACH_S` to either side.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from forensic_gui.base.arrays import Complex, Floats, Samples

HOP_S = 0.016
"""Frames last twice as long, which resolves a voice's harmonics and hardly smears a plosive."""
REACH_S = 0.5

_PAUSE_PERCENTILE = 10  # even fluent speech pauses for a tenth of ten seconds
_PAUSE_RANGE_DB = 3.0  # above that percentile; steady noise varies less from frame to frame
# These were set by judgement, as is usual for such processors.
_OVERSUBTRACTION = 1.5  # keeps the peaks of the noise from ringing through as tones
_SMOOTHED_FRAMES, _SMOOTHED_BINS = 5, 3
_HOLD_S = 0.4  # levelling follows phrases, and not syllables
_GLIDE_S = 0.3
_RAISED_FROM_SNR_DB = (4.0, 10.0)  # levelling raises nothing below the first, and fully above
_CEILING = 0.999
_TINY = 1e-20


def hop_size(rate_hz: int) -> int:
    """The samples from one frame to the next."""
    return round(HOP_S * rate_hz)


def spectra(samples: Samples, hop: int) -> Complex:
    """[frames, bins], for a whole number of hops. Frame `n` covers hops `n` and `n + 1`."""
    return np.asarray(np.fft.rfft(sliding_window_view(samples, 2 * hop)[::hop] * _window(hop)))


def waveform(frames: Complex, hop: int) -> Samples:
    """The inverse of `spectra`. It is exact but for the first hop and the last."""
    pieces = np.fft.irfft(frames, 2 * hop) * _window(hop)
    hops = np.zeros((len(frames) + 1, hop), np.float32)
    hops[:-1] += pieces[:, :hop]
    hops[1:] += pieces[:, hop:]
    return hops.ravel()


def _window(hop: int) -> Samples:
    return np.sin(np.pi * np.arange(2 * hop, dtype=np.float32) / (2 * hop))


def frequencies_hz(rate_hz: int) -> Floats:
    """Of each bin."""
    return np.fft.rfftfreq(2 * hop_size(rate_hz), 1 / rate_hz)


def pause_spectrum(power: Floats, rate_hz: int) -> Floats:
    """The mean power in each bin over the quietest frames. Digital silence is no pause."""
    levels: Floats = power @ a_weights(rate_hz)
    sounding = _running(np.min, levels, 3) > 0
    if not sounding.any():
        return np.zeros(power.shape[1], np.float32)
    levels = _running(np.mean, levels, _SMOOTHED_FRAMES)
    limit = np.percentile(levels[sounding], _PAUSE_PERCENTILE) * 10 ** (_PAUSE_RANGE_DB / 10)
    return np.asarray(power[sounding & (levels <= limit)].mean(axis=0))


def noise_gains(power: Floats, noise: Floats, most_db: float) -> Floats:
    """Wiener's gain for each frame and bin, which lowers none by more than `most_db`."""
    smoothed = _mean_of_neighbours(_mean_of_neighbours(power, _SMOOTHED_FRAMES).T, _SMOOTHED_BINS).T
    gains = 1 - _OVERSUBTRACTION * noise / (smoothed + _TINY)
    return gains.clip(min=10 ** (-most_db / 20))


def equaliser_gains(centres_hz: Sequence[float], gains_db: Sequence[float], rate_hz: int) -> Floats:
    """The gain of each bin: straight in decibels and octaves between centres, and flat beyond."""
    octaves = np.log2(np.maximum(frequencies_hz(rate_hz), 1))
    return np.asarray(10 ** (np.interp(octaves, np.log2(centres_hz), gains_db) / 20), np.float32)


def phrase_levels(loudness: Floats) -> Floats:
    """For each frame, the loudness of the loudest syllable near it."""
    syllables = _running(np.mean, loudness, _SMOOTHED_FRAMES)
    return _running(np.max, syllables, round(_HOLD_S / HOP_S))


def levelling_gains(levels: Floats, noise_level: float, target: float, most_db: float) -> Floats:
    """The gain of each frame that moves its phrase's level towards the target.

    What is hardly louder than the noise is a pause, and is not raised.
    """
    gains_db = np.clip(10 * np.log10((target + _TINY) / (levels + _TINY)), -most_db, most_db)
    snr_db = 10 * np.log10((levels + _TINY) / (noise_level + _TINY))
    gains_db = np.minimum(gains_db, most_db * np.interp(snr_db, _RAISED_FROM_SNR_DB, (0, 1)))
    return 10 ** (_running(np.mean, gains_db, round(_GLIDE_S / HOP_S)) / 20)


def limited(samples: Samples, hop: int) -> Samples:
    """A whole number of hops, turned down smoothly wherever they would clip."""
    peaks = np.abs(samples).reshape(-1, hop).max(axis=1)
    if peaks.max() <= _CEILING:
        return samples
    gains = _running(np.min, _CEILING / np.maximum(peaks, _CEILING), 3)
    middles = (np.arange(len(gains)) + 0.5) * hop
    return np.asarray(samples * np.interp(np.arange(len(samples)), middles, gains), np.float32)


def a_weights(rate_hz: int) -> Floats:
    """The A-weighting of IEC 61672-1 for the power in each bin, up to a constant factor.

    The sum of a frame's weighted power is what this module calls its loudness.
    """
    squared = frequencies_hz(rate_hz) ** 2
    poles = (squared + 20.6**2) ** 2 * (squared + 107.7**2) * (squared + 737.9**2)
    return np.asarray(squared**4 / poles / (1 + squared / 12_194**2) ** 2, np.float32)


def speech_loudness(loudness: Floats) -> float:
    """The mean of the louder half of some frames, so that pauses do not count."""
    return float(loudness[loudness >= np.median(loudness)].mean())


def _running(reduce: Callable[..., Floats], values: Floats, size: int) -> Floats:
    """A statistic of the values around each one. An even size is taken for the next odd one."""
    reach = size // 2
    return reduce(sliding_window_view(np.pad(values, reach, "edge"), 2 * reach + 1), axis=1)


def _mean_of_neighbours(rows: Floats, size: int) -> Floats:
    """As `_running` with the mean, for an odd number of whole rows."""
    wider = np.pad(rows, ((size // 2, size // 2), (0, 0)), "edge")
    return np.asarray(sum(wider[shift : shift + len(rows)] for shift in range(size)) / size)
