"""The audit log's entries and their hash chain."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, replace

from forensic_gui.base.stored import from_json, stored
from forensic_gui.base.tables import TableRows

NO_PREVIOUS = "0" * 64


@stored("changes", "reverses", "sha256")
@dataclass(frozen=True)
class Data:
    """The part of an entry that is for programs."""

    changes: tuple[tuple[str, str | None, str | None], ...] = ()
    """An item's key, and its JSON before and after."""
    reverses: int | None = None
    """The entry that an undo or redo takes back."""
    sha256: str | None = None
    """The hash of the stored result or exported file."""


@dataclass(frozen=True)
class Entry:
    number: int
    time: str
    who: str
    action: str
    summary: str
    data: str
    previous: str
    hash: str = ""

    def sealed(self) -> "Entry":
        text = json.dumps(astuple(self)[:-1], separators=(",", ":"), default=repr)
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
    yield ("number", "time", "who", "action", "summary", "data", "previous", "hash")
    yield from map(astuple, entries)
