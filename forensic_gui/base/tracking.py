"""How one speaker's pitch and formants are tracked, and the examiner's corrections."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

from forensic_gui.base.errors import Refusal
from forensic_gui.base.settings import Parameter, check_numbers, parameters_of, setting
from forensic_gui.base.words import clock

Track = Literal["pitch", "F1", "F2", "F3"]
TRACKS: tuple[Track, ...] = get_args(Track)
Remedy = Literal["leave out", "halve", "double", "set"]
REMEDIES: tuple[Remedy, ...] = get_args(Remedy)
_LEAST_CEILING_HZ = 2500


@dataclass(frozen=True)
class Tracking:
    pitch_floor_hz: float = setting(
        60, Parameter("Pitch floor", "The lowest pitch that is looked for.", (40, 400), "Hz")
    )
    pitch_ceiling_hz: float = setting(
        450, Parameter("Pitch ceiling", "The highest pitch that is looked for.", (100, 1000), "Hz")
    )
    formant_ceiling_hz: float = setting(
        0,
        Parameter(
            "Formant ceiling",
            "Five formants are sought below it. 0 takes 5,000 Hz for a low voice, and else 5,500 "
            "Hz.",
            (0, 8000),
            "Hz",
        ),
    )

    def __post_init__(self) -> None:
        check_numbers(self, TRACKING_PARAMETERS)
        if self.pitch_ceiling_hz < 1.5 * self.pitch_floor_hz:
            raise Refusal("The pitch ceiling must be at least 1.5 times the floor.")
        if 0 < self.formant_ceiling_hz < _LEAST_CEILING_HZ:
            raise Refusal(f"The formant ceiling must be 0, or at least {_LEAST_CEILING_HZ} Hz.")

    def __str__(self) -> str:
        ceiling = f"{self.formant_ceiling_hz:g} Hz" if self.formant_ceiling_hz else "by the pitch"
        return (
            f"pitch {self.pitch_floor_hz:g}–{self.pitch_ceiling_hz:g} Hz, formant ceiling {ceiling}"
        )


TRACKING_PARAMETERS = parameters_of(Tracking)


@dataclass(frozen=True)
class Correction:
    id: int
    recording: int
    start_s: float
    end_s: float
    tracks: tuple[Track, ...]
    remedy: Remedy
    hz: float = 0
    """What `set` sets."""

    def __post_init__(self) -> None:
        if not (0 <= self.start_s < self.end_s and math.isfinite(self.end_s)):
            raise Refusal(f"A correction cannot run from {self.start_s:g} s to {self.end_s:g} s.")
        if self.remedy == "set" and not (len(self.tracks) == 1 and 20 <= self.hz <= 8000):
            raise Refusal("Set one track, to a frequency from 20 to 8,000 Hz.")

    def __str__(self) -> str:
        where = f"{', '.join(self.tracks)} at {clock(self.start_s, 2)}–{clock(self.end_s, 2)}"
        return f"{self.remedy} {where}" + f" to {self.hz:g} Hz" * (self.remedy == "set")
