"""The case's own voices, scored by the back end that the whole population has taught."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from forensic_gui.base.arrays import Floats, Indices
from forensic_gui.base.progress import Progress
from forensic_gui.case.contents import Role
from forensic_gui.features.likelihood.validation import CrossValidation
from forensic_gui.inference.backend import TrialSubset
from forensic_gui.inference.normalisation import CohortStats
from forensic_gui.methods.method import Voice

_NEAREST_SPEAKERS = 3  # who are looked at closely, since that needs a back end of its own for each


class Placed(NamedTuple):
    """Where the pieces of one added voice lie: among the rows, or among the columns."""

    role: Role
    places: Indices


class CaseScores:
    """Some questioned and some known voices, each in pieces, beside one validation's population."""

    def __init__(
        self,
        validation: CrossValidation,
        questioned: Sequence[Sequence[Voice]],
        known: Sequence[Sequence[Voice]],
        progress: Progress,
    ) -> None:
        self._validation = validation
        self._key = key = validation.cross_fit.trial_key
        self._backend, self.arrays = validation.table.extended(
            [piece for pieces in questioned for piece in pieces],
            [piece for pieces in known for piece in pieces],
            progress,
        )
        self.questioned = _placed("questioned", questioned, first=len(key.questioned))
        self.known = _placed("suspect", known, first=len(key.known))
        everything = TrialSubset(
            np.arange(self.questioned[-1].places[-1] + 1), np.arange(self.known[-1].places[-1] + 1)
        )
        self._scores = self._backend.scores(key.everyone, key.same, everything)
        self._likeness = self._backend.likeness(everything)

    def score(self, questioned: Placed, known: Placed) -> float:
        """The mean adapted score over two voices' pieces, or NaN if none had enough speech."""
        scores = self._scores[np.ix_(questioned.places, known.places)]
        finite = scores[np.isfinite(scores)]
        return float(finite.mean()) if len(finite) else math.nan

    def table(self) -> Floats:
        """[questioned, known]: `score` for every pair."""
        return np.array(
            [[self.score(one, other) for other in self.known] for one in self.questioned]
        )

    def typicality(self, voice: Placed) -> float:
        """How like the population a voice is, in standard deviations above its members' own."""
        members = self._member_likeness[voice.role]
        likeness = CohortStats.of(self._likeness_to_population(voice)).mean.mean()
        return float((likeness - members.mean()) / (members.std() or 1))

    def nearest_speakers(self, voice: Placed) -> list[int]:
        """The numbers of the population's speakers who sound most like a voice."""
        closest_first = np.argsort(-self._likeness_to_population(voice).mean(axis=0))
        speakers = self._opposite_speakers(voice)[closest_first].tolist()
        return list(dict.fromkeys(speakers))[:_NEAREST_SPEAKERS]

    def convincing_speakers(self, voice: Placed) -> list[int]:
        """Those of the nearest against whom it mostly scores as a speaker does against himself."""
        return [
            speaker
            for speaker in self.nearest_speakers(voice)
            if np.median(self._against_speaker(voice, speaker)) >= self._validation.convincing_score
        ]

    def _against_speaker(self, voice: Placed, speaker: int) -> Floats:
        """A voice's score against each recording of one speaker, whom the back end leaves out."""
        key = self._key
        fitted = TrialSubset(
            np.flatnonzero(key.questioned != speaker), np.flatnonzero(key.known != speaker)
        )
        recordings = np.flatnonzero(self._opposite_speakers(voice) == speaker)
        if voice.role == "questioned":
            scored, over_pieces = TrialSubset(voice.places, recordings), 0
        else:
            scored, over_pieces = TrialSubset(recordings, voice.places), 1
        scores = self._backend.scores(fitted, fitted.of(key.same), scored)
        return np.asarray(scores.mean(axis=over_pieces))

    def _opposite_speakers(self, voice: Placed) -> Indices:
        """Who speaks in each of the population's recordings on the other side."""
        return self._key.known if voice.role == "questioned" else self._key.questioned

    def _likeness_to_population(self, voice: Placed) -> Floats:
        """[pieces, the population's recordings on the other side]."""
        by_piece = self._likeness if voice.role == "questioned" else self._likeness.T
        return by_piece[voice.places, : len(self._opposite_speakers(voice))]

    @cached_property
    def _member_likeness(self) -> dict[Role, Floats]:
        """Each of the population's recordings' mean likeness to the nearest other people."""
        key = self._key
        one_speaker = key.questioned[:, None] == key.known
        to_others = np.where(one_speaker, -np.inf, key.everyone.of(self._likeness))
        return {
            "questioned": CohortStats.of(to_others).mean,
            "suspect": CohortStats.of(to_others.T).mean,
        }


def _placed(role: Role, voices: Sequence[Sequence[Voice]], first: int) -> list[Placed]:
    placed = []
    for pieces in voices:
        placed.append(Placed(role, np.arange(first, first + len(pieces))))
        first += len(pieces)
    return placed
