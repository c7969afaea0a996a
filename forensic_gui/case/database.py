"""The case's SQLite file: its schema, and opening it safely."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from forensic_gui.base.errors import Damaged, Refusal

FORMAT_VERSION = 2
_APPLICATION_ID = 0x46475549  # "FGUI"
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE items (key TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE originals (sha256 TEXT PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE results (entry INTEGER PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE arrays (sha256 TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE log (
    number INTEGER PRIMARY KEY, time TEXT NOT NULL, who TEXT NOT NULL, action TEXT NOT NULL,
    summary TEXT NOT NULL, data TEXT NOT NULL, previous TEXT NOT NULL, hash TEXT NOT NULL
);
CREATE TRIGGER log_no_update BEFORE UPDATE ON log
    BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER log_no_delete BEFORE DELETE ON log
    BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
"""


class NewerVersion(Refusal):
    """The case holds something that only a later version of the program knows."""

    @classmethod
    def because(cls, cause: str) -> NewerVersion:
        return cls(
            f"it is from a newer version of Forensic GUI ({cause}). Update the program to open it."
        )


@contextmanager
def storage_errors() -> Iterator[None]:
    """Turn what SQLite or a stored value raises into a refusal that says what to do."""
    try:
        yield
    except (sqlite3.Error, msgspec.DecodeError, UnicodeDecodeError) as error:
        # A missing table is an operational error too, but has the code for no cause in particular.
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR)
        if isinstance(error, sqlite3.OperationalError) and code != sqlite3.SQLITE_ERROR:
            raise Refusal(
                f"The case could not be read or saved ({error}). Nothing was changed. Check that "
                "its disk is connected and has room."
            ) from error
        raise Damaged(
            f"The case is damaged ({str(error)[:80]}). Restore it from a backup."
        ) from error


def in_memory() -> sqlite3.Connection:
    """An empty database of the present format."""
    connection = sqlite3.connect(":memory:", check_same_thread=False)
    connection.executescript(_SCHEMA)
    return connection


def connect(path: Path, *, writable: bool) -> sqlite3.Connection:
    """A case's database, of this format or an earlier one.

    No write-ahead log: a rollback journal leaves one file, which any medium can hold.
    """
    uri = f"{path.resolve().as_uri()}?mode={'rw' if writable else 'ro'}"
    connection = sqlite3.connect(uri, uri=True, check_same_thread=False)
    try:
        connection.executescript("PRAGMA trusted_schema = OFF; PRAGMA synchronous = EXTRA;")
        _require_known_format(connection)
        _require_own_schema(connection)
    except BaseException:
        connection.close()
        raise
    return connection


def format_of(connection: sqlite3.Connection) -> int:
    """The number of the case format that a database has."""
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _require_known_format(connection: sqlite3.Connection) -> None:
    if connection.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
        raise Refusal("its database is not that of a Forensic GUI case.")
    version = format_of(connection)
    if version > FORMAT_VERSION:
        raise NewerVersion.because(
            f"case format {version}; this version reads up to {FORMAT_VERSION}"
        )
    if version < 1:
        raise Damaged(f"The case is damaged (case format {version}). Restore it from a backup.")


def _require_own_schema(connection: sqlite3.Connection) -> None:
    """A view or trigger that came with a case would run whenever the case is read or edited.

    Every earlier format has only tables and triggers that the present one has too.
    """
    query = "SELECT type, name, sql FROM sqlite_master WHERE name NOT LIKE 'sqlite_stat_'"
    with closing(in_memory()) as expected:
        foreign = set(connection.execute(query)) - set(expected.execute(query))
    if foreign:
        kind, name, _ = min(foreign, key=str)
        raise Damaged(f"its database was altered by another program ({kind} {name}).")
