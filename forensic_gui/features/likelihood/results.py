"""What a likelihood ratio and its validation consist of."""

from dataclasses import dataclass, field
from typing import Literal

from forensic_gui.base.errors import Refusal, Unavailable
from forensic_gui.base.stored import stored
from forensic_gui.engine.arrays import StoredArray
from forensic_gui.inference.validation import Performance
from forensic_gui.options.condition import Condition


@stored("length_s", "longest_s", "simulated")
@dataclass(frozen=True)
class TrialSide:
    """How the population stands in for one side of a comparison."""

    length_s: float
    """The net speech that is validated."""
    longest_s: float
    """Where the population's recordings are cut."""
    simulated: Condition = Condition()
    """What they are put through. The default changes nothing."""


@stored("method", "questioned", "known", "sessions", "top_hz", "sex", real="has_questioned_set")
@dataclass(frozen=True)
class TrialDesign:
    """How the population's trials are made to resemble one comparison."""

    method: str
    questioned: TrialSide
    known: TrialSide
    sessions: int
    """Of each known speaker."""
    top_hz: int
    """The highest frequency that both sides have."""
    has_questioned_set: bool
    """Whether the examiner gave recordings of the population in the questioned condition."""
    sex: str = ""
    """Whose trials are counted. With none, everyone's are."""

    @property
    def simulated(self) -> bool:
        return any(side.simulated != Condition() for side in (self.questioned, self.known))


@stored("design", "performance", "flags")
@dataclass(frozen=True)
class Validation:
    """How well a method did on the population, under one design."""

    design: TrialDesign
    performance: Performance
    flags: tuple[str, ...]
    """What is wrong with the population itself."""


Status = Literal["tested", "stated", "indicative", "withheld"]
"""What an LR rests on. `status` says when it gets which."""


@stored("name", "against_questioned", "against_suspect", "used", "note")
@dataclass(frozen=True)
class ControlScore:
    """One control's adapted scores. Each needs a recording in the other party's condition."""

    name: str
    against_questioned: float | None
    against_suspect: float | None
    used: bool
    note: str


@stored("scores", "rise", "shortcomings")
@dataclass(frozen=True)
class ControlTest:
    """What the controls say of how the population fits one comparison."""

    scores: tuple[ControlScore, ...]
    rise: float | None
    """How far they score above the population's different speakers, if that can be told."""
    shortcomings: tuple[str, ...]
    """Why they do not amount to a test."""

    @property
    def is_test(self) -> bool:
        return not self.shortcomings


@stored(
    "problem", "status", "log10_lr", "log10_lr_raw", "log10_lr_calibrated", "score", "indicative",
    "flags", "validation", "controls",
)  # fmt: skip
@dataclass(frozen=True)
class LikelihoodRatio:
    """One comparison's likelihood ratio, or why it is withheld."""

    problem: str | None = None
    status: Status | None = None
    """Of a value. Version 0.3 stored none, since it never asked whether the population fits."""
    log10_lr: float | None = None
    log10_lr_raw: float | None = None
    """Before bounding."""
    log10_lr_calibrated: float | None = None
    """Before any allowance or correction too."""
    score: float | None = None
    """After the back end, before calibration."""
    indicative: tuple[str, ...] = ()
    """Why it is only indicative."""
    flags: tuple[str, ...] = ()
    validation: Validation | None = None
    controls: ControlTest | None = None
    arrays: tuple[StoredArray, ...] = field(default=(), compare=False, repr=False)
    """What it took from the population's audio."""
    missing: tuple[str, ...] = ()
    """What this machine lacked to compute or check it."""

    @classmethod
    def refused(cls, cause: Refusal, arrays: tuple[StoredArray, ...] = ()) -> LikelihoodRatio:
        missing = (str(cause),) if isinstance(cause, Unavailable) else ()
        return cls(str(cause), arrays=arrays, missing=missing)

    def withheld(self, problem: str) -> LikelihoodRatio:
        """Without its value, or any score from which that would follow."""
        return LikelihoodRatio(
            problem,
            flags=self.flags,
            validation=self.validation,
            controls=self.controls,
            arrays=self.arrays,
        )

    @property
    def reported_status(self) -> Status | None:
        return "withheld" if self.log10_lr is None else self.status

    @property
    def controls_tested(self) -> bool:
        """Whether the controls' correction stands in place of the allowance."""
        return self.controls is not None and self.controls.is_test

    @property
    def bounded(self) -> bool:
        return self.log10_lr != self.log10_lr_raw
