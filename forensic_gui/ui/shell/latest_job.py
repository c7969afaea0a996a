"""Work that one part of the window asks for, and asks for again only when its question changes."""

from collections.abc import Callable

from forensic_gui.base.progress import Progress
from forensic_gui.engine.jobs import Lane
from forensic_gui.ui.shell.controller import CaseController


class LatestJob:
    """One panel's job. A new question cancels the work on the last one."""

    def __init__(
        self,
        controller: CaseController,
        lane: Lane,
        title: str = "",
        tell: Callable[[str], object] | None = None,
    ) -> None:
        """`tell` shows why there is no answer."""
        self._controller, self._lane, self._title = controller, lane, title
        self._tell = tell or controller.informed.emit
        self._key = f"latest job {id(self)}"
        self._question: object = None

    def changed(self, *question: object) -> bool:
        """Whether it must be answered anew. Work on the last question then stops."""
        before, self._question = self._question, (self._controller.session, *question)
        if differs := before != self._question:
            self._controller.runner.drop(self._key)
        return differs

    def run[T](self, work: Callable[[Progress], T], done: Callable[[T], object]) -> None:
        """Work on the present question. `done` gets the answer unless the question changes."""

        def cancelled() -> None:
            self._question = None
            self._tell("Cancelled. Press F5 to go on.")

        self._controller.runner.submit(
            self._lane,
            work,
            done,
            key=self._key,
            title=self._title,
            failed=lambda cause: self._tell(str(cause)),
            cancelled=cancelled,
        )
