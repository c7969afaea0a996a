"""What a likelihood ratio and its validation consist of."""

from dataclasses import dataclass, field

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


@stored("method", "questioned", "known", "sessions", "top_hz", real="has_questioned_set")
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


@stored("problem", "log10_lr", "log10_lr_raw", "score", "indicative", "flags", "validation")
@dataclass(frozen=True)
class LikelihoodRatio:
    """One comparison's likelihood ratio, or why it has none."""

    problem: str | None = None
    log10_lr: float | None = None
    log10_lr_raw: float | None = None
    """Before bounding."""
    score: float | None = None
    """After the back end, before calibration."""
    indicative: tuple[str, ...] = ()
    """Why the validation does not vouch for it."""
    flags: tuple[str, ...] = ()
    validation: Validation | None = None
    arrays: tuple[StoredArray, ...] = field(default=(), compare=False, repr=False)
    """What it took from the population's audio."""
    unavailable: bool = False
    """Whether the problem lies with this machine, and not with the case."""

    @classmethod
    def refused(cls, cause: Refusal, arrays: tuple[StoredArray, ...] = ()) -> "LikelihoodRatio":
        return cls(str(cause), arrays=arrays, unavailable=isinstance(cause, Unavailable))

    @property
    def bounded(self) -> bool:
        return self.log10_lr != self.log10_lr_raw
