"""Long signals that are computed only where they are read."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from forensic_gui.base.arrays import Samples, Signal

_KEPT_TILES = 32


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
