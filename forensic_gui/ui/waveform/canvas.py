"""The overview, waveform, speakers and distance curve or spectrogram, on one time axis."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QWheelEvent

from forensic_gui.base.times import Span
from forensic_gui.case.diarization import Diarization
from forensic_gui.engine.pictures import Picture
from forensic_gui.options.settings import PARAMETERS, RATE_HZ
from forensic_gui.report import colours
from forensic_gui.ui.waveform.items import (
    DetectionMarks,
    RegionMarks,
    SeriesItem,
    Shading,
    TimeAxis,
    TimeView,
)
from forensic_gui.ui.waveform.lanes import LaneView
from forensic_gui.ui.waveform.spectrogram import TOP_HZ, SpectrogramItem
from forensic_gui.ui.widgets.plots import Canvas, pen
from forensic_gui.ui.widgets.theme import tinted

_CLOSEST_ZOOM_S = 0.002
_CURVE_RANGE = (-2.5, 0.3)  # log10 of the distance


class WaveformCanvas(Canvas):
    """Draws one recording, and holds the view, cursor, selection and picked segment on it."""

    touched = Signal()
    threshold_dragged = Signal(float)
    segment_picked = Signal(int)
    selection_changed = Signal()
    recording_changed = Signal()
    view_changed = Signal()
    pointed = Signal(str)
    """What lies under the pointer in the spectrogram."""

    def __init__(self, name: str, colour: str) -> None:
        self.marks, self.spectrogram, self.lane_view = RegionMarks(), SpectrogramItem(), LaneView()
        self.detections = DetectionMarks()
        super().__init__(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.shown: Picture | None = None
        self.selection: Span | None = None
        self.position_s = 0.0
        self.segment: int | None = None

        self.overview = self.add_plot(row=0, col=0, viewBox=TimeView())
        self.wave = self.add_plot(left="Level (FS)", row=1, col=0, viewBox=TimeView())
        self.lanes = self.add_plot(row=2, col=0, viewBox=self.lane_view)
        self.curve, self.sonagram = (
            self.add_plot(
                left=left, row=row, col=0, viewBox=TimeView(), axisItems={"bottom": TimeAxis()}
            )
            for row, left in ((3, "Dist."), (4, "kHz"))
        )
        self._lay_out()

        self._miniature = SeriesItem(colours.NEUTRAL)
        self._window = _region(colour, 0.2)
        self.waveform = SeriesItem(colour)
        self.segments = Shading(colours.SEGMENT, 0.3)
        self._curve_segments = Shading(colours.SEGMENT, 0.16)
        self.left_out = Shading(colours.NEUTRAL, 0.6)
        self._picked = _region(colours.SEGMENT, 0.3)
        self._selection = _region(colours.CAUTION, 0.18)
        self._selection.setMovable(True)
        self._selection.movable = False  # the edges can be dragged, and a drag inside selects anew
        self._selection.sigRegionChanged.connect(lambda: self.select(self._selection.getRegion()))
        self._spectrogram_segments = Shading(colours.SEGMENT, 0.12)
        self._echo = _region(colours.CAUTION, 0.12)
        self.cursor_line = pg.InfiniteLine()
        self.playhead = pg.InfiniteLine(pen=pen(colours.THRESHOLD, 2))
        self.playhead.hide()
        self.eligible, self._gated = SeriesItem(colour), SeriesItem(colours.NEUTRAL)
        self._gated.pen = pen(colours.NEUTRAL, alpha=0.45)
        self.threshold = pg.InfiniteLine(
            angle=0,
            movable=True,
            pen=pen(colours.THRESHOLD, 2),
            hoverPen=pen(colours.THRESHOLD, 4),
            bounds=np.log10(PARAMETERS["threshold"].limits or ()),
        )
        self.threshold.setCursor(Qt.CursorShape.SizeVerCursor)
        self.threshold.sigDragged.connect(
            lambda line: self.threshold_dragged.emit(10 ** line.value())
        )
        layers = {
            self.overview: (self._miniature, self._window),
            self.wave: (
                *(self.segments, self._picked, self.waveform, self.left_out, self.marks),
                *(self.detections, self._selection, self.cursor_line, self.playhead),
            ),
            self.curve: (self._curve_segments, self._gated, self.eligible, self.threshold),
            self.sonagram: (self.spectrogram, self._spectrogram_segments, self._echo),
        }
        for plot, items in layers.items():
            for depth, item in enumerate(items):
                item.setZValue(depth)
                plot.addItem(item, ignoreBounds=True)

        self.overview.vb.clicked.connect(self.centre_on)
        self.overview.vb.dragged.connect(lambda _, now: self.centre_on(now))
        self.scene().sigMouseMoved.connect(self._point)
        self.sonagram.vb.sigResized.connect(lambda: self.view_changed.emit())
        for view in (self.wave.vb, self.lane_view, self.curve.vb, self.sonagram.vb):
            view.clicked.connect(self._click)
            view.dragged.connect(lambda first, now: self.select((first, now)))
            view.panned.connect(self.pan)
        self.restyle()

    def _lay_out(self) -> None:
        for plot in (self.overview, self.wave, self.lanes):
            plot.hideAxis("bottom")
        for plot in self.plots:
            plot.getAxis("left").setWidth(7 * self.fontMetrics().horizontalAdvance("0"))
        for plot in (self.overview, self.lanes):
            plot.getAxis("left").setTicks([])
        self.wave.vb.sigResized.connect(self._fit_label)
        self.sonagram.setYRange(0, TOP_HZ, padding=0)
        self.sonagram.getAxis("left").setTicks([[(1000 * khz, str(khz)) for khz in range(1, 5)]])
        self.sonagram.setToolTip("Red: formants. Blue: pitch, on the scale at the right.")
        self.lanes.setToolTip("Click a turn to select it. Drag a border to move it.")
        self.show_diarization(None)
        self.show_sonagram(False)
        self.overview.setFixedHeight(22)
        self.wave.setPreferredHeight(60)
        self.curve.setPreferredHeight(60)
        self.sonagram.setPreferredHeight(100)
        self.curve.getAxis("left").setTicks(
            [[(power, f"{10.0**power:g}") for power in range(-3, 2)]]
        )
        self.wave.setToolTip("Click a segment for its spectrum. Drag to select. The wheel zooms.")
        self.curve.setToolTip(
            "The distance between neighbouring frames; grey where there is no voice. "
            "Drag the line to set the threshold."
        )

    def _fit_label(self) -> None:
        """In a low plot it would run into the next one's."""
        axis = self.wave.getAxis("left")
        axis.label.setOpacity(self.wave.vb.height() > 0.55 * axis.label.boundingRect().width())

    def show_sonagram(self, shown: bool) -> None:
        """It takes the place of the distance curve."""
        for row, plot, visible in ((3, self.curve, not shown), (4, self.sonagram, shown)):
            self._show_row(row, plot, visible)
        self.ci.layout.setRowStretchFactor(3, 0 if shown else 4)
        self.ci.layout.setRowStretchFactor(4, 14 if shown else 0)
        self.ci.layout.setRowStretchFactor(1, 5)

    def show_diarization(self, diarization: Diarization | None) -> None:
        if diarization is not self.lane_view.lanes.diarization or diarization is None:
            self.lane_view.lanes.show_diarization(diarization)
            self._show_row(2, self.lanes, diarization is not None)
            self.lanes.setFixedHeight(
                min(16 * len(diarization.names), 84) + 2 if diarization else 0
            )

    def _show_row(self, row: int, plot: Any, visible: bool) -> None:
        if visible and plot not in self.ci.items:
            self.ci.addItem(plot, row, 0)
        elif not visible and plot in self.ci.items:
            self.ci.removeItem(plot)

    def _point(self, place: QPointF) -> None:
        if self.sonagram in self.ci.items:
            self.pointed.emit(self.spectrogram.readout(self.sonagram.vb.mapSceneToView(place)))

    def restyle(self) -> None:
        super().restyle()
        self.marks.text_colour = self.lane_view.lanes.text_colour = self.palette().text().color()
        self.detections.text_colour = self.palette().text().color()
        self.detections.paper_colour = tinted(self.palette().base().color().name(), 0.85)
        self.spectrogram.inverted = self.palette().base().color().lightness() < 128
        self.view_changed.emit()
        if hasattr(self, "cursor_line"):
            self.cursor_line.setPen(self.palette().text().color())

    @property
    def view_s(self) -> Span:
        """The stretch of time that is in view."""
        start, end = self.wave.vb.viewRange()[0]
        return start, end

    def show_picture(self, picture: Picture) -> None:
        before, self.shown = self.shown, picture
        for series in (self._miniature, self.waveform):
            series.show_outline(picture.waveform, 0, 1 / RATE_HZ)
        self._show_threshold(picture.settings.threshold)
        framing = picture.segmentation.framing
        first_s = (framing.length + framing.step) / 2 / RATE_HZ
        self.eligible.show_outline(picture.eligible, first_s, framing.step / RATE_HZ)
        self._gated.show_outline(picture.gated, first_s, framing.step / RATE_HZ)
        self.segments.show_spans(picture.segments_s)
        self._curve_segments.show_spans(picture.segments_s)
        self._spectrogram_segments.show_spans(picture.segments_s)
        self.left_out.show_spans(picture.left_out_s)
        if before is None or before.waveform is not picture.waveform:
            low, high = picture.waveform.extent()
            peak = max(-low, high) or 1
            for plot in (self.overview, self.wave):
                plot.setYRange(-1.05 * peak, 1.05 * peak, padding=0)
            tick = float(f"{0.6 * peak:.1g}")
            self.wave.getAxis("left").setTicks([[(y, f"{y:g}") for y in (-tick, 0, tick)]])
            self.overview.setXRange(0, picture.duration_s or 1, padding=0)
        if (
            before is None
            or before.excerpt.source.sha256 != picture.excerpt.source.sha256
            or before.recording.id != picture.recording.id
            or before.recording.reading != picture.recording.reading
        ):
            self.recording_changed.emit()
            self.select(None)
            self.place_cursor(0)
            self.zoom_to((0, picture.duration_s))
            self.pick(None)
        elif self.segment is not None:
            self.pick(picture.segment_near(before.segments_s[self.segment].mean(), 0.001))

    def _show_threshold(self, threshold: float) -> None:
        level = float(np.log10(threshold))
        if not self.threshold.moving:
            self.threshold.setValue(level)
            low, high = _CURVE_RANGE
            self.curve.setYRange(min(low, level - 0.2), max(high, level + 0.2), padding=0)

    def zoom_to(self, span_s: Span) -> None:
        duration_s = max(self.shown.duration_s if self.shown else 1, _CLOSEST_ZOOM_S)
        width = min(max(span_s[1] - span_s[0], _CLOSEST_ZOOM_S), duration_s)
        start = min(max(span_s[0], 0), duration_s - width)
        for plot in (self.wave, self.lanes, self.curve, self.sonagram):
            plot.setXRange(start, start + width, padding=0)
            plot.vb.updateMatrix()  # left until the paint, this would cause a second one
        self._window.setRegion((start, start + width))
        self.view_changed.emit()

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
        self.position_s = min(max(time_s, 0), self.shown.duration_s if self.shown else 0)
        self.cursor_line.setValue(self.position_s)

    def show_playhead(self, time_s: float | None) -> None:
        """The view turns a page when playback runs off its right edge."""
        start_s, end_s = self.view_s
        if time_s is not None:
            if self.playhead.isVisible() and start_s <= self.playhead.value() <= end_s < time_s:
                self.pan(time_s - start_s)
            self.playhead.setValue(time_s)
        self.playhead.setVisible(time_s is not None)

    def select(self, span_s: Span | None) -> None:
        if span_s is not None and self.shown is not None:
            start, end = np.clip(sorted(span_s), 0, self.shown.duration_s).round(4).tolist()
            span_s = (start, end) if end > start else None
        self.selection = span_s
        self._selection.setVisible(span_s is not None)
        self._echo.setVisible(span_s is not None)
        if span_s is not None:
            self._echo.setRegion(span_s)
            with QSignalBlocker(self._selection):
                self._selection.setRegion(span_s)
            self.place_cursor(span_s[0])
        self.selection_changed.emit()

    def pick(self, segment: int | None) -> None:
        """Highlight a segment by its number, or none."""
        self.segment = segment
        self._picked.setVisible(segment is not None)
        if segment is not None and self.shown is not None:
            self._picked.setRegion(self.shown.segments_s[segment])

    def reveal(self, time_s: float) -> None:
        """Zoom in on one frame."""
        self.zoom_to((time_s - 0.4, time_s + 0.4))
        self.place_cursor(time_s)
        self.pick(self.shown.segment_near(time_s, 0.001) if self.shown else None)

    def step_segment(self, direction: int) -> None:
        """Pick the previous (-1) or the next (1) segment, as a click on it would."""
        if self.shown is not None and len(spans_s := self.shown.segments_s):
            following = int(np.searchsorted(spans_s[:, 0], self.position_s))
            if direction < 0:
                following -= 1
            index = following if self.segment is None else self.segment + direction
            middle_s = spans_s[min(max(index, 0), len(spans_s) - 1)].mean()
            if not self.view_s[0] < middle_s < self.view_s[1]:
                self.centre_on(middle_s)
            self._click(middle_s)

    def _click(self, time_s: float) -> None:
        if self.shown is not None:
            self.place_cursor(time_s)
            self.select(None)
            self.pick(self.shown.segment_near(time_s, 4 * self.wave.vb.viewPixelSize()[0]))
            if self.segment is not None:
                self.segment_picked.emit(self.segment)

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
            self.pan((turn.x() + turn.y()) / -1200 * (self.view_s[1] - self.view_s[0]))
        else:
            place = self.wave.vb.mapSceneToView(self.mapToScene(event.position().toPoint()))
            self.zoom(0.8 ** (turn.y() / 120), place.x())

    def keyPressEvent(self, event: Any) -> None:
        """Left and right move the cursor, and with Shift they extend a selection."""
        direction = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(event.key())
        if direction is None:
            event.ignore()
            return
        step_s = direction * (self.view_s[1] - self.view_s[0]) / 50
        start, end = self.selection or (self.position_s, self.position_s)
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.select((start, end + step_s))
        else:
            self.place_cursor(start + step_s)
            self.select(None)
        if not self.view_s[0] <= end + step_s <= self.view_s[1]:
            self.pan(10 * step_s)


def _region(colour: str, alpha: float) -> Any:
    brush = tinted(colour, alpha)
    return pg.LinearRegionItem(brush=brush, hoverBrush=brush, pen=pen(colour), movable=False)
