"""A corpus's speakers, each with a box that ticks them out."""

from collections.abc import Collection, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QPalette
from PySide6.QtWidgets import QAbstractItemView, QApplication, QStyledItemDelegate, QTableView

from forensic_gui.features.populations.census import SpeakerCount
from forensic_gui.ui.populations.grid import compact
from forensic_gui.ui.widgets import tooltip
from forensic_gui.ui.widgets.tables import Index

_Role = Qt.ItemDataRole
_HEADERS = ("Speaker in use", "Sex", "Sessions", "Files")


class _Model(QAbstractTableModel):
    clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.speakers: Sequence[SpeakerCount] = ()
        self.ticked_out: Collection[str] = ()

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else len(self.speakers)

    def columnCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else len(_HEADERS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Horizontal and role == _Role.DisplayRole:
            return _HEADERS[section]
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags if index.column() else flags | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: Index, role: int = 0) -> Any:
        speaker, column = self.speakers[index.row()], index.column()
        out = speaker.name in self.ticked_out
        match role:
            case _Role.DisplayRole:
                return (speaker.name, speaker.sex or "?", speaker.sessions, speaker.files)[column]
            case _Role.CheckStateRole if column == 0:
                return Qt.CheckState.Unchecked if out else Qt.CheckState.Checked
            case _Role.ToolTipRole if column == 0:
                return tooltip(speaker.name)
            case _Role.TextAlignmentRole if column:
                return Qt.AlignmentFlag.AlignCenter
            case _Role.ForegroundRole if out:
                return QGuiApplication.palette().placeholderText()
        return None

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        self.clicked.emit(index.row())
        return True


class _VisibleBoxes(QStyledItemDelegate):
    """An empty box in a table's own colours cannot be seen in the dark."""

    def initStyleOption(self, option: Any, index: Index) -> None:
        super().initStyleOption(option, index)
        box = QApplication.palette("QCheckBox").base()  # type: ignore[call-overload]
        option.palette.setBrush(QPalette.ColorRole.Base, box)


class SpeakerList(QTableView):
    """Space ticks all the selected speakers out, or in again."""

    ticked = Signal(list, bool)
    """Some speakers, and whether they are to be out."""
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._model = _Model()
        self.setModel(self._model)
        compact(self, "Speakers in use", (14, 5, 10, 6))
        self.setItemDelegateForColumn(0, _VisibleBoxes(self))
        self.setShowGrid(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self._model.clicked.connect(lambda row: self._toggle([row]))
        self.selectionModel().currentRowChanged.connect(self._report)

    def show_speakers(self, speakers: Sequence[SpeakerCount]) -> None:
        if [own.name for own in speakers] == [own.name for own in self._model.speakers]:
            self._model.speakers = speakers
            self.viewport().update()
        else:
            self._model.beginResetModel()
            self._model.speakers = speakers
            self._model.endResetModel()

    def show_ticks(self, ticked_out: Collection[str]) -> None:
        self._model.ticked_out = ticked_out
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            rows = [index.row() for index in self.selectionModel().selectedRows()]
            self._toggle(rows or [self.currentIndex().row()])
        else:
            super().keyPressEvent(event)

    def _toggle(self, rows: list[int]) -> None:
        if names := [self._model.speakers[row].name for row in rows if row >= 0]:
            self.ticked.emit(names, names[0] not in self._model.ticked_out)

    def _report(self, index: QModelIndex, _: QModelIndex) -> None:
        if index.isValid():
            self.chosen.emit(self._model.speakers[index.row()].name)
