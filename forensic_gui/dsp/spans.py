"""Stretches of a recording, as arrays of [start, end) rows in order."""

from collections.abc import Sequence

import numpy as np

from forensic_gui.base.arrays import Floats, Indices, Mask, Samples
from forensic_gui.base.times import Span


def runs(mask: Mask) -> Indices:
    """The maximal runs of true values."""
    padded = np.zeros(len(mask) + 2, bool)
    padded[1:-1] = mask
    return np.flatnonzero(padded[1:] != padded[:-1]).reshape(-1, 2)


def subtract(included: Indices, excluded: Indices) -> Indices:
    """What `included` covers and `excluded` does not. Both may overlap and be in any order."""
    edges = np.unique(np.concatenate([included.ravel(), excluded.ravel()]))

    def covered(spans: Indices) -> Mask:
        opened, closed = (np.searchsorted(np.sort(side), edges[:-1], "right") for side in spans.T)
        return np.greater(opened, closed)

    return edges[runs(covered(included) & ~covered(excluded))]


def intersect(first: Indices, second: Indices) -> Indices:
    """What both cover."""
    return subtract(first, subtract(first, second))


def total(spans: Indices) -> int:
    """The summed length of spans that do not overlap."""
    return int(np.sum(spans[:, 1] - spans[:, 0]))


def touching(spans: np.ndarray, start: float, end: float) -> slice:
    """The rows that reach into [start, end)."""
    first = int(np.searchsorted(spans[:, 1], start, "right"))
    return slice(first, int(np.searchsorted(spans[:, 0], end, "left")))


def inside(spans: Indices, starts: Indices, ends: Indices) -> Mask:
    """Whether each [start, end) lies wholly within one span."""
    if len(spans) == 0:
        return np.zeros(len(starts), bool)
    row = np.searchsorted(spans[:, 0], starts, "right") - 1
    return np.asarray((row >= 0) & (ends <= spans[row, 1]))


def read(samples: Samples, spans: Indices, start: int, end: int) -> Samples:
    """A copy of samples[start:end] with zeros outside the spans, which lie within the samples."""
    piece = np.zeros(end - start, np.float32)
    for first, last in np.clip(spans[touching(spans, start, end)], start, end).tolist():
        piece[first - start : last - start] = samples[first:last]
    return piece


def coverage(stretches: Floats, start: float, end: float, count: int) -> Floats:
    """The share that is covered of each of `count` equal parts of [start, end)."""
    shown = stretches[touching(stretches, start, end)]
    if len(shown) == 0:
        return np.zeros(count)
    covered = np.zeros(shown.shape)
    covered[:, 1] = shown[:, 1] - shown[:, 0]
    edges = start + np.arange(count + 1) * ((end - start) / count)
    shares = np.diff(np.interp(edges, shown.ravel(), covered.cumsum())) * (count / (end - start))
    return np.asarray(shares.clip(0, 1))


def whole(length: int) -> Indices:
    """The one span that covers a signal of `length` samples."""
    return np.array([[0, length]], np.int64)


def none() -> Indices:
    """No spans."""
    return np.zeros((0, 2), np.int64)


def union(*several: Indices) -> Indices:
    """What any of them covers."""
    return subtract(np.concatenate([none(), *several]), none())


def widened(spans: Indices, margin: int, length: int) -> Indices:
    """The spans with a margin at both ends, within a signal of some length."""
    return union(np.clip(spans + np.array([-margin, margin]), 0, length))


def mask(spans: Indices, length: int) -> Mask:
    """Whether each place lies within a span. The inverse of `runs`."""
    covered = np.zeros(length, bool)
    for start, end in spans.tolist():
        covered[start:end] = True
    return covered


def in_units(spans_s: Sequence[Span], per_second: int) -> Indices:
    """[spans, 2], counted in samples or cells."""
    return np.asarray(np.round(np.reshape(spans_s, (-1, 2)) * per_second), np.int64)
