"""Segments of a stream as it arrives. They equal those of the whole signal at full band."""

import math

import numpy as np

from forensic_gui.base.arrays import Floats, Indices, Mask, Samples
from forensic_gui.dsp import spans
from forensic_gui.dsp.lpc import Framing
from forensic_gui.dsp.segments import Segmentation, Track, neighbour_track, segment
from forensic_gui.dsp.voicing import CELL, HISTORY, LOOK_AHEAD, Voicing, find_voicing
from forensic_gui.options.settings import Settings


class LiveSegments:
    """Finds pseudostationary segments in a stream.

    It holds only the last few seconds of signal, and runs the same stages on them as on a file.
    """

    def __init__(self, settings: Settings) -> None:
        self._settings, self.framing = settings, Framing.of(settings)
        self._grid = math.lcm(self.framing.step, CELL)  # where a frame and a cell start together
        self._origin = 0
        self._samples = np.zeros(0, np.float32)
        self._voicing = Voicing(np.zeros(0, bool), np.zeros(0, bool), np.zeros(0, np.float32))
        self._pairs = 0
        self._open: Floats = np.zeros(0)
        """The distances of the run that has not ended yet."""
        self._closed: list[Indices] = []

    def push(self, block: Samples, *, last: bool = False) -> Mask:
        """Take samples at 10 kHz. Gives the gate's verdict on the cells that it can now judge."""
        self._samples = np.concatenate([self._samples, block])
        known = len(self._voicing.voiced)
        cells = -(-len(self._samples) // CELL) if last else len(self._samples) // CELL - LOOK_AHEAD
        if cells <= known:
            return np.zeros(0, bool)
        new = find_voicing(self._samples, first_cell=known)
        self._voicing = self._voicing.followed_by(new[: cells - known])
        # The gate has judged a frame once it has judged the cell at the frame's centre.
        self._measure(None if last else cells * CELL + (self.framing.length - 1) // 2)
        spare = min(self._first_needed(), (cells - HISTORY) * CELL) // self._grid * self._grid
        if spare > 0:
            self._origin += spare
            self._samples, self._voicing = self._samples[spare:], self._voicing[spare // CELL :]
        return new.voiced[: cells - known]

    def segmentation(self, most: int | None = None) -> Segmentation:
        """The segments so far, or the latest of them. The last may still grow."""
        closed = self._closed if most is None else self._closed[-most:]
        return Segmentation(self.framing, np.concatenate([*closed, self._segments(self._open)]))

    def _first_needed(self) -> int:
        """A place on the grid, within the samples held, before the next pair of frames."""
        return max(
            (self._pairs * self.framing.step - 1) // self._grid * self._grid - self._origin, 0
        )

    def _measure(self, end: int | None) -> None:
        start = self._first_needed()
        piece = self._samples[start:end]
        gate = self._voicing[start // CELL :] if self._settings.voiced_only else None
        distances = neighbour_track(piece, spans.whole(len(piece)), self.framing, gate).distances
        fresh = distances[self._pairs - (self._origin + start) // self.framing.step :]
        self._pairs += len(fresh)
        pending = np.concatenate([self._open, fresh])
        breaks = np.flatnonzero(~(pending < self._settings.threshold))
        self._open = pending[breaks[-1] + 1 :] if len(breaks) else pending
        found = self._segments(pending[: len(pending) - len(self._open)]) - len(self._open)
        if len(found):
            self._closed.append(found)

    def _segments(self, latest: Floats) -> Indices:
        """Those in the latest distances."""
        found = segment(
            Track(self.framing, latest), self._settings.threshold, self._settings.min_length_ms
        )
        return found.bounds + (self._pairs - len(latest))
