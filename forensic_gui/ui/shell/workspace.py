"""An open case: the stages and the case's list at the left, and one stage in the rest."""

from PySide6.QtCore import QByteArray, QPoint, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QSplitter, QStackedWidget, QTabWidget, QWidget

from forensic_gui.case.edits import Owner
from forensic_gui.engine.pictures import Picture
from forensic_gui.engine.preferences import Arrangement
from forensic_gui.options.display import Display
from forensic_gui.ui import widgets
from forensic_gui.ui.likelihood.panel import ValidationPanel
from forensic_gui.ui.phonetics.panel import CHARTS, PhoneticsPanel
from forensic_gui.ui.recordings.stage import RecordingsStage
from forensic_gui.ui.reporting.log_panel import LogPanel
from forensic_gui.ui.reporting.stage import ReportPanel
from forensic_gui.ui.shell.case_tree import CaseTree
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.keyboard import takes_tab
from forensic_gui.ui.shell.playback import Playback
from forensic_gui.ui.shell.stage_list import StageList
from forensic_gui.ui.shell.stages import STAGES, StageId
from forensic_gui.ui.shell.waveform_stages import WaveformStages
from forensic_gui.ui.waveform.view import RecordingView
from forensic_gui.ui.widgets.plots import Canvas

_LOWEST_FOR_STATES = 520  # pixels
_SIDEBAR_WIDTHS = (24, 30)  # characters: at the least, and at first


class Workspace(QWidget):
    """Holds every stage's panels, and shows one stage at a time."""

    stage_changed = Signal()

    def __init__(self, controller: CaseController, playback: Playback) -> None:
        super().__init__()
        self._menus: dict[QWidget, QMenu] = {}
        self._moved: dict[str, bytes] = {}
        self.stages, self.tree = StageList(controller), CaseTree(controller)
        self.waveforms = waveforms = WaveformStages(controller, playback)
        self.views = waveforms.views
        self.headline, self.ranking = waveforms.headline, waveforms.ranking
        self.speakers, self.regions = waveforms.speakers, waveforms.regions
        self.recordings = RecordingsStage(controller)
        self.phonetics, self.validation = PhoneticsPanel(controller), ValidationPanel(controller)
        self.report, self.log = ReportPanel(controller), LogPanel(controller)
        self.report_tabs = widgets.tabs(
            "The report and the log", (self.report, "Report"), (self.log, "Audit log")
        )
        self._pages: dict[StageId, QWidget] = {
            "recordings": self.recordings,
            "listen": waveforms,
            "compare": waveforms,
            "phonetics": self.phonetics,
            "evidence": self.validation,
            "report": self.report_tabs,
        }
        self._stack = QStackedWidget()
        for page in dict.fromkeys(self._pages.values()):
            self._stack.addWidget(page)

        least, first = (n * self.fontMetrics().horizontalAdvance("0") for n in _SIDEBAR_WIDTHS)
        sidebar = widgets.holding(widgets.column(self.stages, (self.tree, 1)))
        sidebar.setContentsMargins(0, 4, 0, 0)
        sidebar.setMinimumWidth(least)
        self._columns = widgets.splitter(Qt.Orientation.Horizontal, (sidebar, 0), (self._stack, 1))
        self._columns.setSizes([first, 4 * first])
        self.setLayout(widgets.column(self._columns))
        for name, splitter in self._splitters().items():
            splitter.splitterMoved.connect(lambda *_, name=name: self._remember(name))
        self.stages.currentRowChanged.connect(self._show_stage)
        self.go_to("compare")

    @property
    def stage(self) -> StageId:
        return list(STAGES)[self.stages.currentRow()]

    @property
    def view(self) -> RecordingView:
        """The one that actions apply to."""
        return self.waveforms.view

    @property
    def drawn(self) -> Picture | None:
        """That view's picture, if the stage shows it. What cannot be seen is not marked or cut."""
        return self.view.picture if self._stack.currentWidget() is self.waveforms else None

    @property
    def display(self) -> Display:
        return self.waveforms.spectrum.controls.display

    def go_to(self, stage: StageId) -> None:
        self.stages.setCurrentRow(list(STAGES).index(stage))

    def work_in(self, stage: StageId) -> None:
        """Go to a stage by its key. The arrow keys then move the cursor of its waveform."""
        self.go_to(stage)
        if self.drawn is not None:
            self.view.canvas.setFocus()

    def stage_of(self, panel: QWidget) -> StageId:
        if self.waveforms.listen_tabs.isAncestorOf(panel):
            return "listen"
        holding = (
            s for s, page in self._pages.items() if page is panel or page.isAncestorOf(panel)
        )
        return list(holding)[-1]

    def reveal(self, panel: QWidget) -> None:
        """Go to a panel's stage, and to its tab."""
        for tabs in self._tabs().values():
            if tabs.indexOf(panel) >= 0:
                tabs.setCurrentWidget(panel)
        self.go_to(self.stage_of(panel))
        if self.waveforms.side.isAncestorOf(panel):
            self.waveforms.show_side(True)

    def panes(self) -> list[QWidget]:
        """The parts that F6 goes through."""
        page, own = self._stack.currentWidget(), self.waveforms
        shared = [*own.views.values(), own.settings, own.side, own.result_tabs]
        return [self.stages, self.tree, *(shared if page is own else [page])]

    def _show_stage(self) -> None:
        page = self._pages[self.stage]
        focus = self.window().focusWidget()
        # The page is arranged out of sight. Each plot is then laid out and painted only once.
        page.hide()
        if page is self.waveforms:
            self.waveforms.set_listening(self.stage == "listen")
        self._stack.setCurrentWidget(page)
        page.show()
        # Qt would hand the focus to the next control, which may swallow the one-letter keys.
        if focus is not None and self.isAncestorOf(focus):
            (focus if takes_tab(focus) else self.stages).setFocus()
        self.stage_changed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.stages.set_compact(self.height() < _LOWEST_FOR_STATES)

    def _splitters(self) -> dict[str, QSplitter]:
        return {
            "sidebar": self._columns,
            "waveforms": self.waveforms.waves,
            "side panel": self.waveforms.top,
            "results": self.waveforms.rows,
            "spectra": self.waveforms.bottom,
            "evidence": self.validation.splitter,
            "report": self.report.splitter,
        }

    def _tabs(self) -> dict[str, QTabWidget]:
        return {
            "listen": self.waveforms.listen_tabs,
            "compare": self.waveforms.result_tabs,
            "evidence": self.validation.tabs,
            "report": self.report_tabs,
        }

    def _remember(self, splitter: str) -> None:
        self._moved[splitter] = bytes(self._splitters()[splitter].saveState().data())

    def arrangement(self) -> Arrangement:
        """How it is laid out now."""
        return Arrangement(
            bytes(self.window().saveGeometry().data()),
            self.stage,
            dict(self._moved),
            {"listen": self.waveforms.listen_tabs.currentIndex()},
            self.display,
            self.waveforms.scales.locked,
        )

    def restore(self, arrangement: Arrangement) -> None:
        """Lay it out as it was. Whatever this version does not know is passed over."""
        self.window().restoreGeometry(QByteArray(arrangement.geometry))
        for name, splitter in self._splitters().items():
            if state := arrangement.splitters.get(name):
                self._moved[name] = state
                splitter.restoreState(QByteArray(state))
        for name, tabs in self._tabs().items():
            tabs.setCurrentIndex(arrangement.tabs.get(name, 0))
        self.waveforms.spectrum.controls.show_display(arrangement.display)
        self.waveforms.scales.lock(arrangement.scales_locked, self.view.canvas)
        self.go_to(next((stage for stage in STAGES if stage == arrangement.stage), "compare"))

    def plots(self) -> dict[str, Canvas]:
        """Every plot that can be saved, by the end of its action's id."""
        own = self.waveforms
        return {
            **{f"{role}_waveform": view.canvas for role, view in self.views.items()},
            "selection_spectrum": own.spectrum.chart,
            "segment_spectrum": own.detail.chart,
            "mean_spectra": own.means.chart,
            "sensitivity_left": own.sensitivity.charts[0],
            "sensitivity_right": own.sensitivity.charts[1],
            **dict(zip(CHARTS, self.phonetics.charts, strict=True)),
            "score_distributions": self.validation.distributions,
            "validation": self.validation.chart,
        }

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
        if self.stage == "listen" and not all(view.isVisible() for view in self.views.values()):
            return None  # one waveform fills the window, so a drop on it says nothing
        for role, view in self.views.items():
            if view.isVisible() and view.rect().contains(view.mapFromGlobal(point)):
                return Owner(role)
        return None
