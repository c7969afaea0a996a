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
    QFontMetrics,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPalette,
)
from PySide6.QtWidgets import (
    QAbstractItemView,
    QFrame,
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
_CELL_MARGIN = 14
_ICON_WIDTH = 22
_BAR_HEIGHT = 3


@dataclass(frozen=True)
class Cell:
    """A table cell's text, and how it sorts and looks."""

    text: str = ""
    value: float | None = None
    """For sorting. A cell with a value is aligned as a number."""
    tip: str = ""
    bar: float | None = None
    """From 0 to 1. It is drawn under the text."""
    change: str = ""
    """Drawn small, after the text."""
    caution: bool = False
    quiet: bool = False
    strong: bool = False
    swatch: str = ""
    """A colour that the cell is the key to."""

    @property
    def centred(self) -> bool:
        return self.value is not None and self.bar is None and not self.change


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
            centred = any(cells[section].centred for _, cells in self.rows[:1])
            across = Qt.AlignmentFlag.AlignHCenter if centred else Qt.AlignmentFlag.AlignLeft
            return {
                _Role.DisplayRole: header.text,
                _Role.TextAlignmentRole: across | Qt.AlignmentFlag.AlignBottom,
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
            case _Role.TextAlignmentRole if cell.centred:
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
    def __init__(self, table: TableView, model: _Model) -> None:
        super().__init__(table)
        self._table, self._model = table, model

    def initStyleOption(self, option: Any, index: Index) -> None:
        super().initStyleOption(option, index)
        # Grey text must stay grey in the selected row.
        option.palette.setBrush(QPalette.ColorRole.HighlightedText, option.palette.text())

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        cell = self._model.cell(index)
        room = QRectF(self._table.visualRect(index)).adjusted(3, 0, -8, 0)
        if cell.change:
            painter.save()
            painter.setFont(_small(self._table.font()))
            painter.setPen(self._table.palette().placeholderText().color())
            after = room.adjusted(
                self._table.fontMetrics().horizontalAdvance(cell.text) + 5, 0, 8, 0
            )
            painter.drawText(after, Qt.AlignmentFlag.AlignVCenter, cell.change)
            painter.restore()
        if cell.bar is not None:
            under_text = room.center().y() + self._table.fontMetrics().height() / 2
            track = QRectF(room.left(), round(under_text), _bar_width(self._table), _BAR_HEIGHT)
            painter.fillRect(track, tinted(colours.NEUTRAL, 0.2))
            track.setWidth(track.width() * cell.bar)
            faded = cell.quiet or self._table.stale
            painter.fillRect(track, QColor(colours.NEUTRAL if faded else colours.SUSPECT))


def _small(font: QFont) -> QFont:
    smaller = QFont(font)
    smaller.setPointSizeF(font.pointSizeF() * 0.85)
    return smaller


def _bar_width(table: QTableView) -> int:
    """The same in every column, so that lengths compare."""
    return 8 * table.fontMetrics().horizontalAdvance("0")


class TableView(QTableView):
    """A read-only table of `Cell`s, whose rows are known by their keys."""

    chosen = Signal(object)
    """The key of the row that the user went to."""

    def __init__(self, name: str, *, sortable: bool = False) -> None:
        super().__init__()
        self._model = _Model()
        self._given: list[TableRow] = []
        self._last_column_wraps = False
        self.setModel(self._model)
        self.setItemDelegate(_Bars(self, self._model))
        self.setAccessibleName(name)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        header = self.horizontalHeader()
        header.setStretchLastSection(True)
        header.setHighlightSections(False)
        header.setTextElideMode(Qt.TextElideMode.ElideNone)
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
        return [[cell.text.replace("\n", " ") for cell in cells] for cells in rows]

    def explanation(self) -> str:
        """The selected row in full, with what its tooltips say."""
        rows = (self._model.rows[index.row()][1] for index in self.selectionModel().selectedRows())
        return "\n\n".join(
            "\n".join(
                filter(
                    None, [f"{' '.join(header.text.split())}: {cell.text}", cell.tip, header.tip]
                )
            )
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

    def fit_columns(self, most: int = 40) -> None:
        """Make each column as wide as its texts, up to `most` characters.

        A last column that wraps gets what is left, but never less than its longest word.
        """
        bold = QFont(self.font())
        bold.setBold(True)
        plain, strong, small = self.fontMetrics(), QFontMetrics(bold), QFontMetrics(_small(bold))

        def width(cell: Cell) -> int:
            text = max(
                map((strong if cell.strong else plain).horizontalAdvance, cell.text.split("\n"))
            )
            text += small.horizontalAdvance(cell.change)
            if cell.caution or cell.swatch:
                text += _ICON_WIDTH
            return text if cell.bar is None else max(text, _bar_width(self))

        for column, header in enumerate(self._model.headers):
            cells = [row[column] for _, row in self._model.rows]
            if self._last_column_wraps and column == len(self._model.headers) - 1:
                words = {word for cell in cells for word in cell.text.split()}
                cells = [Cell(word, caution=True) for word in words]
            widest = max(map(width, [header, *cells]))
            limit = most * plain.horizontalAdvance("0")
            self.setColumnWidth(column, min(widest, limit) + _CELL_MARGIN)

    def wrap_last_column(self) -> None:
        """From now on a row grows to show its last cell in full. It stays quick with many rows."""
        self._last_column_wraps = True
        self.setWordWrap(True)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().sectionResized.connect(self._fit_rows)

    def _fit_rows(self) -> None:
        if not self._last_column_wraps:
            return
        room = self.columnWidth(len(self._model.headers) - 1) - _CELL_MARGIN
        least, heights = self.verticalHeader().defaultSectionSize(), dict[tuple[str, bool], int]()
        for number, (_, (*_, last)) in enumerate(self._model.rows):
            if (key := (last.text, last.caution)) not in heights:
                width = room - _ICON_WIDTH if last.caution or last.swatch else room
                wrapped = self.fontMetrics().boundingRect(
                    0, 0, width, 0, Qt.TextFlag.TextWordWrap, last.text
                )
                heights[key] = max(wrapped.height() + 8, least)
            self.setRowHeight(number, heights[key])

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
        self._fit_rows()
        if selected:
            self.select(selected[0])

    def _report(self) -> None:
        for key in self.selected_keys()[:1]:
            self.chosen.emit(key)
