"""The people of a case, each with the speech that can be compared."""

import math
from dataclasses import dataclass

from forensic_gui.base.errors import Refusal
from forensic_gui.base.progress import Progress, unreported
from forensic_gui.base.threads import parallel_jobs
from forensic_gui.case.contents import Contents, Recording, Role, Speaker
from forensic_gui.engine.speech_store import Excerpt, SpeechStore
from forensic_gui.features.populations.population_speech import population_speech
from forensic_gui.features.quality.examination import Examined, examine
from forensic_gui.features.scoring.scorer import Scorer
from forensic_gui.methods.method import LEAST_SPEECH_S, Voice, net_speech_s


@dataclass(frozen=True)
class Person:
    """A speaker with those of the recordings that hold a voice."""

    speaker: Speaker
    parts: tuple[tuple[Recording, Excerpt], ...]
    problems: tuple[str, ...] = ()

    @property
    def voice(self) -> Voice:
        return [excerpt.speech for _, excerpt in self.parts]

    @property
    def files(self) -> str:
        return ", ".join(recording.name for recording, _ in self.parts)


def speech_shortage(person: Person) -> str | None:
    """Why a person has too little speech for a score, if so."""
    if not person.parts:
        return " ".join(person.problems)
    if (net_s := net_speech_s(person.voice)) < LEAST_SPEECH_S:
        return (
            f"{person.files}: too little speech: it has {math.floor(net_s * 10) / 10} s, and a "
            f"score needs {LEAST_SPEECH_S} s. Use a longer recording."
        )
    return None


class Lineup:
    """The people of a case, ready to be compared."""

    def __init__(
        self, speech_store: SpeechStore, contents: Contents, progress: Progress = unreported
    ) -> None:
        outcomes = parallel_jobs(
            lambda recording, report: examine(speech_store, contents, recording, report),
            contents.recordings,
            progress,
        )
        self.population, self.settings = contents.population, contents.analysis.settings
        speech = population_speech(speech_store, self.population) if self.population else None
        self.scorer = Scorer(contents.analysis, speech, speech_store.external.model_folders)
        self.examined = tuple(found for found, _ in outcomes)
        by_speaker: dict[int, list[tuple[Recording, Examined, Excerpt | None]]] = {}
        for recording, outcome in zip(contents.recordings, outcomes, strict=True):
            by_speaker.setdefault(recording.speaker, []).append((recording, *outcome))

        def people(role: Role) -> list[Person]:
            return [
                Person(
                    speaker,
                    tuple((recording, excerpt) for recording, _, excerpt in own if excerpt),
                    tuple(found.problem for _, found, _ in own if found.problem),
                )
                for speaker in contents.speakers(role)
                if (own := by_speaker.get(speaker.id))
            ]

        self.questioned, self.suspects = people("questioned"), people("suspect")

    @property
    def missing(self) -> list[str]:
        """The model and the recordings that this machine could not give."""
        unread = (found.problem for found in self.examined if found.unavailable)
        return list(filter(None, [self.scorer.missing_model, *unread]))

    def person(self, speaker: int) -> Person:
        for person in (*self.questioned, *self.suspects):
            if person.speaker.id == speaker:
                return person
        raise Refusal("That speaker is no longer in the case.")
