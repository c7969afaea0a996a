"""One design's validation: the population's trials, cross-fitted."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from forensic_gui.base.progress import Progress
from forensic_gui.features.likelihood.array_names import design_name
from forensic_gui.features.likelihood.cohort import Cohort
from forensic_gui.features.likelihood.results import TrialDesign, Validation
from forensic_gui.features.likelihood.trial_tables import TrialTable
from forensic_gui.features.populations.population_speech import PopulationSpeech
from forensic_gui.inference.crossfit import BOUNDED_LOG_LR, LOG_LR, SCORE, cross_fit
from forensic_gui.inference.misfit import ScoreMeans
from forensic_gui.inference.trials import Trials
from forensic_gui.inference.validation import assess

# A score is convincing of one speaker if all but this share of same-speaker trials reach it, and
# its LR is at least 100. Set by judgement, so that a flag is rare among different speakers.
_UNCONVINCING_PERCENT = 15
_CONVINCING_LOG10_LR = 2


class CrossFit:
    """Every trial's score and LR under one design. Both sexes teach the back end and the line."""

    def __init__(
        self,
        population: PopulationSpeech,
        cohort: Cohort,
        design: TrialDesign,
        table: TrialTable,
        progress: Progress,
    ) -> None:
        self.cohort, self.table = cohort, table
        self.trial_key = cohort.trial_key(table.rows, table.columns)
        self.name = f"trials {design_name(design)} {[array.sha256 for array in table.arrays]}"
        """What tells it from any other, as a stored name."""
        self.array = population.array(
            self.name, lambda: cross_fit(table.backend, self.trial_key, progress), from_audio=False
        )


class CrossValidation:
    """What the cross-fitted trials of one sex say of the method."""

    def __init__(self, design: TrialDesign, fit: CrossFit) -> None:
        self.design, self.cross_fit, self.cohort, self.table = design, fit, fit.cohort, fit.table
        self.arrays = (*fit.table.arrays, fit.array)
        self.cross_fitted = fit.array.values.astype(float)
        counted = fit.trial_key.among(fit.cohort.sexes == design.sex) if design.sex else None
        self.trial_key = counted or fit.trial_key
        self.performance = assess(self.cross_fitted, fit.trial_key, counted)
        if counted is not None:  # as `assess` bounds them
            bounded = self.cross_fitted[BOUNDED_LOG_LR]
            np.clip(bounded, *self.performance.bounds, out=bounded)
        flags = self.cohort.flags(self.trial_key.paired_speakers, design.sex)
        self.validation = Validation(design, self.performance, (*flags, *self._doubled_speakers()))

    @cached_property
    def means(self) -> ScoreMeans:
        return ScoreMeans.of(self.scores)

    @cached_property
    def scores(self) -> Trials:
        """The adapted scores."""
        return self.trial_key.trials(self.cross_fitted[SCORE])

    @cached_property
    def ratios(self) -> Trials:
        """The log10 LRs, before bounding."""
        return self.trial_key.trials(self.cross_fitted[LOG_LR])

    @cached_property
    def convincing_score(self) -> float:
        """A score that most same-speaker trials reach, and others hardly ever."""
        usual = np.percentile(self.scores.scores[self.scores.same], _UNCONVINCING_PERCENT)
        return max(float(usual), self.performance.calibration.score_at(_CONVINCING_LOG10_LR))

    @cached_property
    def highest_score(self) -> float:
        """No score of two separate occasions is expected above this."""
        same = self.scores.scores[self.scores.same]
        return float(same.max() + same.std())

    def _doubled_speakers(self) -> Iterator[str]:
        """Two of the population whose trials against each other are mostly convincing."""
        trials, names = self.scores, self.cohort.names
        first, second = np.sort([trials.questioned, trials.known], axis=0)
        pair_numbers = first * len(names) + second
        order = np.argsort(pair_numbers)
        sorted_numbers, sorted_scores = pair_numbers[order], trials.scores[order]
        suspicious = ~trials.same & (trials.scores >= self.convincing_score)
        for number in np.unique(pair_numbers[suspicious]).tolist():
            start, end = sorted_numbers.searchsorted([number, number + 1])
            if np.median(sorted_scores[start:end]) >= self.convincing_score:
                one, other = divmod(number, len(names))
                yield f"{names[one]} and {names[other]} of the population seem to be one speaker."
