"""A table that is edited as a spreadsheet is: many cells at once, and through the clipboard."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QItemSelectionModel, QModelIndex, QPoint, Qt, Signal
from PySide6.QtGui import QAction, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemDelegate, QAbstractItemView, QMenu, QTableView, QWidget

from forensic_gui.base.errors import Refusal
from forensic_gui.base.tables import as_text, unguarded
from forensic_gui.base.words import count
from forensic_gui.ui.widgets.grid_cells import CellDelegate, GridModel
from forensic_gui.ui.widgets.grid_header import GridHeader

_Key = Qt.Key
_Hint = QAbstractItemDelegate.EndEditHint
_ENTER = (_Key.Key_Return, _Key.Key_Enter)
_MOVING_AND_EDITING = {
    *_ENTER, _Key.Key_F2, _Key.Key_Backspace, _Key.Key_Home, _Key.Key_End, _Key.Key_Left,
    _Key.Key_Right, _Key.Key_Up, _Key.Key_Down, _Key.Key_PageUp, _Key.Key_PageDown,
}  # fmt: skip


class Filling(NamedTuple):
    """One text for some rows of a column, counted as they are on show."""

    rows: Sequence[int]
    column: int
    text: str


class Grid(QTableView):
    """What is typed goes into every selected cell of that column. The first column names the rows.

    It changes nothing itself: it says by `filled` what the user entered.
    """

    filled = Signal(list)
    """The `Filling`s of one act of the user's."""
    refused = Signal(object)

    def __init__(self, name: str, cells: GridModel) -> None:
        super().__init__()
        self.cells = cells
        self.setHorizontalHeader(GridHeader(cells, self))
        self.setModel(cells)
        self.setAccessibleName(name)
        self._delegate = CellDelegate(self, cells)
        self._delegate.typed.connect(self._type)
        self.setItemDelegate(self._delegate)
        self._handing_over = False
        self.setShowGrid(False)  # each cell draws its own lines
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.verticalHeader().hide()
        # A header that can select asks the model about every row whenever it is drawn.
        self.horizontalHeader().setSelectionModel(QItemSelectionModel(cells, self))
        self.commands: dict[str, QAction] = {}
        self.add_command("fill", "Fill down", "Ctrl+D", self.fill_down)
        self.add_command("cut", "Cut", "Ctrl+X", self.cut)
        self.add_command("copy", "Copy", "Ctrl+C", self.copy)
        self.add_command("paste", "Paste", "Ctrl+V", self.paste)
        self.add_command("clear", "Clear", "Del", self.clear)
        self.add_command("column", "Select the column", "Ctrl+Space", self.select_column)
        self.add_command("all", "Select all", "Ctrl+A", self.selectAll)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self.show_menu)

    def add_command(self, name: str, text: str, keys: str, run: Callable[[], object]) -> None:
        """Add to the context menu. Its keys work while the grid has the focus."""
        action = self.commands[name] = QAction(text, self)
        action.setShortcut(QKeySequence(keys))
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.setToolTip(f"{text} ({keys})" if keys else text)
        action.triggered.connect(lambda: run())

    def show_menu(self, place: QPoint) -> None:
        """Open the context menu: the grid's commands, and then the actions added to it."""
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions(list(self.commands.values()))
        menu.addSeparator()
        menu.addActions(self.actions())
        menu.popup(self.viewport().mapToGlobal(place))

    def _command_for(self, event: QKeyEvent) -> QAction | None:
        pressed = QKeySequence(event.keyCombination())
        return next((a for a in self.commands.values() if a.shortcut() == pressed), None)

    def event(self, event: QEvent) -> bool:
        # The window has shortcuts of one letter, which must not fire at someone who is typing.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            has_alt = event.modifiers() & Qt.KeyboardModifier.AltModifier
            moves = event.key() in _MOVING_AND_EDITING and not has_alt
            if moves or _is_typing(event) or self._command_for(event):
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.state() == QAbstractItemView.State.EditingState:
            if event.key() in _ENTER:  # the editor is about to close, and a dialog must not
                event.accept()
            else:
                super().keyPressEvent(event)
        elif action := self._command_for(event):
            action.trigger()
        elif event.key() in _ENTER:
            self.edit(self.currentIndex(), QAbstractItemView.EditTrigger.EditKeyPressed, event)
            event.accept()
        elif event.key() == _Key.Key_Backspace:
            self.commands["clear"].trigger()
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, _: str) -> None:
        """Typing at a cell that cannot be edited must not send the rest to another row."""

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        index = self.currentIndex()
        below = index.siblingAtRow(index.row() + 1)
        alone = self.selected() == {index.column(): [index.row()]}
        if hint == _Hint.SubmitModelCache and alone and below.isValid():  # by Enter
            self.setCurrentIndex(below)

    def finish_typing(self) -> None:
        """Hand over what is in an open cell, and close it."""
        if not self._handing_over and (editor := self.indexWidget(self.currentIndex())) is not None:
            self.commitData(editor)
            self.closeEditor(editor, _Hint.NoHint)

    def selected(self) -> dict[int, list[int]]:
        """The selected rows of each column, from the top."""
        rows: dict[int, set[int]] = {}
        for block in self.selectionModel().selection().toList():
            for column in range(block.left(), block.right() + 1):
                rows.setdefault(column, set()).update(range(block.top(), block.bottom() + 1))
        return {column: sorted(rows[column]) for column in sorted(rows)}

    def selected_rows(self) -> list[int]:
        """The rows that have a selected cell, from the top."""
        return sorted({row for own in self.selected().values() for row in own})

    def select_column(self) -> None:
        """Select the whole of the current cell's column."""
        flags = QItemSelectionModel.SelectionFlag
        self.selectionModel().select(self.currentIndex(), flags.ClearAndSelect | flags.Columns)

    def _type(self, index: QModelIndex, text: str) -> None:
        selected = self.selected().get(index.column(), [])
        rows = selected if index.row() in selected else [index.row()]
        self._handing_over = True
        try:
            self.filled.emit([Filling(rows, index.column(), text)])
        finally:
            self._handing_over = False

    def _fill_selection(self, text_for: Callable[[int, int], str]) -> None:
        """`text_for` is given each column's first selected row, and the column."""
        self.finish_typing()
        fillings = [
            Filling(rows, column, text_for(rows[0], column))
            for column, rows in self.selected().items()
            if self.cells.is_editable(column)
        ]
        if fillings:
            self.filled.emit(fillings)

    def fill_down(self) -> None:
        """Give each column's selected cells the text of the first. One cell takes that above it."""
        rows = self.selected_rows()
        above = 1 if len(rows) == 1 and rows[0] else 0
        self._fill_selection(lambda row, column: self.cells.cell(row - above, column).text)

    def clear(self) -> None:
        """Empty the selected cells."""
        self._fill_selection(lambda _, __: "")

    def cut(self) -> None:
        """Copy the selected cells, and empty them."""
        self.copy()
        self.clear()

    def copy(self) -> None:
        """Put the selected cells on the clipboard, as a spreadsheet reads them."""
        self.finish_typing()
        columns = list(self.selected())
        rows = [[self.cells.cell(row, c).text for c in columns] for row in self.selected_rows()]
        if rows:
            QGuiApplication.clipboard().setText(as_text(rows, "\t"))

    def paste(self) -> None:
        """A table that names its rows goes by those names, and any other block by its place."""
        self.finish_typing()
        text = QGuiApplication.clipboard().text()
        try:
            if not self.paste_by_name(text) and (fillings := list(self._pasted(text))):
                self.filled.emit(fillings)
        except Refusal as cause:
            self.refused.emit(cause)

    def paste_by_name(self, text: str) -> bool:
        """Take up a table that names its rows. Gives whether the text was one."""
        raise NotImplementedError

    def _pasted(self, text: str) -> Iterator[Filling]:
        if not (selected := self.selected()):
            raise Refusal("Select the cell at which the pasted block begins.")
        try:
            block = [cells or [""] for cells in csv.reader(io.StringIO(text, None), delimiter="\t")]
        except csv.Error as error:
            raise Refusal("The clipboard does not hold cells of a spreadsheet.") from error
        if not block:
            return
        left = min(selected)
        columns = list(range(left, self.cells.columnCount()))
        headed = [c for c in map(self.cells.column_headed, block[0]) if c is not None]
        if len(block) > 1 and len(set(headed)) == len(block[0]):
            columns, block = headed, block[1:]
        if len(block) == len(block[0]) == 1 and self.cells.is_editable(columns[0]):
            yield Filling(selected[left], columns[0], unguarded(block[0][0]))
            return
        top, width = selected[left][0], max(map(len, block))
        if top + len(block) > self.cells.rowCount() or width > len(columns):
            raise Refusal(
                f"The block of {count(len(block), 'row')} and {count(width, 'column')} does not "
                "fit from that cell."
            )
        for row, line in enumerate(block, top):
            for column, cell in zip(columns, map(unguarded, line), strict=False):
                if self.cells.is_editable(column):
                    yield Filling([row], column, cell)
                elif cell != (shown := self.cells.cell(row, column).text):
                    raise Refusal(
                        f"The pasted row for “{cell}” would fall on {shown}."
                        if column == 0
                        else f"“{cell}” would fall in the column “{self.cells.headers[column]}”, "
                        "which cannot be changed here."
                    )


def _is_typing(event: QKeyEvent) -> bool:
    """Whether a key gives a visible character. Windows reports AltGr as Ctrl and Alt together."""
    held = event.modifiers()
    control, alt = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.AltModifier
    text = event.text().strip()
    return bool(text) and text.isprintable() and bool(held & control) == bool(held & alt)
