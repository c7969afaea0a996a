"""Bringing a case of an earlier format up to the present one.

A migration works on a copy in memory. That copy is all that a reader ever gets, so an old case on
read-only media opens without being written. For a writer, it then takes the place of the old
database in one transaction. No step may touch the log or the text of a result, which it hashes.
"""

import sqlite3
from contextlib import closing
from pathlib import Path

from forensic_gui import __version__
from forensic_gui.base.files import replacing, sha256_of
from forensic_gui.case.database import FORMAT_VERSION, format_of
from forensic_gui.case.integrity import record_problems
from forensic_gui.case.store import Store

STEPS = {
    # Format 1 made this table only when a result needed it. All else that is new in format 2 lies
    # in later log entries, which version 0.3 would misread.
    1: "CREATE TABLE IF NOT EXISTS arrays (sha256 TEXT PRIMARY KEY, data BLOB NOT NULL);",
}
"""The SQL that leads from each format to the next."""


def old_database(folder: Path, version: int) -> Path:
    """Where a case keeps its database as it was in an earlier format."""
    return folder / f"case-format-{version}.sqlite"


def migrated_copy(old: sqlite3.Connection) -> sqlite3.Connection:
    """The database in memory, in the present format."""
    copy = sqlite3.connect(":memory:", check_same_thread=False)
    old.backup(copy)
    for version in range(format_of(copy), FORMAT_VERSION):
        copy.executescript(f"{STEPS[version]} PRAGMA user_version = {version + 1};")
    return copy


def migrate(connection: sqlite3.Connection, path: Path) -> bool:
    """Migrate the database at `path`, whole or not at all. The caller holds the case's lock.

    A case that does not hold what its log records is left as it was found, and gives False.
    """
    version = format_of(connection)
    kept = old_database(path.parent, version)
    # Reading it first refuses a damaged case before anything is written.
    with closing(Store(migrated_copy(connection), writable=True)) as migrated:
        if record_problems(migrated.snapshot, migrated.results()):
            return False
        with replacing(kept) as partial, partial.open("wb") as file:
            sha256 = sha256_of(path, copy=file)
        migrated.note(
            "migrate",
            f"Forensic GUI {__version__} brought the case from format {version} to format "
            f"{FORMAT_VERSION}. The database as it was is kept as {kept.name}",
            sha256,
        )
        migrated.copy_to(connection)  # SQLite writes a backup in one transaction
    return True
