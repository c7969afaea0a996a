"""Hearing what the population is put through to match one of the case's recordings."""

from forensic_gui.audio.player import Clip
from forensic_gui.base.errors import Refusal
from forensic_gui.base.progress import Progress, unreported
from forensic_gui.case.contents import Contents, Recording
from forensic_gui.engine.speech_store import SpeechStore
from forensic_gui.features.likelihood.case_side import CaseSide
from forensic_gui.features.likelihood.estimator import estimator_for
from forensic_gui.features.scoring.lineup import Lineup, Person
from forensic_gui.options.condition import WIDE_RATE_HZ, Condition

_HEARD_S = 8
_STRIDE = 7  # between the sessions that are played in turn, so that the speaker changes too


def measured_condition(
    speech_store: SpeechStore,
    contents: Contents,
    recording: Recording,
    progress: Progress = unreported,
) -> Condition:
    """What is simulated unless the examiner corrects it."""
    lineup = Lineup(speech_store, contents, progress)
    person = lineup.person(recording.speaker)
    if not (parts := tuple(part for part in person.parts if part[0].id == recording.id)):
        raise Refusal(f"{recording.name} holds no speech that can be compared.")
    profile = estimator_for(lineup, progress).profiles[person.speaker.role]
    return profile.condition(CaseSide.of(Person(person.speaker, parts)))


def example(
    speech_store: SpeechStore,
    contents: Contents,
    recording: Recording,
    condition: Condition,
    number: int,
) -> list[Clip]:
    """One of the population's recordings on that recording's side, as the validation hears it."""
    lineup = Lineup(speech_store, contents)
    estimator = estimator_for(lineup)
    if not estimator.speech.has_audio:
        raise Refusal("The population's audio is not on this machine. Choose it again.")
    is_suspect = lineup.person(recording.speaker).speaker.role == "suspect"
    sessions = estimator.cohort.known if is_suspect else estimator.cohort.questioned
    member = sessions[number * _STRIDE % len(sessions)].files[0].member
    limit_s = None if condition == Condition() else _HEARD_S
    samples = estimator.speech.speech(member, condition, limit_s).sound.samples(WIDE_RATE_HZ)
    return [Clip(samples, WIDE_RATE_HZ, 0, min(len(samples) / WIDE_RATE_HZ, _HEARD_S + 2))]
