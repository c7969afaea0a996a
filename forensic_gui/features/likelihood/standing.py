"""How one side of a comparison stands towards the population: outside it, or even in it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from forensic_gui.case.contents import Recording
from forensic_gui.case.population import Member, Population
from forensic_gui.dsp import copies
from forensic_gui.engine.arrays import StoredArray
from forensic_gui.features.likelihood.case_scores import CaseScores, Placed
from forensic_gui.features.likelihood.case_side import CaseSide
from forensic_gui.features.likelihood.matching import PopulationProfile
from forensic_gui.features.likelihood.validation import CrossValidation
from forensic_gui.features.populations.population_speech import PopulationSpeech
from forensic_gui.methods.method import Voice, keys

_OUTSIDE_DEVIATIONS = 3.5  # set by judgement: none of a population's own recordings lies so far out


@dataclass(frozen=True)
class Standing:
    """What one side gives every LR that it has a part in."""

    problem: str | None
    """Why it can have no LR."""
    indicative: tuple[str, ...]
    entered_differences: tuple[str, ...]
    """What the case's own entries say against a statement that the population fits."""
    flags: tuple[str, ...]
    arrays: tuple[StoredArray, ...]


def standing(
    side: CaseSide,
    placed: Placed,
    scores: CaseScores,
    validation: CrossValidation,
    profile: PopulationProfile,
    population: PopulationSpeech,
) -> Standing:
    """From its measures, and from its scores against the population's speakers."""
    indicative = list(profile.mismatches(side))
    if scores.typicality(placed) < -_OUTSIDE_DEVIATIONS:
        indicative.append(
            f"{side.name} lies outside the population: that voice or recording is less like its "
            "speakers than they are like one another."
        )
    names = validation.cohort.names
    indicative += [
        f"{side.name} seems to be the population's speaker {names[number]}, who should not be "
        "in it."
        for number in scores.convincing_speakers(placed)
    ]
    nearest = {names[number] for number in scores.nearest_speakers(placed)}
    members = [member for member in population.members if member.labels.speaker in nearest]
    shared = population.array(
        f"copies {keys(side.person.voice)} {sorted(nearest)}",
        lambda: shares_audio(side.person.voice, members, population),
    )
    copied = (
        _holds(members[index].name, side.person.files) for index in np.flatnonzero(shared.values)
    )
    return Standing(
        next(copied, None),
        tuple(indicative),
        tuple(profile.entered_differences(side)),
        tuple(profile.flags(side)),
        (shared,),
    )


def shares_audio(
    voice: Voice, members: Sequence[Member], population: PopulationSpeech
) -> list[bool]:
    """For each member, whether it has some of the voice's audio: trimmed or re-encoded, perhaps."""
    traces = [speech.trace() for speech in voice]
    return [
        any(copies.share_audio(population.speech(member).trace(), trace) for trace in traces)
        for member in members
    ]


def held_by(population: Population, recordings: Sequence[Recording]) -> str | None:
    """Why a population that has the very file of one of these recordings cannot be used."""
    names = {member.sha256: member.name for member in population.members}
    for recording in recordings:
        for sha256 in recording.originals:
            if sha256 in names:
                return _holds(names[sha256], recording.name)
    return None


def _holds(member: str, recording: str) -> str:
    return (
        f"The reference population holds a recording of the case: its {member} has the audio of "
        f"{recording}. Tick that speaker out in the population library, or move them out of its "
        "folders, and choose the population again."
    )
