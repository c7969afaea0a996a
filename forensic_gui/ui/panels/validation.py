"""The selected comparison's likelihood ratio, and the validation behind it."""

from PySide6.QtWidgets import QComboBox

from forensic_gui.base.progress import Progress
from forensic_gui.casework.comparing.compare import Lineup
from forensic_gui.casework.evidence import wording
from forensic_gui.casework.evidence.graphs import TITLES, validation_graphs
from forensic_gui.casework.jobs import Lane
from forensic_gui.inference.bounds import RULE
from forensic_gui.inference.validation import UPPER_LIMIT
from forensic_gui.report.graphs import Graph
from forensic_gui.ui import widgets
from forensic_gui.ui.desk import Desk
from forensic_gui.ui.inquiry import Inquiry
from forensic_gui.ui.panels.lazy import LazyPanel
from forensic_gui.ui.plots import GraphChart
from forensic_gui.ui.tables import Cell, Table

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
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._inquiry = Inquiry(desk, Lane.DETAIL)
        self._graphs: list[Graph] = []
        self.sentence = widgets.label(bold=True)
        self.cautions = widgets.Banner()
        self.table = Table("Validation figures")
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
        for signal in (desk.comparison_changed, desk.selection_changed):
            signal.connect(self.invalidate)

    def fill(self) -> None:
        desk = self._desk
        session, contents = desk.session, desk.contents
        row = desk.ranking.row(desk.speaker("suspect")) if desk.ranking and not desk.stale else None
        strength = row.strength if row else None
        if contents.population is None:
            self.sentence.setText(_NONE)
        elif row is None or strength is None:
            self.sentence.setText(
                desk.waiting if desk.stale else "Select a suspect who was compared."
            )
        else:
            self.sentence.setText(wording.sentence(strength, row.name, contents.population.scale))
        if not self._inquiry.changed(strength):
            return
        validation = strength.validation if strength else None
        self.cautions.show_lines(wording.cautions(strength) if strength else [])
        facts = wording.validation_facts(validation) if validation else []
        rows = [
            (n, [Cell(n, quiet=True, tip=_EXPLAINED.get(n, n)), Cell(text)]) for n, text in facts
        ]
        self.table.show_rows([Cell("Measure"), Cell("Value")], rows, [20])
        self.table.setVisible(bool(rows))
        self._arrived([])
        if session is not None and strength is not None and validation is not None:

            def work(progress: Progress) -> list[Graph]:
                assessor = Lineup(session.bench, contents, progress).assessor()
                return validation_graphs(
                    assessor.validated(validation.design, progress), [strength]
                )

            self._inquiry.run(work, self._arrived)

    def _arrived(self, graphs: list[Graph]) -> None:
        self._graphs = graphs
        for part in (self.chart, self.kind):
            part.setVisible(bool(graphs))
        self._draw()

    def _draw(self) -> None:
        self.chart.show_graph(self._graphs[self.kind.currentIndex()] if self._graphs else None)
