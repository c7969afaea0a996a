"""A case's results as they were stored, whichever version computed them."""

from collections.abc import Sequence

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from forensic_gui.engine.stored_results import StoredResult, results_table
from forensic_gui.ui import widgets
from forensic_gui.ui.widgets.asking import Dialog
from forensic_gui.ui.widgets.tables import Cell, TableView


class StoredResultsDialog(Dialog):
    """The list of results above, and the chosen one below."""

    def __init__(self, parent: QWidget, results: Sequence[StoredResult]) -> None:
        super().__init__(parent, "Stored results")
        self._by_entry = {stored.entry.number: stored for stored in results}
        self.list, self.figures = TableView("Stored results"), TableView("Stored figures")
        self.heading, self.summary = widgets.label(bold=True), QPlainTextEdit(readOnly=True)
        self.summary.setAccessibleName("What the log says")
        header, *rows = results_table(results)
        newest_first = [(int(row[0]), list(map(Cell, row))) for row in reversed(rows)]
        self.list.show_rows(list(map(Cell, header)), newest_first, [10, 26, 22, 9])
        self.list.chosen.connect(self._show)
        self.buttons.setStandardButtons(self.buttons.StandardButton.Close)
        self.resize(1100, 640)
        parts = (self.list, 3), self.heading, (self.figures, 3), (self.summary, 1)
        self.ask(widgets.column(*parts), lambda: None)
        if results:
            self.list.select(results[-1].entry.number)
            self._show(results[-1].entry.number)
        else:
            self.heading.setText("The case has no stored result yet.")

    def _show(self, entry: int) -> None:
        stored = self._by_entry[entry]
        header, *rows = stored.table()
        widths = [min(max(map(len, column)) + 2, 30) for column in zip(header, *rows, strict=True)]
        cells = [(number, list(map(Cell, row))) for number, row in enumerate(rows)]
        self.heading.setText(stored.heading)
        self.figures.show_rows(list(map(Cell, header)), cells, widths[:-1])
        self.summary.setPlainText(stored.entry.summary)
