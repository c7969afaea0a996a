"""How the ranking moves with the two thresholds."""

import numpy as np
import pyqtgraph as pg

from forensic_gui.base import colours
from forensic_gui.base.progress import Progress, part
from forensic_gui.casework.compare import Lineup
from forensic_gui.casework.jobs import Lane
from forensic_gui.casework.sensitivity import Sensitivity, sensitivity
from forensic_gui.casework.summaries import figure
from forensic_gui.methods.registry import METHODS
from forensic_gui.ui import widgets
from forensic_gui.ui.desk import Desk
from forensic_gui.ui.panels.lazy import LazyPanel
from forensic_gui.ui.plots import Chart, pen
from forensic_gui.ui.tables import Cell, Row, Table

_CURVES_SHOWN = 12


class SensitivityPanel(LazyPanel):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._asked: object = None
        self._found: Sensitivity | None = None
        self.verdict = widgets.Line(bold=True)
        self._key = widgets.Line(quiet=True)
        self.by_threshold = Chart("Distance by threshold", "Threshold", "Distance")
        self.by_length = Chart("Distance by minimum length", "Minimum length (ms)", "Distance")
        self.table = Table("Rank at each setting")
        self.table.chosen.connect(desk.show_speaker)
        body = widgets.row((self.by_threshold, 3), (self.by_length, 3), (self.table, 5))
        self.setLayout(widgets.column(self.verdict, (body, 1), self._key, margin=6))
        for signal in (desk.comparison_changed, desk.selection_changed):
            signal.connect(self.invalidate)

    def fill(self) -> None:
        desk, ranking = self._desk, self._desk.ranking
        session, contents = desk.session, desk.contents
        if (asked := (ranking, desk.stale)) != self._asked:
            self._asked, self._found = asked, None
            desk.runner.drop("sensitivity")
            self.verdict.setText("There is no ranking to test yet.")
            if session is not None and ranking is not None and ranking.rows and not desk.stale:

                def work(progress: Progress) -> Sensitivity:
                    lineup = Lineup(session.bench, contents, part(progress, 0, 0.02))
                    return sensitivity(lineup, ranking, contents.analysis, progress)

                self.verdict.setText("Ranking at other thresholds…")
                desk.runner.submit(
                    Lane.BACKGROUND,
                    work,
                    self._draw,
                    key="sensitivity",
                    title="Testing sensitivity",
                    cancelled=self._cancelled,
                )
        self._draw(self._found)

    def _cancelled(self) -> None:
        self._asked = None
        self.verdict.setText("Cancelled.")

    def _draw(self, found: Sensitivity | None) -> None:
        self._found = found
        for chart in (self.by_threshold, self.by_length):
            chart.plot.clear()
        if found is None:
            self.table.show_rows((), [])
            self._key.setText("")
            return
        self.verdict.setText(found.verdict())
        self._key.setText(
            f"{METHODS[found.analysis.method].title}. Blue: the selected suspect. Dashed: "
            "the present setting. The table has each rank by threshold and minimum length."
        )
        settings, chosen = found.analysis.settings, self._desk.speaker("suspect")
        speakers = [row.speaker for row in found.current.rows]
        shown = [s for s in speakers[:_CURVES_SHOWN] if s != chosen] + [
            s for s in speakers if s == chosen
        ]
        for chart, x, now, along in (
            (self.by_threshold, found.thresholds, settings.threshold, found.by_threshold),
            (self.by_length, found.min_lengths_ms, settings.min_length_ms, found.by_length),
        ):
            chart.plot.addItem(pg.InfiniteLine(now, pen=pen(colours.THRESHOLD, dashed=True)))
            for speaker in shown:
                colour, width = (colours.SUSPECT, 2) if speaker == chosen else (colours.NEUTRAL, 1)
                chart.curve(
                    np.array(x),
                    np.array(along(speaker)),
                    pen(colour, width),
                    connect="finite",
                    symbol="o",
                    symbolSize=4,
                    symbolPen=None,
                    symbolBrush=colour,
                )
        headers = [
            Cell("Suspect"),
            Cell("Ranks"),
            *(Cell(f"{t:g}\n{m:g} ms") for t, m in found.grid),
        ]
        self.table.show_rows(headers, _rows(found), (20, 8, *[7] * len(found.grid)))
        self.table.select(chosen)


def _rows(found: Sensitivity) -> list[Row]:
    rows: list[Row] = []
    usable = [ranking if found.comparable(ranking) else None for ranking in found.grid.values()]
    for current in found.current.rows:
        cells = [Cell(current.name), Cell(found.rank_range(current.speaker), 0)]
        for ranking in usable:
            if ranking is None or (row := ranking.row(current.speaker)) is None:
                cells.append(Cell("–", 0, "Someone has too few frames.", quiet=True))
            else:
                distance = figure(row.distance(found.analysis.method))
                cells.append(Cell(str(row.rank), 0, f"Distance {distance}", strong=row.rank == 1))
        rows.append((current.speaker, cells))
    return rows
