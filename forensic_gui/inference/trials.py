"""Trials, and resampling the speakers behind them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from forensic_gui.base.arrays import Floats, Indices, Mask

RESAMPLES = 500  # of the speakers, for a 95% interval. Set by judgement


class Estimate(NamedTuple):
    """With its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, values: Floats) -> Estimate:
        """From the value on all speakers, followed by those on resamples of them."""
        usable = values[np.isfinite(values)]
        low, high = np.percentile(usable, [2.5, 97.5]).tolist()
        return cls(value := float(values[0]), min(low, value), max(high, value))

    def as_rate(self, trials: int) -> Estimate:
        """Trials without an error resample to none, so the rule of three sets a least limit."""
        return self._replace(high=max(self.high, min(3 / trials, 1)))

    def text(self, form: str = ".3f") -> str:
        return f"{self.value:{form}} ({self.low:{form}}–{self.high:{form}})"


@dataclass(frozen=True)
class Trials:
    """Scored trials with their two speakers, so that speakers can be resampled."""

    scores: Floats
    questioned: Indices
    """The number of each trial's questioned speaker."""
    known: Indices

    @classmethod
    def of(cls, table: Floats, questioned: Indices, known: Indices, allowed: Mask) -> Trials:
        rows, columns = np.nonzero(allowed & np.isfinite(table))
        return cls(table[rows, columns], questioned[rows], known[columns])

    @cached_property
    def same(self) -> Mask:
        return np.equal(self.questioned, self.known)

    @property
    def counts(self) -> tuple[int, int]:
        """Of same-speaker and of different-speaker trials."""
        return (same := int(self.same.sum())), len(self.scores) - same

    @cached_property
    def speakers(self) -> int:
        """How many have a part in any trial."""
        return len(np.unique([self.questioned, self.known]))

    @cached_property
    def paired_speakers(self) -> int:
        """How many have same-speaker trials."""
        return len(np.unique(self.known[self.same]))

    def rescored(self, scores: Floats) -> Trials:
        return Trials(scores, self.questioned, self.known)

    @cached_property
    def draws(self) -> Floats:
        """[1 + resamples, speakers]: how often each is drawn. In the first row, everyone once."""
        present = np.unique([self.questioned, self.known])
        chances = np.full(len(present), 1 / len(present))
        draws = np.zeros((1 + RESAMPLES, present[-1] + 1))
        draws[0, present] = 1
        draws[1:, present] = np.random.default_rng(0).multinomial(len(present), chances, RESAMPLES)
        return draws

    def means(self, values: Floats) -> tuple[Floats, Floats]:
        """A value's mean over same-speaker and over different-speaker trials, in each draw."""
        draws, size = self.draws, self.draws.shape[1]
        cells = self.questioned * size + self.known

        def totals(weights: Floats | None) -> Floats:
            table = np.bincount(cells, weights, size * size).reshape(size, size).astype(float)
            same = draws @ table.diagonal()
            np.fill_diagonal(table, 0)
            return np.array([same, np.sum(draws @ table * draws, axis=1)])

        with np.errstate(invalid="ignore"):  # a draw may lack one kind of trial
            same, different = totals(values) / totals(None)
        return same, different
