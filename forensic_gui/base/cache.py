"""Decoded audio and voice models on disk. Deleting it loses nothing and changes no result."""

import errno
import hashlib
import hmac
import json
import os
import secrets
import shutil
import struct
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import ArrayLike

from forensic_gui.base.arrays import Samples, read_only
from forensic_gui.base.files import PARTIAL, replacing
from forensic_gui.base.mapping import mapped
from forensic_gui.base.places import user_folder
from forensic_gui.base.versions import versions

LIMIT_BYTES = 4 << 30
RESERVE_BYTES = 32 << 20
"""What the cache leaves free on its disk: several of the largest results that a case stores."""
_CHECKED_EVERY_BYTES = 4 << 20
_ABANDONED_AFTER_S = 60
_MAPPED_FROM_BYTES = 16 << 20  # each mapping holds a file open, so short recordings are read
_SUFFIX = ".entry"
_TRAILER = struct.Struct("<Q32s")  # the bytes of samples, and the entry's signature


def _secret() -> bytes:
    """It signs each entry, so one that another laboratory made or changed is never used."""
    path = user_folder() / "key"
    with suppress(OSError):
        if not path.exists() or path.stat().st_size != 32:
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            with replacing(path, durable=False) as partial:
                partial.write_bytes(secrets.token_bytes(32))
        return path.read_bytes()
    return secrets.token_bytes(32)


def _signature(signer: hmac.HMAC, size: int) -> bytes:
    signer.update(str(size).rjust(20).encode())
    return signer.digest()


def make_room(place: Path, size_bytes: int, cache_folder: Path) -> bool:
    """Drop the oldest entries until so many bytes, and the reserve, fit in the folder `place`.

    They go from one cache and then from the user's, if on that disk. Gives whether any went.
    """
    dropped = False
    for folder in (cache_folder, user_folder()):
        with suppress(OSError):
            lacking = size_bytes + RESERVE_BYTES - shutil.disk_usage(place).free
            if lacking <= 0 or folder.stat().st_dev != place.stat().st_dev:
                continue
            for status, path in _entries(folder):
                is_finished = path.endswith(_SUFFIX)
                if lacking > 0 and (
                    is_finished or time.time() - status.st_mtime > _ABANDONED_AFTER_S
                ):
                    with suppress(OSError):  # Windows keeps a mapped file
                        Path(path).unlink()
                        lacking, dropped = lacking - status.st_size, True
    return dropped


def _entries(folder: Path) -> list[tuple[os.stat_result, str]]:
    """The oldest first."""
    found = []
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in (entry for entry in entries if entry.name.endswith((_SUFFIX, PARTIAL))):
            with suppress(OSError):  # another process may be trimming too
                found.append((entry.stat(follow_symlinks=False), entry.path))
    return sorted(found, key=lambda entry: entry[0].st_mtime)


class EntryWriter:
    """Takes an entry's samples block by block, and then its description."""

    def __init__(self, file: BinaryIO, signer: hmac.HMAC, folder: Path) -> None:
        self._file, self._signer, self._folder = file, signer, folder
        self._allowed_bytes = 0

    def append(self, samples: Samples) -> None:
        self._write(samples.tobytes())

    def finish(self, description: bytes) -> None:
        size = self._file.tell()
        self._write(description)
        self._file.write(_TRAILER.pack(size, _signature(self._signer, size)))

    def _write(self, data: bytes) -> None:
        if len(data) >= self._allowed_bytes:
            self._allowed_bytes = len(data) + _CHECKED_EVERY_BYTES
            make_room(self._folder, self._allowed_bytes, self._folder)
            if shutil.disk_usage(self._folder).free < self._allowed_bytes + RESERVE_BYTES:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        self._allowed_bytes -= len(data)
        self._signer.update(data)
        self._file.write(data)


class Cache:
    """Entries of samples with a description, the least recently used dropped past a size."""

    def __init__(self, folder: Path | None, limit_bytes: int = LIMIT_BYTES) -> None:
        """Without a folder that can be written, entries last only as long as this object."""
        if folder is not None:
            with suppress(OSError):
                folder.mkdir(0o700, parents=True, exist_ok=True)
        self._temporary = None
        if folder is None or not os.access(folder, os.W_OK):
            self._temporary = tempfile.TemporaryDirectory(
                prefix="forensic-gui-", ignore_cleanup_errors=True
            )
            folder = Path(self._temporary.name)
        self.folder = folder
        self._limit_bytes = limit_bytes
        self._room_bytes = 0
        self._secret = _secret()
        self._used: set[Path] = set()

    def read(self, key: str) -> tuple[Samples, bytes] | None:
        """The samples, read-only, and their description, unless the entry is absent or damaged."""
        path = self._path(key)
        with suppress(OSError, struct.error), path.open("rb") as file:
            length = file.seek(-_TRAILER.size, os.SEEK_END)
            size, expected = _TRAILER.unpack(file.read())
            file.seek(0)
            signer = self._signer(path)
            while block := file.read(min(1 << 20, length - file.tell())):
                signer.update(block)
            if not hmac.compare_digest(_signature(signer, size), expected):
                return None
            file.seek(0)
            samples = (
                mapped(file, size)
                if size >= _MAPPED_FROM_BYTES
                else read_only(np.fromfile(file, np.float32, size // 4))
            )
            file.seek(size)
            os.utime(path)
            self._used.add(path)
            return samples, file.read(length - size)
        return None

    @contextmanager
    def writing(self, key: str) -> Iterator[EntryWriter]:
        """Make an entry. It raises `OSError` sooner than use the disk's last `RESERVE_BYTES`."""
        path = self._path(key)
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        try:
            with replacing(path, durable=False) as partial, partial.open("wb") as file:
                yield EntryWriter(file, self._signer(path), self.folder)
                self._room_bytes -= file.tell()
        except OSError as error:
            if error.errno == errno.EDQUOT:  # a quota does not show in the disk's free space
                self.clear()
            raise
        if self._room_bytes < 0:
            self._room_bytes = self._limit_bytes - self._trim(
                self._limit_bytes, spare_s=_ABANDONED_AFTER_S
            )

    def array(self, key: str, make: Callable[[], ArrayLike]) -> Samples:
        """A read-only array in single precision, made only if it is not here already."""
        if (entry := self.read(key)) is not None:
            return entry[0].reshape(json.loads(entry[1]))
        array = read_only(np.asarray(make(), np.float32))
        with suppress(OSError), self.writing(key) as writer:  # a full disk only costs time
            writer.append(array)
            writer.finish(json.dumps(array.shape).encode())
            self._used.add(self._path(key))
        return array

    def hand_over(self, folder: Path) -> None:
        """Move what was used through this object to another cache's folder."""
        with suppress(OSError):
            folder.mkdir(0o700, exist_ok=True)
        for path in self._used.copy():
            with suppress(OSError):  # what stays behind is only made again
                if shutil.disk_usage(folder).free > path.stat().st_size + RESERVE_BYTES:
                    shutil.move(path, folder / path.name)

    def size_bytes(self) -> int:
        return sum(status.st_size for status, _ in _entries(self.folder))

    def clear(self) -> None:
        self._trim(0, spare_s=-1)

    def close(self) -> None:
        if self._temporary is not None:
            self._temporary.cleanup()

    def _signer(self, path: Path) -> hmac.HMAC:
        """The name is signed too, so that one entry cannot stand in for another."""
        return hmac.new(self._secret, b"entry " + path.name.encode(), hashlib.sha256)

    def _path(self, key: str) -> Path:
        """An entry that other software computed is never found."""
        name = hmac.digest(self._secret, f"{versions()} {key}".encode(), hashlib.sha256).hex()
        return self.folder / (name + _SUFFIX)

    def _trim(self, limit_bytes: int, spare_s: float) -> int:
        """Drop the oldest entries, but none that a running job has just written."""
        entries = _entries(self.folder)
        size = sum(status.st_size for status, _ in entries)
        for status, path in entries:
            if size >= limit_bytes and time.time() - status.st_mtime > spare_s:
                with suppress(OSError):  # Windows keeps a mapped file
                    Path(path).unlink()
                    size -= status.st_size
        return size
