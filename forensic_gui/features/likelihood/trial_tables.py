"""What a method makes of the population's recordings under one design: embeddings, or scores.

Rows are the questioned side and columns the known. The case's own voices are added after them.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import compress
from typing import NamedTuple, Protocol

import numpy as np

from forensic_gui.base.arrays import Floats
from forensic_gui.base.progress import Progress, part, unreported
from forensic_gui.base.threads import parallel_map
from forensic_gui.engine.arrays import StoredArray
from forensic_gui.features.likelihood.array_names import design_name, method_name, side_name
from forensic_gui.features.likelihood.cohort import Cohort, MemberSession, SessionGroup
from forensic_gui.features.likelihood.results import TrialDesign, TrialSide
from forensic_gui.features.populations.population_speech import PopulationSpeech
from forensic_gui.features.scoring.scorer import raw_scores
from forensic_gui.inference.backend import Backend, ScoreBackend, TrialSubset, VectorBackend
from forensic_gui.methods.method import Context, Voice, keys
from forensic_gui.models.speaker import FULL_HZ


class Extended(NamedTuple):
    """A back end over the population and some added voices, and the arrays that those needed."""

    backend: Backend
    arrays: tuple[StoredArray, ...] = ()


class KnownLikeness(NamedTuple):
    """A method's own scores, for which nothing is fitted, and the arrays that those needed."""

    among: Floats
    against_population: Floats
    arrays: tuple[StoredArray, ...] = ()


class TrialTable(Protocol):
    """The population's rows and columns that had enough speech for the method."""

    rows: list[MemberSession]
    columns: list[SessionGroup]
    arrays: tuple[StoredArray, ...]
    backend: Backend

    def extended(
        self, questioned: Sequence[Voice], known: Sequence[Voice], progress: Progress
    ) -> Extended:
        """The population's rows and columns, followed by these."""

    def known_likeness(self, voices: Sequence[Voice]) -> KnownLikeness:
        """How alike some voices in the known condition are: to each other, and to the columns."""


def trial_table(
    population: PopulationSpeech,
    cohort: Cohort,
    design: TrialDesign,
    context: Context,
    progress: Progress,
) -> TrialTable:
    """Of the kind that the method allows."""
    if context.embedder:
        return EmbeddingTable(population, cohort, design, context, progress)
    return ScoreTable(population, cohort, design, context, progress)


def _voice(population: PopulationSpeech, group: SessionGroup, side: TrialSide) -> Voice:
    return [speech for session in group for speech in session.voice(population, side)]


class EmbeddingTable:
    """For a method that gives embeddings: one for each row, and one for each column."""

    def __init__(
        self,
        population: PopulationSpeech,
        cohort: Cohort,
        design: TrialDesign,
        context: Context,
        progress: Progress,
    ) -> None:
        assert context.embedder is not None
        self._population, self._embedder, self._top_hz = population, context.embedder, design.top_hz
        rows, columns = cohort.questioned, cohort.known_groups(design.sessions)
        method = f"{method_name(design, context.settings)} {design.top_hz} {self._embedder.name}"
        self.arrays: tuple[StoredArray, ...] = (
            population.array(
                f"{method} questioned vectors {side_name(design.questioned)}",
                lambda: self._embed(
                    [(row,) for row in rows], design.questioned, part(progress, 0, 0.3)
                ),
            ),
            population.array(
                f"{method} known vectors {side_name(design.known)} {design.sessions}",
                lambda: self._embed(columns, design.known, part(progress, 0.3, 1)),
            ),
        )
        questioned, known = (array.values.astype(float) for array in self.arrays)
        usable_rows, usable_columns = (np.isfinite(e).all(axis=1) for e in (questioned, known))
        self.rows = list(compress(rows, usable_rows))
        self.columns = list(compress(columns, usable_columns))
        self._questioned, self._known = questioned[usable_rows], known[usable_columns]
        self.backend: Backend = self._backend(self._questioned, self._known)

    def extended(
        self, questioned: Sequence[Voice], known: Sequence[Voice], progress: Progress
    ) -> Extended:
        added = self._embedder.embeddings([*questioned, *known], self._top_hz, progress)
        if not np.isfinite(added).any():  # there was then no telling how long an embedding is
            added = np.full((len(added), self._known.shape[1]), np.nan)
        return Extended(
            self._backend(
                np.vstack([self._questioned, added[: len(questioned)]]),
                np.vstack([self._known, added[len(questioned) :]]),
            )
        )

    def known_likeness(self, voices: Sequence[Voice]) -> KnownLikeness:
        embeddings = self._embedder.embeddings(voices, self._top_hz, unreported)
        return KnownLikeness(embeddings @ embeddings.T, embeddings @ self._known.T)

    def _backend(self, questioned: Floats, known: Floats) -> Backend:
        return VectorBackend(questioned, known, narrow=self._top_hz < FULL_HZ)

    def _embed(self, groups: Sequence[SessionGroup], side: TrialSide, progress: Progress) -> Floats:
        # One speaker at a time, so that simulated audio is used while it is still in memory.
        def embedding(group: SessionGroup) -> Floats:
            voice = _voice(self._population, group, side)
            return self._embedder.embeddings([voice], self._top_hz, unreported).ravel()

        embeddings = parallel_map(embedding, groups, progress)
        terms = max(map(len, embeddings))  # one without speech is a single NaN
        return np.array([np.resize(embedding, terms) for embedding in embeddings])


class ScoreTable:
    """For any other method: its score for every row against every column."""

    def __init__(
        self,
        population: PopulationSpeech,
        cohort: Cohort,
        design: TrialDesign,
        context: Context,
        progress: Progress,
    ) -> None:
        self._population, self._design, self._context = population, design, context
        self._all_rows, self._all_columns = cohort.questioned, cohort.known_groups(design.sessions)
        # The two spaces are part of the stored name.
        self._name = f"{method_name(design, context.settings)}  {design_name(design)}"
        stored = population.array(
            self._name, lambda: self._score(self._questioned_voices, self._known_voices, progress)
        )
        self.arrays: tuple[StoredArray, ...] = (stored,)
        scores = stored.values.astype(float)
        # A recording with too little speech has no score against anyone.
        columns = np.flatnonzero(np.isfinite(scores).mean(axis=0) > 0.5)
        rows = np.flatnonzero(np.isfinite(scores[:, columns]).all(axis=1))
        self._usable = TrialSubset(rows, columns)
        self.rows = [self._all_rows[row] for row in rows]
        self.columns = [self._all_columns[column] for column in columns]
        self._scores = self._usable.of(scores)
        self.backend: Backend = ScoreBackend(self._scores)

    def extended(
        self, questioned: Sequence[Voice], known: Sequence[Voice], progress: Progress
    ) -> Extended:
        def against_questioned(voice: Voice) -> StoredArray:
            return self._population.array(
                f"{self._name} questioned {keys(voice)}",
                lambda: self._score(self._questioned_voices, [voice], part(progress, 1 / 3, 2 / 3)),
            )

        added_rows = [self._against_known(voice, part(progress, 0, 1 / 3)) for voice in questioned]
        added_columns = [against_questioned(voice) for voice in known]
        below = np.vstack([array.values for array in added_rows])[:, self._usable.columns]
        beside = np.hstack([array.values for array in added_columns])[self._usable.rows]
        among_added = self._score(questioned, known, part(progress, 2 / 3, 1))
        scores = np.block([[self._scores, beside], [below, among_added]])
        return Extended(ScoreBackend(scores), (*added_rows, *added_columns))

    def known_likeness(self, voices: Sequence[Voice]) -> KnownLikeness:
        rows = tuple(self._against_known(voice, unreported) for voice in voices)
        against_population = np.vstack([array.values for array in rows])[:, self._usable.columns]
        return KnownLikeness(self._score(voices, voices, unreported), against_population, rows)

    def _against_known(self, voice: Voice, progress: Progress) -> StoredArray:
        return self._population.array(
            f"{self._name} known {keys(voice)}",
            lambda: self._score([voice], self._known_voices, progress),
        )

    def _score(
        self, questioned: Sequence[Voice], known: Sequence[Voice], progress: Progress
    ) -> Floats:
        return raw_scores(self._design.method, questioned, known, self._context, progress)

    @cached_property
    def _questioned_voices(self) -> list[Voice]:
        side = self._design.questioned
        return parallel_map(lambda row: _voice(self._population, (row,), side), self._all_rows)

    @cached_property
    def _known_voices(self) -> list[Voice]:
        side = self._design.known
        return parallel_map(lambda group: _voice(self._population, group, side), self._all_columns)
