"""The population library: naming a corpus once, labelling its files and ticking speakers out."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QBoxLayout, QCheckBox, QFormLayout, QLineEdit, QWidget

from forensic_gui.base.errors import Refusal
from forensic_gui.base.files import printable
from forensic_gui.base.progress import Progress
from forensic_gui.features.likelihood.audio_check import check_audio
from forensic_gui.features.populations import library
from forensic_gui.features.populations.library import LibraryEntry
from forensic_gui.features.populations.scanning import scan
from forensic_gui.features.populations.sheet import Sheet
from forensic_gui.ui import widgets
from forensic_gui.ui.populations.origin import UNANSWERED, OriginBox
from forensic_gui.ui.populations.sheet_editor import SheetEditor
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.working import Working
from forensic_gui.ui.widgets.asking import Dialog, ask_folder, choose
from forensic_gui.ui.widgets.forms import FolderBox, add_field, narrow_list, show_text, side_by_side

_Listing = tuple[Path, list[LibraryEntry], list[str], Sheet | None]
"""The library's folder, its entries, what cannot be read in it, and the sheet to show."""


class LibraryDialog(Dialog):
    """Shows one corpus of the library at a time. Nothing is stored until it is saved."""

    def __init__(self, parent: QWidget, controller: CaseController, name: str = "") -> None:
        """`name` is the corpus to show first."""
        super().__init__(parent, "Population library")
        self.last_saved = ""
        """The name of the corpus that was last saved here."""
        self._stored_name: str | None = None
        self._unsaved = False
        self.entries = narrow_list()
        self.entries.setAccessibleName("Corpus")
        self.entries.setPlaceholderText("None yet: add one")
        self.place = widgets.Line(quiet=True)
        self.remove = widgets.button("Remove…", self._ask_removal)
        self.name = QLineEdit()
        self.folder = FolderBox("A folder for each speaker")
        self.questioned = FolderBox("Optional: the same speakers")
        self.origin = OriginBox()
        self.source = QLineEdit(placeholderText="Where the recordings come from, for the report")
        self.consent = QLineEdit(placeholderText="What the speakers agreed to")
        self.separate_sessions = QCheckBox(
            "Each speaker's sessions, as shown, are separate occasions"
        )
        self.editor = SheetEditor(controller.runner)
        self.working = Working(self, controller)
        self.check = widgets.button("Check the audio", self._check_audio)
        self.buttons.addButton(self.check, self.buttons.ButtonRole.ActionRole)
        self.buttons.button(self.buttons.StandardButton.Cancel).setText("Close")
        self.ok.setText("Save")
        self.ok.setToolTip("Saving confirms the guessed speakers, sexes, languages and styles.")
        self._top = widgets.holding(
            widgets.row(
                widgets.label("Corpus", wrap=False),
                (self.entries, 2),
                widgets.button("Add a corpus…", partial(self._once_settled, self._ask_new)),
                self.remove,
                (self.place, 3),
                widgets.button("Library folder…", partial(self._once_settled, self._ask_library)),
            )
        )
        self._page = widgets.holding(widgets.column(self._notes(), (self.editor, 1)))
        body = widgets.holding(widgets.column(self._top, (self._page, 1)))
        self.working.locks += [body, self.ok, self.check]
        self._connect()
        self.resize(QSize(1280, 700).boundedTo(self.screen().availableSize() * 0.94))
        self.ask(widgets.column((body, 1), self.working), lambda: None)
        self.ok.setDefault(False)  # Enter in a box must not confirm every guess
        self.ok.setAutoDefault(False)
        self._open(name)

    def _notes(self) -> QBoxLayout:
        left, right = QFormLayout(), QFormLayout()
        add_field(left, "Name", self.name)
        add_field(left, "Source", self.source)
        add_field(left, "Consent", self.consent)
        left.addRow("Sessions", self.separate_sessions)
        add_field(right, "Folder", self.folder, "Nothing in it is ever changed.")
        add_field(right, "In the questioned condition", self.questioned)
        add_field(right, "How those were made", self.origin)
        return side_by_side(left, right)

    def _connect(self) -> None:
        self.entries.activated.connect(self._switch)
        self.editor.changed.connect(self._edited)
        self.editor.refused.connect(self.working.refuse)
        self.finished.connect(lambda: self.editor.stop())
        for box in (self.name, self.source, self.consent, self.origin.note):
            box.textEdited.connect(self._edited)
        self.origin.answer.activated.connect(self._edited)
        self.separate_sessions.clicked.connect(self._confirm_sessions)
        for folder in (self.folder, self.questioned):
            folder.box.editingFinished.connect(self._read_again)
            folder.chosen.connect(self._read_again)
        self.questioned.box.textChanged.connect(lambda text: self.origin.setEnabled(bool(text)))

    def _edited(self, *_: object) -> None:
        self._set_unsaved(True)
        self.working.problem.show_lines([])
        if sheet := self.editor.sheet:  # an undone edit may have been this box's
            self.separate_sessions.setChecked(sheet.entry.separate_sessions)

    def _set_unsaved(self, unsaved: bool) -> None:
        self._unsaved = unsaved
        self.setWindowTitle("Population library (not saved)" if unsaved else "Population library")

    def _confirm_sessions(self, confirmed: bool) -> None:
        def edit(sheet: Sheet) -> Sheet:
            sheet = replace(sheet, entry=replace(sheet.entry, separate_sessions=confirmed))
            return sheet.with_sessions_seen()

        self.editor.edit(edit)

    def _open(self, name: str = "", first: Callable[[], object] = lambda: None) -> None:
        """Do something to the library, and then show that corpus, or else its first."""

        def work(progress: Progress) -> _Listing:
            first()
            entries, problems = library.list_entries()
            entry = next((own for own in entries if own.name == name), next(iter(entries), None))
            sheet = scan(entry, progress) if entry else None
            return library.library_folder(), entries, problems, sheet

        self._page.setEnabled(self.editor.sheet is not None)
        self.working.run("Reading the library", work, lambda found: self._show_listing(*found))

    def _show_listing(
        self, folder: Path, entries: list[LibraryEntry], problems: list[str], sheet: Sheet | None
    ) -> None:
        self.place.setText(f"The library is in {printable(folder)}")
        self.entries.clear()
        self.entries.addItems([entry.name for entry in entries])
        self._stored_name = sheet.entry.name if sheet else None
        self._show(sheet)
        self._set_unsaved(False)
        self.working.problem.show_lines(problems)

    def _show(self, sheet: Sheet | None) -> None:
        entry = sheet.entry if sheet else LibraryEntry("", "")
        self._show_stored_name()
        self.editor.load(sheet)
        show_text(self.name, entry.name)
        show_text(self.source, entry.source)
        show_text(self.consent, entry.consent)
        self.folder.box.setText(entry.folder)
        self.questioned.box.setText(entry.questioned)
        origin = entry.questioned_origin if entry.questioned else None
        self.origin.show_origin(origin, entry.questioned_note)
        self.origin.setEnabled(bool(entry.questioned))
        self.separate_sessions.setChecked(entry.separate_sessions)
        for widget in (self._page, self.ok, self.check):
            widget.setEnabled(sheet is not None)
        self.remove.setEnabled(self._stored_name is not None)
        (self.name if sheet else self.entries).setFocus()

    def _show_stored_name(self) -> None:
        names = [self.entries.itemText(index) for index in range(self.entries.count())]
        stored = self._stored_name
        self.entries.setCurrentIndex(names.index(stored) if stored in names else -1)

    def _once_settled(self, then: Callable[[], object]) -> None:
        """Go on, once any changes are saved or given up."""
        if self._unsaved:
            text = f"“{self.name.text()}” has changes that are not saved."
            choose(self, text, {"Save them": partial(self._save, then), "Discard them": then})
        else:
            then()

    def _switch(self, index: int) -> None:
        name = self.entries.itemText(index)
        self._show_stored_name()
        self._once_settled(partial(self._open, name))

    def _ask_new(self) -> None:
        def read(folder: Path) -> None:
            entry = LibraryEntry(printable(folder.name), str(folder.absolute()))
            self.working.run("Reading the folder", partial(scan, entry), begin)

        def begin(sheet: Sheet) -> None:
            self._stored_name = None
            self.entries.setPlaceholderText("New, and not saved yet")
            self._show(sheet)
            self._set_unsaved(True)

        ask_folder(self, "The corpus's folder", read)

    def _ask_removal(self) -> None:
        if (name := self._stored_name) is not None:
            remove = partial(self._open, first=partial(library.remove_entry, name))
            text = (
                f"Remove “{name}” and its labels from the library? Its recordings, and the cases "
                "that use it, are not touched."
            )
            choose(self, text, {"Remove it": remove})

    def _ask_library(self) -> None:
        def use(folder: Path | None) -> None:
            self._open(first=partial(library.use_library_folder, folder))

        text = (
            "The library has one file for each corpus. To share it, let everyone in the "
            "laboratory choose the same folder. Nothing is moved."
        )
        answers = {
            "Choose a folder…": partial(ask_folder, self, "The library's folder", use),
            "Use my own": partial(use, None),
        }
        choose(self, text, answers)

    def _typed_entry(self, sheet: Sheet) -> LibraryEntry:
        """The sheet's entry, with what the boxes hold."""
        folder, questioned = self.folder.path, self.questioned.path
        return replace(
            sheet.entry,
            name=self.name.text(),
            folder=str(folder.absolute()) if folder else sheet.entry.folder,
            questioned=str(questioned.absolute()) if questioned else "",
            questioned_origin=(self.origin.origin if questioned else None) or "unknown",
            questioned_note=self.origin.note.text().strip() if questioned else "",
            source=self.source.text().strip(),
            consent=self.consent.text().strip(),
        )

    def _read_again(self) -> bool:
        """Read the folders if another has been named, and say whether one had."""
        if (sheet := self.editor.sheet) is None or not self._page.isEnabled():
            return False
        entry = self._typed_entry(sheet)
        if (entry.folder, entry.questioned) == (sheet.entry.folder, sheet.entry.questioned):
            return False
        if entry.questioned != sheet.entry.questioned:
            self.origin.show_origin(None, "")
        self._set_unsaved(True)
        changed = replace(sheet, entry=entry)
        self.working.run(
            "Reading the folders", lambda report: scan(changed.as_entry(), report), self.editor.load
        )
        return True

    def _check_audio(self) -> None:
        if sheet := self.editor.sheet:
            work = partial(check_audio, sheet)
            self.working.run("Checking the audio", work, self.editor.show_audio)

    def _save(self, then: Callable[[], object] = lambda: None) -> None:
        # Guesses are confirmed only when they have been on show.
        if self._read_again() or (sheet := self.editor.sheet) is None:
            return
        entry, former = self._typed_entry(sheet), self._stored_name
        problems = list(sheet.changes.unreadable_folders) if former is None else []
        if not entry.name.strip():
            problems.append("Give the corpus a name.")
        if entry.questioned and self.origin.origin is None:
            problems.append(UNANSWERED)
        if problems:
            self.working.refuse(Refusal("\n".join(problems)))
            return

        def work(progress: Progress) -> _Listing:
            confirmed = replace(sheet, entry=entry).with_guesses_accepted().with_sessions_seen()
            saved = library.save_entry(confirmed.as_entry(), former)
            return library.library_folder(), *library.list_entries(), scan(saved, progress)

        def saved(found: _Listing) -> None:
            self._show_listing(*found)
            self.last_saved = self._stored_name or ""
            then()

        self.working.run("Saving", work, saved)

    def accept(self) -> None:
        self._save()

    def reject(self) -> None:
        self._once_settled(partial(self.done, self.DialogCode.Rejected))
