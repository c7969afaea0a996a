"""The best status that the examiner's answers could earn, told before anything is computed."""

from typing import NamedTuple

from forensic_gui.base.words import listed
from forensic_gui.case.population import ASPECTS, Controls, FitStatement
from forensic_gui.features.likelihood import status
from forensic_gui.features.likelihood.controls import covers_both_conditions
from forensic_gui.features.populations.choosing import PopulationRequest

_IN_BRIEF = {
    status.NOT_NEURAL: "the method is not neural",
    status.QUESTIONED_SET_SIMULATED: "the set in the questioned condition is simulated",
    status.SESSIONS_UNKNOWN: "nothing says that the sessions are separate occasions",
}
_EARNS = {
    "tested": "the verbal scale, if five or more controls of the case's sex can be used in each "
    "condition. They correct the LR.",
    "stated": "the verbal scale, with a sentence that the fit was not tested.",
}


class Outlook(NamedTuple):
    """The most that an LR can be. The audio may always show that it is less."""

    status: str
    reason: str

    def __str__(self) -> str:
        return f"At most {self.status}: {self.reason}"


def outlook(
    request: PopulationRequest, method: str, sessions_vouched: bool, kept: Controls | None
) -> Outlook:
    """`sessions_vouched` is whether a table or the library says that sessions are separate.

    `kept` are the case's controls, if the request keeps them.
    """
    if kept:
        sets = 1 if kept.one_set else 2
    else:
        sets = len({request.controls, request.controls_questioned} - {None})
    testable = covers_both_conditions(sets, same_conditions=request.same_conditions)
    doubts = status.doubts_from_answers(
        method,
        set_simulated=request.questioned_origin == "simulated",
        sessions_vouched=sessions_vouched or request.separate_sessions,
    )
    doubts = status.with_doubt_on_fit(doubts, tested=testable, stated=request.fit.all_same)
    best = status.earned_status(doubts, tested=testable)
    if best != "indicative":
        return Outlook(best, _EARNS[best])
    in_brief = _IN_BRIEF | {status.NEITHER_TESTED_NOR_STATED: _what_is_open(request.fit, sets)}
    reasons = [brief for doubt, brief in in_brief.items() if doubt in doubts]
    return Outlook(best, f"no verbal scale, because {'; '.join(reasons)}.")


def _what_is_open(fit: FitStatement, sets: int) -> str:
    aspects = [title for name, title in ASPECTS.items() if getattr(fit, name) != "same"]
    controls = "the controls cover only one condition" if sets else "there are no controls"
    return f"{controls}, and “same” is not answered for {listed(aspects)}"
