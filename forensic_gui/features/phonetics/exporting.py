"""Phonetic measures and tracks as CSV."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from forensic_gui.base.arrays import Floats
from forensic_gui.base.errors import Refusal
from forensic_gui.base.progress import Progress, steps, unreported
from forensic_gui.base.tables import Cell, TableRows, write_csv
from forensic_gui.case.contents import Speaker
from forensic_gui.dsp.band import common_band
from forensic_gui.engine.session import Session
from forensic_gui.features.phonetics.graphs import distribution
from forensic_gui.features.phonetics.profiles import MEASURES, SPECTRUM, SPECTRUM_HZ, Profile
from forensic_gui.features.phonetics.tracks import track_rows, tracks_of
from forensic_gui.features.quality.examination import examine
from forensic_gui.options.tracking import TRACKS

_HEADER = (
    *("speaker", "role", "measure", "at_hz", "value", "unit", "distorted_by"),
    *("population_below", "settings", "corrections"),
)


def _profile_rows(profiles: Sequence[Profile]) -> Iterator[Sequence[Cell]]:
    """The measures, then each distribution and the spectrum, in one long table."""
    yield _HEADER
    band = common_band(own.band for own in profiles)
    for own in profiles:
        who = own.speaker.name, own.speaker.role
        for index, value in enumerate(own.values.round(2).tolist()):
            name = MEASURES[index]
            marks = own.distortion(name), own.share_below(index), own.settings, own.corrections
            yield [*who, name, None, value if np.isfinite(value) else None, "Hz", *marks]
        curves: dict[str, tuple[np.ndarray, Floats, str]] = {
            f"{t.capitalize()} distribution": (*distribution(own, t), "%") for t in TRACKS
        }
        curves[SPECTRUM] = SPECTRUM_HZ, own.spectrum_db(band), "dB"
        for name, (x, y, unit) in curves.items():
            cause = own.distortion(name.replace("distribution", "mean"))
            for at, value in zip(x.tolist(), y.round(3).tolist(), strict=True):
                if value:
                    yield [*who, name, at, value, unit, cause, None, None, None]


def export_table(session: Session, path: Path, what: str, rows: TableRows) -> None:
    """Export rows as CSV. Any other extension is refused."""
    if path.suffix.lower() != ".csv":
        raise Refusal(f"{path.name}: end the name in .csv.")
    session.export(path, what, lambda target: write_csv(target, rows))


def export_profiles(session: Session, profiles: Sequence[Profile], path: Path) -> None:
    """Export the speakers' phonetic measures as CSV."""
    export_table(session, path, "the phonetic measures", _profile_rows(profiles))


def export_tracks(session: Session, path: Path, progress: Progress = unreported) -> None:
    """Export the case's pitch and formant tracks as CSV, with a row for each voiced cell."""
    contents = session.contents

    def rows() -> Iterator[Sequence[Cell]]:
        yield ["speaker", "recording", "time_s", *(f"{track.lower()}_hz" for track in TRACKS)]
        for recording, report in steps(contents.recordings, progress):
            if examine(session.speech_store, contents, recording)[0].problem:
                continue
            tracks = tracks_of(session.speech_store, contents, recording, report)
            name = contents.get(Speaker, recording.speaker).name
            yield from ([name, *row] for row in track_rows(recording.name, tracks))

    export_table(session, path, "the pitch and formant tracks", rows())
