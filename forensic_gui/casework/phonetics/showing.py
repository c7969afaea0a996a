"""Voices' phonetic profiles as tables, graphs and files."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from forensic_gui.base import colours
from forensic_gui.base.arrays import Floats
from forensic_gui.base.errors import Refusal
from forensic_gui.base.progress import Progress, steps, unreported
from forensic_gui.base.tables import Cell, Table, write_csv
from forensic_gui.base.tracking import TRACKS, Track
from forensic_gui.base.words import count, listed
from forensic_gui.case.contents import Speaker
from forensic_gui.casework.compare import examine
from forensic_gui.casework.phonetics.profiles import (
    BASELINE_PERCENTILE,
    MEASURES,
    SPECTRUM,
    SPECTRUM_HZ,
    Profile,
)
from forensic_gui.casework.phonetics.tracks import track_rows, tracks_of
from forensic_gui.casework.session import Session
from forensic_gui.dsp.band import common_band
from forensic_gui.report.graphs import Curve, Graph, Scale

NOTICE = (
    "These measures are descriptive, and are not part of any likelihood ratio. Pitch changes with "
    "mood and vocal effort, and the long-term spectrum with the microphone."
)
DEFINITIONS = (
    f"A spread is a standard deviation. The baseline is the pitch that {BASELINE_PERCENTILE:g}% of "
    "voiced frames lie below. Formants are taken over all voiced frames."
)
_EDGES_HZ = {"pitch": np.arange(40, 1001, 5), **dict.fromkeys(TRACKS[1:], np.arange(0, 6001, 50))}
_DOTS = 250


def _colour(profile: Profile) -> str:
    return colours.QUESTIONED if profile.speaker.role == "questioned" else colours.SUSPECT


def cell(profile: Profile, index: int) -> str:
    """With ! if the channel distorts it, and with where it lies in the population."""
    if not np.isfinite(value := profile.values[index]):
        return "–"
    share = profile.share_below(index)
    mark = " !" * bool(profile.distortion(MEASURES[index]))
    return f"{value:.0f}{mark}" + ("" if share is None else f" ({share:.0%})")


def display_table(profiles: Sequence[Profile]) -> list[list[str]]:
    return [
        ["Measure (Hz)", *(own.speaker.name for own in profiles)],
        *([name, *(cell(own, n) for own in profiles)] for n, name in enumerate(MEASURES)),
        ["Voiced time", *(f"{own.voiced_s:.1f} s" for own in profiles)],
    ]


def notes(profiles: Sequence[Profile]) -> list[str]:
    found = []
    for own in profiles:
        for cause in dict.fromkeys(own.distortions.values()):
            names = [name for name, why in own.distortions.items() if why == cause]
            what = listed(names, 8).replace(SPECTRUM, f"the {SPECTRUM.lower()}")
            found.append(f"! In {own.speaker.name}, {cause} distorts {what}.")
    found += [
        f"The tracks of {own.speaker.name} have {count(own.corrections, 'correction')} by the "
        "examiner."
        for own in profiles
        if own.corrections
    ]
    if any(own.population is not None for own in profiles):
        found.append("In brackets: the share of the population's speakers with a lower value.")
    return found


def settings(profiles: Sequence[Profile]) -> list[str]:
    return [f"{own.speaker.name}: {own.settings}." for own in profiles]


def _shares(profile: Profile, track: Track) -> tuple[Floats, Floats]:
    """The middle of each bin, and the percentage of frames in it."""
    hz, edges = profile.hz[:, TRACKS.index(track)], _EDGES_HZ[track]
    counts = np.histogram(hz[np.isfinite(hz)], edges)[0]
    return (edges[:-1] + edges[1:]) / 2, 100 * counts / max(counts.sum(), 1)


def _range(profiles: Sequence[Profile], columns: list[int]) -> tuple[float, float]:
    every = np.concatenate([own.hz[:, columns].ravel() for own in profiles])
    every = every[np.isfinite(every)]
    low, high = np.percentile(every, [0.5, 99]) if len(every) else (100, 200)
    return 0.85 * float(low), 1.1 * float(high)


def _distributions(title: str, profiles: Sequence[Profile], columns: list[int]) -> Graph:
    ends, curves, top = _range(profiles, columns), [], 1.0
    for own in profiles:
        for column in columns:
            x, y = _shares(own, TRACKS[column])
            shown = (x >= ends[0]) & (x <= ends[1])
            curves.append(Curve(x[shown], y[shown], _colour(own), "", _style(own)))
            top = max(top, 1.08 * y.max())
    return Graph(title, Scale(f"{title} (Hz)", ends), Scale("Frames (%)", (0, top)), curves)


def _style(profile: Profile) -> Any:
    return "line" if profile.speaker.role == "questioned" else "dashed"


def graphs(profiles: Sequence[Profile]) -> list[Graph]:
    """The questioned voice is orange, and the suspect blue and dashed."""
    band = common_band(own.band for own in profiles)
    ends = _range(profiles, [2]), _range(profiles, [1])
    vowels = []
    for own in profiles:
        f1, f2 = own.hz[:: max(1, len(own.hz) // _DOTS), 1:3].T
        shown = (ends[0][0] < f2) & (f2 < ends[0][1]) & (ends[1][0] < f1) & (f1 < ends[1][1])
        vowels.append(Curve(-f2[shown], -f1[shown], _colour(own), style="specks"))
    levels = [np.maximum(own.spectrum_db(band), -45) for own in profiles]
    spectra = [
        Curve(SPECTRUM_HZ, y, _colour(p), "", _style(p))
        for p, y in zip(profiles, levels, strict=True)
    ]
    found = [
        _distributions("Pitch", profiles, [0]),
        _distributions("F1, F2 and F3", profiles, [1, 2, 3]),
        Graph(
            "F1 against F2",
            Scale.reversed("F2 (Hz)", ends[0]),
            Scale.reversed("F1 (Hz)", ends[1]),
            vowels,
        ),
        Graph(
            SPECTRUM,
            Scale("Frequency (Hz)", (0, 5000)),
            Scale.around("Long-term level (dB)", levels),
            spectra,
        ),
    ]
    return found + _in_population(profiles)


def _in_population(profiles: Sequence[Profile]) -> list[Graph]:
    if (population := profiles[-1].population) is None:
        return []
    x, y = MEASURES.index("Pitch median"), MEASURES.index("F3 mean")
    every = np.vstack([population, *(own.values for own in profiles)])
    curves = [Curve(population[:, x], population[:, y], colours.NEUTRAL, style="specks")]
    curves += [
        Curve([own.values[x]], [own.values[y]], _colour(own), style="dots") for own in profiles
    ]
    across, up = (
        Scale.around("Pitch median (Hz)", every[:, x]),
        Scale.around("F3 mean (Hz)", every[:, y]),
    )
    return [Graph("In the population", across, up, curves)]


def profiles_json(profiles: Sequence[Profile], problems: Sequence[str]) -> dict[str, Any]:
    return {"voices": list(map(profile_json, profiles)), "refused": problems, "notice": NOTICE}


def profile_json(profile: Profile) -> dict[str, Any]:
    measures = {
        name.lower().replace(" ", "_"): {
            "hz": float(value) if np.isfinite(value) else None,
            "distorted_by": profile.distortion(name) or None,
            "population_below": profile.share_below(index),
        }
        for index, (name, value) in enumerate(zip(MEASURES, profile.values, strict=True))
    }
    own = {
        "speaker": profile.speaker.name,
        "role": profile.speaker.role,
        "settings": profile.settings,
    }
    return own | {"voiced_s": profile.voiced_s, "corrections": profile.corrections} | measures


def _profile_rows(profiles: Sequence[Profile]) -> Iterator[Sequence[Cell]]:
    """The measures, then each distribution and the spectrum, in one long table."""
    yield [
        "speaker",
        "role",
        "measure",
        "at_hz",
        "value",
        "unit",
        "distorted_by",
        "population_below",
        "settings",
        "corrections",
    ]
    band = common_band(own.band for own in profiles)
    for own in profiles:
        who = own.speaker.name, own.speaker.role
        for index, (name, value) in enumerate(
            zip(MEASURES, own.values.round(2).tolist(), strict=True)
        ):
            marks = own.distortion(name), own.share_below(index), own.settings, own.corrections
            yield [*who, name, None, value if np.isfinite(value) else None, "Hz", *marks]
        curves = {f"{t.capitalize()} distribution": (*_shares(own, t), "%") for t in TRACKS}
        for name, (x, y, unit) in (
            curves | {SPECTRUM: (SPECTRUM_HZ, own.spectrum_db(band), "dB")}
        ).items():
            for at, value in zip(x.tolist(), y.round(3).tolist(), strict=True):
                if value:
                    yield [
                        *who,
                        name,
                        at,
                        value,
                        unit,
                        own.distortion(name.replace("distribution", "mean")),
                        None,
                        None,
                        None,
                    ]


def export_table(session: Session, path: Path, what: str, rows: Table) -> None:
    if path.suffix.lower() != ".csv":
        raise Refusal(f"{path.name}: end the name in .csv.")
    session.export(path, what, lambda target: write_csv(target, rows))


def export_profiles(session: Session, profiles: Sequence[Profile], path: Path) -> None:
    export_table(session, path, "the phonetic measures", _profile_rows(profiles))


def export_tracks(session: Session, path: Path, progress: Progress = unreported) -> None:
    contents = session.contents

    def rows() -> Iterator[Sequence[Cell]]:
        yield ["speaker", "recording", "time_s", *(f"{track.lower()}_hz" for track in TRACKS)]
        for recording, report in steps(contents.recordings, progress):
            if examine(session.bench, contents, recording)[0].problem:
                continue
            tracks = tracks_of(session.bench, contents, recording, report)
            name = contents.get(Speaker, recording.speaker).name
            yield from ([name, *row] for row in track_rows(recording.name, tracks))

    export_table(session, path, "the pitch and formant tracks", rows())
