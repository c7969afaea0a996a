"""Keeping each decoded frame at its own time, so that damage leaves a gap and shifts nothing."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import av

from forensic_gui.audio.stream import Losses
from forensic_gui.base.words import clock

_JITTER_S = 0.015  # containers round their timestamps, and the shortest common frame is 20 ms
_LONGEST_GAP_S = 3600  # a longer jump is taken for a change of clock; set by judgement
_CONFIRMING = 8  # frames that must all show a jump; set by judgement
_PADDING_S = 0.25  # a codec's run-in and run-out, which headers count


class Chunk(NamedTuple):
    """A decoded frame, and the time at which the file says that it starts, if it says."""

    frame: av.AudioFrame
    start_s: float | None


def lay_out(
    pieces: Iterator[Chunk], rate_hz: int, channels: int, promised_s: float, losses: Losses
) -> Iterator[av.AudioFrame | int]:
    """The frames, with a count of silent samples wherever audio is missing."""
    written, skipped_s = 0, 0.0
    ahead = list(itertools.islice(pieces, _CONFIRMING))
    while ahead:
        frame, start_s = ahead[0]
        now_s = written / rate_hz
        if start_s is not None and abs(start_s - skipped_s - now_s) > _JITTER_S:
            jump_s = _confirmed_jump_s(ahead, now_s + skipped_s)
            if _JITTER_S < jump_s < _LONGEST_GAP_S:
                missing = round(jump_s * rate_hz)
                if written or jump_s > _PADDING_S:
                    losses.gap(now_s, (written + missing) / rate_hz)
                written += missing
                yield missing
            elif abs(jump_s) > 1:
                skipped_s += jump_s
                if len(losses.notes) < 10:
                    losses.note(f"The file's clock jumps at {clock(now_s, 2)}; the audio runs on.")
        if (frame.rate, frame.layout.nb_channels) == (rate_hz, channels):
            written += frame.samples
            yield frame
        else:  # converting it might mix two people's channels
            missing = round(frame.samples * rate_hz / frame.rate)
            losses.gap(written / rate_hz, (written + missing) / rate_hz)
            losses.note("Part of the file has another sample rate or number of channels.")
            written += missing
            yield missing
        del ahead[0]
        ahead.extend(itertools.islice(pieces, 1))
    if promised_s > written / rate_hz + max(skipped_s, 0) + _PADDING_S:
        losses.cut_short(written / rate_hz, promised_s)


def _confirmed_jump_s(ahead: list[Chunk], expected_s: float) -> float:
    """The jump that the next frames all show. One damaged or loose timestamp is not a gap."""
    jumps = []
    for frame, start_s in ahead:
        if start_s is not None:
            jumps.append(start_s - expected_s)
        expected_s += frame.samples / frame.rate
    return min(jumps) if min(jumps) > 0 else min(max(jumps), 0)
