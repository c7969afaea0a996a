"""Work on a corpus: the variability study, and validating methods."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtWidgets import (
    QCheckBox,
    QDoubleSpinBox,
    QFormLayout,
    QGridLayout,
    QLayout,
    QListWidget,
    QSpinBox,
    QTabWidget,
    QWidget,
)

from forensic_gui.base.errors import Refusal
from forensic_gui.base.files import printable
from forensic_gui.casework.evidence import standalone, wording
from forensic_gui.casework.evidence.graphs import validation_graphs
from forensic_gui.casework.study import showing
from forensic_gui.casework.study.running import LEAST_SPEAKERS, Study, run_study
from forensic_gui.methods.method import LEAST_SPEECH_S
from forensic_gui.methods.registry import BUILT_IN, METHODS
from forensic_gui.report.graphs import Graph
from forensic_gui.ui import widgets
from forensic_gui.ui.desk import Desk
from forensic_gui.ui.dialogs.asking import TABLE_FILES, Dialog, ask_folder, ask_target
from forensic_gui.ui.dialogs.population import CorpusForm, method_box
from forensic_gui.ui.dialogs.working import Working
from forensic_gui.ui.forms import ConditionFields, add_field
from forensic_gui.ui.panels.lazy import LazyPanel
from forensic_gui.ui.plots import GraphChart
from forensic_gui.ui.tables import Cell, Table


class _Experiments(Dialog):
    """Choices on the first tab, and results on the others."""

    def __init__(self, parent: QWidget, desk: Desk, title: str) -> None:
        super().__init__(parent, title)
        self.desk, self.working = desk, Working(self, desk)
        self.tabs, self.notes = QTabWidget(), widgets.Banner()
        self._write: Callable[[Path], None] | None = None
        self.export = widgets.button("Export…", self._ask_export)
        self.export.setEnabled(False)
        self.buttons.addButton(self.export, self.buttons.ButtonRole.ActionRole)
        self.buttons.button(self.buttons.StandardButton.Cancel).setText("Close")
        self.ok.setText("Run")
        self.working.locks += [self.ok]
        self.resize(QSize(1150, 760).boundedTo(self.screen().availableSize() * 0.94))

    def begin(self, about: str, choices: QLayout) -> None:
        page = widgets.column(widgets.label(about), choices, None, margin=8)
        self.tabs.addTab(widgets.scrolling(page), "Choices")
        self.ask(widgets.column((self.tabs, 1), self.notes, self.working), lambda: None)

    def accept(self) -> None:
        self._write = None
        self.export.setEnabled(False)
        self.notes.show_lines([])
        while (page := self.tabs.widget(1)) is not None:
            self.tabs.removeTab(1)
            page.deleteLater()
        try:
            self.start()
        except Refusal as cause:
            self.working.refuse(cause)

    def start(self) -> None:
        raise NotImplementedError

    def add_page(
        self,
        title: str,
        text: str,
        graphs: Callable[[], Sequence[Graph]],
        rows: Sequence[Sequence[str]],
    ) -> None:
        self.tabs.addTab(_Page(title, text, graphs, rows), title)

    def finish(self, notes: Sequence[str], write: Callable[[Path], None]) -> None:
        self._write = write
        self.export.setEnabled(True)
        self.notes.show_lines(list(notes))
        self.tabs.setCurrentIndex(1)

    def _ask_export(self) -> None:
        def chosen(path: Path) -> None:
            if (write := self._write) is not None:
                told = partial(self.desk.informed.emit, f"Wrote {path}")
                self.working.run("Exporting", lambda _: write(path), lambda _: told())

        ask_target(self, "Export", self.windowTitle(), f"PDF (*.pdf);;{TABLE_FILES}", chosen)


class _Page(LazyPanel):
    def __init__(
        self,
        title: str,
        text: str,
        graphs: Callable[[], Sequence[Graph]],
        rows: Sequence[Sequence[str]],
    ) -> None:
        super().__init__()
        self._graphs, self._charts = graphs, QGridLayout()
        self.table = Table(title)
        header, *body = rows or [[]]
        widths = [max(map(len, column)) + 3 for column in zip(*rows, strict=True)]
        self.table.show_rows(
            list(map(Cell, header)), [(r, list(map(Cell, r))) for r in body], widths
        )
        self.setLayout(
            widgets.column(widgets.label(text), (self._charts, 3), (self.table, 2), margin=8)
        )

    def fill(self) -> None:
        for place, graph in enumerate(() if self._charts.count() else self._graphs()):
            self._charts.addWidget(chart := GraphChart(graph.title, titled=True), *divmod(place, 3))
            chart.show_graph(graph)


class StudyDialog(_Experiments):
    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(parent, desk, showing.TITLE)
        self._paths: list[Path] = []
        self.folders = QListWidget()
        self.folders.setMaximumHeight(7 * self.fontMetrics().height())
        self.method = method_box("gmm")
        self.speakers = QSpinBox(minimum=LEAST_SPEAKERS, maximum=1000, value=25)
        form = QFormLayout()
        add_field(form, "Corpus", self.folders, "Several folders join by speaker and file stem.")
        add = widgets.button(
            "Add a folder…", lambda: ask_folder(self, "Choose a corpus", self._add)
        )
        form.addRow("", widgets.row(add, widgets.button("Clear", self._clear), None))
        add_field(form, "Method", self.method, "The paper's own is the GMM score.")
        add_field(form, "Speakers", self.speakers, "How many are drawn at most. The paper has 25.")
        self.begin(
            "The five experiments of the 1998 paper show how microphones, speaking rate and "
            "recording sessions change a method's errors. A corpus has a folder for each "
            "speaker. It needs 45 to 55 s in one session and, for experiments 3 to 5, two more "
            "sessions.",
            form,
        )

    def _add(self, path: Path) -> None:
        self._paths.append(path)
        self.folders.addItem(printable(path))

    def _clear(self) -> None:
        self._paths = []
        self.folders.clear()

    def start(self) -> None:
        if not self._paths:
            raise Refusal("Add the corpus's folder first.")
        analysis, method = self.desk.contents.analysis, self.method.currentData()
        paths, speakers = list(self._paths), self.speakers.value()
        self.working.run(
            "Studying",
            lambda p: run_study(paths, analysis.ordered_by(method), speakers, p),
            self._show,
        )

    def _show(self, study: Study) -> None:
        for finding in study.findings:
            self.add_page(
                f"{finding.number} {finding.title}",
                " ".join(filter(None, [f"In the paper: {finding.paper}", finding.problem])),
                partial(showing.graphs, study, finding) if finding.points else list,
                showing.display_table(finding),
            )
        self.add_page(
            "Method",
            "\n\n".join(showing.method_text(study)),
            list,
            [["Speakers"], *zip(study.speakers)],
        )
        self.finish(study.notes, partial(showing.export_study, study))


class ValidateDialog(_Experiments):
    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(parent, desk, "Validate methods")
        self.form = CorpusForm()
        self.form.questioned.box.setPlaceholderText("Optional")
        self.methods = {name: QCheckBox(method.title) for name, method in METHODS.items()}
        for name in (BUILT_IN, desk.contents.analysis.method):
            self.methods[name].setChecked(True)
        self.form.addRow("Methods", widgets.row(*self.methods.values(), None))
        self.seconds = QDoubleSpinBox(
            decimals=0, minimum=LEAST_SPEECH_S - 1, maximum=600, suffix=" s"
        )
        self.seconds.setSpecialValueText("As recorded")
        self.form.addRow(widgets.label("To simulate on the questioned side", bold=True))
        add_field(
            self.form, "Net speech", self.seconds, "The questioned recordings are cut to this."
        )
        self.simulated = ConditionFields(self.form)
        self.begin(
            f"How good are each method's likelihood ratios on a population? {standalone.METHOD}",
            self.form,
        )

    def start(self) -> None:
        if not (names := [name for name, box in self.methods.items() if box.isChecked()]):
            raise Refusal("Choose at least one method.")
        length_s = self.seconds.value() if self.seconds.value() >= LEAST_SPEECH_S else None
        chosen = self.desk.contents.analysis, self.simulated.condition(), length_s
        work = partial(standalone.validate, self.form.request(), names, *chosen)
        self.working.run("Validating", work, self._show)

    def _show(self, found: standalone.Validations) -> None:
        self.add_page(
            "All methods",
            f"Population {found.population}.",
            lambda: [found.det_graph()],
            found.display_table(),
        )
        for own in found.each:
            facts = [("Measure", "Value"), *wording.validation_facts(own.validation)]
            self.add_page(
                METHODS[own.design.method].title, "", partial(validation_graphs, own), facts
            )
        self.finish(found.notes, partial(standalone.export_validations, found))
