"""The back end: what the population teaches about a method's scores, before they are calibrated.

Each kind holds a table whose rows are questioned recordings and whose columns are known ones. It is
fitted on some rows and columns, which are the population's, and then scores any others.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from forensic_gui.base.arrays import Floats, Indices, Mask
from forensic_gui.inference.normalisation import CohortStats, s_norm, unit

# Both were chosen for the lowest cross-fitted Cllr on the test speech (docs/benchmarks.md). A few
# dozen speakers estimate a covariance of 192 dimensions poorly, so most of it is the identity's.
_SHRINKAGE = 0.85
_COHORT_WEIGHT = 0.5


@dataclass(frozen=True)
class TrialSubset:
    """Some rows (questioned recordings) and some columns (known ones)."""

    rows: Indices
    columns: Indices

    def of(self, table: np.ndarray) -> np.ndarray:
        """Their part of a table of [questioned, known]."""
        return table[np.ix_(self.rows, self.columns)]


class Backend(Protocol):
    """What adapts a method's scores to a population."""

    def scores(self, fitted: TrialSubset, same: Mask, scored: TrialSubset) -> Floats:
        """The adapted scores of `scored`. `same` marks the same-speaker trials among `fitted`."""

    def likeness(self, subset: TrialSubset) -> Floats:
        """The method's own scores, for which nothing is fitted."""


@dataclass(frozen=True)
class ScoreBackend:
    """Adaptive s-norm, for a method that gives only scores."""

    table: Floats

    def scores(self, fitted: TrialSubset, same: Mask, scored: TrialSubset) -> Floats:
        """A questioned recording's general level is removed first, as a log-likelihood needs."""
        against_cohort = self.table[:, fitted.columns]
        levels = against_cohort.mean(axis=1, keepdims=True)
        against_scored = self.table[:, scored.columns] - levels
        questioned_stats = CohortStats.of(against_cohort[scored.rows] - levels[scored.rows])
        known_stats = CohortStats.of(against_scored[fitted.rows].T)
        return s_norm(against_scored[scored.rows], questioned_stats, known_stats)

    def likeness(self, subset: TrialSubset) -> Floats:
        return subset.of(self.table)


@dataclass(frozen=True)
class VectorBackend:
    """Centring for each condition, and then whitening or cohort normalisation, for embeddings."""

    questioned: Floats
    known: Floats
    narrow: bool
    """Whether either side lacks some of the band. That is far from what the model was trained on,
    and calls for more adaptation than helps otherwise."""

    def scores(self, fitted: TrialSubset, same: Mask, scored: TrialSubset) -> Floats:
        questioned_cohort, known_cohort = self.questioned[fitted.rows], self.known[fitted.columns]
        questioned_mean, known_mean = questioned_cohort.mean(axis=0), known_cohort.mean(axis=0)
        # In the full band, only the difference between the two conditions is removed.
        centre = 0 if self.narrow else (questioned_mean + known_mean) / 2
        questioned: Floats = self.questioned[scored.rows] - questioned_mean + centre
        known: Floats = self.known[scored.columns] - known_mean + centre
        questioned_cohort = questioned_cohort - questioned_mean + centre
        known_cohort = known_cohort - known_mean + centre
        if self.narrow:
            rows, columns = np.nonzero(same)
            within_speakers = questioned_cohort[rows] - known_cohort[columns]
            return _whitened_cosines(questioned, known, within_speakers)
        questioned, known = unit(questioned), unit(known)
        questioned_level = CohortStats.of(questioned @ unit(known_cohort).T).mean
        known_level = CohortStats.of(known @ unit(questioned_cohort).T).mean
        levels = (questioned_level[:, None] + known_level) / 2
        return np.asarray(questioned @ known.T - _COHORT_WEIGHT * levels)

    def likeness(self, subset: TrialSubset) -> Floats:
        return self.questioned[subset.rows] @ self.known[subset.columns].T


def _whitened_cosines(questioned: Floats, known: Floats, within_speakers: Floats) -> Floats:
    """Cosines after within-class covariance normalisation (WCCN), shrunk towards doing nothing.

    `within_speakers` has the difference of the two embeddings of each same-speaker trial.
    """
    terms = within_speakers.shape[1]
    covariance = within_speakers.T @ within_speakers
    covariance *= (1 - _SHRINKAGE) * terms / (np.trace(covariance) or 1)
    covariance += _SHRINKAGE * np.eye(terms)
    embeddings = np.vstack([questioned, known])
    weighted = np.linalg.solve(covariance, embeddings.T).T
    lengths = np.sqrt(np.sum(embeddings * weighted, axis=1))
    questioned_lengths, known_lengths = np.split(lengths, [len(questioned)])
    products = weighted[: len(questioned)] @ known.T
    return np.asarray(products / np.outer(questioned_lengths, known_lengths))
