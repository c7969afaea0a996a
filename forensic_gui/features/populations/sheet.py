"""A library entry's files as a grid of labels, and the edits that the examiner makes to it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from forensic_gui.base.errors import Refusal
from forensic_gui.base.words import listed, normalised
from forensic_gui.case.population import Labels
from forensic_gui.features.populations.corpus import CorpusFile
from forensic_gui.features.populations.corpus_table import label_key, sex_named, told_by_text
from forensic_gui.features.populations.library import FileRecord, LibraryEntry

COLUMNS = ("speaker", "sex", "session", "language", "style")
_CONFIRMED_BY_SAVING = ("speaker", "sex", "language", "style")
"""A guessed session needs more: the statement that sessions are separate occasions."""


class Label(NamedTuple):
    """One cell of the grid."""

    text: str
    guessed: bool = False


@dataclass(frozen=True, slots=True)
class FoundFile:
    """A recording that is in one of an entry's folders now."""

    path: Path
    record: FileRecord
    table: Mapping[str, str]
    """What its folder's table says of it, by column, and the speaker whose folder it is in."""
    guess: Mapping[str, str]
    twin: int | None = None
    """For one in the questioned condition, the row of the known file with the same name."""


@dataclass(frozen=True)
class FolderChanges:
    """How the folders differ from what the entry last saw, and what is wrong with them."""

    added: tuple[int, ...] = ()
    moved: tuple[int, ...] = ()
    missing: tuple[FileRecord, ...] = ()
    identical: tuple[tuple[int, ...], ...] = ()
    """Each group of rows whose files have the same bytes."""
    unreadable_tables: tuple[str, ...] = ()
    unreadable_folders: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Sheet:
    """An entry with a row for each file. An edit gives a new sheet, which makes undoing simple.

    A label is what the examiner typed; or else what the table says; or else a guess from names.
    """

    entry: LibraryEntry
    files: tuple[FoundFile, ...]
    typed: tuple[Mapping[str, str], ...]
    """For each row, what the examiner typed or confirmed, by column."""
    ticked_out: frozenset[str]
    changes: FolderChanges

    def label(self, row: int, column: str) -> Label:
        file = self.files[row]
        if (text := self._given(row, column)) is not None:
            return Label(text)
        if column == "sex" and (sexes := self.sexes.get(self.speakers[row])):
            return Label(min(sexes) if len(sexes) == 1 else "")
        if file.twin is not None:
            return self.label(file.twin, column)
        return Label(file.guess[column], guessed=bool(file.guess[column]))

    def _given(self, row: int, column: str) -> str | None:
        file = self.files[row]
        if column in self.typed[row]:
            return self.typed[row][column]
        if file.twin is not None and (column == "speaker" or column in self.typed[file.twin]):
            return self._given(file.twin, column)
        return file.table.get(column)

    @cached_property
    def speakers(self) -> list[str]:
        """Each row's speaker."""
        return [self.label(row, "speaker").text for row in range(len(self.files))]

    @cached_property
    def sessions(self) -> list[str]:
        """Each row's session, in one spelling: May and may must not pass for two occasions."""
        texts = [self.label(row, "session").text for row in range(len(self.files))]
        keys = {text: label_key(text) for text in set(texts)}
        spellings: dict[tuple[str, str], str] = {}
        return [
            spellings.setdefault((speaker, keys[text]), text)
            for speaker, text in zip(self.speakers, texts, strict=True)
        ]

    @cached_property
    def rows_by_speaker(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row, speaker in enumerate(self.speakers):
            if speaker:
                rows[speaker].append(row)
        return dict(rows)

    @cached_property
    def sexes(self) -> dict[str, set[str]]:
        """The sexes that are given, and not guessed, for each speaker who has any."""
        sexes = defaultdict(set)
        for row, speaker in enumerate(self.speakers):
            if speaker and (sex := self._given(row, "sex")):
                sexes[speaker].add(sex)
        return dict(sexes)

    def in_use(self, row: int) -> bool:
        """Whether the row has a speaker who is not ticked out."""
        return bool(self.speakers[row]) and self.speakers[row] not in self.ticked_out

    def awaits_confirmation(self, row: int) -> bool:
        """Whether who speaks in it, or their sex, is still a guess."""
        return self.label(row, "speaker").guessed or self.label(row, "sex").guessed

    def session_confirmed(self, row: int) -> bool:
        """Whether the entry's statement on sessions was made with this row's session on show."""
        session = self.label(row, "session")
        as_shown = not session.guessed or session.text == self.files[row].record.session_shown
        return self.entry.separate_sessions and as_shown

    def corpus_file(self, row: int) -> CorpusFile:
        """The row as a case takes it. A guessed language or style is left blank."""
        file, session = self.files[row], self.label(row, "session")
        values = dict(file.table) | {"speaker": self.speakers[row], "session": self.sessions[row]}
        for column in ("sex", "language", "style"):
            label = self.label(row, column)
            values[column] = "" if label.guessed else label.text
        return CorpusFile(file.path, file.record.name, Labels(**values), not session.guessed)

    def with_labels(self, cells: Iterable[tuple[int, str, str]]) -> Sheet:
        """With some cells, each a row, column and text, typed over.

        An empty speaker, sex or session goes back to what the table or the name says.
        """
        typed, ticked_out = list(self.typed), set(self.ticked_out)
        for row, column, text in cells:
            text = sex_named(text) if column == "sex" else " ".join(normalised(text).split())
            typed[row] = labels = {**typed[row], column: text}
            if not text and column in ("speaker", "sex", "session"):
                del labels[column]
            renamed = column == "speaker" and text and text not in self.rows_by_speaker
            if renamed and self.speakers[row] in self.ticked_out:
                ticked_out.add(text)
        return replace(self, typed=tuple(typed), ticked_out=frozenset(ticked_out))

    def filled(self, rows: Collection[int], column: str, text: str) -> Sheet:
        """With one text in a column of some rows. A sex is given to all of their speakers' rows."""
        if column == "sex":
            speakers = {self.speakers[row] for row in rows} - {""}
            rows = {*rows, *(row for name in speakers for row in self.rows_by_speaker[name])}
        return self.with_labels((row, column, text) for row in rows)

    def with_table(self, text: str) -> Sheet | None:
        """With the labels of a table of speakers, or None if the text is no such table."""
        rows = {
            file.record.name: row
            for row, file in enumerate(self.files)
            if self.speakers[row] and not file.record.questioned
        }
        found = {
            name: Labels(self.speakers[row], self.label(row, "session").text)
            for name, row in rows.items()
        }
        if (told := told_by_text(text, found)) is None:
            return None
        cells = [
            (rows[name], column, value)
            for name, values in told.items()
            for column, value in values.items()
            if column in COLUMNS
        ]
        sexes = {self.speakers[row]: value for row, column, value in cells if column == "sex"}
        for speaker, sex in sexes.items():  # in the questioned condition too
            cells += [(row, "sex", sex) for row in self.rows_by_speaker[speaker]]
        return self.with_labels(cells)

    def with_ticks(self, speakers: Collection[str], *, out: bool) -> Sheet:
        """With some speakers ticked out, or in again."""
        self.require_speakers(set(speakers) - self.ticked_out)
        ticked_out = self.ticked_out | {*speakers} if out else self.ticked_out - {*speakers}
        return replace(self, ticked_out=ticked_out)

    def require_speakers(self, speakers: Collection[str]) -> None:
        """Refuse any name that is no speaker's."""
        if unknown := sorted(set(speakers) - self.rows_by_speaker.keys()):
            raise Refusal(
                f"“{self.entry.name}” has no speaker {listed([f'“{name}”' for name in unknown])}. "
                f"It has {listed(list(self.rows_by_speaker), 12) or 'none'}."
            )

    def without_missing(self) -> Sheet:
        """With the labels of files that are gone forgotten."""
        if self.changes.unreadable_folders:  # a share that is offline has lost nothing
            raise Refusal("\n".join(self.changes.unreadable_folders))
        return replace(self, changes=replace(self.changes, missing=()))

    def with_guesses_accepted(self) -> Sheet:
        """With every guess but the sessions taken as the examiner's own word."""
        return self.with_labels(
            (row, column, label.text)
            for row, file in enumerate(self.files)
            if file.twin is None  # a twin goes on following its known file
            for column in _CONFIRMED_BY_SAVING
            if (label := self.label(row, column)).guessed
        )

    def with_sessions_seen(self) -> Sheet:
        """With the entry's statement on sessions applying to each as it is shown now."""
        files = tuple(
            replace(
                file, record=replace(file.record, session_shown=self.label(row, "session").text)
            )
            for row, file in enumerate(self.files)
        )
        return replace(self, files=files)

    def as_entry(self) -> LibraryEntry:
        """What the library stores of it."""
        records = [
            replace(file.record, labels=dict(typed), ticked_out=speaker in self.ticked_out)
            for file, typed, speaker in zip(self.files, self.typed, self.speakers, strict=True)
        ]
        return replace(
            self.entry,
            files=(*records, *self.changes.missing),
            ticked_out=tuple(sorted(self.ticked_out)),
        )
