"""LPC spectra: one segment, each speaker's mean, and the nearest pairs of frames."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from forensic_gui.base.arrays import Floats
from forensic_gui.base.words import clock
from forensic_gui.engine.jobs import Lane
from forensic_gui.engine.pictures import Picture
from forensic_gui.features.comparison import spectra
from forensic_gui.features.comparison.spectra import Pair, SegmentSpectrum
from forensic_gui.features.comparison.summaries import figure
from forensic_gui.report import colours
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.latest_job import LatestJob
from forensic_gui.ui.widgets.lazy import LazyPanel
from forensic_gui.ui.widgets.plots import Chart, pen
from forensic_gui.ui.widgets.tables import Cell, TableView

_PAIR_HEADERS = (Cell("Distance"), Cell("Questioned"), Cell("Suspect"), Cell("Recording"))
_INVITATION = "Click a segment for its own"
_MEAN_KEY = (
    "Orange is the questioned voice, and blue the selected suspect, each with a band of one "
    "standard deviation. Grey is another suspect."
)


class DetailSpectrum(QWidget):
    """The LPC spectrum of a clicked segment, or those of a pair of frames."""

    def __init__(self, controller: CaseController) -> None:
        super().__init__()
        self._controller = controller
        self._segment_of: Picture | None = None
        self._asked_of: Picture | None = None
        self._pair: tuple[Pair, Floats, str] | None = None
        self.title, self._key = widgets.Line(bold=True), widgets.Line(quiet=True)
        self.chart = Chart("Segment spectrum", "Frequency (Hz)", "Level (dB)")
        self.setLayout(widgets.column(self.title, (self.chart, 1), self._key, margin=4))
        self._draw_pair()

    def show_segment(self, picture: Picture, index: int, colour: str) -> None:
        def draw(found: SegmentSpectrum) -> None:
            start_s, end_s = picture.segments_s[index]
            self._retitle(
                f"Segment, {clock(start_s, 3)} to {clock(end_s, 3)}",
                "LPC envelope over FFT, after pre-emphasis",
            )
            self._segment_of = picture
            self.chart.curve(found.fft_hz, found.fft_db, pen(colours.NEUTRAL))
            self.chart.curve(found.envelope_hz, found.envelope_db, pen(colour, 2))
            levels_db = found.envelope_db.min() - 20, found.fft_db.max() + 2
            self.chart.plot.setRange(xRange=found.fft_hz[[0, -1]], yRange=levels_db, padding=0)

        self._asked_of = picture
        speech, segments = picture.excerpt.speech, picture.segmentation
        self._controller.runner.submit(
            Lane.DETAIL,
            lambda _: spectra.segment_spectrum(speech, segments, index, picture.settings),
            draw,
            key="segment",
        )

    def forget_segment(self, drawn: list[Picture | None]) -> None:
        """Take down the spectrum of a segment that is no longer on a waveform, or stop its job."""
        if self._asked_of is not None and not any(p is self._asked_of for p in drawn):
            self._asked_of = None
            self._controller.runner.drop("segment")
        if self._segment_of is not None and not any(p is self._segment_of for p in drawn):
            self._draw_pair()

    def show_pair(self, found: spectra.Overview | None, index: int | None = None) -> None:
        """A chosen pair or, unless a segment is on show, the nearest."""
        self._pair = None
        if found and found.pairs:
            title = "A pair of frames" if index else "The nearest frames"
            self._pair = found.pairs[index or 0], found.questioned.frequencies_hz, title
        if index is not None or self._segment_of is None:
            self._draw_pair()

    def _draw_pair(self) -> None:
        if self._pair is None:
            self._retitle("LPC spectrum", _INVITATION)
            return
        pair, frequencies_hz, title = self._pair
        self._retitle(
            f"{title}, at distance {figure(pair.distance)}", f"LPC envelopes. {_INVITATION}"
        )
        self.chart.curve(frequencies_hz, pair.suspect.envelope_db, pen(colours.SUSPECT, 2))
        self.chart.curve(frequencies_hz, pair.questioned.envelope_db, pen(colours.QUESTIONED, 2))
        self.chart.plot.enableAutoRange()

    def _retitle(self, title: str, key: str) -> None:
        self._segment_of = None
        self.title.setText(title)
        self._key.setText(key)
        self.chart.wipe()


class MeanSpectra(LazyPanel):
    """The mean LPC spectra of the questioned voice and the suspects, and their nearest frames.

    `pairs` is the table of those, to be placed elsewhere.
    """

    pair_chosen = Signal(object)

    def __init__(self, controller: CaseController, detail: DetailSpectrum) -> None:
        super().__init__()
        self._controller, self._detail = controller, detail
        self._found: spectra.Overview | None = None
        self._key = widgets.Line(quiet=True)
        self._job = LatestJob(controller, Lane.DETAIL, "Finding spectra", self._key.setText)
        self.chart = Chart("Mean LPC spectra", "Frequency (Hz)", "Level (dB)")
        self.chart.setToolTip(widgets.tooltip(_MEAN_KEY))
        self.pairs = TableView("Nearest pairs of frames")
        self.pairs.chosen.connect(self._choose_pair)
        title = widgets.label(self.chart.accessibleName(), bold=True)
        self.setLayout(widgets.column(title, (self.chart, 1), self._key, margin=4))
        for signal in (controller.comparison_changed, controller.selection_changed):
            signal.connect(self.invalidate)

    def invalidate(self) -> None:
        """The nearest frames can be on show while the mean spectra are not."""
        if any(part.isVisible() for part in (self, self._detail, self.pairs)):
            self.fill()

    def fill(self) -> None:
        controller, ranking = self._controller, self._controller.ranking
        session, chosen = controller.session, controller.speaker("suspect")
        if not self._job.changed(
            controller.comparison, controller.speaker("questioned"), chosen, controller.stale
        ):
            return
        self._found = None
        self.chart.wipe()
        self.pairs.show_rows(_PAIR_HEADERS, [], (12, 14, 14))
        self._detail.show_pair(None)
        self._key.setText(controller.waiting if controller.stale else "")
        if session and ranking and ranking.band and not (controller.stale or ranking.problem):
            contents = controller.contents
            work = partial(spectra.overview, session.speech_store, contents, ranking, chosen)
            self._job.run(work, self._draw)

    def _draw(self, found: spectra.Overview) -> None:
        self._found = found
        for other in found.others:
            self.chart.curve(other.frequencies_hz, other.mean_db, pen(colours.NEUTRAL, alpha=0.6))
        for mean, colour in (
            (found.suspect, colours.SUSPECT),
            (found.questioned, colours.QUESTIONED),
        ):
            if mean is not None:
                x, y = mean.frequencies_hz, mean.mean_db
                self.chart.band(x, y - mean.spread_db, y + mean.spread_db, colour)
                self.chart.curve(x, y, pen(colour, 2))
        self._key.setText("Shaded: ± 1 SD. Grey: other suspects")
        self.pairs.show_rows(_PAIR_HEADERS, list(enumerate(map(_pair_cells, found.pairs))))
        self._detail.show_pair(found)

    def _choose_pair(self, index: int) -> None:
        if self._found is not None:
            self._detail.show_pair(self._found, index)
            self.pair_chosen.emit(self._found.pairs[index])


def _pair_cells(pair: Pair) -> list[Cell]:
    places = (Cell(clock(p.time_s, 3), p.time_s, p.name) for p in (pair.questioned, pair.suspect))
    return [Cell(figure(pair.distance), pair.distance), *places, Cell(pair.suspect.name)]
