"""The spectrogram of what is in view, with the pitch and formant tracks over it."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from forensic_gui.base.progress import Progress
from forensic_gui.base.times import Span
from forensic_gui.base.words import clock
from forensic_gui.case.contents import Recording, Speaker
from forensic_gui.dsp.voicing import CELLS_PER_S
from forensic_gui.engine.jobs import Lane
from forensic_gui.engine.pictures import Picture
from forensic_gui.features.phonetics.tracks import Spectrogram, Tracks, tracks_of
from forensic_gui.report import colours
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.latest_job import LatestJob
from forensic_gui.ui.waveform.items import InView
from forensic_gui.ui.widgets.plots import pen
from forensic_gui.ui.widgets.theme import tinted

TOP_HZ = 5000
PITCH_SCALE = 10
"""Pitch is drawn at ten times its height, with an axis of its own."""
_MOST_TRACKED_S = 60


class SpectrogramItem(InView):
    """Draws a spectrogram, with the pitch and formants over it while they can be told apart."""

    def __init__(self) -> None:
        super().__init__()
        self.found: Spectrogram | None = None
        self.tracks: Tracks | None = None
        self.inverted = False
        self._image = QImage()

    def show_spectrogram(
        self, found: Spectrogram | None, darkness: np.ndarray | None = None
    ) -> None:
        self.found = found
        if darkness is not None:
            greys = darkness if self.inverted else 255 - darkness
            height, width = greys.shape
            self._image = QImage(
                greys.data, width, height, width, QImage.Format.Format_Grayscale8
            ).copy()
        self.update()

    def draw(self, painter: QPainter, view: QRectF, pixels: QRectF) -> None:
        """Until the new picture arrives, the last one is drawn where it now belongs."""
        scale = pixels.width() / view.width()
        if self.found is not None:
            start_s, end_s = self.found.span_s
            left = pixels.left() + (start_s - view.left()) * scale
            if (width := (end_s - start_s) * scale) < 50 * pixels.width():
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawImage(QRectF(left, pixels.top(), width, pixels.height()), self._image)
        if self.tracks is not None and view.width() <= _MOST_TRACKED_S:
            own = self.tracks.within(view.left(), view.right())
            x = pixels.left() + ((self.tracks.cells[own] + 0.5) / CELLS_PER_S - view.left()) * scale
            hz, size = self.tracks.hz[own], 3 if view.width() < 6 and pixels.height() > 120 else 2
            for colour, values in (
                (colours.FORMANT, hz[:, 1:]),
                (colours.PITCH, hz[:, :1] * PITCH_SCALE),
            ):
                y = pixels.bottom() - values * (pixels.height() / TOP_HZ)
                shown = np.isfinite(y)
                painter.setPen(pen(colour, size))
                places: Any = np.array([np.broadcast_to(x[:, None], y.shape)[shown], y[shown]])
                painter.drawPointsNp(*places)
            self._draw_pitch_axis(painter, pixels)

    def _draw_pitch_axis(self, painter: QPainter, pixels: QRectF) -> None:
        metrics = painter.fontMetrics()
        for hz in range(100, 500, 100 if pixels.height() > 6 * metrics.height() else 200):
            y, text = pixels.bottom() - hz * PITCH_SCALE * pixels.height() / TOP_HZ, f"{hz} Hz"
            width = metrics.horizontalAdvance(text) + 4
            box = QRectF(pixels.right() - width, y - metrics.height() / 2, width, metrics.height())
            painter.fillRect(box, tinted("black" if self.inverted else "white", 0.8))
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
                text += "".join(f" · {name} {hz:.0f}" for name, hz in values if np.isfinite(hz))
        return text


class Spectrographer:
    """Keeps one view's spectrogram up to date, off the event loop."""

    def __init__(self, controller: CaseController, item: SpectrogramItem) -> None:
        self._controller, self._item = controller, item
        self._drawing = LatestJob(controller, Lane.SPECTROGRAM)
        self._tracking = LatestJob(controller, Lane.TRACKS, "Tracking pitch and formants")
        self._sound: object = None

    def update(self, picture: Picture | None, band: str, span_s: Span, columns: int) -> None:
        controller, item = self._controller, self._item
        if picture is None or not band or controller.session is None:
            self._sound = None
            self._drawing.changed()
            self._tracking.changed()
            return
        speech, speech_store, contents = (
            picture.excerpt.speech,
            controller.session.speech_store,
            controller.contents,
        )
        if (sound := (picture.excerpt.source.sha256, picture.excerpt.number)) != self._sound:
            self._sound = sound
            item.show_spectrogram(None)

        def draw(_: Progress) -> tuple[Spectrogram, np.ndarray]:
            found = Spectrogram.of(speech, span_s, max(columns, 1), band)
            return found, found.darkness()

        def tracked(tracks: Tracks | None) -> None:
            item.tracks = tracks
            item.update()

        if self._drawing.changed(sound, band, span_s, columns, item.inverted):
            self._drawing.run(draw, lambda made: item.show_spectrogram(*made))
        own = contents.get(Recording, picture.recording.id)
        tracking = contents.get(Speaker, own.speaker).tracking
        if self._tracking.changed(speech, tracking, contents.corrections(own.id)):
            tracked(None)
            self._tracking.run(partial(tracks_of, speech_store, contents, own), tracked)
