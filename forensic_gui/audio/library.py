"""Decoded channels, made in one streaming pass and kept in the cache."""

import math
import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from forensic_gui.audio.decode import read_audio
from forensic_gui.audio.metadata import Metadata
from forensic_gui.audio.seek_index import SeekIndex
from forensic_gui.audio.stream import Stream
from forensic_gui.base.arrays import Samples, read_only
from forensic_gui.base.cache import Cache
from forensic_gui.base.errors import Refusal, Unavailable
from forensic_gui.base.files import sha256_of, state_of
from forensic_gui.base.outputs import note_read
from forensic_gui.base.progress import Progress, part, unreported
from forensic_gui.base.stored import stored, to_json
from forensic_gui.base.times import Span
from forensic_gui.base.words import clock, count
from forensic_gui.dsp.channels import ChannelComparison
from forensic_gui.dsp.levels import BandwidthMeter, LevelMeter
from forensic_gui.dsp.resample import Resampler
from forensic_gui.options.reading import Reading
from forensic_gui.options.settings import RATE_HZ

_MOST_HELD_BYTES = 1 << 29  # 3.7 hours at 10 kHz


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
    "losses", "remarks",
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
    """What is missing or wrong, and so limits the recording's fitness."""
    remarks: tuple[str, ...] = ()
    """What is unusual about the file, but cost no audio."""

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
    index: SeekIndex


class Library:
    """Gives the channels of files, each decoded once and only from bytes with the right hash."""

    def __init__(self, cache: Cache) -> None:
        self.cache = cache
        self._hashes: dict[Path, tuple[tuple[int, ...], str]] = {}
        self._metadata: dict[tuple[str, Reading], Metadata] = {}
        self._decoding: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    def hash(self, path: Path, progress: Progress = unreported) -> str:
        """A file's SHA-256, read afresh, and then trusted while the disk shows no change."""
        state = state_of(path)
        note_read(path)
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
        key = f"{source.sha256} {to_json(source.reading)} {number} {rate_hz} indexed"
        self.require_intact(source, part(progress, 0, 0.1))

        def keep(stream: Stream) -> None:
            with self.cache.writing(key) as writer:
                decoded = decode_channel(stream, number, rate_hz, writer.append)
                writer.finish(msgspec.msgpack.encode((*decoded, stream.index)))
                self.require_intact(source)  # it may still have been growing

        def hold(stream: Stream) -> tuple[Samples, bytes]:
            """The same entry in memory, since the cache has no room for it."""
            held = bytearray()

            def append(samples: Samples) -> None:
                held.extend(samples.tobytes())
                if len(held) > _MOST_HELD_BYTES:
                    raise Unavailable(
                        f"there is no room to decode it. Make room in {self.cache.folder}."
                    )

            decoded = decode_channel(stream, number, rate_hz, append)
            self.require_intact(source)
            return read_only(np.frombuffer(held, np.float32)), msgspec.msgpack.encode(
                (*decoded, stream.index)
            )

        lock = self._decoding[key]
        while not lock.acquire(timeout=0.1):
            progress(0)
        try:
            entry = self.cache.read(key)
            if entry is None:
                with suppress(OSError):  # if it was the original's disk, it fails again below
                    read_audio(source.path, source.reading, keep, part(progress, 0.1, 1))
                entry = self.cache.read(key)
            if entry is None:
                entry = read_audio(source.path, source.reading, hold, part(progress, 0.1, 1))
        finally:
            lock.release()
        found, levels, bandwidth_hz, index = msgspec.msgpack.decode(
            entry[1], type=tuple[Format, bytes, int, SeekIndex]
        )
        table = np.frombuffer(levels, np.float32).reshape(-1, 3)
        return Channel(found, entry[0], table, bandwidth_hz, index)

    def metadata(self, source: Source) -> Metadata:
        """What the file claims about itself."""
        from forensic_gui.audio.formats.claims import read_metadata  # slow to load

        self.require_intact(source)
        if (key := (source.sha256, source.reading)) not in self._metadata:
            self._metadata[key] = read_metadata(source.path, source.reading)
        return self._metadata[key]


def decode_channel(
    stream: Stream,
    number: int,
    rate_hz: int | None,
    append: Callable[[Samples], object],
    most_s: float = math.inf,
) -> tuple[Format, bytes, int]:
    """Hand a channel's samples to `append`, at a given rate or the file's own.

    Gives the file's format, the channel's table of levels, and its bandwidth in Hz. Every recording
    is decoded here, whether it is a case's or a corpus's.
    """
    resampler = Resampler(stream.rate_hz, rate_hz or stream.rate_hz)
    meter, spectrum = LevelMeter(stream.rate_hz), BandwidthMeter(stream.rate_hz)
    comparison = ChannelComparison(stream.rate_hz, stream.channels)
    if not 1 <= number <= stream.channels:
        for _ in stream.blocks:  # more channels may come later
            pass
        raise Refusal(
            f"it has {count(stream.channels, 'channel')}, so there is no channel {number}."
        )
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
        " + ".join(dict.fromkeys(coding.container for coding in stream.codings)),
        " + ".join(dict.fromkeys(coding.codec for coding in stream.codings)),
        any(coding.lossy for coding in stream.codings),
        stream.rate_hz,
        stream.channels,
        length / stream.rate_hz,
        comparison.only_signal(),
        tuple(stream.losses.gaps_s),
        stream.losses.describe(),
        tuple(stream.losses.remarks),
    )
    return found, bytes(levels), spectrum.bandwidth_hz()
