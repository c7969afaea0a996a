"""Where someone speaks, where two do at once, and where the speaker may change."""

from dataclasses import dataclass

import numpy as np

from forensic_gui.base.arrays import Floats, Mask
from forensic_gui.base.progress import Progress, part
from forensic_gui.base.threads import parallel_map
from forensic_gui.dsp import quality, spans
from forensic_gui.methods.speech import Speech
from forensic_gui.models.installation import Model
from forensic_gui.models.segmentation import HEARD_CELLS, SAMPLES_PER_CELL, SPEAKING, Segmenter
from forensic_gui.options.condition import WIDE_RATE_HZ
from forensic_gui.options.settings import RATE_HZ

_REACH_CELLS = 10  # a change of speaker is sought over 0.1 s to either side. Set by judgement
_PAUSE_CELLS = 30  # a shorter pause counts as speech. Set by judgement
# A stretch with a lower mean probability of speech is dropped. This rule was added with one of the
# two test meetings in view (docs/benchmarks.md).
_CONFIDENT = 0.75


@dataclass(frozen=True)
class Activity:
    """One value for every 10 ms."""

    speech: Mask
    overlap: Mask
    change: Floats
    """The chance that another speaks just after than just before."""


def built_in_activity(speech: Speech) -> Activity:
    """It cannot hear overlap."""
    cells = quality.bridge(speech.speech_cells(), _PAUSE_CELLS) & speech.used_cells()
    return Activity(cells, np.zeros_like(cells), np.zeros(len(cells)))


def neural_activity(speech: Speech, model: Model, progress: Progress) -> Activity:
    """Speech, overlap and changes of speaker, as the segmentation model detects them."""
    included = speech.used_cells()
    samples = speech.sound.samples(WIDE_RATE_HZ, part(progress, 0, 0.1))
    segmenter = Segmenter(*model)
    heard = np.minimum(speech.used() * WIDE_RATE_HZ // RATE_HZ, len(samples))
    starts = range(0, max(len(included) - HEARD_CELLS // 2, 1), HEARD_CELLS // 2)
    starts_in_use = [start for start in starts if included[start : start + HEARD_CELLS].any()]
    weight = np.hamming(HEARD_CELLS)

    def listen(start: int) -> Floats:
        piece = spans.read(
            samples, heard, start * SAMPLES_PER_CELL, (start + HEARD_CELLS) * SAMPLES_PER_CELL
        )
        chances = segmenter.chances(piece * np.float32(0.05 / (piece.std() or 1)))
        local = np.pad(chances @ SPEAKING, ((_REACH_CELLS, _REACH_CELLS), (0, 0)), "edge")
        moved = local[2 * _REACH_CELLS :] - local[: -2 * _REACH_CELLS]
        change = np.maximum(moved.max(axis=1), -moved.min(axis=1))
        found = [1 - chances[:, 0], chances[:, 4:].sum(axis=1), change, np.ones(HEARD_CELLS)]
        return np.asarray(np.array(found) * weight, np.float32)

    totals = np.zeros((4, len(included) + HEARD_CELLS))
    for start, found in zip(
        starts_in_use, parallel_map(listen, starts_in_use, part(progress, 0.1, 1)), strict=True
    ):
        totals[:, start : start + HEARD_CELLS] += found
    speaking, overlap, change = totals[:3, : len(included)] / np.maximum(
        totals[3, : len(included)], 1e-9
    )
    active = speaking > 0.5
    for start, end in spans.runs(active):  # a murmur or a rustle hovers just above a half
        active[start:end] = speaking[start:end].mean() >= _CONFIDENT
    active = quality.bridge(active, _PAUSE_CELLS) & included
    return Activity(active, (overlap > 0.5) & active, change)
