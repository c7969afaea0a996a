"""One design's validation: the population's trials, cross-fitted."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from forensic_gui.base.progress import Progress, part
from forensic_gui.features.likelihood.array_names import design_name
from forensic_gui.features.likelihood.cohort import Cohort, require_enough
from forensic_gui.features.likelihood.results import TrialDesign, Validation
from forensic_gui.features.likelihood.trial_tables import trial_table
from forensic_gui.features.populations.population_speech import PopulationSpeech
from forensic_gui.inference.crossfit import LOG_LR, SCORE, cross_fit
from forensic_gui.inference.trials import Trials
from forensic_gui.inference.validation import assess
from forensic_gui.methods.method import Context

# A score is convincing of one speaker if all but this share of same-speaker trials reach it, and
# its LR is at least 100. Set by judgement, so that a flag is rare among different speakers.
_UNCONVINCING_PERCENT = 15
_CONVINCING_LOG10_LR = 2


class CrossValidation:
    """Every trial's score and LR under one design, and what they say of the method."""

    def __init__(
        self,
        population: PopulationSpeech,
        cohort: Cohort,
        design: TrialDesign,
        context: Context,
        progress: Progress,
    ) -> None:
        self.design, self.cohort = design, cohort
        self.table = trial_table(population, cohort, design, context, part(progress, 0, 0.9))
        self.trial_key = cohort.trial_key(self.table.rows, self.table.columns)
        require_enough(self.trial_key.paired_speakers)
        cross_fitted = population.array(
            f"trials {design_name(design)} {[array.sha256 for array in self.table.arrays]}",
            lambda: cross_fit(self.table.backend, self.trial_key, part(progress, 0.9, 1)),
            from_audio=False,
        )
        self.arrays = (*self.table.arrays, cross_fitted)
        self.cross_fitted = cross_fitted.values.astype(float)
        self.performance = assess(self.cross_fitted, self.trial_key)
        flags = (*cohort.flags(self.trial_key.paired_speakers), *self._doubled_speakers())
        self.validation = Validation(design, self.performance, flags)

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
