"""A case's results as they were stored, whichever version computed them."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from forensic_gui.base.stored import from_json
from forensic_gui.base.versions import PROGRAM
from forensic_gui.case.database import storage_errors
from forensic_gui.case.log import Entry
from forensic_gui.case.store import Store, result_kind_and_subject
from forensic_gui.engine.results import Result, ResultKind


@dataclass(frozen=True)
class StoredResult:
    """One result, with its log entry."""

    entry: Entry
    kind: ResultKind[Any] | None
    """None if only a newer version can read it."""
    text: str
    result: Result
    """Without a kind, only what every result has."""

    @classmethod
    def read(cls, entry: Entry, kind: ResultKind[Any] | None, text: str) -> StoredResult:
        """As far as this version can."""
        if kind and (result := kind.read(text)):
            return cls(entry, kind, text, result)
        with storage_errors():
            return cls(entry, None, text, from_json(text, Result))

    @property
    def title(self) -> str:
        return self.kind.title if self.kind else "From a newer version"

    @property
    def version(self) -> str:
        """Of the program that computed it."""
        return self.result.versions.get(PROGRAM, "")

    @property
    def heading(self) -> str:
        return (
            f"{self.title}, as Forensic GUI {self.version} stored it at log entry "
            f"{self.entry.number}, {self.entry.time}"
        )

    def table(self) -> list[list[str]]:
        return self.kind.table(self.result) if self.kind else [["Summary"], [self.entry.summary]]

    def json(self) -> dict[str, Any]:
        kind, _ = result_kind_and_subject(self.entry)
        logged = {"entry": self.entry.number, "time": self.entry.time, "kind": kind}
        return logged | {"summary": self.entry.summary, "result": msgspec.json.decode(self.text)}


def stored_results(store: Store, kinds: Sequence[ResultKind[Any]]) -> list[StoredResult]:
    """All of them, oldest first."""
    by_name = {kind.name: kind for kind in kinds}
    with store.held():
        log, texts = store.snapshot.log, store.results()
    return [
        StoredResult.read(
            entry, by_name.get(result_kind_and_subject(entry)[0]), texts[entry.number]
        )
        for entry in log
        if entry.number in texts
    ]


def results_table(results: Sequence[StoredResult]) -> list[list[str]]:
    """The header, and a row for each result."""
    table = [["Log entry", "When", "Kind", "Version", "Summary"]]
    for stored in results:
        entry, summary = stored.entry, textwrap.shorten(stored.entry.summary, 120, placeholder="…")
        table.append([str(entry.number), entry.time, stored.title, stored.version, summary])
    return table
