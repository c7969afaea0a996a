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

FOLDS = 10
Folds = frozenset[int]


@dataclass(frozen=True)
class TrialKey:
    """Who speaks in each row and column, and which of their pairs are trials."""

    questioned: Indices
    known: Indices
    allowed: Mask

    @cached_property
    def same(self) -> Mask:
        return np.asarray((self.questioned[:, None] == self.known) & self.allowed)

    @cached_property
    def paired_speakers(self) -> int:
        return len(np.unique(self.known[self.same.any(axis=0)]))

    @cached_property
    def everyone(self) -> TrialSubset:
        return TrialSubset(np.arange(len(self.questioned)), np.arange(len(self.known)))

    @cached_property
    def folds(self) -> Indices:
        """Of each speaker. Those who have same-speaker trials are dealt out evenly."""
        size = 1 + max(self.questioned.max(), self.known.max())
        order = np.random.default_rng(0).permutation(size)
        paired = np.isin(order, self.known[self.same.any(axis=0)])
        return np.argsort(order[np.argsort(~paired, kind="stable")]) % FOLDS

    def within(self, folds: Folds) -> TrialSubset:
        sides = (np.isin(self.folds[side], list(folds)) for side in (self.questioned, self.known))
        return TrialSubset(*map(np.flatnonzero, sides))

    def trials(self, table: Floats) -> Trials:
        return Trials.of(table, self.questioned, self.known, self.allowed)


def cross_fit(backend: Backend, trial_key: TrialKey, progress: Progress = unreported) -> Floats:
    """[3, questioned, known]: each trial's score, log10 LR and bounded log10 LR. NaN if no trial.

    Both speakers of a trial are left out of its back end, its calibration and its bounds, and out
    of every back end whose scores that calibration is fitted on.
    """
    every = frozenset(range(FOLDS))
    pairs = [frozenset(pair) for pair in combinations_with_replacement(range(FOLDS), 2)]
    rows, columns = np.nonzero(trial_key.allowed)
    speakers = trial_key.questioned[rows], trial_key.known[columns]
    codes = (1 << trial_key.folds[speakers[0]]) | (1 << trial_key.folds[speakers[1]])
    places = {pair: np.flatnonzero(codes == sum(1 << fold for fold in pair)) for pair in pairs}

    def without(out: Folds) -> dict[Folds, Floats]:
        """The scores of each pair of folds among those that are left out."""
        fitted, scored = trial_key.within(every - out), trial_key.within(out)
        if not (len(scored.rows) and len(scored.columns)):
            return {pair: np.zeros(0) for pair in pairs}
        table = backend.scores(fitted, fitted.of(trial_key.same), scored)
        return {
            pair: table[
                scored.rows.searchsorted(rows[own]), scored.columns.searchsorted(columns[own])
            ]
            for pair, own in places.items()
            if pair <= out
        }

    outs = list({one | other for one in pairs for other in pairs if not one & other} | set(pairs))
    scores = dict(zip(outs, parallel_map(without, outs, part(progress, 0, 0.8)), strict=True))
    result = np.full((3, *trial_key.allowed.shape), np.nan)

    def validate(pair: Folds) -> None:
        inner = [other for other in pairs if not other & pair]
        own = np.concatenate([places[other] for other in inner])
        values = np.concatenate([scores[pair | other][other] for other in inner])
        trials = Trials(values, speakers[0][own], speakers[1][own])
        calibration, held = calibrate(trials), scores[pair][pair]
        limits = bounds.supported(trials.rescored(calibration(values)))
        place = rows[places[pair]], columns[places[pair]]
        result[:, *place] = held, calibration(held), np.clip(calibration(held), *limits)

    parallel_map(validate, pairs, part(progress, 0.8, 1))
    return result
