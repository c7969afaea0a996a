"""A plain waveform that can be played, for choosing a channel or checking an encoding."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QPushButton

from forensic_gui.audio.player import Clip
from forensic_gui.dsp.outline import Outline
from forensic_gui.report import colours
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.playback import Playback
from forensic_gui.ui.waveform.items import SeriesItem, TimeAxis
from forensic_gui.ui.widgets.plots import Canvas, pen


class Strip(Canvas):
    """A plain waveform that plays from where it is clicked."""

    def __init__(self, name: str, playback: Playback, colour: str = colours.NEUTRAL) -> None:
        super().__init__(name)
        self._playback, self._rate_hz, self._started = playback, 1, False
        self.setMinimumHeight(64)
        self.setToolTip("Click to play from there")
        self.plot = self.add_plot(axisItems={"bottom": TimeAxis()})
        self.plot.hideAxis("left")
        self.plot.setMouseEnabled(False, False)
        self.series = SeriesItem(colour)
        self.playhead = pg.InfiniteLine(pen=pen(colours.THRESHOLD, 2))
        self.playhead.hide()
        for item in (self.series, self.playhead):
            self.plot.addItem(item, ignoreBounds=True)

    def play_button(self) -> QPushButton:
        return widgets.button("Play or stop", self._toggle)

    def show_outline(self, outline: Outline | None, rate_hz: int, peak: float = 1) -> None:
        self._stop()
        self._rate_hz = rate_hz
        self.series.show_outline(outline, 0, 1 / rate_hz)
        length_s = max(len(outline.values), 1) / rate_hz if outline else 1
        self.plot.setRange(xRange=(0, length_s), yRange=(-peak, peak), padding=0)

    def show_playhead(self, time_s: float | None) -> None:
        self._started = time_s is not None
        self.playhead.setVisible(time_s is not None)
        self.playhead.setValue(time_s or 0)

    def mousePressEvent(self, event: Any) -> None:
        self._play(self.plot.vb.mapSceneToView(self.mapToScene(event.position().toPoint())).x())

    def keyPressEvent(self, event: Any) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._toggle()
        else:
            event.ignore()

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop()
        super().hideEvent(event)

    def _stop(self) -> None:
        if self._started:
            self._started = False
            self._playback.stop()

    def _toggle(self) -> None:
        if self._started and self._playback.playing:
            self._stop()
        else:
            self._play(0)

    def _play(self, start_s: float) -> None:
        if (outline := self.series.outline) is not None:
            length_s = len(outline.values) / self._rate_hz
            clip = Clip(
                outline.values, self._rate_hz, min(max(start_s, 0), length_s), length_s, tag=self
            )
            self._playback.start(lambda _: [clip])
            self._started = True
