"""Tables as spreadsheets read and save them."""

import csv
import io
import locale
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal

from forensic_gui.base.errors import Refusal
from forensic_gui.base.outputs import note_read
from forensic_gui.base.words import folded

Cell = str | float | None
TableRows = Iterable[Sequence[Cell]]
Rows = list[tuple[int, list[str]]]

MAX_TEXT_BYTES = 64 << 20
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def as_text(rows: TableRows, delimiter: str = ",") -> str:
    """CSV in which text that a spreadsheet would run as a formula follows an apostrophe."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    return text.getvalue()


def write_csv(path: Path, rows: TableRows, *, for_programs: bool = False) -> None:
    """Write rows as CSV in UTF-8, for a spreadsheet unless `for_programs`."""
    text = as_text(rows)
    # Excel takes a file without the mark for the system's code page.
    path.write_text(text, "utf-8" if for_programs or text.isascii() else "utf-8-sig", newline="")


def unguarded(cell: str) -> str:
    """A cell's text without the apostrophe that `as_text` gave it."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell


def read_text(path: Path) -> str:
    """A text file as Praat, Audacity, Notepad or a spreadsheet saves it."""
    return decoded(read_bounded(path))


def read_bounded(path: Path) -> bytes:
    """The bytes of a file that is meant to be small."""
    if path.stat().st_size > MAX_TEXT_BYTES:
        raise Refusal(f"it is larger than the limit of {MAX_TEXT_BYTES >> 20} MB for a text file.")
    note_read(path)
    return path.read_bytes()


def decoded(data: bytes) -> str:
    """Bytes as text, in whichever encoding they have."""
    from bs4 import UnicodeDammit

    encodings = ["utf-8", locale.getencoding(), "cp1252"]
    return UnicodeDammit(data, user_encodings=encodings).unicode_markup or ""


def split_rows(text: str, delimiter: str, quoting: Literal[0, 3] = csv.QUOTE_MINIMAL) -> Rows:
    """The rows that are not empty, each with its line number."""
    reader = csv.reader(
        io.StringIO(text, newline=None), delimiter=delimiter, quoting=quoting, skipinitialspace=True
    )
    try:
        rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error:
        return []
    return [(line, cells) for line, cells in rows if any(cells)]


def headed_rows(text: str) -> Iterator[tuple[list[str], Rows]]:
    """Each row that could be the header, under any separator, with the rows below it."""
    for delimiter in ",;\t|":
        rows = split_rows(text, delimiter)
        for index, (_, cells) in enumerate(rows[:50]):
            yield cells, [row for row in rows[index + 1 :] if row[1] != cells]


def heading(cell: str) -> str:
    """A header's letters and digits, in lower case."""
    return re.sub(r"[\W_]", "", folded(cell))
