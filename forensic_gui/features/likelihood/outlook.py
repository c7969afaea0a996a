"""The best status that the examiner's answers could earn, told before anything is computed."""

from typing import NamedTuple

from forensic_gui.base.words import listed
from forensic_gui.case.population import ASPECTS, Controls
from forensic_gui.features.populations.choosing import PopulationRequest
from forensic_gui.methods.registry import METHODS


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
    doubts = []
    if not METHODS[method].needs_model:
        doubts.append("the method is not neural")
    if request.questioned_origin == "simulated":
        doubts.append("the set in the questioned condition is simulated")
    if not (sessions_vouched or request.separate_sessions):
        doubts.append("nothing says that the sessions are separate occasions")
    if kept:
        sets = 1 if kept.one_set else 2
    else:
        sets = len({request.controls, request.controls_questioned} - {None})
    testable = sets == 2 or (sets == 1 and request.same_conditions)
    if not (testable or request.fit.all_same):
        open_ = [title for name, title in ASPECTS.items() if getattr(request.fit, name) != "same"]
        controls = "the controls cover only one condition" if sets else "there are no controls"
        doubts.append(f"{controls}, and “same” is not answered for {listed(open_)}")
    if doubts:
        return Outlook("indicative", f"no verbal scale, because {'; '.join(doubts)}.")
    if testable:
        return Outlook(
            "tested",
            "the verbal scale, if five or more controls of the case's sex can be used in each "
            "condition. They correct the LR.",
        )
    return Outlook("stated", "the verbal scale, with a sentence that the fit was not tested.")
