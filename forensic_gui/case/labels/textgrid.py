"""Praat TextGrids."""

import io
import re
import struct
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from praatio import textgrid

from forensic_gui.base.errors import Refusal
from forensic_gui.case.labels.tier import Interval, Tier

_TOKEN = re.compile(
    r'"(?P<text>(?:[^"]|"")*+)"|!.*|(?P<number>[-+]?[0-9]+\.?[0-9]*(?:[eE][-+]?[0-9]+)?)(?!\S)|[^\s="]+'
)
_BINARY = b"ooBinaryFile"
_CHRONOLOGICAL = "Praat chronological TextGrid text file"
_DAMAGED = "the TextGrid is damaged or cut short. Open it in Praat and save it as a text file."


def is_textgrid(text: str) -> bool:
    """Whether the text begins as Praat's text files do."""
    return "ooTextFile" in text[:100] or _CHRONOLOGICAL in text[:100]


def is_binary(data: bytes) -> bool:
    """Whether the bytes are those of one of Praat's binary files."""
    return data.startswith(_BINARY)


def read_binary(data: bytes) -> list[Tier]:
    """The same values as in the text forms, big-endian, and each text after its length."""
    file = io.BytesIO(data[len(_BINARY) :])

    def take(layout: str) -> Any:
        return struct.unpack(layout, file.read(struct.calcsize(layout)))[0]

    def string() -> str:
        if (length := take(">H")) != 0xFFFF:
            return str(take(f"{length}s").decode("latin-1"))
        units = b""
        for _ in range(take(">H")):  # it counts characters, of which some take two units
            units += (unit := take("2s"))
            if 0xD8 <= unit[0] < 0xDC:
                units += take("2s")
        return units.decode("utf-16-be", "replace")

    def tier() -> Tier:
        points, name = take(f"{take('B')}s") == b"TextTier", string()
        take("16s")  # its time domain
        intervals = []
        for _ in range(take(">I")):
            start_s = take(">d")
            intervals.append(Interval(start_s, start_s if points else take(">d"), string().strip()))
        return Tier(name, tuple(interval for interval in intervals if interval.label), points)

    try:
        kind, _, has_tiers = take(f"{take('B')}s"), take("16s"), take("?")
        tiers = [tier() for _ in range(take(">I"))] if kind == b"TextGrid" and has_tiers else []
    except struct.error as error:
        raise Refusal(_DAMAGED) from error
    if not tiers or file.read(1):
        raise Refusal(_DAMAGED)
    return tiers


def read_textgrid(text: str) -> list[Tier]:
    """Each tier with its labelled intervals or points.

    Praat's long and short forms are one stream of free-standing numbers and quoted texts, in which
    all else is comment. praatIO's reader goes by lines instead, and misreads times such as 5e-05,
    labels that look like keywords, and files that are cut short.
    """
    tokens = (found for found in _TOKEN.finditer(text) if found.lastgroup)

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

    def chronological() -> list[Tier]:
        """The tiers are declared first, and each interval then follows its tier's number."""
        _, _, size = number(), number(), int(number())
        heads = [(string() == "TextTier", string(), number(), number()) for _ in range(size)]
        intervals: dict[float, list[Interval]] = {n + 1: [] for n in range(size)}
        for token in tokens:
            own = intervals[place := float(token["number"])]
            start_s, points = number(), heads[int(place) - 1][0]
            own.append(Interval(start_s, start_s if points else number(), string().strip()))
        found = []
        for (points, name, _, end_s), own in zip(heads, intervals.values(), strict=True):
            if not points and (not own or own[-1].end_s < end_s):
                raise Refusal(_DAMAGED)
            found.append(Tier(name, tuple(interval for interval in own if interval.label), points))
        return found

    try:
        if string() == _CHRONOLOGICAL:
            tiers = chronological()
        else:
            kind, _, _ = string(), number(), number()
            tiers = [tier() for _ in range(int(number()))] if kind == "TextGrid" else []
    except (StopIteration, TypeError, AttributeError, OverflowError, KeyError) as error:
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
