"""Inputs at the usual size and at ten times that.

They are the test speech played at other speeds, so no setting was chosen on them. The voices are
not all different people, which makes them fit for timing and for nothing else.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import cycle, islice, product
from pathlib import Path

import numpy as np
import soundfile
from common import files, load

from forensic_gui.base.arrays import Samples

RATE_HZ = 16_000
SIZES = {"recording": (1, 10), "suspects": (50, 500), "population": (50, 500)}
TITLES = {
    "recording": "A questioned recording of 1 and 10 hours, against five suspects",
    "suspects": "50 and 500 suspects of 20 s, against 15 s",
    "population": "A population of 50 and 500 speakers, with two sessions of 7 s",
}
_SPEEDS = (0.91, 1.09, 0.93, 1.07, 0.95, 1.05, 0.97, 1.03, 0.99, 1.01)

Steps = Iterator[tuple[str, Callable[[], object]]]
"""Each feature with what does it. What runs between two steps is not timed."""


@dataclass(frozen=True)
class Workload:
    inputs: Path
    scratch: Path

    @property
    def questioned(self) -> Path:
        return self.inputs / "questioned.wav"

    @property
    def suspects(self) -> list[Path]:
        return sorted(self.inputs.glob("suspect *.wav"))

    @property
    def population(self) -> Path:
        return self.inputs / "population"

    @property
    def case(self) -> Path:
        return self.scratch / "case"

    @property
    def pdf(self) -> Path:
        return self.scratch / "report.pdf"


def _voices(corpus: str) -> Iterator[Samples]:
    """Fifty recordings, round after round at other speeds, so that both sizes have the same mix."""
    for turn, (place, path) in cycle(product(range(len(_SPEEDS)), enumerate(files(corpus)[:50]))):
        yield load(path, round(RATE_HZ / _SPEEDS[(turn + place) % len(_SPEEDS)]))


def make(name: str, size: int, folder: Path) -> None:
    """Nothing is made again if the folder is there already."""
    if (done := folder / "complete").exists():
        return
    folder.mkdir(parents=True, exist_ok=True)
    with soundfile.SoundFile(folder / "questioned.wav", "w", RATE_HZ, 1) as file:
        wanted = RATE_HZ * (3600 * size if name == "recording" else 15)
        voices = _voices("known" if name == "recording" else "clean")
        while file.frames < wanted:
            file.write(next(voices)[: wanted - file.frames].clip(-1, 1))
    known = _voices("background" if name == "recording" else "known")
    for number, samples in enumerate(islice(known, size if name == "suspects" else 5)):
        _write(folder / f"suspect {number:03}.wav", samples[: 20 * RATE_HZ])
    if name == "population":
        for number, samples in enumerate(islice(_voices("background"), size)):
            (own := folder / "population" / f"speaker {number:03}").mkdir(
                parents=True, exist_ok=True
            )
            for session, half in enumerate(np.array_split(samples, 2)):
                _write(own / f"{session}.wav", half)
    done.touch()


def _write(path: Path, samples: Samples) -> None:
    soundfile.write(path, samples.clip(-1, 1), RATE_HZ)
