"""The choices for a live recording, and for listening."""

from dataclasses import dataclass

from forensic_gui.base.errors import Refusal
from forensic_gui.base.stored import stored
from forensic_gui.options.settings import RATE_HZ

RATES_HZ = (8_000, RATE_HZ, 16_000, 22_050, 44_100, 48_000, 96_000)
DEPTHS = (8, 12, 16, 24)
GAINS_DB = (-20, 40)
SLOWEST = 0.5


@stored("device", "channels", "rate_hz", "bits")
@dataclass(frozen=True)
class Setup:
    """The device, channels and format of a take. The default format is the 1993 paper's."""

    device: str | None = None
    channels: tuple[int, ...] = (1,)
    rate_hz: int = RATE_HZ
    bits: int = 12

    def __post_init__(self) -> None:
        if (
            not RATES_HZ[0] <= self.rate_hz <= RATES_HZ[-1]
            or not DEPTHS[0] <= self.bits <= DEPTHS[-1]
        ):
            raise Refusal("A take must have 8 to 96 kHz and 8 to 24 bits.")
        if (
            not self.channels
            or min(self.channels) < 1
            or len(set(self.channels)) < len(self.channels)
        ):
            raise Refusal("Choose different channels, numbered from 1.")


@dataclass(frozen=True)
class Aids:
    """Gain, filter, speed and looping. They change what is heard, and never what is analysed."""

    gain_db: float = 0
    band_hz: tuple[float, float] | None = None
    speed: float = 1
    loop: bool = False

    def __post_init__(self) -> None:
        if not (GAINS_DB[0] <= self.gain_db <= GAINS_DB[1] and SLOWEST <= self.speed <= 1):
            raise Refusal("The gain must be from -20 to 40 dB, and the speed from 0.5 to 1.")
        if self.band_hz is not None and not 0 < self.band_hz[0] < self.band_hz[1] <= 20_000:
            raise Refusal("The band must run upwards, between 1 and 20,000 Hz.")
