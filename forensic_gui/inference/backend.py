"""The back end: what the population teaches about a method's scores, before they are calibrated.

Each kind is fitted on some of the population's recordings, and then scores any others.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from forensic_gui.base.arrays import Floats, Indices, Mask
from forensic_gui.inference.normalisation import CohortStats, s_norm, unit

_SHRINKAGE = 0.85
_COHORT_WEIGHT = 0.5


@dataclass(frozen=True)
class TrialSubset:
    """Some rows (questioned recordings) and some columns (known ones)."""

    rows: Indices
    columns: Indices

    def of(self, table: np.ndarray) -> np.ndarray:
        return table[np.ix_(self.rows, self.columns)]


class Backend(Protocol):
    def scores(self, fitted: TrialSubset, same: Mask, scored: TrialSubset) -> Floats:
        """`same` marks the same-speaker trials among what is `fitted`."""

    def likeness(self, chosen: TrialSubset) -> Floats:
        """Scores for which nothing is fitted."""


@dataclass(frozen=True)
class ScoreBackend:
    table: Floats

    def scores(self, fitted: TrialSubset, same: Mask, scored: TrialSubset) -> Floats:
        """A questioned recording's general level is removed first, as a log-likelihood needs."""
        cohort = self.table[:, fitted.columns]
        level = cohort.mean(axis=1, keepdims=True)
        known = self.table[:, scored.columns] - level
        ours = CohortStats.of(cohort[scored.rows] - level[scored.rows])
        return s_norm(known[scored.rows], ours, CohortStats.of(known[fitted.rows].T))

    def likeness(self, chosen: TrialSubset) -> Floats:
        return chosen.of(self.table)


@dataclass(frozen=True)
class VectorBackend:
    questioned: Floats
    known: Floats
    narrow: bool
    """Whether either side lacks some of the band. That is far from what the model was trained on,
    and calls for more adaptation than helps otherwise."""

    def scores(self, fitted: TrialSubset, same: Mask, scored: TrialSubset) -> Floats:
        theirs = self.questioned[fitted.rows], self.known[fitted.columns]
        means = [side.mean(axis=0) for side in theirs]
        kept = 0 if self.narrow else np.mean(means, axis=0)
        ours = self.questioned[scored.rows], self.known[scored.columns]
        left, right, rows, columns = (
            side - mean + kept for side, mean in zip((*ours, *theirs), means * 2, strict=True)
        )
        if self.narrow:
            pairs = np.nonzero(same)
            return _whitened_cosines(left, right, rows[pairs[0]] - columns[pairs[1]])
        left, right, rows, columns = map(unit, (left, right, rows, columns))
        usual = CohortStats.of(left @ columns.T).mean[:, None] + CohortStats.of(right @ rows.T).mean
        return np.asarray(left @ right.T - _COHORT_WEIGHT * usual / 2)

    def likeness(self, chosen: TrialSubset) -> Floats:
        return self.questioned[chosen.rows] @ self.known[chosen.columns].T


def _whitened_cosines(left: Floats, right: Floats, differences: Floats) -> Floats:
    """Within-class covariance normalisation, shrunk towards doing nothing."""
    within, size = differences.T @ differences, differences.shape[1]
    within *= (1 - _SHRINKAGE) * size / (np.trace(within) or 1)
    both = np.vstack([left, right])
    turned = np.linalg.solve(within + _SHRINKAGE * np.eye(size), both.T).T
    lengths = np.sqrt(np.sum(both * turned, axis=1))
    return np.asarray(turned[: len(left)] @ right.T / np.outer(*np.split(lengths, [len(left)])))
