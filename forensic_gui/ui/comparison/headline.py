"""The outcome in a line or two: the selected suspect's LR or, without one, who is closest."""

from collections import defaultdict

from PySide6.QtWidgets import QWidget

from forensic_gui.base.words import listed
from forensic_gui.engine.demo import is_demo
from forensic_gui.features.comparison import summaries
from forensic_gui.features.comparison.results import Ranking, Row
from forensic_gui.features.likelihood import wording
from forensic_gui.features.likelihood.suspect_checks import CONTRADICTED
from forensic_gui.ui import widgets
from forensic_gui.ui.likelihood.next_step import NextStepButton
from forensic_gui.ui.shell.controller import CaseController

_NO_RATIO = (
    "The order says nothing of whether any suspect is the speaker. That needs a likelihood ratio."
)
_NOTHING_YET = "Add a questioned recording and suspects to see a ranking."


class Headline(QWidget):
    """The outcome, its cautions, and a button for what would make it better."""

    def __init__(self, controller: CaseController) -> None:
        super().__init__()
        self._controller = controller
        self._cautioned: Ranking | None = None
        self._cautions: list[str] = []
        self.title, self.sentence = widgets.heading(), widgets.label()
        for text in (self.title, self.sentence):
            text.setMinimumWidth(1)  # a name may be one long word
        self.warnings = widgets.Banner(most=1)
        self.get_model = widgets.tool_button("Get the neural model…")
        self.get_model.setToolTip("It makes several times fewer errors than the built-in method")
        self.get_ratio = widgets.tool_button("Choose a population…")
        self.next_step = NextStepButton()
        self.buttons = widgets.row()
        layout = widgets.column(
            widgets.row((self.title, 1), self.next_step),
            widgets.row((self.sentence, 1), self.buttons, self.get_ratio, self.get_model),
            self.warnings,
        )
        layout.setSpacing(3)
        self.setLayout(layout)
        for signal in (
            controller.comparison_changed,
            controller.selection_changed,
            controller.snapshot_changed,
        ):
            signal.connect(self._update)

    def _update(self) -> None:
        controller, ranking, row = self._controller, self._controller.ranking, self._controller.row
        comparison, population = controller.comparison, controller.contents.population
        lr = row.lr if row else None
        # While a slider moves, nothing comes or goes, so the plots keep their places.
        ranked = bool(ranking and ranking.rows)
        self.get_model.setVisible(ranked and not (comparison and comparison.model_files))
        self.get_ratio.setVisible(
            ranked and population is None and not is_demo(controller.contents)
        )
        self.next_step.offer_for(lr)
        if ranking and row and lr and population:
            title = wording.title(lr, row.name, controller.which_questioned)
            self.title.setText(summaries.unsupported(ranking) + title)
            # Why an LR is withheld heads the cautions, so the sentence would only repeat it.
            self.sentence.setText(
                "" if lr.problem else wording.sentence(lr, row.name, population.scale)
            )
        else:
            self.title.setText(self._order())
            self.sentence.setText(_NO_RATIO if ranked and population is None else "")
        self._show_cautions(
            ranking or Ranking(0, "", method=controller.contents.analysis.method), row
        )
        self.warnings.setEnabled(not controller.stale)

    def _order(self) -> str:
        controller, ranking = self._controller, self._controller.ranking
        if not controller.shown("questioned") or not controller.shown("suspect"):
            return _NOTHING_YET
        if controller.stale or ranking is None:
            return controller.waiting
        return ": ".join(filter(None, [controller.which_questioned, summaries.headline(ranking)]))

    def _show_cautions(self, ranking: Ranking, row: Row | None) -> None:
        if ranking is not self._cautioned:
            self._cautioned = ranking
            self._cautions = [*summaries.ratio_cautions(ranking), *summaries.warnings(ranking)]
        comparison, withheld = self._controller.comparison, _why_withheld(ranking, row)
        missing = [
            text
            for text in (comparison.missing if comparison else ())
            if not any(text in reason for reason in withheld)
        ]
        self.warnings.show_lines([*missing, *withheld, *self._cautions])


def _why_withheld(ranking: Ranking, selected: Row | None) -> list[str]:
    """Each reason once, with whom it concerns: the selected suspect's, then a contradiction."""
    concerned: dict[str, list[str]] = defaultdict(list)
    for row in ranking.rows:
        if row.lr and row.lr.problem:
            concerned[row.lr.problem].append(row.name)
    own = selected.lr.problem if selected and selected.lr else None
    reasons = sorted(concerned, key=lambda text: (text != own, not text.startswith(CONTRADICTED)))
    return [f"LR withheld for {listed(concerned[text], most=3)}. {text}" for text in reasons]
