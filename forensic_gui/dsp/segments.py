"""Pseudostationary segments: section 3 of Lipeika and Lipeikienė (1993)."""

from dataclasses import dataclass

import numpy as np

from forensic_gui.base.arrays import Floats, Indices, Samples
from forensic_gui.base.progress import Progress, unreported
from forensic_gui.base.threads import parallel_map
from forensic_gui.dsp import lpc, spans
from forensic_gui.dsp.lpc import Framing
from forensic_gui.dsp.voicing import CELL, Voicing
from forensic_gui.options.settings import RATE_HZ

_BATCH = 4000


@dataclass(frozen=True)
class Track:
    """The distances between neighbouring frames, which the two thresholds are applied to."""

    framing: Framing
    distances: Floats
    """Equation 3 between frames n and n + 1. NaN where either fails the gate, is digital silence
    or is not wholly included."""


@dataclass(frozen=True)
class Segmentation:
    """The pseudostationary segments of one signal."""

    framing: Framing
    bounds: Indices
    """[segments, 2]: the first and the last frame."""

    @property
    def times_s(self) -> Floats:
        """[segments, 2]: from the centre of the first frame to the centre of the last."""
        return self.framing.centres_s(self.bounds)

    @property
    def frame_count(self) -> int:
        """The number of `feature_frames`."""
        return int(self._counts().sum())

    def feature_frames(self) -> Indices:
        """The frames that are compared: from each segment's first, one frame length apart."""
        counts = self._counts()
        place = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
        return np.asarray(np.repeat(self.bounds[:, 0], counts) + place * self._stride)

    @property
    def _stride(self) -> int:
        return round(self.framing.length / self.framing.step)

    def _counts(self) -> Indices:
        return np.asarray((self.bounds[:, 1] - self.bounds[:, 0]) // self._stride + 1)


def cells(frames: Indices, framing: Framing) -> Indices:
    """The gate's cell at the centre of each frame."""
    return (frames * framing.step + framing.length // 2) // CELL


def frame_offsets(frames: Indices, framing: Framing, voicing: Voicing | None) -> Samples:
    """The DC offset to take from each frame. Without the gate, the signal is used as it is."""
    if voicing is None:
        return np.zeros(len(frames), np.float32)
    return voicing.offset[cells(frames, framing)]


def neighbour_track(
    samples: Samples,
    included: Indices,
    framing: Framing,
    voicing: Voicing | None,
    progress: Progress = unreported,
) -> Track:
    """Equation 3 along a 10 kHz signal: each frame's predictor against the next's autocorrelation.

    `included` holds spans of samples. Without `voicing`, every sound is measured.
    """
    count = framing.count(len(samples))
    track = Track(framing, np.full(max(count - 1, 0), np.nan))

    def measure(first: int) -> None:
        frames = np.arange(first, min(first + _BATCH + 1, count))
        if voicing is not None:
            frames = frames[voicing.voiced[cells(frames, framing)]]
        starts = frames * framing.step
        models = lpc.fit(samples, starts, frame_offsets(frames, framing, voicing), framing)
        earlier, later = models.predictor_correlation[:, :-1], models.correlation[:, 1:]
        # Pre-emphasis reaches one sample back, and that sample must be included too.
        usable = spans.inside(included, np.maximum(starts[:-1] - 1, 0), starts[1:] + framing.length)
        usable &= frames[1:] - frames[:-1] == 1
        track.distances[frames[:-1][usable]] = np.einsum("kn,kn->n", earlier, later)[usable] - 1

    parallel_map(measure, range(0, count - 1, _BATCH), progress)
    return track


def segment(track: Track, threshold: float, min_length_ms: float) -> Segmentation:
    """The maximal runs of distances below the threshold that last the minimum length."""
    bounds = spans.runs(track.distances < threshold)
    lengths = (bounds[:, 1] - bounds[:, 0]) * track.framing.step
    return Segmentation(track.framing, bounds[lengths >= round(min_length_ms * RATE_HZ / 1000, 6)])
