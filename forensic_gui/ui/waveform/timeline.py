"""Plots above one another on one time axis, with a view, a cursor, a selection and a playhead."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QWheelEvent

from forensic_gui.base.times import Span
from forensic_gui.report import colours
from forensic_gui.ui.waveform.items import TimeAxis, TimeView, region_item
from forensic_gui.ui.widgets.plots import Canvas, pen

_CLOSEST_ZOOM_S = 0.002
_ABOVE_ALL = 100


class Timeline(Canvas):
    """Holds the place in a recording, and moves it by the mouse and the keys."""

    touched = Signal()
    clicked = Signal(float)
    selection_changed = Signal()
    cursor_moved = Signal()
    view_changed = Signal()

    def __init__(self, name: str) -> None:
        self._cursors: list[Any] = []
        super().__init__(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.duration_s = 0.0
        self.widest_view_s = 0.0
        """A view may be this wide though the recording is shorter, to match another's scale."""
        self.view_s: Span = (0, 1)
        """The stretch of time that is in view."""
        self.position_s = 0.0
        self.selection: Span | None = None
        self._rows: list[Any] = []
        self._playheads: list[Any] = []
        self._selections: list[Any] = []

    def add_row(
        self,
        row: int,
        left: str = "",
        view: TimeView | None = None,
        *,
        tint: float = 0.14,
        edges_drag: bool = True,
    ) -> Any:
        """A plot on the time axis. `tint` is the selection's opacity on it.

        Without `edges_drag`, a drag at the selection's edge goes to the plot.
        """
        view = view or TimeView()
        plot = self.add_plot(
            left=left, row=row, col=0, viewBox=view, axisItems={"bottom": TimeAxis()}
        )
        selection = region_item(colours.CAUTION, tint)
        selection.setMovable(edges_drag)
        selection.movable = False  # the edges can be dragged, and a drag inside selects anew
        selection.sigRegionChanged.connect(lambda: self.select(selection.getRegion()))
        playhead = pg.InfiniteLine(pen=pen(colours.THRESHOLD, 2))
        for item, of_its_kind in (
            (selection, self._selections),
            (pg.InfiniteLine(), self._cursors),
            (playhead, self._playheads),
        ):
            item.setZValue(_ABOVE_ALL)
            plot.addItem(item, ignoreBounds=True)
            of_its_kind.append(item)
        for item in (selection, playhead):
            item.hide()
        view.clicked.connect(self.click)
        view.dragged.connect(lambda first, now: self.select((first, now)))
        view.panned.connect(self.pan)
        self._rows.append(plot)
        return plot

    def restyle(self) -> None:
        super().restyle()
        for line in self._cursors:
            line.setPen(self.palette().text().color())

    @property
    def playhead(self) -> Any:
        """The line that marks what is being heard."""
        return self._playheads[0]

    @property
    def view_width_s(self) -> float:
        return self.view_s[1] - self.view_s[0]

    def zoom_to(self, span_s: Span) -> None:
        widest_s = max(self.duration_s, self.widest_view_s, _CLOSEST_ZOOM_S)
        width_s = min(max(span_s[1] - span_s[0], _CLOSEST_ZOOM_S), widest_s)
        start_s = max(min(span_s[0], self.duration_s - width_s), 0)
        self.view_s = start_s, start_s + width_s
        for plot in self._rows:
            plot.setXRange(*self.view_s, padding=0)
        self.view_changed.emit()
        for plot in self._rows:
            plot.vb.updateMatrix()  # left until the paint, this would cause a second one

    def zoom(self, factor: float, around_s: float | None = None) -> None:
        """Multiply the time in view by `factor`, around a time or else the cursor."""
        start, end = self.view_s
        if around_s is None:
            around_s = self.position_s if start < self.position_s < end else (start + end) / 2
        factor = max(factor, _CLOSEST_ZOOM_S / (end - start))
        self.zoom_to((around_s - (around_s - start) * factor, around_s + (end - around_s) * factor))

    def pan(self, by_s: float) -> None:
        self.zoom_to((self.view_s[0] + by_s, self.view_s[1] + by_s))

    def centre_on(self, time_s: float) -> None:
        self.pan(time_s - sum(self.view_s) / 2)

    def place_cursor(self, time_s: float) -> None:
        self.position_s = min(max(time_s, 0), self.duration_s)
        for line in self._cursors:
            line.setValue(self.position_s)
        self.cursor_moved.emit()

    def show_playhead(self, time_s: float | None) -> None:
        """The view turns a page when playback runs off its right edge."""
        start_s, end_s = self.view_s
        was_in_view = self.playhead.isVisible() and start_s <= self.playhead.value() <= end_s
        if time_s is not None and was_in_view and time_s > end_s:
            self.pan(time_s - start_s)
        for line in self._playheads:
            line.setVisible(time_s is not None)
            if time_s is not None:
                line.setValue(time_s)

    def select(self, span_s: Span | None) -> None:
        if span_s is not None:
            start, end = np.clip(sorted(span_s), 0, self.duration_s).round(4).tolist()
            span_s = (start, end) if end > start else None
        self.selection = span_s
        for item in self._selections:
            item.setVisible(span_s is not None)
            if span_s is not None:
                with QSignalBlocker(item):
                    item.setRegion(span_s)
        if span_s is not None:
            self.place_cursor(span_s[0])
        self.selection_changed.emit()

    def click(self, time_s: float) -> None:
        """Put the cursor there, in place of any selection."""
        self.select(None)
        self.place_cursor(time_s)
        self.clicked.emit(time_s)

    def mousePressEvent(self, event: Any) -> None:
        self.touched.emit()
        super().mousePressEvent(event)

    def focusInEvent(self, event: Any) -> None:
        super().focusInEvent(event)
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self.touched.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta()
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier or abs(turn.x()) > abs(turn.y()):
            self.pan((turn.x() + turn.y()) / -1200 * self.view_width_s)
        else:
            place = self._rows[0].vb.mapSceneToView(self.mapToScene(event.position().toPoint()))
            self.zoom(0.8 ** (turn.y() / 120), place.x())

    def keyPressEvent(self, event: Any) -> None:
        """Left and right move the cursor, and with Shift they extend a selection."""
        direction = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(event.key())
        if direction is None:
            event.ignore()
            return
        step_s = direction * self.view_width_s / 50
        start, end = self.selection or (self.position_s, self.position_s)
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.select((start, end + step_s))
        else:
            self.select(None)
            self.place_cursor(start + step_s)
        if not self.view_s[0] <= end + step_s <= self.view_s[1]:
            self.pan(10 * step_s)
