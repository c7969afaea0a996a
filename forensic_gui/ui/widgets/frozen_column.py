"""A grid's first column, kept in view while the others scroll sideways."""

from PySide6.QtCore import QEvent, QModelIndex, QObject, Qt
from PySide6.QtWidgets import QAbstractItemView, QFrame, QTableView

from forensic_gui.ui.widgets.grid import Grid
from forensic_gui.ui.widgets.grid_header import GridHeader


class FrozenColumn(QTableView):
    """A second view of the first column that lies over it, as in Qt's “Frozen Column” example."""

    def __init__(self, table: Grid) -> None:
        super().__init__(table)
        self._table = table
        self.setHorizontalHeader(GridHeader(table.cells, self))
        self.setModel(table.model())
        self.setSelectionModel(table.selectionModel())
        self.setItemDelegate(table.itemDelegate())
        self.setAccessibleName(table.cells.headers[0])
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # a click then gives the table the focus
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        self.setAutoScroll(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(table.verticalScrollMode())
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(table.verticalHeader().defaultSectionSize())
        header = self.horizontalHeader()
        header.setSelectionModel(table.horizontalHeader().selectionModel())
        header.sectionResized.connect(lambda column, _, width: table.setColumnWidth(column, width))
        table.viewport().stackUnder(self)
        table.viewport().installEventFilter(self)
        table.installEventFilter(self)
        table.horizontalHeader().sectionResized.connect(self._cover)
        table.verticalScrollBar().valueChanged.connect(self.verticalScrollBar().setValue)
        self.verticalScrollBar().valueChanged.connect(table.verticalScrollBar().setValue)

    def uncover(self, index: QModelIndex) -> None:
        """Scroll a cell of another column out from under this one."""
        hidden = self.width() - self._table.visualRect(index).left()
        if index.column() > 0 and hidden > 0:
            bar = self._table.horizontalScrollBar()
            bar.setValue(bar.value() - hidden)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._cover()
        elif event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self.viewport().update()  # the current cell's outline comes and goes
        return False

    def _cover(self) -> None:
        table = self._table
        edge, header_height = table.frameWidth(), table.horizontalHeader().sizeHint().height()
        self.setColumnWidth(0, table.columnWidth(0))
        self.setGeometry(
            edge, edge, table.columnWidth(0), header_height + table.viewport().height()
        )
