"""Gaussian mixtures with diagonal covariances.

A component's log density is linear in (1, x, x²), so every step is a matrix product.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from forensic_gui.base.arrays import Floats
from forensic_gui.base.progress import Progress, unreported

_BLOCK = 1024
_MODELS_AT_ONCE = 8
_NEGLIGIBLE = -60.0  # below this, exp would go on to the slow subnormal numbers
# As a share of the variance of all frames. It keeps a component from collapsing on a few frames,
# and was set by judgement.
_VARIANCE_FLOOR = 0.01


@dataclass(frozen=True)
class Mixture:
    """A Gaussian mixture model with diagonal covariances."""

    table: Floats
    """[components, 1 + 2 terms]: each component's weight, means and variances."""

    @property
    def weights(self) -> Floats:
        return self.table[:, 0]

    @property
    def means(self) -> Floats:
        return self.table[:, 1 : 1 + self.table.shape[1] // 2]

    @property
    def variances(self) -> Floats:
        return self.table[:, 1 + self.table.shape[1] // 2 :]

    @cached_property
    def coefficients(self) -> Floats:
        """Of each component's weighted log density, in the terms of `expanded`."""
        means, variances = self.means.astype(float), self.variances.astype(float)
        spread = np.sum(np.log(2 * np.pi * variances) + means**2 / variances, axis=1)
        constant = np.log(self.weights.astype(float)) - spread / 2
        return np.column_stack([constant, means / variances, -0.5 / variances])

    def statistics(self, terms: Floats) -> Floats:
        """[components, 1 + 2 terms]: the sums of `expanded` frames, by each component's share."""
        coefficients = self.coefficients.astype(terms.dtype)
        sums = np.zeros(coefficients.shape)
        for first in range(0, len(terms), _BLOCK):
            block = terms[first : first + _BLOCK]
            shares = coefficients @ block.T
            _exponentiate(shares)
            shares /= shares.sum(axis=0)
            sums += shares @ block
        return sums

    def shifts(self, sums: Floats, relevance: float) -> Floats:
        """How far MAP adaptation moves the means towards the frames with these `statistics`."""
        counts, firsts = sums[:, :1], sums[:, 1 : 1 + self.means.shape[1]]
        return (firsts - counts * self.means) / (counts + relevance)

    def adapted(self, sums: Floats, relevance: float) -> Mixture:
        """The mixture with its means MAP-adapted to the frames with these `statistics`.

        A component moves halfway to its frames' mean when it has `relevance` frames.
        """
        means = self.means + self.shifts(sums, relevance)
        return Mixture(np.hstack([self.table[:, :1], means, self.variances]))


def expanded(frames: Floats) -> Floats:
    """[frames, 1 + 2 terms]: each frame x as (1, x, x²)."""
    return np.hstack([np.ones((len(frames), 1), frames.dtype), frames, frames**2])


def _exponentiate(logs: Floats) -> Floats:
    """In place, relative to the largest of each frame's components. Gives those largest."""
    top = logs.max(axis=-2, keepdims=True)
    logs -= top
    np.exp(np.maximum(logs, _NEGLIGIBLE, out=logs), out=logs)
    return np.asarray(top.squeeze(-2))


def fit(frames: Floats, components: int, passes: int, progress: Progress = unreported) -> Mixture:
    """Maximum likelihood by EM, doubling from one component to a power of two.

    Nothing is drawn at random, so there is no seed. The last size gets four times the passes.
    """
    terms, width = expanded(frames), frames.shape[1]
    floor = _VARIANCE_FLOOR * frames.var(axis=0, dtype=float) + 1e-10

    def most_likely(sums: Floats) -> Mixture:
        counts = np.maximum(sums[:, :1], 1e-10)
        means, squares = sums[:, 1 : 1 + width] / counts, sums[:, 1 + width :] / counts
        variances = np.maximum(squares - means**2, floor)
        return Mixture(np.hstack([counts / counts.sum(), means, variances]))

    mixture = most_likely(terms.sum(axis=0, dtype=float)[None])
    while (size := 2 * len(mixture.table)) <= components:
        mixture = _split(mixture)
        for _ in range(passes * (4 if size == components else 1)):
            progress(size / components / 2)
            mixture = most_likely(mixture.statistics(terms))
    return mixture


def _split(mixture: Mixture) -> Mixture:
    """Each component in two, moved apart in a direction that changes from one doubling on."""
    size, width = mixture.means.shape
    direction = np.cos(np.arange(width) * np.log2(size) * 0.9) / np.sqrt(1 + np.arange(width))
    step = np.sqrt(mixture.variances) * direction * (0.8 / np.linalg.norm(direction))
    weights = mixture.table[:, :1] / 2
    halves = [np.hstack([weights, mixture.means + s, mixture.variances]) for s in (step, -step)]
    return Mixture(np.vstack(halves))


def log_likelihoods(frames: Floats, mixtures: Sequence[Mixture]) -> Floats:
    """[frames, mixtures]: the natural log of each frame's density under mixtures of one size."""
    return np.hstack([np.zeros((len(mixtures), 0)), *_by_block(frames, mixtures)]).T


def mean_log_likelihoods(frames: Floats, mixtures: Sequence[Mixture]) -> Floats:
    """[mixtures]: the mean of `log_likelihoods` over the frames, in bounded memory."""
    totals = [block.sum(axis=1, dtype=float) for block in _by_block(frames, mixtures)]
    return np.asarray(np.sum(totals, axis=0) / len(frames))


def _by_block(frames: Floats, mixtures: Sequence[Mixture]) -> Iterator[Floats]:
    stacked = np.array([mixture.coefficients for mixture in mixtures], frames.dtype)
    for first in range(0, len(frames), _BLOCK // 2):
        block = expanded(frames[first : first + _BLOCK // 2]).T.copy()
        densities = np.empty((len(mixtures), block.shape[1]), frames.dtype)
        for start in range(0, len(mixtures), _MODELS_AT_ONCE):
            batch = slice(start, start + _MODELS_AT_ONCE)
            logs = stacked[batch] @ block
            densities[batch] = _exponentiate(logs) + np.log(logs.sum(axis=1))
        yield densities
