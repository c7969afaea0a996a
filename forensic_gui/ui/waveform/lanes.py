"""The proposed speakers, as coloured lanes under the waveform."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter

from forensic_gui.case.diarization import Diarization, Turn
from forensic_gui.report import colours
from forensic_gui.ui.waveform.items import InView, TimeView, paint_spans
from forensic_gui.ui.widgets.plots import pen

_GRIP_PIXELS = 5


class Lanes(InView):
    """Draws each proposed speaker's turns. Pale ones are doubtful or overlap, and are left out."""

    def __init__(self) -> None:
        super().__init__()
        self.text_colour = QColor(colours.NEUTRAL)
        self.diarization: Diarization | None = None
        self._spans_s: list[tuple[np.ndarray, np.ndarray]] = []

    def show_diarization(self, diarization: Diarization | None) -> None:
        def spans_s(lane: int, doubtful: bool) -> np.ndarray:
            own = (t for t in turns if t.lane == lane and bool(t.doubt) == doubtful)
            return np.reshape([turn[:2] for turn in own], (-1, 2))

        self.diarization = diarization
        turns, names = (diarization.turns, diarization.names) if diarization else ((), ())
        self._spans_s = [(spans_s(lane, False), spans_s(lane, True)) for lane in range(len(names))]
        self.update()

    def draw(self, painter: QPainter, view: QRectF, pixels: QRectF) -> None:
        font = painter.font()
        font.setPointSizeF(font.pointSizeF() * 0.8)
        painter.setFont(font)
        painter.setPen(self.text_colour)
        for lane, name in enumerate(self.diarization.names if self.diarization else ()):
            height = pixels.height() / len(self._spans_s)
            strip = QRectF(
                pixels.left(), pixels.top() + lane * height + 1, pixels.width(), height - 2
            )
            for spans_s, alpha in zip(self._spans_s[lane], (0.8, 0.22), strict=True):
                paint_spans(painter, spans_s, view, strip, QColor(colours.lane(lane)), alpha)
            shown = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, 160)
            painter.drawText(strip.adjusted(3, -2, 0, 2), Qt.AlignmentFlag.AlignVCenter, shown)


class LaneView(TimeView):
    """The lanes' plot area. A click picks a turn, and a sure turn's border can be dragged."""

    picked = Signal(object)
    border_moved = Signal(object, object)
    """The stretch that the border passed over, and the lane that gained it or None."""

    def __init__(self) -> None:
        super().__init__()
        self.lanes, self._guide = Lanes(), pg.InfiniteLine(pen=pen(colours.THRESHOLD, 2))
        self._guide.hide()
        self._held: tuple[Turn, int] | None = None
        self.setYRange(0, 1, padding=0)
        for item in (self.lanes, self._guide):
            self.addItem(item, ignoreBounds=True)

    def _turns_at(self, place: QPointF) -> tuple[float, list[Turn]]:
        point, found = self.mapToView(place), self.lanes.diarization
        lane = int((1 - point.y()) * len(found.names)) if found else 0
        return point.x(), [turn for turn in (found.turns if found else ()) if turn.lane == lane]

    def _border_at(self, place: QPointF) -> tuple[Turn, int] | None:
        time_s, turns = self._turns_at(place)
        borders = [
            (abs(turn[:2][end] - time_s), turn, end)
            for turn in turns
            if not turn.doubt
            for end in (0, 1)
        ]
        reach_s = _GRIP_PIXELS * self.viewPixelSize()[0]
        return min(borders)[1:] if borders and min(borders)[0] <= reach_s else None

    def hoverEvent(self, event: Any) -> None:
        near = not event.isExit() and self._border_at(event.pos())
        self.setCursor(Qt.CursorShape.SplitHCursor if near else Qt.CursorShape.ArrowCursor)

    def mouseClickEvent(self, event: Any) -> None:
        time_s, turns = self._turns_at(event.pos())
        if event.button() == Qt.MouseButton.LeftButton:
            for turn in (turn for turn in turns if turn.start_s <= time_s <= turn.end_s):
                event.accept()
                self.picked.emit(turn)

    def mouseDragEvent(self, event: Any, axis: object = None) -> None:
        if event.isStart():
            left = event.button() == Qt.MouseButton.LeftButton
            self._held = self._border_at(event.buttonDownPos()) if left else None
        if self._held is None:
            super().mouseDragEvent(event, axis)
            return
        event.accept()
        turn, end = self._held
        now_s = min(
            max(self.mapToView(event.pos()).x(), self.viewRange()[0][0]), self.viewRange()[0][1]
        )
        now_s = max(now_s, turn.start_s) if end else min(now_s, turn.end_s)
        self._guide.setValue(now_s)
        self._guide.setVisible(not event.isFinish())
        if event.isFinish() and abs(now_s - turn[:2][end]) >= 0.001:
            grown = not turn.start_s <= now_s <= turn.end_s
            self.border_moved.emit(tuple(sorted((turn[end], now_s))), turn.lane if grown else None)
