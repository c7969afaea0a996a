"""The GMM verifier of Ortega-García, Cruz-Llanas and González-Rodríguez (1998), section 3.1."""

from collections.abc import Sequence

import numpy as np

from forensic_gui.base.arrays import Floats, Samples
from forensic_gui.base.progress import Progress, part, unreported
from forensic_gui.base.threads import parallel_jobs, parallel_map
from forensic_gui.dsp import lpc, mixture, quality, spans
from forensic_gui.dsp.band import FULL_BAND
from forensic_gui.dsp.filterbank import with_deltas
from forensic_gui.dsp.mixture import Mixture
from forensic_gui.dsp.resample import resample
from forensic_gui.dsp.voicing import CELL
from forensic_gui.methods.method import LEAST_SPEECH_S, Context, Voice, keys, net_speech_s
from forensic_gui.methods.speech import Speech, subsample
from forensic_gui.options.settings import RATE_HZ, Settings

COMPONENTS = 32  # the 1998 paper gives no size. Set by judgement
_PASSES = 4  # of expectation-maximisation. Set by judgement
# The rest are the paper's.
_RATE_HZ = 8000
_FRAMING = lpc.Framing(length=240, step=120, order=10, pre_emphasis=0.97, band=FULL_BAND)
_LONGEST_SILENCE_CELLS = 80  # a pause of up to 0.8 s is kept


def cepstra(speech: Speech) -> Samples:
    """[frames, 1 + 10]: each frame's number in time, and its LPC cepstrum."""
    spoken = np.zeros(len(speech.used_cells()), bool)
    spoken[speech.spoken()] = True
    kept = np.zeros_like(spoken)
    bridged = quality.bridge(spoken, _LONGEST_SILENCE_CELLS + 1) & speech.used_cells()
    kept[subsample(np.flatnonzero(bridged))] = True
    samples, place = speech.samples, 0
    tables: list[np.ndarray] = [np.zeros((0, 1 + _FRAMING.order))]
    for start, end in spans.runs(kept) * CELL:
        stretch = resample(samples[start:end] - samples[start:end].mean(), RATE_HZ, _RATE_HZ)
        frames = np.arange(_FRAMING.count(len(stretch)))
        models = lpc.fit(stretch, frames * _FRAMING.step, np.zeros(len(frames), "f4"), _FRAMING)
        table = np.column_stack([place + frames, lpc.cepstra(models.predictor, _FRAMING.order).T])
        tables.append(table[np.isfinite(models.residual)])
        place += len(frames) + 1
    return np.vstack(tables, dtype=np.float32)


def features(voice: Voice, settings: Settings) -> Samples:
    """A person's recordings, pooled."""
    parts = []
    for speech in voice:
        table = speech.cached("lpcc", lambda: cepstra(speech))  # noqa: B023
        terms = table[:, 1:]
        if settings.mean_subtraction and len(terms):
            terms = terms - terms.mean(axis=0)
        more = settings.deltas * _FRAMING.order
        parts.append(with_deltas(terms, table[:, 0].astype(np.int64), more))
    return np.vstack(parts)


def train(frames: Floats, progress: Progress = unreported) -> Mixture:
    """In double precision, so that another processor arrives at the same model."""
    return mixture.fit(frames.astype(float), COMPONENTS, _PASSES, progress)


def model(voice: Voice, settings: Settings, progress: Progress = unreported) -> Mixture | None:
    """A voice's Gaussian mixture, or None if it has too little speech."""
    if net_speech_s(voice) < LEAST_SPEECH_S:
        return None
    name = f"gmm {settings.deltas} {settings.mean_subtraction} {keys(voice)}"
    return Mixture(voice[0].cached(name, lambda: train(features(voice, settings), progress).table))


def log_likelihoods(
    questioned: Sequence[Voice], known: Sequence[Voice], context: Context, progress: Progress
) -> Floats:
    """The mean log-likelihood of each questioned voice's frames under each known voice's model."""
    settings = context.settings
    models = parallel_jobs(
        lambda v, report: model(v, settings, report), known, part(progress, 0, 0.6)
    )
    trained = [known_model for known_model in models if known_model]
    table = np.full((len(questioned), len(known)), np.nan)

    def score(index: int) -> None:
        if trained and net_speech_s(questioned[index]) >= LEAST_SPEECH_S:
            frames = features(questioned[index], settings)
            table[index, list(map(bool, models))] = mixture.mean_log_likelihoods(frames, trained)

    parallel_map(score, range(len(questioned)), part(progress, 0.6, 1))
    return table


def best_other(table: Floats) -> Floats:
    """For each place in a table of log-likelihoods, the highest of the rest of its row."""
    padded = np.pad(np.nan_to_num(table, nan=-np.inf), ((0, 0), (2, 0)), constant_values=-np.inf)
    second, first = np.sort(padded, axis=1)[:, -2:].T
    best = np.where(table == first[:, None], second[:, None], first[:, None])
    return np.where(np.isfinite(best), best, np.nan)
