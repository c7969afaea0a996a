"""What every label file comes down to."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from forensic_gui.base.errors import Refusal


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

    def __post_init__(self) -> None:
        for start_s, end_s, label in self.intervals:
            if not (0 <= start_s <= end_s and math.isfinite(end_s)):
                raise Refusal(f"the label “{label}” runs from {start_s:g} s to {end_s:g} s.")
