"""The reference population as a case stores it: who is in it, and each file's hash. No paths."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

from forensic_gui.base.errors import Refusal
from forensic_gui.base.files import Sha256
from forensic_gui.base.stored import stored, to_json
from forensic_gui.base.words import count, listed
from forensic_gui.methods.registry import METHODS, require_method
from forensic_gui.options.scale import ENFSI, VerbalScale

SAME = "The suspect is the speaker of the questioned recording."
DIFFERENT = (
    "The speaker is someone else from the population that the reference recordings stand for."
)
SEXES = {"F": "women", "M": "men"}

Answer = Literal["same", "different", "unknown"]
ANSWERS: tuple[Answer, ...] = get_args(Answer)
ASPECTS = {
    "language": "language",
    "accent": "accent",
    "style": "speaking style",
    "conditions": "recording conditions",
}
"""What the examiner is asked about the population's fit, by the field of `FitStatement`."""

SetOrigin = Literal["unknown", "recorded", "simulated"]
SET_ORIGINS: dict[SetOrigin, str] = {
    "unknown": "It is not stated how they were made",
    "recorded": "The examiner states that they were really recorded in that condition",
    "simulated": "The examiner states that they were made from other recordings, by simulation",
}
"""How the population's recordings in the questioned condition came to be."""

SessionsSource = Literal["nobody", "table", "examiner"]
SESSIONS_SOURCES: dict[SessionsSource, str] = {
    "nobody": "Nothing says that a speaker's sessions are separate occasions",
    "table": "The population's table gives each recording's session",
    "examiner": "The examiner states that a speaker's sessions are separate occasions",
}
"""Who vouches that two sessions of a speaker are not cuts of one recording."""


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
    """One recording of the population, or of a control."""

    name: str
    sha256: Sha256
    labels: Labels


@stored("language", "accent", "style", "conditions")
@dataclass(frozen=True)
class FitStatement:
    """The examiner's word on whether the population is like the case."""

    language: Answer = "unknown"
    accent: Answer = "unknown"
    style: Answer = "unknown"
    conditions: Answer = "unknown"

    @property
    def all_same(self) -> bool:
        return self == ALL_SAME

    def __str__(self) -> str:
        return "; ".join(f"{title}: {getattr(self, field)}" for field, title in ASPECTS.items())


ALL_SAME = FitStatement("same", "same", "same", "same")


@stored("speaker", "reason")
@dataclass(frozen=True)
class LeftOutControl:
    """The examiner's decision not to use one control."""

    speaker: str
    reason: str

    def __post_init__(self) -> None:
        if not self.reason.strip():
            raise Refusal("Give the reason for leaving a control out. The report prints it.")


@stored("known", "questioned", "same_conditions", "left_out")
@dataclass(frozen=True)
class Controls:
    """Other people in the case's own conditions, who test how well the population fits."""

    known: tuple[Member, ...]
    """Recorded as the suspect was."""
    questioned: tuple[Member, ...]
    """Recorded as the questioned voice was."""
    same_conditions: bool = False
    """Whether the examiner states that those two conditions are one, so that one set can serve."""
    left_out: tuple[LeftOutControl, ...] = ()

    def __post_init__(self) -> None:
        if not self.members:
            raise Refusal("The controls need recordings.")

    @property
    def members(self) -> tuple[Member, ...]:
        return self.known + self.questioned

    @property
    def speakers(self) -> list[str]:
        return sorted({member.labels.speaker for member in self.members})

    @property
    def one_set(self) -> bool:
        """Whether the same recordings must stand for both conditions."""
        return not (self.known and self.questioned)

    @cached_property
    def digest(self) -> str:
        """Equal for the same recordings with the same labels."""
        return _digest(self.known, self.questioned)

    def __str__(self) -> str:
        sets = {"as the suspect was": self.known, "as the questioned voice was": self.questioned}
        parts = [
            f"{count(len({member.labels.speaker for member in members}), 'speaker')} recorded {how}"
            for how, members in sets.items()
            if members
        ]
        if self.same_conditions:
            parts.append("the examiner states that both were recorded in the same conditions")
        parts += [
            f"{own.speaker} left out by the examiner (“{own.reason}”)" for own in self.left_out
        ]
        return "; ".join(parts)


@stored(
    "name", "known", "questioned", "selection", "method", "same", "different", "scale", "source",
    "consent", "fit", "sessions_source", "questioned_origin", "questioned_note", "controls",
)  # fmt: skip
@dataclass(frozen=True)
class Population:
    """With all else that must be settled before a likelihood ratio is seen."""

    name: str
    known: tuple[Member, ...]
    questioned: tuple[Member, ...]
    """Recordings of the same speakers in the questioned condition, if there are any."""
    selection: str
    """The examiner's filters and confirmations, in words."""
    method: str
    same: str = SAME
    different: str = DIFFERENT
    scale: VerbalScale = ENFSI
    source: str = ""
    """Where its recordings come from, in the laboratory's words."""
    consent: str = ""
    """What its speakers agreed to."""
    fit: FitStatement = FitStatement()
    sessions_source: SessionsSource = "nobody"
    questioned_origin: SetOrigin = "unknown"
    questioned_note: str = ""
    """How the recordings in the questioned condition were made, in the examiner's words."""
    controls: Controls | None = None

    def __post_init__(self) -> None:
        require_method(self.method)
        if not self.known:
            raise Refusal("A reference population needs recordings.")
        if not (self.same.strip() and self.different.strip()):
            raise Refusal("State both propositions.")

    @property
    def members(self) -> tuple[Member, ...]:
        return self.known + self.questioned

    @property
    def recordings(self) -> tuple[Member, ...]:
        """Its members, and then its controls."""
        return self.members + (self.controls.members if self.controls else ())

    @cached_property
    def speakers(self) -> list[str]:
        return sorted({member.labels.speaker for member in self.known})

    @cached_property
    def sexes(self) -> list[str]:
        return sorted({member.labels.sex for member in self.known})

    @cached_property
    def digest(self) -> str:
        """Equal for the same members with the same labels, whatever is said of them."""
        return _digest(self.known, self.questioned)

    def __str__(self) -> str:
        sizes = f"{count(len(self.speakers), 'speaker')}, {count(len(self.known), 'recording')}"
        if self.questioned:
            sizes += f" and {len(self.questioned):,} in the questioned condition"
        return f"“{self.name}” ({'; '.join(filter(None, [sizes, self.selection]))})"

    def make_up(self) -> str:
        """Its speakers by sex, and the languages and styles that its labels give."""
        sexes = Counter({m.labels.speaker: m.labels.sex for m in self.known}.values())
        parts = [
            listed([f"{sexes[sex]:,} {people}" for sex, people in SEXES.items() if sexes[sex]])
        ]
        for label, title in (("language", "language"), ("style", "speaking style")):
            values = sorted({getattr(member.labels, label) for member in self.known} - {""})
            parts.append(f"{title} {listed(values, most=4) or 'not given'}")
        return "; ".join(filter(None, parts))

    def facts(self) -> list[tuple[str, str]]:
        """All that was said of it, each with its title. What does not apply is left out."""
        facts = [
            ("Make-up", self.make_up()),
            ("Source", self.source or "Not given"),
            ("Consent", self.consent),
            ("Sessions", SESSIONS_SOURCES[self.sessions_source]),
            ("Its fit, as the examiner stated", str(self.fit)),
            ("Controls", str(self.controls or "None")),
        ]
        if self.questioned:
            note = f": “{self.questioned_note}”" if self.questioned_note else ""
            origin = SET_ORIGINS[self.questioned_origin] + note
            facts.insert(3, ("Recordings in the questioned condition", origin))
        return [(title, text) for title, text in facts if text]

    def statement(self) -> str:
        """What the log says of it."""
        facts = " ".join(f"{title}: {text.rstrip('.')}." for title, text in self.facts())
        return (
            f"Reference population {self}, hash {self.digest}. {facts} Likelihood ratios by the "
            f"{METHODS[self.method].phrase}. Same speaker: “{self.same}” Different speaker: "
            f"“{self.different}” Verbal scale: {self.scale}"
        )


def _digest(known: tuple[Member, ...], questioned: tuple[Member, ...]) -> str:
    return hashlib.sha256(to_json((known, questioned)).encode()).hexdigest()
