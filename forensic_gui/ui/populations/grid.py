"""The grid in which a corpus's files are labelled."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from forensic_gui.features.populations.corpus_table import is_heading
from forensic_gui.features.populations.sheet import COLUMNS, Sheet
from forensic_gui.report import colours
from forensic_gui.ui.widgets.grid import Filling, Grid
from forensic_gui.ui.widgets.grid_cells import GridCell, GridModel

_NAME = "Files and their labels"
_KEYS = ("file", *COLUMNS)
_WIDTHS = (34, 13, 6, 15, 12, 12)  # in characters
GUESS = "A guess from its name"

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


class _Labels(GridModel):
    """A sheet's labels. The key of a row is its place in the sheet."""

    def __init__(self) -> None:
        super().__init__([key.capitalize() for key in _KEYS])
        self.sheet: Sheet | None = None

    def is_editable(self, column: int) -> bool:
        return column > 0

    def column_headed(self, cell: str) -> int | None:
        return next((column for column, key in enumerate(_KEYS) if is_heading(cell, key)), None)

    def cell(self, row: int, column: int) -> GridCell:
        if (sheet := self.sheet) is None:
            return GridCell()
        row, key = self.rows[row], _KEYS[column]
        plain = GridCell(
            quiet=not sheet.in_use(row), struck=sheet.speakers[row] in sheet.ticked_out
        )
        if column == 0:
            return plain._replace(text=sheet.files[row].record.title)
        label = sheet.label(row, key)
        if label.guessed and not (key == "session" and sheet.session_confirmed(row)):
            return plain._replace(text=label.text, note=GUESS, tint=colours.CAUTION, italic=True)
        return plain._replace(text=label.text)


class LabelGrid(Grid):
    """A row for each file of a corpus."""

    edited = Signal(object)
    """A `SheetEdit` that the user asked for."""
    undo_wanted = Signal()

    def __init__(self) -> None:
        labels = _Labels()
        super().__init__(_NAME, labels)
        self._labels = labels
        compact(self, _NAME, _WIDTHS)
        self.add_command("undo", "Undo", "Ctrl+Z", self.undo_wanted.emit)
        self.filled.connect(self._fill)

    def show_sheet(self, sheet: Sheet | None) -> None:
        """Show other labels for the same files, and keep the selection."""
        self._labels.sheet = sheet
        self.viewport().update()

    def show_rows(self, sheet: Sheet | None, rows: Sequence[int]) -> None:
        """Show some of a sheet's rows."""
        self._labels.sheet = sheet
        self._labels.show_rows(rows)

    def go_to(self, row: int) -> None:
        """Bring one of the sheet's rows to the top, if it is on show."""
        if row in self.cells.rows:
            index = self.cells.index(self.cells.rows.index(row), 1)
            self.setCurrentIndex(index)
            self.scrollTo(index, QAbstractItemView.ScrollHint.PositionAtTop)

    def paste_by_name(self, text: str) -> bool:
        """A table with a column headed speaker goes by its names."""
        pasted = self._labels.sheet and self._labels.sheet.with_table(text)
        if pasted:
            self.edited.emit(lambda _: pasted)
        return bool(pasted)

    def _fill(self, fillings: list[Filling]) -> None:
        shown = self.cells.rows
        labels = [([shown[row] for row in f.rows], _KEYS[f.column], f.text) for f in fillings]

        def edit(sheet: Sheet) -> Sheet:
            if len({column for _, column, _ in labels}) < len(labels):  # a block, cell by cell
                return sheet.with_labels((rows[0], column, text) for rows, column, text in labels)
            for rows, column, text in labels:
                sheet = sheet.filled(rows, column, text)
            return sheet

        self.edited.emit(edit)
