"""Praat TextGrids."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from praatio import textgrid

from forensic_gui.base.errors import Refusal
from forensic_gui.case.labels.tier import Interval, Tier

_TOKEN = re.compile(
    r'"(?P<text>(?:[^"]|"")*+)"|!.*|(?P<number>[-+]?[0-9]+\.?[0-9]*(?:[eE][-+]?[0-9]+)?)(?!\S)|[^\s="]+'
)
_DAMAGED = "the TextGrid is damaged or cut short. Open it in Praat and save it as a text file."


def is_textgrid(text: str) -> bool:
    """Whether the text begins as Praat's text files do."""
    return "ooTextFile" in text[:100]


def read_textgrid(text: str) -> list[Tier]:
    """Each tier with its labelled intervals or points.

    Praat's long and short forms are one stream of free-standing numbers and quoted texts, in which
    all else is comment. praatIO's reader goes by lines instead, and misreads times such as 5e-05,
    labels that look like keywords, and files that are cut short.
    """
    tokens = (found for found in _TOKEN.finditer(text.replace("\r\n", "\n")) if found.lastgroup)

    def string() -> str:
        return next(tokens)["text"].replace('""', '"')

    def number() -> float:
        return float(next(tokens)["number"])

    def tier() -> Tier:
        points, name, _, _ = string() == "TextTier", string(), number(), number()
        intervals = []
        for _ in range(int(number())):
            start_s = number()
            intervals.append(Interval(start_s, start_s if points else number(), string().strip()))
        return Tier(name, tuple(interval for interval in intervals if interval.label), points)

    try:
        _, kind, _, _ = string(), string(), number(), number()
        tiers = [tier() for _ in range(int(number()))] if kind == "TextGrid" else []
    except (StopIteration, TypeError, AttributeError, OverflowError) as error:
        raise Refusal(_DAMAGED) from error
    if not tiers or next(tokens, None):
        raise Refusal(_DAMAGED)
    return tiers


def write_textgrid(path: Path, tiers: Sequence[Tier], duration_s: float) -> None:
    """Write tiers as a Praat TextGrid that is at least `duration_s` long."""
    end_s = max([duration_s, *(i.end_s for tier in tiers for i in tier.intervals)])
    grid = textgrid.Textgrid(0, end_s)
    for tier in tiers:
        # An interval without text would read back as a gap.
        labelled = [i._replace(label=i.label or tier.name) for i in tier.intervals]
        layers = list(_layers([i for i in labelled if i.end_s > i.start_s])) or [[]]
        for number, layer in enumerate(layers, 1):
            name = tier.name if number == 1 else f"{tier.name} {number}"
            grid.addTier(textgrid.IntervalTier(name, layer, 0, end_s))
        if points := [(i.start_s, i.label) for i in labelled if i.end_s == i.start_s]:
            grid.addTier(textgrid.PointTier(f"{tier.name} points", points, 0, end_s))
    grid.save(str(path), "long_textgrid", includeBlankSpaces=True)


def _layers(intervals: list[Interval]) -> Iterator[list[Interval]]:
    """A tier's intervals cannot overlap, so those that do go on further tiers."""
    left = sorted(intervals)
    while left:
        layer, later = left[:1], list[Interval]()
        for interval in left[1:]:
            (layer if interval.start_s >= layer[-1].end_s else later).append(interval)
        yield layer
        left = later
