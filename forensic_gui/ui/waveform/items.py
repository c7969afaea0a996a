"""Plot items that draw only what is in view, at the screen's resolution."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QPainter

from forensic_gui.base.arrays import Floats
from forensic_gui.base.words import clock
from forensic_gui.case.contents import Region
from forensic_gui.dsp import spans
from forensic_gui.dsp.outline import Outline, time_step_s
from forensic_gui.options.detections import Detection
from forensic_gui.report import colours
from forensic_gui.ui.widgets.plots import pen
from forensic_gui.ui.widgets.theme import tinted

_MOST_LABELS = 60
_BAR_HEIGHT = 4
_STEPS_HZ = (20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000)


class TimeView(pg.ViewBox):
    """Reports clicks and drags as times."""

    clicked = Signal(float)
    dragged = Signal(float, float)
    panned = Signal(float)

    def __init__(self) -> None:
        super().__init__(enableMenu=False, enableMouse=False, defaultPadding=0)
        self.disableAutoRange()

    def mouseClickEvent(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            event.accept()
            self.clicked.emit(self.mapToView(event.pos()).x())

    def mouseDragEvent(self, event: Any, axis: object = None) -> None:
        event.accept()
        now = self.mapToView(event.pos()).x()
        if event.button() == Qt.MouseButton.LeftButton:
            self.dragged.emit(self.mapToView(event.buttonDownPos()).x(), now)
        else:
            self.panned.emit(self.mapToView(event.lastPos()).x() - now)


class InView(pg.GraphicsObject):
    """Fills its view, and paints in pixels."""

    def boundingRect(self) -> QRectF:
        view = self.getViewBox()
        return QRectF() if view is None else QRectF(view.viewRect())

    def viewRangeChanged(self) -> None:
        self.prepareGeometryChange()
        self.update()

    def dataBounds(self, *_: object, **__: object) -> None:
        return None

    def paint(self, painter: QPainter, *_: object) -> None:
        view = self.boundingRect()
        pixels = painter.worldTransform().mapRect(view)
        if view.width() > 0 and pixels.width() >= 1:
            painter.resetTransform()
            self.draw(painter, view, pixels)

    def draw(self, painter: QPainter, view: QRectF, pixels: QRectF) -> None:
        """Paint the part `view`, in the plot's units, on the rectangle `pixels`."""
        raise NotImplementedError


class SeriesItem(InView):
    """A waveform or curve: its range under each pixel, or its very samples when they fit."""

    def __init__(self, colour: str) -> None:
        super().__init__()
        self.pen = pen(colour)
        self.outline: Outline | None = None
        self._first_s, self._step_s = 0.0, 1.0
        self._made_for: object = None
        self._lines = pg.Qt.internals.PrimitiveArray(QLineF, 4)

    def show_outline(self, outline: Outline | None, first_s: float = 0, step_s: float = 1) -> None:
        if outline is not self.outline:
            self.outline, self._first_s, self._step_s = outline, first_s, step_s
            self.update()

    def draw(self, painter: QPainter, view: QRectF, pixels: QRectF) -> None:
        if self.outline is None:
            return
        count = view.width() / self._step_s
        width = round(pixels.width() * painter.device().devicePixelRatioF())
        if self._made_for != (wanted := (self.outline, view, pixels, width)):
            self._made_for = wanted
            lines = self._make_lines(self.outline, view, pixels, width)
            self._lines.resize(len(lines))
            self._lines.ndarray()[:] = lines
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, count < width)
        painter.setPen(self.pen)
        if len(self._lines):
            painter.drawLines(*self._lines.drawargs())
        if count < pixels.width() / 6:
            for x, y in self._lines.ndarray()[:, :2].tolist():
                painter.fillRect(QRectF(x - 1.5, y - 1.5, 3, 3), self.pen.color())

    def _make_lines(self, outline: Outline, view: QRectF, pixels: QRectF, width: int) -> Floats:
        start, end = ((x - self._first_s) / self._step_s for x in (view.left(), view.right()))
        sparse = end - start < width
        margin = 2 if sparse else 0
        places, *extremes = outline.columns(start - margin, end + margin, width + 2 * margin)
        x = pixels.left() + (places - start) * pixels.width() / (end - start)
        y = pixels.bottom() - (np.array(extremes) - view.top()) * (pixels.height() / view.height())
        low, high = y.clip(pixels.top(), pixels.bottom() - 1)
        if sparse:
            lines = np.array([x[:-1], low[:-1], x[1:], low[1:]])
        else:  # each column reaches its neighbour, so that a steep slope has no holes
            lines = np.array([x, low + 0.5, x, high - 0.5])
            lines[1, 1:] = np.where(high[:-1] > low[1:], high[:-1], lines[1, 1:])
            lines[3, 1:] = np.where(low[:-1] < high[1:], low[:-1], lines[3, 1:])
        return np.asarray(lines.T[np.isfinite(lines[1] + lines[3])])


class Shading(InView):
    """Stretches of time. Where many share a pixel, its tint shows how much of it they cover."""

    def __init__(self, colour: str, alpha: float, *, bar: int = 0) -> None:
        """With `bar`, only so many pixels along the bottom are tinted."""
        super().__init__()
        self._colour, self._alpha, self._bar = QColor(colour), alpha, bar
        self.show_spans(np.zeros((0, 2)))

    def show_spans(self, spans_s: Floats) -> None:
        self.spans_s = spans_s
        self.update()

    def draw(self, painter: QPainter, view: QRectF, pixels: QRectF) -> None:
        if self._bar:
            pixels = pixels.adjusted(0, pixels.height() - self._bar, 0, 0)
        paint_spans(painter, self.spans_s, view, pixels, self._colour, self._alpha)


def paint_spans(
    painter: QPainter, spans_s: Floats, view: QRectF, pixels: QRectF, colour: QColor, alpha: float
) -> None:
    """Tint each column of pixels by how much of it some [start, end] rows of seconds cover."""
    if len(spans_s):
        width = round(pixels.width())
        cover = spans.coverage(spans_s, view.left(), view.right(), width)
        strip = (np.sqrt(cover) * alpha * 255).astype(np.uint32) << 24 | np.uint32(
            colour.rgb() & 0xFFFFFF
        )
        painter.drawImage(pixels, QImage(strip.data, width, 1, QImage.Format.Format_ARGB32))


class RegionMarks(InView):
    """A bar along the top for each region, with its label where there is room."""

    def __init__(self) -> None:
        super().__init__()
        self.text_colour, self.paper_colour = QColor(colours.NEUTRAL), QColor("white")
        self.show_regions(())

    def show_regions(self, regions: Sequence[Region]) -> None:
        if regions is not getattr(self, "regions", None):
            self.regions = regions
            self._spans_s = np.array([(r.start_s, r.end_s) for r in regions]).reshape(-1, 2)
            self.update()

    def draw(self, painter: QPainter, view: QRectF, pixels: QRectF) -> None:
        starts, ends = (
            (self._spans_s - view.left()) * pixels.width() / view.width() + pixels.left()
        ).T
        shown = np.flatnonzero((ends >= pixels.left()) & (starts <= pixels.right()))
        _, distinct = np.unique(starts[shown] // 4 if len(shown) > _MOST_LABELS else shown, True)
        free = pixels.left()
        for index in shown[distinct]:
            region = self.regions[index]
            left, right = max(starts[index], pixels.left()), min(ends[index], pixels.right())
            colour = {
                "include": colours.SEGMENT,
                "exclude": colours.NEUTRAL,
                "note": colours.CAUTION,
            }
            height = pixels.height() if region.end_s == region.start_s else 4
            painter.fillRect(
                QRectF(left, pixels.top(), max(right - left, 1.5), height),
                QColor(colour[region.kind]),
            )
            if region.label and not region.proposed and left >= free and len(shown) <= _MOST_LABELS:
                metrics = painter.fontMetrics()
                text = metrics.elidedText(
                    " ".join(region.label.split()), Qt.TextElideMode.ElideRight, 220
                )
                box = QRectF(
                    left, pixels.top() + 4, metrics.horizontalAdvance(text) + 6, metrics.height()
                )
                painter.fillRect(box, self.paper_colour)
                painter.setPen(self.text_colour)
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
                free = box.right() + 2


class DetectionMarks(InView):
    """A bar along the bottom for each detection, named where there is room.

    What is left out is named on its veil. The other kinds may overlap, so their bars are stacked.
    """

    def __init__(self) -> None:
        super().__init__()
        self.text_colour, self.paper_colour = QColor(colours.NEUTRAL), QColor("white")
        self.detections: Sequence[Detection] = ()
        self._groups: dict[tuple[str, str], Floats] = {}

    def show_detections(self, detections: Sequence[Detection]) -> None:
        if detections != self.detections:
            self.detections, groups = detections, defaultdict(list)
            for own in detections:
                groups[own.label, own.treatment].append(own.span_s)
            self._groups = {key: np.array(spans_s) for key, spans_s in groups.items()}
            self.update()

    def draw(self, painter: QPainter, view: QRectF, pixels: QRectF) -> None:
        stacked = [label for label, treatment in self._groups if treatment != "left out"]
        metrics, labels = painter.fontMetrics(), list[tuple[QRectF, str]]()
        for (label, treatment), spans_s in self._groups.items():
            row = stacked.index(label) if label in stacked else 0
            bar = pixels.adjusted(0, pixels.height() - _BAR_HEIGHT + 1, 0, 0)
            bar.translate(0, -row * _BAR_HEIGHT)
            paint_spans(painter, spans_s, view, bar, QColor(colours.TREATMENTS[treatment]), 1)
            box = QRectF(0, pixels.top(), metrics.horizontalAdvance(label) + 6, metrics.height())
            if label in stacked:
                box.moveBottom(pixels.bottom() - len(stacked) * _BAR_HEIGHT)
            shown_s = spans_s[spans.touching(spans_s, view.left(), view.right())][:_MOST_LABELS]
            for start, end in ((shown_s - view.left()) * pixels.width() / view.width()).tolist():
                box.moveLeft(pixels.left() + min(max(start, 0), pixels.width() - box.width()))
                for taken, _ in sorted(labels, key=lambda placed: placed[0].left()):
                    if box.intersects(taken):
                        box.moveLeft(taken.right() + 4)
                if box.left() < pixels.left() + end and box.right() <= pixels.right() + 1:
                    labels.append((QRectF(box), label))
        painter.setPen(self.text_colour)
        for box, label in labels:
            painter.fillRect(box, self.paper_colour)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, label)


class TimeAxis(pg.AxisItem):
    """An axis of clock times, with ticks at round steps."""

    def __init__(self) -> None:
        super().__init__("bottom")

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        return [(time_step_s((high - low) * 90 / max(size, 1)), 0)]

    def tickStrings(self, values: Any, _: float, spacing: float) -> list[str]:
        return [clock(value, max(0, -int(np.floor(np.log10(spacing))))) for value in values]


class FrequencyAxis(pg.AxisItem):
    """An axis of frequencies in Hz, labelled in kHz."""

    def __init__(self) -> None:
        super().__init__("left")

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        least_hz = (high - low) * 28 / max(size, 1)
        return [(next((hz for hz in _STEPS_HZ if hz >= least_hz), _STEPS_HZ[-1]), 0)]

    def tickStrings(self, values: Any, *_: float) -> list[str]:
        return [f"{value / 1000:g}" for value in values]


def region_item(colour: str, alpha: float) -> Any:
    """A tinted stretch of time, with a line at each end."""
    brush = tinted(colour, alpha)
    return pg.LinearRegionItem(brush=brush, hoverBrush=brush, pen=pen(colour), movable=False)
