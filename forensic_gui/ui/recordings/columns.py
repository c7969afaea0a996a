"""The columns of the table of recordings, and what each shows of one."""

import re
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import NamedTuple

from forensic_gui.audio.library import Format
from forensic_gui.base.words import clock, folded, natural
from forensic_gui.case import entries
from forensic_gui.case.contents import Entries, Recording, Speaker
from forensic_gui.features.quality.examination import Examined
from forensic_gui.features.quality.fitness import Quality, Verdict
from forensic_gui.report import colours
from forensic_gui.ui.widgets.grid_cells import GridCell

# The shapes differ too, so that nothing rests on colour alone.
ROLE_MARKS = {
    "questioned": ("help-circle", colours.QUESTIONED),
    "suspect": ("account", colours.SUSPECT),
}
VERDICT_MARKS: dict[Verdict, tuple[str, str]] = {
    "fit": ("check-circle", colours.SEGMENT),
    "limited": ("alert", colours.CAUTION),
    "unfit": ("close-octagon", colours.QUESTIONED),
}
_VERDICT_WORDS: dict[Verdict, str] = {"fit": "Fit", "limited": "Limited", "unfit": "Not fit"}
NOT_MEASURED = "Not measured yet."


class Exhibit(NamedTuple):
    """All that one row shows."""

    recording: Recording
    speaker: Speaker
    found: Examined | None
    """None until it has been measured."""

    @property
    def quality(self) -> Quality | None:
        """What was measured of its speech, if anything."""
        return self.found.quality if self.found else None

    @property
    def format(self) -> Format | None:
        """What decoding its file showed, if it has been decoded."""
        return self.found.format if self.found else None


@dataclass(frozen=True)
class Column:
    """A column's heading, and how it shows and sorts an exhibit."""

    heading: str
    cell: Callable[[Exhibit], GridCell]
    number: Callable[[Exhibit], float | None] | None = None
    """What it is sorted by, if not by its text."""
    entry: str = ""
    """The field of `Entries` that it edits, if any."""
    numeric: bool = False
    long: bool = False

    def order(self, exhibit: Exhibit) -> tuple[object, ...] | None:
        """The key for sorting, or None for an empty cell."""
        if self.number:
            return None if (number := self.number(exhibit)) is None else (number,)
        return tuple(natural(text)) if (text := folded(self.cell(exhibit).text)) else None


def _speaker(exhibit: Exhibit) -> GridCell:
    speaker = exhibit.speaker
    role = "Questioned voice" if speaker.role == "questioned" else "Suspect"
    return GridCell(speaker.name, f"{role}: {speaker.name}", ROLE_MARKS[speaker.role])


def _fitness(exhibit: Exhibit) -> GridCell:
    if quality := exhibit.quality:
        verdict = quality.verdict
        return GridCell(_VERDICT_WORDS[verdict], str(quality), VERDICT_MARKS[verdict])
    if exhibit.found:
        return GridCell("Left out", exhibit.found.problem or "", VERDICT_MARKS["unfit"])
    return GridCell("…", NOT_MEASURED, quiet=True)


def _fitness_order(exhibit: Exhibit) -> float | None:
    if exhibit.quality:
        return list(VERDICT_MARKS).index(exhibit.quality.verdict)
    return len(VERDICT_MARKS) if exhibit.found else None


def _figure(
    heading: str, number: Callable[[Exhibit], float | None], text: Callable[[float], str]
) -> Column:
    def cell(exhibit: Exhibit) -> GridCell:
        return GridCell() if (value := number(exhibit)) is None else GridCell(text(value))

    return Column(heading, cell, number, numeric=True)


def _entry(name: str) -> Column:
    (field,) = (field for field in fields(Entries) if field.name == name)
    return Column(
        field.metadata["label"],
        lambda exhibit: GridCell(getattr(exhibit.recording.entries, name)),
        entry=name,
        long=field.metadata["long"],
    )


def _kilohertz(frequency_hz: float) -> str:
    return f"{frequency_hz / 1000:g} kHz"


def _format(exhibit: Exhibit) -> GridCell:
    if (found := exhibit.format) is None:
        return GridCell()
    # What FFmpeg adds in brackets only spells a name out. The details have it.
    return GridCell(re.sub(r" \([^()]*\)$", "", f"{found.container}, {found.codec}"), str(found))


def _channel(exhibit: Exhibit) -> GridCell:
    if not (exhibit.found and exhibit.format):
        return GridCell()
    channel, channels = exhibit.found.channel, exhibit.format.channels
    return GridCell("Mono" if channels == 1 else f"{channel or '?'} of {channels}")


_FIRST_ENTRIES = ("exhibit", "date", "language", "source", "custody")  # every case has these
COLUMNS = (
    Column(entries.RECORDING, lambda exhibit: GridCell(exhibit.recording.name)),
    Column(entries.SPEAKER, _speaker),
    Column("Fitness", _fitness, _fitness_order),
    _figure("Net speech", lambda e: e.quality.net_speech_s if e.quality else None, clock),
    *map(_entry, dict.fromkeys([*_FIRST_ENTRIES, *entries.ENTRY_LABELS])),
    _figure("Length", lambda e: e.format.duration_s if e.format else None, clock),
    _figure("SNR", lambda e: e.quality.snr_db if e.quality else None, "{:.0f} dB".format),
    _figure("Bandwidth", lambda e: e.quality.bandwidth_hz if e.quality else None, _kilohertz),
    _figure("Sample rate", lambda e: e.format.sample_rate if e.format else None, _kilohertz),
    Column("Format", _format),
    Column("Channel", _channel),
    _figure(entries.NUMBER, lambda exhibit: exhibit.recording.id, "{:.0f}".format),
)
