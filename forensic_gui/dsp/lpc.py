"""Linear prediction, as in section 3 of Lipeika and Lipeikienė (1993).

Arrays hold a frame in each column, which lets every loop run across frames in vector code.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from forensic_gui.base.arrays import Floats, Indices, Samples, read_only
from forensic_gui.dsp.band import FULL_BAND, Band
from forensic_gui.dsp.kernel import kernel
from forensic_gui.options.settings import RATE_HZ, Settings

_BLOCK = 256


@dataclass(frozen=True)
class Framing:
    """Everything that a frame's model depends on. Lengths are in samples at 10 kHz."""

    length: int
    step: int
    order: int
    pre_emphasis: float
    band: Band

    @classmethod
    def of(cls, settings: Settings, band: Band = FULL_BAND) -> Framing:
        """The settings within a band. A narrower band keeps the same number of poles a kHz."""
        order = max(2, round(settings.order * band.width_hz / FULL_BAND.width_hz))
        length, step = (round(ms * RATE_HZ / 1000) for ms in (settings.frame_ms, settings.step_ms))
        return cls(length, step, order, settings.pre_emphasis, band)

    def count(self, samples: int) -> int:
        """The number of whole frames in a signal."""
        return max(0, (samples - self.length) // self.step + 1)

    def centres_s(self, frames: Indices) -> Floats:
        """The time of the centre of each of some frames, given by number."""
        return (frames * self.step + self.length / 2) / RATE_HZ


@dataclass(frozen=True)
class Models:
    """The LPC models of some frames. A frame of digital silence has NaN throughout."""

    predictor: Floats
    """[order + 1, frames]: the coefficients of A(z), starting with 1."""
    correlation: Floats
    """[order + 1, frames]: the signal's autocorrelation over the residual energy, r_x / b²."""
    predictor_correlation: Floats
    """[order + 1, frames]: r_a of equation 4, doubled beyond lag 0 as equation 3 uses it."""
    residual: Floats
    """[frames]: b²."""


def fit(samples: Samples, starts: Indices, offsets: Samples, framing: Framing) -> Models:
    """Model the frames that begin at the samples `starts`, each less its DC offset.

    This is the autocorrelation method, with a Hamming window and Durbin's recursion.
    """
    correlation = np.empty((framing.order + 1, len(starts)))
    if framing.band == FULL_BAND:
        window = _hamming(framing.length)
        _autocorrelate(
            read_only(samples), starts, offsets, window, framing.pre_emphasis, correlation
        )
    else:
        bins, cosines = _band_transform(framing)
        for block in (slice(first, first + _BLOCK) for first in range(0, len(starts), _BLOCK)):
            spectra = power_spectra(samples, starts[block], offsets[block], framing)
            correlation[:, block] = cosines @ spectra[:, bins].T
    models = Models(
        np.empty_like(correlation), correlation, np.empty_like(correlation), correlation[0].copy()
    )
    durbin(correlation, models.predictor, models.residual)
    _correlate_predictor(models.predictor, models.predictor_correlation)
    correlation /= models.residual
    return models


def power_spectra(
    samples: Samples, starts: Indices, offsets: Samples, framing: Framing, size: int | None = None
) -> Floats:
    """[frames, bins]: the spectra of the pre-emphasised and windowed frames."""
    frames = np.zeros((len(starts), size or _fft_size(framing)))
    _cut(
        read_only(samples), starts, offsets, _hamming(framing.length), framing.pre_emphasis, frames
    )
    spectra = np.fft.rfft(frames)
    return np.asarray(spectra.real**2 + spectra.imag**2)


def band_edges_hz(framing: Framing) -> tuple[float, float]:
    """The frequencies that a model's 0 and π stand for: the band, rounded to FFT bins."""
    width_hz = RATE_HZ / _fft_size(framing)
    low, high = framing.band.low_hz, framing.band.high_hz
    return round(low / width_hz) * width_hz, round(high / width_hz) * width_hz


@kernel
def cepstra(predictor: Floats, terms: int) -> Floats:
    """[terms, frames]: c_1 onwards, by equations 9 and 10, where a_k is 0 beyond the order."""
    order = len(predictor) - 1
    c = np.zeros((terms + 1, predictor.shape[1]))
    for first in range(0, predictor.shape[1], 512):  # which stay in the processor's cache
        block = slice(first, first + 512)
        for n in range(1, terms + 1):
            for k in range(1, min(n, order) + 1):
                a, earlier, out = predictor[k][block], c[n - k][block], c[n][block]
                for frame in range(len(out)):
                    out[frame] -= a[frame] * (1.0 if k == n else (1 - k / n) * earlier[frame])
    return c[1:]


_hamming = cache(np.hamming)


def _fft_size(framing: Framing) -> int:
    return max(256, 1 << (framing.length - 1).bit_length())


@cache
def _band_transform(framing: Framing) -> tuple[slice, Floats]:
    """From a power spectrum to the autocorrelation of its band alone, stretched over 0 to π.

    This is selective linear prediction. A band-pass filter would instead spend the model's poles
    on the filter's own slopes.
    """
    size = _fft_size(framing)
    low, high = (round(edge * size / RATE_HZ) for edge in band_edges_hz(framing))
    angles = np.linspace(0, np.pi, high - low + 1)
    cosines = np.cos(np.outer(np.arange(framing.order + 1), angles)) / (high - low)
    cosines[:, [0, -1]] /= 2
    return slice(low, high + 1), cosines


@kernel
def _shape(
    samples: Samples, start: int, offset: float, window: Floats, pre_emphasis: float, out: Floats
) -> None:
    """Pre-emphasise and window one frame. A zero stands before the signal's first sample."""
    x = samples[start : start + len(window)]
    shift = offset * (1 - pre_emphasis)
    before = samples[start - 1] - np.float64(offset) if start > 0 else 0.0
    out[0] = (x[0] - np.float64(offset) - pre_emphasis * before) * window[0]
    for n in range(len(window) - 1):
        out[n + 1] = (x[n + 1] - pre_emphasis * x[n] - shift) * window[n + 1]


@kernel
def _cut(
    samples: Samples,
    starts: Indices,
    offsets: Samples,
    window: Floats,
    pre_emphasis: float,
    frames: Floats,
) -> None:
    for index in range(len(starts)):
        _shape(samples, starts[index], offsets[index], window, pre_emphasis, frames[index])


@kernel
def _autocorrelate(
    samples: Samples,
    starts: Indices,
    offsets: Samples,
    window: Floats,
    pre_emphasis: float,
    correlation: Floats,
) -> None:
    lags = len(correlation)
    padded = (len(window) + 31) // 32 * 32
    frame, sums = np.zeros(padded + lags + 6), np.empty(lags + 6)
    for index in range(len(starts)):
        _shape(samples, starts[index], offsets[index], window, pre_emphasis, frame)
        for lag in range(0, lags, 6):  # six lags a pass share their loads
            later = frame[lag:]
            a = b = c = d = e = f = 0.0
            for n in range(padded):
                x = frame[n]
                a, b, c = a + x * later[n], b + x * later[n + 1], c + x * later[n + 2]
                d, e, f = d + x * later[n + 3], e + x * later[n + 4], f + x * later[n + 5]
            sums[lag], sums[lag + 1], sums[lag + 2] = a, b, c
            sums[lag + 3], sums[lag + 4], sums[lag + 5] = d, e, f
        for lag in range(lags):
            correlation[lag, index] = sums[lag]


@kernel
def durbin(correlation: Floats, predictor: Floats, residual: Floats) -> None:
    """Fill in the predictors. `residual` comes in as lag 0, and goes out as b²."""
    count = len(residual)
    reflection = np.empty(count)
    for n in range(count):
        predictor[0, n] = 1.0
    for order in range(1, len(correlation)):
        for n in range(count):
            reflection[n] = 0.0
        for k in range(order):
            a, r = predictor[k], correlation[order - k]
            for n in range(count):
                reflection[n] -= a[n] * r[n]
        for n in range(count):
            reflection[n] /= residual[n]
            predictor[order, n] = 0.0
            left = residual[n] * (1 - reflection[n] ** 2)
            residual[n] = left if left > 0 else np.nan
        for k in range((order + 1) // 2):
            a, b = predictor[k], predictor[order - k]
            for n in range(count):
                a[n], b[n] = a[n] + reflection[n] * b[n], b[n] + reflection[n] * a[n]
        if order % 2 == 0:
            a = predictor[order // 2]
            for n in range(count):
                a[n] *= 1 + reflection[n]


@kernel
def _correlate_predictor(predictor: Floats, out: Floats) -> None:
    for lag in range(len(predictor)):
        weight = 2.0 if lag else 1.0
        out[lag] = 0.0
        for k in range(len(predictor) - lag):
            a, b, r = predictor[k], predictor[k + lag], out[lag]
            for n in range(len(r)):
                r[n] += weight * a[n] * b[n]
