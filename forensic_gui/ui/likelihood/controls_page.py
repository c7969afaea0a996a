"""The controls' scores, beside the suspect's and the population's."""

from PySide6.QtWidgets import QWidget

from forensic_gui.case.population import Controls
from forensic_gui.features.likelihood import wording
from forensic_gui.features.likelihood.results import ControlScore, LikelihoodRatio
from forensic_gui.ui import widgets
from forensic_gui.ui.widgets.tables import Cell, TableRow, TableView

_NOT_SCORED = "not used: not of the case's sex, or no usable recording"
_SHORT_HEADERS = ("Voice", "v. questioned", "v. suspect", "Note")


class ControlsPage(QWidget):
    """A row for each control. One who is flagged has a mark, and one who is not used is grey."""

    def __init__(self) -> None:
        super().__init__()
        self.table = TableView("Controls' scores")
        self.table.wrap_last_column()
        self.buttons = widgets.row()
        self.setLayout(widgets.column((self.table, 1), widgets.row(self.buttons, None)))

    @property
    def selected(self) -> str | None:
        """The control in the selected row."""
        return next((key for key in self.table.selected_keys() if isinstance(key, str)), None)

    def show_controls(self, controls: Controls, lr: LikelihoodRatio, suspect: str) -> None:
        """The scores to compare with come first, so that they are in view in a low window."""
        header, *texts = wording.controls_table(lr, suspect)
        scores = lr.controls.scores if lr.controls else ()
        of_controls, of_population = texts[1 : 1 + len(scores)], texts[1 + len(scores) :]
        # These rows are known by number, so that none is taken for a control of the same name.
        rows: list[TableRow] = [
            (number, [Cell(text, strong=True) for text in row])
            for number, row in enumerate([*texts[:1], *of_population])
        ]
        by_score = sorted(zip(scores, of_controls, strict=True), key=lambda own: -_highest(own[0]))
        rows += [(control.name, _cells(control, row)) for control, row in by_score]
        if lr.controls:
            scored = {control.name for control in scores}
            rows += [
                (name, [Cell(text, quiet=True) for text in (name, "–", "–", _NOT_SCORED)])
                for name in controls.speakers
                if name not in scored
            ]
        headers = [Cell(text, tip=tip) for text, tip in zip(_SHORT_HEADERS, header, strict=True)]
        self.table.show_rows(headers, rows, [17, 14, 12])


def _highest(control: ControlScore) -> float:
    scores = (control.against_questioned, control.against_suspect)
    return max((score for score in scores if score is not None), default=float("-inf"))


def _cells(control: ControlScore, texts: list[str]) -> list[Cell]:
    *figures, note = texts
    flagged = control.used and bool(note)
    if flagged:
        note += "; still counts"
    unused = not control.used
    return [
        *(Cell(text, quiet=unused) for text in figures),
        Cell(note, caution=flagged, quiet=unused),
    ]
