"""The panels of an open case, and how they answer one another."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QSplitter, QTabWidget, QWidget

from forensic_gui.case.contents import Region
from forensic_gui.case.edits import Owner
from forensic_gui.features.comparison.spectra import Pair
from forensic_gui.ui.comparison.cross_table import CrossTablePanel
from forensic_gui.ui.comparison.ranking import RankingPanel
from forensic_gui.ui.comparison.settings import SettingsPanel
from forensic_gui.ui.comparison.spectra import SpectraPanel
from forensic_gui.ui.diarization.panel import SpeakersPanel
from forensic_gui.ui.likelihood.panel import ValidationPanel
from forensic_gui.ui.phonetics.panel import CHARTS, PhoneticsPanel
from forensic_gui.ui.quality.panel import RecordingPanel
from forensic_gui.ui.sensitivity.panel import SensitivityPanel
from forensic_gui.ui.shell.case_tree import CaseTree
from forensic_gui.ui.shell.controller import ROLES, CaseController
from forensic_gui.ui.shell.log_panel import LogPanel
from forensic_gui.ui.shell.playback import Playback
from forensic_gui.ui.waveform.view import RecordingView
from forensic_gui.ui.widgets.plots import Canvas

_LOWEST_FOR_TWO = 520


def _fill(splitter: QSplitter, *parts: tuple[QWidget, int, int]) -> QSplitter:
    """Each part with its first size, and its share of any more room."""
    for index, (widget, _, stretch) in enumerate(parts):
        splitter.addWidget(widget)
        splitter.setStretchFactor(index, stretch)
    splitter.setSizes([size for _, size, _ in parts])
    splitter.setChildrenCollapsible(False)
    return splitter


class Workspace(QSplitter):
    """The case's list, the two recordings and the settings, above the tabs."""

    def __init__(self, controller: CaseController, playback: Playback) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._controller = controller
        self._menus: dict[QWidget, QMenu] = {}
        self.tree = CaseTree(controller)
        self.views = {role: RecordingView(controller, role, playback) for role in ROLES}
        self.settings = SettingsPanel(controller)
        self.ranking = RankingPanel(controller)
        self.spectra = SpectraPanel(controller)
        self.sensitivity = SensitivityPanel(controller)
        self.phonetics = PhoneticsPanel(controller)
        self.speakers = SpeakersPanel(controller)
        self.validation = ValidationPanel(controller)
        self.cross_table = CrossTablePanel(controller)
        self.recording = RecordingPanel(controller)
        self.log = LogPanel(controller)
        self.tabs = QTabWidget(documentMode=True)
        tabs = {
            "ranking": (self.ranking, "Ranking"),
            "spectra": (self.spectra, "LPC spectra"),
            "sensitivity": (self.sensitivity, "Sensitivity"),
            "phonetics": (self.phonetics, "Phonetics"),
            "validation": (self.validation, "Validation"),
            "speakers": (self.speakers, "Speakers"),
            "recording": (self.recording, "Recording"),
            "log": (self.log, "Log"),
            "cross_table": (self.cross_table, "All questioned voices"),
        }
        for panel, title in tabs.values():
            self.tabs.addTab(panel, title)
        self.tab_ids = list(tabs)

        waves = _fill(
            QSplitter(Qt.Orientation.Vertical), *((v, 200, 1) for v in self.views.values())
        )
        upper = _fill(QSplitter(), (self.tree, 250, 0), (waves, 880, 1), (self.settings, 220, 0))
        _fill(self, (upper, 400, 3), (self.tabs, 270, 2))

        for view in self.views.values():
            view.canvas.segment_picked.connect(partial(self._show_segment, view))
            view.picture_changed.connect(self._forget_segment)
        self.spectra.pair_chosen.connect(self._show_pair)
        self.recording.region_chosen.connect(self._show_region)
        controller.contents_changed.connect(self._offer_cross_table)
        self._ranked = False
        self._alone: bool | None = None
        for signal in (controller.selection_changed, controller.contents_changed):
            signal.connect(self._arrange)
        controller.comparison_changed.connect(self._show_first_ranking)

    @property
    def view(self) -> RecordingView:
        """The one that actions apply to."""
        return self.views[self._controller.active]

    @property
    def alone(self) -> bool:
        """Whether one recording is shown at a time. A low window has no room for two."""
        return self.height() < _LOWEST_FOR_TWO if self._alone is None else self._alone

    def plots(self) -> dict[str, Canvas]:
        """Every plot that can be saved, by the end of its action's id."""
        plots: dict[str, Canvas] = {
            **{f"{role}_waveform": view.canvas for role, view in self.views.items()},
            "segment_spectrum": self.spectra.detail,
            "mean_spectra": self.spectra.means,
            "sensitivity_left": self.sensitivity.charts[0],
            "sensitivity_right": self.sensitivity.charts[1],
        }
        plots.update(zip(CHARTS, self.phonetics.charts, strict=True))
        plots["validation"] = self.validation.chart
        return plots

    def show_alone(self, alone: bool) -> None:
        self._alone = alone
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _arrange(self) -> None:
        for view in self.views.values():
            view.setVisible(view is self.view or not (self.alone and self._controller.shown()))

    def context_menu(self, widget: QWidget) -> QMenu:
        """A widget's right-click menu, which is made at the first request."""
        if widget not in self._menus:
            menu = self._menus[widget] = QMenu(widget)
            widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            widget.customContextMenuRequested.connect(lambda at: menu.popup(widget.mapToGlobal(at)))
        return self._menus[widget]

    def owner_at(self, point: QPoint) -> Owner | None:
        """Whom files dropped at a point on the screen belong to, if the place says so."""
        if self.tree.viewport().rect().contains(at := self.tree.viewport().mapFromGlobal(point)):
            return self.tree.owner_at(at)
        for role, view in self.views.items():
            if view.rect().contains(view.mapFromGlobal(point)):
                return Owner(role)
        return None

    def _show_segment(self, view: RecordingView, index: int) -> None:
        if view.picture is not None:
            self.spectra.show_segment(view.picture, index, view.colour)
            if self.tabs.currentWidget() is self.ranking:
                self.tabs.setCurrentWidget(self.spectra)

    def _forget_segment(self) -> None:
        self.spectra.forget_segment([view.picture for view in self.views.values()])

    def _show_pair(self, pair: Pair) -> None:
        for view, place in zip(self.views.values(), (pair.questioned, pair.suspect), strict=True):
            view.go_to(place.recording, partial(view.canvas.reveal, place.time_s))

    def _show_region(self, region: Region) -> None:
        canvas = self.view.canvas
        canvas.place_cursor(region.start_s)
        canvas.select((region.start_s, region.end_s))
        if not canvas.view_s[0] <= region.start_s <= canvas.view_s[1]:
            canvas.centre_on(region.start_s)

    def _show_first_ranking(self) -> None:
        ranked = bool(self._controller.ranking and self._controller.ranking.rows)
        if ranked and not self._ranked and self.tabs.currentWidget() is self.speakers:
            self.tabs.setCurrentWidget(self.ranking)
        self._ranked = ranked

    def _offer_cross_table(self) -> None:
        several = len(self._controller.contents.speakers("questioned")) > 1
        self.tabs.setTabVisible(self.tabs.indexOf(self.cross_table), several)
