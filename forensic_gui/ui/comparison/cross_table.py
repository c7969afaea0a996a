"""Several questioned voices against the suspects and against each other."""

from collections.abc import Sequence

from PySide6.QtCore import Qt

from forensic_gui.features.comparison import result_tables
from forensic_gui.features.comparison.results import Ranking, Row
from forensic_gui.features.likelihood import wording
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.widgets.lazy import LazyPanel
from forensic_gui.ui.widgets.tables import Cell, TableRow, TableView

_LONGEST_TEXT = 26  # characters: an LR and its status fit, and a long name gives way


class CrossTablePanel(LazyPanel):
    """Two tables of the questioned voices: against the suspects, and against each other."""

    def __init__(self, controller: CaseController) -> None:
        super().__init__()
        self._controller = controller
        self._caption = widgets.label(quiet=True)
        self.tables = [TableView("Against the suspects"), TableView("Against each other")]
        for table in self.tables:
            table.horizontalHeader().setStretchLastSection(False)
            table.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
            table.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height() + 8)
            table.chosen.connect(controller.show_speaker)
        sides = (
            (widgets.column(widgets.label(table.accessibleName(), bold=True), table), share)
            for table, share in zip(self.tables, (2, 1), strict=True)
        )
        self.setLayout(widgets.column((widgets.row(*sides), 1), self._caption, margin=4))
        controller.comparison_changed.connect(self.invalidate)

    def fill(self) -> None:
        comparison = self._controller.comparison
        for table in self.tables:
            table.set_stale(self._controller.stale)
        if comparison is None or not comparison.among_questioned:
            for table in self.tables:
                table.show_rows([], [])
        if comparison is None or self._controller.stale:
            self._caption.setText(self._controller.waiting)
            return
        caption = f"{result_tables.cross_caption(comparison.rankings)} The closest is bold."
        if comparison.framework:
            caption += " Under each figure is its likelihood ratio."
        self._caption.setText(caption)
        for table, rankings in zip(
            self.tables, result_tables.cross_tables(comparison).values(), strict=False
        ):
            names, rows = result_tables.cross_table(rankings)
            headers = [Cell("Questioned"), Cell("Band"), *(Cell(name, tip=name) for name in names)]
            body = [_row(ranking, cells) for ranking, cells in zip(rankings, rows, strict=True)]
            table.show_rows(headers, body)
            table.fit_columns(_LONGEST_TEXT)


def _row(ranking: Ranking, compared: Sequence[Row | None]) -> TableRow:
    name, band = Cell(ranking.name, tip=ranking.name), Cell(str(ranking.band or ""))
    return ranking.speaker, [name, band, *(_cell(row, ranking.method) for row in compared)]


def _cell(row: Row | None, method: str) -> Cell:
    text = result_tables.cell(row, method)
    return Cell(
        f"{text}\nLR {wording.short(row.lr)}" if row and row.lr else text,
        0,
        tip="\n".join(caution.text for caution in row.cautions[:8]) if row else "",
        quiet=row is None or row.unreliable(method),
        strong=row is not None and row.rank == 1,
    )
