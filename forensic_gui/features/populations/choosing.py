"""Making a reference population, and its controls, of the corpora that the examiner chose."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.files import printable, sha256_of
from forensic_gui.base.progress import Progress, part, unreported
from forensic_gui.base.threads import parallel_map
from forensic_gui.base.words import folded, listed
from forensic_gui.case.population import (
    ALL_SAME,
    DIFFERENT,
    SAME,
    SEXES,
    Controls,
    FitStatement,
    Member,
    Population,
    SessionsSource,
    SetOrigin,
)
from forensic_gui.engine.speech_store import SpeechStore
from forensic_gui.features.populations.corpus import CorpusFile, read_corpus
from forensic_gui.options.scale import ENFSI, VerbalScale


@dataclass(frozen=True)
class PopulationRequest:
    """The examiner's folders, filters and statements."""

    folder: Path
    questioned: Path | None = None
    sex: str = ""
    """Keeps the speakers of this sex or, where no table gives it, confirms that all have it."""
    language: str = ""
    condition: str = ""
    """Of the known recordings."""
    same: str = SAME
    different: str = DIFFERENT
    scale: VerbalScale = ENFSI
    source: str = ""
    consent: str = ""
    fit: FitStatement = FitStatement()
    separate_sessions: bool = False
    """Whether the examiner states that a speaker's sessions are separate occasions."""
    questioned_origin: SetOrigin = "unknown"
    questioned_note: str = ""
    controls: Path | None = None
    controls_questioned: Path | None = None
    same_conditions: bool = False
    """Whether the examiner states that the questioned voice and the suspect were recorded alike."""

    def matching(self) -> "PopulationRequest":
        """With the statement that the population fits in every way, and has separate sessions."""
        return replace(self, fit=ALL_SAME, separate_sessions=True)


def choose_population(
    speech_store: SpeechStore,
    request: PopulationRequest,
    method: str,
    progress: Progress = unreported,
) -> Population:
    """Read the folders and their tables, and hash each file that is kept."""
    size = len(items := read_corpus([request.folder]))
    if request.questioned:
        items = read_corpus([request.folder, request.questioned])
    sex_confirmed = bool(request.sex) and not any(item.labels.sex for item in items)
    if sex_confirmed:
        items = _of_sex(items, request.sex)
    known = _filtered(
        items[:size], sex=request.sex, language=request.language, condition=request.condition
    )
    questioned = _questioned_set(items[size:], known, request)
    population = Population(
        printable(request.folder.resolve().name),
        _members(speech_store, known, part(progress, 0, 0.6)),
        _members(speech_store, questioned, part(progress, 0.6, 0.9)),
        _selection(request, known, questioned, sex_confirmed),
        method,
        request.same,
        request.different,
        request.scale,
        source=request.source,
        consent=request.consent,
        fit=request.fit,
        sessions_source=_sessions_source(request, known),
        questioned_origin=request.questioned_origin,
        questioned_note=request.questioned_note,
    )
    controls = _controls(speech_store, request, population, part(progress, 0.9, 1))
    return replace(population, controls=controls)


def _of_sex(items: list[CorpusFile], sex: str) -> list[CorpusFile]:
    return [replace(item, labels=replace(item.labels, sex=sex)) for item in items]


def _questioned_set(
    items: list[CorpusFile], known: list[CorpusFile], request: PopulationRequest
) -> list[CorpusFile]:
    speakers = {item.labels.speaker for item in known}
    questioned = [item for item in items if item.labels.speaker in speakers]
    if request.questioned and not questioned:
        raise Refusal(
            f"{printable(request.questioned)}: none of its speakers is in the population. A "
            "speaker's folder must have the same name in both."
        )
    if any(item.labels.language for item in questioned):
        return _filtered(questioned, language=request.language)
    return questioned


def _selection(
    request: PopulationRequest,
    known: list[CorpusFile],
    questioned: list[CorpusFile],
    sex_confirmed: bool,
) -> str:
    choices = []
    if {item.path.resolve() for item in known} & {item.path.resolve() for item in questioned}:
        choices.append("the same files stand for both conditions")
    if sex_confirmed:
        choices.append(f"{SEXES[request.sex]}, as the examiner confirmed")
    elif request.sex:
        choices.append(SEXES[request.sex])
    if request.language:
        choices.append(f"language {request.language}")
    if request.condition:
        choices.append(f"condition {request.condition}")
    if all(item.labels.session == item.stem.name and not item.session_given for item in known):
        choices.append("each file taken as a separate session")
    return ", ".join(choices)


def _sessions_source(request: PopulationRequest, known: list[CorpusFile]) -> SessionsSource:
    if request.separate_sessions:
        return "examiner"
    return "table" if all(item.session_given for item in known) else "nobody"


def _controls(
    speech_store: SpeechStore,
    request: PopulationRequest,
    population: Population,
    progress: Progress,
) -> Controls | None:
    folders = [folder for folder in (request.controls, request.controls_questioned) if folder]
    if not folders:
        if request.same_conditions:
            raise Refusal(
                "That both conditions are the same matters only where there are controls."
            )
        return None
    size = len(read_corpus([request.controls])) if request.controls else 0
    items = read_corpus(folders)
    if request.sex and not any(item.labels.sex for item in items):
        items = _of_sex(items, request.sex)
    members = _members(speech_store, items, progress)
    _require_outsiders(members, population)
    known, questioned = members[:size], members[size:]
    if {member.sha256 for member in known} & {member.sha256 for member in questioned}:
        questioned = ()  # the same files given twice are one set
    return Controls(known, questioned, request.same_conditions)


def _require_outsiders(controls: Sequence[Member], population: Population) -> None:
    """The back end has seen a member, whose scores therefore cannot show any misfit."""
    files = {member.sha256: member.name for member in population.members}
    for control in controls:
        if control.sha256 in files:
            raise Refusal(
                f"The control {control.name} is the population's file {files[control.sha256]}, and "
                "a member of the population cannot be a control. Take that speaker out of one."
            )
    if both := sorted({control.labels.speaker for control in controls} & set(population.speakers)):
        raise Refusal(
            f"The controls and the population both have {listed(both, 3)}, and a member of the "
            "population cannot be a control. Take them out of one or, if they are other people, "
            "rename their folders."
        )


def _filtered(items: list[CorpusFile], **wanted: str) -> list[CorpusFile]:
    for name, value in wanted.items():
        present = sorted({getattr(item.labels, name) for item in items} - {""})
        if value:
            items = [i for i in items if folded(getattr(i.labels, name)) == folded(value)]
        if not items:
            raise Refusal(
                f"No recording of the population has the {name} “{value}”. Its table gives "
                f"{', '.join(present) or 'none'}."
            )
    return items


def _members(
    speech_store: SpeechStore, items: Sequence[CorpusFile], progress: Progress
) -> tuple[Member, ...]:
    def member(item: CorpusFile) -> Member:
        with naming(item.path):
            sha256 = sha256_of(item.path)
        speech_store.external.chosen_files[sha256] = item.path.absolute()
        return Member(item.name, sha256, item.labels)

    return tuple(parallel_map(member, items, progress))
