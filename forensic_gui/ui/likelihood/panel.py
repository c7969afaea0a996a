"""The selected comparison's likelihood ratio, and the validation behind it."""

from PySide6.QtWidgets import QComboBox

from forensic_gui.base.progress import Progress
from forensic_gui.engine.jobs import Lane
from forensic_gui.features.likelihood import wording
from forensic_gui.features.likelihood.estimator import estimator_for
from forensic_gui.features.likelihood.graphs import TITLES, validation_graphs
from forensic_gui.features.scoring.lineup import Lineup
from forensic_gui.inference.bounds import RULE
from forensic_gui.inference.validation import UPPER_LIMIT
from forensic_gui.report.graphs import Graph
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.latest_job import LatestJob
from forensic_gui.ui.widgets.lazy import LazyPanel
from forensic_gui.ui.widgets.plots import GraphChart
from forensic_gui.ui.widgets.tables import Cell, TableView

_EXPLAINED = {
    "Cllr": f"The cost of the LRs: 0 is perfect, and 1 is useless. {UPPER_LIMIT}",
    "Cllr-min": "What Cllr would be with perfect calibration.",
    "EER": "The error rate at the threshold where both kinds of error are equally common.",
    "Misleading, same": "The share of same-speaker trials with an LR below 1.",
    "Misleading, different": "The share of different-speaker trials with an LR above 1.",
    "Bounds": RULE,
}
_NONE = (
    "There is no likelihood ratio without a reference population. Choose one that fits the case."
)


class ValidationPanel(LazyPanel):
    """The selected suspect's LR, with the figures and graphs of its validation."""

    def __init__(self, controller: CaseController) -> None:
        super().__init__()
        self._controller = controller
        self._job = LatestJob(controller, Lane.TASK)
        self._graphs: list[Graph] = []
        self.sentence = widgets.label(bold=True)
        self.cautions = widgets.Banner()
        self.table = TableView("Validation figures")
        self.table.horizontalHeader().hide()
        self.kind = QComboBox()
        self.kind.setAccessibleName("Graph")
        self.kind.addItems(TITLES)
        self.kind.currentIndexChanged.connect(self._draw)
        self.chart = GraphChart("Validation graph")
        self.buttons = widgets.row()
        left = widgets.column(
            self.sentence,
            self.cautions,
            (self.table, 100),
            None,
            widgets.row(self.buttons, None, self.kind),
        )
        self.setLayout(widgets.row((left, 3), (self.chart, 2), margin=6))
        for signal in (controller.comparison_changed, controller.selection_changed):
            signal.connect(self.invalidate)

    def fill(self) -> None:
        controller = self._controller
        session, contents = controller.session, controller.contents
        row = (
            controller.ranking.row(controller.speaker("suspect"))
            if controller.ranking and not controller.stale
            else None
        )
        lr = row.lr if row else None
        if contents.population is None:
            self.sentence.setText(_NONE)
        elif row is None or lr is None:
            self.sentence.setText(
                controller.waiting if controller.stale else "Select a suspect who was compared."
            )
        else:
            self.sentence.setText(wording.sentence(lr, row.name, contents.population.scale))
        if not self._job.changed(lr):
            return
        validation = lr.validation if lr else None
        self.cautions.show_lines(wording.lr_cautions(lr) if lr else [])
        facts = wording.validation_facts(validation) if validation else []
        rows = [
            (n, [Cell(n, quiet=True, tip=_EXPLAINED.get(n, n)), Cell(text)]) for n, text in facts
        ]
        self.table.show_rows([Cell("Measure"), Cell("Value")], rows, [20])
        self.table.setVisible(bool(rows))
        self._arrived([])
        if session is not None and lr is not None and validation is not None:

            def work(progress: Progress) -> list[Graph]:
                estimator = estimator_for(Lineup(session.speech_store, contents, progress))
                return validation_graphs(
                    estimator.cross_validation(validation.design, progress), [lr]
                )

            self._job.run(work, self._arrived)

    def _arrived(self, graphs: list[Graph]) -> None:
        self._graphs = graphs
        for part in (self.chart, self.kind):
            part.setVisible(bool(graphs))
        self._draw()

    def _draw(self) -> None:
        self.chart.show_graph(self._graphs[self.kind.currentIndex()] if self._graphs else None)
