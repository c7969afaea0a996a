"""A read-only table that sorts by value and draws bars."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    QSignalBlocker,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QColor,
    QFont,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPalette,
)
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from forensic_gui.base.tables import as_text
from forensic_gui.base.words import folded
from forensic_gui.report import colours
from forensic_gui.ui.widgets import tooltip
from forensic_gui.ui.widgets.theme import icon, tinted

Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_BAR_TEXT_WIDTH = 58
_CELL_MARGIN = 8


@dataclass(frozen=True)
class Cell:
    """A table cell's text, and how it sorts and looks."""

    text: str = ""
    value: float | None = None
    """For sorting. A cell with a value is aligned as a number."""
    tip: str = ""
    bar: float | None = None
    """From 0 to 1."""
    caution: bool = False
    quiet: bool = False
    strong: bool = False
    swatch: str = ""
    """A colour that the cell is the key to."""


TableRow = tuple[Any, Sequence[Cell]]
"""A key that the table reports, and the cells."""


class _Model(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.headers: Sequence[Cell] = ()
        self.rows: list[TableRow] = []
        self.stale = False

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else len(self.headers)

    def cell(self, index: Index) -> Cell:
        return self.rows[index.row()][1][index.column()]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Horizontal and section < len(self.headers):
            header = self.headers[section]
            return {
                _Role.DisplayRole: header.text,
                _Role.ToolTipRole: tooltip(header.tip or header.text),
            }.get(_Role(role))
        return None

    def data(self, index: Index, role: int = 0) -> Any:
        cell = self.cell(index)
        match role:
            case _Role.DisplayRole:
                return cell.text
            case _Role.ToolTipRole:
                return tooltip(cell.tip or cell.text)
            case _Role.AccessibleDescriptionRole:
                return cell.tip
            case _Role.TextAlignmentRole if cell.value is not None and cell.bar is None:
                return Qt.AlignmentFlag.AlignCenter
            case _Role.DecorationRole if cell.caution:
                return icon("alert", colours.CAUTION)
            case _Role.DecorationRole if cell.swatch:
                return QColor(cell.swatch)
            case _Role.ForegroundRole if cell.quiet or self.stale:
                return QGuiApplication.palette().placeholderText()
            case _Role.FontRole if cell.strong:
                font = QFont()
                font.setBold(True)
                return font
        return None


class _Bars(QStyledItemDelegate):
    def __init__(self, table: "TableView", model: _Model) -> None:
        super().__init__(table)
        self._table, self._model = table, model

    def initStyleOption(self, option: Any, index: Index) -> None:
        super().initStyleOption(option, index)
        # Grey text must stay grey in the selected row.
        option.palette.setBrush(QPalette.ColorRole.HighlightedText, option.palette.text())

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        cell = self._model.cell(index)
        if cell.bar is not None:
            room = QRectF(self._table.visualRect(index)).adjusted(_BAR_TEXT_WIDTH, 5, -8, -5)
            room.setWidth(max(room.width() * cell.bar, 1))
            faded = cell.quiet or self._table.stale
            painter.fillRect(
                room, tinted(colours.NEUTRAL, 0.55) if faded else QColor(colours.SUSPECT)
            )


class TableView(QTableView):
    """A read-only table of `Cell`s, whose rows are known by their keys."""

    chosen = Signal(object)
    """The key of the row that the user went to."""

    def __init__(self, name: str, *, sortable: bool = False) -> None:
        super().__init__()
        self._model = _Model()
        self._given: list[TableRow] = []
        self.setModel(self._model)
        self.setItemDelegate(_Bars(self, self._model))
        self.setAccessibleName(name)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        header = self.horizontalHeader()
        header.setStretchLastSection(True)
        header.setHighlightSections(False)
        header.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        header.setSectionsClickable(sortable)
        header.setSortIndicatorShown(sortable)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        if sortable:
            header.sortIndicatorChanged.connect(self._arrange)
        self.selectionModel().selectionChanged.connect(self._report)

    @property
    def stale(self) -> bool:
        return self._model.stale

    @property
    def keys(self) -> list[Any]:
        return [key for key, _ in self._model.rows]

    def texts(self) -> list[list[str]]:
        """The header and the rows as they are shown."""
        rows = (self._model.headers, *(cells for _, cells in self._model.rows))
        return [[cell.text for cell in cells] for cells in rows]

    def explanation(self) -> str:
        """The selected row in full, with what its tooltips say."""
        rows = (self._model.rows[index.row()][1] for index in self.selectionModel().selectedRows())
        return "\n\n".join(
            "\n".join(filter(None, [f"{header.text}: {cell.text}", cell.tip, header.tip]))
            for header, cell in zip(self._model.headers, next(rows, ()), strict=False)
        )

    def selected_keys(self) -> list[Any]:
        return [self._model.rows[index.row()][0] for index in self.selectionModel().selectedRows()]

    def show_rows(
        self, headers: Sequence[Cell], rows: Sequence[TableRow], widths: Sequence[int] = ()
    ) -> None:
        """Widths are in characters, and apply when the columns change."""
        changed = headers != self._model.headers
        self._given = list(rows)
        self._arrange(headers=headers)
        for column, width in enumerate(widths if changed else ()):
            self.setColumnWidth(column, width * self.fontMetrics().horizontalAdvance("0"))

    def widen_to_fit(self, column: int) -> None:
        """Widen a column until none of its text is cut off, in the rows out of view too."""
        cells = (self._model.index(row, column) for row in range(self._model.rowCount()))
        needed = max((self.sizeHintForIndex(cell).width() for cell in cells), default=0)
        self.setColumnWidth(column, max(needed + _CELL_MARGIN, self.columnWidth(column)))

    def wrap_text(self) -> None:
        """From now on a row grows to show its text in full."""
        self.setWordWrap(True)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.horizontalHeader().sectionResized.connect(self.resizeRowsToContents)

    def set_stale(self, stale: bool) -> None:
        self._model.stale = stale
        self.viewport().update()

    def select(self, key: Any) -> None:
        """Go to a row without reporting it."""
        with QSignalBlocker(self):
            if key in self.keys:
                self.selectRow(self.keys.index(key))
            else:
                self.clearSelection()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy) and not self.stale:
            QGuiApplication.clipboard().setText(as_text(self.texts(), "\t"))
        else:
            super().keyPressEvent(event)

    def _arrange(self, *_: object, headers: Sequence[Cell] | None = None) -> None:
        selected = self.selected_keys()
        rows, column = self._given, self.horizontalHeader().sortIndicatorSection()
        if (
            rows
            and 0 <= column < len(rows[0][1])
            and self.horizontalHeader().isSortIndicatorShown()
        ):
            rows = sorted(
                rows,
                key=lambda r: ((c := r[1][column]).value is None, c.value or 0, folded(c.text)),
                reverse=self.horizontalHeader().sortIndicatorOrder()
                == Qt.SortOrder.DescendingOrder,
            )
        self._model.beginResetModel()
        self._model.rows = rows
        self._model.headers = self._model.headers if headers is None else headers
        self._model.endResetModel()
        if selected:
            self.select(selected[0])

    def _report(self) -> None:
        for key in self.selected_keys()[:1]:
            self.chosen.emit(key)
