"""A case on disk: the database, the originals, and the lock that admits one writer."""

import os
import re
import shutil
import sqlite3
import stat
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from forensic_gui.base.cache import make_room
from forensic_gui.base.errors import Refusal
from forensic_gui.base.files import PARTIAL, partial_in, replacing, sha256_of, sync
from forensic_gui.base.progress import Progress
from forensic_gui.case import database, migrations
from forensic_gui.case.store import Store

DATABASE = "case.sqlite"
_PENDING = ".pending"


class CaseInUse(Refusal):
    """Another program has the case open for writing."""


def is_case(path: Path) -> bool:
    """Whether a path is a case's folder or its database."""
    return (path / DATABASE).is_file() or path.name == DATABASE


class CaseFolder:
    """The paths within one case's folder, and the steps that change its files."""

    def __init__(self, path: Path) -> None:
        self.path = (path.parent if path.name == DATABASE else path).absolute()
        self.database = self.path / DATABASE
        self.originals = self.path / "originals"
        self.cache = self.path / "cache"
        self.takes = self.path / "takes"
        self.disclosed = self.path / "disclosed"
        """Models and a population's audio that came with the case, named by their hashes."""
        self._unmigrated: bytes | None = None
        """The database, if it is of an earlier format and was migrated only in memory."""
        self._lock = FileLock(self.path / "lock", thread_local=False)

    def can_write(self) -> bool:
        # The system lets an administrator write anywhere, but the permissions say what is meant.
        return all(
            os.access(path, os.W_OK) and path.stat().st_mode & stat.S_IWUSR
            for path in (self.path, self.database)
        )

    def open(self, *, writable: bool) -> Store:
        """The store, read-only if the folder cannot be written or the case cannot be migrated."""
        if not self.database.is_file():
            raise Refusal(f"it is not a case: there is no {DATABASE} in it.")
        folders = self.originals, self.cache, self.takes, self.disclosed
        for path in (*self._parts(), *(inner for folder in folders for inner in folder.glob("*"))):
            if path.is_symlink() or (path.exists() and not (path.is_file() or path.is_dir())):
                raise Refusal(f"{path.name} is a link, and a case must hold its own files.")
        can_write = self.can_write()
        writable = writable and can_write
        if writable:
            self.make_room(2 * self.database.stat().st_size)  # a migration copies it
            self._acquire()
        try:
            with database.storage_errors():
                # Even a reader needs write access to roll back what a crash left half done.
                connection = database.connect(self.database, writable=can_write)
                connection = self._in_present_format(connection, writable)
            if self._unmigrated is not None:
                writable = False
                self.release()
            store = Store(connection, writable=writable)
            store.make_room = self.make_room
            if writable:
                self._discard_unconfirmed(store)
        except BaseException:
            self.release()
            raise
        return store

    @contextmanager
    def creating(self, store: Store, source: CaseFolder | None = None) -> Iterator[None]:
        """Copy the originals in the block. The folder becomes a case only when that succeeds.

        The copy of another case gets its old databases too, which alone its old versions can read.
        """
        # From an attempt that was cut off.
        leftovers = {path.name for path in (self.originals, *self._old_paths())} | {"lock"}
        names = (path.name for path in self.path.glob("*"))
        if self.path.is_file() or any(n not in leftovers and n[0] != "." for n in names):
            raise Refusal("it exists and is not empty. Choose a new folder for the case.")
        self.originals.mkdir(parents=True, exist_ok=True)
        self._acquire()
        try:
            yield
            for old in source.old_databases() if source else ():
                with replacing(self.path / old.name) as partial:
                    shutil.copyfile(old, partial)
            with replacing(self.database) as partial:
                if source and source._unmigrated is not None:
                    partial.write_bytes(source._unmigrated)  # opening it will log its migration
                else:
                    with closing(sqlite3.connect(partial)) as copy:
                        store.copy_to(copy)
        finally:
            self.release()

    def old_databases(self) -> list[Path]:
        """The database as it was before each migration, where that is still here."""
        return [path for path in self._old_paths() if path.is_file()]

    def original(self, sha256: str) -> Path:
        if not re.fullmatch("[0-9a-f]{64}", sha256):
            raise Refusal("The case names an original by something other than its hash.")
        return self.originals / sha256

    @contextmanager
    def importing(self, source: Path, store: Store, progress: Progress) -> Iterator[str]:
        """Copy a file in and give its hash. It stays only if the block records it in the store."""
        self.originals.mkdir(exist_ok=True)
        self.make_room(source.stat().st_size)
        partial = partial_in(self.originals)
        marker = None
        try:
            with partial.open("wb") as copy:
                sha256 = sha256_of(source, progress, copy)
            sync(partial)
            kept = self.original(sha256)
            if not kept.exists() or sha256_of(kept) != sha256:
                marker = kept.with_suffix(_PENDING)
                marker.touch()
                _delete(kept)
                partial.chmod(0o444)
                partial.replace(kept)
                sync(self.originals)
            yield sha256
        finally:
            _delete(partial)
            if marker is not None:
                self._settle(marker, store)

    def make_room(self, size_bytes: int) -> None:
        """Drop cached audio, which can be made again, until so much evidence fits."""
        make_room(self.path, size_bytes, self.cache)

    def owns(self, path: Path) -> bool:
        return any(path.resolve().is_relative_to(part.resolve()) for part in self._parts())

    def release(self) -> None:
        self._lock.release()

    def _in_present_format(
        self, connection: sqlite3.Connection, writable: bool
    ) -> sqlite3.Connection:
        if database.format_of(connection) == database.FORMAT_VERSION:
            return connection
        with closing(connection):
            if not (writable and migrations.migrate(connection, self.database)):
                self._unmigrated = connection.serialize()
                return migrations.migrated_copy(connection)
        return database.connect(self.database, writable=True)

    def _old_paths(self) -> list[Path]:
        return [migrations.old_database(self.path, version) for version in migrations.STEPS]

    def _parts(self) -> list[Path]:
        journal = self.path / f"{DATABASE}-journal"
        folders = self.originals, self.cache, self.takes, self.disclosed
        return [self.database, journal, *self._old_paths(), *folders, self.path / "lock"]

    def _acquire(self) -> None:
        try:
            self._lock.acquire(timeout=0)
        except Timeout:
            raise CaseInUse(
                "it is open in another window or command. Close it there first."
            ) from None

    def _discard_unconfirmed(self, store: Store) -> None:
        for partial in self.originals.glob(f".*{PARTIAL}"):
            _delete(partial)
        for marker in self.originals.glob(f"*{_PENDING}"):
            self._settle(marker, store)

    def _settle(self, marker: Path, store: Store) -> None:
        if not store.has_original(marker.stem):
            _delete(marker.with_suffix(""))
        marker.unlink(missing_ok=True)


def _delete(path: Path) -> None:
    if path.exists():
        path.chmod(0o600)  # Windows will not delete a read-only file
        path.unlink()
