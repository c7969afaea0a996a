"""How each change of the settings moved the frames, the distances and the ranks."""

from forensic_gui.features.comparison.results import Ranking
from forensic_gui.features.comparison.summaries import figure
from forensic_gui.features.comparison.tuning import Move, moves
from forensic_gui.methods.registry import METHODS, distance_for
from forensic_gui.options.settings import PARAMETERS, Settings
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.widgets.lazy import LazyPanel
from forensic_gui.ui.widgets.tables import Cell, TableRow, TableView

_INVITATION = "Move a threshold, and each setting that you try gets a column here."
_NOBODY = 0  # no speaker has this id
_ON_THE_RECORD = "Every ranking stays in the log, and the report lists them."
_OFF_THE_RECORD = "The case is read-only, so these rankings are not logged."


class TuningPanel(LazyPanel):
    """A row for each suspect, and a column for each setting that was tried, latest first."""

    def __init__(self, controller: CaseController) -> None:
        super().__init__()
        self._controller = controller
        self._filled: object = None
        self.table = TableView("Settings tried")
        self.table.horizontalHeader().setStretchLastSection(False)
        self.table.chosen.connect(controller.show_speaker)
        self.caption = widgets.Line(quiet=True)
        self.setLayout(widgets.column((self.table, 1), self.caption, margin=4))
        for signal in (controller.comparison_changed, controller.selection_changed):
            signal.connect(self.invalidate)

    def fill(self) -> None:
        controller = self._controller
        steps = [
            (step.analysis.settings, ranking)
            for step in controller.tuning.steps
            if (ranking := step.ranking(controller.speaker("questioned"))) and ranking.rows
        ]
        self.table.set_stale(controller.stale)
        if steps != self._filled:
            self._filled = steps
            self._show(steps)
        self.table.select(controller.speaker("suspect"))

    def _show(self, steps: list[tuple[Settings, Ranking]]) -> None:
        if not steps:
            self.table.show_rows([], [])
            self.caption.setText(_INVITATION)
            return
        latest = steps[-1][1]
        method = distance_for(latest.method)
        headers, frames, columns = [Cell("Suspect")], [Cell("Questioned frames", quiet=True)], []
        for (settings, ranking), before in reversed([*zip(steps, [None, *steps], strict=False)]):
            headers.append(Cell(_title(settings, before and before[0]), tip=settings.describe()))
            gained = ranking.frames - before[1].frames if before else 0
            change = f"{gained:+,}".replace("-", "−") if gained else ""
            frames.append(Cell(f"{ranking.frames:,}", change=change, quiet=True))
            columns.append(moves(ranking, before and before[1], method))
        rows: list[TableRow] = [(_NOBODY, frames)]
        rows += [
            (row.speaker, [Cell(row.name), *(_cell(column.get(row.speaker)) for column in columns)])
            for row in latest.rows
        ]
        self.table.show_rows(headers, rows)
        self.table.fit_columns()
        key = f"Rank and {METHODS[method].phrase}; bold where the rank moved."
        record = _ON_THE_RECORD if self._controller.writable else _OFF_THE_RECORD
        self.caption.setText(f"{key} {record if len(steps) > 1 else _INVITATION}")


def _title(settings: Settings, before: Settings | None) -> str:
    """What was changed or, for the first, the two thresholds."""
    names = settings.differences(before) if before else ("threshold", "min_length_ms")
    lines = [f"{PARAMETERS[n].label} {PARAMETERS[n].show(getattr(settings, n))}" for n in names]
    return "\n".join(lines if len(lines) < 3 else [lines[0], f"and {len(lines) - 1} more"])


def _cell(move: Move | None) -> Cell:
    if move is None:
        return Cell("–", tip="There are too few frames.", quiet=True)
    gained = move.places_gained
    places = f"  {'↑' if gained > 0 else '↓'}{abs(gained)}" if gained else ""
    text = f"{move.rank}.  {figure(move.distance)}"
    return Cell(text, change=move.change + places, strong=bool(gained))
