"""The part of a form that chooses which recordings of which corpus are the population."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit

from forensic_gui.base.errors import Refusal
from forensic_gui.case.population import SESSIONS_SOURCES, SEXES, Population
from forensic_gui.engine.jobs import Lane
from forensic_gui.features.populations.census import count_by_sex
from forensic_gui.features.populations.choosing import (
    PopulationRequest,
    Selection,
    kept_sessions_source,
    select,
)
from forensic_gui.features.populations.library import LibraryEntry, list_entries
from forensic_gui.ui import widgets
from forensic_gui.ui.populations.library_dialog import LibraryDialog
from forensic_gui.ui.populations.origin import OriginBox
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.widgets.forms import FolderBox, add_field, narrow_list, show_text

NO_CORPUS = "Choose the population's folder, or a corpus of the library."
_PRESENT, _FOLDER = 0, 1
"""The choices that are not an entry, which is known by its name."""


class CorpusForm(QFormLayout):
    """A library entry or a folder, its filters, and a line that counts what they choose."""

    changed = Signal()

    def __init__(
        self, dialog: QDialog, controller: CaseController, present: Population | None = None
    ) -> None:
        """`present` is the case's population, which can then be kept as it is."""
        super().__init__()
        self._dialog, self._controller, self._present = dialog, controller, present
        self._entries: dict[str, LibraryEntry] = {}
        self._present_request = PopulationRequest()
        self._showing = self._shows_entry = False
        self.sessions_vouched = False
        """Whether the chosen corpus's table or entry says that its sessions are separate."""
        self.choice = narrow_list()
        if present:
            self.choice.addItem(f"Keep the case's recordings: {present.name}", _PRESENT)
        self.choice.addItem("A folder", _FOLDER)
        self.folder = FolderBox("A folder for each speaker")
        self.questioned = FolderBox("Optional: the same speakers")
        self.origin = OriginBox()
        self.sex = narrow_list()
        self.sex.addItem("Not given: judged from each suspect's voice", "")
        for code, people in SEXES.items():
            self.sex.addItem(f"{people.capitalize()} (with no table, I confirm that all are)", code)
        self.language = QLineEdit(placeholderText="Any language")
        self.condition = QLineEdit(placeholderText="Any condition")
        self.source = QLineEdit(placeholderText="Where the recordings come from, for the report")
        self.consent = QLineEdit(placeholderText="What the speakers agreed to")
        self.summary = widgets.label(quiet=True)
        self._add_rows()
        self._connect()
        self._count()
        self._list_entries()

    def _add_rows(self) -> None:
        names = {
            self.choice: "Population",
            self.language: "Keep only this language",
            self.condition: "Keep only known recordings in this condition",
        }
        for box, name in names.items():
            box.setAccessibleName(name)
            box.setToolTip(widgets.tooltip(name))
        library = widgets.button("Library…", self._open_library)
        self.addRow("Population", widgets.row((self.choice, 1), library))
        add_field(self, "Folder", self.folder, "It needs 20 speakers with two sessions each.")
        real = "Recordings of the same speakers, made as the questioned one was."
        add_field(self, "In the questioned condition", self.questioned, real)
        add_field(self, "How those were made", self.origin, "The report prints the answer.")
        add_field(self, "Sex of the voices", self.sex, "Only speakers of that sex count.")
        self.addRow("Keep only", widgets.row(self.language, self.condition))
        add_field(self, "Source", self.source)
        add_field(self, "Consent", self.consent)
        self.addRow(self.summary)

    def _connect(self) -> None:
        self.choice.currentIndexChanged.connect(self._show_choice)
        self.origin.changed.connect(self.changed)
        self.sex.currentIndexChanged.connect(self._edited)
        self.sex.currentIndexChanged.connect(self._count)
        for box in (self.folder.box, self.questioned.box, self.language, self.condition):
            box.textChanged.connect(partial(self._typed, box))
            box.editingFinished.connect(partial(self._left, box))
        for key in ("entries", "count"):
            self._dialog.finished.connect(partial(self._drop, key))

    @property
    def keeps_present(self) -> bool:
        return bool(self.choice.currentData() == _PRESENT)

    @property
    def has_corpus(self) -> bool:
        return bool(self.choice.currentData() != _FOLDER or self.folder.path)

    @property
    def has_questioned_set(self) -> bool:
        if self._present and self.keeps_present:
            return bool(self._present.questioned)
        return self.questioned.path is not None

    def show_present(self, request: PopulationRequest) -> None:
        """Say how the case's population was chosen. It is shown while that is kept."""
        self._present_request = request
        if self.keeps_present:
            self._show_choice()

    def request(self) -> PopulationRequest:
        """What the form holds, even if that is no corpus yet."""
        entry, has_set = self._entries.get(self.choice.currentData()), self.has_questioned_set
        own_set = entry is not None and self.questioned.path == Path(entry.questioned)
        return PopulationRequest(
            folder=None if entry else self.folder.path,
            questioned=None if own_set else self.questioned.path,
            entry=entry.name if entry else "",
            without_questioned=entry is not None and not has_set,
            keep_recordings=self.keeps_present,
            sex=self.sex.currentData(),
            language=self.language.text().strip(),
            condition=self.condition.text().strip(),
            source=self.source.text().strip(),
            consent=self.consent.text().strip(),
            questioned_origin=self.origin.origin if has_set else None,
            questioned_note=self.origin.note.text().strip() if has_set else "",
        )

    def _key(self, job: str) -> str:
        return f"corpus form {id(self)} {job}"

    def _drop(self, job: str, *_: object) -> None:
        self._controller.runner.drop(self._key(job))

    def _list_entries(self, choose: str = "") -> None:
        def listed(found: tuple[list[LibraryEntry], list[str]]) -> None:
            wanted, self._showing = choose or self.choice.currentData(), True
            while self.choice.count() > self.choice.findData(_FOLDER) + 1:
                self.choice.removeItem(self.choice.count() - 1)
            self._entries = {entry.name: entry for entry in found[0]}
            for name in self._entries:
                self.choice.addItem(f"From the library: {name}", name)
            self.choice.setCurrentIndex(max(self.choice.findData(wanted), 0))
            self._showing = False
            if isinstance(wanted, str):
                self._show_choice()
            elif self.keeps_present:
                self._show_folders(self._present_request)

        self._controller.runner.submit(
            Lane.TASK,
            lambda _: list_entries(),
            listed,
            key=self._key("entries"),
            failed=lambda cause: self.summary.setText(str(cause)),
        )

    def _open_library(self) -> None:
        name = self.request().entry
        library = LibraryDialog(self._dialog, self._controller, name)
        library.finished.connect(lambda: self._list_entries(library.last_saved))

    def _show_choice(self, *_: object) -> None:
        if self._showing:
            return
        if self.keeps_present:
            request = self._present_request
            self._show_folders(request)
            self._showing = True
            self.sex.setCurrentIndex(self.sex.findData(request.sex))
            self.language.setText(request.language)
            self.condition.setText(request.condition)
            self._showing = False
            self._show_notes(request)
        elif entry := self._entries.get(self.choice.currentData()):
            self._show_folders(PopulationRequest(entry=entry.name))
            self._show_notes(entry)
        elif self._shows_entry:  # as a plain folder, it would lose its labels and ticks
            self._show_folders(PopulationRequest())
            self._show_notes(PopulationRequest())
        self._count()

    def _show_folders(self, request: PopulationRequest) -> None:
        folder, questioned = str(request.folder or ""), str(request.questioned or "")
        self._shows_entry = bool(request.entry)
        if entry := self._entries.get(request.entry):
            folder = entry.folder
            if not request.without_questioned:
                questioned = questioned or entry.questioned
        self._showing = True
        self.folder.box.setText(folder)
        self.questioned.box.setText(questioned)
        self._showing = False

    def _show_notes(self, notes: PopulationRequest | LibraryEntry) -> None:
        show_text(self.source, notes.source)
        show_text(self.consent, notes.consent)
        has_set = self.has_questioned_set
        self.origin.show_origin(notes.questioned_origin if has_set else None, notes.questioned_note)

    def _typed(self, box: QLineEdit, *_: object) -> None:
        if self._showing:
            return
        if box is self.folder.box:
            if self.choice.currentData() != _FOLDER:  # those notes were about another corpus
                self._show_notes(PopulationRequest())
            self._switch_to(_FOLDER)
            self._shows_entry = False
        elif box is self.questioned.box:
            self.origin.show_origin(None, "")
        self._edited()
        # Half a path may be the whole disk, so what is typed is counted when it is complete.
        if not box.isModified():
            self._count()

    def _left(self, box: QLineEdit) -> None:
        if box.isModified():
            box.setModified(False)
            self._count()

    def _edited(self, *_: object) -> None:
        """Other filters or another set mean that the corpus is read again."""
        if self._showing:
            return
        if self.keeps_present:
            entry = self._present_request.entry
            self._switch_to(entry if entry in self._entries else _FOLDER)
        self._tell("", vouched=False)

    def _switch_to(self, choice: int | str) -> None:
        self._showing = True
        self.choice.setCurrentIndex(self.choice.findData(choice))
        self._showing = False

    def _count(self, *_: object) -> None:
        if self._showing:
            return
        if (present := self._present) and self.keeps_present:
            vouched = kept_sessions_source(present) != "nobody"
            self._tell(f"The case has {present}.", vouched=vouched)
        elif not self.has_corpus:
            self._tell("", vouched=False)
        else:
            self._tell("Counting…", vouched=False)
            request = self.request()
            self._controller.runner.submit(
                Lane.TASK,
                lambda progress: _described(select(request, progress)),
                lambda found: self._tell(found[0], vouched=found[1]),
                key=self._key("count"),
                failed=self._refused,
            )

    def _refused(self, cause: Refusal) -> None:
        self._tell(str(cause).splitlines()[0], vouched=False)

    def _tell(self, summary: str, *, vouched: bool) -> None:
        self._drop("count")
        self.sessions_vouched = vouched
        self.summary.setText(summary if len(summary) < 330 else f"{summary[:330]}…")
        self.origin.setEnabled(self.has_questioned_set)
        self.changed.emit()


def _described(selection: Selection) -> tuple[str, bool]:
    """A selection's counts in words, and whether something vouches for its sessions."""
    parts = [str(own) for own in count_by_sex(selection.known, selection.questioned)]
    if any(not file.labels.sex for file in selection.known):
        parts.append("Not every speaker's sex is given.")
    if selection.sessions_source == "examiner":
        parts.append("The library confirms that its sessions are separate occasions.")
    elif selection.sessions_source == "table":
        parts.append(f"{SESSIONS_SOURCES['table']}.")
    return " ".join(parts), selection.sessions_source != "nobody"
