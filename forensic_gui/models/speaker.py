"""A neural speaker model: from filterbank features to an embedding."""

import threading
from functools import lru_cache
from pathlib import Path

import numpy as np

from forensic_gui.base.arrays import Floats, Indices, Samples
from forensic_gui.base.errors import Refusal
from forensic_gui.dsp.filterbank import Filterbank
from forensic_gui.dsp.voicing import CELLS_PER_S
from forensic_gui.inference.normalisation import unit
from forensic_gui.models.installation import Model
from forensic_gui.models.runtime import Runtime
from forensic_gui.options.condition import WIDE_RATE_HZ

FULL_HZ = WIDE_RATE_HZ // 2
_MEAN_ENERGY = 0.3  # that of speech at a usual level, so that the floor is the same at any level
_LOADING = threading.Lock()


class Network:
    """A model from 3D-Speaker or WeSpeaker. Their features differ in the window and the scale."""

    def __init__(self, path: Path, sha256: str) -> None:
        self._runtime = runtime = Runtime(path, sha256)
        maker = runtime.metadata.get(
            "framework", "wespeaker" if runtime.inputs == ["feats"] else ""
        )
        rate = runtime.metadata.get("sample_rate", str(WIDE_RATE_HZ))
        if maker not in ("3d-speaker", "wespeaker") or rate != str(WIDE_RATE_HZ):
            raise Refusal("The model is not a 16 kHz speaker model from 3D-Speaker or WeSpeaker.")
        self.filterbank = Filterbank(WIDE_RATE_HZ, 80, 20, FULL_HZ, hamming=maker == "wespeaker")
        unit_scale = (
            runtime.metadata.get("normalize_samples", str(int(maker != "wespeaker"))) == "1"
        )
        self._floor = np.finfo(np.float32).eps / (1 if unit_scale else 2**30)
        self.run(np.random.default_rng(0).standard_normal((30, 80), np.float32))

    def features(self, samples: Samples, cells: Indices, top_hz: int) -> Samples:
        """A filter above the top is left level, as it would be for a band that holds nothing."""
        bank, step = self.filterbank, WIDE_RATE_HZ // CELLS_PER_S
        energies = bank.energies(samples, cells * step + (step - bank.length) // 2)
        energies *= _MEAN_ENERGY / max(energies.mean(), 1e-30)
        energies[:, bank.centres_hz > top_hz] = 1
        return np.log(np.maximum(energies, self._floor, out=energies), out=energies)

    def run(self, features: Samples) -> Floats:
        vectors = self._runtime.run((features - features.mean(axis=0))[None])
        if (
            vectors.ndim != 2
            or len(vectors) != 1
            or not (np.isfinite(vectors).all() and vectors.any())
        ):
            raise Refusal("The model does not give a speaker embedding.")
        return unit(vectors[0])


_load = lru_cache(2)(Network)


def network(model: Model) -> Network:
    """A speaker model, loaded once and shared between threads."""
    with _LOADING:
        return _load(model.path, model.sha256)
