"""How a method's ranking moves: with the two thresholds, or with which speech is used."""

from functools import partial

from PySide6.QtWidgets import QComboBox

from forensic_gui.base.words import span_of
from forensic_gui.engine.jobs import Lane
from forensic_gui.features.comparison.summaries import figure
from forensic_gui.features.sensitivity.blocks import Blocks, Outcome
from forensic_gui.features.sensitivity.graphs import block_graphs, threshold_graphs
from forensic_gui.features.sensitivity.kind import SENSITIVITY, SensitivityResult, sensitivity_of
from forensic_gui.features.sensitivity.thresholds import ThresholdGrid
from forensic_gui.methods.registry import METHODS
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.latest_job import LatestJob
from forensic_gui.ui.widgets.lazy import LazyPanel
from forensic_gui.ui.widgets.plots import GraphChart
from forensic_gui.ui.widgets.tables import Cell, TableRow, TableView


class SensitivityPanel(LazyPanel):
    """Graphs and a table of how far one method's ranking holds."""

    def __init__(self, controller: CaseController) -> None:
        super().__init__()
        self._controller = controller
        self._found: ThresholdGrid | Blocks | None = None
        self._wanted: str | None = None
        self.method = QComboBox()
        self.method.setAccessibleName("Method to test")
        self.method.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.method.activated.connect(self._choose)
        self.verdict = widgets.Line(bold=True)
        self._job = LatestJob(
            controller, Lane.BACKGROUND, "Testing sensitivity", self.verdict.setText
        )
        self._key = widgets.Line(quiet=True)
        self.charts = GraphChart("Sensitivity, left"), GraphChart("Sensitivity, right")
        self.table = TableView("Ranks")
        self.table.chosen.connect(controller.show_speaker)
        top = widgets.row((self.verdict, 1), self.method)
        body = widgets.row(*((chart, 3) for chart in self.charts), (self.table, 5))
        self.setLayout(widgets.column(top, (body, 1), self._key, margin=4))
        for signal in (controller.comparison_changed, controller.selection_changed):
            signal.connect(self.invalidate)

    def _choose(self) -> None:
        self._wanted = self.method.currentData()
        self.fill()

    def fill(self) -> None:
        controller, ranking = self._controller, self._controller.ranking
        session, contents = controller.session, controller.contents
        if self._job.changed(
            controller.comparison, controller.speaker("questioned"), controller.stale, self._wanted
        ):
            self._found = None
            self.verdict.setText(
                controller.waiting if controller.stale else "There is no ranking to test yet."
            )
            if (
                session is not None
                and ranking is not None
                and ranking.rows
                and not controller.stale
            ):
                method = self._wanted if self._wanted in ranking.methods else ranking.method
                self.method.clear()
                for name in ranking.methods:
                    self.method.addItem(METHODS[name].title, name)
                self.method.setCurrentIndex(self.method.findData(method))

                work = partial(sensitivity_of, session.speech_store, contents, ranking, method)

                self.verdict.setText("Ranking again…")
                self._job.run(work, self._arrived)
        self._draw(self._found)

    def _arrived(self, result: SensitivityResult) -> None:
        self._controller.record(SENSITIVITY, result)
        self._draw(result.test)

    def _draw(self, found: ThresholdGrid | Blocks | None) -> None:
        self._found, chosen = found, self._controller.speaker("suspect")
        if isinstance(found, ThresholdGrid):
            graphs = threshold_graphs(found, chosen)
            key = (
                "Dashed: the present setting. The table has each rank by threshold and minimum "
                "length."
            )
            headers = [Cell("Ranks"), *(Cell(f"{t:g}\n{m:g} ms") for t, m in found.grid)]
            rows, widths = _by_setting(found), [8, *[7] * len(found.grid)]
        elif found is not None:
            graphs = block_graphs(found, chosen)
            key = "The thresholds do not move this method. The table has each rank by block, and "
            key += "with each known recording alone."
            cuts = found.suspects[0].blocks
            headers = [Cell("Rank"), *(Cell(str(n), tip=o.label) for n, o in enumerate(cuts, 1))]
            headers.append(Cell("By recording"))
            rows, widths = _by_block(found), [7, *[4] * len(cuts)]
        else:
            for chart in self.charts:
                chart.show_graph(None)
            self.table.show_rows((), [])
            self._key.setText("")
            return
        self.verdict.setText(found.verdict())
        self._key.setText(f"Blue: the selected suspect. {key}")
        for chart, graph in zip(self.charts, graphs, strict=True):
            chart.show_graph(graph)
        self.table.show_rows([Cell("Suspect"), *headers], rows, [20, *widths])
        self.table.select(chosen)


def _by_setting(found: ThresholdGrid) -> list[TableRow]:
    rows: list[TableRow] = []
    usable = [found.comparable.get(setting) for setting in found.grid]
    for current in found.current.rows:
        cells = [Cell(current.name), Cell(span_of(found.ranks(current.speaker)), 0)]
        for point in usable:
            if point is None:
                cells.append(Cell("–", 0, "Someone has too few frames.", quiet=True))
            else:
                row = point.by_speaker[current.speaker]
                distance = figure(row.distance)
                cells.append(Cell(str(row.rank), 0, f"Distance {distance}", strong=row.rank == 1))
        rows.append((current.speaker, cells))
    return rows


def _by_block(found: Blocks) -> list[TableRow]:
    def told(outcome: Outcome) -> str:
        return f"{outcome.label}: rank {outcome.rank}, score {figure(outcome.score)}"

    return [
        (
            s.speaker,
            [
                Cell(s.name),
                *(Cell(str(o.rank), 0, told(o), strong=o.rank == 1) for o in (s.whole, *s.blocks)),
                Cell(s.ranks(s.recordings), 0, "\n".join(map(told, s.recordings))),
            ],
        )
        for s in found.suspects
    ]
