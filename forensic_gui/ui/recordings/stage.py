"""The Recordings stage: the table of every exhibit, over the details of one."""

from collections import Counter
from dataclasses import replace

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QLineEdit, QSplitter

from forensic_gui.base.words import count
from forensic_gui.case.contents import Contents, Entries, Recording
from forensic_gui.case.entries import EntryTexts, set_entries_of_many
from forensic_gui.features.quality.examination import Examined
from forensic_gui.ui import widgets
from forensic_gui.ui.recordings.columns import Exhibit
from forensic_gui.ui.recordings.details import Details
from forensic_gui.ui.recordings.table import RecordingsTable
from forensic_gui.ui.shell.controller import ROLES, CaseController
from forensic_gui.ui.widgets.lazy import LazyPanel
from forensic_gui.ui.widgets.theme import icon

_HOW_TO = "What you type fills the selected cells. In notes, Shift+Enter begins a line."
_SHARES = [7000, 3000]  # of the height, for the table and the details: Qt scales them down
_TOOLS = {"fill": "arrow-collapse-down", "paste": "content-paste"}  # and their icons
_FIND_CHARACTERS = 36


class RecordingsStage(LazyPanel):
    """Enters what the examiner knows of the recordings, and shows what was measured of them."""

    def __init__(self, controller: CaseController) -> None:
        super().__init__()
        self._controller = controller
        self._exhibits: dict[int, Exhibit] = {}
        self._measured: dict[int, tuple[object, Examined]] = {}
        self._unsaved: list[EntryTexts] = []
        self.find_box = QLineEdit(placeholderText="Find a recording", clearButtonEnabled=True)
        self.find_box.setAccessibleName("Find a recording")
        self.find_box.setFixedWidth(_FIND_CHARACTERS * self.fontMetrics().averageCharWidth())
        self.summary = widgets.Line()
        self.hint = widgets.Line(quiet=True)
        self.buttons = widgets.row()
        self.table, self.details = RecordingsTable(), Details(controller)
        widgets.offer(self.buttons, *(self.table.commands[name] for name in _TOOLS))
        self._paint_icons()
        parts = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=8)
        footer = widgets.row((self.summary, 1), self.hint)
        parts.addWidget(widgets.holding(widgets.column((self.table, 1), footer)))
        parts.addWidget(self.details)
        parts.setSizes(_SHARES)
        tools = widgets.row(self.find_box, None, self.buttons)
        self.setLayout(widgets.column(tools, (parts, 1), margin=8))
        self.find_box.textChanged.connect(self._find)
        self.find_box.returnPressed.connect(self.table.setFocus)
        self.table.entered.connect(self._save)
        self.table.chosen.connect(controller.show_recording)
        self.table.refused.connect(controller.complain)
        self.table.remarked.connect(controller.complained)
        controller.settling.connect(self.table.finish_typing)
        controller.session_changed.connect(self._begin_again)
        controller.complained.connect(self._drop_unsaved)
        controller.contents_changed.connect(self.invalidate)
        controller.comparison_changed.connect(self._take_measures)
        controller.selection_changed.connect(self._follow)

    def selected_recordings(self) -> list[Recording]:
        """Those with a selected cell while the stage is on show, and otherwise the one in use."""
        if self.isVisible():
            return [self._exhibits[i].recording for i in self.table.selected_ids()]
        return [recording] if (recording := self._controller.shown()) else []

    def focusInEvent(self, event: QFocusEvent) -> None:
        # With a focus proxy, Tab would pass over the box above the table.
        self.table.setFocus(event.reason())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._paint_icons()

    def _paint_icons(self) -> None:
        for name, picture in _TOOLS.items():
            self.table.commands[name].setIcon(icon(picture))

    def fill(self) -> None:
        controller, contents = self._controller, self._controller.contents
        self._exhibits = {
            r.id: Exhibit(r, speaker, self._found(contents, r))
            for role in ROLES
            for speaker in contents.speakers(role)
            for r in contents.recordings_of(speaker.id)
        }
        self.table.show_exhibits(contents, self._exhibits, writable=controller.writable)
        self._show_summary()
        self._follow()

    def _take_measures(self) -> None:
        """They are kept, so that they do not blink while an edited case is compared again."""
        contents = self._controller.contents
        for identifier, found in self._controller.examined().items():
            basis = _basis(contents, contents.get(Recording, identifier))
            self._measured[identifier] = basis, found
        self.invalidate()

    def _found(self, contents: Contents, recording: Recording) -> Examined | None:
        basis, found = self._measured.get(recording.id, (None, None))
        return found if basis == _basis(contents, recording) else None

    def _begin_again(self) -> None:
        self._measured.clear()
        self._unsaved.clear()
        self.find_box.clear()
        self._take_measures()

    def _follow(self) -> None:
        if self.isVisible():
            shown = self._controller.shown()
            self.table.go_to(shown.id if shown else None)
            self.details.show_exhibit(self._exhibits.get(shown.id) if shown else None)

    def _find(self, text: str) -> None:
        self.table.seek(text)
        if self.table.current_id is None and self.table.shown_ids:
            self._controller.show_recording(self.table.shown_ids[0])
            self._follow()
        self._show_summary()

    def _show_summary(self) -> None:
        exhibits, shown = self._exhibits.values(), len(self.table.shown_ids)
        part = f"{shown:,} of " if shown < len(exhibits) else ""
        verdicts = Counter(e.quality and e.quality.verdict for e in exhibits if e.found)
        numbers = {
            "left out": verdicts[None],
            "not fit": verdicts["unfit"],
            "limited": verdicts["limited"],
            "without an exhibit number": sum(not e.recording.entries.exhibit for e in exhibits),
        }
        texts = [part + count(len(exhibits), "recording")]
        texts += [f"{number:,} {words}" for words, number in numbers.items() if number]
        self.hint.setText(_HOW_TO if self._controller.writable else "The case is open read-only.")
        self.hint.setVisible(bool(exhibits))
        self.summary.setText("  ·  ".join(texts))

    def _save(self, texts: EntryTexts) -> None:
        def saved() -> None:
            self._unsaved[:] = [own for own in self._unsaved if own is not texts]
            self.table.show_unsaved(self._unsaved)

        self._unsaved.append(texts)
        self.table.show_unsaved(self._unsaved)
        self._controller.edit(set_entries_of_many(texts), saved)

    def _drop_unsaved(self) -> None:
        """What the case refused must not stay on show."""
        if not self._controller.editing:
            self._unsaved.clear()
            self.table.show_unsaved(self._unsaved)


def _basis(contents: Contents, recording: Recording) -> object:
    """All that the measures of a recording depend on."""
    return replace(recording, speaker=0, entries=Entries()), contents.cuts_of(recording.id)
