"""Writing files so that a crash or a full disk leaves the old content or the new, never half."""

import hashlib
import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, BinaryIO

import msgspec

from forensic_gui.base.errors import Refusal
from forensic_gui.base.progress import Progress, unreported

PARTIAL = ".part"
Sha256 = Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{64}\Z")]


@contextmanager
def replacing(path: Path, *, durable: bool = True) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` once the block has succeeded."""
    partial = partial_in(path.parent)
    try:
        yield partial
        if durable:
            sync(partial)
        partial.replace(path)
        if durable:
            sync(path.parent)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def building(folder: Path) -> Iterator[Path]:
    """A path for a folder, which becomes the new `folder` once the block has succeeded."""
    if folder.exists():
        raise Refusal("it exists already. Choose a new folder.")
    with tempfile.TemporaryDirectory(prefix=".", dir=folder.absolute().parent) as scratch:
        yield (partial := Path(scratch, folder.name))
        partial.rename(folder)


def partial_in(folder: Path) -> Path:
    """A fresh name for a file that is not complete yet."""
    return folder / f".{secrets.token_hex(8)}{PARTIAL}"


def sync(path: Path) -> None:
    """Wait until a file, or a folder's list of names, is on the disk."""
    if path.is_dir() and os.name == "nt":  # Windows cannot open a folder, and needs no sync
        return
    descriptor = os.open(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def sha256_of(path: Path, progress: Progress = unreported, copy: BinaryIO | None = None) -> str:
    """A file's hash. With `copy`, the very bytes that were hashed are written there."""
    digest, size = hashlib.sha256(), max(path.stat().st_size, 1)
    with path.open("rb") as file:
        while block := file.read(1 << 22):
            digest.update(block)
            if copy is not None:
                copy.write(block)
            progress(min(file.tell() / size, 1))
    return digest.hexdigest()


def state_of(path: Path) -> tuple[int, ...]:
    """What changes whenever a file is written or replaced."""
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def printable(name: str | Path) -> str:
    """A file name as text that can be stored, even if the disk spells it in another encoding."""
    return os.fsencode(name).decode("utf-8", "backslashreplace")
