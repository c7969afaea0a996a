"""The level meters, scrolling waveform and spectrum of a live input."""

import math

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from forensic_gui.base.words import clock, count
from forensic_gui.dsp.outline import Outline
from forensic_gui.features.capture.monitor import SHOWN_S, Live
from forensic_gui.options.settings import RATE_HZ
from forensic_gui.report import colours
from forensic_gui.ui import widgets
from forensic_gui.ui.waveform.items import SeriesItem, Shading, TimeAxis
from forensic_gui.ui.widgets.plots import Canvas, Chart, pen

_QUIETEST_DB = -70
_HOT_DB = -6
_WARNED_S = 4


class Meter(QWidget):
    """A bar for each microphone's peak level."""

    def __init__(self) -> None:
        super().__init__()
        self.peaks_db: list[float] = []
        self.setAccessibleName("Input level")
        self.setMinimumWidth(160)
        self.setFixedHeight(2 * self.fontMetrics().height())

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().base())
            for index, level in enumerate(self.peaks_db):
                height = self.height() / len(self.peaks_db)
                row = QRectF(0, index * height, self.width(), height - 1)
                bar = row.adjusted(0, 0, -self.width() * min(level / _QUIETEST_DB, 1), 0)
                painter.fillRect(
                    bar, QColor(colours.CAUTION if level > _HOT_DB else colours.SEGMENT)
                )
                painter.drawText(
                    row.adjusted(0, 0, -4, 0),
                    Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter,
                    f"{level:.0f} dBFS",
                )


class LivePanel(QWidget):
    """The levels, latest waveform, segments and spectrum of a live input."""

    def __init__(self) -> None:
        super().__init__()
        self.shown = Live()
        self.meter = Meter()
        self.figures = widgets.Line()
        self.warning = widgets.Line(bold=True)
        self.canvas = Canvas("Live waveform")
        self._plot = self.canvas.add_plot(left="Level (FS)", axisItems={"bottom": TimeAxis()})
        self._plot.setMouseEnabled(False, False)
        self._plot.setYRange(-1, 1, padding=0)
        self._plot.setXRange(0, SHOWN_S, padding=0)
        self.segments, self._waveform = Shading(colours.SEGMENT, 0.3), SeriesItem(colours.SUSPECT)
        for item in (self.segments, self._waveform):
            self._plot.addItem(item, ignoreBounds=True)
        self.spectrum = Chart("Live LPC spectrum", "Frequency (Hz)", "Level (dB)")
        self.spectrum.plot.setRange(xRange=(0, RATE_HZ / 2), yRange=(-110, -10), padding=0)
        self._fft = self.spectrum.curve([], [], pen(colours.NEUTRAL))
        self._envelope = self.spectrum.curve([], [], pen(colours.SUSPECT, 2))
        top = widgets.row((self.meter, 2), (self.figures, 2), (self.warning, 2))
        self.setLayout(widgets.column(top, (widgets.row((self.canvas, 2), (self.spectrum, 1)), 1)))
        self.setMinimumHeight(170)

    def show_live(self, live: Live, *, recording: bool) -> None:
        if live is self.shown:
            return
        self.shown = live
        self.meter.peaks_db = [20 * math.log10(max(peak, 1e-5)) for peak in live.peaks]
        self.meter.update()
        state = (
            f"● Recording {clock(live.elapsed_s, 0)}"
            if recording
            else "Checking levels; not recording"
        )
        self.figures.setText(
            f"{state}  ·  net speech {live.net_speech_s:.0f} s" if recording else state
        )
        clipping = live.clipped_at_s is not None and live.elapsed_s - live.clipped_at_s < _WARNED_S
        warnings = []
        if clipping:
            warnings.append("CLIPPING: turn the microphone down")
        if live.dropouts:
            warnings.append(count(live.dropouts, "dropout"))
        self.warning.setText("; ".join(warnings))
        start_s = live.elapsed_s - len(live.samples) / RATE_HZ
        self._waveform.show_outline(Outline(live.samples), start_s, 1 / RATE_HZ)
        self.segments.show_spans(live.segments_s)
        self._plot.setXRange(start_s, start_s + SHOWN_S, padding=0)
        self._plot.vb.updateMatrix()
        if spectrum := live.spectrum:
            self._fft.setData(spectrum.fft_hz, spectrum.fft_db)
            self._envelope.setData(spectrum.envelope_hz, spectrum.envelope_db)
        else:
            self._fft.setData([], [])
            self._envelope.setData([], [])
