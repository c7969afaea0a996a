"""What the examiner must say about a file that does not describe itself."""

from dataclasses import dataclass

from forensic_gui.base.errors import Refusal
from forensic_gui.base.stored import stored

ENCODINGS = {
    "s16le": ("16-bit PCM, little-endian", "PCM_16", "LITTLE"),
    "s16be": ("16-bit PCM, big-endian", "PCM_16", "BIG"),
    "mulaw": ("μ-law (G.711)", "ULAW", "FILE"),
    "alaw": ("A-law (G.711)", "ALAW", "FILE"),
    "u8": ("8-bit PCM, unsigned", "PCM_U8", "FILE"),
    "s8": ("8-bit PCM, signed", "PCM_S8", "FILE"),
    "s24le": ("24-bit PCM, little-endian", "PCM_24", "LITTLE"),
    "s32le": ("32-bit PCM, little-endian", "PCM_32", "LITTLE"),
    "f32le": ("32-bit float, little-endian", "FLOAT", "LITTLE"),
    "gsm": ("GSM 06.10", "GSM610", "FILE"),
}
"""Headerless encodings: their title, and libsndfile's subtype and byte order."""

MIN_RATE_HZ = 4_000
MAX_RATE_HZ = 384_000
MAX_CHANNELS = 32
MAX_DURATION_S = 24 * 3600


class UnknownFormat(Refusal):
    """The file may be headerless audio."""


class TrackNeeded(Refusal):
    """The file has several sound tracks."""


def check_limits(rate_hz: float, channels: int = 1, duration_s: float = 0) -> None:
    """Refuse a sample rate, number of channels or duration that the product does not take."""
    if not MIN_RATE_HZ <= rate_hz <= MAX_RATE_HZ:
        raise Refusal(
            f"its sample rate of {rate_hz:,} Hz is outside the limits of {MIN_RATE_HZ // 1000} "
            f"to {MAX_RATE_HZ // 1000} kHz."
        )
    if not 1 <= channels <= MAX_CHANNELS:
        raise Refusal(f"it has {channels} channels, and the limit is {MAX_CHANNELS}.")
    if duration_s > MAX_DURATION_S:
        raise Refusal(
            f"it lasts, or claims to last, more than the limit of {MAX_DURATION_S // 3600} hours. "
            "Split it into shorter files."
        )


@stored("encoding", "rate_hz", "channels")
@dataclass(frozen=True)
class RawFormat:
    """How the bytes of a headerless file are laid out. `encoding` is a key of `ENCODINGS`."""

    encoding: str
    rate_hz: int
    channels: int = 1

    def __post_init__(self) -> None:
        if self.encoding not in ENCODINGS:
            raise Refusal(f"the encoding must be one of {', '.join(ENCODINGS)}.")
        check_limits(self.rate_hz, self.channels)


@stored("raw", "track")
@dataclass(frozen=True)
class Reading:
    """How to read a file. Most need nothing said."""

    raw: RawFormat | None = None
    track: int | None = None
    """Which of several sound tracks, from 1."""
