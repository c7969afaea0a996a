"""What a case holds, as values that never change. An edit makes a new `Contents`."""

import hashlib
import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from forensic_gui.base.errors import Refusal
from forensic_gui.base.files import Sha256
from forensic_gui.base.stored import stored
from forensic_gui.base.words import folded
from forensic_gui.case.diarization import Diarization
from forensic_gui.case.population import Population
from forensic_gui.methods.registry import AUTO, BUILT_IN, METHODS, most_accurate, require_method
from forensic_gui.models import installation
from forensic_gui.models.pins import SPEAKER, UNRECORDED, ModelLabel, NamedModel, pinned_label
from forensic_gui.options.chain import Chain
from forensic_gui.options.condition import Condition
from forensic_gui.options.detections import Detection
from forensic_gui.options.reading import Reading
from forensic_gui.options.room import Room
from forensic_gui.options.settings import DEFAULTS, Settings
from forensic_gui.options.tracking import Correction, Tracking

Role = Literal["questioned", "suspect"]
RegionKind = Literal["include", "exclude", "note"]


def _text(label: str, *, long: bool = False) -> str:
    """A text that the examiner enters. Forms, options and reports are built from these."""
    return field(default="", metadata={"label": label, "long": long})


@stored("number", "examiner", "question", "notes", "opinion")
@dataclass(frozen=True)
class Details:
    """What the examiner enters about the case as a whole."""

    number: str = _text("Case number")
    examiner: str = _text("Examiner")
    question: str = _text("Question asked", long=True)
    notes: str = _text("Notes", long=True)
    opinion: str = _text("Examiner's opinion", long=True)


@stored(
    "exhibit", "source", "custody", "date", "language", "accent", "style", "effort", "session",
    "microphone", "task",
)  # fmt: skip
@dataclass(frozen=True)
class Entries:
    """What the examiner knows about a recording."""

    exhibit: str = _text("Exhibit number")
    source: str = _text("Source")
    custody: str = _text("Custody notes", long=True)
    date: str = _text("Date recorded")
    language: str = _text("Language")
    accent: str = _text("Accent")
    style: str = _text("Speaking style")
    effort: str = _text("Vocal effort")
    session: str = _text("Recording session")
    microphone: str = _text("Microphone")
    task: str = _text("Task")

    def of_the_file(self) -> Entries:
        """Without what describes one speaker."""
        return replace(self, language="", accent="", style="", effort="", task="")


@stored("settings", "method", "automatic", "model", "model_label")
@dataclass(frozen=True)
class Analysis:
    """The settings and methods by which a case is compared."""

    settings: Settings = DEFAULTS
    method: str = BUILT_IN
    """The method that orders the ranking."""
    automatic: bool = False
    """Whether the program chose it. It may then give way where there is too little speech."""
    model: Sha256 | None = None
    """The neural model, if the case uses one."""
    model_label: ModelLabel | None = None
    """Its name and source when it was chosen, so that a report says the same on any machine."""

    def __post_init__(self) -> None:
        require_method(self.method)

    @property
    def named_model(self) -> NamedModel | None:
        """The neural model with its name and source, as far as the case records them."""
        if self.model is None:
            return None
        return NamedModel(self.model, self.model_label or pinned_label(self.model) or UNRECORDED)

    def with_model(self, model: NamedModel | None) -> Analysis:
        if model is None:
            return replace(self, model=None, model_label=None)
        return replace(self, model=model.sha256, model_label=model.label)

    def using(self, name: str) -> tuple[Analysis, str]:
        """This with the model that a method needs, and the method's own name.

        `auto` is the most accurate one that is installed.
        """
        if name == AUTO:
            analysis = self if self.model else self.with_model(installation.current(SPEAKER))
            return analysis, most_accurate(has_model=bool(analysis.model))
        require_method(name)
        if METHODS[name].needs_model and not self.model:
            return self.with_model(installation.named(installation.require_installed())), name
        return self, name

    def ordered_by(self, name: str) -> Analysis:
        analysis, method = self.using(name)
        return replace(analysis, method=method, automatic=name == AUTO)


@stored("id", "role", "name", "hidden", "tracking")
@dataclass(frozen=True)
class Speaker:
    """A suspect, or the unknown voice of a questioned recording."""

    id: int
    role: Role
    name: str
    hidden: bool = False
    tracking: Tracking = Tracking()


@stored(
    "id", "speaker", "name", "sha256", "reading", "channel", "entries", "full_quality", "hidden",
    "condition", "one_voice", "overruled",
)  # fmt: skip
@dataclass(frozen=True)
class Recording:
    """One speaker's part of an original. Two recordings may share an original."""

    id: int
    speaker: int
    name: str
    sha256: Sha256
    reading: Reading = Reading()
    channel: int | None = None
    """From 1. None until it is chosen, which is needed only where the channels differ."""
    entries: Entries = Entries()
    full_quality: Sha256 | None = None
    """Of a live take: the stream as the device gave it, on the same timeline."""
    hidden: bool = False
    condition: Condition | None = None
    """What the examiner says the population must be put through to sound like this recording."""
    one_voice: str = ""
    """`Contents.scope` of what the examiner listened to and found to be one voice."""
    overruled: tuple[Detection, ...] = ()
    """The other detections that the examiner listened to, and found wrong."""

    @property
    def originals(self) -> tuple[str, ...]:
        """The hashes of its files."""
        return (self.sha256, self.full_quality) if self.full_quality else (self.sha256,)


def by_session(recordings: Iterable[Recording]) -> list[list[Recording]]:
    """Different files are taken for different occasions, unless their entries say otherwise."""
    sessions: dict[str, list[Recording]] = {}
    names: dict[str, str] = {}
    for recording in recordings:
        told = folded(recording.entries.session) or folded(recording.entries.date)
        name = names.setdefault(recording.sha256, told or recording.sha256)
        sessions.setdefault(name, []).append(recording)
    return list(sessions.values())


@stored("id", "recording", "start_s", "end_s", "kind", "label", "given_away", "proposed")
@dataclass(frozen=True)
class Region:
    """A stretch of a recording that is included, excluded or noted."""

    id: int
    recording: int
    start_s: float
    end_s: float
    kind: RegionKind
    label: str = ""
    given_away: bool = False
    """An exclusion that only says that the stretch belongs to someone else."""
    proposed: str = ""
    """What proposed it, if the examiner accepted it from a separation of speakers."""

    def __post_init__(self) -> None:
        if not (0 <= self.start_s <= self.end_s and math.isfinite(self.end_s)):
            raise Refusal(f"A region cannot run from {self.start_s:g} s to {self.end_s:g} s.")


@stored("id", "session", "room")
@dataclass(frozen=True)
class RoomCheck:
    """What was measured of the room in which a recording session took place."""

    id: int
    session: str
    """The recording session, as the recordings' entries name it."""
    room: Room


@stored("recording", "chain")
@dataclass(frozen=True)
class ListeningChain:
    """How a recording is processed for the ear. No analysis reads it."""

    recording: int
    chain: Chain

    @property
    def id(self) -> int:
        """Its recording's. An id of its own would move later ids, and so their fingerprints."""
        return self.recording


Item = (
    Details
    | Analysis
    | Population
    | Speaker
    | Recording
    | Region
    | RoomCheck
    | Diarization
    | Correction
    | ListeningChain
)
ITEM_KINDS: dict[str, type[Item]] = {
    "details": Details,
    "analysis": Analysis,
    "population": Population,
    "speaker": Speaker,
    "recording": Recording,
    "region": Region,
    "roomcheck": RoomCheck,
    "separation": Diarization,
    "correction": Correction,
    "listening": ListeningChain,
}
"""Each kind of item by its stored name, which is part of the case format."""
_STORED_NAMES: dict[type, str] = {kind: name for name, kind in ITEM_KINDS.items()}


def key_of(item: Item) -> str:
    """Where an item is stored. A kind of which a case has only one has the id 0."""
    return f"{_STORED_NAMES[type(item)]}/{getattr(item, 'id', 0)}"


@dataclass(frozen=True)
class Contents:
    """All of a case's items at one moment. It is immutable: an edit gives new contents."""

    items: dict[str, Item] = field(default_factory=dict)

    def put(self, *items: Item) -> Contents:
        """These contents with the items added, or in place of those with the same id."""
        return Contents(self.items | {key_of(item): item for item in items})

    def drop(self, items: Iterable[Item]) -> Contents:
        keys = set(map(key_of, items))
        return Contents({key: item for key, item in self.items.items() if key not in keys})

    def all[T: Item](self, kind: type[T]) -> list[T]:
        """The items of one kind, hidden ones too, oldest first."""
        found = [item for item in self.items.values() if isinstance(item, kind)]
        return sorted(found, key=lambda item: getattr(item, "id", 0))

    def get[T: Item](self, kind: type[T], identifier: int) -> T:
        item = self.items.get(f"{_STORED_NAMES[kind]}/{identifier}")
        if not isinstance(item, kind) or getattr(item, "hidden", False):
            raise Refusal(f"That {_STORED_NAMES[kind]} is no longer in the case.")
        return item

    def next_id(self) -> int:
        return 1 + max((getattr(item, "id", 0) for item in self.items.values()), default=0)

    @cached_property
    def details(self) -> Details:
        return next(iter(self.all(Details)), Details())

    @cached_property
    def analysis(self) -> Analysis:
        return next(iter(self.all(Analysis)), Analysis())

    @cached_property
    def population(self) -> Population | None:
        return next(iter(self.all(Population)), None)

    def with_settings(self, settings: Settings) -> Contents:
        return self.put(replace(self.analysis, settings=settings))

    @cached_property
    def recordings(self) -> list[Recording]:
        return [recording for recording in self.all(Recording) if not recording.hidden]

    def speakers(self, role: Role) -> list[Speaker]:
        return [s for s in self.all(Speaker) if s.role == role and not s.hidden]

    def recordings_of(self, speaker: int) -> list[Recording]:
        return list(self._recordings.get(speaker, ()))

    def regions_of(self, recording: int) -> tuple[Region, ...]:
        return self._regions.get(recording, ())

    def cuts_of(self, recording: int) -> list[Region]:
        """The regions that decide which audio is used: all but the notes."""
        return [region for region in self.regions_of(recording) if region.kind != "note"]

    def scope(self, recording: Recording) -> str:
        """Equal while the same audio of a recording is included."""
        cuts = [(float(r.start_s), float(r.end_s), r.kind) for r in self.cuts_of(recording.id)]
        return hashlib.sha256(f"({recording.channel}, {cuts})".encode()).hexdigest()

    def is_one_voice(self, recording: Recording) -> bool:
        return bool(recording.one_voice) and recording.one_voice == self.scope(recording)

    def diarization(self, recording: int) -> Diarization | None:
        return next(
            (found for found in self.all(Diarization) if found.recording == recording), None
        )

    def corrections(self, recording: int) -> tuple[Correction, ...]:
        return tuple(found for found in self.all(Correction) if found.recording == recording)

    def chain(self, recording: int) -> Chain:
        """A recording's listening chain, which does nothing unless one was set."""
        chains = (own.chain for own in self.all(ListeningChain) if own.recording == recording)
        return next(chains, Chain())

    @cached_property
    def without_chains(self) -> Contents:
        """All that an analysis may depend on."""
        chains = self.all(ListeningChain)
        return self.drop(chains) if chains else self

    def room(self, session: str) -> Room:
        return next(
            (
                check.room
                for check in self.room_checks()
                if folded(check.session) == folded(session)
            ),
            Room(),
        )

    def room_checks(self) -> list[RoomCheck]:
        """The latest of each recording session."""
        return list({folded(check.session): check for check in self.all(RoomCheck)}.values())

    def loose_ends(self) -> list[str]:
        """The keys of items whose speaker or recording is missing. No edit leaves any."""
        speakers = {speaker.id: speaker for speaker in self.all(Speaker)}
        loose: list[Item] = [
            recording
            for recording in self.all(Recording)
            if recording.speaker not in speakers
            or speakers[recording.speaker].hidden > recording.hidden
        ]
        for item in self.items.values():
            if hasattr(item, "recording") and f"recording/{item.recording}" not in self.items:
                loose.append(item)
        return list(map(key_of, loose))

    @cached_property
    def _recordings(self) -> dict[int, list[Recording]]:
        grouped: dict[int, list[Recording]] = {}
        for recording in self.recordings:
            grouped.setdefault(recording.speaker, []).append(recording)
        return grouped

    @cached_property
    def _regions(self) -> dict[int, tuple[Region, ...]]:
        grouped: dict[int, list[Region]] = {}
        for region in sorted(self.all(Region), key=lambda r: (r.start_s, r.end_s)):
            grouped.setdefault(region.recording, []).append(region)
        return {recording: tuple(regions) for recording, regions in grouped.items()}
