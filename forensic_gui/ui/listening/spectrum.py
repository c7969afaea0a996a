"""The spectrum and LPC envelope of the selection, above the spectrogram's controls."""

from collections.abc import Callable

import numpy as np

from forensic_gui.base.words import clock
from forensic_gui.dsp.outline import Outline
from forensic_gui.engine.jobs import Lane
from forensic_gui.features.phonetics.spectra import Spectrum
from forensic_gui.report import colours
from forensic_gui.ui import widgets
from forensic_gui.ui.listening.display import DisplayPanel
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.latest_job import LatestJob
from forensic_gui.ui.waveform.view import RecordingView
from forensic_gui.ui.widgets.lazy import LazyPanel
from forensic_gui.ui.widgets.plots import Chart, pen

_SHOWN_DB = 90
_INVITATION = "Click or select, for a spectrum"


class SelectionSpectrumPanel(LazyPanel):
    """Follows the selection or else the cursor, in the band that the spectrogram shows."""

    def __init__(self, controller: CaseController, view: Callable[[], RecordingView]) -> None:
        super().__init__()
        self._view = view
        self.found: Spectrum | None = None
        self._waveform: Outline | None = None
        self.title, self._key = widgets.Line(bold=True), widgets.Line(quiet=True)
        self._job = LatestJob(controller, Lane.DETAIL, tell=self._key.setText)
        self.chart = Chart("Spectrum of the selection", "Frequency (Hz)", "Level (dB FS)")
        self.chart.setMinimumHeight(150)
        self.controls = DisplayPanel()
        self.controls.changed.connect(self.invalidate)
        body = widgets.column(
            self.title,
            (self.chart, 1),
            self._key,
            widgets.label("Spectrogram", bold=True),
            self.controls,
            margin=6,
        )
        self.setLayout(widgets.column(widgets.scrolling(body)))

    def fill(self) -> None:
        view = self._view()
        audio = view.spectrographer.audio if view.picture else None
        span_s = view.canvas.selection or (view.canvas.position_s, view.canvas.position_s)
        band_hz = self.controls.display.band_hz(audio.rate_hz) if audio else None
        waveform = view.picture.waveform if view.picture else None
        self.controls.high.nyquist_hz = view.spectrographer.rate_hz // 2 if audio else 0
        if not self._job.changed(waveform, audio and audio.rate_hz, span_s, band_hz):
            return
        if waveform is not self._waveform:  # the last spectrum is another recording's or channel's
            self._waveform = waveform
            self._wipe()
        if audio is None or band_hz is None or span_s == (0, 0):
            self._wipe()
            return
        self._job.run(
            lambda _: Spectrum.of(audio, span_s, band_hz[1]),
            lambda found: self._draw(found, band_hz, view.colour),
        )

    def _wipe(self) -> None:
        self.found = None
        self.chart.wipe()
        self.title.setText(_INVITATION)
        self._key.setText("")

    def _draw(self, found: Spectrum, band_hz: tuple[float, float], colour: str) -> None:
        self.found = found
        start, end = (clock(time_s, 3) for time_s in found.span_s)
        self.title.setText(f"At {start}" if start == end else f"From {start} to {end}")
        self._key.setText(f"LPC envelope ({found.poles} poles) over the spectrum")
        self.chart.wipe()
        self.chart.curve(found.frequencies_hz, found.level_db, pen(colours.NEUTRAL))
        self.chart.curve(found.frequencies_hz, found.envelope_db, pen(colour, 2), connect="finite")
        top_db = float(np.max(found.level_db)) + 3
        bottom_db = max(float(np.percentile(found.level_db, 2)) - 6, top_db - _SHOWN_DB)
        self.chart.plot.setRange(xRange=band_hz, yRange=(bottom_db, top_db), padding=0)
