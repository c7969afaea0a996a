"""How one speaker's pitch and formants are tracked, and the examiner's corrections."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

from forensic_gui.base.errors import Refusal
from forensic_gui.base.stored import stored
from forensic_gui.base.words import clock
from forensic_gui.options.settings import Parameter, check_numbers, parameters_of, setting

TrackName = Literal["pitch", "F1", "F2", "F3"]
TRACKS: tuple[TrackName, ...] = get_args(TrackName)
Remedy = Literal["leave out", "halve", "double", "set"]
REMEDIES: tuple[Remedy, ...] = get_args(Remedy)
OCTAVES: dict[Remedy, float] = {"halve": 0.5, "double": 2}
# The lowest value other than 0 for each field of `Tracking`, in order. Set by judgement.
_LEAST_HZ = (40, 100, 2500)


@stored("pitch_floor_hz", "pitch_ceiling_hz", "formant_ceiling_hz")
@dataclass(frozen=True)
class Tracking:
    """The ranges in which a speaker's pitch and formants are sought. 0 follows the voice."""

    pitch_floor_hz: float = setting(
        0,
        Parameter(
            "Pitch floor",
            "The lowest pitch that is looked for. 0 follows the voice.",
            (0, 400),
            "Hz",
        ),
    )
    pitch_ceiling_hz: float = setting(
        0,
        Parameter(
            "Pitch ceiling",
            "The highest pitch that is looked for. 0 follows the voice.",
            (0, 1000),
            "Hz",
        ),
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
        for name, least_hz in zip(TRACKING_PARAMETERS, _LEAST_HZ, strict=True):
            if 0 < getattr(self, name) < least_hz:
                raise Refusal(
                    f"{TRACKING_PARAMETERS[name].label} must be 0, or at least {least_hz} Hz."
                )
        if 0 < self.pitch_ceiling_hz < 1.5 * self.pitch_floor_hz:
            raise Refusal("The pitch ceiling must be at least 1.5 times the floor.")

    def __str__(self) -> str:
        return ", ".join(
            f"{own.label.lower()} "
            f"{own.show(value) if (value := getattr(self, name)) else 'by the voice'}"
            for name, own in TRACKING_PARAMETERS.items()
        )


TRACKING_PARAMETERS = parameters_of(Tracking)


@stored("id", "recording", "start_s", "end_s", "tracks", "remedy", "hz")
@dataclass(frozen=True)
class Correction:
    """The examiner's change to some tracks of one recording, over a stretch of time."""

    id: int
    recording: int
    start_s: float
    end_s: float
    tracks: tuple[TrackName, ...]
    remedy: Remedy
    hz: float = 0
    """What `set` sets."""

    def __post_init__(self) -> None:
        if not (0 <= self.start_s < self.end_s and math.isfinite(self.end_s)):
            raise Refusal(f"A correction cannot run from {self.start_s:g} s to {self.end_s:g} s.")
        if self.remedy in OCTAVES and self.tracks != ("pitch",):
            raise Refusal("Only the pitch can be halved or doubled.")
        if self.remedy == "set" and not (len(self.tracks) == 1 and 20 <= self.hz <= 8000):
            raise Refusal("Set one track, to a frequency from 20 to 8,000 Hz.")

    def __str__(self) -> str:
        where = f"{', '.join(self.tracks)} at {clock(self.start_s, 2)}–{clock(self.end_s, 2)}"
        if self.remedy == "set":
            return f"set {where} to {self.hz:g} Hz"
        return f"{self.remedy} {where}"
