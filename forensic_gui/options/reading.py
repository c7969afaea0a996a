"""What the examiner must say about a file that does not describe itself."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from forensic_gui.base.errors import Refusal
from forensic_gui.base.stored import stored


class Encoding(NamedTuple):
    """A way in which headerless audio may be coded."""

    title: str
    decoder: str
    """libsndfile's subtype, or FFmpeg's demuxer."""
    endian: str = "FILE"
    library: Literal["sndfile", "ffmpeg"] = "sndfile"
    mono: bool = False
    only_rate_hz: int | None = None
    bits: int | None = None
    """For each sample of G.726."""


def _g726(kbit_s: int, demuxer: str, packing: str) -> Encoding:
    title = f"G.726, {kbit_s} kbit/s, {packing}"
    return Encoding(title, demuxer, library="ffmpeg", mono=True, bits=kbit_s // 8)


ENCODINGS = {
    "s16le": Encoding("16-bit PCM, little-endian", "PCM_16", "LITTLE"),
    "s16be": Encoding("16-bit PCM, big-endian", "PCM_16", "BIG"),
    "mulaw": Encoding("μ-law (G.711)", "ULAW"),
    "alaw": Encoding("A-law (G.711)", "ALAW"),
    "u8": Encoding("8-bit PCM, unsigned", "PCM_U8"),
    "s8": Encoding("8-bit PCM, signed", "PCM_S8"),
    "s24le": Encoding("24-bit PCM, little-endian", "PCM_24", "LITTLE"),
    "s32le": Encoding("32-bit PCM, little-endian", "PCM_32", "LITTLE"),
    "f32le": Encoding("32-bit float, little-endian", "FLOAT", "LITTLE"),
    "gsm": Encoding("GSM 06.10", "GSM610", mono=True),
    "vox": Encoding("Dialogic ADPCM (VOX)", "VOX_ADPCM", mono=True),
    "g722": Encoding("G.722", "g722", library="ffmpeg", mono=True, only_rate_hz=16_000),
    "g723": Encoding("G.723.1", "g723_1", library="ffmpeg", mono=True, only_rate_hz=8000),
    "g729": Encoding("G.729", "g729", library="ffmpeg", mono=True, only_rate_hz=8000),
    **{f"g726-{n}": _g726(n, "g726", "high bits first") for n in (16, 24, 32, 40)},
    **{f"g726le-{n}": _g726(n, "g726le", "low bits first") for n in (16, 24, 32, 40)},
}
HIDDEN_BY_EDIT_LIST = "An edit list hides part of the audio"
"""How the note starts on a file that `Reading.ignore_edit_list` would open further."""

COMMON_RATES_HZ = (
    4000,
    6000,
    8000,
    11_025,
    12_000,
    16_000,
    22_050,
    24_000,
    32_000,
    44_100,
    48_000,
    96_000,
)
MIN_RATE_HZ = 4_000
MAX_RATE_HZ = 384_000
MAX_CHANNELS = 32
MAX_DURATION_S = 24 * 3600


class UnknownFormat(Refusal):
    """The file may be headerless audio."""


class TrackNeeded(Refusal):
    """The file has several sound tracks."""


class OverLimit(Refusal):
    """The file is beyond one of the limits."""


def check_limits(rate_hz: float = MIN_RATE_HZ, channels: int = 1, duration_s: float = 0) -> None:
    """Refuse audio whose rate, channels or length are beyond the limits."""
    if not MIN_RATE_HZ <= rate_hz <= MAX_RATE_HZ:
        raise OverLimit(
            f"its sample rate of {rate_hz:,} Hz is outside the limits of {MIN_RATE_HZ // 1000} "
            f"to {MAX_RATE_HZ // 1000} kHz."
        )
    if not 1 <= channels <= MAX_CHANNELS:
        raise OverLimit(f"it has {channels} channels, and the limit is {MAX_CHANNELS}.")
    if duration_s > MAX_DURATION_S:
        raise OverLimit(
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
        encoding = ENCODINGS[self.encoding]
        if encoding.only_rate_hz not in (None, self.rate_hz):
            raise Refusal(f"{encoding.title} always has a rate of {encoding.only_rate_hz} Hz.")
        if encoding.mono and self.channels != 1:
            raise Refusal(f"{encoding.title} always has one channel.")

    @classmethod
    def from_text(cls, text: str) -> RawFormat:
        """From ENCODING[:RATE[:CHANNELS]]. Other text raises ValueError or TypeError."""
        encoding, *numbers = text.lower().split(":")
        if not numbers and encoding in ENCODINGS and (rate_hz := ENCODINGS[encoding].only_rate_hz):
            return cls(encoding, rate_hz)
        return cls(encoding, *map(int, numbers))


@stored("raw", "track", "ignore_edit_list", "rate_hz")
@dataclass(frozen=True)
class Reading:
    """How to read a file. Most need nothing said."""

    raw: RawFormat | None = None
    track: int | None = None
    """Which of several sound tracks, from 1."""
    ignore_edit_list: bool = False
    """Whether to read all that an MP4 file holds, and not only what players show."""
    rate_hz: int | None = None
    """The true sample rate, where the file states a wrong one."""

    def __post_init__(self) -> None:
        if self.rate_hz is not None:
            check_limits(self.rate_hz)
