"""Several questioned voices against the suspects and against each other."""

from forensic_gui.casework.comparing import result_tables
from forensic_gui.casework.comparing.results import Row
from forensic_gui.ui import widgets
from forensic_gui.ui.desk import Desk
from forensic_gui.ui.panels.lazy import LazyPanel
from forensic_gui.ui.tables import Cell, Table


class CrossTablePanel(LazyPanel):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._caption = widgets.label(quiet=True)
        self.tables = [Table("Against the suspects"), Table("Against each other")]
        for table in self.tables:
            table.horizontalHeader().setStretchLastSection(False)
            table.chosen.connect(desk.show_speaker)
        sides = (
            (widgets.column(widgets.label(t.accessibleName(), bold=True), t), 1)
            for t in self.tables
        )
        self.setLayout(widgets.column((widgets.row(*sides), 1), self._caption, margin=6))
        desk.comparison_changed.connect(self.invalidate)

    def fill(self) -> None:
        comparison = self._desk.comparison
        for table in self.tables:
            table.set_stale(self._desk.stale)
        if comparison is None or self._desk.stale:
            self._caption.setText(self._desk.waiting)
            return
        self._caption.setText(
            f"{result_tables.cross_caption(comparison.rankings)} The closest is bold."
        )
        for table, rankings in zip(
            self.tables, result_tables.cross_tables(comparison).values(), strict=False
        ):
            names, rows = result_tables.cross_table(rankings)
            headers = [Cell("Questioned"), Cell("Band"), *(Cell(name, tip=name) for name in names)]
            body = [
                (
                    r.speaker,
                    [Cell(r.name), Cell(str(r.band or "")), *(_cell(c, r.method) for c in cells)],
                )
                for r, cells in zip(rankings, rows, strict=True)
            ]
            table.show_rows(headers, body, [22, 14, *(min(max(len(n) + 3, 10), 24) for n in names)])


def _cell(row: Row | None, method: str) -> Cell:
    return Cell(
        result_tables.cell(row, method),
        0,
        tip="\n".join(caution.text for caution in row.cautions[:8]) if row else "",
        quiet=row is None or row.unreliable(method),
        strong=row is not None and row.rank == 1,
    )
