"""Speaker embeddings from a neural model, compared by their cosine."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from forensic_gui.base.arrays import Floats, Indices, Samples
from forensic_gui.base.condition import NARROW_CODECS, WIDE_RATE_HZ, Condition
from forensic_gui.base.errors import Refusal
from forensic_gui.base.progress import Progress, part, steps
from forensic_gui.base.threads import spread
from forensic_gui.dsp.band import FULL_BAND
from forensic_gui.dsp.filterbank import Filterbank
from forensic_gui.inference.normalisation import unit
from forensic_gui.methods.method import Context, Model, Voice, each_speech, voice_vectors
from forensic_gui.methods.runtime import Runtime
from forensic_gui.methods.speech import Piece, Speech, thinned

FULL_HZ = WIDE_RATE_HZ // 2
# Up to a bandwidth, the filters that are heard: a radio, a telephone, sampling at 10 or 11 kHz.
_TOPS_HZ = ((2800, 2700), (4200, 3900), (5500, 4800))
_STRETCH_CELLS = 1000
_MEAN_ENERGY = 0.3  # that of speech at a usual level, so that the floor is the same at any level
_LOADING = threading.Lock()


class Network:
    """A model from 3D-Speaker or WeSpeaker. Their features differ in the window and the scale."""

    def __init__(self, path: Path, sha256: str) -> None:
        self._runtime = runtime = Runtime(path, sha256)
        maker = runtime.metadata.get("framework", "wespeaker" * (runtime.inputs == ["feats"]))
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
        bank, step = self.filterbank, WIDE_RATE_HZ // 100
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
    with _LOADING:
        return _load(model.path, model.sha256)


def recorded_top_hz(speech: Speech) -> int:
    """The highest frequency at which a recording holds anything."""
    speech = speech.whole if isinstance(speech, Piece) else speech
    return _top_hz(speech.kept("bandwidth", lambda: [speech.sound.bandwidth_hz])[0])


def own_top_hz(speech: Speech) -> int:
    """The highest at which it holds speech. Above a telephone's band there may still be hiss."""
    return min(
        recorded_top_hz(speech),
        _top_hz(speech.own_band().high_hz) if speech.own_band() != FULL_BAND else FULL_HZ,
    )


def top_of(condition: Condition) -> int:
    """The same for whatever a simulated condition gives."""
    return _top_hz(min(condition.high_hz, 4000 if condition.codec in NARROW_CODECS else FULL_HZ))


def _top_hz(bandwidth_hz: float) -> int:
    return next((top_hz for limit_hz, top_hz in _TOPS_HZ if bandwidth_hz <= limit_hz), FULL_HZ)


def _stretches(speech: Speech, model: Model, top_hz: int, progress: Progress) -> Samples:
    """An embedding for each 10 s of net speech, weighted by its length."""
    if isinstance(speech, Piece) and speech.whole.net_speech_s() <= 600:
        first, number = (round(n / _STRETCH_CELLS) for n in (speech.cells.start, len(speech.cells)))
        # A long piece is nearly the stretches of the whole, and those are known already.
        if len(speech.cells) >= 2 * _STRETCH_CELLS or speech.cells == range(_STRETCH_CELLS):
            whole = _stretches(speech.whole, model, top_hz, progress)
            return whole[min(first, len(whole) - number) :][:number]

    def make() -> list[Floats]:
        cells, loaded = thinned(speech.spoken()), network(model)
        samples = speech.sound.samples(WIDE_RATE_HZ, part(progress, 0, 0.2))
        parts = np.split(cells, np.arange(1, round(len(cells) / _STRETCH_CELLS)) * _STRETCH_CELLS)

        def embed(own: Indices) -> Floats:
            padded = np.resize(own, max(len(own), 100))
            return loaded.run(loaded.features(samples, padded, top_hz)) * len(own)

        return spread(embed, parts, part(progress, 0.2, 1))

    return speech.kept(f"embeddings {model.sha256} {top_hz}", make)


def vectors(voices: Sequence[Voice], model: Model, top_hz: int, progress: Progress) -> Floats:
    """A recording that reaches above the top is heard twice: cut to it, and as it is."""

    def embed(speech: Speech, report: Progress) -> Floats:
        own_hz = recorded_top_hz(speech)
        views = steps(sorted({own_hz, min(own_hz, top_hz)}), report)
        heard = [unit(_stretches(speech, model, hz, step).sum(axis=0)) for hz, step in views]
        return unit(np.sum(heard, axis=0, dtype=float))

    return voice_vectors(embed, voices, progress)


def tops_hz(voices: Sequence[Voice], progress: Progress) -> Indices:
    each = each_speech(lambda speech, _: own_top_hz(speech), voices, progress)
    return np.array([min(own, default=FULL_HZ) for own in each])


def scores(
    questioned: Sequence[Voice], known: Sequence[Voice], context: Context, progress: Progress
) -> Floats:
    assert context.model is not None
    ours, theirs = np.split(
        tops_hz([*questioned, *known], part(progress, 0, 0.1)), [len(questioned)]
    )
    common = np.minimum.outer(ours, theirs)
    if context.together:
        common[:] = common.min()
    table = np.full(common.shape, np.nan)
    for top_hz, report in steps(np.unique(common).tolist(), part(progress, 0.1, 1)):
        wanted = common == top_hz
        rows, columns = np.flatnonzero(wanted.any(axis=1)), np.flatnonzero(wanted.any(axis=0))
        voices = [*(questioned[n] for n in rows.tolist()), *(known[n] for n in columns.tolist())]
        left, right = np.split(vectors(voices, context.model, top_hz, report), [len(rows)])
        table[wanted] = (left @ right.T)[wanted[np.ix_(rows, columns)]]
    return table
