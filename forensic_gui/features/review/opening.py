"""Opening a case for work: its record is checked, and what a crash left is recovered."""

from contextlib import ExitStack
from pathlib import Path

from forensic_gui.base.errors import Refusal
from forensic_gui.base.files import printable
from forensic_gui.engine.session import Session
from forensic_gui.features.capture.takes import recover_takes


class FailsChecks(Refusal):
    """The case does not hold what its log records. It can still be read."""


def open_case(path: Path, *, writable: bool = True) -> tuple[Session, list[str]]:
    """Also gives what to tell the examiner."""
    with ExitStack() as closing:
        session = closing.enter_context(Session.open(path, writable=writable))
        news = [
            f"The case fails its checks, so its figures cannot be relied on. {problem}"
            for problem in session.record_problems()[:1]
        ]
        if news and writable:
            raise FailsChecks(f"{printable(path)}: {news[0]} Restore it from a backup.")
        if session.store.writable and (last := session.store.snapshot.log[-1]).action == "migrate":
            news.append(f"{last.summary}. Earlier versions can open only that file.")
        news += recover_takes(session)
        closing.pop_all()
    return session, news
