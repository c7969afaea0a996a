"""The lowest and highest value under each pixel, at any zoom, in time that the width sets."""

import numpy as np

from forensic_gui.base.arrays import Floats, read_only
from forensic_gui.dsp.kernel import kernel

_FIRST_BIN = 64
_GROWTH = 8
_COARSE = 200  # columns, which place the ends of a stretch to within a fraction of one
_TIME_STEPS_S = (
    *(m * 10.0**e for e in range(-4, 1) for m in (1, 2, 5)),
    10,
    30,
    60,
    120,
    300,
    600,
    1800,
    3600,
    7200,
    21_600,
)


def time_step_s(least_s: float) -> float:
    """A round distance between the ticks of a time axis."""
    return next((step for step in _TIME_STEPS_S if step >= least_s), _TIME_STEPS_S[-1])


class Outline:
    """A pyramid of minima and maxima over a long series. NaN is a gap."""

    def __init__(self, values: Floats) -> None:
        self.values = values
        self._levels = [(1, values, values)]
        size, factor, low, high = 1, _FIRST_BIN, values, values
        while len(low) > 4096:
            lower, higher = np.empty((2, -(-len(low) // factor)), values.dtype)
            _shrink(read_only(low), read_only(high), factor, lower, higher)
            size, factor, low, high = size * factor, _GROWTH, lower, higher
            self._levels.append((size, low, high))

    def extent(self) -> tuple[float, float]:
        """The lowest and the highest value of the whole series, widened to include zero."""
        _, low, high = self._levels[-1]
        return float(np.fmin.reduce(low, initial=0)), float(np.fmax.reduce(high, initial=0))

    def highest(self, start: float, end: float) -> float:
        """The highest value from about `start` to `end`."""
        return float(np.fmax.reduce(self.columns(start, end, _COARSE)[2], initial=-np.inf))

    def peak(self, start: float, end: float) -> float:
        """The greatest magnitude from about `start` to `end`, or 0 where there are no values."""
        return float(np.fmax.reduce(np.abs(self.columns(start, end, _COARSE)[1:]), None, initial=0))

    def columns(self, start: float, end: float, count: int) -> tuple[Floats, Floats, Floats]:
        """Position, minimum and maximum of about `count` columns, in units of one value."""
        per_column = (end - start) / count
        size, low, high = next(v for v in reversed(self._levels) if v[0] <= max(per_column / 2, 1))
        edges = (start + per_column * np.arange(count + 1)) / size
        edges = edges.clip(0, len(low)).astype(np.int64)
        edges = edges[np.diff(edges, prepend=-1) > 0]
        if len(edges) < 2:
            return np.zeros(0), np.zeros(0), np.zeros(0)
        shown, firsts = slice(edges[0], edges[-1]), edges[:-1] - edges[0]
        middles = (edges[:-1] + edges[1:] - 1) * size / 2
        return middles, np.fmin.reduceat(low[shown], firsts), np.fmax.reduceat(high[shown], firsts)


@kernel
def _shrink(low: Floats, high: Floats, factor: int, lower: Floats, higher: Floats) -> None:
    for index in range(len(lower)):
        least, most = np.inf, -np.inf
        for value in low[index * factor : (index + 1) * factor]:
            least = value if value < least else least
        for value in high[index * factor : (index + 1) * factor]:
            most = value if value > most else most
        lower[index], higher[index] = (least, most) if least <= most else (np.nan, np.nan)
