"""A case's contents, log and results. Each change and its log entry are one transaction."""

import getpass
import hashlib
import sqlite3
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import astuple, dataclass, replace
from datetime import datetime
from typing import TypeVar

import msgspec

from forensic_gui import __version__
from forensic_gui.base.errors import Damaged, Refusal
from forensic_gui.base.files import printable
from forensic_gui.base.stored import from_json, to_json
from forensic_gui.case import database
from forensic_gui.case.contents import (
    ITEM_KINDS,
    Analysis,
    Contents,
    Details,
    Item,
    Recording,
    key_of,
)
from forensic_gui.case.database import storage_errors
from forensic_gui.case.edits import Edit
from forensic_gui.case.log import NO_PREVIOUS, Data, Entry

T = TypeVar("T")

_UNDOABLE = ("import", "edit", "remove", "setting")


@dataclass(frozen=True)
class Snapshot:
    """A case at one moment. Any thread may read it."""

    contents: Contents
    log: tuple[Entry, ...] = ()
    undoable: tuple[Entry, ...] = ()
    redoable: tuple[Entry, ...] = ()

    def after(self, entry: Entry) -> "Snapshot":
        undoable, redoable = _stacks(self.undoable, self.redoable, entry)
        return Snapshot(self.contents, (*self.log, entry), undoable, redoable)


def _stacks(
    undoable: tuple[Entry, ...], redoable: tuple[Entry, ...], entry: Entry
) -> tuple[tuple[Entry, ...], tuple[Entry, ...]]:
    if entry.action == "undo":
        return undoable[:-1], redoable + undoable[-1:]
    if entry.action == "redo":
        return undoable + redoable[-1:], redoable[:-1]
    return ((*undoable, entry), ()) if entry.action in _UNDOABLE else (undoable, redoable)


def text_sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _damaged(key: str) -> Damaged:
    return Damaged(f"The case is damaged (item {key}). Restore it from a backup.")


def _reads_back(key: str, text: str) -> Item | None:
    if kind := ITEM_KINDS.get(key.partition("/")[0]):
        with suppress(msgspec.DecodeError, Refusal):
            item = from_json(text, kind)
            return item if key_of(item) == key else None
    return None


def _item(key: str, text: str) -> Item:
    if (item := _reads_back(key, text)) is None:
        raise _damaged(key)
    return item


def _whole(contents: Contents) -> Contents:
    for key in contents.loose_ends():
        raise _damaged(key)
    return contents


class Store:
    def __init__(self, connection: sqlite3.Connection, *, writable: bool) -> None:
        self._connection = connection
        self._lock = threading.RLock()
        self.writable = writable
        with storage_errors(), connection:
            # One view of both tables, even while another program writes.
            connection.execute("BEGIN")
            items = {key: _item(key, text) for key, text in self.stored_items().items()}
            rows = self._query(
                "SELECT * FROM log ORDER BY number", tuple[int, str, str, str, str, str, str, str]
            )
            log = tuple(Entry(*row) for row in rows)
        stacks: tuple[tuple[Entry, ...], tuple[Entry, ...]] = ((), ())
        for entry in log:
            stacks = _stacks(*stacks, entry)
        self.snapshot = Snapshot(_whole(Contents(items)), log, *stacks)

    @classmethod
    def new(cls, details: Details = Details(), analysis: Analysis = Analysis()) -> "Store":
        """An empty case in memory."""
        store = cls(database.in_memory(), writable=True)
        summary = f"Started with Forensic GUI {__version__}"
        store._commit("start", summary, Contents().put(details, analysis))
        return store

    def held(self) -> AbstractContextManager[object]:
        """Nothing changes within the block, so several reads agree."""
        return self._lock

    def require_writable(self) -> None:
        if not self.writable:
            raise Refusal("The case is open read-only. Copy it to a folder that can be written.")

    def apply(self, edit: Edit) -> Snapshot:
        with self._lock:
            action, summary, contents = edit(self.snapshot.contents)
            if contents != self.snapshot.contents:
                self._commit(action, summary, contents)
            return self.snapshot

    def undo(self) -> Snapshot:
        return self._replay("undo", lambda snapshot: snapshot.undoable, side=1)

    def redo(self) -> Snapshot:
        return self._replay("redo", lambda snapshot: snapshot.redoable, side=2)

    def note(self, action: str, summary: str, sha256: str | None = None) -> Snapshot:
        """Log something that changed no contents, such as an export."""
        with self._transaction(action, summary, Data(sha256=sha256)):
            pass
        return self.snapshot

    def forget_original(self, sha256: str) -> None:
        """For a removed recording whose file was gone before there was a case to copy it to."""
        summary = f"The removed {self.originals()[sha256]} was no longer there to be copied"
        with self._transaction("lost", summary, Data(sha256=sha256)):
            self._connection.execute("DELETE FROM originals WHERE sha256 = ?", (sha256,))

    def add_result(
        self,
        summary: str,
        text: str,
        fits: Callable[[Contents], bool],
        arrays: Mapping[str, bytes] | None = None,
    ) -> Snapshot:
        """Store a result if it is new and still fits, so it follows from the log before it."""
        with self._lock:
            if self.last_result() != text and fits(self.snapshot.contents):
                with self._transaction("result", summary, Data(sha256=text_sha256(text))) as entry:
                    self._connection.execute(
                        "INSERT INTO results VALUES (?, ?)", (entry.number, text)
                    )
                    if arrays:
                        self._connection.execute(database.ARRAYS)
                        self._connection.executemany(
                            "INSERT OR IGNORE INTO arrays VALUES (?, ?)", arrays.items()
                        )
            return self.snapshot

    def array(self, sha256: str) -> bytes | None:
        """The bytes that have this hash, unless they are absent or changed."""
        if not self._query("SELECT name FROM sqlite_master WHERE name = 'arrays'", tuple[str]):
            return None
        rows = self._query("SELECT data FROM arrays WHERE sha256 = ?", tuple[bytes], sha256)
        return next((data for (data,) in rows if hashlib.sha256(data).hexdigest() == sha256), None)

    def last_result(self) -> str | None:
        rows = self._query("SELECT json FROM results ORDER BY entry DESC LIMIT 1", tuple[str])
        return rows[0][0] if rows else None

    def results(self) -> dict[int, str]:
        """Each stored result, by the number of its log entry."""
        return dict(self._query("SELECT entry, json FROM results ORDER BY entry", tuple[int, str]))

    def originals(self) -> dict[str, str]:
        """The name of every file that was ever imported, by its hash."""
        return dict(
            self._query("SELECT sha256, name FROM originals ORDER BY name, sha256", tuple[str, str])
        )

    def has_original(self, sha256: str) -> bool:
        return bool(self._query("SELECT name FROM originals WHERE sha256 = ?", tuple[str], sha256))

    def stored_items(self) -> dict[str, str]:
        return dict(self._query("SELECT key, json FROM items", tuple[str, str]))

    def copy_to(self, target: sqlite3.Connection) -> None:
        with self._lock, storage_errors():
            self._connection.backup(target)

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _query(self, sql: str, shape: type[T], *values: str) -> list[T]:
        with self._lock, storage_errors():
            return [msgspec.convert(row, shape) for row in self._connection.execute(sql, values)]

    def _replay(
        self, action: str, stack: Callable[[Snapshot], tuple[Entry, ...]], side: int
    ) -> Snapshot:
        with self._lock, storage_errors():
            for entry in stack(self.snapshot)[-1:]:
                contents = _whole(replayed(self.snapshot.contents, entry, side))
                verb = "Undid" if action == "undo" else "Redid"
                self._commit(action, f"{verb}: {entry.summary}", contents, entry.number)
            return self.snapshot

    def _commit(
        self, action: str, summary: str, contents: Contents, reverses: int | None = None
    ) -> None:
        old, new = self.snapshot.contents.items, contents.items
        keys = [key for key in old | new if old.get(key) is not new.get(key)]
        keys = [key for key in keys if old.get(key) != new.get(key)]
        changes = tuple(
            (
                key,
                to_json(old[key]) if key in old else None,
                to_json(new[key]) if key in new else None,
            )
            for key in keys
        )
        for key, _, text in changes:
            if text is not None and not _reads_back(key, text):
                raise Refusal(f"That cannot be stored ({summary[:200]}). Nothing was changed.")
        with self._transaction(action, summary, Data(changes, reverses), contents):
            for key, _, text in changes:
                self._connection.execute("DELETE FROM items WHERE key = ?", (key,))
                if text is not None:
                    self._connection.execute("INSERT INTO items VALUES (?, ?)", (key, text))
                if isinstance(item := new.get(key), Recording):
                    files = {
                        item.full_quality: f"{item.name} (full quality)",
                        item.sha256: item.name,
                    }
                    self._connection.executemany(
                        "INSERT OR IGNORE INTO originals VALUES (?, ?)",
                        [f for f in files.items() if f[0]],
                    )

    @contextmanager
    def _transaction(
        self, action: str, summary: str, data: Data, contents: Contents | None = None
    ) -> Iterator[Entry]:
        self.require_writable()
        with self._lock:
            contents = self.snapshot.contents if contents is None else contents
            last = self.snapshot.log[-1] if self.snapshot.log else None
            entry = Entry(
                last.number + 1 if last else 1,
                datetime.now().astimezone().isoformat(timespec="seconds"),
                _who(contents.details),
                action,
                printable(summary),
                to_json(data),
                last.hash if last else NO_PREVIOUS,
            ).sealed()
            with storage_errors(), self._connection:
                self._connection.execute("INSERT INTO log VALUES (?,?,?,?,?,?,?,?)", astuple(entry))
                yield entry
            self.snapshot = replace(self.snapshot.after(entry), contents=contents)


def replayed(contents: Contents, entry: Entry, side: int = 2) -> Contents:
    """The contents with an entry's changes made (side 2) or taken back (side 1)."""
    items = dict(contents.items)
    for key, *texts in entry.parsed().changes:
        if (text := texts[side - 1]) is None:
            items.pop(str(key), None)
        else:
            items[str(key)] = _item(str(key), text)
    return Contents(items)


def _who(details: Details) -> str:
    try:
        account = printable(getpass.getuser())
    except (KeyError, OSError):  # a container's user may have no name
        account = "unknown account"
    return f"{details.examiner} ({account})" if details.examiner else account
