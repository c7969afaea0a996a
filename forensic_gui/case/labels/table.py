"""Labels as rows: Audacity's label files, and CSV as people and spreadsheets write it."""

import csv
import re
import statistics
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, get_args

from forensic_gui.base.errors import Refusal
from forensic_gui.base.tables import Rows, headed_rows, heading, split_rows, unguarded, write_csv
from forensic_gui.case.contents import RegionKind
from forensic_gui.case.labels.tier import Interval, Tier, whole_numbers_unit_s

_HEADINGS = {
    "start": r"(start|begin|from|onset|tmin|xmin)(time)?",
    "end": r"(end|stop|to|offset|tmax|xmax)(time)?",
    "duration": r"duration|length",
    "tier": r"tier|kind",
    "file": r"file|filename|recording",
}
_UNITS = {"": 1, "s": 1, "sec": 1, "secs": 1, "seconds": 1, "ms": 0.001, "milliseconds": 0.001}
_UNITS |= {"msec": 0.001, "ssmsec": 1, "hhmmssms": 1}  # ELAN's
_TIME = re.compile(
    r"(-?)(?:(?:(\d+):)?(\d+):)?((?:\d[\d.,]*|[.,]\d+)(?:e[+-]?\d+)?)", re.IGNORECASE
)
_KIND = re.compile(rf"({'|'.join(get_args(RegionKind))})(?:: (.*))?", re.DOTALL | re.IGNORECASE)
_WHISPER = {"start", "end", "text"}  # its TSV counts milliseconds, and does not say so
_MOST_TITLE_ROWS = 6
_TIMED_LINE = re.compile(r"^\W*\d+:\d\d|\d:\d\d.*\d:\d\d|^\s*[<{\[]")


class _Column(NamedTuple):
    place: int
    unit_s: float = 1

    def of(self, cells: list[str]) -> str:
        return cells[self.place] if self.place < len(cells) else ""


def read_headed(text: str, duration_s: float | None) -> list[Tier] | None:
    """The tiers of a table, if it has a header that names its times."""
    for cells, rows in headed_rows(text):
        columns = _header(cells)
        if "start" in columns and ("end" in columns or "duration" in columns):
            if set(map(heading, cells)) >= _WHISPER:
                unit_s = _whisper_unit_s(rows, columns, duration_s)
                columns = {name: own._replace(unit_s=unit_s) for name, own in columns.items()}
            tiers = _tiers(rows, columns, cells)
            if len(tiers) > 1 and _is_elan_heading(columns["start"].of(cells)):
                # A column for each tier is empty in the rows of the other tiers.
                labelled = (tuple(i for i in tier.intervals if i.label) for tier in tiers)
                return [Tier(tier.name, own) for tier, own in zip(tiers, labelled, strict=True)]
            return tiers
    return None


def _whisper_unit_s(rows: Rows, columns: dict[str, _Column], duration_s: float | None) -> float:
    spans = [(columns["start"].of(cells), columns["end"].of(cells)) for _, cells in rows]
    try:
        whole = [(float(a), float(b)) for a, b in spans if _is_time(a) and _is_time(b)]
    except ValueError:  # minutes and seconds, or a decimal comma
        return 1
    if not whole or not all(time.is_integer() for span in whole for time in span):
        return 1
    usual_length = statistics.median(end - start for start, end in whole)
    return whole_numbers_unit_s(usual_length, max(end for _, end in whole), duration_s)


def _is_elan_heading(cell: str) -> bool:
    return " time - " in cell.casefold()


def read_headless(text: str) -> list[Tier] | None:
    """The tier of a table whose rows start with two times, if that is what the text is."""
    # Audacity writes no header and no quotes, and puts a label's frequencies after a backslash.
    spaced = [
        (n, line.split(None, 2)) for n, line in enumerate(text.splitlines(), 1) if line.strip()
    ]
    for rows in (
        split_rows(text, "\t", csv.QUOTE_NONE),
        *(split_rows(text, mark) for mark in "\t;,"),
        spaced,
    ):
        rows = [row for row in rows if row[1][0] != "\\"]
        times = [sum(map(_is_time, cells[:2])) if cells[1:] else 0 for _, cells in rows]
        if 2 in times:
            # A row with one time is a label with a fault, and must not pass for a title.
            first = next(index for index, found in enumerate(times) if found)
            headed = any(
                re.match(_HEADINGS["start"], cells[0].casefold()) for _, cells in rows[:first]
            )
            # Words that happen to start with two numbers are no label, in a file of another kind.
            titles = [" ".join(cells) for _, cells in rows[:first]]
            if first > _MOST_TITLE_ROWS or any(_TIMED_LINE.search(t[:200]) for t in titles):
                break
            # A third number may be the end, after a row number.
            if headed or ("\t" not in text and any(map(_is_time, rows[first][1][2:3]))):
                break
            return _tiers(rows[first:], {"start": _Column(0), "end": _Column(1)}, ["", "", ""])
    return None


def _is_time(cell: str) -> bool:
    return _TIME.fullmatch(cell) is not None


def _header(cells: list[str]) -> dict[str, _Column]:
    columns: dict[str, _Column] = {}
    for place, cell in enumerate(cells):
        letters = heading(cell)
        for name, pattern in _HEADINGS.items():
            if match := re.fullmatch(rf"(?:{pattern})(?P<unit>{'|'.join(_UNITS)})", letters):
                # ELAN gives a time in every format that was ticked.
                if name in columns and name in ("start", "end") and not _is_elan_heading(cell):
                    raise Refusal(f"two columns could be the {name}. Remove or rename one.")
                columns.setdefault(name, _Column(place, _UNITS[match["unit"]]))
    return columns


def _tiers(rows: Rows, columns: dict[str, _Column], header: list[str]) -> list[Tier]:
    """Every column of text can be chosen as a tier."""
    rows = [(n, c) for n, c in rows if not c[0].startswith("#") or any(map(_is_time, c))]
    if not rows:
        raise Refusal("it has a header but no labels.")
    if "file" in columns and len({columns["file"].of(cells) for _, cells in rows}) > 1:
        raise Refusal("it has labels for several files. Keep only this recording's rows.")
    timed = columns["start"], columns.get("end") or columns["duration"]
    point = "." if any("." in column.of(cells) for _, cells in rows for column in timed) else ","
    known = {column.place for column in columns.values()}
    others = [_Column(place) for place in range(len(header)) if place not in known]
    texts = [
        c for c in others if any(c.of(cells) and not _is_time(c.of(cells)) for _, cells in rows)
    ]
    texts = (
        texts
        or [c for c in others if any(c.of(cells) for _, cells in rows)]
        or [_Column(len(header))]
    )
    tiers: dict[str, list[Interval]] = {}
    for line, cells in rows:
        if any(cells[len(header) :]):
            raise Refusal(
                f"line {line} has more cells than expected. Put text with commas in quotes."
            )
        start_s, end_s = (_seconds(column, cells, point, line) for column in timed)
        end_s += start_s * ("end" not in columns)
        for column in texts:
            tier = columns["tier"].of(cells) if "tier" in columns else ""
            label = unguarded(column.of(cells))
            if kind := _KIND.fullmatch(tier or label):
                tier, label = kind[1].lower(), label if tier else kind[2] or ""
            if len(texts) > 1:
                tier = f"{column.of(header)} {tier}".strip()
            # Audacity lets a label begin just before the sound.
            tiers.setdefault(tier or "labels", []).append(Interval(max(start_s, 0), end_s, label))
    return [Tier(name, tuple(intervals)) for name, intervals in tiers.items()]


def _seconds(column: _Column, cells: list[str], point: str, line: int) -> float:
    """A time in a file whose decimal mark is `point`. Digits in groups are refused, not guessed."""
    match = _TIME.fullmatch(text := column.of(cells))
    grouped = column.unit_s < 1 and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text)
    if not match or grouped or re.search("[.,]", match[4].replace(point, "", 1)):
        raise Refusal(
            f"line {line}: “{text}” is not a time. Write seconds, or minutes:seconds, with the "
            "same decimal mark throughout and no thousands separator."
        )
    seconds = (
        int(match[2] or 0) * 3600 + int(match[3] or 0) * 60 + float(match[4].replace(",", "."))
    )
    return (-seconds if match[1] else seconds) * (1 if match[3] else column.unit_s)


def _in_order(tiers: Sequence[Tier]) -> list[tuple[Interval, str]]:
    return sorted((interval, tier.name) for tier in tiers for interval in tier.intervals)


def write_table(path: Path, tiers: Sequence[Tier]) -> None:
    """Write tiers as CSV, with a row for each interval."""
    rows = [(round(i.start_s, 6), round(i.end_s, 6), i.label, name) for i, name in _in_order(tiers)]
    write_csv(path, [("start_s", "end_s", "label", "tier"), *rows])


def write_audacity(path: Path, tiers: Sequence[Tier]) -> None:
    """The file has one track, so a region's kind goes in front of its label."""
    lines = []
    for (start_s, end_s, label), name in _in_order(tiers):
        text = ": ".join(filter(None, [name, label])) if _KIND.fullmatch(name) else label
        lines.append(f"{start_s:.6f}\t{end_s:.6f}\t{' '.join(text.split())}\n")
    path.write_text("".join(lines), "utf-8")
