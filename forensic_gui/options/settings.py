"""The analysis settings. Each default, limit and explanation stands here once."""

from dataclasses import dataclass, field, fields, replace
from numbers import Real
from typing import Any, cast

from forensic_gui.base.errors import Refusal
from forensic_gui.base.stored import stored

RATE_HZ = 10_000
"""The rate at which Lipeika and Lipeikienė (1993) analyse speech."""


@dataclass(frozen=True)
class Parameter:
    """How a setting is shown and checked. A switch has no limits."""

    label: str
    help: str
    limits: tuple[float, float] | None = None
    unit: str = ""
    decimals: int = 0
    paper: int = 1993
    """The year of the method that it belongs to."""

    def show(self, value: float) -> str:
        """A value with its unit, or "on" or "off"."""
        if self.limits is None:
            return "on" if value else "off"
        return f"{value:g} {self.unit}".strip()

    def check(self, value: object) -> None:
        """Refuse a value of the wrong kind, or outside the limits."""
        if self.limits is None:
            if not isinstance(value, bool):
                raise Refusal(f"{self.label} must be on or off, not {value!r}.")
            return
        low, high = self.limits
        if not isinstance(value, Real) or not low <= float(value) <= high:
            raise Refusal(f"{self.label} must be from {low:g} to {self.show(high)}, not {value!r}.")


def setting(default: float, parameter: Parameter) -> Any:
    """A dataclass field that carries its `Parameter`."""
    return field(default=default, metadata={"parameter": parameter})


def parameters_of(kind: type[Any]) -> dict[str, Parameter]:
    """The `Parameter` of each field of a dataclass that was made by `setting`, by name."""
    return {item.name: item.metadata["parameter"] for item in fields(kind) if item.metadata}


def check_numbers(values: object, parameters: dict[str, Parameter]) -> None:
    """Check a frozen dataclass's numbers against their limits, and make each a float.

    Equal values must be stored and hashed alike, whether 25 or 25.0 was given.
    """
    for name, parameter in parameters.items():
        parameter.check(getattr(values, name))
        object.__setattr__(values, name, float(getattr(values, name)))


@stored(
    "threshold", "min_length_ms", "frame_ms", "step_ms", "order", "pre_emphasis", "cepstral_terms",
    "voiced_only", "common_band", "equal_frames", "deltas", "mean_subtraction",
)  # fmt: skip
@dataclass(frozen=True)
class Settings:
    """The parameters of the two papers' methods. Numbers default to the papers'."""

    threshold: float = setting(
        0.07,
        Parameter(
            "Threshold",
            "A segment ends where the distance between neighbouring frames reaches this value. "
            "A higher value gives more and longer segments.",
            (0.001, 10),
            decimals=3,
        ),
    )
    min_length_ms: float = setting(
        25.0,
        Parameter(
            "Minimum length",
            "Shorter segments are dropped. Length runs from the centre of a segment's first frame "
            "to the centre of its last.",
            (0, 1000),
            "ms",
        ),
    )
    frame_ms: float = setting(
        25.0,
        Parameter(
            "Frame", "The length of signal that one LPC model describes.", (10, 100), "ms", 1
        ),
    )
    step_ms: float = setting(
        5.0, Parameter("Step", "How far each frame lies after the one before.", (1, 50), "ms", 1)
    )
    order: int = setting(
        10, Parameter("LPC order", "The number of predictor coefficients in a model.", (2, 32))
    )
    pre_emphasis: float = setting(
        0.94,
        Parameter(
            "Pre-emphasis",
            "The share of each sample taken from the next, which lifts the high frequencies.",
            (0, 1),
            decimals=2,
        ),
    )
    cepstral_terms: int = setting(
        20, Parameter("Cepstral terms", "The number of terms in the cepstral distance.", (2, 64))
    )
    voiced_only: bool = setting(
        True,
        Parameter(
            "Voiced speech only",
            "Leave out pauses, noise, hum and tones, which are stationary too.",
        ),
    )
    common_band: bool = setting(
        True,
        Parameter(
            "Common band",
            "Compare all recordings within the band of the narrowest. Otherwise the distance "
            "measures the telephone's filter.",
        ),
    )
    equal_frames: bool = setting(
        True,
        Parameter(
            "Equal frame counts",
            "Give every suspect the same number of frames. Otherwise the distance favours whoever "
            "talked longest.",
        ),
    )
    deltas: int = setting(
        2,
        Parameter(
            "Derivatives",
            "What the 1998 GMM takes beside the LPC cepstra: 0 nothing, 1 Δ, 2 Δ and ΔΔ.",
            (0, 2),
            paper=1998,
        ),
    )
    mean_subtraction: bool = setting(
        False,
        Parameter(
            "Mean subtraction",
            "Take each recording's mean from the 1998 GMM's cepstra. This removes a microphone's "
            "response, and some of the voice with it. The paper does not.",
            paper=1998,
        ),
    )

    def __post_init__(self) -> None:
        for item in fields(self):
            parameter, value = PARAMETERS[item.name], getattr(self, item.name)
            parameter.check(value)
            if item.type is int and value != int(value):
                raise Refusal(f"{parameter.label} must be a whole number, not {value!r}.")
            # Equal settings must be stored and hashed alike, whether 25 or 25.0 was given.
            object.__setattr__(self, item.name, cast(type, item.type)(value))
        if self.step_ms > self.frame_ms:
            raise Refusal("The step must not be longer than the frame.")

    def to_the_letter(self) -> Settings:
        """These settings without the three additions to the paper."""
        return replace(self, voiced_only=False, common_band=False, equal_frames=False)

    def differences(self, other: Settings) -> list[str]:
        """The names of the settings in which these differ from `other`."""
        return [name for name in PARAMETERS if getattr(self, name) != getattr(other, name)]

    def describe(self, paper: int | None = None) -> str:
        """The departures from the defaults, in words: all, or those of one paper's method."""
        departures = [
            f"{PARAMETERS[name].label} {PARAMETERS[name].show(getattr(self, name))}"
            for name in self.differences(DEFAULTS)
            if paper in (None, PARAMETERS[name].paper)
        ]
        return ", ".join(departures) or "default settings"


PARAMETERS = parameters_of(Settings)
DEFAULTS = Settings()
