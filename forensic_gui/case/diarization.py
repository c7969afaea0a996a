"""A proposal of who speaks when. No comparison uses it until a speaker is accepted as regions."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from forensic_gui.base.errors import Refusal
from forensic_gui.base.stored import stored
from forensic_gui.base.times import Span
from forensic_gui.base.words import folded

Doubt = Literal["", "doubtful", "overlap"]
MOST_LANES = 12
CORRECTED = ", and corrected"


class Turn(NamedTuple):
    """A stretch in which one speaker talks. `lane` is that speaker's index."""

    start_s: float
    end_s: float
    lane: int
    doubt: Doubt = ""


@stored("id", "recording", "channel", "duration_s", "origin", "names", "turns", "corrected")
@dataclass(frozen=True)
class Diarization:
    """Who speaks when in one recording, as proposed and then corrected."""

    id: int
    recording: int
    channel: int | None
    duration_s: float
    origin: str
    names: tuple[str, ...]
    """Of the lanes."""
    turns: tuple[Turn, ...]
    corrected: bool = False

    def __post_init__(self) -> None:
        if len(self.names) > MOST_LANES:
            raise Refusal(f"A separation has at most {MOST_LANES} speakers, not {len(self.names)}.")
        for start_s, end_s, lane, _ in self.turns:
            if not (0 <= start_s < end_s and math.isfinite(end_s) and 0 <= lane < len(self.names)):
                raise Refusal(f"A turn cannot run from {start_s:g} s to {end_s:g} s.")

    def sure(self, lane: int) -> list[Span]:
        return [turn[:2] for turn in self.turns if turn.lane == lane and not turn.doubt]

    def seconds(self, lane: int) -> tuple[float, float]:
        """What is sure, and what is left out."""
        own = [turn for turn in self.turns if turn.lane == lane]
        sure, left = (
            sum(t.end_s - t.start_s for t in own if bool(t.doubt) == d) for d in (False, True)
        )
        return sure, left

    def lane_named(self, text: str) -> int:
        """The index of a speaker who is given by name, or by number from 1."""
        for options in (
            [folded(n) for n in self.names],
            [str(n + 1) for n in range(len(self.names))],
        ):
            if folded(text) in options:
                return options.index(folded(text))
        raise Refusal(f"There is no speaker “{text}”. Choose from {', '.join(self.names)}.")

    def with_new_lane(self) -> Diarization:
        names = (f"Speaker {number}" for number in range(1, MOST_LANES + 2))
        return replace(self, names=(*self.names, next(n for n in names if n not in self.names)))

    def with_turns(self, turns: Iterable[Turn]) -> Diarization:
        return replace(self, turns=joined(turns), corrected=True)

    def given(self, span_s: Span, lane: int | None) -> Diarization:
        """With a stretch in one lane or, with None, marked as doubtful wherever it is."""
        start_s, end_s = span_s

        def parts(turn: Turn) -> Iterator[Turn]:
            yield turn._replace(end_s=min(turn.end_s, start_s))
            yield turn._replace(start_s=max(turn.start_s, end_s))
            if lane is None:
                inside = max(turn.start_s, start_s), min(turn.end_s, end_s)
                yield Turn(*inside, turn.lane, turn.doubt or "doubtful")

        added = [] if lane is None else [Turn(start_s, end_s, lane)]
        return self.with_turns([*(part for turn in self.turns for part in parts(turn)), *added])

    def merged(self, lane: int, into: int) -> Diarization:
        def moved(number: int) -> int:
            number = into if number == lane else number
            return number - (number > lane)

        turns = joined(turn._replace(lane=moved(turn.lane)) for turn in self.turns)
        return replace(
            self, names=self.names[:lane] + self.names[lane + 1 :], turns=turns, corrected=True
        )


def without(kept: Sequence[Span], taken: Sequence[Span]) -> list[Span]:
    """What the first cover and the second do not, in order."""
    import numpy as np  # a case's contents load with every command, and NumPy is slow to load

    from forensic_gui.dsp import spans

    ours, theirs = (np.reshape(np.array(own, float), (-1, 2)) for own in (kept, taken))
    return [(start_s, end_s) for start_s, end_s in spans.subtract(ours, theirs).tolist()]


def common(one: Sequence[Span], other: Sequence[Span]) -> list[Span]:
    """The time that lies in both lists of spans."""
    return without(one, without(one, other))


def joined(turns: Iterable[Turn]) -> tuple[Turn, ...]:
    """In order, without empty turns, and with those of one kind that touch made one."""
    result: list[Turn] = []
    for turn in sorted(turns, key=lambda turn: (turn.lane, turn.doubt, turn.start_s)):
        turn = turn._replace(start_s=round(turn.start_s, 3), end_s=round(turn.end_s, 3))
        if turn.end_s <= turn.start_s:
            continue
        if result and result[-1][2:] == turn[2:] and turn.start_s <= result[-1].end_s:
            result[-1] = result[-1]._replace(end_s=max(turn.end_s, result[-1].end_s))
        else:
            result.append(turn)
    return tuple(sorted(result))
