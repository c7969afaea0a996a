"""Listen and Compare. They share their waveforms, so the place in each recording carries over."""

from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from forensic_gui.case.contents import Region
from forensic_gui.features.comparison.spectra import Pair
from forensic_gui.ui import widgets
from forensic_gui.ui.comparison.cross_table import CrossTablePanel
from forensic_gui.ui.comparison.headline import Headline
from forensic_gui.ui.comparison.ranking import RankingPanel
from forensic_gui.ui.comparison.settings import SettingsPanel
from forensic_gui.ui.comparison.spectra import DetailSpectrum, MeanSpectra
from forensic_gui.ui.comparison.tuning import TuningPanel
from forensic_gui.ui.diarization.panel import SpeakersPanel
from forensic_gui.ui.hearing.panel import HearingPanel
from forensic_gui.ui.listening.spectrum import SelectionSpectrumPanel
from forensic_gui.ui.sensitivity.panel import SensitivityPanel
from forensic_gui.ui.shell.controller import ROLES, CaseController
from forensic_gui.ui.shell.playback import Playback
from forensic_gui.ui.waveform.regions_panel import RegionsPanel
from forensic_gui.ui.waveform.scales import TimeScales
from forensic_gui.ui.waveform.view import RecordingView

_LOWEST, _LOWEST_FOR_TWO = 400, 560  # pixels
_NARROWEST_FOR_SPECTRA = 1180  # pixels, of the window
_SIDE_WIDTH = 39  # characters, at the least
_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


class WaveformStages(QWidget):
    """The waveforms, with each stage's own panels beside and under them."""

    arranged = Signal()

    def __init__(self, controller: CaseController, playback: Playback) -> None:
        super().__init__()
        self._controller = controller
        self.listening = False
        self._side = {True: True, False: True}
        self._spectrogram = {True: True, False: False}
        """Whether each of those two is shown, in Listen and in Compare."""
        self._alone: bool | None = None
        self.views = {role: RecordingView(controller, role, playback) for role in ROLES}
        self.scales = TimeScales([view.canvas for view in self.views.values()])

        self.spectrum = SelectionSpectrumPanel(controller, lambda: self.view)
        self.hearing = HearingPanel(controller, playback)
        self.speakers, self.regions = SpeakersPanel(controller), RegionsPanel(controller)
        self.listen_tabs = widgets.tabs(
            "Panels for listening",
            (self.spectrum, "Spectrum"),
            (self.hearing, "Hearing"),
            (self.speakers, "Speakers"),
            (self.regions, "Regions"),
        )

        self.settings, self.headline = SettingsPanel(controller), Headline(controller)
        self.detail = DetailSpectrum(controller)
        self.means = MeanSpectra(controller, self.detail)
        self.ranking, self.tuning = RankingPanel(controller), TuningPanel(controller)
        self.sensitivity = SensitivityPanel(controller)
        self.cross_table = CrossTablePanel(controller)
        self.result_tabs = widgets.tabs(
            "Results",
            (self.ranking, "Ranking"),
            (self.tuning, "Tuning"),
            (self.means.pairs, "Nearest frames"),
            (self.sensitivity, "Sensitivity"),
            (self.cross_table, "All questioned voices"),
        )
        self.result_buttons = widgets.row()
        self.result_tabs.setCornerWidget(widgets.holding(self.result_buttons))

        self.side = QStackedWidget()
        for page in (self.detail, self.settings.others, self.listen_tabs):
            self.side.addWidget(page)
        self._lay_out()
        self._connect()
        self._arrange()

    def _lay_out(self) -> None:
        self.waves = widgets.splitter(_DOWN, *((view, 1) for view in self.views.values()))
        left = widgets.holding(widgets.column((self.waves, 1), self.settings))
        self.top = widgets.splitter(_ACROSS, (left, 7), (self.side, 2))
        self.bottom = widgets.splitter(_ACROSS, (self.result_tabs, 7), (self.means, 2))
        for part in (self.side, self.means):
            part.setMinimumWidth(_SIDE_WIDTH * self.fontMetrics().horizontalAdvance("0"))
        self.headline.setContentsMargins(10, 2, 6, 0)
        results = widgets.column(self.headline, (self.bottom, 1))
        results.setSpacing(2)
        self.results = widgets.holding(results)
        self.rows = widgets.splitter(_DOWN, (self.top, 11), (self.results, 10))
        self.setLayout(widgets.column(self.rows))

    def _connect(self) -> None:
        for view in self.views.values():
            view.canvas.segment_picked.connect(partial(self._show_segment, view))
            view.picture_changed.connect(self._forget_segment)
            for signal in (
                view.picture_changed,
                view.canvas.cursor_moved,
                view.canvas.selection_changed,
                view.spectrographer.audio_changed,
            ):
                signal.connect(self.spectrum.invalidate)
        self.means.pair_chosen.connect(self._show_pair)
        self.regions.region_chosen.connect(self._show_region)
        for change in (
            self._controller.selection_changed,
            self._controller.contents_changed,
            self.spectrum.controls.changed,
            self.result_tabs.currentChanged,
        ):
            change.connect(self._arrange)
        self.settings.more.toggled.connect(self._show_more)

    @property
    def view(self) -> RecordingView:
        """The one that actions apply to."""
        return self.views[self._controller.active]

    @property
    def alone(self) -> bool:
        """Whether one recording is shown at a time: in Listen, and where two would not fit."""
        low = self.height() < _LOWEST_FOR_TWO if self._alone is None else self._alone
        return self.listening or low

    @property
    def spectrogram_shown(self) -> bool:
        return self._spectrogram[self.listening]

    @property
    def side_shown(self) -> bool:
        return self._side[self.listening]

    def set_listening(self, listening: bool) -> None:
        self.listening = listening
        self._arrange()

    def show_alone(self, alone: bool) -> None:
        self._alone = alone
        self._arrange()

    def show_side(self, shown: bool) -> None:
        self._side[self.listening] = shown
        if not (shown or self.listening):
            self.settings.more.setChecked(False)
        self._arrange()

    def show_spectrogram(self, shown: bool) -> None:
        self._spectrogram[self.listening] = shown
        self._arrange()

    def minimumSizeHint(self) -> QSize:
        """What it needs once a small window has left a recording and the spectra out."""
        return QSize(self.settings.minimumSizeHint().width() + 100, _LOWEST)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.means.invalidate()

    def _show_more(self, shown: bool) -> None:
        """The other settings are in the side panel, so they bring it back."""
        self._side[False] |= shown
        self._arrange()

    def _arrange(self) -> None:
        display = self.spectrum.controls.display if self.spectrogram_shown else None
        for view in self.views.values():
            view.setVisible(view is self.view or not (self.alone and self._controller.shown()))
            view.arrange(display, listening=self.listening)
        for part in (self.settings, self.results):
            part.setVisible(not self.listening)
        beside = self.settings.others if self.settings.more.isChecked() else self.detail
        self.side.setCurrentWidget(self.listen_tabs if self.listening else beside)
        several = len(self._controller.contents.speakers("questioned")) > 1
        self.result_tabs.setTabVisible(self.result_tabs.indexOf(self.cross_table), several)
        # These two need the whole width.
        wide = self.result_tabs.currentWidget() in (self.sensitivity, self.cross_table)
        narrow = self.window().width() < _NARROWEST_FOR_SPECTRA
        self.means.setVisible(not (wide or narrow))
        wanted = self.listening or self.settings.more.isChecked() or not narrow
        self.side.setVisible(wanted and self.side_shown)
        self.spectrum.invalidate()
        self.means.invalidate()
        self.arranged.emit()

    def _show_segment(self, view: RecordingView, index: int) -> None:
        if view.picture is not None:
            self.detail.show_segment(view.picture, index, view.colour)
            self.settings.more.setChecked(False)

    def _forget_segment(self) -> None:
        self.detail.forget_segment([view.picture for view in self.views.values()])

    def _show_pair(self, pair: Pair) -> None:
        self.settings.more.setChecked(False)
        for view, place in zip(self.views.values(), (pair.questioned, pair.suspect), strict=True):
            view.go_to(place.recording, partial(view.canvas.reveal, place.time_s))

    def _show_region(self, region: Region) -> None:
        canvas = self.view.canvas
        canvas.place_cursor(region.start_s)
        canvas.select((region.start_s, region.end_s))
        if not canvas.view_s[0] <= region.start_s <= canvas.view_s[1]:
            canvas.centre_on(region.start_s)
