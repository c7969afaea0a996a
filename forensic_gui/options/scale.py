"""A laboratory's verbal scale for likelihood ratios."""

import re
from bisect import bisect_right
from dataclasses import dataclass

from forensic_gui.base.errors import Refusal
from forensic_gui.base.stored import stored


@stored("steps")
@dataclass(frozen=True)
class VerbalScale:
    """The words for ranges of likelihood ratios."""

    steps: tuple[tuple[int, str], ...]
    """Each word holds from its number up."""

    def __post_init__(self) -> None:
        numbers = [number for number, _ in self.steps]
        if not numbers or numbers != sorted(set(numbers)) or numbers[0] < 1:
            raise Refusal("The numbers of a verbal scale must rise, from 1 or more.")

    @classmethod
    def parse(cls, text: str) -> VerbalScale:
        """Read a scale as `str` writes it: “2 weak; 10 moderate”."""
        steps = [re.fullmatch(r"\s*(\d{1,15})\s+([^\d\s].*?)\s*", step) for step in text.split(";")]
        if not all(steps):
            raise Refusal(
                f"Write the verbal scale as “{ENFSI}”, with no separators in its numbers."
            )
        return cls(tuple((int(step[1]), step[2]) for step in steps if step))

    def word(self, ratio: int) -> str | None:
        """The word for a ratio of 1 or more, or None below the first step."""
        numbers = [number for number, _ in self.steps]
        return self.steps[bisect_right(numbers, ratio) - 1][1] if ratio >= numbers[0] else None

    def __str__(self) -> str:
        return "; ".join(f"{number} {word}" for number, word in self.steps)


ENFSI = VerbalScale(
    (
        (2, "weak"),
        (10, "moderate"),
        (100, "moderately strong"),
        (1000, "strong"),
        (10_000, "very strong"),
        (1_000_000, "extremely strong"),
    )
)
"""The example in ENFSI's guideline for evaluative reporting."""
