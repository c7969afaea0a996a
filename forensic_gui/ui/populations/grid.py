"""The grid in which a corpus's files are labelled."""

import csv
import io
from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QModelIndex, QPoint, Qt, Signal
from PySide6.QtGui import QAction, QFont, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QMenu, QTableView

from forensic_gui.base.errors import Refusal
from forensic_gui.base.tables import as_text, unguarded
from forensic_gui.base.words import count
from forensic_gui.features.populations.corpus_table import is_heading
from forensic_gui.features.populations.sheet import COLUMNS, Sheet
from forensic_gui.report import colours
from forensic_gui.ui.widgets import tooltip
from forensic_gui.ui.widgets.tables import Index
from forensic_gui.ui.widgets.theme import tinted

_Role = Qt.ItemDataRole
_HEADERS = ("File", *(column.capitalize() for column in COLUMNS))
_WIDTHS = (34, 13, 6, 15, 12, 12)  # in characters

SheetEdit = Callable[[Sheet], Sheet]


def compact(table: QTableView, name: str, widths: Sequence[int]) -> None:
    """Give a table its name, tight rows, and columns so many characters wide."""
    table.setAccessibleName(name)
    table.setWordWrap(False)
    table.setTabKeyNavigation(False)
    table.verticalHeader().hide()
    table.verticalHeader().setMinimumSectionSize(1)
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 6)
    table.horizontalHeader().setHighlightSections(False)
    for column, width in enumerate(widths):
        table.setColumnWidth(column, width * table.fontMetrics().horizontalAdvance("0"))
    table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)


class _Model(QAbstractTableModel):
    """Reads each cell from the sheet when it is drawn, so the number of files costs nothing."""

    typed = Signal(int, int, str)

    def __init__(self) -> None:
        super().__init__()
        self.sheet: Sheet | None = None
        self.rows: Sequence[int] = ()
        """The sheet's rows that are on show."""

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else len(_HEADERS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Horizontal and role == _Role.DisplayRole:
            return _HEADERS[section]
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE if index.column() else _FIXED

    def text(self, place: int, column: int) -> str:
        if self.sheet is None:
            return ""
        if column == 0:
            return self.sheet.files[self.rows[place]].record.title
        return self.sheet.label(self.rows[place], COLUMNS[column - 1]).text

    def _is_guess(self, sheet: Sheet, row: int, column: int) -> bool:
        if column == 0 or not sheet.label(row, COLUMNS[column - 1]).guessed:
            return False
        return COLUMNS[column - 1] != "session" or not sheet.session_confirmed(row)

    def data(self, index: Index, role: int = 0) -> Any:
        if (sheet := self.sheet) is None:
            return None
        row, column = self.rows[index.row()], index.column()
        match role:
            case _Role.DisplayRole | _Role.EditRole:
                return self.text(index.row(), column)
            case _Role.ForegroundRole if not sheet.in_use(row):
                return QGuiApplication.palette().placeholderText()
            case _Role.BackgroundRole if self._is_guess(sheet, row, column):
                return tinted(colours.CAUTION, 0.18)
            case _Role.FontRole:
                font = QFont()
                font.setItalic(self._is_guess(sheet, row, column))
                font.setStrikeOut(sheet.speakers[row] in sheet.ticked_out)
                return font
            case _Role.ToolTipRole if column == 0:
                return tooltip(self.text(index.row(), column))
            case _Role.ToolTipRole | _Role.AccessibleDescriptionRole:
                return "A guess from its name" if self._is_guess(sheet, row, column) else None
        return None

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        self.typed.emit(index.row(), index.column(), str(value))
        return True


_FIXED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _FIXED | Qt.ItemFlag.ItemIsEditable


class LabelGrid(QTableView):
    """A row for each file. What is typed goes into every selected cell of that column."""

    edited = Signal(object)
    """A `SheetEdit` that the user asked for."""
    undo_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._model = _Model()
        self.setModel(self._model)
        compact(self, "Files and their labels", _WIDTHS)
        # A header that can select asks the model about every row whenever it is drawn.
        self.horizontalHeader().setSelectionModel(QItemSelectionModel(self._model, self))
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self._model.typed.connect(self._type)
        self.commands = {
            "fill": self._action("Fill down", "Ctrl+D", self.fill_down),
            "copy": self._action("Copy", "Ctrl+C", self.copy),
            "paste": self._action("Paste", "Ctrl+V", self.paste),
            "clear": self._action("Clear", "Del", self.clear),
            "undo": self._action("Undo", "Ctrl+Z", self.undo_wanted.emit),
        }
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._show_menu)

    def _action(self, text: str, keys: str, run: Callable[[], object]) -> QAction:
        action = QAction(text, self)
        action.setShortcut(QKeySequence(keys))
        action.setToolTip(f"{text} ({keys})")
        action.triggered.connect(lambda: run())
        return action

    def _show_menu(self, place: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions(list(self.commands.values()))
        menu.popup(self.viewport().mapToGlobal(place))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        pressed = QKeySequence(event.keyCombination())
        if action := next((a for a in self.commands.values() if a.shortcut() == pressed), None):
            action.trigger()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.accept()  # it ends the typing in a cell, and must not save the whole corpus
        else:
            super().keyPressEvent(event)

    def show_sheet(self, sheet: Sheet | None) -> None:
        """Show other labels for the same files, and keep the selection."""
        self._model.sheet = sheet
        self.viewport().update()

    def show_rows(self, sheet: Sheet | None, rows: Sequence[int]) -> None:
        self._model.beginResetModel()
        self._model.sheet, self._model.rows = sheet, rows
        self._model.endResetModel()

    def go_to(self, row: int) -> None:
        """Bring one of the sheet's rows to the top, if it is on show."""
        if row in self._model.rows:
            index = self._model.index(self._model.rows.index(row), 1)
            self.setCurrentIndex(index)
            self.scrollTo(index, QAbstractItemView.ScrollHint.PositionAtTop)

    def _selected(self) -> dict[int, list[int]]:
        """The selected places in each column, from the top."""
        places: dict[int, set[int]] = {}
        for block in self.selectionModel().selection().toList():
            for column in range(block.left(), block.right() + 1):
                places.setdefault(column, set()).update(range(block.top(), block.bottom() + 1))
        return {column: sorted(places[column]) for column in sorted(places)}

    def _fill(self, texts: dict[int, str], places: dict[int, list[int]]) -> None:
        rows = self._model.rows

        def edit(sheet: Sheet) -> Sheet:
            for column in sorted(texts.keys() - {0}):
                chosen = [rows[place] for place in places[column]]
                sheet = sheet.filled(chosen, COLUMNS[column - 1], texts[column])
            return sheet

        self.edited.emit(edit)

    def _type(self, place: int, column: int, text: str) -> None:
        selected = self._selected().get(column, [])
        places = selected if place in selected else [place]
        # Opening a cell and leaving it as it was does not turn a guess into the examiner's word.
        if len(places) > 1 or text != self._model.text(place, column):
            self._fill({column: text}, {column: places})

    def fill_down(self) -> None:
        """Give each column's selected cells the text of the first."""
        places = self._selected()
        self._fill({c: self._model.text(own[0], c) for c, own in places.items()}, places)

    def clear(self) -> None:
        places = self._selected()
        self._fill(dict.fromkeys(places, ""), places)

    def copy(self) -> None:
        selected = self._selected()
        places = sorted({place for own in selected.values() for place in own})
        rows = [[self._model.text(place, column) for column in selected] for place in places]
        QGuiApplication.clipboard().setText(as_text(rows, "\t"))

    def paste(self) -> None:
        """A table with a column headed speaker goes by its names, and a block by its place."""
        text, selected = QGuiApplication.clipboard().text(), self._selected()
        self.edited.emit(
            lambda sheet: sheet.with_table(text) or self._pasted(sheet, text, selected)
        )

    def _pasted(self, sheet: Sheet, text: str, selected: dict[int, list[int]]) -> Sheet:
        if not selected:
            raise Refusal("Select the cell at which the pasted block begins.")
        try:
            block = [cells or [""] for cells in csv.reader(io.StringIO(text, None), delimiter="\t")]
        except csv.Error as error:
            raise Refusal("The clipboard does not hold cells of a spreadsheet.") from error
        left, rows = min(selected), self._model.rows
        columns = ("file", *COLUMNS)[left:]
        if len(block) > 1 and all(map(is_heading, block[0], columns)):
            del block[0]
        if not block:
            return sheet
        if left and len(block) == len(block[0]) == 1:
            chosen = [rows[place] for place in selected[left]]
            return sheet.filled(chosen, columns[0], unguarded(block[0][0]))
        top = selected[left][0]
        if top + len(block) > len(rows) or max(map(len, block)) > len(columns):
            raise Refusal(
                f"The block of {count(len(block), 'row')} and "
                f"{count(max(map(len, block)), 'column')} does not fit from that cell."
            )
        cells = []
        for place, line in enumerate(block, top):
            for column, cell in zip(columns, map(unguarded, line), strict=False):
                if column != "file":
                    cells.append((rows[place], column, cell))
                elif cell != (file := self._model.text(place, 0)):
                    raise Refusal(f"The pasted row for “{cell}” would fall on {file}.")
        return sheet.with_labels(cells)
