"""Speaker embeddings from a neural model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from forensic_gui.base.arrays import Floats, Indices, Samples
from forensic_gui.base.progress import Progress, part, steps
from forensic_gui.base.threads import parallel_map
from forensic_gui.inference.normalisation import unit
from forensic_gui.methods.bandwidth import recorded_top_hz
from forensic_gui.methods.method import Voice, voice_vectors
from forensic_gui.methods.speech import Piece, Speech, subsample
from forensic_gui.models.installation import Model
from forensic_gui.models.speaker import network
from forensic_gui.options.condition import WIDE_RATE_HZ

_STRETCH_CELLS = 1000  # 10 s, so that one long recording is spread over the cores


def _stretches(speech: Speech, model: Model, top_hz: int, progress: Progress) -> Samples:
    """An embedding for each 10 s of net speech, weighted by its length."""
    if isinstance(speech, Piece) and speech.whole.net_speech_s() <= 600:
        first, number = (round(n / _STRETCH_CELLS) for n in (speech.cells.start, len(speech.cells)))
        # A long piece is nearly the stretches of the whole, and those are known already.
        if len(speech.cells) >= 2 * _STRETCH_CELLS or speech.cells == range(_STRETCH_CELLS):
            whole = _stretches(speech.whole, model, top_hz, progress)
            return whole[min(first, len(whole) - number) :][:number]

    def make() -> list[Floats]:
        cells, loaded = subsample(speech.spoken()), network(model)
        samples = speech.sound.samples(WIDE_RATE_HZ, part(progress, 0, 0.2))
        parts = np.split(cells, np.arange(1, round(len(cells) / _STRETCH_CELLS)) * _STRETCH_CELLS)

        def embed(stretch: Indices) -> Floats:
            padded = np.resize(stretch, max(len(stretch), 100))
            return loaded.embed(samples, padded, top_hz) * len(stretch)

        return parallel_map(embed, parts, part(progress, 0.2, 1))

    return speech.cached(f"embeddings {model.sha256} {top_hz}", make)


@dataclass(frozen=True)
class NeuralEmbedder:
    """The `Embedder` of a neural speaker model."""

    model: Model

    @property
    def name(self) -> str:
        return self.model.sha256

    def embeddings(self, voices: Sequence[Voice], top_hz: int, progress: Progress) -> Floats:
        """A recording that reaches above the top is heard twice: cut to it, and as it is."""

        def embed(speech: Speech, report: Progress) -> Floats:
            recorded_hz = recorded_top_hz(speech)
            tops_hz = sorted({recorded_hz, min(recorded_hz, top_hz)})
            each_top = [
                unit(_stretches(speech, self.model, hz, step).sum(axis=0))
                for hz, step in steps(tops_hz, report)
            ]
            return unit(np.sum(each_top, axis=0, dtype=float))

        return voice_vectors(embed, voices, progress)
