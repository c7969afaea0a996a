"""Changing the sample rate, the same way for files, arrays and live streams."""

import numpy as np
import soxr

from forensic_gui.base.arrays import Samples


class Resampler:
    """One channel, block by block. At equal rates the samples pass untouched."""

    def __init__(self, from_hz: float, to_hz: float) -> None:
        self._stream = None if from_hz == to_hz else soxr.ResampleStream(from_hz, to_hz, 1)

    def push(self, block: Samples, *, last: bool = False) -> Samples:
        block = np.ascontiguousarray(block, np.float32)
        return block if self._stream is None else self._stream.resample_chunk(block, last)

    def finish(self) -> Samples:
        return self.push(np.zeros(0, np.float32), last=True)


def resample(samples: Samples, from_hz: float, to_hz: float) -> Samples:
    return Resampler(from_hz, to_hz).push(samples, last=True)
