"""What the dialogs share that work on a corpus, outside any case."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QGridLayout, QLayout, QTabWidget, QWidget

from forensic_gui.base.errors import Refusal
from forensic_gui.report.graphs import Graph
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.working import Working
from forensic_gui.ui.widgets.asking import TABLE_FILES, Dialog, ask_target
from forensic_gui.ui.widgets.lazy import LazyPanel
from forensic_gui.ui.widgets.plots import GraphChart
from forensic_gui.ui.widgets.tables import Cell, TableView


class CorpusDialog(Dialog):
    """A dialog that works on a corpus, with choices on the first tab and results on the others."""

    def __init__(self, parent: QWidget, controller: CaseController, title: str) -> None:
        super().__init__(parent, title)
        self.controller, self.working = controller, Working(self, controller)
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
        """Open the dialog, with `about` above the choices."""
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
        """Begin the work that the choices describe, or refuse them."""
        raise NotImplementedError

    def add_page(
        self,
        title: str,
        text: str,
        graphs: Callable[[], Sequence[Graph]],
        rows: Sequence[Sequence[str]],
    ) -> None:
        """Add a tab of results. Its graphs are made when it is first shown."""
        self.tabs.addTab(_Page(title, text, graphs, rows), title.replace("&", "&&"))

    def finish(self, notes: Sequence[str], write: Callable[[Path], None]) -> None:
        """Show the results, and let `write` export them."""
        self._write = write
        self.export.setEnabled(True)
        self.notes.show_lines(list(notes))
        self.tabs.setCurrentIndex(1)

    def _ask_export(self) -> None:
        def chosen(path: Path) -> None:
            if (write := self._write) is not None:
                told = partial(self.controller.informed.emit, f"Wrote {path}")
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
        self.table = TableView(title)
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
