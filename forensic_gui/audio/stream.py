"""What every decoder gives: a file's format, its samples in blocks, and what was missing."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from forensic_gui.base.arrays import Samples
from forensic_gui.base.times import Span
from forensic_gui.base.words import clock

BLOCK = 1 << 17  # samples of each channel, decoded at a time


@dataclass
class Losses:
    """The audio that a file lacks or that could not be read. It is filled in as blocks are read."""

    gaps_s: list[Span] = field(default_factory=list)
    """Stretches that could not be read, and that silence stands in for."""
    notes: list[str] = field(default_factory=list)

    def gap(self, start_s: float, end_s: float) -> None:
        """Add a missing stretch, joined to the last if they touch."""
        if self.gaps_s and start_s - self.gaps_s[-1][1] < 1e-6:
            start_s = self.gaps_s.pop()[0]
        self.gaps_s.append((start_s, end_s))

    def note(self, text: str) -> None:
        """Add a sentence for the examiner, once."""
        if text not in self.notes:
            self.notes.append(text)

    def cut_short(self, read_s: float, promised_s: float) -> None:
        """Note that the audio ends before the header says."""
        self.note(
            f"The file is truncated: it ends at {clock(read_s, 2)}, but its header promises "
            f"{clock(promised_s, 2)}."
        )

    def unread(self, size_bytes: float) -> None:
        """Note that the file has many bytes outside its declared audio."""
        self.note(
            f"About {size_bytes / 1000:,.0f} kB lie outside the audio that the header declares. "
            "If the recorder stopped unexpectedly, open the file as headerless audio to hear them."
        )

    def describe(self) -> tuple[str, ...]:
        """Every loss, in sentences for the examiner."""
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


@dataclass(frozen=True)
class Stream:
    """An open audio file: its format, and its samples, which can be read once."""

    container: str
    codec: str
    lossy: bool
    rate_hz: int
    channels: int
    promised_s: float
    """The header's duration, which may be wrong, or 0."""
    blocks: Iterator[Samples]
    """Each [channels, samples], with full scale at 1."""
    losses: Losses
