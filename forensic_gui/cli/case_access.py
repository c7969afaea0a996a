"""What all commands on a case share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from forensic_gui.base.files import printable
from forensic_gui.case import edits
from forensic_gui.cli import output

if TYPE_CHECKING:
    from forensic_gui.engine.session import Session

recording_argument = click.argument("recording")


def open_case(path: Path, *, writable: bool = True) -> Session:
    """Open a case, and print any warnings that opening it gave."""
    from forensic_gui.features.review import opening

    session, news = opening.open_case(path, writable=writable)
    for text in news:
        output.warn(text)
    return session


def owner_from(questioned: bool, suspect: str | None) -> edits.Owner:
    """Whose recording it is, by `--questioned` or `--suspect`. Exactly one must be given."""
    if questioned == bool(suspect and suspect.strip()):
        raise click.UsageError("Give either --questioned or --suspect NAME.")
    return (
        edits.Owner("questioned")
        if questioned
        else edits.Owner("suspect", printable(suspect or ""))
    )


def say_logged(session: Session, before: int) -> None:
    """Print the log's entries after the first `before`."""
    for entry in session.store.snapshot.log[before:]:
        output.say(entry.summary)


def apply(session: Session, *changes: edits.Edit) -> None:
    """Make the edits in turn, and print what was logged."""
    before = len(session.store.snapshot.log)
    for change in changes:
        session.store.apply(change)
    say_logged(session, before)


@click.group("case")
def case_commands() -> None:
    """Make, fill and edit a case."""
