"""Stretches of a file, read as if they were a file of their own."""

import bisect
import io
import itertools
import os
import re
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

_WINDOW = 1 << 16
_LONGEST_MATCH = 64


class Extent(io.RawIOBase):
    """Ranges of a file's bytes in a row. Literal bytes may stand among them, to mend a header.

    It has no name, so no library can go by the file's extension.
    """

    def __init__(self, file: BinaryIO, pieces: Iterable[range | bytes]) -> None:
        self.file = file
        self.pieces = [piece for piece in pieces if len(piece)]
        self._starts = [0, *itertools.accumulate(map(len, self.pieces))]
        self.size = self._starts[-1]
        self._position = 0
        self._window, self._window_start = b"", 0
        self._disk_error: OSError | None = None

    @classmethod
    def whole(cls, file: BinaryIO) -> Extent:
        """All of a file."""
        return cls(file, [range(os.fstat(file.fileno()).st_size)])

    def is_whole(self) -> bool:
        """Whether these are the file's own bytes, and all of them."""
        return self.pieces == Extent.whole(self.file).pieces

    def cut(self, *parts: range | bytes) -> Extent:
        """Ranges of this extent, and literal bytes, in a row."""
        pieces: list[range | bytes] = []
        for part in parts:
            pieces += [part] if isinstance(part, bytes) else self._pieces_in(part.start, part.stop)
        return Extent(self.file, pieces)

    def at(self, start: int, size: int) -> bytes:
        """The bytes from `start`, or fewer at the end."""
        offset = start - self._window_start
        if offset < 0 or offset + size > len(self._window):
            self._window = b"".join(
                map(self._load, self._pieces_in(start, start + max(size, _WINDOW)))
            )
            self._window_start, offset = start, 0
        return self._window[offset : offset + size]

    def find(self, pattern: re.Pattern[bytes], start: int, end: int) -> Iterator[int]:
        """Each place from `start` and before `end` at which a short pattern begins."""
        size = 1 << 10  # growing, since what is looked for is often close by
        while start < min(end, self.size):
            size = min(2 * size, _WINDOW << 4, end - start)
            for match in pattern.finditer(self.at(start, size + _LONGEST_MATCH)):
                if match.start() < size:
                    yield start + match.start()
            start += size

    def is_blank(self, start: int, end: int) -> bool:
        """Whether every byte of a range is zero."""
        windows = (self.at(at, min(_WINDOW, end - at)) for at in range(start, end, _WINDOW))
        return all(window.count(0) == len(window) for window in windows)

    def raise_disk_error(self) -> None:
        """Raise what went wrong while a library was reading, which took it for the file's end."""
        if self._disk_error is not None:
            raise self._disk_error

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self.at(self._position, len(buffer))
        except OSError as error:  # it cannot pass through a C library
            self._disk_error, data = error, b""
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        origin = {os.SEEK_CUR: self._position, os.SEEK_END: self.size}.get(whence, 0)
        self._position = min(max(origin + offset, 0), 1 << 62)
        return self._position

    def _pieces_in(self, start: int, end: int) -> Iterator[range | bytes]:
        for index in range(max(bisect.bisect_right(self._starts, start) - 1, 0), len(self.pieces)):
            if (first := self._starts[index]) >= end:
                break
            yield self.pieces[index][max(start - first, 0) : end - first]

    def _load(self, piece: range | bytes) -> bytes:
        if isinstance(piece, bytes):
            return piece
        self.file.seek(piece.start)
        return self.file.read(len(piece))
