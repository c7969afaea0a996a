"""Several questioned voices against the suspects and against each other."""

from forensic_gui.casework import summaries
from forensic_gui.casework.results import Row
from forensic_gui.methods.registry import METHODS
from forensic_gui.ui import widgets
from forensic_gui.ui.desk import Desk
from forensic_gui.ui.panels.lazy import LazyPanel
from forensic_gui.ui.tables import Cell, Table


class CrossTablePanel(LazyPanel):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._caption = widgets.label(quiet=True)
        self.table = Table("Questioned voices")
        self.table.horizontalHeader().setStretchLastSection(False)
        self.table.chosen.connect(desk.show_speaker)
        self.setLayout(widgets.column(self._caption, (self.table, 1), margin=6))
        desk.comparison_changed.connect(self.invalidate)

    def fill(self) -> None:
        comparison = self._desk.comparison
        self.table.set_stale(self._desk.stale)
        if comparison is None or self._desk.stale:
            self._caption.setText("Out of date.")
            return
        method = comparison.analysis.method
        self._caption.setText(
            f"{METHODS[method].title}. Each questioned recording may have its own speaker. Compare "
            "along a row only: the closest suspect is bold, and ! marks an unreliable distance."
        )
        names, rows = summaries.cross_table(comparison)
        suspects = len(names) - len(comparison.rankings)
        headers = [Cell("Questioned"), *(Cell(name, tip=name) for name in names)]
        body = [
            (
                ranking.speaker,
                [Cell(name), *(_cell(r, method, n < suspects) for n, r in enumerate(cells))],
            )
            for ranking, (name, cells) in zip(comparison.rankings, rows, strict=False)
        ]
        self.table.show_rows(
            headers, body, [26, *(min(max(len(name) + 3, 10), 26) for name in names)]
        )


def _cell(row: Row | None, method: str, is_suspect: bool) -> Cell:
    return Cell(
        summaries.cross_cell(row, method),
        0,
        tip="\n".join(caution.text for caution in row.cautions[:8]) if row else "",
        quiet=row is None or row.unreliable,
        strong=is_suspect and row is not None and row.rank == 1,
    )
