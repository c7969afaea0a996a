"""Audio prints: for every 20 ms, 128 bits that say where the harmonics have just risen.

They follow the exact course of the pitch, which no one reproduces by saying the words again, and
they survive a filter, a codec and some noise. The bits are evenly spaced in log frequency, so a
change of speed only shifts them.
"""

from typing import NamedTuple

import numpy as np

from forensic_gui.base.arrays import Bits, Floats, Indices, Mask, Samples
from forensic_gui.base.progress import Progress, unreported
from forensic_gui.dsp.framewise import describe_frames
from forensic_gui.dsp.kernel import kernel
from forensic_gui.dsp.voicing import CELL
from forensic_gui.options.settings import RATE_HZ

FRAME_CELLS = 2
BITS = 128
BIT_RATIO = 1.014
"""From each bit's frequency to the next one's. They reach from 300 to 1,750 Hz."""

_SIZE = 512  # long enough to resolve a man's harmonics
_PLACES = 300 * BIT_RATIO ** np.arange(BITS) * _SIZE / RATE_HZ  # in bins
_ENVELOPE_BINS = 4  # the level within about 80 Hz to either side is the formants' and the channel's
_STEADY_FRAMES = 4  # what stays for 80 ms to either side may be hum, or a level pitch


class Prints(NamedTuple):
    """The prints of a signal, frame by frame."""

    bits: Bits
    """[frames, 2]."""
    voiced: Mask
    """The frames whose bits count. Those of a pause describe only the noise."""


def print_table(samples: Samples, progress: Progress = unreported) -> Samples:
    """[frames, 8]: the bits of a 10 kHz signal, 16 to a number, as the cache can hold them."""

    def describe(power: Samples) -> Samples:
        level = np.log(power[:, : int(_PLACES[-1]) + _ENVELOPE_BINS + 2] + np.float32(1e-30))
        table = np.zeros((len(power) - 2 * _STEADY_FRAMES, BITS // 16), np.float32)
        _fill_bits(level, _PLACES, table)
        return table

    step = FRAME_CELLS * CELL
    return np.vstack(describe_frames(samples, _SIZE, step, describe, progress, _STEADY_FRAMES))


def prints_of(table: Floats, voiced_cells: Mask) -> Prints:
    """The prints in a `print_table`, of which those in some 10 ms cells count."""
    voiced = voiced_cells[::FRAME_CELLS][: len(table)]
    return Prints(table[: len(voiced)].astype("<u2").view("<u8"), np.ascontiguousarray(voiced))


@kernel
def _fill_bits(level: Samples, places: Floats, table: Samples) -> None:
    detail, fine = np.zeros(level.shape[1], np.float32), np.empty((len(level), BITS), np.float32)
    lower = places.astype(np.int64)
    share = (places - lower).astype(np.float32)
    for frame in range(len(level)):
        row = level[frame]
        inner = detail[_ENVELOPE_BINS:]
        for k in range(len(row) - 2 * _ENVELOPE_BINS):
            around = np.float32(0)
            for other in range(2 * _ENVELOPE_BINS + 1):
                around += row[k + other]
            inner[k] = (2 * _ENVELOPE_BINS + 1) * row[k + _ENVELOPE_BINS] - around
        for bit in range(BITS):
            below = detail[lower[bit]]
            fine[frame, bit] = below + share[bit] * (detail[lower[bit] + 1] - below)
    risen = np.empty(BITS, np.float32)
    for frame in range(len(table)):
        risen[:] = 0
        for other in range(2 * _STEADY_FRAMES + 1):
            for bit in range(BITS):
                risen[bit] += fine[frame + _STEADY_FRAMES, bit] - fine[frame + other, bit]
        for word in range(BITS // 16):
            value = 0
            for bit in range(16):
                value |= int(risen[16 * word + bit] > 0) << bit
            table[frame, word] = value


@kernel
def agreement(
    first: Prints, frames: Indices, second: Prints, others: Indices, offset: int, shift: int
) -> float:
    """The correlation of the bits of `frames` with those of `others + offset`.

    The second's frequencies are taken to lie `shift` bits higher. Where it is not voiced, it
    agrees by 0.
    """
    agreeing, compared = 0, 2 * (64 - abs(shift))
    up, down = np.uint64(max(shift, 0)), np.uint64(max(-shift, 0))
    for index in range(len(frames)):
        frame, other = frames[index], others[index] + offset
        if 0 <= other < len(second.voiced) and second.voiced[other]:
            agreeing += compared
            for word in range(2):
                differing = (first.bits[frame, word] >> down) ^ (second.bits[other, word] >> up)
                agreeing -= 2 * ones(differing << (up + down))
    return agreeing / (len(frames) * compared)


@kernel
def ones(word: np.uint64) -> int:
    """The number of bits that are set. The compiler makes one instruction of this."""
    count = 0
    while word:
        word &= word - np.uint64(1)
        count += 1
    return count
