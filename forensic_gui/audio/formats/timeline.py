"""Keeping each decoded frame at its own time, so that damage leaves a gap and shifts nothing.

A frame's *offset* is its timestamp less the duration of all frames before it. Lost audio raises
the offset for good. A recorder that stamps packets on arrival raises it only until it has caught
up, and a clock that differs from the sampling clock moves it slowly. Only the first is a gap.
"""

import itertools
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import av

from forensic_gui.audio.stream import Losses
from forensic_gui.base.words import clock

_JITTER_S = 0.015  # containers round their timestamps, and the shortest common frame is 20 ms
_FASTEST_DRIFT = 0.02  # crystals differ by 0.01%; 44.1 kHz taken for 44 or 45 is within this
_CATCHING_UP_S = 30  # network timeouts end a longer stall
_MOST_AHEAD = 6000  # that many seconds, in frames of 5 ms
_MOST_LOOSENESS_S = 0.1  # the largest loss that loose timestamps may hide
_RESET_S = 1  # no loose timestamp is so early
_LONGEST_GAP_S = 3600  # a longer jump is taken for a change of clock; set by judgement
_CONFIRMING = 8  # frames; damage that still decodes spoils only one or two
PADDING_S = 0.25
"""A codec's run-in and run-out, which headers count."""


class Chunk(NamedTuple):
    """A decoded frame, and what the file says about its time."""

    frame: av.AudioFrame
    start_s: float | None
    missing_s: float = 0
    """What is known to be missing just before it, where the format has no timestamps."""
    follows_damage: bool = False
    places: tuple[tuple[int, int], ...] = ()
    """The offset and size of each packet since the frame before, with its own the last."""


class Silence(NamedTuple):
    """Samples that stand in for missing audio, in the format of the frame that follows."""

    samples: int
    like: av.AudioFrame


class _Queued(NamedTuple):
    chunk: Chunk
    counted_s: float
    offset_s: float | None
    layout: tuple[int, int]
    """The sample rate and the number of channels."""


class Timeline:
    """Lays out one stream's frames, with silence wherever audio is missing."""

    def __init__(self, chunks: Iterator[Chunk], losses: Losses) -> None:
        self._coming, self._losses = _with_offsets(chunks), losses
        self._ahead: deque[_Queued] = deque()
        self._level_s = 0.0  # the offset of a frame that is on time
        self._explained_s = 0.0  # how much of that is gaps and jumps, and so is not drift
        self._late_until_s = -1.0
        self._looseness_s = 0.0
        self._filled_s = 0.0
        self.duration_s = 0.0
        """Of what has been laid out."""
        self.places: tuple[tuple[int, int], ...] = ()
        """Those of the frame that was laid out last."""

    @property
    def clock_s(self) -> float:
        """The same by the file's own clock."""
        return self.duration_s + max(self._level_s - self._filled_s, 0)

    def __iter__(self) -> Iterator[av.AudioFrame | Silence]:
        like: av.AudioFrame | None = None
        layout, stray_s = None, 0.0
        self._ahead.extend(itertools.islice(self._coming, _CONFIRMING))
        while self._ahead:
            queued = self._ahead[0]
            frame = queued.chunk.frame
            duration_s = frame.samples / frame.rate
            missing_s = queued.chunk.missing_s + self._lost_before_s(queued, duration_s)
            if queued.layout == layout or self._layout_holds(is_first=like is None):
                if missing_s or stray_s:
                    yield self._silence(missing_s + stray_s, frame)
                like, layout, stray_s = frame, queued.layout, 0.0
                self.duration_s += duration_s
                self.places = queued.chunk.places
                yield frame
            else:
                stray_s += missing_s + duration_s
            self._ahead.popleft()
            if len(self._ahead) < _CONFIRMING:
                self._ahead.extend(itertools.islice(self._coming, 1))
        if stray_s and like is not None:
            yield self._silence(stray_s, like)
        if abs(drift_s := self._level_s - self._explained_s) > _MOST_LOOSENESS_S:
            self._losses.remark(
                f"The file's clock {'gains' if drift_s > 0 else 'loses'} {clock(abs(drift_s), 2)} "
                "on its audio, little by little. Times here count the samples."
            )

    def _silence(self, duration_s: float, like: av.AudioFrame) -> Silence:
        samples = round(duration_s * like.rate)
        end_s = self.duration_s + samples / like.rate
        if self.duration_s or duration_s > PADDING_S:
            self._losses.gap(self.duration_s, end_s)
        self.duration_s = end_s
        return Silence(samples, like)

    def _layout_holds(self, *, is_first: bool) -> bool:
        """Whether the next frames all have the first one's rate and channels."""
        layouts = [queued.layout for queued in itertools.islice(self._ahead, _CONFIRMING)]
        return len(set(layouts)) == 1 and (is_first or len(layouts) > 2)

    def _lost_before_s(self, queued: _Queued, duration_s: float) -> float:
        """The audio that the timestamps show to be missing before the next frame."""
        if queued.offset_s is None:
            return 0
        step_s, drift_s = queued.offset_s - self._level_s, _FASTEST_DRIFT * duration_s
        if abs(step_s) <= _JITTER_S + drift_s and (queued.counted_s or abs(step_s) <= _JITTER_S):
            self._level_s += min(max(step_s, -drift_s), drift_s)
            return 0
        if queued.counted_s < self._late_until_s and not queued.chunk.follows_damage:
            return 0
        # One damaged or loose timestamp means nothing.
        following = itertools.islice(self._ahead, _CONFIRMING)
        steps_s = [q.offset_s - self._level_s for q in following if q.offset_s is not None]
        if step_s < 0:
            self._step(min(max(steps_s), 0))
            return 0
        if queued.counted_s:
            self._allow_for_lateness(step_s - min(steps_s))
            lasting_s = self._lasting_step_s(queued, min(steps_s))
        else:  # the sound starts after the picture, or the decoder skipped its run-in
            lasting_s = min(steps_s) if min(steps_s) > _JITTER_S else 0
        if lasting_s >= _LONGEST_GAP_S:
            self._step(lasting_s)
            return 0
        self._level_s += lasting_s
        self._explained_s += lasting_s
        self._filled_s += lasting_s
        return lasting_s

    def _step(self, step_s: float) -> None:
        self._level_s += step_s
        if abs(step_s) > _RESET_S:
            self._explained_s += step_s
            time = self._losses.time(self.duration_s)
            self._losses.note(f"The file's clock jumps at {time}; the audio runs on.")

    def _allow_for_lateness(self, late_s: float) -> None:
        """Timestamps that have been this late without a loss cannot show a smaller one."""
        if late_s > _JITTER_S:
            self._looseness_s = min(max(self._looseness_s, late_s), _MOST_LOOSENESS_S)
        if late_s > PADDING_S:
            self._losses.remark(
                "Some packets are stamped late, and those after them catch up. Times here count "
                "the samples."
            )

    def _lasting_step_s(self, first: _Queued, step_s: float) -> float:
        """What is left of a rise in the offset once late packets have caught up, or 0."""
        if step_s <= _JITTER_S:
            return 0
        # Catching up ends where the offset stops falling faster than any drift.
        least_s, caught_up_s, after_s = step_s, step_s, 0.0
        for queued in self._looking_ahead():
            ahead_s = queued.counted_s - first.counted_s
            if queued.offset_s is None:
                continue
            later_s = queued.offset_s - self._level_s
            if (
                later_s < -_RESET_S
                or _FASTEST_DRIFT * ahead_s > least_s
                or ahead_s > _CATCHING_UP_S
            ):
                break
            if later_s + _FASTEST_DRIFT * ahead_s < least_s:
                least_s, caught_up_s, after_s = later_s + _FASTEST_DRIFT * ahead_s, later_s, ahead_s
        self._late_until_s = first.counted_s + after_s
        self._allow_for_lateness(step_s - caught_up_s)
        tolerance_s = _JITTER_S
        if not first.chunk.follows_damage:
            tolerance_s += self._looseness_s + _FASTEST_DRIFT / 2 * after_s
        if caught_up_s > tolerance_s:
            return caught_up_s
        self._level_s += max(caught_up_s, 0)
        return 0

    def _looking_ahead(self) -> Iterator[_Queued]:
        yield from list(self._ahead)
        for queued in itertools.islice(self._coming, max(_MOST_AHEAD - len(self._ahead), 0)):
            self._ahead.append(queued)
            yield queued


def _with_offsets(chunks: Iterator[Chunk]) -> Iterator[_Queued]:
    counted_s = 0.0
    for chunk in chunks:
        frame = chunk.frame
        offset_s = None if chunk.start_s is None else chunk.start_s - counted_s
        yield _Queued(chunk, counted_s, offset_s, (frame.rate, frame.layout.nb_channels))
        counted_s += frame.samples / frame.rate
