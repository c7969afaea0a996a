"""Hearing what the population is put through to match one of the case's recordings."""

from forensic_gui.audio.player import Clip
from forensic_gui.base.errors import Refusal
from forensic_gui.base.progress import Progress, unreported
from forensic_gui.case.contents import Contents, Recording
from forensic_gui.engine.speech_store import SpeechStore
from forensic_gui.features.likelihood.estimator import estimator_for
from forensic_gui.features.likelihood.matching import CaseSide
from forensic_gui.features.scoring.lineup import Lineup, Person
from forensic_gui.options.condition import WIDE_RATE_HZ, Condition

_HEARD_S = 8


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
    usual = estimator_for(lineup, progress).usual[person.speaker.role == "suspect"]
    return usual.condition(CaseSide.of(Person(person.speaker, parts)))


def example(
    speech_store: SpeechStore,
    contents: Contents,
    recording: Recording,
    condition: Condition,
    number: int,
) -> list[Clip]:
    """One of the population's recordings on that recording's side, as the validation hears it."""
    lineup = Lineup(speech_store, contents)
    cohort, reference = estimator_for(lineup).cohort, lineup.scorer.reference
    if reference is None or not reference.has_audio:
        raise Refusal("The population's audio is not on this machine. Choose it again.")
    known = lineup.person(recording.speaker).speaker.role == "suspect"
    sittings = cohort.known if known else cohort.questioned
    member, _ = sittings[number * 7 % len(sittings)].files[0]
    speech = reference.speech(member, condition, None if condition == Condition() else _HEARD_S)
    samples = speech.sound.samples(WIDE_RATE_HZ)
    return [Clip(samples, WIDE_RATE_HZ, 0, min(len(samples) / WIDE_RATE_HZ, _HEARD_S + 2))]
