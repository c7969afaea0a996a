"""A reference population's speech, and the arrays that are computed from it.

A case keeps those arrays, so that its results can be followed where the audio is not at hand.
"""

import hashlib
import os
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from forensic_gui.base.arrays import Samples
from forensic_gui.base.cache import Cache
from forensic_gui.base.errors import Refusal, Unavailable, naming
from forensic_gui.base.files import sha256_of
from forensic_gui.base.threads import WORKERS
from forensic_gui.case.population import Member, Population
from forensic_gui.case.store import text_sha256
from forensic_gui.case.stored_names import condition_name
from forensic_gui.dsp.voicing import CELLS_PER_S
from forensic_gui.features.populations.corpus import load
from forensic_gui.features.populations.locations import remember, remembered
from forensic_gui.methods.method import Voice
from forensic_gui.methods.sound import Deferred, Signal
from forensic_gui.methods.speech import Speech
from forensic_gui.options.condition import WIDE_RATE_HZ, Condition

T = TypeVar("T")

_REMEMBERED = 40
_TAIL_CELLS = 30


class Array(NamedTuple):
    name: str
    sha256: str
    values: Samples


@dataclass
class Supply:
    """Where a population's audio and arrays come from."""

    open_cache: Callable[[], Cache]
    """For what is made from the population alone, which other cases can use too."""
    stored: Callable[[str], bytes | None]
    disclosed: Path | None = None
    trusted: bool = False
    """Whether a model that came with the case may be run. Opening a case never does that."""
    paths: dict[str, Path] = field(default_factory=dict)
    """Of the files that the user chose, by hash."""
    made: dict[str, bytes] = field(default_factory=dict)
    """Every array that was used, by hash, until a result stores it."""

    @property
    def model_folders(self) -> list[Path]:
        return [self.disclosed] if self.trusted and self.disclosed else []

    def remember(self, population: Population) -> None:
        remember(
            population, "", {m.sha256: bytes(self.paths[m.sha256]) for m in population.members}
        )

    def locate(self, population: Population) -> Mapping[str, Path]:
        """Each member's file, or nothing unless all are there."""
        listed = remembered(population, "", dict[str, bytes]) or {}
        known = {sha256: Path(os.fsdecode(path)) for sha256, path in listed.items()} | self.paths
        found = {}
        for sha256 in (member.sha256 for member in population.members):
            places = self.disclosed and self.disclosed / sha256, known.get(sha256)
            if (path := next((p for p in places if p and p.is_file()), None)) is None:
                return {}
            found[sha256] = path
        return found


class PopulationSpeech:
    def __init__(self, population: Population, supply: Supply, case_cache: Cache) -> None:
        self.digest, self.speakers = population.digest, population.speakers
        self.paths = supply.locate(population)
        self._population, self._supply, self._case_cache = population, supply, case_cache
        self._arrays: dict[str, Array] = {}
        self._memos: dict[Hashable, Any] = {}
        self._heard = lru_cache(2 * WORKERS)(self._hear)
        self.speech = cache(self._speech)

    @property
    def has_audio(self) -> bool:
        return bool(self.paths)

    def voices(self) -> list[Voice]:
        """Each speaker's known recordings."""
        grouped: dict[str, list[Speech]] = {speaker: [] for speaker in self.speakers}
        for member in self._population.known:
            grouped[member.labels.speaker].append(self.speech(member, Condition(), None))
        return list(grouped.values())

    def memo(self, key: Hashable, make: Callable[[], T]) -> T:
        """Whatever follows from the population, remembered for the last keys."""
        if (found := self._memos.get(key)) is None:
            found = make()
            self._memos = dict([*self._memos.items(), (key, found)][-_REMEMBERED:])
        return cast(T, found)

    def array(
        self, description: str, make: Callable[[], ArrayLike], *, from_audio: bool = True
    ) -> Array:
        """Without the audio, one that needs it is taken as the case stores it."""
        name = text_sha256(f"{self.digest} {description}")[:32]
        if name not in self._arrays:
            if self.has_audio or not from_audio:
                values = self._case_cache.keep(name, make)
                data = msgspec.msgpack.encode((values.shape, values.astype("<f4").tobytes()))
            else:
                data, values = self._stored(name)
            self._supply.made[sha256 := hashlib.sha256(data).hexdigest()] = data
            self._arrays[name] = Array(name, sha256, values)
        return self._arrays[name]

    def _stored(self, name: str) -> tuple[bytes, Samples]:
        if data := self._supply.stored(name):
            with suppress(msgspec.DecodeError, ValueError):
                shape, values = msgspec.msgpack.decode(data, type=tuple[list[int], bytes])
                return data, np.frombuffer(values, "<f4").reshape(shape)
        raise Unavailable(
            f"The audio of the reference population “{self._population.name}” is not where it was "
            "on this machine, and the case holds nothing computed from it for this comparison. "
            "Choose the population again."
        )

    @cached_property
    def _cache(self) -> Cache:
        return self._supply.open_cache()

    def _load(self, member: Member) -> Signal:
        path = self.paths[member.sha256]
        with naming(f"{member.name} of the reference population"):
            if sha256_of(path) != member.sha256:
                raise Unavailable(
                    "it has changed since it was chosen. Choose the population again."
                )
            try:
                return load(path)
            except Refusal:  # it then counts as holding no voice, which the validation reports
                return Signal(np.zeros(WIDE_RATE_HZ, np.float32), WIDE_RATE_HZ)

    def _speech(self, member: Member, condition: Condition, limit_s: float | None) -> Speech:
        """`limit_s` is how much of the net speech is put through a simulated condition."""
        sound = Deferred(lambda: self._heard(member, condition, limit_s))
        return Speech(
            sound,
            None,
            self._cache,
            f"member {member.sha256} {condition_name(condition)} {limit_s}",
        )

    def _hear(self, member: Member, condition: Condition, limit_s: float | None) -> Signal:
        if limit_s is None:
            return self._load(member)
        from forensic_gui.audio.simulation import simulate  # slow to load, and often not needed

        plain = self.speech(member, Condition(), None)
        last_cell = plain.spoken()[: round(limit_s * CELLS_PER_S)][-1]
        end = (last_cell + _TAIL_CELLS) * WIDE_RATE_HZ // CELLS_PER_S
        random = np.random.default_rng(int(member.sha256, 16))
        samples = simulate(plain.sound.samples(WIDE_RATE_HZ)[:end], condition, random)
        return Signal(samples, WIDE_RATE_HZ)
