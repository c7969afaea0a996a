"""Giving the demo its synthetic population and controls, from the window."""

from collections.abc import Callable

from forensic_gui.base.progress import Progress
from forensic_gui.engine.demo import is_demo
from forensic_gui.engine.session import Session
from forensic_gui.ui.shell.controller import CaseController

_KEY = "demo population"


def offers_demo_population(controller: CaseController) -> bool:
    """Whether the demo is open without a population, and none is on its way."""
    return (
        controller.writable
        and controller.contents.population is None
        and controller.runner.job(_KEY) is None
        and is_demo(controller.contents)
    )


def add_demo_population(
    controller: CaseController, done: Callable[[], object] = lambda: None
) -> None:
    """Synthesise and adopt them off the event loop. The comparison then gives its LRs."""

    def work(session: Session, progress: Progress) -> None:
        from forensic_gui.features.demo.population import add_population  # slow to load

        add_population(session, progress)

    def added(_: None) -> None:
        controller.informed.emit("Added a synthetic population and synthetic controls.")
        done()

    if offers_demo_population(controller):
        controller.work("Synthesising a population", work, added, key=_KEY)
