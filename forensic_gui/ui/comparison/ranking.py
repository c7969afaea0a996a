"""The suspects in order."""

from collections.abc import Iterator

from PySide6.QtWidgets import QWidget

from forensic_gui.features.comparison import result_tables, summaries
from forensic_gui.features.comparison.results import NOT_AN_IDENTIFICATION, Ranking
from forensic_gui.features.comparison.tuning import moves
from forensic_gui.features.likelihood import wording
from forensic_gui.features.likelihood.results import LikelihoodRatio
from forensic_gui.methods.registry import METHODS
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.widgets.tables import Cell, TableRow, TableView

_BARS = (
    "A longer bar is more alike, on a fixed scale: it is empty at the median of different speakers "
    "in clean speech, and three quarters full at the 90th percentile of the same speaker. It is no "
    "measure of the evidence."
)
_LONGEST_NAME = 30


class RankingPanel(QWidget):
    """The suspects' ranking for the questioned voice on show, with any LRs and cautions."""

    def __init__(self, controller: CaseController) -> None:
        super().__init__()
        self._controller = controller
        self._filled: Ranking | None = None
        self.table = TableView("Ranking", sortable=True)
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        self.table.wrap_last_column()
        self.table.chosen.connect(controller.show_speaker)
        self.notes = widgets.Line()
        """What holds of the ranking as a whole, or of every row."""
        notice = widgets.Line(quiet=True)
        notice.setText(NOT_AN_IDENTIFICATION)
        layout = widgets.column((self.table, 1), self.notes, notice, margin=4)
        layout.setSpacing(2)
        self.setLayout(layout)
        for signal in (
            controller.comparison_changed,
            controller.selection_changed,
            controller.snapshot_changed,
        ):
            signal.connect(self._update)

    def _update(self) -> None:
        controller, ranking = self._controller, self._controller.ranking
        if ranking is not self._filled or ranking is None:
            self._filled = ranking
            shown = ranking or Ranking(0, "", method=controller.contents.analysis.method)
            earlier = controller.tuning.earlier(shown.speaker)
            self.table.show_rows(_headers(shown), _rows(shown, earlier))
            self.table.fit_columns(_LONGEST_NAME)
            self.notes.setText(" ".join(_notes(shown)))
        if self.table.stale != controller.stale:
            self.table.set_stale(controller.stale)
        self.notes.setEnabled(not controller.stale)
        self.table.select(controller.speaker("suspect"))


def _notes(ranking: Ranking) -> Iterator[str]:
    if common := summaries.common_cautions(ranking):
        yield f"For every suspect: {', '.join(common)}."
    if ranking.assessed:  # an LR then has the headline
        yield summaries.headline(ranking).removeprefix(summaries.unsupported(ranking))
    if len(ranking.rows) > 1:
        yield f"{summaries.ratios_text(ranking)}."


def _headers(ranking: Ranking) -> list[Cell]:
    headers = [Cell("Rank"), Cell("Suspect")]
    if ranking.assessed:
        headers.append(Cell("Likelihood ratio", tip=wording.MEANING))
    for name in ranking.methods:
        title = "\n".join(METHODS[name].title.rsplit(" ", 1))
        tip = f"{summaries.column_help(ranking, name)} {_BARS}"
        if name == ranking.method:
            title, tip = f"{title} ★", f"{tip} ★ orders the ranking."
        headers.append(Cell(title, tip=tip))
    return [*headers, Cell("Cautions")]


def _figures(ranking: Ranking, earlier: Ranking | None, name: str) -> Iterator[Cell]:
    """One column. After a change of settings, a distance says how far it moved."""
    method = METHODS[name]
    moved = moves(ranking, earlier, name) if method.distance else {}
    for row in ranking.rows:
        if (value := row.value(name)) is None:
            yield Cell(summaries.figure(None), tip="There is too little speech.", quiet=True)
            continue
        why = [c.text for c in row.cautions if c.defeats(name)][:8]
        about = [f"{value:.6f}", *why]
        if method.distance:
            about.insert(1, f"Frames used: {result_tables.frames_text(row)}")
        yield Cell(
            summaries.figure(value),
            -row.scores[name],  # sorted upwards, every column puts the closest first
            "\n".join(about),
            method.likeness(row.scores[name]),
            moved[row.speaker].change if moved else "",
            quiet=bool(why),
        )


def _ratio_cell(lr: LikelihoodRatio) -> Cell:
    """An LR with its status. It is bold if it has earned the verbal scale."""
    meaning = wording.STATUSES[lr.status] if lr.status else ""
    about = [meaning, *wording.lr_cautions(lr), "The Evidence stage has what it rests on."]
    return Cell(
        wording.short(lr),
        None if lr.log10_lr is None else -lr.log10_lr,
        lr.problem or "\n".join(filter(None, about)),
        caution=bool(lr.problem or lr.flags),
        strong=lr.status in ("tested", "stated"),
    )


def _rows(ranking: Ranking, earlier: Ranking | None) -> list[TableRow]:
    rows: list[TableRow] = []
    common = summaries.common_cautions(ranking)
    columns = (_figures(ranking, earlier, name) for name in ranking.methods)
    for row, *figures in zip(ranking.rows, *columns, strict=True):
        titles = summaries.caution_titles(row, ranking.method, besides=common)
        cautions = Cell(
            titles,
            tip="\n".join(summaries.caution_texts(row)[:10]),
            caution=bool(titles) and row.unreliable(ranking.method),
        )
        cells = [Cell(str(row.rank), row.rank), Cell(row.name, tip=row.name)]
        if ranking.assessed:
            cells.append(_ratio_cell(row.lr or LikelihoodRatio()))
        rows.append((row.speaker, [*cells, *figures, cautions]))
    blanks = [Cell() for _ in _headers(ranking)[2:-1]]  # between the name and the cautions
    for out in ranking.left_out:
        cells = [Cell(), Cell(out.name, quiet=True), *blanks, Cell(out.problem, caution=True)]
        rows.append((out.speaker, cells))
    return rows
