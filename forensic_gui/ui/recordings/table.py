"""The table of a case's recordings: their order, the columns' widths, and what is entered."""

from collections.abc import Sequence
from functools import cache

from PySide6.QtCore import QItemSelectionModel, QModelIndex, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView

from forensic_gui.base.tables import as_text, heading
from forensic_gui.base.words import folded
from forensic_gui.case import entries
from forensic_gui.case.contents import Contents
from forensic_gui.ui.recordings.columns import COLUMNS, Exhibit
from forensic_gui.ui.widgets.frozen_column import FrozenColumn
from forensic_gui.ui.widgets.grid import Filling, Grid
from forensic_gui.ui.widgets.grid_cells import MARGIN, MARK_ROOM, GridCell, GridModel, one_line
from forensic_gui.ui.widgets.grid_header import ARROW_ROOM
from forensic_gui.ui.widgets.tables import Index

_Order = Qt.SortOrder
_ROW_PADDING = 11  # pixels
_MOST_FOR_NAMES = 0.4  # of the table's width, since that column never scrolls away
_MOST_FOR_SPEAKERS = 0.18
_WIDEST_CHARACTERS = 34  # for any other column, unless there is room to spare
_FIRST_ENTRY = next(place for place, column in enumerate(COLUMNS) if column.entry)


class _Exhibits(GridModel):
    """The exhibits' cells. The key of a row is its recording's id."""

    def __init__(self) -> None:
        super().__init__([column.heading for column in COLUMNS])
        self.numeric = {place for place, column in enumerate(COLUMNS) if column.numeric}
        self.long = {place for place, column in enumerate(COLUMNS) if column.long}
        self.exhibits: dict[int, Exhibit] = {}
        self.writable = False
        self.unsaved: list[entries.EntryTexts] = []
        """What has been entered and is on its way to the disk, oldest first."""

    def is_editable(self, column: int) -> bool:
        return self.writable and bool(COLUMNS[column].entry)

    def column_headed(self, cell: str) -> int | None:
        for place, column in enumerate(COLUMNS):
            if heading(cell) and heading(cell) in (column.entry, heading(column.heading)):
                return place
        return None

    def cell(self, row: int, column: int) -> GridCell:
        identifier, entry = self.rows[row], COLUMNS[column].entry
        for texts in reversed(self.unsaved):
            if entry in texts.get(identifier, ()):
                return GridCell(texts[identifier][entry], "Being saved", quiet=True)
        return COLUMNS[column].cell(self.exhibits[identifier])


class RecordingsTable(Grid):
    """A row for each recording. Rows stay where they are while their entries change."""

    entered = Signal(object)
    """The `EntryTexts` of one act of the user's."""
    remarked = Signal(str)
    chosen = Signal(int)
    """The id of the recording that the user went to."""

    def __init__(self) -> None:
        model = _Exhibits()
        super().__init__("Recordings and their entries", model)
        self._model, self._contents, self._sought = model, Contents(), ""
        self._text_widths: dict[int, tuple[Exhibit, list[int]]] = {}
        self._needed_widths = [0] * len(COLUMNS)
        self._given_widths: dict[int, int] = {}
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + _ROW_PADDING)
        self.names = FrozenColumn(self)
        self.names.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.names.customContextMenuRequested.connect(self.show_menu)
        for view in (self, self.names):
            header = view.horizontalHeader()
            header.sectionPressed.disconnect()  # a click sorts, and so must not select
            header.sectionEntered.disconnect()
            header.setSortIndicatorShown(True)
            header.setSortIndicatorClearable(True)
            header.setSortIndicator(-1, _Order.AscendingOrder)
            header.sortIndicatorChanged.connect(self._sort)
        self.add_command("table", "Copy the table with its headings", "", self.copy_table)
        self.add_command("sort", "Sort by this column", "", self._sort_by_current)
        self.filled.connect(self._enter)
        self.selectionModel().currentRowChanged.connect(self._report)
        self.selectionModel().currentRowChanged.connect(self._repaint_rows)

    @property
    def shown_ids(self) -> Sequence[int]:
        """The ids of the recordings that are on show, from the top."""
        return self._model.rows

    @property
    def current_id(self) -> int | None:
        """The id of the recording in the current row."""
        return self.shown_ids[index.row()] if (index := self.currentIndex()).isValid() else None

    def selected_ids(self) -> list[int]:
        """The ids of the recordings that have a selected cell."""
        return [self.shown_ids[row] for row in self.selected_rows()]

    def show_exhibits(
        self, contents: Contents, exhibits: dict[int, Exhibit], *, writable: bool
    ) -> None:
        """Bring the cells up to date, without disturbing the selection or what is being typed."""
        model, self._contents = self._model, contents
        model.writable = writable
        for name in ("fill", "cut", "paste", "clear"):
            self.commands[name].setEnabled(writable)
        if list(exhibits) == list(model.exhibits):
            model.exhibits = exhibits
        else:
            self.finish_typing()
            self._arrange(exhibits)
        self._measure()
        self._repaint()

    def show_unsaved(self, unsaved: list[entries.EntryTexts]) -> None:
        """Show, in grey, what has been entered and is not yet in the case."""
        self._model.unsaved = unsaved
        self._repaint()

    def seek(self, text: str) -> None:
        """Show only the rows that hold every word of a text."""
        self._sought = folded(text)
        self.finish_typing()
        self._arrange(self._model.exhibits)

    def go_to(self, identifier: int | None) -> None:
        """Make a recording's row the current one, without reporting it."""
        if identifier != self.current_id and identifier in self.shown_ids:
            self.finish_typing()
            column = self.currentIndex().column() if self.current_id else _FIRST_ENTRY
            index = self._model.index(self.shown_ids.index(identifier), column)
            across = self.horizontalScrollBar().value()
            with QSignalBlocker(self):
                flag = QItemSelectionModel.SelectionFlag.ClearAndSelect
                self.selectionModel().setCurrentIndex(index, flag)
            self.horizontalScrollBar().setValue(across)

    def copy_table(self) -> None:
        """Copy the rows on show under their headings, so that they can be pasted back by name."""
        self.finish_typing()
        rows = [
            [self._model.cell(row, column).text for column in range(len(COLUMNS))]
            for row in range(len(self.shown_ids))
        ]
        QGuiApplication.clipboard().setText(as_text([self._model.headers, *rows], "\t"))

    def copy(self) -> None:
        everything = len(COLUMNS) * len(self.shown_ids)
        if sum(map(len, self.selected().values())) == everything:
            self.copy_table()
        else:
            super().copy()

    def paste_by_name(self, text: str) -> bool:
        """A table with a column headed Recording goes by its names."""
        table = entries.read_entries(self._contents, text)
        if table is not None:
            unread = tuple(cell for cell in table.unread if self._model.column_headed(cell) is None)
            self.entered.emit(table.texts)
            if unread:
                self.remarked.emit(table._replace(unread=unread).remark)
        return table is not None

    def scrollTo(
        self,
        index: Index,
        hint: QAbstractItemView.ScrollHint = QAbstractItemView.ScrollHint.EnsureVisible,
    ) -> None:
        across = self.horizontalScrollBar().value()
        super().scrollTo(index, hint)
        if index.column() == 0:  # it is always in view
            self.horizontalScrollBar().setValue(across)
        self.names.uncover(self._model.index(index.row(), index.column()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _repaint(self) -> None:
        self.viewport().update()
        self.names.viewport().update()

    def _repaint_rows(self, *indexes: QModelIndex) -> None:
        """The current row is tinted from end to end."""
        for row in (index.row() for index in indexes if index.isValid()):
            for view in (self, self.names):
                top, width = self.rowViewportPosition(row), view.viewport().width()
                view.viewport().update(0, top, width, self.rowHeight(row))

    def _report(self) -> None:
        if (identifier := self.current_id) is not None:
            self.chosen.emit(identifier)

    def _enter(self, fillings: list[Filling]) -> None:
        texts: dict[int, dict[str, str]] = {}
        for rows, column, text in fillings:
            for row in rows:
                texts.setdefault(self.shown_ids[row], {})[COLUMNS[column].entry] = text.strip()
        self.entered.emit(texts)

    def _sort_by_current(self) -> None:
        header, column = self.horizontalHeader(), self.currentIndex().column()
        if header.sortIndicatorSection() != column:
            self._sort(column, _Order.AscendingOrder)
        elif header.sortIndicatorOrder() == _Order.AscendingOrder:
            self._sort(column, _Order.DescendingOrder)
        else:
            self._sort(-1, _Order.AscendingOrder)

    def _sort(self, column: int, order: Qt.SortOrder) -> None:
        for view in (self, self.names):
            with QSignalBlocker(view.horizontalHeader()):
                view.horizontalHeader().setSortIndicator(column, order)
        self.finish_typing()
        self._arrange(self._model.exhibits)

    def _arrange(self, exhibits: dict[int, Exhibit]) -> None:
        """Choose and order the rows. The current cell stays with its recording."""
        shown = [i for i, exhibit in exhibits.items() if self._is_sought(exhibit)]
        header = self.horizontalHeader()
        if 0 <= header.sortIndicatorSection() < len(COLUMNS):
            keys = {i: COLUMNS[header.sortIndicatorSection()].order(exhibits[i]) for i in shown}
            filled = {i: key for i, key in keys.items() if key is not None}
            descending = header.sortIndicatorOrder() == _Order.DescendingOrder
            shown = sorted(filled, key=filled.__getitem__, reverse=descending)
            shown += [i for i in keys if i not in filled]
        current, column = self.current_id, self.currentIndex().column()
        across = self.horizontalScrollBar().value()
        self._model.exhibits = exhibits
        self._model.show_rows(shown)
        if current in shown:
            with QSignalBlocker(self):
                index = self._model.index(shown.index(current), column)
                flag = QItemSelectionModel.SelectionFlag.ClearAndSelect
                self.selectionModel().setCurrentIndex(index, flag)
        self.horizontalScrollBar().setValue(across)

    def _is_sought(self, exhibit: Exhibit) -> bool:
        if not self._sought:
            return True
        text = folded(" ".join(c.cell(exhibit).text for c in COLUMNS if not c.numeric))
        return all(word in text for word in self._sought.split())

    def _measure(self) -> None:
        """Find how wide each column must be to cut nothing. Only changed rows are measured."""
        metrics, known = self.fontMetrics(), self._text_widths

        @cache  # most texts come again and again
        def width(cell: GridCell) -> int:
            text_width = metrics.horizontalAdvance(one_line(cell.text)) + 1 if cell.text else 0
            return text_width + (MARK_ROOM if cell.mark else 0)

        self._text_widths = {
            identifier: known[identifier]
            if identifier in known and known[identifier][0] == exhibit
            else (exhibit, [width(column.cell(exhibit)) for column in COLUMNS])
            for identifier, exhibit in self._model.exhibits.items()
        }
        headings = [
            metrics.horizontalAdvance(column.heading) + ARROW_ROOM + 1 for column in COLUMNS
        ]
        rows = (widths for _, widths in self._text_widths.values())
        self._needed_widths = [max(own) + 2 * MARGIN for own in zip(headings, *rows, strict=True)]
        self._fit_columns()

    def _fit_columns(self) -> None:
        """A text is cut only while the table has no room to spare. A dragged width is kept."""
        room, needed = self.viewport().width(), self._needed_widths
        widest = _WIDEST_CHARACTERS * self.fontMetrics().averageCharWidth()
        limits = [int(room * _MOST_FOR_NAMES), max(int(room * _MOST_FOR_SPEAKERS), widest)]
        limits += [widest] * (len(COLUMNS) - len(limits))
        widths = list(map(min, needed, limits, strict=True))
        dragged = {c for c, given in self._given_widths.items() if self.columnWidth(c) != given}
        for column in dragged:
            widths[column] = self.columnWidth(column)
        automatic = [column for column in range(len(COLUMNS)) if column not in dragged]
        for column in automatic:
            widths[column] += max(min(needed[column] - widths[column], room - sum(widths)), 0)
        growing = [column for column in automatic if COLUMNS[column].entry]
        for place, column in enumerate(growing):
            widths[column] += max(room - sum(widths), 0) // (len(growing) - place)
        for column in automatic:
            self.setColumnWidth(column, widths[column])
            self._given_widths[column] = self.columnWidth(column)
