"""The button that leads from a doubt about the population to the dialog that can settle it."""

from PySide6.QtWidgets import QPushButton

from forensic_gui.features.likelihood.results import LikelihoodRatio
from forensic_gui.features.likelihood.status import NEITHER_TESTED_NOR_STATED, SESSIONS_UNKNOWN
from forensic_gui.features.likelihood.suspect_checks import CONTRADICTED
from forensic_gui.ui import widgets


class NextStepButton(QPushButton):
    """Names what the population's dialog can do for an LR. It hides if that is nothing."""

    def __init__(self) -> None:
        super().__init__()
        font = self.font()
        font.setBold(True)
        self.setFont(font)
        self.hide()

    def offer_for(self, lr: LikelihoodRatio | None) -> None:
        text, explanation = _next_step(lr) if lr else ("", "")
        self.setText(text)
        self.setToolTip(widgets.tooltip(explanation))
        self.setVisible(bool(text))


def _next_step(lr: LikelihoodRatio) -> tuple[str, str]:
    """The button's text and its explanation, or two empty texts."""
    if lr.problem and lr.problem.startswith(CONTRADICTED):
        return "Add controls or change the population…", lr.problem
    if NEITHER_TESTED_NOR_STATED in lr.indicative:
        return "Add controls or state the fit…", NEITHER_TESTED_NOR_STATED
    if SESSIONS_UNKNOWN in lr.indicative:
        return "Say whether sessions are separate…", SESSIONS_UNKNOWN
    return "", ""
