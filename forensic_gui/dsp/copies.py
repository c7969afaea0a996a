"""Whether two recordings share audio, even if one was trimmed, spliced, re-encoded or sped up.

Two-second pieces of the shorter are sought in the longer, at every speed within 11%. The rhythm
finds the places that are worth a look, and the prints tell a copy from words that were said again.
"""

from typing import NamedTuple

import numpy as np

from forensic_gui.base.arrays import Floats, Indices, Samples
from forensic_gui.dsp.kernel import kernel
from forensic_gui.dsp.prints import BIT_RATIO, FRAME_CELLS, Prints, agreement

_BEAT_FRAMES = 2  # the rhythm has one value for so many frames of the prints
_PIECE_FRAMES = 100
_PIECE_BEATS = _PIECE_FRAMES // _BEAT_FRAMES
_MOST_PIECES = 12
_LEAST_VOICED_FRAMES = 30  # in a piece
_BLOCK_BEATS = 750  # each piece gets a look in every 30 s, so a long recording hides no copy
_SHIFTS = np.arange(-8, 9, 2)  # the speeds at which the rhythm is tried, in steps of `BIT_RATIO`
_SPEEDS_LOOKED_AT = 2  # those of the best rhythm

_LIKE_RHYTHM = 0.35  # a correlation; a copy through a noisy room stays above it
# A copy's best piece agrees by 0.5 or more, by 0.35 or more through GSM, and by 0.15 to 0.45
# through a noisy room. Different people's agree by up to 0.3, where few frames are voiced.
_SAME_PRINTS = 0.36
_FULL_PIECE_FRAMES = 50  # the agreement of fewer voiced frames is scaled down, as chance grows
# Pieces in step add up to 0.72 at most in 130,000 pairs of different speakers, and to 1.02 or more
# for a copy through a noisy room.
_FOR_ITS_PLACE = 0.1
_SAME_COURSE = 0.9
_STEP_SLACK_FRAMES = 1.5


class Trace(NamedTuple):
    """What a recording is recognised by."""

    prints: Prints
    rhythm: Samples
    """How the loudness rises and falls, every 40 ms."""
    starts: Indices
    """The first frame of each piece that is sought in other recordings."""
    patterns: Samples
    """[pieces, speeds, beats]: the rhythm of each at each speed, of unit length."""


def trace_of(prints: Prints, power: Floats) -> Trace:
    """From a recording's prints and its power in every 10 ms."""
    starts = _pieces(prints)
    if len(starts) == 0:
        return Trace(prints, np.zeros(0, np.float32), starts, np.zeros((0, 0, 0), np.float32))
    loud = np.percentile(power[power > 0], 90)
    level = np.log(np.convolve(power, np.hanning(9) / 4, "same") + loud / 30)
    rise = np.diff(level, prepend=level[0])
    beat_cells = _BEAT_FRAMES * FRAME_CELLS
    from_middle = (np.arange(_PIECE_BEATS) - _PIECE_BEATS // 2) * beat_cells
    middles = (starts + _PIECE_FRAMES // 2) * FRAME_CELLS
    places = middles[:, None, None] + np.outer(BIT_RATIO**_SHIFTS, from_middle)
    patterns = np.interp(places, np.arange(len(rise)), rise)
    patterns /= np.linalg.norm(patterns, axis=2, keepdims=True) + 1e-9
    # The margin lets a piece be found that a change of speed has pushed over either end.
    rhythm = np.pad(rise[::beat_cells], _PIECE_BEATS // 2)
    return Trace(prints, rhythm.astype(np.float32), starts, patterns.astype(np.float32))


def share_audio(first: Trace, second: Trace) -> bool:
    """Whether one piece has the same prints in both, or several have like prints in exact time.

    A room can blur the prints. But no one says several pieces again at one exact tempo.
    """
    if len(first.starts) == 0 or len(second.starts) == 0:
        return False
    short, long = sorted((first, second), key=lambda trace: np.count_nonzero(trace.prints.voiced))
    likeness, places = _best_places(short, long)
    return bool(
        likeness.max() > _SAME_PRINTS or _in_step(short.starts, places, likeness) > _SAME_COURSE
    )


def _pieces(prints: Prints) -> Indices:
    """The first frames of pieces that hold speech, spread over the whole."""
    voiced = np.concatenate([[0], np.cumsum(prints.voiced)])
    starts = np.arange(0, len(prints.voiced) - _PIECE_FRAMES + 1, _PIECE_FRAMES // 2)
    starts = starts[voiced[starts + _PIECE_FRAMES] - voiced[starts] >= _LEAST_VOICED_FRAMES]
    chosen = np.linspace(0, len(starts) - 1, min(len(starts), _MOST_PIECES))
    return np.asarray(starts[chosen.round().astype(np.int64)])


@kernel
def _in_step(starts: Indices, places: Indices, likeness: Floats) -> float:
    """The most that pieces add up to which were found where one speed would put them.

    Each adds `_FOR_ITS_PLACE` and the agreement of its prints, less what it shares with the last.
    """
    best = 0.0
    for first in range(len(starts)):
        for last in range(first + 2, len(starts)):
            slope = (places[last] - places[first]) / (starts[last] - starts[first])
            if not BIT_RATIO ** _SHIFTS[0] <= slope <= BIT_RATIO ** _SHIFTS[-1]:
                continue
            total, heard, previous = 0.0, 0.0, starts[first] - _PIECE_FRAMES
            for piece in range(first, last + 1):
                expected = places[first] + slope * (starts[piece] - starts[first])
                if likeness[piece] > 0 and abs(places[piece] - expected) <= _STEP_SLACK_FRAMES:
                    new = min((starts[piece] - previous) / _PIECE_FRAMES, 1)
                    total += new * (_FOR_ITS_PLACE + likeness[piece])
                    heard, previous = heard + new, starts[piece]
            if heard > 2:  # any two places lie on a line
                best = max(best, total)
    return best


def _best_places(short: Trace, long: Trace) -> tuple[Floats, Indices]:
    """For each piece of the shorter, the best agreement of prints and the frame of its middle."""
    likeness, places = np.zeros(len(short.starts)), np.zeros(len(short.starts), np.int64)
    patterns = short.patterns.reshape(-1, _PIECE_BEATS)
    for first in range(0, len(long.rhythm) - _PIECE_BEATS + 1, _BLOCK_BEATS):
        windows = _unit_windows(long.rhythm[first : first + _BLOCK_BEATS + _PIECE_BEATS - 1])
        rhythms = (patterns @ windows).reshape(len(short.starts), len(_SHIFTS), -1)
        middles = (first + rhythms.argmax(axis=2)) * _BEAT_FRAMES
        _look(
            short.prints, short.starts, long.prints, rhythms.max(axis=2), middles, likeness, places
        )
    return likeness, places


@kernel
def _unit_windows(rhythm: Samples) -> Samples:
    """[beats, places]: every stretch of a piece's length, scaled to unit length."""
    windows = np.empty((_PIECE_BEATS, len(rhythm) - _PIECE_BEATS + 1), np.float32)
    scale = np.full(windows.shape[1], 1e-4, np.float32)
    for beat in range(_PIECE_BEATS):
        later = rhythm[beat:]
        for place in range(len(scale)):
            scale[place] += later[place] * later[place]
    scale[:] = np.float32(1) / np.sqrt(scale)
    for beat in range(_PIECE_BEATS):
        later, row = rhythm[beat:], windows[beat]
        for place in range(len(scale)):
            row[place] = later[place] * scale[place]
    return windows


@kernel
def _look(
    short: Prints,
    starts: Indices,
    long: Prints,
    rhythms: Samples,
    middles: Indices,
    likeness: Floats,
    places: Indices,
) -> None:
    """Compare the prints where the rhythm is best, and keep what beats `likeness` and `places`.

    `rhythms` and `middles` are [pieces, speeds]: the best correlation, and the frame where it is.
    """
    for piece in range(len(starts)):
        frames = starts[piece] + np.flatnonzero(short.voiced[starts[piece] :][:_PIECE_FRAMES])
        from_middle = frames - (starts[piece] + _PIECE_FRAMES // 2)
        weight = np.sqrt(min(len(frames) / _FULL_PIECE_FRAMES, 1))
        for speed in np.argsort(-rhythms[piece])[:_SPEEDS_LOOKED_AT]:
            if rhythms[piece, speed] < _LIKE_RHYTHM:
                break
            for shift in range(_SHIFTS[speed] - 1, _SHIFTS[speed] + 2):
                others = np.rint(from_middle / BIT_RATIO**shift).astype(np.int64)
                for middle in range(middles[piece, speed] - 1, middles[piece, speed] + 2):
                    # A change of speed moves the pitch too, and a change of tempo does not.
                    for pitch_shift in (shift, 0):
                        agreed = weight * agreement(
                            short, frames, long, others, middle, pitch_shift
                        )
                        if agreed > likeness[piece]:
                            likeness[piece], places[piece] = agreed, middle
