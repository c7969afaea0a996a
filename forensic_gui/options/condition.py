"""A recording condition that can be simulated."""

from dataclasses import dataclass
from typing import Literal, get_args

from forensic_gui.base.errors import Refusal
from forensic_gui.base.stored import stored
from forensic_gui.options.settings import Parameter, check_numbers, parameters_of, setting

Codec = Literal["none", "g711", "gsm", "amr-nb", "opus", "mp3", "aac"]
CODECS: tuple[Codec, ...] = get_args(Codec)
NARROW_CODECS: tuple[Codec, ...] = ("g711", "gsm", "amr-nb")
WIDE_RATE_HZ = 16_000
NO_NOISE_DB = 60


@stored("codec", "low_hz", "high_hz", "snr_db", "reverberation_s", "microphone_db")
@dataclass(frozen=True)
class Condition:
    """A channel, noise, room and microphone to simulate. The defaults change nothing."""

    codec: Codec = "none"
    low_hz: float = setting(
        0, Parameter("Lowest frequency", "The channel's lower edge.", (0, 1000), "Hz")
    )
    high_hz: float = setting(
        WIDE_RATE_HZ // 2,
        Parameter("Highest frequency", "The channel's upper edge.", (2000, 8000), "Hz"),
    )
    snr_db: float = setting(
        NO_NOISE_DB,
        Parameter("SNR", f"Speech over added noise. {NO_NOISE_DB} adds none.", (0, 60), "dB"),
    )
    reverberation_s: float = setting(
        0, Parameter("Reverberation", "The time for sound to fall by 60 dB.", (0, 3), "s", 1)
    )
    microphone_db: float = setting(
        0,
        Parameter("Microphone", "How far its response strays from flat (RMS).", (0, 10), "dB"),
    )

    def __post_init__(self) -> None:
        if self.codec not in CODECS:
            raise Refusal(f"There is no codec {self.codec!r}. Choose from {', '.join(CODECS)}.")
        check_numbers(self, CONDITION_PARAMETERS)

    def __str__(self) -> str:
        parts = [
            f"{self.low_hz:g}–{self.high_hz:g} Hz",
            "no codec" if self.codec == "none" else f"codec {self.codec.upper()}",
            f"SNR {self.snr_db:g} dB" if self.snr_db < NO_NOISE_DB else "no added noise",
        ]
        if self.reverberation_s > 0:
            parts.append(f"reverberation {self.reverberation_s:g} s")
        if self.microphone_db > 0:
            parts.append(f"microphone ±{self.microphone_db:g} dB")
        return ", ".join(parts)


CONDITION_PARAMETERS = parameters_of(Condition)
