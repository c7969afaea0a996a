"""Praat TextGrids."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from praatio import textgrid
from praatio.utilities import errors, textgrid_io

from forensic_gui.base.errors import Refusal
from forensic_gui.case.labels.tier import Interval, Tier

_DAMAGED = "the TextGrid is damaged or cut short. Open it in Praat and save it as a text file."


def is_textgrid(text: str) -> bool:
    return "ooTextFile" in text[:100]


def read_textgrid(text: str) -> list[Tier]:
    """Each tier with its labelled intervals or points."""
    try:
        parsed = textgrid_io.parseTextgridStr(text.replace("\r\n", "\n").rstrip() + "\n", True)
        tiers = [
            Tier(
                tier["name"],
                tuple(
                    Interval(float(entry[0]), float(entry[-2]), entry[-1].strip())
                    for entry in tier["entries"]
                    if entry[-1].strip()
                ),
                points=tier["class"] != "IntervalTier",
            )
            for tier in parsed["tiers"]
        ]
    except (errors.PraatioException, ValueError, LookupError, AttributeError) as error:
        raise Refusal(_DAMAGED) from error
    # praatIO stops at the end of the text without a word, whatever the file promised.
    promised = re.findall(r"(?:intervals|points): size ?= ?(\d+)", text) or re.findall(
        r'^"(?:Interval|Text)Tier"\s+".*"\s+\S+\s+\S+\s+(\d+)', text, re.MULTILINE
    )
    if not tiers or sum(map(int, promised)) != sum(len(t["entries"]) for t in parsed["tiers"]):
        raise Refusal(_DAMAGED)
    return tiers


def write_textgrid(path: Path, tiers: Sequence[Tier], duration_s: float) -> None:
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
