"""One recording's overview, waveform, speakers, intensity, and distance curve or spectrogram."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal

from forensic_gui.base.arrays import Floats
from forensic_gui.case.diarization import Diarization
from forensic_gui.dsp import spans
from forensic_gui.dsp.outline import Outline
from forensic_gui.dsp.voicing import CELLS_PER_S
from forensic_gui.engine.pictures import Picture
from forensic_gui.options.display import Display
from forensic_gui.options.settings import PARAMETERS, RATE_HZ
from forensic_gui.report import colours
from forensic_gui.ui.waveform.items import (
    DetectionMarks,
    FrequencyAxis,
    RegionMarks,
    SeriesItem,
    Shading,
    TimeView,
    region_item,
)
from forensic_gui.ui.waveform.lanes import LaneView
from forensic_gui.ui.waveform.spectrogram import SpectrogramItem
from forensic_gui.ui.waveform.timeline import Timeline
from forensic_gui.ui.widgets.plots import pen
from forensic_gui.ui.widgets.theme import tinted

_CURVE_RANGE = (-2.5, 0.3)  # log10 of the distance
_INTENSITY_RANGE_DB = 60
_QUIETEST_PEAK = 2**-12  # two steps of a 12-bit take: below it, the scale stops growing
_BAR = 5  # pixels
_OVERVIEW, _WAVE, _LANES, _INTENSITY, _CURVE, _SONAGRAM = range(6)


class WaveformCanvas(Timeline):
    """Draws one recording, and holds the segment that is picked in it."""

    threshold_dragged = Signal(float)
    segment_picked = Signal(int)
    recording_changed = Signal()
    pointed = Signal(str)
    """What lies under the pointer in the spectrogram."""

    def __init__(self, name: str, colour: str) -> None:
        self.marks, self.spectrogram, self.lane_view = RegionMarks(), SpectrogramItem(), LaneView()
        self.detections = DetectionMarks()
        self._shares: dict[Any, int] = {}
        super().__init__(name)
        self.shown: Picture | None = None
        self.segment: int | None = None

        self.overview = self.add_plot(row=_OVERVIEW, col=0, viewBox=TimeView())
        self.wave = self.add_row(_WAVE, "Level (FS)", tint=0.18)
        self.lanes = self.add_row(_LANES, view=self.lane_view, tint=0, edges_drag=False)
        self.intensity = self.add_row(_INTENSITY, "dB FS")
        self.curve = self.add_row(_CURVE, "Distance")
        self.sonagram = self.add_row(_SONAGRAM, tint=0.08)
        self.sonagram.setAxisItems({"left": FrequencyAxis()})
        self.style_axis(self.sonagram.getAxis("left"), "Frequency (kHz)")

        self._miniature = SeriesItem(colours.NEUTRAL)
        self._window = region_item(colour, 0.2)
        self.waveform, self.level = SeriesItem(colour), SeriesItem(colour)
        self.segments = Shading(colours.SEGMENT, 0.26)
        self._curve_segments = Shading(colours.SEGMENT, 0.14)
        self._spectrogram_segments = Shading(colours.SEGMENT, 1, bar=_BAR)
        self.gained = Shading(colours.SEGMENT, 1, bar=_BAR)
        self.lost = Shading(colours.THRESHOLD, 1, bar=_BAR)
        self.left_out = Shading(colours.NEUTRAL, 0.6)
        self._picked = region_item(colours.SEGMENT, 0.3)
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
                *(self.segments, self._picked, self.waveform, self.left_out),
                *(self.gained, self.lost, self.marks, self.detections),
            ),
            self.intensity: (self.level,),
            self.curve: (self._curve_segments, self._gated, self.eligible, self.threshold),
            self.sonagram: (self.spectrogram, self._spectrogram_segments),
        }
        for plot, items in layers.items():
            for depth, item in enumerate(items):
                item.setZValue(depth)
                plot.addItem(item, ignoreBounds=True)

        self.overview.vb.clicked.connect(self.centre_on)
        self.overview.vb.dragged.connect(lambda _, now: self.centre_on(now))
        self.scene().sigMouseMoved.connect(self._point)
        self.sonagram.vb.sigResized.connect(lambda: self.view_changed.emit())
        self.view_changed.connect(self._follow_view)
        self.clicked.connect(self._pick_at)
        self._lay_out()
        self.restyle()

    def _lay_out(self) -> None:
        for plot in (self.overview, self.wave, self.lanes, self.intensity):
            plot.hideAxis("bottom")
        for plot in self.plots:
            plot.getAxis("left").setWidth(8 * self.fontMetrics().horizontalAdvance("0"))
            plot.setMinimumHeight(0)
            plot.vb.sigResized.connect(self._fit_labels)
        for plot in (self.overview, self.lanes):
            plot.getAxis("left").setTicks([])
        self.overview.setFixedHeight(18)
        for plot in (self.curve, self.sonagram):
            plot.getAxis("bottom").setHeight(self.fontMetrics().height())
        self.curve.getAxis("left").setTicks(
            [[(power, f"{10.0**power:g}") for power in range(-3, 2)]]
        )
        self.wave.setToolTip("Click a segment for its spectrum. Drag to select. The wheel zooms.")
        self.lanes.setToolTip("Click a turn to select it. Drag a border to move it.")
        self.intensity.setToolTip("Intensity: the level above 65 Hz, below a full-scale sine.")
        self.curve.setToolTip(
            "The distance between neighbouring frames; grey where there is no voice. "
            "Drag the line to set the threshold."
        )
        self.arrange(None, listening=False)
        self.show_diarization(None)

    def _fit_labels(self) -> None:
        """In a low plot, an axis's title would run into the next one's."""
        for plot in (self.wave, self.intensity, self.curve, self.sonagram):
            label = plot.getAxis("left").label
            label.setOpacity(plot.vb.height() > 0.78 * label.boundingRect().width())

    def arrange(self, display: Display | None, *, listening: bool) -> None:
        """With a display, the spectrogram takes the distance curve's place.

        In listening it has most of the height, and the display says what else is drawn.
        """
        overlays = display.overlays if display and listening else ("segments", "marks")
        self._show_row(_WAVE, self.wave, True, 5 if display else 6)
        self._show_row(_INTENSITY, self.intensity, "intensity" in overlays, 3)
        self._show_row(_CURVE, self.curve, display is None, 5)
        self._show_row(_SONAGRAM, self.sonagram, display is not None, 23 if listening else 12)
        self._share_height()
        for item in (self.segments, self._spectrogram_segments):
            item.setVisible("segments" in overlays)
        for item in (self.gained, self.lost):
            item.setVisible(not listening)
        # What is left out of the comparison stays veiled, whatever the switches say.
        for marks in (self.marks, self.detections):
            marks.setVisible("marks" in overlays)

    def show_diarization(self, diarization: Diarization | None) -> None:
        if diarization is not self.lane_view.lanes.diarization or diarization is None:
            self.lane_view.lanes.show_diarization(diarization)
            self._show_row(_LANES, self.lanes, diarization is not None, 0)
            self.lanes.setFixedHeight(
                min(16 * len(diarization.names), 84) + 2 if diarization else 0
            )
            self._share_height()

    def _show_row(self, row: int, plot: Any, visible: bool, share: int) -> None:
        if visible and plot not in self.ci.items:
            self.ci.addItem(plot, row, 0)
        elif not visible and plot in self.ci.items:
            self.ci.removeItem(plot)
        if share:
            self._shares[plot] = share if visible else 0

    def _share_height(self) -> None:
        """The plots' areas, without the time axis, divide the height in their shares."""
        fixed = [
            plot.maximumHeight() for plot in (self.overview, self.lanes) if plot in self.ci.items
        ]
        axis = self.curve.getAxis("bottom").maximumHeight()
        margins = sum(self.ci.layout.getContentsMargins()[1::2]) + 2 * len(self.ci.items)
        room = max(self.viewport().height() - sum(fixed) - axis - margins, 1)
        for plot, share in self._shares.items():
            below = axis if plot in (self.curve, self.sonagram) else 0
            plot.setPreferredHeight(room * share / sum(self._shares.values()) + below)

    def resizeEvent(self, event: Any) -> None:
        if self._shares:
            self._share_height()
        super().resizeEvent(event)

    def _point(self, place: QPointF) -> None:
        if self.sonagram in self.ci.items:
            self.pointed.emit(self.spectrogram.readout(self.sonagram.vb.mapSceneToView(place)))

    def restyle(self) -> None:
        super().restyle()
        for labelled in (self.marks, self.detections, self.lane_view.lanes):
            labelled.text_colour = self.palette().text().color()
        for marks in (self.marks, self.detections):
            marks.paper_colour = tinted(self.palette().base().color().name(), 0.85)
        self.spectrogram.dark = self.palette().base().color().lightness() < 128
        self.view_changed.emit()

    def show_picture(self, picture: Picture) -> None:
        before, self.shown, self.duration_s = self.shown, picture, picture.duration_s
        for series in (self._miniature, self.waveform):
            series.show_outline(picture.waveform, 0, 1 / RATE_HZ)
        self._show_threshold(picture.settings.threshold)
        framing = picture.segmentation.framing
        first_s = (framing.length + framing.step) / 2 / RATE_HZ
        self.eligible.show_outline(picture.eligible, first_s, framing.step / RATE_HZ)
        self._gated.show_outline(picture.gated, first_s, framing.step / RATE_HZ)
        for shading in (self.segments, self._curve_segments, self._spectrogram_segments):
            shading.show_spans(picture.segments_s)
        self.left_out.show_spans(picture.left_out_s)
        if before is None or before.waveform is not picture.waveform:
            peak = max(map(abs, picture.waveform.extent())) or 1
            self.overview.setRange(
                xRange=(0, picture.duration_s or 1), yRange=(-peak, peak), padding=0
            )
            self._follow_view()
        if (
            before is None
            or before.excerpt.source.sha256 != picture.excerpt.source.sha256
            or before.recording.id != picture.recording.id
            or before.recording.reading != picture.recording.reading
        ):
            self.select(None)
            self.place_cursor(0)
            self.pick(None)
            self.recording_changed.emit()
        elif self.segment is not None:
            self.pick(picture.segment_near(before.segments_s[self.segment].mean(), 0.001))

    def show_change(self, earlier_s: Floats | None) -> None:
        """Mark where the segments have grown and shrunk since some earlier ones."""
        if earlier_s is None or self.shown is None:
            now = earlier = spans.none()
        else:
            now, earlier = (
                spans.union(np.round(times_s * RATE_HZ).astype(np.int64))
                for times_s in (self.shown.segments_s, earlier_s)
            )
        self.gained.show_spans(spans.subtract(now, earlier) / RATE_HZ)
        self.lost.show_spans(spans.subtract(earlier, now) / RATE_HZ)

    def show_intensity(self, levels_db: Outline | None) -> None:
        """One value for every 10 ms."""
        self.level.show_outline(levels_db, 0.5 / CELLS_PER_S, 1 / CELLS_PER_S)
        if levels_db is not None:
            top_db = 10 * np.ceil(levels_db.highest(0, len(levels_db.values)) / 10)
            self.intensity.setYRange(top_db - _INTENSITY_RANGE_DB, top_db, padding=0)
            ticks = [(top_db - below, f"{top_db - below:.0f}") for below in (10, 50)]
            self.intensity.getAxis("left").setTicks([ticks])

    def _follow_view(self) -> None:
        """The overview marks what is in view, and the waveform's height fits that part's peak."""
        if self.shown is not None:
            self._window.setRegion(self.view_s)
            in_view = np.multiply(self.view_s, RATE_HZ)
            peak = max(self.shown.waveform.peak(*in_view), _QUIETEST_PEAK)
            self.wave.setYRange(-1.05 * peak, 1.05 * peak, padding=0)
            tick = float(f"{0.55 * peak:.1g}")
            self.wave.getAxis("left").setTicks([[(y, f"{y:g}") for y in (-tick, 0, tick)]])

    def _show_threshold(self, threshold: float) -> None:
        level = float(np.log10(threshold))
        if not self.threshold.moving:
            self.threshold.setValue(level)
            low, high = _CURVE_RANGE
            self.curve.setYRange(min(low, level - 0.2), max(high, level + 0.2), padding=0)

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
            self.click(middle_s)

    def _pick_at(self, time_s: float) -> None:
        if self.shown is not None:
            reach_s = 4 * self.wave.vb.viewPixelSize()[0]
            self.pick(
                self.shown.segment_near(time_s, reach_s) if self.segments.isVisible() else None
            )
            if self.segment is not None:
                self.segment_picked.emit(self.segment)
