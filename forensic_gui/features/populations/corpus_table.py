"""A corpus's table of speakers and recordings, as people and spreadsheets write it."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import replace
from pathlib import Path, PurePosixPath

from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.files import printable
from forensic_gui.base.tables import headed_rows, heading, read_text, unguarded
from forensic_gui.base.words import folded
from forensic_gui.case.population import Labels

_HEADINGS = {
    "speaker": r"(speaker|spk|subject|talker)(id|name|no|number|code)?",
    "file": r"(audio)?(file|recording)(name|path)?|path",
    "sex": r"sex|gender",
    "session": r"(recording)?session(id|no|number)?",
    "microphone": r"mic|microphone",
    "rate": r"(speaking|speech)?rate|tempo",
    "language": r"language|lang",
    "style": r"(speaking|speech)?style",
    "condition": r"(recording)?condition",
}
_CHOICES = {
    "sex": {"m": "M", "male": "M", "man": "M", "f": "F", "female": "F", "woman": "F"},
    "rate": {"normal": "", "fast": "fast", "slow": "slow"},
}
_UNKNOWN = {"", "na", "nan", "unknown"}
_TEXT = (".csv", ".tsv", ".txt")
_WORKBOOK = (".xls", ".xlsx", ".ods")

_Row = tuple[int, dict[str, str]]


def told_by_table(folder: Path, found: dict[str, Labels]) -> dict[str, dict[str, str]]:
    """What a folder's table says about each file, by column. `found` is what the names say."""
    files = sorted(p for p in folder.iterdir() if p.is_file() and p.name[0] not in ".~")
    tables = {}
    for path in (p for p in files if p.suffix.lower() in _TEXT):
        with naming(printable(path.name)):
            text = read_text(path)
            if (rows := _rows(text)) is not None:
                tables[printable(path.name)] = rows
            elif _gives_sessions(text):
                raise Refusal(
                    "it gives files' sessions, but has no column headed speaker. Add one, and keep "
                    "all labels in one table."
                )
    if len(tables) > 1:
        raise Refusal(f"it has several tables of speakers ({', '.join(tables)}). Keep one.")
    for name, rows in tables.items():
        with naming(name):
            return _applied(rows, found)
    for path in (p for p in files if p.suffix.lower() in (*_TEXT[:2], *_WORKBOOK)):
        raise Refusal(
            f"{printable(path.name)} is not read as the table of speakers. Save that as CSV, with "
            "a column headed speaker and another such as sex, or move this file away."
        )
    return {}


def told_by_text(text: str, found: dict[str, Labels]) -> dict[str, dict[str, str]] | None:
    """As `told_by_table`, for a table's text. None if it has no header that names the speaker."""
    rows = _rows(text)
    return None if rows is None else _applied(rows, found)


def is_heading(cell: str, column: str) -> bool:
    """Whether a table could head that column with this cell."""
    return bool(re.fullmatch(_HEADINGS[column], heading(cell)))


def sex_named(text: str) -> str:
    """M or F, however a table may write it, or nothing if it is not known."""
    if heading(text) in _UNKNOWN:
        return ""
    if heading(text) not in _CHOICES["sex"]:
        raise Refusal(f"“{text}” is no sex. Write one of {', '.join(_CHOICES['sex'])}.")
    return _CHOICES["sex"][heading(text)]


def labelled(labels: Labels, told: dict[str, str]) -> Labels:
    """A file's labels with what a table says. A session keeps its folder's or file's spelling."""
    if told.get("session") == label_key(labels.session):
        return replace(labels, **told | {"session": labels.session})
    return replace(labels, **told)


def _rows(text: str) -> list[_Row] | None:
    for cells, rows in headed_rows(text):
        columns = [
            (name, place)
            for place, cell in enumerate(cells)
            for name in _HEADINGS
            if is_heading(cell, name)
        ]
        places = dict(columns)
        if "speaker" in places and len(places) > 1:
            if len(places) < len(columns):
                twice = next(name for name, place in columns if places[name] != place)
                raise Refusal(f"two columns could be the {twice}. Remove or rename one.")
            for line, row in rows:
                if any(row[len(cells) :]):
                    raise Refusal(f"line {line} has more cells than the header.")
            return [
                (line, {name: unguarded(row[n]) for name, n in places.items() if n < len(row)})
                for line, row in rows
            ]
    return None


def _gives_sessions(text: str) -> bool:
    return any(
        all(any(is_heading(cell, column) for cell in cells) for column in ("file", "session"))
        for cells, _ in headed_rows(text)
    )


def label_key(text: str) -> str:
    """What is compared of a label. A spreadsheet drops leading zeros, and may add decimals."""
    text = unicodedata.normalize("NFKC", text)  # and an input method may widen the digits
    number = re.fullmatch(r"0*(\d+)(?:[.,]0+)?", text.strip())
    return number[1] if number else folded(text)


def _applied(rows: list[_Row], found: dict[str, Labels]) -> dict[str, dict[str, str]]:
    files, own_rows = defaultdict(list), defaultdict(list)
    for name, labels in found.items():
        files[label_key(labels.speaker)].append(name)
    for line, row in rows:
        if not row.get("speaker"):
            raise Refusal(f"line {line} names no speaker.")
        own_rows[label_key(row["speaker"])].append((line, row))
    if not own_rows.keys() & files.keys():
        raise Refusal("none of its speakers has a folder of that name.")
    told: dict[str, dict[str, str]] = {name: {} for name in found}
    strays = [row for speaker in own_rows.keys() - files.keys() for row in own_rows[speaker]]
    for speaker, names in files.items():
        if own_rows[speaker] and len(folders := {found[name].speaker for name in names}) > 1:
            raise Refusal(f"it cannot tell the folders {' and '.join(sorted(folders))} apart.")
        for line, row in own_rows[speaker]:
            values = _values(line, row)
            meant = _meant(row, names, found, alone=len(own_rows[speaker]) == 1)
            for name in names:
                for column, value in values.items():
                    if (column == "sex" or name in meant) and label_key(
                        told[name].setdefault(column, value)
                    ) != label_key(value):
                        raise Refusal(f"line {line} contradicts an earlier {column} for {name}.")
        _require_placed(own_rows[speaker], names, found)
        _require_no_misspelling(own_rows[speaker], strays, names, found)
    return told


def _values(line: int, row: dict[str, str]) -> dict[str, str]:
    values = {}
    for column, text in row.items():
        if column in ("speaker", "file") or heading(text) in _UNKNOWN:
            continue
        if column in _CHOICES and heading(text) not in _CHOICES[column]:
            raise Refusal(
                f"line {line}: “{text}” is no {column}. Write one of {', '.join(_CHOICES[column])}."
            )
        values[column] = _CHOICES[column][heading(text)] if column in _CHOICES else label_key(text)
    return values


def _meant(
    row: dict[str, str], names: list[str], found: dict[str, Labels], alone: bool
) -> list[str]:
    """Which of a speaker's files a row is about."""
    if file := row.get("file"):
        typed = label_key(file.replace("\\", "/").removeprefix("./"))
        return [name for name in names if typed in _spellings(PurePosixPath(name))]
    if session := row.get("session"):
        named = [name for name in names if label_key(found[name].session) == label_key(session)]
        return named or names * alone
    return names


def _spellings(path: PurePosixPath) -> set[str]:
    ends = (PurePosixPath(*path.parts[first:]) for first in range(len(path.parts)))
    return {label_key(str(form)) for end in ends for form in (end, end.with_suffix(""))}


def _require_placed(rows: list[_Row], names: list[str], found: dict[str, Labels]) -> None:
    """A row for a file that is absent is harmless, unless it may be meant for one that is here."""
    meant = {line: _meant(row, names, found, alone=len(rows) == 1) for line, row in rows}
    lost = [line for line, own in meant.items() if not own]
    if lost and (bare := set(names).difference(*meant.values())):
        raise Refusal(
            f"line {lost[0]} fits no file, and no line fits {min(bare)}. Give each row its file's "
            "name, in a column headed file."
        )


def _require_no_misspelling(
    rows: list[_Row], strays: list[_Row], names: list[str], found: dict[str, Labels]
) -> None:
    """A row for an absent speaker is harmless, unless it names the file that another's rows lack.

    That file would otherwise pass for an occasion of its own.
    """
    meant = (_meant(row, names, found, alone=len(rows) == 1) for _, row in rows)
    bare = sorted(set(names).difference(*meant))
    if not (bare and any(row.get("session") for _, row in rows)):
        return
    for line, row in sorted(strays, key=lambda stray: stray[0]):
        if row.get("file") and (fitting := _meant(row, bare, found, alone=False)):
            raise Refusal(
                f"line {line} is for “{row['speaker']}”, who has no folder, and no line fits "
                f"{fitting[0]}. Correct the name, or give that file a row."
            )
