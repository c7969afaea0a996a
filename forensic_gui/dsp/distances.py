"""Distances between frames and between speakers: sections 4 and 5 of the 1993 paper."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from forensic_gui.base.arrays import Floats, Indices
from forensic_gui.base.progress import Progress, unreported
from forensic_gui.base.threads import parallel_map
from forensic_gui.dsp.lpc import Models, cepstra

_ROUNDING = 1e-8  # what is left of the distance from a recording to itself
_BLOCK = 1 << 18  # distances at a time, which bounds the memory whatever the recordings' lengths


@dataclass(frozen=True)
class Frames:
    """Frames as vectors, such that frame i is `one.left[i] @ other.right[j]` from frame j."""

    left: Floats
    right: Floats

    def __len__(self) -> int:
        return len(self.left)


def ratio_frames(models: Models) -> Frames:
    """Frames whose products are the LPC ratio distance.

    That is equation 8 of the paper, the mean of equation 3 in both directions.
    """
    one = np.ones((1, len(models.residual)))
    left = _by_frame(models.predictor_correlation, models.correlation, -2 * one)
    left /= 2
    return Frames(left, _by_frame(models.correlation, models.predictor_correlation, one))


def cepstral_frames(models: Models, terms: int) -> Frames:
    """Frames whose products are the cepstral distance: equation 11, with unit gain."""
    c = cepstra(models.predictor, terms)
    size = 2 * np.einsum("kn,kn->n", c, c)[None]
    left = _by_frame(c, size, one := np.ones_like(size))
    left[:, :terms] *= -4
    return Frames(left, _by_frame(c, one, size))


def _by_frame(*parts: Floats) -> Floats:
    """Arrays of [terms, frames], joined as [frames, terms]."""
    table = np.empty((parts[0].shape[1], sum(map(len, parts))))
    for first in range(0, len(table), 1024):
        table[first : first + 1024] = np.vstack([p[:, first : first + 1024] for p in parts]).T
    return table


def cluster_distance(
    questioned: Frames,
    suspect: Frames,
    *,
    suspect_frames: int | None = None,
    progress: Progress = unreported,
) -> float:
    """Mean distance to the nearest frame of the other speaker, summed over both directions.

    Equation 5 of Lipeika and Lipeikienė (1993). With `suspect_frames`, this is its exact mean over
    every way to keep that many of the suspect's frames, so no random draw enters the result.
    """
    weights = _nearest_kept(len(suspect), suspect_frames or len(suspect))
    to_questioned = np.full(len(suspect), np.inf)
    updating = threading.Lock()

    def to_suspect(block: Floats) -> float:
        nearest = block.min(axis=0)
        with updating:
            np.minimum(to_questioned, nearest, out=to_questioned)
        if len(weights) == 1:
            return float(block.min(axis=1).sum())
        if 4 * len(weights) < len(suspect):
            block.partition(len(weights), axis=1)
            block = block[:, : len(weights)]
        block.sort(axis=1)
        return float(block[:, : len(weights)].sum(axis=0) @ weights)

    forward = sum(_over_blocks(to_suspect, questioned, suspect, progress)) / len(questioned)
    distance = forward + float(to_questioned.mean())
    return distance if distance > _ROUNDING else 0.0


def nearest_frames(
    questioned: Frames, suspect: Frames, progress: Progress = unreported
) -> tuple[Indices, Floats]:
    """For each questioned frame, the suspect's nearest frame and the distance to it."""
    nearest = _over_blocks(
        lambda b: (b.argmin(axis=1), b.min(axis=1)), questioned, suspect, progress
    )
    indices, distances = (np.concatenate(parts) for parts in zip(*nearest, strict=True))
    return indices, np.maximum(distances, 0)


def _over_blocks[R](
    work: Callable[[Floats], R], questioned: Frames, suspect: Frames, progress: Progress
) -> list[R]:
    """`work` on the table of all frame distances, some questioned frames at a time."""
    rows = max(32, _BLOCK // len(suspect))
    return parallel_map(
        lambda first: work(questioned.left[first : first + rows] @ suspect.right.T),
        range(0, len(questioned), rows),
        progress,
    )


@lru_cache(maxsize=256)
def _nearest_kept(count: int, kept: int) -> Floats:
    """The chance that the k-th nearest of `count` frames is the nearest of `kept` random ones."""
    k = np.arange(count - kept + 1)
    none_so_far = np.cumprod(np.concatenate([[1.0], (count - kept - k) / (count - k)]))
    return np.asarray(-np.diff(none_so_far)[none_so_far[:-1] > 1e-12])
