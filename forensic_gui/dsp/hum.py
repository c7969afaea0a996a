"""Mains hum: finding it in a few seconds of sound, and making its waveform to subtract.

The hum is taken for harmonics of one fundamental, whose phase is a cubic in time. They are fitted
by least squares, in which each moment of each harmonic counts by how little else sounds there. So
the pauses decide, and the speech is not notched: it loses only what the fit took for hum.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from forensic_gui.base.arrays import Complex, Floats, Mask, Samples
from forensic_gui.dsp.resample import resample

WINDOW_S = 3.0
"""Of one fit: long enough to hold a pause, and short enough for a cubic to follow the drift."""
HIGHEST_HZ = 7000
DETUNING_HZ = 1.0
"""How far from 50 or 60 Hz it is sought. A grid keeps within 0.2 Hz; a recorder's clock adds."""

_WORKING_RATE_HZ = 16_000
_SHORTEST_S = 0.5
_SEARCHED_HARMONICS = 24  # enough to reach well into a telephone's band
_SEARCH_STEP_HZ = 0.005  # moves the last of them by a third of the spectrum's resolution
_EVENED_S = 0.1  # whole periods of both 50 and 60 Hz
_FRAME_PERIODS = 4  # a Hann window of this length has a null at every other harmonic
# The low harmonics pin the phase first, since an error in it grows with a harmonic's number.
# The last round only measures.
_HARMONICS_BY_ROUND = (24, 24, 48, 48, 96, 150, 0)
_GRID_RAD = (1.0, 0.5)  # 0.1 Hz from the search's answer, and a drift of 0.07 Hz in a second
_GRID_STEP_RAD = 0.04  # the last searched harmonic is then out by at most half a radian
# How far the linear, square and cubic terms may plausibly turn the phase within half a window.
_PLAUSIBLE_RAD = np.array([1.0, 0.3, 0.1])
# The share of a harmonic's power that is never taken for steady. Without it, one very quiet pause
# decides all. On the background speech, 0.001 to 0.01 did equally well.
_UNSTEADINESS = 0.003
_SIGNIFICANT = 7.0  # a harmonic's power over its variance; noise passes about once in 1,000 times
_CONVINCING = 60.0  # the same, summed over the harmonics; set by judgement
_TABLE_SIZE = 1 << 14  # points in one period; interpolating them errs by under -65 dB


@dataclass(frozen=True, eq=False)
class Hum:
    """The hum in one window."""

    frequency_hz: float
    """Of the fundamental, at the window's middle."""
    bend_rad: Floats
    """The square and cubic terms of its phase, for a time that runs from -1 to 1."""
    amplitudes: Complex
    """Of each harmonic from the first, at the middle. Those that were not found are 0."""

    @property
    def power(self) -> float:
        """Its mean square."""
        return float(np.sum(np.abs(self.amplitudes) ** 2) / 2)

    def waveform(self, time_s: Floats) -> Samples:
        """Its samples at some times, counted from the window's middle."""
        place = time_s / (WINDOW_S / 2)
        bend = place * place * (self.bend_rad[0] + self.bend_rad[1] * place)
        turns = self.frequency_hz * time_s + bend / (2 * np.pi)
        period = np.fft.irfft(np.r_[0, self.amplitudes], _TABLE_SIZE) * (_TABLE_SIZE / 2)
        points = (turns - np.floor(turns)) * _TABLE_SIZE
        below = points.astype(np.int64)
        before, after = period[below % _TABLE_SIZE], period[(below + 1) % _TABLE_SIZE]
        return np.asarray(before + (after - before) * (points - below), np.float32)


def find_hum(samples: Samples, rate_hz: int, mains_hz: Sequence[float]) -> Hum | None:
    """The hum near one of the mains frequencies, in a window of `WINDOW_S`, if there is any."""
    working_hz = min(rate_hz, _WORKING_RATE_HZ)
    if np.count_nonzero(samples) < _SHORTEST_S * rate_hz:
        return None
    working = resample(samples, rate_hz, working_hz)
    frequency_hz = _likeliest_fundamental(working, working_hz, mains_hz)
    middle_s = len(samples) / rate_hz / 2
    times_s, measured, beside = _demodulated(working, working_hz, frequency_hz, middle_s)
    usable = _sounding(samples, rate_hz, times_s + middle_s, _FRAME_PERIODS / frequency_hz)
    if usable.sum() < 2 * _FRAME_PERIODS:
        return None
    places = times_s[usable] / (WINDOW_S / 2)
    terms_rad, amplitudes, evidence = _fitted(places, measured[usable], beside[usable])
    if evidence < _CONVINCING:
        return None
    return Hum(frequency_hz + terms_rad[0] / (np.pi * WINDOW_S), terms_rad[1:], amplitudes)


def is_silence(samples: Samples, rate_hz: int) -> Mask:
    """Where the samples are zero for 10 ms or more, as in a gap. No hum is there to subtract."""
    edges = np.flatnonzero(np.diff(samples == 0, prepend=False, append=False)).reshape(-1, 2)
    silence = np.zeros(len(samples), bool)
    for start, end in edges[edges[:, 1] - edges[:, 0] >= rate_hz // 100]:
        silence[start:end] = True
    return silence


def _sounding(samples: Samples, rate_hz: int, times_s: Floats, frame_s: float) -> Mask:
    """Which frames hold no silence. One that did would seem the best witness that all is quiet."""
    silent_so_far = np.r_[0, np.cumsum(is_silence(samples, rate_hz))]
    edges = (times_s[:, None] + [-frame_s / 2, frame_s / 2]) * rate_hz
    starts, ends = np.clip(edges, 0, len(samples)).astype(np.int64).T
    return np.asarray(silent_so_far[ends] == silent_so_far[starts])


def _likeliest_fundamental(samples: Samples, rate_hz: int, mains_hz: Sequence[float]) -> float:
    """The one whose harmonics stand highest above the spectrum around them.

    Loud moments are turned down first, so that the pauses are heard.
    """
    cell = round(_EVENED_S * rate_hz)
    middles = np.arange(cell // 2, len(samples) - cell // 2, cell)
    levels = samples[: len(middles) * cell].reshape(-1, cell).std(axis=1)
    levels = np.maximum(levels, np.percentile(levels[levels > 0], 10))
    evened = samples * np.interp(np.arange(len(samples)), middles, levels**-2.0)
    size = 2 << len(samples).bit_length()
    bin_hz = rate_hz / size
    candidates_hz = np.add.outer(mains_hz, np.arange(-DETUNING_HZ, DETUNING_HZ, _SEARCH_STEP_HZ))
    candidates_hz = candidates_hz.ravel()
    bins = np.rint(np.outer(candidates_hz, np.arange(1, _SEARCHED_HARMONICS + 1)) / bin_hz)
    bins = bins.astype(np.int64)
    band_size = round(min(mains_hz) / 2 / bin_hz)
    bands = bins.max() // band_size + 1
    power = np.abs(np.fft.rfft(evened, size)[: bands * band_size]) ** 2
    around = np.median(power.reshape(bands, band_size), axis=1) + 1e-30
    heights = np.log1p(power[bins] / around[bins // band_size])
    return float(candidates_hz[heights.sum(axis=1).argmax()])


def _demodulated(
    samples: Samples, rate_hz: int, frequency_hz: float, middle_s: float
) -> tuple[Floats, Complex, Floats]:
    """Each frame's time from the middle, each harmonic's amplitude, and the power beside it.

    The last two are [frames, harmonics]. A steady hum at exactly that frequency has the same
    complex amplitudes in every frame, and adds nothing to the power between its harmonics.
    """
    size = round(_FRAME_PERIODS * rate_hz / frequency_hz)
    halves = np.arange(1, 2 * int(min(HIGHEST_HZ, 0.48 * rate_hz) / frequency_hz) + 2) / 2
    frames = sliding_window_view(samples, size)[:: size // 2]
    window = (1 - np.cos(2 * np.pi * np.arange(size) / size, dtype=np.float32)) * (2 / size)
    steps_rad = 2 * np.pi * frequency_hz / rate_hz * np.arange(size, dtype=np.float32)
    angles = np.outer(steps_rad, halves.astype(np.float32))
    windowed = frames * window
    in_frames = windowed @ np.cos(angles) - 1j * (windowed @ np.sin(angles))
    starts_s = np.arange(len(frames)) * (size // 2) / rate_hz - middle_s
    turned = _phasors(-2 * np.pi * frequency_hz * starts_s, len(halves) // 2)
    between = np.abs(in_frames[:, ::2]) ** 2
    beside = (between[:, :-1] + between[:, 1:]) / 2
    return starts_s + size / 2 / rate_hz, in_frames[:, 1::2] * turned, beside


def _phasors(phases_rad: Floats, harmonics: int) -> Complex:
    """For each phase of the fundamental, that of every harmonic, along a new last axis."""
    first = np.exp(1j * phases_rad)[..., None]
    return np.cumprod(np.repeat(first, harmonics, axis=-1), axis=-1)


def _roughly_fitted(places: Floats, measured: Complex, weights: Floats) -> Floats:
    """The linear and square terms of the phase that suit the low harmonics best, from a grid."""
    harmonics = min(_SEARCHED_HARMONICS, measured.shape[1])
    weighted = (weights * measured / np.sqrt(weights.sum(axis=0)))[:, :harmonics]
    linear, square = (np.arange(-most, most, _GRID_STEP_RAD) for most in _GRID_RAD)
    by_linear = _phasors(-np.outer(linear, places), harmonics).transpose(2, 0, 1)
    by_square = _phasors(-np.outer(places**2, square), harmonics).transpose(2, 0, 1)
    evidence = np.abs((by_linear * weighted.T[:, None, :]) @ by_square) ** 2
    scores = np.log1p(evidence / _SIGNIFICANT).sum(axis=0)
    row, column = np.unravel_index(scores.argmax(), scores.shape)
    return np.array([linear[row], square[column], 0])


def _fitted(places: Floats, measured: Complex, beside: Floats) -> tuple[Floats, Complex, float]:
    """The three terms of the phase, each harmonic's amplitude, and the evidence for them all.

    Gauss-Newton steps for the phase alternate with new weights. These are the inverse of the power
    that is not hum: what lies beside a harmonic, and what the fit leaves of the harmonic itself.
    """
    powers = places[:, None] ** np.arange(1, 4)
    beside = beside + _UNSTEADINESS * np.abs(measured) ** 2
    weights = _inverse(beside)
    terms_rad = _roughly_fitted(places, measured, weights)
    for most in _HARMONICS_BY_ROUND:
        numbers = np.arange(1, measured.shape[1] + 1)
        steadied = measured * _phasors(-powers @ terms_rad, len(numbers))
        amplitudes = np.average(steadied, axis=0, weights=weights)
        weights = _inverse((beside + np.abs(steadied - amplitudes) ** 2) / 2)
        amplitudes = np.average(steadied, axis=0, weights=weights)
        evidence = np.abs(amplitudes) ** 2 * weights.sum(axis=0)
        amplitudes[evidence < _SIGNIFICANT] = 0
        if most:
            heeded = amplitudes * (numbers <= most)
            terms_rad = terms_rad + _step_rad(terms_rad, powers, steadied, heeded, weights)
    return terms_rad, amplitudes, float(evidence[evidence >= _SIGNIFICANT].sum())


def _step_rad(
    terms_rad: Floats, powers: Floats, steadied: Complex, amplitudes: Complex, weights: Floats
) -> Floats:
    """One Gauss-Newton step of the phase's terms, which `_PLAUSIBLE_RAD` holds back."""
    numbers = np.arange(1, len(amplitudes) + 1)
    # A term can explain only what the amplitudes, which are free, do not.
    centres = weights.T @ powers / weights.sum(axis=0)[:, None]
    slopes = (powers[:, None, :] - centres).reshape(-1, 3)
    pull = 2 * weights * numbers * (steadied * amplitudes.conj()).imag
    stiffness = 2 * weights * (numbers * np.abs(amplitudes)) ** 2
    curvature = (slopes.T * stiffness.ravel()) @ slopes + np.diag(_PLAUSIBLE_RAD**-2)
    return np.linalg.solve(curvature, pull.ravel() @ slopes - terms_rad / _PLAUSIBLE_RAD**2)


def _inverse(power: Floats) -> Floats:
    """Of its mean over three frames and three harmonics, since one value alone is erratic."""
    wider = np.pad(power, 1, "reflect")
    over_time = wider[:-2] + wider[1:-1] + wider[2:]
    return 9 / (over_time[:, :-2] + over_time[:, 1:-1] + over_time[:, 2:] + 1e-20)
