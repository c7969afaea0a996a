"""What every decoder gives: samples in blocks, and an account of whatever else the file held."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from forensic_gui.audio.seek_index import Run, SeekIndex
from forensic_gui.base.arrays import Samples
from forensic_gui.base.times import Span
from forensic_gui.base.words import clock, count
from forensic_gui.options.chain import COPY_MARK, IS_A_COPY

BLOCK = 1 << 17  # samples of each channel, decoded at a time
_MOST_SENTENCES = 12  # of each kind; a file can have a fault in every frame
_MORE = "There are more faults than these."
_LARGEST_PADDING_BYTES = 4096  # a disk cluster, which is the most that writers round up to


class Coding(NamedTuple):
    """How some audio was stored."""

    container: str
    codec: str
    lossy: bool


class Block(NamedTuple):
    """Consecutive samples, as they were stored."""

    samples: Samples
    """[channels, samples], with full scale at 1."""
    rate_hz: int
    coding: Coding


@dataclass
class Losses:
    """The account of a file's faults, filled in as its blocks are read."""

    gaps_s: list[Span] = field(default_factory=list)
    """Stretches that could not be read, and that silence stands in for."""
    notes: list[str] = field(default_factory=list)
    """Other faults that limit the recording's fitness for comparison."""
    remarks: list[str] = field(default_factory=list)
    """What is unusual about the file, but cost no audio."""
    origin_s: float = 0.0
    """Where the joined file that is now being read starts. Decoders count their times from it."""

    def gap(self, start_s: float, end_s: float) -> None:
        """Record that silence stands in for a stretch."""
        start_s, end_s = start_s + self.origin_s, end_s + self.origin_s
        if self.gaps_s and start_s - self.gaps_s[-1][1] < 1e-6:
            start_s = self.gaps_s.pop()[0]
        self.gaps_s.append((start_s, end_s))

    def time(self, time_s: float) -> str:
        """A decoder's time as a position in the whole recording."""
        return clock(self.origin_s + time_s, 2)

    def note(self, text: str) -> None:
        """Record a fault."""
        _add(self.notes, text)

    def remark(self, text: str) -> None:
        """Record something that cost no audio."""
        _add(self.remarks, text)

    def heed_comment(self, comment: str) -> None:
        """Record it if the file's comment says that it is a listening copy."""
        if comment.startswith(COPY_MARK):
            self.notes[:] = [IS_A_COPY, *(note for note in self.notes if note != IS_A_COPY)]

    def cut_short(self, read_s: float, promised_s: float) -> None:
        """Record that there is less audio than the header says."""
        self.note(
            f"The file is truncated: it ends at {self.time(read_s)}, but its header promises "
            f"{self.time(promised_s)}."
        )

    def understated(self, read_s: float, promised_s: float) -> None:
        """Record that there is more audio than the header says."""
        self.note(
            f"The header says less than the file holds: {clock(promised_s, 2)} against "
            f"{clock(read_s, 2)}, as when a recorder stops unexpectedly. All of it was read."
        )

    def unread(self, size_bytes: int, where: str, *, blank: bool = False) -> None:
        """Record bytes that are neither audio nor metadata. `blank` ones are all zero."""
        if blank and size_bytes <= _LARGEST_PADDING_BYTES:
            self.remark(f"It has {count(size_bytes, 'byte')} of padding {where}.")
        elif blank:
            self.note(f"It has {size_bytes:,} blank bytes {where}, where audio may have been lost.")
        else:
            self.note(f"{count(size_bytes, 'byte')} {where} could not be read as audio.")

    def describe(self) -> tuple[str, ...]:
        """The gaps and the notes, in sentences."""
        if not self.gaps_s:
            return tuple(self.notes)
        places = [f"{clock(start, 2)} to {clock(end, 2)}" for start, end in self.gaps_s[:5]]
        more = f" and {len(self.gaps_s) - 5} more" if len(self.gaps_s) > 5 else ""
        missing_s = sum(end - start for start, end in self.gaps_s)
        gaps = (
            f"{clock(missing_s, 2)} of audio is missing or damaged ({', '.join(places)}{more}). "
            "Silence keeps its place, and it is not analysed."
        )
        return (gaps, *self.notes)


def _add(sentences: list[str], text: str) -> None:
    if text in sentences or len(sentences) > _MOST_SENTENCES:
        return
    sentences.append(text if len(sentences) < _MOST_SENTENCES else _MORE)


class Decoding(NamedTuple):
    """One file of one container, being decoded. Its blocks may differ in rate and channels."""

    promised_s: float
    """The header's duration, which may be wrong, or 0."""
    blocks: Iterator[Block]
    runs: Callable[[], list[Run] | None] = lambda: None
    """Once the blocks are read: where they lie, or None if they cannot be sought."""


@dataclass(frozen=True)
class Stream:
    """A whole recording at one sample rate and number of channels."""

    rate_hz: int
    channels: int
    promised_s: float
    """The duration that the headers lead one to expect, which may be wrong, or 0."""
    blocks: Iterator[Samples]
    """Each [channels, samples], with full scale at 1."""
    losses: Losses
    codings: list[Coding]
    """Each that has been met so far."""
    index: SeekIndex
