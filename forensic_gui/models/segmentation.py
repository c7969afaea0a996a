"""The segmentation model: the chance that no one, one person or two speak, for every 10 ms."""

from pathlib import Path

import numpy as np

from forensic_gui.base.arrays import Floats, Samples
from forensic_gui.base.errors import Refusal
from forensic_gui.dsp.voicing import CELLS_PER_S
from forensic_gui.models.runtime import Runtime
from forensic_gui.options.condition import WIDE_RATE_HZ

SAMPLES_PER_CELL = WIDE_RATE_HZ // CELLS_PER_S
HEARD_CELLS = 1000
_FRAMES, _FRAME_STEP, _FIRST_CENTRE = 589, 270, 495
_NOT_PYANNOTE = "The model is not pyannote's segmentation 3.0."
# The model's classes: no one, each of three local speakers, and each pair of them.
SPEAKING = np.array([[0, 1, 0, 0, 1, 1, 0], [0, 0, 1, 0, 1, 0, 1], [0, 0, 0, 1, 0, 1, 1]]).T


class Segmenter:
    """pyannote's segmentation 3.0, which tells who of up to three people speaks in 10 s."""

    def __init__(self, path: Path, sha256: str) -> None:
        self._runtime = Runtime(path, sha256)
        # Its exports name these differently, and each has one of either.
        if len(self._runtime.inputs) != 1 or len(self._runtime.outputs) != 1:
            raise Refusal(_NOT_PYANNOTE)
        (self._input,), (self._output,) = self._runtime.inputs, self._runtime.outputs
        self.chances(np.zeros(HEARD_CELLS * SAMPLES_PER_CELL, np.float32))

    def chances(self, samples: Samples) -> Floats:
        """[cells, classes] for ten seconds."""
        logits = self._runtime.run({self._input: samples[None, None]}, self._output)
        if logits.shape != (1, _FRAMES, len(SPEAKING)):
            raise Refusal(_NOT_PYANNOTE)
        frames = ((np.arange(HEARD_CELLS) + 0.5) * SAMPLES_PER_CELL - _FIRST_CENTRE) / _FRAME_STEP
        chances = np.exp(logits[0, frames.round().clip(0, _FRAMES - 1).astype(int)])
        return np.asarray(chances / chances.sum(axis=1, keepdims=True))
