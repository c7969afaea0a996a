"""Where someone speaks, where two do at once, and where the speaker may change."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from forensic_gui.base.arrays import Floats, Mask, Samples
from forensic_gui.base.condition import WIDE_RATE_HZ
from forensic_gui.base.errors import Refusal
from forensic_gui.base.progress import Progress, part
from forensic_gui.base.settings import RATE_HZ
from forensic_gui.base.threads import spread
from forensic_gui.dsp import quality, spans
from forensic_gui.methods.method import Model
from forensic_gui.methods.runtime import Runtime
from forensic_gui.methods.speech import Speech

_CELL = WIDE_RATE_HZ // 100
_WINDOW_CELLS = 1000
_FRAMES, _FRAME_STEP, _FIRST_CENTRE = 589, 270, 495
# The model's classes: no one, each of three local speakers, and each pair of them.
_SPEAKING = np.array([[0, 1, 0, 0, 1, 1, 0], [0, 0, 1, 0, 1, 0, 1], [0, 0, 0, 1, 0, 1, 1]]).T
_REACH_CELLS = 10
_PAUSE_CELLS = 30
_CONFIDENT = 0.75


@dataclass(frozen=True)
class Activity:
    """One value for every 10 ms."""

    speech: Mask
    overlap: Mask
    change: Floats
    """The chance that another speaks just after than just before."""


class Segmenter:
    def __init__(self, path: Path, sha256: str) -> None:
        self._runtime = Runtime(path, sha256)
        self.chances(np.zeros(_WINDOW_CELLS * _CELL, np.float32))

    def chances(self, samples: Samples) -> Floats:
        """[cells, classes] for ten seconds."""
        logits = self._runtime.run(samples[None, None])
        if logits.shape != (1, _FRAMES, len(_SPEAKING)):
            raise Refusal("The model is not pyannote's segmentation 3.0.")
        frames = ((np.arange(_WINDOW_CELLS) + 0.5) * _CELL - _FIRST_CENTRE) / _FRAME_STEP
        chances = np.exp(logits[0, frames.round().clip(0, _FRAMES - 1).astype(int)])
        return np.asarray(chances / chances.sum(axis=1, keepdims=True))


def built_in_activity(speech: Speech) -> Activity:
    """It cannot hear overlap."""
    cells = quality.bridge(speech.speech_cells(), _PAUSE_CELLS) & speech.included_cells()
    return Activity(cells, np.zeros_like(cells), np.zeros(len(cells)))


def neural_activity(speech: Speech, model: Model, progress: Progress) -> Activity:
    included = speech.included_cells()
    samples = speech.sound.samples(WIDE_RATE_HZ, part(progress, 0, 0.1))
    segmenter = Segmenter(*model)
    heard = np.minimum(speech.included * WIDE_RATE_HZ // RATE_HZ, len(samples))
    starts = range(0, max(len(included) - _WINDOW_CELLS // 2, 1), _WINDOW_CELLS // 2)
    starts_in_use = [start for start in starts if included[start : start + _WINDOW_CELLS].any()]
    weight = np.hamming(_WINDOW_CELLS)

    def listen(start: int) -> Floats:
        piece = spans.read(samples, heard, start * _CELL, (start + _WINDOW_CELLS) * _CELL)
        chances = segmenter.chances(piece * np.float32(0.05 / (piece.std() or 1)))
        local = np.pad(chances @ _SPEAKING, ((_REACH_CELLS, _REACH_CELLS), (0, 0)), "edge")
        moved = local[2 * _REACH_CELLS :] - local[: -2 * _REACH_CELLS]
        change = np.maximum(moved.max(axis=1), -moved.min(axis=1))
        found = [1 - chances[:, 0], chances[:, 4:].sum(axis=1), change, np.ones(_WINDOW_CELLS)]
        return np.asarray(np.array(found) * weight, np.float32)

    totals = np.zeros((4, len(included) + _WINDOW_CELLS))
    for start, found in zip(
        starts_in_use, spread(listen, starts_in_use, part(progress, 0.1, 1)), strict=True
    ):
        totals[:, start : start + _WINDOW_CELLS] += found
    speaking, overlap, change = totals[:3, : len(included)] / np.maximum(
        totals[3, : len(included)], 1e-9
    )
    active = speaking > 0.5
    for start, end in spans.runs(active):  # a murmur or a rustle hovers just above a half
        active[start:end] = speaking[start:end].mean() >= _CONFIDENT
    active = quality.bridge(active, _PAUSE_CELLS) & included
    return Activity(active, (overlap > 0.5) & active, change)
