"""The choices for a report."""

from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from forensic_gui.base.stored import stored

Paper = Literal["a4", "letter"]

EXPORTED_REPORT = "the report up to log entry"
"""How the log names a report that was exported."""
OPTIONAL_SECTIONS = {
    "recordings": "Recordings",
    "waveforms": "Waveforms and segments",
    "spectra": "LPC spectra",
    "sensitivity": "Sensitivity",
    "speakers": "Separation of speakers",
    "phonetics": "Pitch, formants and spectra",
    "spectrograms": "Spectrograms",
    "methods": "Methods",
    "log": "Audit log",
}
"""The findings, ranking, limits, settings, means of checking and signatures are always there."""


@stored("laboratory", "logo", "paper", "without", "day")
@dataclass(frozen=True)
class Layout:
    """A report's heading, paper and date, and the optional sections that it goes `without`."""

    laboratory: str = ""
    logo: bytes | None = None
    paper: Paper = "a4"
    without: tuple[str, ...] = ()
    day: date = field(default_factory=date.today)
