"""Changing the sample rate, the same way for files, arrays and live streams."""

import numpy as np
import soxr

from forensic_gui.base.arrays import Samples

_BLOCK = 1 << 18


class Resampler:
    """Resamples one channel, block by block. At equal rates the samples pass untouched."""

    def __init__(self, from_hz: float, to_hz: float) -> None:
        self._stream = None if from_hz == to_hz else soxr.ResampleStream(from_hz, to_hz, 1)

    def push(self, block: Samples, *, last: bool = False) -> Samples:
        """Take the next samples, and give those that are ready. `last` gives all the rest too."""
        block = np.ascontiguousarray(block, np.float32)
        return block if self._stream is None else self._stream.resample_chunk(block, last)

    def finish(self) -> Samples:
        """The samples that the filter still holds."""
        return self.push(np.zeros(0, np.float32), last=True)


def resample(samples: Samples, from_hz: float, to_hz: float) -> Samples:
    """A whole signal at another rate. At equal rates it may be the same array, not a copy."""
    resampler = Resampler(from_hz, to_hz)
    if from_hz == to_hz or len(samples) <= _BLOCK:
        return resampler.push(samples, last=True)
    # Given hours at once, soxr holds several copies of them.
    result, done = np.empty(int(len(samples) * to_hz / from_hz) + 2, np.float32), 0
    for first in range(0, len(samples), _BLOCK):
        block = resampler.push(samples[first : first + _BLOCK], last=first + _BLOCK >= len(samples))
        result[done : (done := done + len(block))] = block
    return result[:done]
