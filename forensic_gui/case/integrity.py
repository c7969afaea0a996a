"""Whether what a case stores is what its log says."""

from collections.abc import Iterator, Sequence

import msgspec

from forensic_gui.base.errors import Refusal
from forensic_gui.case.changes import replayed
from forensic_gui.case.contents import Contents
from forensic_gui.case.database import NewerVersion
from forensic_gui.case.log import Entry, breaks
from forensic_gui.case.store import Snapshot, text_sha256


def history(log: Sequence[Entry]) -> Iterator[tuple[Entry, Contents]]:
    """The contents after each entry, from the log alone."""
    contents = Contents()
    for entry in log:
        try:
            data = entry.parsed()
            if data.changes or data.patches:
                contents = replayed(contents, data)
        except NewerVersion:
            raise
        except (msgspec.DecodeError, Refusal) as error:
            raise Refusal(f"Log entry {entry.number} cannot be read.") from error
        yield entry, contents


def record_problems(snapshot: Snapshot, results: dict[int, str]) -> list[str]:
    """Breaks in the chain, and stored items or results that the log does not account for."""
    problems, logged, hashes = list(breaks(snapshot.log)), Contents(), {}
    try:
        for entry, logged in history(snapshot.log):  # noqa: B007
            if entry.action == "result":
                hashes[entry.number] = entry.parsed().sha256
    except NewerVersion:  # what the case no longer holds may still be in its log
        raise
    except Refusal as cause:
        return [*problems, str(cause)]
    stored = snapshot.contents.items
    for key in sorted(stored | logged.items):
        if stored.get(key) != logged.items.get(key):
            name = getattr(logged.items.get(key) or stored[key], "name", "")
            title = f"{key} ({name})" if name else key
            problems.append(f"The stored {title} is not what the log records.")
    for number in sorted(hashes.keys() | results.keys()):
        if number not in results:
            problems.append(f"The result of log entry {number} is missing.")
        elif text_sha256(results[number]) != hashes.get(number):
            problems.append(
                f"The stored result of log entry {number} is not the one that was logged."
            )
    return problems
