"""Whether two recordings share audio, even if one was trimmed, spliced or re-encoded."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from forensic_gui.base.arrays import Floats, Samples
from forensic_gui.dsp import spans
from forensic_gui.dsp.kernel import kernel
from forensic_gui.dsp.voicing import CELL

_PIECE_CELLS = 200
_MOST_PIECES = 12
_MOVING = 0.05
_SUSPICIOUS_RHYTHM = 0.7
_LIKE_RHYTHM = 0.35
_PIECES_IN_STEP = 4
_SAME_WAVEFORM = 0.45
_SLACK = 3 * CELL


class Trace(NamedTuple):
    samples: Callable[[], Samples]
    """Asked for only where the rhythm is alike."""
    rhythm: Samples


def rhythm(power: Floats) -> Samples:
    """How the loudness rises and falls from cell to cell."""
    if len(power) < _PIECE_CELLS or not power.any():
        return np.zeros(0, np.float32)
    loud = np.percentile(power[power > 0], 90)
    level = np.log(np.convolve(power, [1, 2, 1], "same") / 4 + loud / 30)
    return np.asarray(level[3:] - level[:-3], np.float32)


def share_audio(first: Trace, second: Trace) -> bool:
    """Looks for two-second pieces of the shorter in the longer.

    The rhythm finds the place, and the waveform tells a copy from words that were said again.
    A codec or a room can blur the waveform. But no one says several pieces again in exact time.
    """
    short, long = sorted((first, second), key=lambda trace: np.count_nonzero(trace.rhythm))
    if min(len(short.rhythm), len(long.rhythm)) < _PIECE_CELLS:
        return False
    sums = np.concatenate([[0], np.cumsum(long.rhythm.astype(float) ** 2)])
    scale = (1 / np.sqrt(sums[_PIECE_CELLS:] - sums[:-_PIECE_CELLS] + 1e-3)).astype(np.float32)
    lags = []
    for start in _pieces(short.rhythm):
        piece = short.rhythm[start : start + _PIECE_CELLS]
        likeness = _correlate(piece, long.rhythm) * scale
        place = int(np.argmax(likeness))
        if likeness[place] > _LIKE_RHYTHM * np.linalg.norm(piece):
            lags.append(place - start)
            if np.sum(np.abs(np.subtract(lags, lags[-1])) <= 1) >= _PIECES_IN_STEP:
                return True
        if likeness[place] > _SUSPICIOUS_RHYTHM * np.linalg.norm(piece):
            ours, theirs = _waveform(short, start, 0), _waveform(long, place, _SLACK)
            if np.abs(_correlate(ours, theirs)).max() > _SAME_WAVEFORM:
                return True
    return False


def _pieces(beat: Samples) -> list[int]:
    """Starts of pieces that hold speech, spread over the whole."""
    moving = np.concatenate([[0], np.cumsum(np.abs(beat) > _MOVING)])
    starts = np.arange(0, len(beat) - _PIECE_CELLS + 1, _PIECE_CELLS // 2)
    starts = starts[moving[starts + _PIECE_CELLS] - moving[starts] > _PIECE_CELLS // 2]
    return list(starts[:: -(-len(starts) // _MOST_PIECES) or 1])


def _waveform(trace: Trace, cell: int, margin: int) -> Samples:
    """Differenced, so that no one harmonic decides, and of unit length."""
    edges = cell * CELL - margin, (cell + _PIECE_CELLS) * CELL + margin
    samples = trace.samples()
    piece = np.diff(spans.read(samples, spans.whole(len(samples)), *edges))
    return np.asarray(piece / (np.linalg.norm(piece) or 1), np.float32)


@kernel
def _correlate(piece: Samples, whole: Samples) -> Samples:
    products = np.zeros(len(whole) - len(piece) + 1, np.float32)
    for first in range(0, len(products), 2048):
        out = products[first : first + 2048]
        for index in range(len(piece)):
            weight, shifted = piece[index], whole[first + index :]
            for shift in range(len(out)):
                out[shift] += weight * shifted[shift]
    return products
