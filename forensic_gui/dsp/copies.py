"""Whether two recordings hold the same audio, perhaps trimmed or saved in another format."""

from typing import NamedTuple

import numpy as np

from forensic_gui.base.arrays import Floats, Samples
from forensic_gui.dsp import spans
from forensic_gui.dsp.voicing import CELL

_LONGEST_NEEDED = 500  # cells of 10 ms in which the loudness moves
_SHORTEST_NEEDED = 100
_MOVING = 0.05
_SUSPICIOUS_RHYTHM = 0.6
_SAME_WAVEFORM = 0.4
_CHECKED_CELLS = 400
_SLACK = 3 * CELL


class Trace(NamedTuple):
    samples: Samples
    rhythm: Floats


def rhythm(power: Floats) -> Floats:
    """How the loudness rises and falls from cell to cell."""
    if len(power) < _SHORTEST_NEEDED or not power.any():
        return np.zeros(0)
    loud = np.percentile(power[power > 0], 90)
    level = np.log(np.convolve(power, [1, 2, 1], "same") / 4 + loud / 30)
    return np.asarray(level[3:] - level[:-3])


def share_audio(first: Trace, second: Trace) -> bool:
    """The rhythm finds the shift, and the waveform tells a copy from repeated words."""
    short, long = sorted((first, second), key=lambda trace: len(trace.rhythm))
    shift = _best_shift(short.rhythm, long.rhythm)
    if shift is None:
        return False
    start, end = max(-shift, 0), min(len(short.rhythm), len(long.rhythm) - shift)
    agreement = short.rhythm[start:end] * long.rhythm[start + shift : end + shift]
    length = min(_CHECKED_CELLS, end - start)
    start += int(np.argmax(_sliding_sums(agreement, length)[length - 1 : len(agreement)]))

    def piece(trace: Trace, cell: int, margin: int) -> Floats:
        edges = cell * CELL - margin, (cell + length) * CELL + margin
        return np.diff(spans.read(trace.samples, spans.whole(len(trace.samples)), *edges)).astype(
            float
        )

    ours, theirs = piece(short, start, 0), piece(long, start + shift, _SLACK)
    products = _correlate(ours, theirs)[len(ours) - 1 : len(theirs)]
    return bool(
        np.abs(products).max() > _SAME_WAVEFORM * np.sqrt((ours @ ours) * (theirs @ theirs))
    )


def _best_shift(short: Floats, long: Floats) -> int | None:
    """Where `short` starts within `long`, if the rhythms agree over most of it or for 5 s."""
    moving = [np.abs(side) > _MOVING for side in (short, long)]
    needed = min(_LONGEST_NEEDED, *(0.8 * np.count_nonzero(side) for side in moving))
    if needed < _SHORTEST_NEEDED:
        return None
    energy = _sliding_sums(long**2, len(short)) * _sliding_sums(short[::-1] ** 2, len(long))
    enough = _sliding_sums(moving[0][::-1].astype(float), len(long)) >= needed
    correlation = enough * _correlate(short, long) / np.sqrt(np.abs(energy) + 1e-6)
    best = int(np.argmax(correlation))
    return best - len(short) + 1 if correlation[best] > _SUSPICIOUS_RHYTHM else None


def _correlate(short: Floats, long: Floats) -> Floats:
    shifts = len(short) + len(long) - 1
    size = 1 << shifts.bit_length()
    return np.fft.irfft(np.fft.rfft(long, size) * np.fft.rfft(short[::-1], size))[:shifts]


def _sliding_sums(values: Floats, width: int) -> Floats:
    """The sum under a window at every position at which it touches the values."""
    running = np.cumsum(values)
    sums = np.concatenate([np.zeros(width), running, np.full(width - 1, running[-1])])
    return np.asarray(sums[width:] - sums[:-width])
