"""Voices' phonetic profiles as graphs."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from forensic_gui.base.arrays import Floats
from forensic_gui.dsp.band import common_band
from forensic_gui.features.phonetics.profiles import MEASURES, SPECTRUM, SPECTRUM_HZ, Profile
from forensic_gui.options.tracking import TRACKS, TrackName
from forensic_gui.report import colours
from forensic_gui.report.graphs import AxisScale, Curve, Graph

_EDGES_HZ = {"pitch": np.arange(40, 1001, 5), **dict.fromkeys(TRACKS[1:], np.arange(0, 6001, 50))}
_DOTS = 250


def _colour(profile: Profile) -> str:
    return colours.QUESTIONED if profile.speaker.role == "questioned" else colours.SUSPECT


def distribution(profile: Profile, track: TrackName) -> tuple[Floats, Floats]:
    """The middle of each bin, and the percentage of frames in it."""
    hz, edges = profile.hz[:, TRACKS.index(track)], _EDGES_HZ[track]
    counts = np.histogram(hz[np.isfinite(hz)], edges)[0]
    return (edges[:-1] + edges[1:]) / 2, 100 * counts / max(int(counts.sum()), 1)


def _range(profiles: Sequence[Profile], columns: list[int]) -> tuple[float, float]:
    every = np.concatenate([own.hz[:, columns].ravel() for own in profiles])
    every = every[np.isfinite(every)]
    low, high = np.percentile(every, [0.5, 99]) if len(every) else (100, 200)
    return 0.85 * float(low), 1.1 * float(high)


def _distributions(title: str, profiles: Sequence[Profile], columns: list[int]) -> Graph:
    ends, curves, top = _range(profiles, columns), [], 1.0
    for own in profiles:
        for column in columns:
            x, y = distribution(own, TRACKS[column])
            shown = (x >= ends[0]) & (x <= ends[1])
            curves.append(Curve(x[shown], y[shown], _colour(own), "", _style(own)))
            top = max(top, 1.08 * float(y.max()))
    return Graph(title, AxisScale(f"{title} (Hz)", ends), AxisScale("Frames (%)", (0, top)), curves)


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
            AxisScale.reversed("F2 (Hz)", ends[0]),
            AxisScale.reversed("F1 (Hz)", ends[1]),
            vowels,
        ),
        Graph(
            SPECTRUM,
            AxisScale("Frequency (Hz)", (0, 5000)),
            AxisScale.around("Long-term level (dB)", levels),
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
    across = AxisScale.around("Pitch median (Hz)", every[:, x])
    up = AxisScale.around("F3 mean (Hz)", every[:, y])
    return [Graph("In the population", across, up, curves)]
