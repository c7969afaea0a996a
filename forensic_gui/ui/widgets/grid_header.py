"""A grid's headings, drawn flat and in line with the cells below them."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QHeaderView, QWidget

from forensic_gui.ui.widgets.grid_cells import MARGIN, GridModel, draw_edges
from forensic_gui.ui.widgets.theme import icon

ARROW_ROOM = 14  # pixels beside a heading, for the arrow of sorting
_PADDING = 12


class GridHeader(QHeaderView):
    """The headings of columns that cannot be edited are grey."""

    def __init__(self, cells: GridModel, parent: QWidget) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self._cells = cells
        self.setSectionsClickable(True)

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + _PADDING)

    def paintSection(self, painter: QPainter, box: QRect, column: int) -> None:
        palette, numeric = self.palette(), column in self._cells.numeric
        painter.fillRect(box, palette.window())
        draw_edges(painter, box, palette, strength=2)
        room = box.adjusted(MARGIN, 0, -MARGIN, -1)
        if self.isSortIndicatorShown() and self.sortIndicatorSection() == column:
            arrow = QRect(0, 0, ARROW_ROOM, ARROW_ROOM)
            arrow.moveCenter(room.center())
            if numeric:
                arrow.moveLeft(room.left())
                room.setLeft(arrow.right() + 1)
            else:
                arrow.moveRight(room.right())
                room.setRight(arrow.left() - 1)
            ascending = self.sortIndicatorOrder() == Qt.SortOrder.AscendingOrder
            icon("arrow-up" if ascending else "arrow-down").paint(painter, arrow)
        ink = palette.text() if self._cells.is_editable(column) else palette.placeholderText()
        painter.setPen(ink.color())
        text = self.fontMetrics().elidedText(
            self._cells.headers[column], Qt.TextElideMode.ElideRight, room.width()
        )
        painter.drawText(room, self._cells.alignment(column), text)
