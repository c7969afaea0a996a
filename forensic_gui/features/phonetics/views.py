"""Voices' phonetic profiles as words, tables and JSON."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from forensic_gui.base.words import count, listed
from forensic_gui.case.population import SEXES
from forensic_gui.features.phonetics.profiles import (
    BASELINE_PERCENTILE,
    MEASURES,
    SPECTRUM,
    Profile,
)

NOTICE = (
    "These measures are descriptive, and are not part of any likelihood ratio. Pitch changes with "
    "mood and vocal effort, and the long-term spectrum with the microphone."
)
DEFINITIONS = (
    f"A spread is a standard deviation. The baseline is the pitch that {BASELINE_PERCENTILE:g}% of "
    "voiced frames lie below. Formants are taken over all voiced frames."
)


def measure_text(hz: float | None, distorted: bool, share_below: float | None) -> str:
    """With ! if the channel distorts it, and with where it lies in the population."""
    if hz is None or not np.isfinite(hz):
        return "–"
    text = f"{hz:.0f} !" if distorted else f"{hz:.0f}"
    return text if share_below is None else f"{text} ({share_below:.0%})"


def cell(profile: Profile, index: int) -> str:
    """One of a voice's `MEASURES`, for a table."""
    distorted = bool(profile.distortion(MEASURES[index]))
    return measure_text(profile.values[index], distorted, profile.share_below(index))


def display_table(profiles: Sequence[Profile]) -> list[list[str]]:
    """The phonetic measures as people read them, with a column for each speaker."""
    return [
        ["Measure (Hz)", *(own.speaker.name for own in profiles)],
        *([name, *(cell(own, n) for own in profiles)] for n, name in enumerate(MEASURES)),
        ["Voiced time", *(f"{own.voiced_s:.1f} s" for own in profiles)],
    ]


def notes(profiles: Sequence[Profile]) -> list[str]:
    """The table's footnotes: distortions, corrections and the population's figures."""
    found = []
    for own in profiles:
        for cause in dict.fromkeys(own.distortions.values()):
            names = [name for name, why in own.distortions.items() if why == cause]
            what = listed(names, 8).replace(SPECTRUM, f"the {SPECTRUM.lower()}")
            if set(names) >= set(MEASURES):
                what = "every measure"
            found.append(f"! In {own.speaker.name}, {cause} distorts {what}.")
    found += [
        f"The tracks of {own.speaker.name} have {count(own.corrections, 'correction')} by the "
        "examiner."
        for own in profiles
        if own.corrections
    ]
    found += [
        f"In brackets for {own.speaker.name}: the share of the population's "
        f"{len(own.population)} {SEXES.get(own.sex, 'speakers')} with a lower value."
        for own in profiles
        if own.population is not None
    ]
    return found


def settings(profiles: Sequence[Profile]) -> list[str]:
    """A sentence for each speaker on the settings that they were tracked with."""
    return [f"{own.speaker.name}: {own.settings}." for own in profiles]


def profiles_json(profiles: Sequence[Profile], problems: Sequence[str]) -> dict[str, Any]:
    """All speakers' phonetic measures, and the refusals, under the documented JSON keys."""
    return {"voices": list(map(profile_json, profiles)), "refused": problems, "notice": NOTICE}


def profile_json(profile: Profile) -> dict[str, Any]:
    """One speaker's phonetic measures, under the documented JSON keys."""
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
