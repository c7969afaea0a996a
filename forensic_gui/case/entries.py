"""The entries of many recordings at once: the edit, and the table that a spreadsheet reads."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from typing import NamedTuple

from forensic_gui.base.errors import Refusal
from forensic_gui.base.file_names import last_part
from forensic_gui.base.tables import Rows, TableRows, headed_rows, heading, unguarded
from forensic_gui.base.words import count, folded, listed, normalised
from forensic_gui.case import edits
from forensic_gui.case.contents import Contents, Entries, Recording, Speaker

EntryTexts = Mapping[int, Mapping[str, str]]
"""New texts, by the recording's id and then by the name of the field of `Entries`."""

ENTRY_LABELS: dict[str, str] = {field.name: field.metadata["label"] for field in fields(Entries)}
RECORDING, SPEAKER, NUMBER = "Recording", "Speaker", "No."
"""The headings of the columns by which a table's row names its recording."""
_NAME_HEADINGS = (heading(RECORDING), "file", "filename")
_MOST_PROBLEMS = 12


def set_entries_of_many(texts: EntryTexts) -> edits.Edit:
    """The one edit that sets entries of any number of recordings."""

    def edit(contents: Contents) -> edits.Change:
        changed: list[Recording] = []
        names_by_text: dict[str, dict[str, list[str]]] = {field: {} for field in ENTRY_LABELS}
        for identifier, own in texts.items():
            recording = contents.get(Recording, identifier)
            new = {f: text for f, text in own.items() if text != getattr(recording.entries, f)}
            if new:
                changed.append(replace(recording, entries=replace(recording.entries, **new)))
            for field, text in new.items():
                names_by_text[field].setdefault(text, []).append(recording.name)
        if len(changed) == 1:
            return edits.set_entries(changed[0].id, dict(texts[changed[0].id]))(contents)
        settings = [
            f"{ENTRY_LABELS[field].lower()} to "
            + listed([f"“{text}” for {listed(names, 4)}" for text, names in by_text.items()], 4)
            for field, by_text in names_by_text.items()
            if by_text
        ]
        summary = f"{count(len(changed), 'recording')}: set {'; '.join(settings)}"
        return edits.Change("edit", summary, contents.put(*changed))

    return edit


def entries_table(contents: Contents) -> TableRows:
    """Every recording's entries under their headings, as `read_entries` takes them back."""
    yield (NUMBER, RECORDING, SPEAKER, *ENTRY_LABELS.values())
    for recording in contents.recordings:
        texts = (getattr(recording.entries, field) for field in ENTRY_LABELS)
        yield (recording.id, recording.name, contents.get(Speaker, recording.speaker).name, *texts)


def entry_headed(cell: str) -> str | None:
    """The field of `Entries` that a table's heading means, by its name or its label."""
    for field, label in ENTRY_LABELS.items():
        if heading(cell) in (field, heading(label)):
            return field
    return None


class TableOfEntries(NamedTuple):
    """What a table says of a case's recordings."""

    texts: EntryTexts
    unread: tuple[str, ...]
    """The headings of the columns that are no entries."""

    @property
    def remark(self) -> str:
        """Names the unread columns, so that a misspelt heading is noticed."""
        names = listed([f"“{name}”" for name in self.unread])
        return f"Not read, since no entry is called so: {names}." if names else ""


def read_entries(contents: Contents, text: str) -> TableOfEntries | None:
    """The entries in a table whose rows name their recordings. None if the text is no such table.

    An empty cell clears its entry. If any row is at fault, the whole table is refused.
    """
    for header, rows in headed_rows(text):
        has_names = any(heading(cell) in _NAME_HEADINGS for cell in header)
        if rows and has_names and any(map(entry_headed, header)):
            return _read_rows(contents, header, rows)
    return None


def _read_rows(contents: Contents, header: list[str], rows: Rows) -> TableOfEntries:
    columns: dict[str, int] = {}
    unread = []
    for place, cell in enumerate(header):
        key = RECORDING if heading(cell) in _NAME_HEADINGS else entry_headed(cell)
        key = key or {heading(SPEAKER): SPEAKER, heading(NUMBER): NUMBER}.get(heading(cell))
        if key in columns:
            raise Refusal(f"The columns “{header[columns[key]]}” and “{cell}” mean the same.")
        if key:
            columns[key] = place
        elif cell:
            unread.append(cell)
    by_name: dict[str, list[Recording]] = {}
    for recording in contents.recordings:
        for name in {recording.name.strip(), last_part(recording.name).strip()}:
            by_name.setdefault(normalised(name), []).append(recording)
    texts: dict[int, dict[str, str]] = {}
    problems = []
    for line, cells in rows:
        row = {key: unguarded(cells[place]) for key, place in columns.items() if place < len(cells)}
        name = row.get(RECORDING, "")
        found = _narrowed(contents, by_name.get(normalised(name), []), row)
        if any(cells[len(header) :]):
            problems.append(f"Line {line} has more cells than there are headings.")
        elif not found:
            problems.append(f"Line {line}: no recording is called “{name}”.")
        elif len(found) > 1:
            problems.append(
                f"Line {line}: {len(found)} recordings are called “{name}”. Tell them apart in a "
                f"column headed “{SPEAKER}” or “{NUMBER}”."
            )
        elif found[0].id in texts:
            problems.append(f"Line {line}: “{name}” has a row already.")
        else:
            # Reading strips a cell, and that alone is no change.
            texts[found[0].id] = {
                field: text
                for field, text in row.items()
                if field in ENTRY_LABELS and text != getattr(found[0].entries, field).strip()
            }
    if len(problems) > _MOST_PROBLEMS:
        problems[_MOST_PROBLEMS:] = [f"And {len(problems) - _MOST_PROBLEMS:,} more."]
    if problems:
        raise Refusal("\n".join(["Nothing was entered.", *problems]))
    return TableOfEntries(texts, tuple(unread))


def _narrowed(
    contents: Contents, namesakes: Sequence[Recording], row: dict[str, str]
) -> list[Recording]:
    """Of the recordings that have a row's name, those that also have its speaker and number."""
    found = list(namesakes)
    if len(found) > 1 and (speaker := folded(row.get(SPEAKER, ""))):
        found = [r for r in found if folded(contents.get(Speaker, r.speaker).name) == speaker]
    if len(found) > 1 and row.get(NUMBER):
        found = [r for r in found if str(r.id) == row[NUMBER]]
    return found or list(namesakes)
