"""One of the files that a file may have been joined from."""

from dataclasses import dataclass, field
from typing import NamedTuple

from forensic_gui.audio.formats.extent import Extent


class Hole(NamedTuple):
    """Damaged bytes that were taken out from between the frames of a bare stream."""

    offset: int
    """Where they were, in the bytes that are left."""
    duration_s: float


class Unread(NamedTuple):
    """Bytes that are neither audio nor metadata."""

    size_bytes: int
    where: str
    blank: bool


class Mending(NamedTuple):
    """The bytes of audio in a file whose header declared too few."""

    declared_bytes: int
    all_bytes: int
    own_bytes: int
    """In this part: all of them, unless they are more than a header can count."""


@dataclass
class Part:
    """A file that a decoder can open, and what had to be done to its bytes to make it one."""

    kind: str | None
    """A key of `SIGNATURES` or of the bare formats, or None if FFmpeg must find out."""
    data: Extent
    holes: list[Hole] = field(default_factory=list)
    mended: Mending | None = None
    continues: bool = False
    """Whether it goes on from the part before, without a join."""
    remarks: list[str] = field(default_factory=list)


@dataclass
class Division:
    """What each byte of a file is."""

    parts: list[Part] = field(default_factory=list)
    tags: list[range] = field(default_factory=list)
    """Those that stand outside any container."""
    unread: list[Unread] = field(default_factory=list)

    def leave_unread(self, data: Extent, start: int, end: int) -> None:
        """Record a range that could not be explained."""
        if end <= start:
            return
        where = f"from byte {start:,}"
        if start == 0:
            where = "at the start"
        elif end == data.size:
            where = "at the end"
        self.unread.append(Unread(end - start, where, data.is_blank(start, end)))
