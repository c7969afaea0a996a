"""A reference population's speech, and the arrays that are computed from it.

A case keeps those arrays, so that its results can be followed where the audio is not at hand.
"""

from collections.abc import Callable, Mapping
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from forensic_gui.base.cache import Cache
from forensic_gui.base.errors import Refusal, Unavailable, naming
from forensic_gui.base.files import sha256_of
from forensic_gui.base.memo import Memo
from forensic_gui.base.threads import WORKERS
from forensic_gui.case.population import Member, Population
from forensic_gui.case.store import text_sha256
from forensic_gui.case.stored_names import condition_name
from forensic_gui.dsp.voicing import CELLS_PER_S
from forensic_gui.engine.arrays import StoredArray
from forensic_gui.engine.speech_store import SpeechStore
from forensic_gui.features.populations.corpus import load
from forensic_gui.methods.method import Voice
from forensic_gui.methods.sound import Deferred, Signal
from forensic_gui.methods.speech import Speech
from forensic_gui.options.condition import WIDE_RATE_HZ, Condition

_MOST_KEPT_BYTES = 160 << 20  # 44 minutes at 16 kHz, and as much again once resampled
_TAIL_CELLS = 30  # heard after the last speech that is used, so that its last sound can end


def population_speech(speech_store: SpeechStore, population: Population) -> PopulationSpeech:
    """The same object for as long as the recordings, their labels and their presence are."""
    paths = speech_store.external.locate(population)
    return speech_store.memo.get(
        "population",
        (population.digest, paths),
        lambda: PopulationSpeech(population, paths, speech_store),
        keep=1,
    )


class PopulationSpeech:
    """Every number that comes from a population's audio passes through `array`."""

    def __init__(
        self, population: Population, paths: Mapping[str, Path], speech_store: SpeechStore
    ) -> None:
        self.speakers, self.members = population.speakers, population.members
        self.memo = Memo()
        """For whatever follows from the population alone."""
        self._population, self._paths = population, paths
        self._external, self._case_cache = speech_store.external, speech_store.library.cache
        self._audio = Memo()
        self._kept: dict[str, Signal] = {}
        self._kept_bytes = 0

    @property
    def has_audio(self) -> bool:
        return bool(self._paths)

    def speech(
        self, member: Member, condition: Condition = Condition(), limit_s: float | None = None
    ) -> Speech:
        """A member's recording. `limit_s` of its net speech is put through any condition."""
        key = f"member {member.sha256} {condition_name(condition)} {limit_s}"

        def sound() -> Signal:
            # Only what the workers are using stays in memory.
            heard = partial(self._heard, member, condition, limit_s)
            return self._audio.get("audio", key, heard, keep=2 * WORKERS)

        return self.memo.get(key, (), lambda: Speech(Deferred(sound), None, self._cache, key))

    def voices(self) -> list[Voice]:
        """Each speaker's known recordings."""
        by_speaker: dict[str, list[Speech]] = {speaker: [] for speaker in self.speakers}
        for member in self._population.known:
            by_speaker[member.labels.speaker].append(self.speech(member))
        return list(by_speaker.values())

    def array(
        self, description: str, make: Callable[[], ArrayLike], *, from_audio: bool = True
    ) -> StoredArray:
        """An array for the case to store. Without the audio, it is taken as the case stores it.

        The description must say all that it depends on, spelled as `case.stored_names` demands.
        """
        name = text_sha256(f"{self._population.digest} {description}")[:32]

        def fetch() -> StoredArray:
            if self.has_audio or not from_audio:
                return StoredArray.of(name, self._case_cache.array(name, make))
            if stored := self._external.stored_array(name):
                return stored
            raise Unavailable(
                f"The audio of the reference population “{self._population.name}” is not where it "
                "was on this machine, and the case holds nothing computed from it for this "
                "comparison. Choose the population again."
            )

        return self.memo.get(name, (), fetch)

    @cached_property
    def _cache(self) -> Cache:
        return self._external.open_cache()

    def _heard(self, member: Member, condition: Condition, limit_s: float | None) -> Signal:
        if limit_s is None:
            return self._decoded(member)
        from forensic_gui.audio.simulation import simulate  # slow to load, and often not needed

        plain = self.speech(member)
        last_cell = plain.spoken()[: round(limit_s * CELLS_PER_S)][-1]
        end = (last_cell + _TAIL_CELLS) * WIDE_RATE_HZ // CELLS_PER_S
        # Seeded by the file, so that every machine simulates the same room and line for it.
        random = np.random.default_rng(int(member.sha256, 16))
        samples = simulate(plain.sound.samples(WIDE_RATE_HZ)[:end], condition, random)
        return Signal(samples, WIDE_RATE_HZ)

    def _decoded(self, member: Member) -> Signal:
        """The first recordings stay in memory. Each step goes through all in turn, so it is no use
        to replace them by later ones."""
        if member.sha256 in self._kept:
            return self._kept[member.sha256]
        signal = self._read(member)
        if self._kept_bytes < _MOST_KEPT_BYTES:
            self._kept[member.sha256] = signal
            self._kept_bytes += signal.size_bytes
        return signal

    def _read(self, member: Member) -> Signal:
        path = self._paths[member.sha256]
        with naming(f"{member.name} of the reference population"):
            if sha256_of(path) != member.sha256:
                raise Unavailable(
                    "it has changed since it was chosen. Choose the population again."
                )
            try:
                return load(path)
            except Refusal:  # it then counts as holding no voice, which the validation reports
                return Signal(np.zeros(WIDE_RATE_HZ, np.float32), WIDE_RATE_HZ)
