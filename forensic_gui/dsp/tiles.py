"""Long signals that are computed only where they are read."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from forensic_gui.base.arrays import Samples, Signal
from forensic_gui.dsp.resample import resample

_KEPT_TILES = 32
_FILTER_REACH_S = 0.1  # soxr's filter is shorter than that at any rate from 4 kHz


class Tiled:
    """A signal that is made in tiles of one size, of which the latest are remembered.

    A tile depends only on its number, so a sample is the same wherever reading began.
    """

    def __init__(self, length: int, tile_size: int, make: Callable[[int], Samples]) -> None:
        """`make` gives the tile with a number. The last one may run on past the signal's end."""
        self._length, self._tile_size = length, tile_size
        self._tile = lru_cache(_KEPT_TILES)(make)

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, where: slice) -> Samples:
        start, end, _ = where.indices(self._length)
        size = self._tile_size
        pieces = [
            self._tile(number)[max(start - number * size, 0) : end - number * size]
            for number in range(start // size, -(-end // size))
        ]
        return np.concatenate([np.zeros(0, np.float32), *pieces])


def padded(signal: Signal, start: int, end: int) -> Samples:
    """A stretch of a signal, with silence for what lies before or after it."""
    stretch = np.zeros(end - start, np.float32)
    first, last = max(start, 0), min(end, len(signal))
    if first < last:
        stretch[first - start : last - start] = signal[first:last]
    return stretch


def resampled_stretch(signal: Signal, from_hz: int, to_hz: int, start: int, end: int) -> Samples:
    """The samples from `start` to `end` of what resampling all of a signal would give."""
    if from_hz == to_hz:
        return padded(signal, start, end)
    # It starts at a moment at which both rates have a sample.
    common_hz, margin = math.gcd(from_hz, to_hz), round(_FILTER_REACH_S * to_hz)
    step_in, step_out = from_hz // common_hz, to_hz // common_hz
    first, last = (start - margin) // step_out, (end + margin) // step_out + 1
    samples = resample(padded(signal, first * step_in, last * step_in), from_hz, to_hz)
    return samples[start - first * step_out : end - first * step_out]


def resampled(signal: Signal, from_hz: int, to_hz: int) -> Signal:
    """A signal at another rate, in tiles of a second."""

    def tile(number: int) -> Samples:
        return resampled_stretch(signal, from_hz, to_hz, number * to_hz, (number + 1) * to_hz)

    return signal if from_hz == to_hz else Tiled(round(len(signal) * to_hz / from_hz), to_hz, tile)
