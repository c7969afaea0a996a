"""Whether two recordings share audio, even if one was trimmed, spliced or re-encoded."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from forensic_gui.base.arrays import Floats, Samples, read_only
from forensic_gui.dsp import spans
from forensic_gui.dsp.kernel import kernel
from forensic_gui.dsp.voicing import CELL

# All of these were set by judgement.
_PIECE_CELLS = 200  # the length of each piece that is looked for: 2 s
_MOST_PIECES = 12
_MOVING = 0.05  # the change in log power above which a cell counts as speech
_SUSPICIOUS_RHYTHM = 0.7  # the correlation of rhythms above which the waveforms are compared
_LIKE_RHYTHM = 0.35  # the correlation of rhythms above which a piece counts as located
_PIECES_IN_STEP = 4  # so many pieces located at one lag make a copy
_SAME_WAVEFORM = 0.45  # the correlation of waveforms above which one piece makes a copy
_SLACK = 3 * CELL  # samples by which the waveform may lie off the place that the rhythm gave


class Trace(NamedTuple):
    """A recording as `share_audio` needs it: its samples at 10 kHz, and its `rhythm`."""

    samples: Callable[[], Samples]
    """Asked for only where the rhythm is alike."""
    rhythm: Samples


def rhythm(power: Floats) -> Samples:
    """The change in log power over three cells, from the power of each cell.

    It is empty for a recording that is silent, or shorter than one piece.
    """
    if len(power) < _PIECE_CELLS or not power.any():
        return np.zeros(0, np.float32)
    loud = np.percentile(power[power > 0], 90)
    level = np.log(np.convolve(power, [1, 2, 1], "same") / 4 + loud / 30)
    return np.asarray(level[3:] - level[:-3], np.float32)


def share_audio(first: Trace, second: Trace) -> bool:
    """Whether two-second pieces of the shorter recording occur in the longer.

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
        likeness = _correlate(read_only(piece), read_only(long.rhythm)) * scale
        place = int(np.argmax(likeness))
        if likeness[place] > _LIKE_RHYTHM * np.linalg.norm(piece):
            lags.append(place - start)
            if np.sum(np.abs(np.subtract(lags, lags[-1])) <= 1) >= _PIECES_IN_STEP:
                return True
        if likeness[place] > _SUSPICIOUS_RHYTHM * np.linalg.norm(piece):
            sought, located = _waveform(short, start, 0), _waveform(long, place, _SLACK)
            if np.abs(_correlate(read_only(sought), read_only(located))).max() > _SAME_WAVEFORM:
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
