"""The case at a glance: questioned recordings and suspects, with their fitness."""

from PySide6.QtCore import QPoint, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtWidgets import QApplication, QFrame, QHeaderView, QTreeWidget, QTreeWidgetItem

from forensic_gui.base.words import count
from forensic_gui.case.contents import Recording, Role, Speaker
from forensic_gui.case.edits import Owner
from forensic_gui.features.quality.examination import Examined
from forensic_gui.report import colours
from forensic_gui.ui.shell.controller import ROLES, CaseController
from forensic_gui.ui.widgets import tooltip
from forensic_gui.ui.widgets.theme import icon

_SUBJECT = Qt.ItemDataRole.UserRole
_MARKS = {
    "fit": ("check-circle", colours.SEGMENT),
    "limited": ("alert", colours.CAUTION),
    "unfit": ("close-octagon", colours.QUESTIONED),
    "unknown": ("circle-outline", colours.NEUTRAL),
}
_HEADINGS = {"questioned": "Questioned", "suspect": "Suspects"}


class CaseTree(QTreeWidget):
    """The list of the case's speakers and recordings, and its reference population.

    A speaker with one recording is one row. With several, they are listed under the name.
    """

    population_wanted = Signal()

    def __init__(self, controller: CaseController) -> None:
        super().__init__()
        self._controller = controller
        self._built: object = None
        self._marked: object = None
        self.rows: dict[int, QTreeWidgetItem] = {}
        """By recording."""
        self.setAccessibleName("Case")
        self.setHeaderLabels(["Case", "Speech"])
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setMinimumSectionSize(1)
        self.header().resizeSection(1, self.fontMetrics().horizontalAdvance("0000 s") + 8)
        self.header().hide()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setRootIsDecorated(False)
        self.setItemsExpandable(False)
        self.setIndentation(6)
        self.setViewportMargins(6, 0, 2, 0)
        self.setAllColumnsShowFocus(True)
        self.viewport().setAutoFillBackground(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.currentItemChanged.connect(self._go)
        self.itemActivated.connect(self._activate)
        self.itemClicked.connect(
            lambda item: None if controller.contents.population else self._activate(item)
        )
        for signal in (
            controller.contents_changed,
            controller.comparison_changed,
            controller.selection_changed,
        ):
            signal.connect(self._update)

    def owner_at(self, point: QPoint) -> Owner | None:
        """Whom files dropped here belong to."""
        item = self.itemAt(point)
        subject = item.data(0, _SUBJECT) if item else None
        if isinstance(subject, Recording):
            subject = self._controller.contents.get(Speaker, subject.speaker)
        if isinstance(subject, Speaker):
            return (
                Owner("suspect", subject.name) if subject.role == "suspect" else Owner("questioned")
            )
        return Owner(subject) if subject else None

    def selected_recordings(self) -> list[Recording]:
        subject = item.data(0, _SUBJECT) if (item := self.currentItem()) else None
        if isinstance(subject, Speaker):
            return self._controller.contents.recordings_of(subject.id)
        return [subject] if isinstance(subject, Recording) else []

    def _update(self) -> None:
        contents = self._controller.contents
        structure = (
            contents.recordings,
            [contents.speakers(role) for role in ROLES],
            contents.population,
        )
        with QSignalBlocker(self):
            if structure != self._built:
                self._built, self._marked = structure, None
                self._build()
            if (measured := self._controller.examined()) != self._marked:
                self._marked = measured
                for recording in contents.recordings:
                    _mark(self.rows[recording.id], recording, measured.get(recording.id))
            shown, current = self._controller.shown(), self.currentItem()
            if shown and (
                current is None
                or current is not self.rows[shown.id].parent()
                or current.parent() is None
            ):
                self.setCurrentItem(self.rows[shown.id])

    def _build(self) -> None:
        self.clear()
        self.rows = {}
        for role in ROLES:
            heading = self._heading(_HEADINGS[role], role)
            for speaker in self._controller.contents.speakers(role):
                own = self._controller.contents.recordings_of(speaker.id)
                parent = heading if len(own) == 1 else self._add(heading, speaker.name, speaker)
                for recording in own:
                    name = speaker.name if len(own) == 1 else recording.name
                    self.rows[recording.id] = self._add(parent, name, recording)
        population = self._controller.contents.population
        name = (
            f"{population.name}, {count(len(population.speakers), 'speaker')}" if population else ""
        )
        self.population = self._add(
            self._heading("Reference population", None), name or "Choose…", None
        )
        self.population.setFirstColumnSpanned(True)
        self.population.setIcon(0, icon("account-group-outline", colours.NEUTRAL))
        about = population.statement() if population else "Likelihood ratios need one."
        self.population.setToolTip(0, tooltip(about))
        self.expandAll()

    def _heading(self, title: str, role: Role | None) -> QTreeWidgetItem:
        heading = self._add(self.invisibleRootItem(), title, role)
        font = heading.font(0)
        font.setBold(True)
        heading.setFont(0, font)
        heading.setSizeHint(0, QSize(0, self.fontMetrics().height() + 12))
        heading.setTextAlignment(0, Qt.AlignmentFlag.AlignBottom)
        heading.setFirstColumnSpanned(True)
        heading.setFlags(Qt.ItemFlag.ItemIsEnabled)
        return heading

    def _activate(self, item: QTreeWidgetItem) -> None:
        if item is self.population and not QApplication.activeModalWidget():
            self.population_wanted.emit()

    def _add(
        self, parent: QTreeWidgetItem, name: str, subject: Role | Speaker | Recording | None
    ) -> QTreeWidgetItem:
        item = QTreeWidgetItem(parent, [name])
        item.setData(0, _SUBJECT, subject)
        item.setToolTip(0, tooltip(name))
        item.setSizeHint(0, QSize(0, self.fontMetrics().height() + 6))
        item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        return item

    def _go(self, item: QTreeWidgetItem | None) -> None:
        subject = item.data(0, _SUBJECT) if item else None
        if isinstance(subject, Recording):
            self._controller.show_recording(subject.id)
        elif isinstance(subject, Speaker):
            self._controller.show_speaker(subject.id)


def _mark(item: QTreeWidgetItem, recording: Recording, found: Examined | None) -> None:
    quality = found.quality if found else None
    about = f"{recording.name}\n{quality or 'Not measured yet.'}"
    if quality:
        mark = _MARKS[quality.verdict]
    elif found:  # it was refused
        mark = _MARKS["unfit"]
    else:
        mark = _MARKS["unknown"]
    item.setIcon(0, icon(*mark))
    item.setText(1, f"{quality.net_speech_s:.0f} s" if quality else "")
    item.setToolTip(1, "Net speech: the included time in which someone speaks")
    item.setToolTip(0, tooltip(told := (found and found.problem) or about))
    item.setData(0, Qt.ItemDataRole.AccessibleDescriptionRole, told)
