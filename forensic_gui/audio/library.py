"""Decoded channels, made in one streaming pass and kept in the cache."""

import math
import threading
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from forensic_gui.audio.decode import open_audio
from forensic_gui.base.arrays import Samples
from forensic_gui.base.cache import Cache
from forensic_gui.base.errors import Refusal, Unavailable
from forensic_gui.base.files import sha256_of, state_of
from forensic_gui.base.progress import Progress, part, unreported
from forensic_gui.base.stored import stored, to_json
from forensic_gui.base.times import Span
from forensic_gui.base.words import clock, count
from forensic_gui.dsp.channels import ChannelComparison
from forensic_gui.dsp.levels import BandwidthMeter, LevelMeter
from forensic_gui.dsp.resample import Resampler
from forensic_gui.options.reading import Reading
from forensic_gui.options.settings import RATE_HZ


class Altered(Unavailable):
    """A file does not have the hash that it had."""


@dataclass(frozen=True)
class Source:
    """A file, and the hash that it must have."""

    path: Path
    sha256: str
    reading: Reading


@stored(
    "container", "codec", "lossy", "sample_rate", "channels", "duration_s", "only_signal", "gaps_s",
    "losses",
)  # fmt: skip
@dataclass(frozen=True)
class Format:
    """What decoding a whole file showed."""

    container: str
    codec: str
    lossy: bool
    sample_rate: int
    channels: int
    duration_s: float
    only_signal: int | None
    """The channel to use, from 1. None when the channels differ."""
    gaps_s: tuple[Span, ...]
    losses: tuple[str, ...]

    def __str__(self) -> str:
        return (
            f"{self.container}, {self.codec}, {self.sample_rate / 1000:g} kHz, "
            f"{count(self.channels, 'channel')}, {clock(self.duration_s)}"
        )


@dataclass(frozen=True)
class Channel:
    """One decoded channel of a file, with what was measured at the file's own rate."""

    format: Format
    samples: Samples
    levels: Samples
    """The table of `dsp.levels`."""
    bandwidth_hz: int


class Library:
    """Gives the channels of files, each decoded once and only from bytes with the right hash."""

    def __init__(self, cache: Cache) -> None:
        self.cache = cache
        self._hashes: dict[Path, tuple[tuple[int, ...], str]] = {}
        self._decoding: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    def hash(self, path: Path, progress: Progress = unreported) -> str:
        """A file's SHA-256, read afresh, and then trusted while the disk shows no change."""
        state = state_of(path)
        self._hashes[path] = state, (sha256 := sha256_of(path, progress))
        return sha256

    def require_intact(
        self, source: Source, progress: Progress = unreported, *, afresh: bool = False
    ) -> None:
        """Raise `Altered` unless the file has its hash. `afresh` reads even a trusted file."""
        known = self._hashes.get(source.path) == (state_of(source.path), source.sha256)
        if (afresh or not known) and self.hash(source.path, progress) != source.sha256:
            raise Altered("its bytes no longer match their SHA-256. Restore it from a backup.")

    def channel(
        self, source: Source, number: int, progress: Progress = unreported, rate_hz: int = RATE_HZ
    ) -> Channel:
        """One channel, numbered from 1, at the given rate."""
        key = f"{source.sha256} {to_json(source.reading)} {number} {rate_hz}"
        self.require_intact(source, part(progress, 0, 0.1))
        lock = self._decoding[key]
        while not lock.acquire(timeout=0.1):
            progress(0)
        try:
            entry = self.cache.read(key)
            if entry is None:
                with self.cache.writing(key) as writer:
                    report = part(progress, 0.1, 1)
                    decoded = decode_channel(
                        source.path, source.reading, number, rate_hz, writer.append, report
                    )
                    writer.finish(msgspec.msgpack.encode(decoded))
                    self.require_intact(source)  # it may still have been growing
                entry = self.cache.read(key)
        finally:
            lock.release()
        if entry is None:
            raise Unavailable(f"its decoded audio vanished from {self.cache.folder}. Try again.")
        found, levels, bandwidth_hz = msgspec.msgpack.decode(
            entry[1], type=tuple[Format, bytes, int]
        )
        table = np.frombuffer(levels, np.float32).reshape(-1, 3)
        return Channel(found, entry[0], table, bandwidth_hz)


def decode_channel(
    path: Path,
    reading: Reading,
    number: int,
    rate_hz: int | None,
    append: Callable[[Samples], object],
    progress: Progress = unreported,
    most_s: float = math.inf,
) -> tuple[Format, bytes, int]:
    """Hand a channel's samples to `append`, at a given rate or the file's own.

    Gives the file's format, the channel's table of levels, and its bandwidth in Hz. Every recording
    is decoded here, whether it is a case's or a corpus's.
    """
    with open_audio(path, reading, progress) as stream:
        if not 1 <= number <= stream.channels:
            raise Refusal(
                f"it has {count(stream.channels, 'channel')}, so there is no channel {number}."
            )
        resampler = Resampler(stream.rate_hz, rate_hz or stream.rate_hz)
        meter, spectrum = LevelMeter(stream.rate_hz), BandwidthMeter(stream.rate_hz)
        comparison = ChannelComparison(stream.rate_hz, stream.channels)
        levels, length = bytearray(), 0
        for block in stream.blocks:
            samples = block[number - 1]
            append(resampler.push(samples))
            levels += meter.push(samples).tobytes()
            spectrum.push(samples)
            comparison.push(block)
            length += len(samples)
            if length >= most_s * stream.rate_hz:
                break
        append(resampler.finish())
    found = Format(
        stream.container,
        stream.codec,
        stream.lossy,
        stream.rate_hz,
        stream.channels,
        length / stream.rate_hz,
        comparison.only_signal(),
        tuple(stream.losses.gaps_s),
        stream.losses.describe(),
    )
    return found, bytes(levels), spectrum.bandwidth_hz()
