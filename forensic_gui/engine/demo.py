"""The demonstration: synthetic voices that go through the same analysis as any evidence."""

import io
from functools import cache
from pathlib import Path

import numpy as np
import soundfile

from forensic_gui.base.arrays import Floats
from forensic_gui.base.files import sha256_of
from forensic_gui.base.places import resource
from forensic_gui.base.progress import Progress, unreported
from forensic_gui.case.contents import Contents, Details, Entries
from forensic_gui.case.edits import Mark, Owner
from forensic_gui.engine.intake import Arrival
from forensic_gui.engine.session import Session

NOTICE = "These voices are synthetic. No real person speaks."
LANGUAGE, STYLE = "Nonsense", "Random syllables"
_PREFIX = "synthetic-"
_NOTES = {
    "questioned": (Mark(2.1, 3.9, "note", "The second phrase"),),
    "suspect-c": (Mark(1.5, 3.8, "note", "The second phrase"),),
}
"""Notes exclude nothing, so the demo ranks as its bare files do."""


def open_demo(progress: Progress = unreported) -> Session:
    """An unsaved case with the synthetic voices that ship with the program."""
    session = Session.unsaved(
        Details(
            "Demo (synthetic voices)",
            question="Which suspect's voice is closest to the questioned voice, and how strong is "
            "that evidence?",
            notes=NOTICE,
        ),
        for_ranking=True,
    )
    session.add_all([_arrival(number, path) for number, path in enumerate(_files())], progress)
    _hashes()  # so that `is_demo` need not wait for the disk
    return session


def _arrival(number: int, path: Path) -> Arrival:
    """The questioned recording sorts first. The dates are made up, as the voices are."""
    part = path.stem.removeprefix(_PREFIX)
    owner, exhibit, date = Owner("questioned"), "Q1", "2026-03-02"
    if part != "questioned":
        owner = Owner("suspect", f"Synthetic suspect {part[-1].upper()}")
        exhibit, date = f"K{number}", f"2026-03-{15 + number}"
    entries = Entries(
        exhibit=exhibit,
        source="Formant synthesiser",
        custody="Shipped with the program. The date is made up.",
        date=date,
        language=LANGUAGE,
        style=STYLE,
        effort="Normal",
    )
    marks = _NOTES.get(part, ())
    return Arrival(path, owner, path.name, entries=entries, marks=marks, origin="Part of the demo")


def is_demo(contents: Contents) -> bool:
    """Whether a case has recordings, and all of them are the demo's own."""
    recordings = contents.recordings
    return bool(recordings) and all(
        recording.name.startswith(_PREFIX) and recording.sha256 in _hashes()
        for recording in recordings
    )


def write_synthetic(path: Path, samples: Floats, rate_hz: int) -> None:
    """Store synthetic speech as FLAC that says what it is. Twelve bits keep the file small."""
    encoded = io.BytesIO()  # libsndfile would not say that a disk is full
    with soundfile.SoundFile(encoded, "w", rate_hz, 1, format="FLAC") as file:
        file.comment = "Synthetic voice. No real person speaks."
        file.write(np.round(samples * 2048).astype(np.int16) * 16)
    path.write_bytes(encoded.getvalue())


def _files() -> list[Path]:
    return sorted(resource("demo").glob("*.flac"))


@cache
def _hashes() -> frozenset[str]:
    return frozenset(map(sha256_of, _files()))
