"""The reference population as a case stores it: who is in it, and each file's hash. No paths."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

from forensic_gui.base.errors import Refusal
from forensic_gui.base.files import Sha256
from forensic_gui.base.stored import stored, to_json
from forensic_gui.base.words import count
from forensic_gui.methods.registry import METHODS, require_method
from forensic_gui.options.scale import ENFSI, VerbalScale

SAME = "The suspect is the speaker of the questioned recording."
DIFFERENT = (
    "The speaker is someone else from the population that the reference recordings stand for."
)


@stored("speaker", "session", "sex", "microphone", "rate", "language", "style", "condition")
@dataclass(frozen=True)
class Labels:
    """What a corpus says about one recording."""

    speaker: str
    session: str
    sex: str = ""
    microphone: str = ""
    rate: str = ""
    language: str = ""
    style: str = ""
    condition: str = ""


@stored("name", "sha256", "labels")
@dataclass(frozen=True)
class Member:
    name: str
    sha256: Sha256
    labels: Labels


@stored("name", "known", "questioned", "selection", "method", "same", "different", "scale")
@dataclass(frozen=True)
class Population:
    """With all else that must be settled before a likelihood ratio is seen."""

    name: str
    known: tuple[Member, ...]
    questioned: tuple[Member, ...]
    """Real recordings in the questioned condition, if there are any."""
    selection: str
    """The examiner's filters and confirmations, in words."""
    method: str
    same: str = SAME
    different: str = DIFFERENT
    scale: VerbalScale = ENFSI

    def __post_init__(self) -> None:
        require_method(self.method)
        if not self.known:
            raise Refusal("A reference population needs recordings.")
        if not (self.same.strip() and self.different.strip()):
            raise Refusal("State both propositions.")

    @property
    def members(self) -> tuple[Member, ...]:
        return self.known + self.questioned

    @cached_property
    def speakers(self) -> list[str]:
        return sorted({member.labels.speaker for member in self.known})

    @cached_property
    def digest(self) -> str:
        """Equal for the same recordings with the same labels."""
        return hashlib.sha256(to_json((self.known, self.questioned)).encode()).hexdigest()

    def __str__(self) -> str:
        real = f" and {len(self.questioned):,} in the questioned condition" * bool(self.questioned)
        sizes = (
            f"{count(len(self.speakers), 'speaker')}, {count(len(self.known), 'recording')}{real}"
        )
        return f"“{self.name}” ({'; '.join(filter(None, [sizes, self.selection]))})"

    def statement(self) -> str:
        return (
            f"Reference population {self}, hash {self.digest}. Likelihood ratios by the "
            f"{METHODS[self.method].phrase}. Same speaker: “{self.same}” Different speaker: "
            f"“{self.different}” Verbal scale: {self.scale}"
        )
