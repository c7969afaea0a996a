"""The audit log's entries and their hash chain."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, replace

from forensic_gui.base.stored import from_json, stored, to_json, to_stored
from forensic_gui.base.tables import TableRows
from forensic_gui.case.patches import Patch

NO_PREVIOUS = "0" * 64


@stored("changes", "patches", "reverses", "sha256", "kind", "subject")
@dataclass(frozen=True)
class Data:
    """The part of an entry that is for programs."""

    changes: tuple[tuple[str, str | None, str | None], ...] = ()
    """An item's key, and its JSON before and after. None means that it was not there."""
    patches: tuple[Patch, ...] = ()
    """What changed within items. Format 1 logged such items whole, among the changes."""
    reverses: int | None = None
    """The entry that an undo or redo takes back."""
    sha256: str | None = None
    """The hash of the stored result or exported file."""
    kind: str | None = None
    """Of the stored result. Format 1 names none, since it stored only comparisons."""
    subject: str | None = None
    """What tells that result from others of its kind that stand beside it, such as its speaker."""

    def json(self) -> str:
        """The text that is logged, without the keys that say nothing."""
        return to_json({key: value for key, value in to_stored(self).items() if value})


@dataclass(frozen=True)
class Entry:
    """One row of the log."""

    number: int
    time: str
    who: str
    action: str
    summary: str
    data: str
    previous: str
    hash: str = ""

    def sealed(self) -> Entry:
        """This entry with its hash, which covers all else in it."""
        covered = [self.number, self.time, self.who, self.action, self.summary, self.data]
        text = json.dumps([*covered, self.previous], separators=(",", ":"), default=repr)
        return replace(self, hash=hashlib.sha256(text.encode("ascii")).hexdigest())

    def parsed(self) -> Data:
        return from_json(self.data, Data)


def breaks(entries: Sequence[Entry]) -> Iterator[str]:
    """Each place at which the chain does not hold."""
    number, previous = 0, NO_PREVIOUS
    for entry in entries:
        if entry.sealed().hash != entry.hash:
            yield f"Log entry {entry.number} was changed after it was written."
        elif (entry.number, entry.previous) != (number + 1, previous):
            yield f"Log entry {entry.number} does not follow the entry before it."
        number, previous = entry.number, entry.hash
    if not entries:
        yield "The log is empty."


def log_table(entries: Sequence[Entry]) -> TableRows:
    """The log as it is exported."""
    yield ("number", "time", "who", "action", "summary", "data", "previous", "hash")
    yield from map(astuple, entries)
