"""One design's validation: the population's trials, cross-fitted."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from forensic_gui.base.arrays import Floats, Indices
from forensic_gui.base.progress import Progress, part, unreported
from forensic_gui.base.threads import parallel_map
from forensic_gui.features.likelihood.array_names import design_name, side_name
from forensic_gui.features.likelihood.cohort import Cohort, MemberSession
from forensic_gui.features.likelihood.results import TrialDesign, TrialSide, Validation
from forensic_gui.features.populations.population_speech import Array, PopulationSpeech
from forensic_gui.features.scoring.scorer import Scorer, relevant
from forensic_gui.inference.backend import Backend, ScoreBackend, TrialSubset, VectorBackend
from forensic_gui.inference.crossfit import cross_fit
from forensic_gui.inference.trials import Trials
from forensic_gui.inference.validation import assess
from forensic_gui.methods import neural
from forensic_gui.methods.method import Voice, keys
from forensic_gui.methods.registry import NEURAL
from forensic_gui.models.installation import Model
from forensic_gui.models.speaker import FULL_HZ
from forensic_gui.options.settings import Settings

_CONVINCING_LOG_LR = 2
_USUAL_PERCENTILE = 15


class CrossValidation:
    """It holds no scorer, so it can outlast one comparison."""

    def __init__(
        self,
        scorer: Scorer,
        cohort: Cohort,
        design: TrialDesign,
        settings: Settings,
        progress: Progress,
    ) -> None:
        assert scorer.reference is not None
        self.design, self.cohort, self._reference = design, cohort, scorer.reference
        self._context = scorer.context(settings, design.method)
        self._name = f"{design.method} {relevant(design.method, settings)} "
        self._name += f"{design.top_hz} {model.sha256}" if (model := self._model) else ""
        self.rows, self.columns = cohort.questioned, cohort.groups(design.sessions)
        self.arrays = self._from_audio(scorer, part(progress, 0, 0.9))
        tables = [array.values.astype(float) for array in self.arrays]
        if self._model:
            self._kept = TrialSubset(*(np.flatnonzero(np.isfinite(t).all(axis=1)) for t in tables))
            self._tables = [tables[0][self._kept.rows], tables[1][self._kept.columns]]
        else:
            columns = np.flatnonzero(np.isfinite(tables[0]).mean(axis=0) > 0.5)
            self._kept = TrialSubset(
                np.flatnonzero(np.isfinite(tables[0][:, columns]).all(axis=1)), columns
            )
            self._tables = [self._kept.of(tables[0])]
        self.trial_key = cohort.trial_key(
            [self.rows[n] for n in self._kept.rows], [self.columns[n] for n in self._kept.columns]
        )
        cohort.require_enough(self.trial_key.paired_speakers)
        crossed = self._reference.array(
            f"trials {design_name(design)} {[array.sha256 for array in self.arrays]}",
            lambda: cross_fit(self._backend(*self._tables), self.trial_key, part(progress, 0.9, 1)),
            from_audio=False,
        )
        self.arrays.append(crossed)
        self.crossed = crossed.values.astype(float)
        self._performance = assess(self.crossed, self.trial_key)
        flags = (*cohort.flags(self.trial_key.paired_speakers), *self._twins())
        self.validation = Validation(design, self._performance, flags)

    @property
    def _model(self) -> Model | None:
        return self._context.model if self.design.method == NEURAL else None

    @cached_property
    def scores(self) -> Trials:
        return self.trial_key.trials(self.crossed[0])

    @cached_property
    def ratios(self) -> Trials:
        return self.trial_key.trials(self.crossed[1])

    @cached_property
    def convincing(self) -> float:
        """A score that most same-speaker trials reach, and others hardly ever."""
        calibration = self._performance.calibration
        if not calibration.slope:
            return np.inf
        usual = np.percentile(self.scores.scores[self.scores.same], _USUAL_PERCENTILE)
        return max(float(usual), (_CONVINCING_LOG_LR - calibration.offset) / calibration.slope)

    def sittings(self) -> tuple[list[MemberSession], list[tuple[MemberSession, ...]]]:
        """Those behind the rows and the columns of the trials."""
        return [self.rows[n] for n in self._kept.rows], [
            self.columns[n] for n in self._kept.columns
        ]

    def extended(
        self,
        scorer: Scorer,
        questioned: Sequence[Voice],
        known: Sequence[Voice],
        progress: Progress,
    ) -> Backend:
        """The population's rows and columns, followed by these."""
        if model := self._model:
            vectors = neural.vectors([*questioned, *known], model, self.design.top_hz, progress)
            if vectors.shape[1] != self._tables[0].shape[1]:
                vectors = np.full((len(vectors), self._tables[0].shape[1]), np.nan)
            own = np.split(vectors, [len(questioned)])
            return self._backend(*map(np.vstack, zip(self._tables, own, strict=True)))

        def raw(ours: Sequence[Voice], theirs: Sequence[Voice], step: int) -> Floats:
            report = part(progress, step / 3, (step + 1) / 3)
            return scorer.raw(self.design.method, ours, theirs, self._context, report)

        def kept(side: str, voice: Voice, make: Callable[[], Floats]) -> Floats:
            return scorer.array(
                f"{self._name} {design_name(self.design)} {side} {keys(voice)}", make
            ).ravel()

        def row(voice: Voice) -> Floats:
            return kept("known", voice, lambda: raw([voice], self._known, 0))

        def column(voice: Voice) -> Floats:
            return kept("questioned", voice, lambda: raw(self._questioned, [voice], 1))

        below, beside = np.array(list(map(row, questioned))), np.array(list(map(column, known))).T
        return self._backend(
            np.block(
                [
                    [self._tables[0], beside[self._kept.rows]],
                    [below[:, self._kept.columns], raw(questioned, known, 2)],
                ]
            )
        )

    def against(self, backend: Backend, places: Indices, side: int, speaker: int) -> Floats:
        """Added rows (side 0) or columns against one speaker, whom the back end leaves out."""
        theirs = self.trial_key.questioned == speaker, self.trial_key.known == speaker
        fitted = TrialSubset(*(np.flatnonzero(~own) for own in theirs))
        scored = (
            TrialSubset(np.flatnonzero(theirs[0]), places)
            if side
            else TrialSubset(places, np.flatnonzero(theirs[1]))
        )
        return np.asarray(
            backend.scores(fitted, fitted.of(self.trial_key.same), scored).mean(axis=side)
        )

    @cached_property
    def highest(self) -> float:
        """No score of two separate occasions is expected above this."""
        same = self.scores.scores[self.scores.same]
        return float(same.max() + same.std())

    def _backend(self, *tables: Floats) -> Backend:
        if self._model:
            return VectorBackend(tables[0], tables[1], self.design.top_hz < FULL_HZ)
        return ScoreBackend(tables[0])

    @cached_property
    def _questioned(self) -> list[Voice]:
        return _voices(self._reference, [(row,) for row in self.rows], self.design.questioned)

    @cached_property
    def _known(self) -> list[Voice]:
        return _voices(self._reference, self.columns, self.design.known)

    def _from_audio(self, scorer: Scorer, progress: Progress) -> list[Array]:
        design, reference = self.design, self._reference
        if (model := self._model) is None:
            return [
                reference.array(
                    f"{self._name} {design_name(design)}",
                    lambda: scorer.raw(
                        design.method, self._questioned, self._known, self._context, progress
                    ),
                )
            ]

        def embedded(
            groups: Sequence[tuple[MemberSession, ...]], side: TrialSide, report: Progress
        ) -> Floats:
            # One speaker at a time, so that simulated audio is used while it is still in memory.
            def vector(group: tuple[MemberSession, ...]) -> Floats:
                voice = [speech for own in group for speech in own.voice(reference, side)]
                return neural.vectors([voice], model, design.top_hz, unreported).ravel()

            vectors = parallel_map(vector, groups, report)
            return np.array([np.resize(v, max(map(len, vectors))) for v in vectors])

        rows = [(row,) for row in self.rows]
        return [
            reference.array(
                f"{self._name} questioned vectors {side_name(design.questioned)}",
                lambda: embedded(rows, design.questioned, part(progress, 0, 0.3)),
            ),
            reference.array(
                f"{self._name} known vectors {side_name(design.known)} {design.sessions}",
                lambda: embedded(self.columns, design.known, part(progress, 0.3, 1)),
            ),
        ]

    def _twins(self) -> list[str]:
        trials, names = self.scores, self.cohort.names
        pairs = np.sort([trials.questioned, trials.known], axis=0)
        codes = pairs[0] * len(names) + pairs[1]
        suspicious = np.unique(codes[~trials.same & (trials.scores >= self.convincing)])
        order = np.argsort(codes)
        ordered, scores = codes[order], trials.scores[order]
        return [
            f"{names[code // len(names)]} and {names[code % len(names)]} of the population seem to "
            "be one speaker."
            for code in suspicious.tolist()
            if np.median(scores[slice(*ordered.searchsorted([code, code + 1]))]) >= self.convincing
        ]


def _voices(
    reference: PopulationSpeech, groups: Sequence[tuple[MemberSession, ...]], side: TrialSide
) -> list[Voice]:
    return parallel_map(
        lambda own: [speech for s in own for speech in s.voice(reference, side)], groups
    )
