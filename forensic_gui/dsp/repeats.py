"""Stretches of a recording that are copies of an earlier stretch of it, as in a loop.

Frames are sorted by some bits of their prints, so that a frame and its copy often become
neighbours. Each such pair suggests a delay, which the frames around it then confirm or refute.
"""

import numpy as np

from forensic_gui.base.arrays import Indices, Mask
from forensic_gui.dsp import spans
from forensic_gui.dsp.kernel import kernel
from forensic_gui.dsp.prints import BITS, FRAME_CELLS, Prints, ones

# A copy's prints agree by 0.6 or more, and by 0.3 or more once both have passed through GSM. A word
# that one person says again agrees by up to 0.33, but only for as long as that word lasts. So a
# stretch must agree by `_SAME_PRINTS` a frame, and by `_SURPLUS` more in all.
_SAME_PRINTS = 0.22
_SURPLUS = 10
_WORTH_GROWING = 0.35  # the agreement of the two frames themselves
_STILL_SAME = 0.15  # a stretch grows for as long as its frames agree by more than this on the whole
# The rest were set by judgement.
_LEAST_VOICED_FRAMES = 40
_SHORTEST_DELAY_FRAMES = 10
_NEIGHBOURS = 3
_PATIENCE = 1.5  # the growth stops once the summed agreement has fallen so far below its best
_LONGEST_PAUSE_FRAMES = 150
_CONSONANT_CELLS = 15  # before the first voiced frame and after the last
_FIRST_KEY_BITS = (10, 12)  # two keys, for two chances
_KEY_BIT_STEP = 5  # bits that are nearer than this say much the same


def find_repeats(prints: Prints) -> Indices:
    """The repeats, as spans of 10 ms cells. The first time that audio occurs is not among them."""
    repeated, found = np.zeros(len(prints.voiced), bool), True
    # Among many copies, the first two may not be neighbours until the later ones are set aside.
    while found:
        before = repeated.copy()
        for first_bit in _FIRST_KEY_BITS:
            frames = np.flatnonzero(prints.voiced & ~repeated)
            order = np.argsort(_keys(prints, frames, first_bit), kind="stable")
            _mark(prints, frames[order], repeated)
        found = not np.array_equal(repeated, before)
    cells = spans.runs(repeated) * FRAME_CELLS
    return spans.widened(cells, _CONSONANT_CELLS, len(repeated) * FRAME_CELLS)


@kernel
def _keys(prints: Prints, frames: Indices, first_bit: int) -> Indices:
    """16 bits of each frame, and 16 of the frame 80 ms later."""
    keys = np.zeros(len(frames), np.int64)
    for index in range(len(frames)):
        for number in range(32):
            frame = min(frames[index] + 4 * (number % 2), len(prints.bits) - 1)
            bit = first_bit + _KEY_BIT_STEP * (number // 2)
            word = prints.bits[frame, bit // 64] >> np.uint64(bit % 64)
            keys[index] = 2 * keys[index] + np.int64(word & np.uint64(1))
    return keys


@kernel
def _mark(prints: Prints, frames: Indices, repeated: Mask) -> None:
    """Try the delay between each two of `frames` that are neighbours."""
    for index in range(len(frames)):
        for other in frames[index + 1 : index + 1 + _NEIGHBOURS]:
            later, delay = max(frames[index], other), abs(frames[index] - other)
            if repeated[later] or delay < _SHORTEST_DELAY_FRAMES:
                continue
            if _agreement(prints, later, delay) < _WORTH_GROWING:
                continue
            first, sum_before, before = _grow(prints, later, delay, -1)
            last, sum_after, after = _grow(prints, later, delay, 1)
            voiced = before + after
            surplus = sum_before + sum_after - _SAME_PRINTS * voiced
            if voiced >= _LEAST_VOICED_FRAMES and surplus > _SURPLUS:
                repeated[first : last + 1] = True


@kernel
def _grow(prints: Prints, start: int, delay: int, step: int) -> tuple[int, float, int]:
    """The furthest frame of the copy in one direction, the summed agreement, and its frames."""
    best, best_gain, total, counted, latest = (start, 0.0, 0), 0.0, 0.0, 0, start
    frame = start + step
    while delay <= frame < len(prints.voiced) and abs(frame - latest) <= _LONGEST_PAUSE_FRAMES:
        if prints.voiced[frame]:
            total, counted, latest = total + _agreement(prints, frame, delay), counted + 1, frame
            gain = total - _STILL_SAME * counted
            if gain > best_gain:
                best, best_gain = (frame, total, counted), gain
            elif gain < best_gain - _PATIENCE:
                break
        frame += step
    return best


@kernel
def _agreement(prints: Prints, frame: int, delay: int) -> float:
    if not prints.voiced[frame - delay]:
        return 0.0
    differing = 0
    for word in range(2):
        differing += ones(prints.bits[frame, word] ^ prints.bits[frame - delay, word])
    return 1 - 2 * differing / BITS
