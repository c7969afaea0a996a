"""A grid's cells: what they hold, how they are drawn, and the boxes in which they are typed."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QObject, QRect, Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent, QPainter, QPalette, QPen
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QLineEdit,
    QPlainTextEdit,
    QStyle,
    QStyledItemDelegate,
    QTableView,
    QWidget,
)

from forensic_gui.ui.widgets import tooltip
from forensic_gui.ui.widgets.tables import Index
from forensic_gui.ui.widgets.theme import icon, tinted

_Role = Qt.ItemDataRole
_Align = Qt.AlignmentFlag
_FIXED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _FIXED | Qt.ItemFlag.ItemIsEditable
_LEFT, _RIGHT = (side | _Align.AlignVCenter for side in (_Align.AlignLeft, _Align.AlignRight))
MARGIN = 7  # pixels between a cell's edge and its text
MARK_ROOM = 21  # and for an icon before the text
_MARK_SIZE = 16
_EDITOR_CHARACTERS = 20
_LONG_EDITOR_LINES, _LONG_EDITOR_CHARACTERS = 6, 50
_EDITOR_STYLE = """
    QLineEdit, QPlainTextEdit { border: 2px solid palette(accent); background: palette(base) }
    QLineEdit { padding-left: 3px }
"""
_Hint = QAbstractItemDelegate.EndEditHint
_ENDING_KEYS: dict[int, QAbstractItemDelegate.EndEditHint] = {
    Qt.Key.Key_Return: _Hint.SubmitModelCache,
    Qt.Key.Key_Enter: _Hint.SubmitModelCache,
    Qt.Key.Key_Tab: _Hint.EditNextItem,
    Qt.Key.Key_Backtab: _Hint.EditPreviousItem,
}
_NEW_LINE_KEYS = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.AltModifier


class GridCell(NamedTuple):
    """A cell's text, and how it looks."""

    text: str = ""
    note: str = ""
    """What its look means, for the tooltip and for screen readers."""
    mark: tuple[str, str] | None = None
    """The name and the colour of an icon before the text."""
    tint: str = ""
    quiet: bool = False
    italic: bool = False
    struck: bool = False


def one_line(text: str) -> str:
    """A text as a cell shows it."""
    return " ↵ ".join(text.splitlines())


def draw_edges(painter: QPainter, box: QRect, palette: QPalette, strength: int = 1) -> None:
    """Draw the faint lines below and to the right of a cell."""
    line = tinted(palette.text().color().name(), 0.1 * strength)
    painter.fillRect(box.left(), box.bottom(), box.width(), 1, line)
    painter.fillRect(box.right(), box.top(), 1, box.height() - 1, line)


class GridModel(QAbstractTableModel):
    """Gives each cell when it is drawn, so the number of rows costs nothing."""

    def __init__(self, headers: Sequence[str]) -> None:
        super().__init__()
        self.headers = headers
        self.rows: Sequence[int] = ()
        """The key of each row on show."""
        self.numeric: set[int] = set()
        """The columns that are aligned to the right."""
        self.long: set[int] = set()
        """Those whose texts may have several lines."""

    def cell(self, row: int, column: int) -> GridCell:
        """What is shown at a place."""
        raise NotImplementedError

    def is_editable(self, column: int) -> bool:
        """Whether the user may type in a column."""
        raise NotImplementedError

    def column_headed(self, cell: str) -> int | None:
        """The column that a pasted heading means, if any."""
        raise NotImplementedError

    def alignment(self, column: int) -> Qt.AlignmentFlag:
        """Where a column's texts lie in their cells."""
        return _RIGHT if column in self.numeric else _LEFT

    def show_rows(self, rows: Sequence[int]) -> None:
        """Show the rows with these keys. The selection is lost."""
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else len(self.headers)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Horizontal and role == _Role.DisplayRole:
            return self.headers[section]
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE if self.is_editable(index.column()) else _FIXED

    def data(self, index: Index, role: int = 0) -> Any:
        cell = self.cell(index.row(), index.column())
        match role:
            case _Role.DisplayRole | _Role.EditRole:
                return cell.text
            case _Role.ToolTipRole:
                return tooltip(cell.note or cell.text)
            case _Role.AccessibleDescriptionRole:
                return cell.note
        return None


class CellDelegate(QStyledItemDelegate):
    """Draws a grid's cells, and edits them. What cannot be edited lies on a shaded ground."""

    typed = Signal(QModelIndex, str)

    def __init__(self, grid: QTableView, cells: GridModel) -> None:
        super().__init__(grid)
        self._grid, self._cells = grid, cells

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        row, column = index.row(), index.column()
        cell, box, palette = self._cells.cell(row, column), option.rect, option.palette
        current = self._grid.currentIndex()
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, palette.highlight())
        else:
            editable = self._cells.is_editable(column)
            painter.fillRect(box, palette.base() if editable else palette.alternateBase())
            if row == current.row():
                painter.fillRect(box, tinted(palette.highlight().color().name(), 0.35))
            if cell.tint:
                painter.fillRect(box, tinted(cell.tint, 0.18))
        draw_edges(painter, box, palette)
        if cell.text:
            self._paint_text(painter, option, cell, column)
        if index == current and self._grid.hasFocus():
            painter.setPen(QPen(palette.accent(), 2, j=Qt.PenJoinStyle.MiterJoin))
            painter.drawRect(box.adjusted(1, 1, -1, -1))
        painter.restore()

    def _paint_text(self, painter: QPainter, option: Any, cell: GridCell, column: int) -> None:
        room = option.rect.adjusted(MARGIN, 0, -MARGIN, -1)
        if cell.mark:
            top = room.top() + (room.height() - _MARK_SIZE) // 2
            icon(*cell.mark).paint(painter, QRect(room.left(), top, _MARK_SIZE, _MARK_SIZE))
            room.setLeft(room.left() + MARK_ROOM)
        font = QFont(option.font)
        font.setItalic(cell.italic)
        font.setStrikeOut(cell.struck)
        painter.setFont(font)
        palette = option.palette
        painter.setPen((palette.placeholderText() if cell.quiet else palette.text()).color())
        # Names differ at their ends, and sentences are read from their start.
        cut = Qt.TextElideMode.ElideRight if column else Qt.TextElideMode.ElideMiddle
        text = painter.fontMetrics().elidedText(one_line(cell.text), cut, room.width())
        painter.drawText(room, self._cells.alignment(column), text)

    def createEditor(self, parent: QWidget, option: Any, index: Index) -> QWidget:
        editor: QWidget
        if index.column() in self._cells.long or "\n" in index.data():
            editor = QPlainTextEdit(parent)
        else:
            editor = QLineEdit(parent)
        editor.setStyleSheet(_EDITOR_STYLE)
        name = self._cells.cell(index.row(), 0).text
        editor.setAccessibleName(f"{self._cells.headers[index.column()]} of {name}")
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if isinstance(editor, QPlainTextEdit):
            editor.setPlainText(index.data())
            editor.selectAll()
        elif isinstance(editor, QLineEdit):
            editor.setText(index.data())

    def updateEditorGeometry(self, editor: QWidget, option: Any, index: Index) -> None:
        box, view = QRect(option.rect), self._grid.viewport().rect()
        metrics, characters = option.fontMetrics, _EDITOR_CHARACTERS
        if isinstance(editor, QPlainTextEdit):
            characters = _LONG_EDITOR_CHARACTERS
            box.setHeight(min(_LONG_EDITOR_LINES * metrics.height(), view.height()))
        box.setWidth(max(box.width(), characters * metrics.averageCharWidth()))
        if view.intersects(option.rect):  # it scrolls away with its cell
            box.moveRight(min(box.right(), view.right()))
            box.moveBottom(min(box.bottom(), view.bottom()))
        editor.setGeometry(box)

    def setModelData(self, editor: QWidget, _: Any, index: Index) -> None:
        """A cell that is opened and left as it was enters nothing, there or in the selection."""
        if isinstance(editor, QPlainTextEdit) and editor.document().isModified():
            editor.document().setModified(False)
            self.typed.emit(index, editor.toPlainText())
        elif isinstance(editor, QLineEdit) and editor.isModified():
            editor.setModified(False)
            self.typed.emit(index, editor.text())

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        """Enter and Tab end a text of several lines as they end any other."""
        is_key = event.type() == QEvent.Type.KeyPress
        if is_key and isinstance(editor, QPlainTextEdit) and isinstance(event, QKeyEvent):
            hint = _ENDING_KEYS.get(event.key())
            if hint == _Hint.SubmitModelCache and event.modifiers() & _NEW_LINE_KEYS:
                editor.insertPlainText("\n")
                return True
            if hint is not None:
                self.commitData.emit(editor)
                self.closeEditor.emit(editor, hint)
                return True
        return super().eventFilter(editor, event)
