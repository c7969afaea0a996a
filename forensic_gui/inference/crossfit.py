"""Cross-fitting: nothing that is fitted ever meets a speaker on whom it was fitted.

A back end that has seen a speaker scores that speaker too well. Calibration on such scores gives
LRs that look excellent and fail on anyone new.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from forensic_gui.base.arrays import Floats, Indices, Mask
from forensic_gui.base.progress import Progress, part, unreported
from forensic_gui.base.threads import parallel_map
from forensic_gui.inference import bounds
from forensic_gui.inference.backend import Backend, TrialSubset
from forensic_gui.inference.calibration import calibrate
from forensic_gui.inference.trials import Trials

FOLDS = 10  # of speakers. The customary number, and not tuned
SCORE, LOG_LR, BOUNDED_LOG_LR = range(3)
"""The layers of what `cross_fit` gives."""

Folds = frozenset[int]
_FOLD_PAIRS = [frozenset(pair) for pair in combinations_with_replacement(range(FOLDS), 2)]
"""The folds that the two speakers of a trial can be in."""


@dataclass(frozen=True)
class TrialKey:
    """Who speaks in each row and column, and which of their pairs are trials."""

    questioned: Indices
    known: Indices
    allowed: Mask

    @cached_property
    def same(self) -> Mask:
        """The same-speaker trials."""
        return np.asarray((self.questioned[:, None] == self.known) & self.allowed)

    @cached_property
    def paired_speakers(self) -> int:
        """How many speakers have a same-speaker trial."""
        return len(np.unique(self.known[self.same.any(axis=0)]))

    @cached_property
    def everyone(self) -> TrialSubset:
        return TrialSubset(np.arange(len(self.questioned)), np.arange(len(self.known)))

    @cached_property
    def folds(self) -> Indices:
        """Of each speaker. Those who have same-speaker trials are dealt out first, so evenly."""
        speakers = 1 + max(self.questioned.max(), self.known.max())
        shuffled = np.random.default_rng(0).permutation(speakers)
        paired = np.isin(shuffled, self.known[self.same.any(axis=0)])
        dealing_order = shuffled[np.argsort(~paired, kind="stable")]
        return np.argsort(dealing_order) % FOLDS

    def within(self, folds: Folds) -> TrialSubset:
        """The rows and columns of the speakers in these folds."""
        return TrialSubset(
            np.flatnonzero(np.isin(self.folds[self.questioned], list(folds))),
            np.flatnonzero(np.isin(self.folds[self.known], list(folds))),
        )

    def among(self, speakers: Mask) -> TrialKey:
        """Only the trials of the speakers who are marked."""
        marked = np.outer(speakers[self.questioned], speakers[self.known])
        return TrialKey(self.questioned, self.known, self.allowed & marked)

    def trials(self, table: Floats) -> Trials:
        """The trials in a table of [questioned, known]."""
        return Trials.of(table, self.questioned, self.known, self.allowed)


def cross_fit(backend: Backend, key: TrialKey, progress: Progress = unreported) -> Floats:
    """[3, questioned, known]: each trial's score, log10 LR and bounded log10 LR. NaN if no trial.

    Both speakers of a trial are left out of its back end, its calibration and its bounds, and out
    of every back end whose scores that calibration is fitted on. So to test one pair of folds, each
    other pair is scored by a back end that leaves out all four.
    """
    rows, columns = np.nonzero(key.allowed)
    questioned_speakers, known_speakers = key.questioned[rows], key.known[columns]
    fold_bits = (1 << key.folds[questioned_speakers]) | (1 << key.folds[known_speakers])
    trials_of = {
        pair: np.flatnonzero(fold_bits == sum(1 << fold for fold in pair)) for pair in _FOLD_PAIRS
    }

    def scores_without(left_out: Folds) -> dict[Folds, Floats]:
        """The scores of each pair of folds among those that are left out of the back end."""
        fitted, scored = key.within(frozenset(range(FOLDS)) - left_out), key.within(left_out)
        if not (len(scored.rows) and len(scored.columns)):
            return {pair: np.zeros(0) for pair in _FOLD_PAIRS}
        table = backend.scores(fitted, fitted.of(key.same), scored)
        return {
            pair: table[
                scored.rows.searchsorted(rows[trials]), scored.columns.searchsorted(columns[trials])
            ]
            for pair, trials in trials_of.items()
            if pair <= left_out
        }

    two_pairs = {one | other for one in _FOLD_PAIRS for other in _FOLD_PAIRS if not one & other}
    omissions = list(two_pairs | set(_FOLD_PAIRS))
    each = parallel_map(scores_without, omissions, part(progress, 0, 0.8))
    scores_by_omission = dict(zip(omissions, each, strict=True))
    result = np.full((3, *key.allowed.shape), np.nan)

    def test(tested: Folds) -> None:
        training_pairs = [pair for pair in _FOLD_PAIRS if not pair & tested]
        trials = np.concatenate([trials_of[pair] for pair in training_pairs])
        training = Trials(
            np.concatenate([scores_by_omission[tested | pair][pair] for pair in training_pairs]),
            questioned_speakers[trials],
            known_speakers[trials],
        )
        calibration = calibrate(training)
        limits = bounds.supported(training.rescored(calibration(training.scores)))
        scores = scores_by_omission[tested][tested]
        log_lrs = calibration(scores)
        place = rows[trials_of[tested]], columns[trials_of[tested]]
        result[:, *place] = scores, log_lrs, np.clip(log_lrs, *limits)

    parallel_map(test, _FOLD_PAIRS, part(progress, 0.8, 1))
    return result
