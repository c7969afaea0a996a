"""Hearing what the population is put through to match one of the case's recordings."""

from forensic_gui.audio.player import Clip
from forensic_gui.base.condition import WIDE_RATE_HZ, Condition
from forensic_gui.base.errors import Refusal
from forensic_gui.base.progress import Progress, unreported
from forensic_gui.case.contents import Contents, Recording
from forensic_gui.casework.comparing.compare import Lineup
from forensic_gui.casework.comparing.ranking import Person
from forensic_gui.casework.evidence.matching import Party
from forensic_gui.casework.workbench import Workbench

_HEARD_S = 8


def measured_condition(
    bench: Workbench, contents: Contents, recording: Recording, progress: Progress = unreported
) -> Condition:
    """What is simulated unless the examiner corrects it."""
    lineup = Lineup(bench, contents, progress)
    person = lineup.person(recording.speaker)
    if not (parts := tuple(part for part in person.parts if part[0].id == recording.id)):
        raise Refusal(f"{recording.name} holds no speech that can be compared.")
    usual = lineup.assessor(progress).usual[person.speaker.role == "suspect"]
    return usual.condition(Party.of(Person(person.speaker, parts)))


def example(
    bench: Workbench, contents: Contents, recording: Recording, condition: Condition, number: int
) -> list[Clip]:
    """One of the population's recordings on that recording's side, as the validation hears it."""
    lineup = Lineup(bench, contents)
    cohort, reference = lineup.assessor().cohort, lineup.scorer.reference
    if reference is None or not reference.has_audio:
        raise Refusal("The population's audio is not on this machine. Choose it again.")
    known = lineup.person(recording.speaker).speaker.role == "suspect"
    sittings = cohort.known if known else cohort.questioned
    member, _ = sittings[number * 7 % len(sittings)].files[0]
    speech = reference.speech(member, condition, None if condition == Condition() else _HEARD_S)
    samples = speech.sound.samples(WIDE_RATE_HZ)
    return [Clip(samples, WIDE_RATE_HZ, 0, min(len(samples) / WIDE_RATE_HZ, _HEARD_S + 2))]
