"""The suspects in order."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from forensic_gui.casework import summaries
from forensic_gui.casework.results import NOT_AN_IDENTIFICATION, Ranking
from forensic_gui.methods.registry import METHODS
from forensic_gui.ui import widgets
from forensic_gui.ui.desk import Desk
from forensic_gui.ui.tables import Cell, Row, Table

_HEADERS = (
    Cell("Rank"),
    Cell("Suspect"),
    *(Cell(m.title, tip=f"{m.explanation} Smaller is closer.") for m in METHODS.values()),
    Cell("Frames used", tip="The frames that count, of those that the suspect's segments give."),
    Cell("Cautions"),
)


class RankingPanel(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._filled: Ranking | None = None
        self.headline = widgets.Line(bold=True)
        self.warnings = widgets.Banner()
        self.table = Table("Ranking", sortable=True)
        self.table.chosen.connect(desk.show_speaker)
        self.ratios = widgets.Line(quiet=True)
        notice = widgets.Line(quiet=True)
        notice.setText(NOT_AN_IDENTIFICATION)
        self._top = widgets.row((self.headline, 1))
        footer = widgets.row(notice, None, self.ratios)
        self.setLayout(widgets.column(self._top, self.warnings, (self.table, 1), footer, margin=6))
        for signal in (desk.comparison_changed, desk.selection_changed, desk.snapshot_changed):
            signal.connect(self._update)

    def offer(self, *actions: QAction) -> None:
        for action in actions:
            self._top.addWidget(widgets.action_button(action))

    def _update(self) -> None:
        desk, ranking = self._desk, self._desk.ranking
        method = (desk.comparison or desk.contents).analysis.method
        if ranking is not self._filled or ranking is None:
            self._filled = ranking
            self.table.show_rows(_HEADERS, _rows(ranking) if ranking else [], (7, 30, 24, 24, 16))
            self.warnings.show_lines(summaries.warnings(ranking, method) if ranking else [])
            ratios = (
                [f"{m.title} {summaries.ratio_text(ranking, n)}" for n, m in METHODS.items()]
                if ranking and len(ranking.rows) > 1
                else []
            )
            self.ratios.setText(
                f"Runner-up ratio: {', '.join(ratios).replace(' distance', '')}" if ratios else ""
            )
        if self.table.stale != desk.stale:
            self.table.set_stale(desk.stale)
        for part in (self.warnings, self.ratios):
            part.setEnabled(not desk.stale)
        self.table.select(desk.speaker("suspect"))
        if not desk.shown("questioned") or not desk.shown("suspect"):
            self.headline.setText("Add a questioned recording and suspects to see a ranking.")
        elif desk.stale or ranking is None:
            self.headline.setText(
                "Out of date: the ranking for the present case and settings is not ready."
            )
        else:
            self.headline.setText(summaries.headline(ranking, method))


def _rows(ranking: Ranking) -> list[Row]:
    longest = {
        name: max((row.distance(name) for row in ranking.rows), default=0) for name in METHODS
    }
    rows: list[Row] = []
    for row in ranking.rows:
        why = "\n".join(caution.text for caution in row.cautions[:8])
        distances = [
            Cell(
                summaries.figure(distance := row.distance(name)),
                distance,
                tip=why if row.unreliable else f"{distance:.6f}",
                bar=distance / (longest[name] or 1),
                quiet=row.unreliable,
            )
            for name in METHODS
        ]
        frames = Cell(f"{row.frames_used:,} of {row.frames:,}", row.frames)
        cautions = Cell(summaries.caution_titles(row), tip=why, caution=row.unreliable)
        rows.append(
            (
                row.speaker,
                [Cell(str(row.rank), row.rank), Cell(row.name), *distances, frames, cautions],
            )
        )
    for out in ranking.left_out:
        blanks = [Cell()] * (len(METHODS) + 1)
        rows.append(
            (
                out.speaker,
                [Cell(), Cell(out.name, quiet=True), *blanks, Cell(out.problem, caution=True)],
            )
        )
    return rows
