"""Which files may be replaced: never one that was read, and another only if the user says so."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from forensic_gui.base.errors import Refusal
from forensic_gui.base.files import printable
from forensic_gui.base.places import data_folder

IS_READ = (
    "that file is read for this work, and what is read is never overwritten. Choose another name."
)

_read: set[tuple[int, ...]] = set()


def _identity(path: Path) -> tuple[int, ...]:
    """The same by any name or link. A new file that reuses the number has another size or time."""
    status = path.stat()
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns


def note_read(path: Path) -> None:
    """Protect a user's file for as long as this window, command or Python program runs."""
    _read.add(_identity(path))


def forget_reads() -> None:
    """For the start of a command."""
    _read.clear()


def require_not_read(path: Path, also: Iterable[Path] = ()) -> None:
    """Refuse a file that has been read, is among `also`, or is one of the program's own."""
    if not path.is_file():
        return
    identity = _identity(path)
    if identity in _read or path.resolve().is_relative_to(data_folder().resolve()):
        raise Refusal(IS_READ)
    for other in also:
        with suppress(OSError):
            if _identity(other) == identity:
                raise Refusal(IS_READ)


def require_new(path: Path, how_to_replace: str) -> None:
    """Refuse a name that is taken, even by a broken link."""
    if os.path.lexists(path):
        raise Refusal(f"{printable(path)} exists. Choose another name, or give {how_to_replace}.")
