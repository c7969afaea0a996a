"""The takes of guided recordings, as a corpus."""

import re
from pathlib import Path

import numpy as np
import soundfile

from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.files import building, printable
from forensic_gui.base.progress import Progress, steps, unreported
from forensic_gui.base.tables import Cell, write_csv
from forensic_gui.base.words import count
from forensic_gui.case.contents import Contents, Recording
from forensic_gui.engine.session import Session
from forensic_gui.options.reading import MAX_RATE_HZ
from forensic_gui.options.settings import RATE_HZ

_HEADER = ("speaker", "sex", "file", "session", "microphone", "rate", "language", "style", "name")


def guided_takes(contents: Contents) -> list[tuple[int, str, Recording]]:
    """Each with the number and the name of its speaker."""
    return [
        (speaker.id, speaker.name, recording)
        for speaker in contents.speakers("suspect")
        for recording in contents.recordings_of(speaker.id)
        if recording.entries.task
    ]


def export_corpus(session: Session, target: Path, progress: Progress = unreported) -> int:
    """What is included of each take, at full quality. Gives the number of takes."""
    contents = session.contents
    if not (takes := guided_takes(contents)):
        raise Refusal("The case has no takes from a guided recording: none has a task.")
    rows: list[tuple[Cell, ...]] = [_HEADER]
    with naming(printable(target)):
        session.require_harmless(target)
        with building(target) as folder:
            for (number, name, recording), report in steps(takes, progress):
                entries, speaker = recording.entries, f"{_plain(name)}-{number}"
                file = f"{_plain(entries.task)}-{recording.id}.wav"
                (folder / speaker).mkdir(parents=True, exist_ok=True)
                _write(session, contents, recording, folder / speaker / file, report)
                rate = re.search(r"\b(fast|slow)\b", entries.task.casefold())
                occasion = entries.session or entries.date or "first"
                labels = occasion, entries.microphone, rate[1] if rate else "normal"
                rows.append((speaker, "", file, *labels, entries.language, entries.style, name))
            write_csv(folder / "speakers.csv", rows)
    if session.store.writable:
        session.store.note("export", f"Exported {count(len(takes), 'take')} to {target.absolute()}")
    return len(takes)


def _plain(name: str) -> str:
    return re.sub(r"\W+", "-", name).strip("-")[:40] or "speaker"


def _write(
    session: Session, contents: Contents, recording: Recording, path: Path, progress: Progress
) -> None:
    with naming(recording.name):
        excerpt = session.speech_store.excerpt(contents, recording, progress)
        samples, rate_hz = session.speech_store.widest(
            recording, excerpt.number, MAX_RATE_HZ, progress
        )
    pieces = [samples[start:end] for start, end in excerpt.speech.included * rate_hz // RATE_HZ]
    with path.open("wb") as file:
        soundfile.write(
            file, np.concatenate([samples[:0], *pieces]), rate_hz, "FLOAT", format="WAV"
        )
