"""LPC spectra: one segment, each speaker's mean, and the nearest pairs of frames."""

from functools import partial

from PySide6.QtCore import Signal

from forensic_gui.base.words import clock
from forensic_gui.engine.jobs import Lane
from forensic_gui.engine.pictures import Picture
from forensic_gui.features.comparison import spectra
from forensic_gui.features.comparison.spectra import SegmentSpectrum
from forensic_gui.features.comparison.summaries import figure
from forensic_gui.options.settings import RATE_HZ
from forensic_gui.report import colours
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.latest_job import LatestJob
from forensic_gui.ui.widgets.lazy import LazyPanel
from forensic_gui.ui.widgets.plots import Chart, pen
from forensic_gui.ui.widgets.tables import Cell, TableView

_PAIR_HEADERS = (Cell("Distance"), Cell("Questioned"), Cell("Suspect"), Cell("Recording"))
_INVITATION = "Click a segment on a waveform, or a pair of frames"


class SpectraPanel(LazyPanel):
    """The spectrum of a segment or a pair of frames, the mean spectra, and the nearest pairs."""

    pair_chosen = Signal(object)

    def __init__(self, controller: CaseController) -> None:
        super().__init__()
        self._controller = controller
        self._found: spectra.Overview | None = None
        self._segment_of: Picture | None = None
        self.detail_title, self.mean_title, pairs_title = (
            widgets.Line(bold=True) for _ in range(3)
        )
        self.detail_title.setText(_INVITATION)
        pairs_title.setText("Nearest pairs of frames")
        self._detail_key, self._mean_key = widgets.Line(quiet=True), widgets.Line(quiet=True)
        self._job = LatestJob(controller, Lane.DETAIL, "Finding spectra", self._mean_key.setText)
        self.detail = Chart("Segment spectrum", "Frequency (Hz)", "Level (dB)")
        self.detail.plot.setRange(xRange=(0, RATE_HZ / 2), yRange=(-100, -20))
        self.means = Chart("Mean LPC spectra", "Frequency (Hz)", "Level (dB)")
        self.pairs = TableView("Nearest pairs of frames")
        self.pairs.chosen.connect(self._show_pair)
        self.setLayout(
            widgets.row(
                (widgets.column(self.detail_title, (self.detail, 1), self._detail_key), 5),
                (widgets.column(self.mean_title, (self.means, 1), self._mean_key), 5),
                (widgets.column(pairs_title, (self.pairs, 1)), 4),
                margin=6,
            )
        )
        for signal in (controller.comparison_changed, controller.selection_changed):
            signal.connect(self.invalidate)

    def show_segment(self, picture: Picture, index: int, colour: str) -> None:
        def draw(found: SegmentSpectrum) -> None:
            start_s, end_s = picture.segments_s[index]
            self._retitle(
                f"{picture.recording.name}, {clock(start_s, 3)} to {clock(end_s, 3)}",
                "LPC envelope over the FFT spectrum, both after pre-emphasis",
            )
            self._segment_of = picture
            self.detail.curve(found.fft_hz, found.fft_db, pen(colours.NEUTRAL))
            self.detail.curve(found.envelope_hz, found.envelope_db, pen(colour, 2))
            self.detail.plot.setYRange(found.envelope_db.min() - 20, found.fft_db.max() + 2)

        speech, segments = picture.excerpt.speech, picture.segmentation
        self._controller.runner.submit(
            Lane.DETAIL,
            lambda _: spectra.segment_spectrum(speech, segments, index, picture.settings),
            draw,
            key="segment",
        )

    def forget_segment(self, drawn: list[Picture | None]) -> None:
        """Take down the spectrum of a segment that is no longer on a waveform."""
        if self._segment_of is not None and not any(p is self._segment_of for p in drawn):
            self._retitle(_INVITATION, "")

    def _retitle(self, title: str, key: str) -> None:
        self._segment_of = None
        self.detail_title.setText(title)
        self._detail_key.setText(key)
        self.detail.plot.clear()
        self.detail.plot.enableAutoRange(y=True)

    def fill(self) -> None:
        controller, ranking = self._controller, self._controller.ranking
        session, contents, chosen = (
            controller.session,
            controller.contents,
            controller.speaker("suspect"),
        )
        if not self._job.changed(
            controller.comparison, controller.speaker("questioned"), chosen, controller.stale
        ):
            return
        self._found = None
        self.means.plot.clear()
        self.pairs.show_rows(_PAIR_HEADERS, [], (10, 12, 11))
        self.mean_title.setText("Mean LPC spectra")
        self._mean_key.setText(controller.waiting if controller.stale else "")
        if self._segment_of is None:
            self._retitle(_INVITATION, "")
        if (
            controller.stale
            or session is None
            or ranking is None
            or ranking.problem
            or not ranking.band
        ):
            return
        if row := ranking.row(chosen):
            self.mean_title.setText(f"Mean LPC spectra: questioned and {row.name}")
        self._job.run(
            partial(spectra.overview, session.speech_store, contents, ranking, chosen), self._draw
        )

    def _draw(self, found: spectra.Overview) -> None:
        self._found = found
        for other in found.others:
            self.means.curve(other.frequencies_hz, other.mean_db, pen(colours.NEUTRAL, alpha=0.6))
        for mean, colour in (
            (found.suspect, colours.SUSPECT),
            (found.questioned, colours.QUESTIONED),
        ):
            if mean is not None:
                x, y = mean.frequencies_hz, mean.mean_db
                self.means.band(x, y - mean.spread_db, y + mean.spread_db, colour)
                self.means.curve(x, y, pen(colour, 2))
        self._mean_key.setText(
            "Orange: questioned. Blue: this suspect. Shaded: ± 1 SD. Grey: other suspects"
        )
        rows = [
            (
                index,
                [
                    Cell(figure(pair.distance), pair.distance),
                    *(
                        Cell(clock(p.time_s, 3), p.time_s, p.name)
                        for p in (pair.questioned, pair.suspect)
                    ),
                    Cell(pair.suspect.name),
                ],
            )
            for index, pair in enumerate(found.pairs)
        ]
        self.pairs.show_rows(_PAIR_HEADERS, rows)

    def _show_pair(self, index: int) -> None:
        if self._found is not None:
            pair, x = self._found.pairs[index], self._found.questioned.frequencies_hz
            self._retitle(
                f"A pair of frames at distance {figure(pair.distance)}",
                "LPC envelopes at unit gain. Orange: questioned. Blue: suspect",
            )
            self.detail.curve(x, pair.suspect.envelope_db, pen(colours.SUSPECT, 2))
            self.detail.curve(x, pair.questioned.envelope_db, pen(colours.QUESTIONED, 2))
            self.pair_chosen.emit(pair)
