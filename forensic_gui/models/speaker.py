"""A neural speaker model: from speech to an embedding."""

import threading
from functools import lru_cache
from pathlib import Path

import numpy as np

from forensic_gui.base.arrays import Floats, Indices, Samples
from forensic_gui.base.errors import Refusal
from forensic_gui.dsp.voicing import CELLS_PER_S
from forensic_gui.inference.normalisation import unit
from forensic_gui.models import kinds
from forensic_gui.models.front_ends import front_end
from forensic_gui.models.installation import Model
from forensic_gui.models.runtime import Runtime
from forensic_gui.options.condition import WIDE_RATE_HZ

FULL_HZ = WIDE_RATE_HZ // 2
_LOADING = threading.Lock()


class Network:
    """A speaker model of any of the `kinds`, with the preparation of speech that it needs."""

    def __init__(self, path: Path, sha256: str) -> None:
        self._runtime = runtime = Runtime(path, sha256)
        self._prepare = front_end(kinds.kind_of(runtime.inputs, runtime.metadata), runtime.metadata)
        (self._input,), self._output = runtime.inputs, kinds.embedding_output(runtime.outputs)
        second_of_noise = np.random.default_rng(0).standard_normal(WIDE_RATE_HZ, np.float32)
        self.embed(second_of_noise, np.arange(CELLS_PER_S), FULL_HZ)

    def embed(self, samples: Samples, cells: Indices, top_hz: int) -> Floats:
        """The embedding, of length 1, of these cells of 16 kHz audio as heard up to `top_hz`."""
        prepared = self._prepare(samples, cells, top_hz)
        vectors = self._runtime.run({self._input: prepared[None]}, self._output)
        if (
            not isinstance(vectors, np.ndarray)
            or vectors.dtype.kind != "f"
            or vectors.ndim != 2
            or len(vectors) != 1
            or not (np.isfinite(vectors).all() and vectors.any())
        ):
            raise Refusal("The model does not give a speaker embedding.")
        return unit(vectors[0])


def needs_kind(path: Path, sha256: str, kind: str) -> bool:
    """Whether a file would not be run as this kind. Refuses if its metadata states another."""
    runtime = Runtime(path, sha256)
    if kinds.states_kind(runtime.metadata):
        if (stated := kinds.kind_of(runtime.inputs, runtime.metadata)) != kind:
            raise Refusal(f"The model's own metadata says that it is of the kind {stated}.")
        return False
    try:
        return kinds.kind_of(runtime.inputs, runtime.metadata) != kind
    except Refusal:
        return True


_load = lru_cache(2)(Network)


def network(model: Model) -> Network:
    """A speaker model, loaded once and shared between threads."""
    with _LOADING:
        return _load(model.path, model.sha256)
