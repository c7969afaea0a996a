"""Log filterbank energies as Kaldi defines them, and what is derived from frames of features."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from forensic_gui.base.arrays import Floats, Indices, Samples, read_only
from forensic_gui.base.threads import parallel_map
from forensic_gui.dsp.kernel import kernel

_BLOCK = 512
_PIECE = 32 * _BLOCK
_PRE_EMPHASIS = 0.97  # Kaldi's default


@dataclass(frozen=True)
class Filterbank:
    """Triangular filters between two frequencies, and the frames that they are applied to."""

    rate_hz: int
    filters: int
    low_hz: float
    high_hz: float
    frame_ms: float = 25
    hamming: bool = True
    """Otherwise Kaldi's own window, a Hann window to the power 0.85."""
    bend_hz: float = 700
    """Filters are evenly spaced below about this frequency. 700 gives the mel scale."""

    @property
    def length(self) -> int:
        """The length of a frame in samples."""
        return round(self.frame_ms * self.rate_hz / 1000)

    @cached_property
    def centres_hz(self) -> Floats:
        """[filters]: the frequency at which each filter peaks."""
        ends = np.log1p(np.array([self.low_hz, self.high_hz]) / self.bend_hz)
        return np.expm1(np.linspace(ends[0], ends[1], self.filters + 2)[1:-1]) * self.bend_hz

    @cached_property
    def _window(self) -> Samples:
        shape = np.hamming(self.length) if self.hamming else np.hanning(self.length) ** 0.85
        return shape.astype(np.float32)

    def weights_at(self, frequencies_hz: Floats) -> Floats:
        """[frequencies, filters]: the height of each triangle at each frequency."""
        bins = np.log1p(frequencies_hz / self.bend_hz)
        centres = np.log1p(self.centres_hz / self.bend_hz)
        distances = np.abs(bins[:, None] - centres) / (centres[1] - centres[0])
        return np.asarray(np.maximum(1 - distances, 0))

    @cached_property
    def _triangles(self) -> Samples:
        size = 1 << (self.length - 1).bit_length()
        weights = self.weights_at(np.fft.rfftfreq(size, 1 / self.rate_hz))
        return np.asarray(weights * size**2, np.float32)

    def energies(self, samples: Samples, starts: Indices) -> Samples:
        """[frames, filters]: the energy, not yet its log, of the frames at the samples `starts`.

        A frame that reaches past either end of the signal is mirrored.
        """
        result = np.empty((len(starts), self.filters), np.float32)

        def fill(first: int) -> None:
            self._fill(samples, starts[first : first + _PIECE], result[first : first + _PIECE])

        parallel_map(fill, range(0, len(starts), _PIECE))
        return result

    def _fill(self, samples: Samples, starts: Indices, result: Samples) -> None:
        frames = np.zeros((min(_BLOCK, len(starts)), 2 * len(self._triangles) - 2), np.float32)
        for first in range(0, len(starts), _BLOCK):
            block_starts = starts[first : first + _BLOCK]
            _cut(read_only(samples), block_starts, self._window, frames)
            # Unnormalised, NumPy takes single precision through a slow cast.
            spectra = np.fft.rfft(frames[: len(block_starts)], norm="forward")
            result[first : first + _BLOCK] = (spectra.real**2 + spectra.imag**2) @ self._triangles


@kernel
def _cut(samples: Samples, starts: Indices, window: Samples, frames: Samples) -> None:
    length, end = len(window), len(samples)
    mirrored = np.empty(length, np.float32)
    for index in range(len(starts)):
        start, out = starts[index], frames[index]
        if start >= 0 and start + length <= end:
            x = samples[start : start + length]
        else:
            for n in range(length):
                place = (start + n) % (2 * end)
                mirrored[n] = samples[min(place, 2 * end - 1 - place)]
            x = mirrored
        shift = np.float32(x.sum() / length * (1 - _PRE_EMPHASIS))
        out[0] = (x[0] * (1 - _PRE_EMPHASIS) - shift) * window[0]
        for n in range(length - 1):
            out[n + 1] = (x[n + 1] - np.float32(_PRE_EMPHASIS) * x[n] - shift) * window[n + 1]


def cosine_transform(filters: int, terms: int) -> Samples:
    """[filters, terms]: from log energies to cepstra, c_0 first."""
    angles = np.outer(np.arange(filters) + 0.5, np.arange(terms)) * np.pi / filters
    return np.asarray(np.cos(angles) * np.sqrt(2 / filters), np.float32)


def with_deltas(features: Samples, places: Indices, more: int) -> Samples:
    """[frames, terms + more]: each term, then its slope over five frames, then that slope's slope.

    `places` numbers the frames in time. A slope never reaches across a gap in it.
    """
    terms = features.shape[1]
    table = np.zeros((len(features), terms + more), np.float32)
    table[:, :terms] = features
    for first in range(0, more, terms):
        _slopes(table, places, first, min(terms, more - first), first + terms)
    return table


@kernel
def _slopes(table: Samples, places: Indices, source: int, width: int, target: int) -> None:
    for frame in range(len(places)):
        before = after = frame
        out = table[frame, target:]
        for reach in (1, 2):
            before -= int(before > 0 and places[before - 1] == places[before] - 1)
            after += int(after + 1 < len(places) and places[after + 1] == places[after] + 1)
            weight = np.float32(reach / 10)
            later = table[after, source:]
            earlier = table[before, source:]
            for term in range(width):
                out[term] += weight * (later[term] - earlier[term])
