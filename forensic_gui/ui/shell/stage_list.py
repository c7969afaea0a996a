"""The list of stages, each with what is done or still needed."""

from PySide6.QtCore import QRect, QSize, Qt, QTimer
from PySide6.QtGui import QFont, QPainter, QPalette
from PySide6.QtWidgets import (
    QFrame,
    QListWidget,
    QListWidgetItem,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from forensic_gui.report import colours
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.stages import STAGES, State
from forensic_gui.ui.widgets.tables import Index
from forensic_gui.ui.widgets.theme import icon

_MARKS = {
    "done": ("check-circle", colours.SEGMENT),
    "open": ("circle-outline", colours.NEUTRAL),
    "doubt": ("alert", colours.CAUTION),
}
_PICTURE, _MARK, _GAP = 22, 14, 8  # pixels


class StageList(QListWidget):
    """A row for each stage. In a low window the rows keep only their titles and marks."""

    def __init__(self, controller: CaseController) -> None:
        super().__init__()
        self._controller = controller
        self.states = [State("open", "")] * len(STAGES)
        self.compact = False
        self.setAccessibleName("Stages")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setItemDelegate(_Rows(self))
        self.setMouseTracking(True)
        self.setAutoScroll(False)
        self.viewport().setAutoFillBackground(False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for stage in STAGES.values():
            QListWidgetItem(stage.title, self)
        self.set_compact(False)
        # One change sends several signals, and is looked at once.
        soon = QTimer(self, singleShot=True, interval=0)
        soon.timeout.connect(self._update)
        for signal in (
            controller.snapshot_changed,
            controller.comparison_changed,
            controller.selection_changed,
        ):
            signal.connect(soon.start)

    @property
    def row_height(self) -> int:
        return self.fontMetrics().height() * (1 if self.compact else 2) + 11

    def set_compact(self, compact: bool) -> None:
        self.compact = compact
        self.setFixedHeight(self.count() * self.row_height)
        self.doItemsLayout()

    def keyboardSearch(self, _: str) -> None:
        """Letters are commands, so typing one does not go to a stage."""

    def _update(self) -> None:
        self.states = [stage.state(self._controller) for stage in STAGES.values()]
        for number, state in enumerate(self.states):
            item = self.item(number)
            item.setToolTip(widgets.tooltip(f"{item.text()} (Ctrl+{number + 1}): {state.text}"))
            item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, state.text)
        self.viewport().update()


class _Rows(QStyledItemDelegate):
    def __init__(self, stages: StageList) -> None:
        super().__init__(stages)
        self._list = stages

    def sizeHint(self, _: QStyleOptionViewItem, __: Index) -> QSize:
        return QSize(1, self._list.row_height)

    def paint(self, painter: QPainter, _: QStyleOptionViewItem, index: Index) -> None:
        stage, state = list(STAGES.values())[index.row()], self._list.states[index.row()]
        palette, row = self._list.palette(), self._list.visualRect(index).adjusted(4, 1, -2, -1)
        current = index.row() == self._list.currentRow()
        painter.save()
        if current:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            focus = (
                palette.accent().color() if self._list.hasFocus() else Qt.GlobalColor.transparent
            )
            painter.setPen(focus)
            painter.setBrush(palette.highlight())
            painter.drawRoundedRect(row.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
        shade = palette.color(QPalette.ColorRole.Link if current else QPalette.ColorRole.Text)
        picture = QRect(row.left() + _GAP, row.center().y() - _PICTURE // 2 + 1, _PICTURE, _PICTURE)
        icon(stage.picture, shade.name()).paint(painter, picture)
        mark = QRect(
            row.right() - _MARK - _GAP // 2, row.center().y() - _MARK // 2 + 1, _MARK, _MARK
        )
        icon(*_MARKS[state.mark]).paint(painter, mark)
        text = QRect(row)
        text.setLeft(picture.right() + _GAP)
        text.setRight(mark.left() - 2)
        font = QFont(self._list.font())
        font.setBold(True)
        painter.setFont(font)
        painter.setPen(palette.text().color())
        if self._list.compact:
            painter.drawText(text, Qt.AlignmentFlag.AlignVCenter, stage.title)
        else:
            text.adjust(0, 4, 0, -4)
            painter.drawText(text, Qt.AlignmentFlag.AlignTop, stage.title)
            font.setBold(False)
            font.setPointSizeF(font.pointSizeF() * 0.92)
            painter.setFont(font)
            painter.setPen(palette.placeholderText().color())
            told = painter.fontMetrics().elidedText(
                state.text, Qt.TextElideMode.ElideRight, text.width()
            )
            painter.drawText(text, Qt.AlignmentFlag.AlignBottom, told)
        painter.restore()
