"""What every label file comes down to."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from forensic_gui.base.errors import Refusal

_SHORTEST_IN_MS = 100  # shorter than a word, if milliseconds; longer than a sentence, if seconds


class Interval(NamedTuple):
    """A labelled stretch of time."""

    start_s: float
    end_s: float
    label: str


@dataclass(frozen=True)
class Tier:
    """A named row of labelled intervals or points, as in Praat."""

    name: str
    intervals: tuple[Interval, ...]
    points: bool = False
    participant: str = ""
    """Whose speech it describes, where ELAN says so."""
    dependent: bool = False
    """Whether it only subdivides, translates or transcribes speech, and so names no speakers."""

    def __post_init__(self) -> None:
        for start_s, end_s, label in self.intervals:
            if not (0 <= start_s <= end_s and math.isfinite(end_s)):
                raise Refusal(f"the label “{label}” runs from {start_s:g} s to {end_s:g} s.")


def whole_numbers_unit_s(usual_length: float, last_end: float, duration_s: float | None) -> float:
    """The unit of times where a program writes milliseconds, and people may write seconds.

    `duration_s` is that of the recording, if it is known.
    """
    if usual_length < _SHORTEST_IN_MS:
        return 1
    if duration_s is not None and last_end <= duration_s + 1:
        raise Refusal(
            "its times could be seconds or milliseconds. Head their columns start_s and end_s, "
            "or start_ms and end_ms."
        )
    return 0.001
