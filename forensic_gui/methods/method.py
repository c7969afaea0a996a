"""What a comparison method must provide, and what the methods share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from forensic_gui.base.arrays import Floats
from forensic_gui.base.progress import Progress
from forensic_gui.base.threads import parallel_jobs
from forensic_gui.dsp.band import Band
from forensic_gui.inference.normalisation import unit
from forensic_gui.methods.speech import Speech
from forensic_gui.options.settings import DEFAULTS, Settings

Voice = Sequence[Speech]
"""All the speech of one person."""

LEAST_SPEECH_S = 3
"""What every method needs but that of 1993, which was made for single words."""
_FULL_WEIGHT_FROM_S = 30  # set by judgement: an embedding gains little from more speech


class Embedder(Protocol):
    """What gives each voice one vector, so that voices can be compared by cosine."""

    @property
    def name(self) -> str:
        """What tells its vectors from any other's. Cases store arrays under it."""

    def embeddings(self, voices: Sequence[Voice], top_hz: int, progress: Progress) -> Floats:
        """[voices, terms], of unit length, for a comparison that reaches up to `top_hz`.

        NaN means too little speech.
        """


@dataclass(frozen=True)
class Context:
    """What a method needs beside the voices."""

    settings: Settings = DEFAULTS
    together: bool = False
    """Whether the known voices are ranked, and so compared on equal terms. Otherwise no score
    depends on any voice but its own two."""
    embedder: Embedder | None = None
    """For a method that compares embeddings."""
    known_band: Band | None = None
    """For a table of 1993 distances: the band that most of its known voices share. Each questioned
    voice is then compared in one band with all of them."""


class Method(Protocol):
    """What scores each questioned voice against each known one."""

    def __call__(
        self,
        questioned: Sequence[Voice],
        known: Sequence[Voice],
        context: Context,
        progress: Progress,
    ) -> Floats:
        """[questioned, known]. Higher is more alike, and NaN means too little speech."""


def net_speech_s(voice: Voice) -> float:
    """The length of a person's speech, without the pauses."""
    return round(sum(speech.net_speech_s() for speech in voice), 2)


def keys(voice: Voice) -> list[str]:
    """What names a person's speech in the cache and in a case."""
    return [speech.key for speech in voice]


def cut(voice: Voice, start_s: float, length_s: float) -> Voice:
    """A part of the net speech of some recordings, taken one after another."""
    pieces = []
    for speech in voice:
        first_s, last_s = max(start_s, 0), min(start_s + length_s, speech.net_speech_s())
        if last_s - first_s > 0.005:
            pieces.append(speech.piece(first_s, last_s - first_s))
        start_s -= speech.net_speech_s()
    return pieces


def each_speech[T](
    work: Callable[[Speech, Progress], T], voices: Sequence[Voice], progress: Progress
) -> list[list[T]]:
    """Work on every recording that holds speech, across the cores."""

    def if_spoken(speech: Speech, report: Progress) -> list[T]:
        return [work(speech, report)] if speech.net_speech_s() else []

    done = iter(
        parallel_jobs(if_spoken, [speech for voice in voices for speech in voice], progress)
    )
    return [[result for _ in voice for result in next(done)] for voice in voices]


def voice_vectors(
    embed: Callable[[Speech, Progress], Floats], voices: Sequence[Voice], progress: Progress
) -> Floats:
    """[voices, terms]: the mean over each one's recordings, or NaN for too little speech.

    From half a minute on, recordings count alike, since a second occasion tells more than length.
    """

    def weighted(speech: Speech, report: Progress) -> Floats:
        return embed(speech, report) * min(speech.net_speech_s(), _FULL_WEIGHT_FROM_S)

    parts = each_speech(weighted, voices, progress)
    vectors = np.full((len(voices), max((len(p[0]) for p in parts if p), default=1)), np.nan)
    for index, weighted_vectors in enumerate(parts):
        if net_speech_s(voices[index]) >= LEAST_SPEECH_S:
            vectors[index] = unit(np.sum(weighted_vectors, axis=0, dtype=float))
    return vectors
