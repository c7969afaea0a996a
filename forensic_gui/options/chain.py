"""The listening chain: what is done to a recording so that it is easier to hear."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from forensic_gui.base.errors import Refusal
from forensic_gui.base.stored import stored
from forensic_gui.options.settings import Parameter, check_numbers, parameters_of, setting

HumChoice = Literal["off", "auto", "50", "60"]
MAINS_HZ: dict[HumChoice, tuple[int, ...]] = {"off": (), "auto": (50, 60), "50": (50,), "60": (60,)}
"""Where hum is sought."""
BANDS_HZ = (125, 250, 500, 1000, 2000, 4000, 8000)
"""The centres of the equaliser's bands. Their number and order are part of the case format."""
FLAT = (0.0,) * len(BANDS_HZ)
BAND_GAIN = Parameter("An equaliser's gain", "Of one octave.", (-18, 18), "dB")
NOISE = Parameter(
    "Noise reduction",
    "The most by which steady noise is lowered. It is measured in the pauses nearby.",
    (0, 30),
    "dB",
)
LEVELLING = Parameter(
    "Levelling", "The most by which a quiet phrase is raised, or a loud one lowered.", (0, 30), "dB"
)

COPY_MARK = "Forensic GUI listening copy"
"""How the comment starts in the header of an exported copy. Copies are recognised by it."""
IS_A_COPY = (
    "Its header says that it is a listening copy, which was processed for the ear and is not for "
    "analysis. Use the original."
)


@stored("hum", "noise_db", "equaliser_db", "levelling_db")
@dataclass(frozen=True)
class Chain:
    """The settings of each step, in the order in which they act. By default none does anything."""

    hum: HumChoice = "off"
    noise_db: float = setting(0.0, NOISE)
    equaliser_db: tuple[float, ...] = FLAT
    """The gain at each of `BANDS_HZ`."""
    levelling_db: float = setting(0.0, LEVELLING)

    def __post_init__(self) -> None:
        if not isinstance(self.hum, str) or self.hum not in MAINS_HZ:
            raise Refusal(f"Hum removal must be one of {', '.join(map(repr, MAINS_HZ))}.")
        check_numbers(self, parameters_of(Chain))
        gains_db = self.equaliser_db
        if not isinstance(gains_db, tuple | list) or len(gains_db) != len(BANDS_HZ):
            raise Refusal(f"The equaliser needs a gain for each of its {len(BANDS_HZ)} bands.")
        for gain_db in gains_db:
            BAND_GAIN.check(gain_db)
        object.__setattr__(self, "equaliser_db", tuple(map(float, gains_db)))

    @property
    def active(self) -> bool:
        """Whether it changes anything."""
        return self != Chain()

    def with_gains(self, gains_db: Mapping[int, float]) -> Chain:
        """This chain with other gains for some of the equaliser's bands, by their centres in Hz."""
        if gains_db.keys() - set(BANDS_HZ):
            raise Refusal(f"The equaliser's bands are {', '.join(map(str, BANDS_HZ))} Hz.")
        bands = zip(BANDS_HZ, self.equaliser_db, strict=True)
        return replace(self, equaliser_db=tuple(gains_db.get(hz, gain) for hz, gain in bands))

    def __str__(self) -> str:
        steps = []
        if self.hum != "off":
            steps.append(f"hum removal at {' or '.join(map(str, MAINS_HZ[self.hum]))} Hz")
        if self.noise_db:
            steps.append(f"noise reduction by up to {self.noise_db:g} dB")
        if self.equaliser_db != FLAT:
            bands = zip(BANDS_HZ, self.equaliser_db, strict=True)
            gains = [f"{gain_db:+g} dB at {band_hz} Hz" for band_hz, gain_db in bands if gain_db]
            steps.append(f"equaliser {', '.join(gains)}")
        if self.levelling_db:
            steps.append(f"levelling by up to {self.levelling_db:g} dB")
        return "; ".join(steps) or "none"
