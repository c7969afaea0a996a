"""The selected comparison's likelihood ratio, and all that it rests on."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox

from forensic_gui.base.progress import Progress
from forensic_gui.base.words import count
from forensic_gui.case.population import Population
from forensic_gui.engine.jobs import Lane
from forensic_gui.features.likelihood import wording
from forensic_gui.features.likelihood.estimator import estimator_for
from forensic_gui.features.likelihood.graphs import DISTRIBUTIONS, TITLES, validation_graphs
from forensic_gui.features.likelihood.results import LikelihoodRatio
from forensic_gui.features.scoring.lineup import Lineup
from forensic_gui.inference.bounds import RULE
from forensic_gui.inference.validation import UPPER_LIMIT
from forensic_gui.report.graphs import Graph
from forensic_gui.ui import widgets
from forensic_gui.ui.likelihood.controls_page import ControlsPage
from forensic_gui.ui.likelihood.next_step import NextStepButton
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
_STEPS = """
1. The reference population is at least 20 other speakers of the case's sex, each recorded on two \
occasions. The method is validated on them, in this case's conditions.

2. Controls are five or more other people in the case's own conditions, such as other callers on \
the line. They test how well the population fits, and correct the likelihood ratio.

3. Without controls, or your statement that the population fits, a likelihood ratio is only \
indicative. So is one that is not from a neural model."""
_CAUTION = "Caution"


class FactsTable(TableView):
    """Texts in full, each beside its title."""

    def __init__(self, name: str, title_width: int) -> None:
        """The width is in characters."""
        super().__init__(name)
        self._title_width = title_width
        self.horizontalHeader().hide()
        self.wrap_last_column()

    def show_facts(self, facts: Sequence[tuple[str, str]]) -> None:
        rows = [
            (
                number,
                [
                    Cell(
                        title, tip=_EXPLAINED.get(title, ""), caution=title == _CAUTION, quiet=True
                    ),
                    Cell(text),
                ],
            )
            for number, (title, text) in enumerate(facts)
        ]
        self.show_rows([Cell("Title"), Cell("Value")], rows, [self._title_width])


class ValidationPanel(LazyPanel):
    """The selected suspect's LR: its status, controls, population, and validation with graphs."""

    def __init__(self, controller: CaseController) -> None:
        super().__init__()
        self._controller = controller
        self._job = LatestJob(controller, Lane.TASK, "Drawing the validation")
        self._graphs: dict[str, Graph] = {}
        self.title, self.sentence = widgets.heading(), widgets.label()
        for text in (self.title, self.sentence):
            text.setMinimumWidth(1)  # a name may be one long word
        self.next_step = NextStepButton()
        self.status = FactsTable("Status of the likelihood ratio", 15)
        self.controls = ControlsPage()
        self.population = FactsTable("The population", 22)
        self.table = FactsTable("Validation figures", 20)
        self.tabs = widgets.tabs(
            "What the likelihood ratio rests on",
            (self.status, "Status"),
            (self.controls, "Controls"),
            (self.population, "Population"),
            (self.table, "Validation"),
        )
        self.kind = QComboBox()
        self.kind.setAccessibleName("Graph")
        self.kind.addItems([title for title in TITLES if title != DISTRIBUTIONS])
        self.kind.currentIndexChanged.connect(self._draw)
        self.distributions = GraphChart(DISTRIBUTIONS, titled=True)
        self.chart = GraphChart("Validation graph")
        self._charts = widgets.holding(
            widgets.column((self.distributions, 1), self.kind, (self.chart, 1))
        )
        self.splitter = widgets.splitter(
            Qt.Orientation.Horizontal, (self.tabs, 1), (self._charts, 1)
        )
        self.buttons = widgets.row(self.next_step)
        self._steps = widgets.label(_STEPS, quiet=True)
        self.setLayout(
            widgets.column(
                self.title,
                self.sentence,
                widgets.row(self.buttons, None),
                self._steps,
                (self.splitter, 100),
                None,
                margin=10,
            )
        )
        for signal in (controller.comparison_changed, controller.selection_changed):
            signal.connect(self.invalidate)

    def fill(self) -> None:
        controller, row = self._controller, self._controller.row
        session, contents = controller.session, controller.contents
        population = contents.population
        lr, name = (row.lr, row.name) if row else (None, "")
        if population is None:
            title, sentence = "No likelihood ratio yet", _NONE
        elif lr is None:
            title = controller.waiting if controller.stale else "Select a suspect who was compared."
            sentence = ""
        else:
            title = wording.title(lr, name, controller.which_questioned)
            sentence = wording.sentence(lr, name, population.scale)
        self.title.setText(title)
        self.sentence.setText(sentence)
        if not self._job.changed(lr, name, population):
            return
        self._fill_pages(population, lr, name)
        self._arrived([])
        if session is not None and lr is not None and (validation := lr.validation) is not None:

            def work(progress: Progress) -> list[Graph]:
                estimator = estimator_for(Lineup(session.speech_store, contents, progress))
                return validation_graphs(
                    estimator.cross_validation(validation.design, progress), [lr]
                )

            self._job.run(work, self._arrived)

    def _fill_pages(
        self, population: Population | None, lr: LikelihoodRatio | None, suspect: str
    ) -> None:
        self.splitter.setVisible(population is not None)
        self._steps.setVisible(population is None)
        self.next_step.offer_for(lr)
        self.status.show_facts(_status_facts(lr) if lr else [])
        self.population.show_facts(_population_facts(population) if population else [])
        self.table.show_facts(
            wording.validation_facts(lr.validation) if lr and lr.validation else []
        )
        controls = population.controls if population else None
        self.tabs.setTabVisible(self.tabs.indexOf(self.controls), controls is not None)
        if controls:
            self.controls.show_controls(controls, lr or LikelihoodRatio(), suspect)
        title = "Status"
        if lr and (cautions := wording.lr_cautions(lr)):
            title += f" ({count(len(cautions), 'caution')})"
        self.tabs.setTabText(self.tabs.indexOf(self.status), title)

    def _arrived(self, graphs: list[Graph]) -> None:
        self._graphs = {graph.title: graph for graph in graphs}
        self._draw()

    def _draw(self) -> None:
        self.distributions.show_graph(self._graphs.get(DISTRIBUTIONS))
        self.chart.show_graph(self._graphs.get(self.kind.currentText()))


def _status_facts(lr: LikelihoodRatio) -> list[tuple[str, str]]:
    """Its status, bounds and cautions, and then the steps from its score to its value."""
    status, *steps = wording.lr_facts(lr)
    facts = [("Withheld", lr.problem)] if lr.problem else [status]
    if lr.validation:
        supported = f"{wording.bounds_text(lr.validation)}: the most that this population can"
        facts.append(("Bounds", f"{supported} support for the suspect, and against"))
    return facts + [(_CAUTION, text) for text in wording.lr_cautions(lr)] + steps


def _population_facts(population: Population) -> list[tuple[str, str]]:
    return [
        ("Population", str(population)),
        *population.facts(),
        ("Same speaker", population.same),
        ("Different speaker", population.different),
    ]
