"""Speaker embeddings from a neural model, compared by their cosine."""

from collections.abc import Sequence

import numpy as np

from forensic_gui.base.arrays import Floats, Indices, Samples
from forensic_gui.base.progress import Progress, part, steps
from forensic_gui.base.threads import parallel_map
from forensic_gui.dsp.band import FULL_BAND
from forensic_gui.inference.normalisation import unit
from forensic_gui.methods.method import Context, Voice, each_speech, voice_vectors
from forensic_gui.methods.speech import Piece, Speech, subsample
from forensic_gui.models.installation import Model
from forensic_gui.models.speaker import FULL_HZ, network
from forensic_gui.options.condition import NARROW_CODECS, WIDE_RATE_HZ, Condition

# Up to a bandwidth, the filters that are heard: a radio, a telephone, sampling at 10 or 11 kHz.
_TOPS_HZ = ((2800, 2700), (4200, 3900), (5500, 4800))
_STRETCH_CELLS = 1000


def recorded_top_hz(speech: Speech) -> int:
    """The highest frequency at which a recording holds anything."""
    speech = speech.whole if isinstance(speech, Piece) else speech
    return _top_hz(speech.cached("bandwidth", lambda: [speech.sound.bandwidth_hz])[0])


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
        cells, loaded = subsample(speech.spoken()), network(model)
        samples = speech.sound.samples(WIDE_RATE_HZ, part(progress, 0, 0.2))
        parts = np.split(cells, np.arange(1, round(len(cells) / _STRETCH_CELLS)) * _STRETCH_CELLS)

        def embed(own: Indices) -> Floats:
            padded = np.resize(own, max(len(own), 100))
            return loaded.run(loaded.features(samples, padded, top_hz)) * len(own)

        return parallel_map(embed, parts, part(progress, 0.2, 1))

    return speech.cached(f"embeddings {model.sha256} {top_hz}", make)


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
