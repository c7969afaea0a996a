"""One side of a comparison: a person's recording sessions, and the condition that they are in."""

import math
from dataclasses import dataclass
from statistics import median

import numpy as np

from forensic_gui.case.contents import Recording, by_session
from forensic_gui.engine.speech_store import Excerpt
from forensic_gui.features.likelihood.results import TrialSide
from forensic_gui.features.quality.measures import Measures, codec_named, measure
from forensic_gui.features.scoring.lineup import Person
from forensic_gui.methods.method import LEAST_SPEECH_S, Voice, cut, net_speech_s
from forensic_gui.models.speaker import FULL_HZ
from forensic_gui.options.condition import Codec

SIMILAR_LENGTH = 1.25
"""Lengths of speech within this factor count as the same. Set by judgement."""
_MOST_PIECES = 8  # more change the mean score little, and each must be embedded


@dataclass(frozen=True)
class CaseSide:
    """The questioned voice or a suspect. Its poorest recording stands for its condition."""

    person: Person
    sessions: tuple[Voice, ...]
    recording: Recording
    """The poorest, or one whose condition the examiner has set."""
    measures: Measures
    codec: Codec

    @classmethod
    def of(cls, person: Person) -> CaseSide:
        """A questioned voice's recordings are pooled, and so are a suspect's if each is short."""
        speeches = {recording: excerpt.speech for recording, excerpt in person.parts}
        sessions = [[speeches[r] for r in session] for session in by_session(speeches)]
        sessions = [voice for voice in sessions if net_speech_s(voice) >= LEAST_SPEECH_S]
        if person.speaker.role == "questioned" or not sessions:
            sessions = [list(speeches.values())]
        recording, excerpt = min(person.parts, key=_poorest_first)
        codec = codec_named(excerpt.channel.format.codec)
        return cls(person, tuple(sessions), recording, measure(excerpt.speech), codec)

    @property
    def name(self) -> str:
        return self.person.speaker.name

    @property
    def net_s(self) -> float:
        """The usual length of its sessions."""
        return median(map(net_speech_s, self.sessions))

    def pieces(self, side: TrialSide, sessions: int) -> list[Voice]:
        """Voices of the validated length and number of sessions, spread over all the speech.

        Each is scored, and the scores are averaged: a longer voice would score beyond anything that
        was validated.
        """
        cuts = [cut_to_length(voice, side.length_s) for voice in self.sessions]
        # With more sessions than were validated, each in turn is the first of a piece.
        rotations = len(cuts) if len(cuts) > sessions else 1
        number = max(rotations, min(rotations * max(map(len, cuts)), _MOST_PIECES))
        pieces: list[Voice] = []
        for index in range(number):
            lap, first = divmod(index, rotations)
            chosen = (cuts + cuts)[first : first + sessions]
            pieces.append([speech for session in chosen for speech in session[lap % len(session)]])
        return pieces


def _poorest_first(part: tuple[Recording, Excerpt]) -> tuple[bool, float, float]:
    recording, excerpt = part
    measures = measure(excerpt.speech)
    return recording.condition is None, measures.top_hz or FULL_HZ, measures.snr_db


def cut_to_length(voice: Voice, length_s: float) -> list[Voice]:
    """Pieces of that net length, spread evenly over the voice; or all of it, if it is no longer."""
    net_s = net_speech_s(voice)
    if net_s <= SIMILAR_LENGTH * length_s:
        return [voice]
    starts_s = np.linspace(0, net_s - length_s, min(math.ceil(net_s / length_s), _MOST_PIECES))
    return [cut(voice, round(start_s, 2), length_s) for start_s in starts_s.tolist()]
