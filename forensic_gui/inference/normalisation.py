"""Putting scores on the scale of what other speakers get."""

from typing import NamedTuple

import numpy as np

from forensic_gui.base.arrays import Floats

# Adaptive s-norm uses this share of the cohort, but no fewer members than give a usable standard
# deviation. Set by judgement.
_NEAREST_SHARE = 0.3
_LEAST_NEAREST = 20


def unit(vectors: Floats) -> Floats:
    """The vectors along the last axis, each scaled to length 1."""
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


class CohortStats(NamedTuple):
    """The scores that each of some voices gets against the cohort members nearest to it."""

    mean: Floats
    deviation: Floats

    @classmethod
    def of(cls, scores: Floats) -> CohortStats:
        """From [voices, cohort]."""
        size = max(_LEAST_NEAREST, round(_NEAREST_SHARE * scores.shape[1]))
        nearest = np.sort(scores, axis=1)[:, -size:].astype(float)
        return cls(nearest.mean(axis=1), nearest.std(axis=1) + 1e-12)


def s_norm(scores: Floats, questioned: CohortStats, known: CohortStats) -> Floats:
    """Adaptive symmetric normalisation of [questioned, known]."""
    by_row = (scores - questioned.mean[:, None]) / questioned.deviation[:, None]
    return (by_row + (scores - known.mean) / known.deviation) / 2
