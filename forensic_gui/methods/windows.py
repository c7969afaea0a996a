"""Short windows of speech, each as a vector, and their clusters."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from forensic_gui.base.arrays import Floats, Indices, Samples
from forensic_gui.base.progress import Progress, unreported
from forensic_gui.base.threads import parallel_map
from forensic_gui.dsp import spans
from forensic_gui.dsp.mixture import Mixture
from forensic_gui.dsp.quality import bridge
from forensic_gui.dsp.reverberation import REVERBERANT_S
from forensic_gui.inference.normalisation import unit
from forensic_gui.methods import ubm
from forensic_gui.methods.bandwidth import recorded_top_hz
from forensic_gui.methods.speech import Speech, subsample
from forensic_gui.models.installation import Model
from forensic_gui.models.speaker import network
from forensic_gui.options.condition import WIDE_RATE_HZ

WINDOW_CELLS = 150  # 1.5 s, which is customary in diarization
MOST_SPEAKERS = 8
_FRONT_END = -1  # within one recording, the built-in model's finest front end is the best
_BATCH = 8
_RESTARTS = 8  # of k-means
_MOST_FOR_COUNTING = 600  # windows, since every pair of them is compared
_LEAST_PAIRS = 4  # of windows that do not overlap, in each cluster. Set by judgement
# How far apart two clusters must be to count as two voices.
# Set on calls that were spliced from the background speakers.
_NEURAL_GAP = 0.19
_BUILT_IN_GAP = 0.45
_REVERBERANT_GAP = 0.08
_LEAST_FOR_A_LOOK = 1000  # cells: under 10 s, no second voice is looked for. Set by judgement
_MOST_FOR_A_LOOK = 150  # windows, which keeps the look quick
_PAUSE_CELLS = 100  # a shorter one does not end a stretch of the second voice


Embed = Callable[[slice], Floats]
"""From some of the cells of speech to their vector."""


def fine_features(speech: Speech, cells: Indices) -> tuple[Mixture, Samples]:
    """The finest front end's background mixture, and its features of these cells."""
    return ubm.shipped().backgrounds[_FRONT_END].mixture, ubm.FRONT_ENDS[_FRONT_END].features(
        speech, cells
    )


def by_background(frames: Samples) -> Embed:
    """Embeds windows by the built-in model, from the frames that `fine_features` gave."""
    background = ubm.shipped().backgrounds[_FRONT_END]
    return lambda place: unit(
        ubm.supervector(background.mixture, frames[place]) - background.centre
    )


def by_network(speech: Speech, cells: Indices, model: Model, progress: Progress) -> Embed:
    """Embeds windows of these cells by a neural speaker model."""
    loaded, top_hz = network(model), recorded_top_hz(speech)
    samples = speech.sound.samples(WIDE_RATE_HZ, progress)
    return lambda place: loaded.embed(samples, cells[place], top_hz)


@dataclass(frozen=True)
class Windows:
    """Short stretches of one recording's speech with their embeddings, for clustering."""

    starts: Indices
    """Among the cells of speech, without the pauses."""
    vectors: Floats
    neural: bool
    reverberant: bool

    @classmethod
    def of(
        cls,
        speech: Speech,
        length: int,
        number: int,
        embed: Embed,
        *,
        neural: bool,
        progress: Progress = unreported,
    ) -> Windows:
        """So many, spread evenly over `length` cells."""
        starts = np.linspace(0, length - WINDOW_CELLS, number).astype(np.int64)
        places = [slice(start, start + WINDOW_CELLS) for start in starts.tolist()]
        vectors = np.empty((number, len(embed(places[0]))), np.float32)

        def fill(first: int) -> None:
            vectors[first : first + _BATCH] = list(map(embed, places[first : first + _BATCH]))

        parallel_map(fill, range(0, number, _BATCH), progress)
        return cls(starts, vectors, neural, speech.reverberation_s() >= REVERBERANT_S)

    @cached_property
    def centred(self) -> Floats:
        """Without what all share, which is mostly the channel."""
        centred = self.vectors - (self.vectors.mean(axis=0) - 1e-9)
        centred /= np.sqrt(np.einsum("ij,ij->i", centred, centred))[:, None]
        return np.asarray(centred)

    def clusters(self, number: int) -> Indices:
        """Spherical k-means: the best of some seeded starts, each begun on a sample of windows."""
        vectors, random = self.centred, np.random.default_rng(0)
        sample = vectors[:: -(-len(vectors) // _MOST_FOR_COUNTING)]
        likeness = sample @ sample.T
        tries = [_k_means(likeness, number, random) for _ in range(_RESTARTS)]
        labels = max(tries, key=lambda attempt: attempt[0])[1]
        centres = unit(np.eye(number, dtype=np.float32)[labels].T @ sample + 1e-9)
        return np.asarray(np.argmax(vectors @ centres.T, axis=1))

    def are_distinct(self, labels: Indices) -> bool:
        """Whether even the two nearest clusters differ more than parts of one voice would."""
        step = -(-len(labels) // _MOST_FOR_COUNTING)
        vectors, starts = self.vectors[::step], self.starts[::step]
        members = np.eye(labels.max() + 1)[labels[::step]]
        apart = np.abs(starts[:, None] - starts) >= WINDOW_CELLS
        pairs = members.T @ apart @ members
        if len(pairs) < 2 or pairs.diagonal().min() < _LEAST_PAIRS:
            return False
        means = members.T @ (vectors @ vectors.T * apart) @ members / np.maximum(pairs, 1)
        within = np.maximum(means.diagonal(), 1e-6)
        if self.neural:
            gaps = (
                ((within[:, None] + within) / 2 - means) / (1 - within.mean() + 1e-6) / _NEURAL_GAP
            )
        else:
            gaps = (1 - means / np.sqrt(np.outer(within, within))) / _BUILT_IN_GAP
            if self.reverberant:  # loud and fading stretches of one voice then differ too
                gaps = np.minimum(gaps, ((within[:, None] + within) / 2 - means) / _REVERBERANT_GAP)
        return bool(gaps[np.triu_indices(len(within), 1)].min() > 1)


def second_voice(speech: Speech) -> Indices:
    """The spans of cells that seem to be someone else's: the smaller of two distinct clusters.

    It is a quick look by the built-in model, so that every recording can have it.
    """

    def look() -> Indices:
        cells = subsample(speech.spoken())
        if len(cells) < _LEAST_FOR_A_LOOK:
            return spans.none()
        number = min(2 * len(cells) // WINDOW_CELLS, _MOST_FOR_A_LOOK)
        embed = by_background(fine_features(speech, cells)[1])
        windows = Windows.of(speech, len(cells), number, embed, neural=False)
        labels = windows.clusters(2)
        if not windows.are_distinct(labels):
            return spans.none()
        # Each cell goes with the window whose middle is nearest.
        borders = (windows.starts[:-1] + windows.starts[1:] + WINDOW_CELLS) / 2
        of_cells = labels[np.searchsorted(borders, np.arange(len(cells)))]
        other = np.zeros(cells[-1] + 1, bool)
        other[cells[of_cells == np.argmin(np.bincount(labels))]] = True
        return spans.runs(bridge(other, _PAUSE_CELLS))

    return speech.cached(f"second voice {ubm.shipped().sha256}", look).astype(np.int64)


def _k_means(likeness: Floats, number: int, random: np.random.Generator) -> tuple[float, Indices]:
    seeds = [int(random.integers(len(likeness)))]
    while len(seeds) < number:
        far = (1.0 - likeness[:, seeds].max(axis=1)).astype(float).clip(1e-6) ** 2
        seeds.append(int(random.choice(len(far), p=far / far.sum())))
    labels, fit = np.argmax(likeness[:, seeds], axis=1), 0.0
    for _ in range(20):
        members = np.eye(number, dtype=np.float32)[labels]
        sums = likeness @ members
        lengths = np.sqrt(np.maximum(np.sum(sums * members, axis=0), 1e-9))
        labels, before, fit = np.argmax(sums / lengths, axis=1), labels, float(lengths.sum())
        if np.array_equal(labels, before):
            break
    return fit, labels
