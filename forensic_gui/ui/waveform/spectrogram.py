"""The spectrogram of what is in view, with the pitch and formant tracks over it."""

from functools import cache
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from forensic_gui.base.arrays import Floats
from forensic_gui.base.words import clock
from forensic_gui.features.phonetics.spectra import Spectrogram
from forensic_gui.features.phonetics.tracks import Tracks
from forensic_gui.options.display import Colours, Display
from forensic_gui.report import colours
from forensic_gui.ui.waveform.items import InView
from forensic_gui.ui.widgets.plots import pen
from forensic_gui.ui.widgets.theme import tinted

PITCH_TOP_HZ = 500
"""Pitch has an axis of its own, from 0 to this or to its tracker's ceiling."""
_MOST_TRACKED_S = 60  # in a wider view, the tracks would hide the spectrogram


def coloured(found: Spectrogram, display: Display, dark: bool) -> QImage:
    """A spectrogram as an image, with its highest frequency at the top."""
    pixels = _colour_table(display.colours, dark)[found.darkness(display)]
    height, width = pixels.shape
    return QImage(pixels.data, width, height, QImage.Format.Format_RGB32).copy()


@cache
def _colour_table(name: Colours, dark: bool) -> np.ndarray:
    """256 colours from quiet to loud. Grey is like ink on paper, or like light on a dark screen."""
    if name == "grey":
        red = green = blue = np.arange(256, dtype=np.uint32)[:: 1 if dark else -1]
    else:
        table = pg.colormap.get(name).getLookupTable(nPts=256, alpha=False)
        red, green, blue = table.astype(np.uint32).T
    return np.asarray(np.uint32(0xFF000000) | red << 16 | green << 8 | blue)


class SpectrogramItem(InView):
    """Draws a spectrogram, with the pitch and formants over it while they can be told apart."""

    def __init__(self) -> None:
        super().__init__()
        self.found: Spectrogram | None = None
        self.tracks: Tracks | None = None
        self.display = Display()
        self.dark = False
        self._image = QImage()

    def show_spectrogram(self, found: Spectrogram | None, image: QImage | None = None) -> None:
        self.found, self._image = found, image or QImage()
        self.update()

    def show_tracks(self, tracks: Tracks | None) -> None:
        self.tracks = tracks
        self.update()

    def draw(self, painter: QPainter, view: QRectF, pixels: QRectF) -> None:
        """Until the new picture arrives, the last one is drawn where it now belongs."""

        def x_of(times_s: Any) -> Floats:
            return np.asarray(
                pixels.left() + (times_s - view.left()) * (pixels.width() / view.width())
            )

        def y_of(hz: Any, low_hz: float = view.top(), band_hz: float = view.height()) -> Floats:
            return np.asarray(pixels.bottom() - (hz - low_hz) * (pixels.height() / band_hz))

        if self.found is not None:
            bins_hz = self.found.bins_hz
            half_bin_hz = (bins_hz[1] - bins_hz[0]) / 2
            left, right = x_of(np.array(self.found.span_s)).tolist()
            top, bottom = y_of(bins_hz[[-1, 0]] + [half_bin_hz, -half_bin_hz]).tolist()
            if right - left < 50 * pixels.width():
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawImage(QRectF(left, top, right - left, bottom - top), self._image)
        if self.tracks is None or view.width() > _MOST_TRACKED_S:
            return
        own = self.tracks.within(view.left(), view.right())
        x, hz = x_of(self.tracks.times_s[own]), self.tracks.hz[own]
        size = 3 if view.width() < 6 and pixels.height() > 120 else 2
        if "formants" in self.display.overlays:
            self._draw_dots(painter, x, y_of(hz[:, 1:]), colours.FORMANT, size)
        if "pitch" in self.display.overlays:
            top_hz = max(PITCH_TOP_HZ, self.tracks.pitch_range_hz[1])
            self._draw_dots(painter, x, y_of(hz[:, :1], 0, top_hz), colours.PITCH, size)
            self._draw_pitch_axis(painter, pixels, top_hz)

    def _draw_dots(self, painter: QPainter, x: Floats, y: Floats, colour: str, size: int) -> None:
        shown = np.isfinite(y)
        places: Any = np.array([np.broadcast_to(x[:, None], y.shape)[shown], y[shown]])
        if self.display.colours != "grey":  # a rim keeps them apart from the colours beneath
            painter.setPen(pen("white", size + 2))
            painter.drawPointsNp(*places)
        painter.setPen(pen(colour, size))
        painter.drawPointsNp(*places)

    def _draw_pitch_axis(self, painter: QPainter, pixels: QRectF, top_hz: float) -> None:
        metrics = painter.fontMetrics()
        roomy = pixels.height() * 100 / top_hz > 1.3 * metrics.height()
        painter.setPen(pen(colours.PITCH if self.dark else colours.SERIES[0]))
        for hz in range(100, int(top_hz), 100 if roomy else 200):
            y, text = pixels.bottom() - hz * pixels.height() / top_hz, f"{hz} Hz"
            width = metrics.horizontalAdvance(text) + 4
            box = QRectF(pixels.right() - width, y - metrics.height() / 2, width, metrics.height())
            painter.fillRect(box, tinted("black" if self.dark else "white", 0.8))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def readout(self, point: QPointF) -> str:
        """The time, frequency and level at a point, and the tracks' values then, as text."""
        level = self.found.level_at(point.x(), point.y()) if self.found else None
        if level is None:
            return ""
        text = f"{clock(point.x(), 3)} · {point.y():.0f} Hz · {level:.0f} dB FS"
        if self.tracks is not None:
            for row in self.tracks.hz[self.tracks.within(point.x() - 0.005, point.x() + 0.005)][:1]:
                values = zip(("pitch", "F1", "F2", "F3"), row, strict=True)
                text += "".join(f" · {name} {hz:.0f} Hz" for name, hz in values if np.isfinite(hz))
        return text
