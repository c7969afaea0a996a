"""Labels as rows: Audacity's label files, and CSV as people and spreadsheets write it."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, get_args

from forensic_gui.base.errors import Refusal
from forensic_gui.base.tables import unguarded, write_csv
from forensic_gui.case.contents import RegionKind
from forensic_gui.case.labels.tier import Interval, Tier

Rows = list[tuple[int, list[str]]]

_COLUMNS = {
    "start": r"(start|begin|from|onset|tmin|xmin)(time)?",
    "end": r"(end|stop|to|offset|tmax|xmax)(time)?",
    "label": r"label|text|name|note|comment|annotation|speaker",
    "tier": r"tier|kind",
}
_UNITS = {"": 1, "s": 1, "sec": 1, "secs": 1, "seconds": 1, "ms": 0.001, "milliseconds": 0.001}
_TIME = re.compile(r"(?:(?:(\d+):)?(\d+):)?((?:\d[\d.,]*|[.,]\d+)(?:e[+-]?\d+)?)", re.IGNORECASE)
_KIND = re.compile(rf"({'|'.join(get_args(RegionKind))})(?:: (.*))?", re.DOTALL | re.IGNORECASE)


def read_table(text: str) -> list[Tier]:
    for delimiter in ",;\t|":
        rows = _rows(text, delimiter)
        for index, (_, cells) in enumerate(rows[:50]):
            columns = _header(cells)
            if "start" in columns and "end" in columns:
                body = [row for row in rows[index + 1 :] if row[1] != cells]
                return _tiers(body, columns, len(cells))
    # Audacity writes no header and no quotes, and puts a label's frequencies after a backslash.
    for rows in (_rows(text, "\t", csv.QUOTE_NONE), _rows(text, ";"), _rows(text, ",")):
        rows = [row for row in rows if row[1][0] != "\\"]
        timed = [n for n, (_, c) in enumerate(rows) if sum(map(_is_time, c[:2])) == 2]
        if timed:
            if (
                any(len(c) > 2 and _is_time(c[2]) for _, c in rows[: timed[0] + 1])
                and "\t" not in text
            ):
                break  # a third number may be the end, after a row number
            return _tiers(rows[timed[0] :], {"start": (0, 1), "end": (1, 1), "label": (2, 1)}, 3)
    raise Refusal(
        "no labels were found. It must be a TextGrid, Audacity labels, or a table with columns "
        "headed start and end."
    )


def _is_time(cell: str) -> bool:
    return _TIME.fullmatch(cell) is not None


def _rows(text: str, delimiter: str, quoting: Literal[0, 3] = csv.QUOTE_MINIMAL) -> Rows:
    reader = csv.reader(
        io.StringIO(text, newline=None), delimiter=delimiter, quoting=quoting, skipinitialspace=True
    )
    try:
        rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error:
        return []
    return [(line, cells) for line, cells in rows if any(cells) and not cells[0].startswith("#")]


def _header(cells: list[str]) -> dict[str, tuple[int, float]]:
    """Each known column's place, and the seconds in its unit."""
    columns: dict[str, tuple[int, float]] = {}
    for place, cell in enumerate(cells):
        letters = re.sub(r"[\W_]", "", cell.casefold())
        for name, pattern in _COLUMNS.items():
            if match := re.fullmatch(rf"(?:{pattern})(?P<unit>{'|'.join(_UNITS)})", letters):
                if name in columns and name in ("start", "end"):
                    raise Refusal(f"two columns could be the {name}. Remove or rename one.")
                columns.setdefault(name, (place, _UNITS[match["unit"]]))
    return columns


def _tiers(rows: Rows, columns: dict[str, tuple[int, float]], width: int) -> list[Tier]:
    def cell(cells: list[str], name: str) -> str:
        place = columns.get(name, (len(cells), 1))[0]
        return cells[place] if place < len(cells) else ""

    times = [cell(cells, name) for _, cells in rows for name in ("start", "end")]
    point = "." if any("." in time for time in times) else ","
    tiers: dict[str, list[Interval]] = {}
    for line, cells in rows:
        if any(cells[width:]):
            raise Refusal(
                f"line {line} has more cells than expected. Put text with commas in quotes."
            )
        start_s, end_s = (
            _seconds(cell(cells, name), point, line) * columns[name][1] for name in ("start", "end")
        )
        tier, label = cell(cells, "tier"), unguarded(cell(cells, "label"))
        if kind := _KIND.fullmatch(tier or label):
            tier, label = kind[1].lower(), label if tier else kind[2] or ""
        tiers.setdefault(tier or "labels", []).append(Interval(start_s, end_s, label))
    if not tiers:
        raise Refusal("it has a header but no labels.")
    return [Tier(name, tuple(intervals)) for name, intervals in tiers.items()]


def _seconds(text: str, point: str, line: int) -> float:
    """A time in a file whose decimal mark is `point`. Digits in groups are refused, not guessed."""
    match = _TIME.fullmatch(text)
    if not match or re.search("[.,]", match[3].replace(point, "", 1)):
        raise Refusal(
            f"line {line}: “{text}” is not a time. Write seconds, or minutes:seconds, with the "
            "same decimal mark throughout and no thousands separator."
        )
    return int(match[1] or 0) * 3600 + int(match[2] or 0) * 60 + float(match[3].replace(",", "."))


def _in_order(tiers: Sequence[Tier]) -> list[tuple[Interval, str]]:
    return sorted((interval, tier.name) for tier in tiers for interval in tier.intervals)


def write_table(path: Path, tiers: Sequence[Tier]) -> None:
    rows = [(round(i.start_s, 6), round(i.end_s, 6), i.label, name) for i, name in _in_order(tiers)]
    write_csv(path, [("start_s", "end_s", "label", "tier"), *rows])


def write_audacity(path: Path, tiers: Sequence[Tier]) -> None:
    """The file has one track, so a region's kind goes in front of its label."""
    lines = []
    for (start_s, end_s, label), name in _in_order(tiers):
        text = ": ".join(filter(None, [name, label])) if _KIND.fullmatch(name) else label
        lines.append(f"{start_s:.6f}\t{end_s:.6f}\t{' '.join(text.split())}\n")
    path.write_text("".join(lines), "utf-8")
