"""The suspects in order."""

from collections import defaultdict
from collections.abc import Iterator

from PySide6.QtWidgets import QWidget

from forensic_gui.base.words import listed
from forensic_gui.features.comparison import result_tables, summaries
from forensic_gui.features.comparison.results import NOT_AN_IDENTIFICATION, Ranking, Row
from forensic_gui.features.likelihood import wording
from forensic_gui.features.likelihood.results import LikelihoodRatio
from forensic_gui.features.likelihood.suspect_checks import CONTRADICTED
from forensic_gui.methods.registry import METHODS
from forensic_gui.ui import widgets
from forensic_gui.ui.likelihood.next_step import NextStepButton
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.widgets.tables import Cell, TableRow, TableView

_NO_RATIO = (
    "The order says nothing of whether any suspect is the speaker. That needs a likelihood ratio."
)
_RATIO_COLUMN = 2


class RankingPanel(QWidget):
    """The suspects' ranking for the questioned voice on show, with any LRs and cautions."""

    def __init__(self, controller: CaseController) -> None:
        super().__init__()
        self._controller = controller
        self._filled: Ranking | None = None
        self._cautions: list[str] = []
        self.headline = widgets.Line(bold=True)
        self.warnings = widgets.Banner(most=2)
        self.table = TableView("Ranking", sortable=True)
        self.table.chosen.connect(controller.show_speaker)
        self.ratios = widgets.Line(quiet=True)
        notice = widgets.Line(quiet=True)
        notice.setText(NOT_AN_IDENTIFICATION)
        self.sentence = widgets.label()
        self.get_model = widgets.tool_button("Get the neural model…")
        self.get_model.setToolTip("It makes several times fewer errors than the built-in method")
        self.get_ratio = widgets.tool_button("Choose a population…")
        self.next_step = NextStepButton()
        self.buttons = widgets.row((self.headline, 1), self.next_step)
        lr_line = widgets.row((self.sentence, 1), self.get_ratio, self.get_model)
        footer = widgets.row(notice, None, self.ratios)
        self.setLayout(
            widgets.column(self.buttons, lr_line, self.warnings, (self.table, 1), footer, margin=6)
        )
        for signal in (
            controller.comparison_changed,
            controller.selection_changed,
            controller.snapshot_changed,
        ):
            signal.connect(self._update)

    def _update(self) -> None:
        controller, ranking = self._controller, self._controller.ranking
        comparison, population = controller.comparison, controller.contents.population
        self.get_model.setVisible(
            bool(comparison and comparison.has_figures and not comparison.model_files)
        )
        row = (
            ranking.row(controller.speaker("suspect")) if ranking and not controller.stale else None
        )
        # Why an LR is withheld heads the cautions, so the sentence would only repeat it.
        self.sentence.setVisible(row is not None and not (row.lr and row.lr.problem))
        self.next_step.offer_for(row.lr if row else None)
        self.get_ratio.setVisible(row is not None and population is None)
        self.sentence.setText(
            wording.sentence(row.lr, row.name, population.scale)
            if row and row.lr and population
            else _NO_RATIO
        )
        shown = ranking or Ranking(0, "", method=controller.contents.analysis.method)
        if ranking is not self._filled or ranking is None:
            self._filled = ranking
            widths = [max(len(METHODS[name].title) + 2, 14) for name in shown.methods]
            if shown.assessed:
                widths.insert(0, 22)
            self.table.show_rows(_headers(shown), _rows(shown), [6, 21, *widths, 13])
            if shown.assessed:
                self.table.widen_to_fit(_RATIO_COLUMN)
            self._cautions = [*summaries.ratio_cautions(shown), *summaries.warnings(shown)]
            self.ratios.setText(summaries.ratios_text(shown) if len(shown.rows) > 1 else "")
        withheld = _why_withheld(shown, row)
        missing = [
            text
            for text in (comparison.missing if comparison else ())
            if not any(text in reason for reason in withheld)
        ]
        self.warnings.show_lines([*missing, *withheld, *self._cautions])
        if self.table.stale != controller.stale:
            self.table.set_stale(controller.stale)
        for part in (self.warnings, self.ratios):
            part.setEnabled(not controller.stale)
        self.table.select(controller.speaker("suspect"))
        if not controller.shown("questioned") or not controller.shown("suspect"):
            self.headline.setText("Add a questioned recording and suspects to see a ranking.")
        elif controller.stale or ranking is None:
            self.headline.setText(controller.waiting)
        elif len(controller.contents.speakers("questioned")) > 1:
            self.headline.setText(f"{ranking.name}: {summaries.headline(ranking)}")
        else:
            self.headline.setText(summaries.headline(ranking))


def _why_withheld(ranking: Ranking, selected: Row | None) -> list[str]:
    """Each reason once, with whom it concerns: the selected suspect's, then a contradiction."""
    concerned: dict[str, list[str]] = defaultdict(list)
    for row in ranking.rows:
        if row.lr and row.lr.problem:
            concerned[row.lr.problem].append(row.name)
    own = selected.lr.problem if selected and selected.lr else None
    reasons = sorted(concerned, key=lambda text: (text != own, not text.startswith(CONTRADICTED)))
    return [f"LR withheld for {listed(concerned[text], most=3)}. {text}" for text in reasons]


def _headers(ranking: Ranking) -> list[Cell]:
    headers = [Cell("Rank"), Cell("Suspect")]
    if ranking.assessed:
        headers.append(Cell("Likelihood ratio", tip=wording.MEANING))
    for name in ranking.methods:
        title, tip = METHODS[name].title, summaries.column_help(ranking, name)
        if name == ranking.method:
            title, tip = f"{title} ★", f"{tip} ★ orders the ranking."
        headers.append(Cell(title, tip=tip))
    frames = "The 1993 method's frames that count, of those that the suspect's segments give."
    return [*headers, Cell("Frames used", tip=frames), Cell("Cautions")]


def _figures(ranking: Ranking, name: str) -> Iterator[Cell]:
    """One column. A distance's bar starts at zero, and a score's at the lowest or at zero."""
    values = [0.0, *(value for row in ranking.rows if (value := row.value(name)) is not None)]
    low, high = min(values), max(values)
    for row in ranking.rows:
        if (value := row.value(name)) is None:
            yield Cell(summaries.figure(None), tip="There is too little speech.", quiet=True)
            continue
        why = "\n".join([c.text for c in row.cautions if c.defeats(name)][:8])
        share = (value - low) / (high - low or 1)
        # Sorted upwards, every column puts the closest first.
        yield Cell(
            summaries.figure(value),
            -row.scores[name],
            why or f"{value:.6f}",
            share,
            quiet=bool(why),
        )


def _ratio(lr: LikelihoodRatio) -> Cell:
    meaning = wording.STATUSES[lr.status] if lr.status else ""
    about = [meaning, *wording.lr_cautions(lr), "The Validation tab has what it rests on."]
    return Cell(
        wording.short(lr),
        None if lr.log10_lr is None else -lr.log10_lr,
        lr.problem or "\n".join(filter(None, about)),
        caution=bool(lr.problem or lr.flags),
        strong=lr.status in ("tested", "stated"),
    )


def _rows(ranking: Ranking) -> list[TableRow]:
    rows: list[TableRow] = []
    columns = (_figures(ranking, name) for name in ranking.methods)
    for row, *figures in zip(ranking.rows, *columns, strict=True):
        cautions = Cell(
            summaries.caution_titles(row, ranking.method),
            tip="\n".join(summaries.caution_texts(row)[:10]),
            caution=row.unreliable(ranking.method),
        )
        frames = Cell(result_tables.frames_text(row), row.frames)
        cells = [Cell(str(row.rank), row.rank), Cell(row.name)]
        if ranking.assessed:
            cells.append(_ratio(row.lr or LikelihoodRatio()))
        rows.append((row.speaker, [*cells, *figures, frames, cautions]))
    blanks = [Cell() for _ in _headers(ranking)[2:-1]]  # between the name and the cautions
    for out in ranking.left_out:
        cells = [Cell(), Cell(out.name, quiet=True), *blanks, Cell(out.problem, caution=True)]
        rows.append((out.speaker, cells))
    return rows
