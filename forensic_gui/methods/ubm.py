"""GMM-UBM supervectors with channel compensation and score normalisation.

Three background models listen side by side, at different resolutions, since they err differently.
The finest hears the pitch too. Alone it is the weakest, as pitch varies from day to day.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from forensic_gui.base.arrays import Floats, Indices, Samples
from forensic_gui.base.files import sha256_of
from forensic_gui.base.places import resource
from forensic_gui.base.progress import Progress, part
from forensic_gui.dsp.filterbank import Filterbank, cosine_transform, with_deltas
from forensic_gui.dsp.mixture import Mixture, expanded
from forensic_gui.dsp.voicing import CELL
from forensic_gui.inference.normalisation import CohortStats, s_norm, unit
from forensic_gui.methods.method import Context, Voice, voice_vectors
from forensic_gui.methods.speech import Speech, subsample
from forensic_gui.options.settings import RATE_HZ

# The model's features and sizes were chosen on half of the test speakers (docs/benchmarks.md).
MODEL_FILE = "background.npz"
_RELEVANCE = 8  # MAP adaptation's relevance factor
_FLOOR = 0.02  # of each filter's mean energy: quiet detail is what noise would have hidden


@dataclass(frozen=True)
class FrontEnd:
    """The features of one background model."""

    filterbank: Filterbank
    terms: int
    deltas: int
    """How many of the first and then the second derivatives follow the cepstra."""
    components: int

    def features(self, speech: Speech, cells: Indices | None = None) -> Samples:
        """Of the net speech, unless other cells are given."""
        cells, bank = subsample(speech.spoken()) if cells is None else cells, self.filterbank
        energies = bank.energies(speech.samples, cells * CELL + (CELL - bank.length) // 2)
        means = energies.mean(axis=0, dtype=float)
        # In place, since separation brings every frame of many hours.
        energies *= (1 / (means + 2e-6 * means.mean())).astype(np.float32)
        energies += _FLOOR
        cepstra = np.log(energies, out=energies) @ cosine_transform(bank.filters, self.terms)
        del energies
        frames = with_deltas(cepstra, cells, self.deltas)
        frames -= frames.mean(axis=0, dtype=float).astype(np.float32)
        variances = np.einsum("ij,ij->j", frames, frames, dtype=float) / len(frames)
        frames /= (np.sqrt(variances) + 1e-6).astype(np.float32)
        return frames


FRONT_ENDS = (
    FrontEnd(Filterbank(RATE_HZ, 22, 60, 4700, frame_ms=20, bend_hz=2000), 18, 36, 128),
    FrontEnd(Filterbank(RATE_HZ, 16, 60, 4700, frame_ms=25, bend_hz=1000), 14, 14, 128),
    FrontEnd(Filterbank(RATE_HZ, 48, 60, 4700, frame_ms=30, bend_hz=500), 30, 16, 64),
)


def supervector(background: Mixture, frames: Samples) -> Floats:
    """How far MAP adaptation moves the means, in standard deviations, scaled to unit length."""
    shifts = background.shifts(background.statistics(expanded(frames)), _RELEVANCE)
    return unit((shifts * np.sqrt(background.table[:, :1] / background.variances)).ravel())


@dataclass(frozen=True)
class Background:
    """What was learned for one front end."""

    mixture: Mixture
    centre: Samples
    nuisance: Samples
    """[directions, terms], in which one speaker's recordings differ most. Each is as long as the
    square root of the share of it that is removed."""

    def embed(self, frames: Samples) -> Floats:
        centred = (supervector(self.mixture, frames) - self.centre).astype(np.float32)
        return unit(centred - (self.nuisance @ centred) @ self.nuisance)


def embed(backgrounds: Sequence[Background], frames: Sequence[Samples]) -> Floats:
    """One embedding of unit length, joined from what each background model gives."""
    return unit(np.concatenate(list(map(Background.embed, backgrounds, frames, strict=True))))


class Trained:
    """The file's arrays are read when they are first needed."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.sha256 = sha256_of(path)

    @cached_property
    def backgrounds(self) -> list[Background]:
        with np.load(self._path) as file:
            return [
                Background(
                    Mixture(file[f"mixture{n}"]),
                    file[f"centre{n}"],
                    file[f"nuisance{n}"] * file[f"scale{n}"],
                )
                for n in range(len(FRONT_ENDS))
            ]

    @cached_property
    def cohort(self) -> Samples:
        with np.load(self._path) as file:
            cohort: Samples = file["cohort"].astype(np.float32)
        cohort /= np.sqrt(np.einsum("ij,ij->i", cohort, cohort))[:, None]
        return cohort

    def vector(self, speech: Speech, _: Progress) -> Samples:
        def make() -> Floats:
            return embed(self.backgrounds, [front_end.features(speech) for front_end in FRONT_ENDS])

        return speech.cached(f"supervector {self.sha256}", make)

    def spread(self, vectors: Floats) -> CohortStats:
        return CohortStats.of(vectors.astype(np.float32) @ self.cohort.T)


@cache
def shipped() -> Trained:
    """The background models that ship with the program."""
    return Trained(resource(MODEL_FILE))


def scores(
    questioned: Sequence[Voice], known: Sequence[Voice], context: Context, progress: Progress
) -> Floats:
    """Cosines, in standard deviations above those of the background speakers who sound nearest."""
    model = shipped()
    vectors = voice_vectors(model.vector, [*questioned, *known], part(progress, 0, 0.9))
    if not np.isfinite(vectors).any():
        return np.full((len(questioned), len(known)), np.nan)
    questioned_vectors, known_vectors = np.split(vectors, [len(questioned)])
    return s_norm(
        questioned_vectors @ known_vectors.T,
        model.spread(questioned_vectors),
        model.spread(known_vectors),
    )
