"""A case's contents, log and results. Each change and its log entry are one transaction."""

import getpass
import hashlib
import sqlite3
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import astuple, dataclass, replace
from datetime import datetime

import msgspec

from forensic_gui import __version__
from forensic_gui.base.errors import Refusal
from forensic_gui.base.files import printable
from forensic_gui.base.stored import to_json
from forensic_gui.case import database
from forensic_gui.case.changes import changed_keys, damaged, logged_changes, read_item, replayed
from forensic_gui.case.contents import (
    Analysis,
    Contents,
    Details,
    Item,
    Recording,
)
from forensic_gui.case.database import storage_errors
from forensic_gui.case.edits import Edit
from forensic_gui.case.log import NO_PREVIOUS, Data, Entry

_FORMAT_1_RESULTS = "comparison"
_UNDOABLE = ("import", "edit", "remove", "setting")


@dataclass(frozen=True)
class Snapshot:
    """A case at one moment. Any thread may read it."""

    contents: Contents
    log: tuple[Entry, ...] = ()
    undoable: tuple[Entry, ...] = ()
    redoable: tuple[Entry, ...] = ()

    def after(self, entry: Entry) -> Snapshot:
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
    """The hash of a text, in UTF-8."""
    return hashlib.sha256(text.encode()).hexdigest()


def _whole(contents: Contents) -> Contents:
    for key in contents.loose_ends():
        raise damaged(key)
    return contents


class Store:
    """The database of one case, on disk or in memory. Any thread may use it."""

    def __init__(self, connection: sqlite3.Connection, *, writable: bool) -> None:
        self._connection = connection
        self._lock = threading.RLock()
        self.writable = writable
        self.make_room: Callable[[int], object] = lambda _: None
        """Called before each change, with the bytes that it needs beyond a log entry's."""
        with storage_errors(), connection:
            # One view of both tables, even while another program writes.
            connection.execute("BEGIN")
            items = {key: read_item(key, text) for key, text in self.stored_items().items()}
            rows = self._query(
                "SELECT * FROM log ORDER BY number", tuple[int, str, str, str, str, str, str, str]
            )
            log = tuple(Entry(*row) for row in rows)
        stacks: tuple[tuple[Entry, ...], tuple[Entry, ...]] = ((), ())
        for entry in log:
            stacks = _stacks(*stacks, entry)
        self.snapshot = Snapshot(_whole(Contents(items)), log, *stacks)

    @classmethod
    def new(cls, details: Details = Details(), analysis: Analysis = Analysis()) -> Store:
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
        return self._replay("undo", lambda snapshot: snapshot.undoable)

    def redo(self) -> Snapshot:
        return self._replay("redo", lambda snapshot: snapshot.redoable)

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
        kind: str,
        subject: str,
        arrays: Mapping[str, bytes],
    ) -> None:
        """Store a result and its arrays, unless it repeats the last one on that subject."""
        with self._lock:
            if self.last_result(kind, subject) == text:
                return
            data = Data(sha256=text_sha256(text), kind=kind, subject=subject)
            self.make_room(len(text) + sum(map(len, arrays.values())))
            with self._transaction("result", summary, data) as entry:
                self._connection.execute("INSERT INTO results VALUES (?, ?)", (entry.number, text))
                self._connection.executemany(
                    "INSERT OR IGNORE INTO arrays VALUES (?, ?)", arrays.items()
                )

    def array(self, sha256: str) -> bytes | None:
        """The bytes that have this hash, unless they are absent or changed."""
        rows = self._query("SELECT data FROM arrays WHERE sha256 = ?", tuple[bytes], sha256)
        return next((data for (data,) in rows if hashlib.sha256(data).hexdigest() == sha256), None)

    def last_result(self, kind: str, subject: str) -> str | None:
        """The text of the latest result of one kind on one subject."""
        for entry in reversed(self.snapshot.log):
            if entry.action == "result" and result_kind_and_subject(entry) == (kind, subject):
                query = "SELECT json FROM results WHERE entry = ?"
                return next(
                    (text for (text,) in self._query(query, tuple[str], entry.number)), None
                )
        return None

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

    def _query[T](self, sql: str, shape: type[T], *values: str | int) -> list[T]:
        with self._lock, storage_errors():
            return [msgspec.convert(row, shape) for row in self._connection.execute(sql, values)]

    def _replay(self, action: str, stack: Callable[[Snapshot], tuple[Entry, ...]]) -> Snapshot:
        with self._lock, storage_errors():
            for entry in stack(self.snapshot)[-1:]:
                undoing = action == "undo"
                contents = replayed(self.snapshot.contents, entry.parsed(), backwards=undoing)
                summary = f"{'Undid' if undoing else 'Redid'}: {entry.summary}"
                self._commit(action, summary, _whole(contents), entry.number)
            return self.snapshot

    def _commit(
        self, action: str, summary: str, contents: Contents, reverses: int | None = None
    ) -> None:
        before = self.snapshot.contents
        changed = {key: contents.items.get(key) for key in changed_keys(before, contents)}
        texts = {key: to_json(item) for key, item in changed.items() if item is not None}
        if not all(_reads_back(key, text, changed[key]) for key, text in texts.items()):
            raise Refusal(f"That cannot be stored ({summary[:200]}). Nothing was changed.")
        data = replace(logged_changes(before, contents), reverses=reverses)
        with self._transaction(action, summary, data, contents):
            for key, item in changed.items():
                self._connection.execute("DELETE FROM items WHERE key = ?", (key,))
                if item is not None:
                    self._connection.execute("INSERT INTO items VALUES (?, ?)", (key, texts[key]))
                if isinstance(item, Recording):
                    self._list_originals(item)

    def _list_originals(self, recording: Recording) -> None:
        names = recording.name, f"{recording.name} (full quality)"
        self._connection.executemany(
            "INSERT OR IGNORE INTO originals VALUES (?, ?)",
            zip(recording.originals, names, strict=False),
        )

    @contextmanager
    def _transaction(
        self, action: str, summary: str, data: Data, contents: Contents | None = None
    ) -> Iterator[Entry]:
        self.require_writable()
        self.make_room(0)
        with self._lock:
            contents = self.snapshot.contents if contents is None else contents
            last = self.snapshot.log[-1] if self.snapshot.log else None
            entry = Entry(
                last.number + 1 if last else 1,
                datetime.now().astimezone().isoformat(timespec="seconds"),
                _who(contents.details),
                action,
                printable(summary),
                data.json(),
                last.hash if last else NO_PREVIOUS,
            ).sealed()
            with storage_errors(), self._connection:
                self._connection.execute("INSERT INTO log VALUES (?,?,?,?,?,?,?,?)", astuple(entry))
                yield entry
            self.snapshot = replace(self.snapshot.after(entry), contents=contents)


def _reads_back(key: str, text: str, item: Item | None) -> bool:
    try:
        return read_item(key, text) == item
    except Refusal:
        return False


def result_kind_and_subject(entry: Entry) -> tuple[str, str]:
    """Of the result that a log entry stored."""
    with storage_errors():
        data = entry.parsed()
    return data.kind or _FORMAT_1_RESULTS, data.subject or ""


def _who(details: Details) -> str:
    try:
        account = printable(getpass.getuser())
    except KeyError, OSError:  # a container's user may have no name
        account = "unknown account"
    return f"{details.examiner} ({account})" if details.examiner else account
