"""ELAN's annotation files (.eaf), and its tab-delimited export, which has no header."""

import re
import statistics
from xml.etree import ElementTree

from forensic_gui.base.errors import Refusal
from forensic_gui.base.tables import Rows, split_rows
from forensic_gui.case.labels.tier import Interval, Tier, whole_numbers_unit_s

_DAMAGED = "the ELAN file is damaged or cut short. Open it in ELAN and save it again."
_LONGEST_CHAIN = 100  # of tiers that depend on each other
_ROWS_LOOKED_AT = 10
_NUMBER = re.compile(r"\d{1,12}(?:[.,]\d{1,9})?")
_CLOCK = re.compile(r"(\d{1,3}):(\d\d):(\d\d(?:[.,]\d{1,9})?)")
_FRAMES = re.compile(r"\d+:\d\d:\d\d:\d\d")


def is_eaf(text: str) -> bool:
    """Whether the text is that of an .eaf file."""
    return "<ANNOTATION_DOCUMENT" in text[:2000]


def read_eaf(text: str) -> list[Tier]:
    """Each tier, with times that count from the start of the recording."""
    if "<!DOCTYPE" in text:  # ELAN writes none, and its entities could fill the memory
        raise Refusal(_DAMAGED)
    try:
        return _tiers(ElementTree.fromstring(text.strip()))
    except (ElementTree.ParseError, KeyError, ValueError, OverflowError) as error:
        raise Refusal(_DAMAGED) from error


def _tiers(document: ElementTree.Element) -> list[Tier]:
    origins_ms = {int(m.get("TIME_ORIGIN", 0)) for m in document.iter("MEDIA_DESCRIPTOR")} or {0}
    if len(origins_ms) > 1:
        raise Refusal(
            "its media files start at different times. In ELAN, unlink all but this recording."
        )
    origin_ms = origins_ms.pop()
    times_s = {
        slot.attrib["TIME_SLOT_ID"]: (int(slot.attrib["TIME_VALUE"]) + origin_ms) / 1000
        for slot in document.iter("TIME_SLOT")
        if "TIME_VALUE" in slot.attrib
    }
    annotations = {a.attrib["ANNOTATION_ID"]: a for a in document.iterfind("TIER/ANNOTATION/*")}
    tiers = []
    for tier in document.iter("TIER"):
        _divide_evenly(tier, times_s)
    for tier in document.iter("TIER"):
        intervals = []
        for annotation in tier.iterfind("ANNOTATION/*"):
            timed = annotation
            for _ in range(_LONGEST_CHAIN):  # a translation or a gloss has its parent's times
                if "ANNOTATION_REF" not in timed.attrib:
                    break
                timed = annotations[timed.attrib["ANNOTATION_REF"]]
            start_s, end_s = (times_s[timed.attrib[f"TIME_SLOT_REF{n}"]] for n in (1, 2))
            label = annotation.findtext("ANNOTATION_VALUE", "").strip()
            intervals.append(Interval(start_s, end_s, label))
        if intervals:
            tiers.append(
                Tier(
                    tier.attrib["TIER_ID"],
                    tuple(sorted(intervals, key=lambda interval: interval.start_s)),
                    participant=tier.get("PARTICIPANT", "").strip(),
                    dependent="PARENT_REF" in tier.attrib,
                )
            )
    if not tiers:
        raise Refusal("it has no annotations.")
    return tiers


def _divide_evenly(tier: ElementTree.Element, times_s: dict[str, float]) -> None:
    """Give times to the boundaries that were never aligned, as ELAN shows them."""
    following = {
        annotation.attrib["TIME_SLOT_REF1"]: annotation.attrib["TIME_SLOT_REF2"]
        for annotation in tier.iter("ALIGNABLE_ANNOTATION")
    }
    for first in [slot for slot in following if slot in times_s]:
        chain = [following.pop(first)]
        while chain[-1] not in times_s:
            chain.append(following.pop(chain[-1]))
        step_s = (times_s[chain[-1]] - times_s[first]) / len(chain)
        times_s |= {slot: times_s[first] + n * step_s for n, slot in enumerate(chain[:-1], 1)}


def read_export(text: str, duration_s: float | None) -> list[Tier] | None:
    """None unless each row is a tier, perhaps a participant, times, and an annotation.

    The begin, the end and perhaps the duration each come in every time format that was ticked.
    """
    rows = [row for row in split_rows(text, "\t") if not row[1][0].startswith("#file:")]
    if not rows or any(_is_time(cells[0]) for _, cells in rows[:_ROWS_LOOKED_AT]):
        return None
    last = [*rows[-1][1], "", "", ""]
    first = 1 if _is_time(last[1]) else 2
    if not any(sum(map(_is_time, c[first : first + 2])) == 2 for _, c in rows[:_ROWS_LOOKED_AT]):
        return None
    times = [_leading_times(cells[first:]) for _, cells in rows]
    columns = list(zip(*times, strict=False))
    formats = 1
    while formats < len(columns) and _same_instants(columns[0], columns[formats]):
        formats += 1
    if len(columns) < 2 * formats:
        line = min(zip(map(len, times), (line for line, _ in rows), strict=True))[1]
        raise Refusal(
            f"line {line} lacks a begin and an end time. A table must be as ELAN exports it, "
            "or have columns headed start and end, in seconds."
        )
    starts, ends = ([_value(cell) for cell in columns[n]] for n in (0, formats))
    lengths = [end - start for start, end in zip(starts, ends, strict=True)]
    has_durations = len(columns) >= 3 * formats and all(
        abs(_value(cell) - length) < 0.002
        for cell, length in zip(columns[2 * formats], lengths, strict=True)
    )
    unit_s = 1.0
    if all(cell.isdigit() for cell in (*columns[0], *columns[formats])) and formats == 1:
        unit_s = whole_numbers_unit_s(statistics.median(lengths), max(ends), duration_s)
    spans_s = [(start * unit_s, end * unit_s) for start, end in zip(starts, ends, strict=True)]
    return _export_tiers(rows, spans_s, first, first + formats * (3 if has_durations else 2))


def _export_tiers(
    rows: Rows, spans_s: list[tuple[float, float]], first_time: int, label_place: int
) -> list[Tier]:
    tiers: dict[tuple[str, str], list[Interval]] = {}
    for (_, cells), span_s in zip(rows, spans_s, strict=True):
        label = cells[label_place] if label_place < len(cells) else ""
        participant = cells[1] if first_time == 2 else ""
        tiers.setdefault((cells[0], participant), []).append(Interval(*span_s, label))
    return [Tier(name, tuple(own), participant=who) for (name, who), own in tiers.items()]


def _is_time(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell) or _CLOCK.fullmatch(cell))


def _leading_times(cells: list[str]) -> list[str]:
    """Time codes only hold their place: they count frames, at a rate that is not given."""
    times = []
    for cell in cells:
        if not (_is_time(cell) or _FRAMES.fullmatch(cell)):
            break
        times.append(cell)
    return times


def _value(cell: str) -> float:
    """Seconds, or milliseconds."""
    if clock := _CLOCK.fullmatch(cell):
        return int(clock[1]) * 3600 + int(clock[2]) * 60 + float(clock[3].replace(",", "."))
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else float("nan")


def _same_instants(first: tuple[str, ...], other: tuple[str, ...]) -> bool:
    pairs = list(zip(map(_value, first), map(_value, other), strict=True))
    if all(map(_FRAMES.fullmatch, other)):
        return True
    return all(abs(a - b) < 0.002 for a, b in pairs) or (
        all(map(str.isdigit, other)) and all(abs(a - b / 1000) < 0.002 for a, b in pairs)
    )
