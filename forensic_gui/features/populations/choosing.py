"""Making a reference population, and its controls, of the corpora that the examiner chose."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.files import printable, sha256_of
from forensic_gui.base.progress import Progress, part, unreported
from forensic_gui.base.threads import parallel_map
from forensic_gui.base.words import count, folded, listed
from forensic_gui.case.population import (
    ALL_SAME,
    DIFFERENT,
    SAME,
    SEXES,
    Controls,
    FitStatement,
    LeftOutControl,
    Member,
    Population,
    SessionsSource,
    SetOrigin,
)
from forensic_gui.engine.speech_store import SpeechStore
from forensic_gui.features.populations.census import take_census
from forensic_gui.features.populations.corpus import CorpusFile, read_corpus
from forensic_gui.features.populations.library import LibraryEntry, load_entry
from forensic_gui.features.populations.scanning import scan
from forensic_gui.options.scale import ENFSI, VerbalScale


@dataclass(frozen=True)
class PopulationRequest:
    """The examiner's corpus, filters and statements."""

    folder: Path | None = None
    questioned: Path | None = None
    """With an `entry`, it takes the place of the entry's own."""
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
    questioned_origin: SetOrigin | None = None
    """None if the question was not answered. An `entry` then answers it for its own set."""
    questioned_note: str = ""
    controls: Path | None = None
    controls_questioned: Path | None = None
    same_conditions: bool = False
    """Whether the examiner states that the questioned voice and the suspect were recorded alike."""
    entry: str = ""
    """The library's name for the corpus, in place of a `folder`."""
    without_questioned: bool = False
    """Whether the entry's recordings in the questioned condition are left aside."""
    keep_recordings: bool = False
    """Whether the case's population stays as it was read, whatever its folders hold now."""
    keep_controls: bool = False
    """The same for its controls."""

    def matching(self) -> PopulationRequest:
        """With the statement that the population fits in every way, and has separate sessions."""
        return replace(self, fit=ALL_SAME, separate_sessions=True)

    def of_corpus(self, folder_or_name: str | Path) -> PopulationRequest:
        """For that folder or, if there is none, for the library's corpus of that name."""
        if os.path.isdir(folder_or_name):  # noqa: PTH112 (Path raises for a long name)
            return replace(self, folder=Path(folder_or_name))
        name = printable(folder_or_name)
        try:
            return replace(self, entry=load_entry(name).name)
        except Refusal as cause:
            raise Refusal(f"There is no folder “{name}”. {cause}") from cause


@dataclass(frozen=True)
class Selection:
    """The files that a request chooses, before any is read."""

    name: str
    known: list[CorpusFile]
    questioned: list[CorpusFile]
    words: str
    """The filters and confirmations, as the case stores them."""
    sessions_source: SessionsSource
    """Who vouches for the sessions, apart from any statement in the request itself."""
    entry: LibraryEntry | None = None


def choose_population(
    speech_store: SpeechStore,
    request: PopulationRequest,
    method: str,
    progress: Progress = unreported,
    present: Population | None = None,
) -> Population:
    """Read the folders and their tables, and hash each file that is kept.

    `present` is the case's population, of which the request may keep a part.
    """
    if present and request.keep_recordings:
        population = replace(
            present,
            sessions_source=kept_sessions_source(present),
            source=request.source,
            consent=request.consent,
            questioned_origin=request.questioned_origin or "unknown",
            questioned_note=request.questioned_note,
        )
    else:
        population = _read_population(speech_store, request, method, part(progress, 0, 0.9))
    if request.separate_sessions:
        population = replace(population, sessions_source="examiner")
    earlier = present.controls if present else None
    return replace(
        population,
        method=method,
        same=request.same,
        different=request.different,
        scale=request.scale,
        fit=request.fit,
        controls=_controls(speech_store, request, population, earlier, part(progress, 0.9, 1)),
    )


def kept_sessions_source(present: Population) -> SessionsSource:
    """Who vouches for the sessions of a case's population once the examiner no longer does."""
    return "table" if present.sessions_source == "table" else "nobody"


def folder_problems(request: PopulationRequest, progress: Progress = unreported) -> list[str]:
    """What is wrong with each of the request's folders, as far as their names and tables tell."""
    readers: list[Callable[[], object]] = []
    if not request.keep_recordings and (request.folder or request.entry):
        readers.append(partial(select, request, progress))
        if request.questioned and not request.entry:
            readers.append(partial(read_corpus, [request.questioned]))
    if not request.keep_controls:
        folders = filter(None, [request.controls, request.controls_questioned])
        readers += [partial(read_corpus, [folder]) for folder in folders]
    problems = []
    for read in readers:
        try:
            read()
        except Refusal as cause:
            problems += str(cause).splitlines()
    return list(dict.fromkeys(problems))


def select(request: PopulationRequest, progress: Progress = unreported) -> Selection:
    """The files of the request's folders or library entry that its filters keep."""
    corpus = _from_library(request, progress) if request.entry else _from_folders(request)
    known, questioned = corpus.known, corpus.questioned
    sex_confirmed = bool(request.sex) and not any(i.labels.sex for i in known + questioned)
    if sex_confirmed:
        known, questioned = _of_sex(known, request.sex), _of_sex(questioned, request.sex)
    known = _filtered(
        known, sex=request.sex, language=request.language, condition=request.condition
    )
    questioned = _questioned_set(questioned, known, request)
    sessions_source = corpus.sessions_source
    if all(item.session_given for item in known + _with_own_sessions(questioned, known)):
        sessions_source = "table"
    choices = [corpus.words, _filters_in_words(request, known, questioned, sex_confirmed)]
    words = ", ".join(filter(None, choices))
    return Selection(corpus.name, known, questioned, words, sessions_source, corpus.entry)


def _with_own_sessions(questioned: list[CorpusFile], known: list[CorpusFile]) -> list[CorpusFile]:
    """Those of the questioned set whose session is none of the known side's.

    Each meets all of its speaker's known recordings, so someone must vouch for it too.
    """
    sessions = {(item.labels.speaker, item.labels.session) for item in known}
    return [i for i in questioned if (i.labels.speaker, i.labels.session) not in sessions]


def _from_folders(request: PopulationRequest) -> Selection:
    if request.folder is None:
        raise Refusal("Choose the population's folder.")
    size = len(items := read_corpus([request.folder]))
    if request.questioned:
        items = read_corpus([request.folder, request.questioned])
    name = printable(request.folder.resolve().name)
    return Selection(name, items[:size], items[size:], "", "nobody")


def _from_library(request: PopulationRequest, progress: Progress) -> Selection:
    """All that the entry has in use. What it leaves out is said in words, for the case to keep."""
    entry = load_entry(request.entry)
    other = str(request.questioned.absolute()) if request.questioned else entry.questioned
    if request.without_questioned or other != entry.questioned:
        entry = replace(
            entry,
            questioned="" if request.without_questioned else other,
            questioned_origin="unknown",
            questioned_note="",
            files=tuple(record for record in entry.files if not record.questioned),
        )
    sheet = scan(entry, progress)
    problems = take_census(sheet).problems
    in_use = [row for row, file in enumerate(sheet.files) if sheet.in_use(row) and file.record.size]
    rows = [row for row in in_use if not sheet.awaits_confirmation(row)]
    known = [row for row in rows if not sheet.files[row].record.questioned]
    stopping = {"folder", "both_sexes"} if known else {"folder", "guessed", "loose"}
    if not known or any(problem.kind in stopping for problem in problems):
        lines = [problem.text for problem in problems if problem.kind in stopping]
        lines = lines or ["All its speakers are ticked out."]
        raise Refusal("\n".join(f"“{entry.name}” in the library: {line}" for line in lines))
    words = ["from the library"]
    if ticked_out := sorted(sheet.ticked_out & sheet.rows_by_speaker.keys()):
        words.append(f"{listed(ticked_out, len(ticked_out))} ticked out")
    if len(rows) < len(in_use):
        words.append(f"{count(len(in_use) - len(rows), 'file')} left out for unconfirmed labels")
    if sheet.changes.missing:
        words.append(f"{count(len(sheet.changes.missing), 'file')} missing")
    if sheet.changes.unreadable_tables:
        words.append("its table could not be read")
    questioned = [row for row in rows if sheet.files[row].record.questioned]
    known_files = [sheet.corpus_file(row) for row in known]
    unseen = [sheet.corpus_file(row) for row in questioned if not sheet.session_confirmed(row)]
    confirmed = all(map(sheet.session_confirmed, known)) and not _with_own_sessions(
        unseen, known_files
    )
    return Selection(
        entry.name,
        known_files,
        [sheet.corpus_file(row) for row in questioned],
        ", ".join(words),
        "examiner" if confirmed else "nobody",
        sheet.entry,
    )


def _read_population(
    speech_store: SpeechStore, request: PopulationRequest, method: str, progress: Progress
) -> Population:
    selection = select(request, part(progress, 0, 0.1))
    notes = selection.entry or LibraryEntry("", "")
    return Population(
        selection.name,
        hashed_members(speech_store, selection.known, part(progress, 0.1, 0.7)),
        hashed_members(speech_store, selection.questioned, part(progress, 0.7, 1)),
        selection.words,
        method,
        source=request.source or notes.source,
        consent=request.consent or notes.consent,
        sessions_source=selection.sessions_source,
        questioned_origin=request.questioned_origin or notes.questioned_origin,
        questioned_note=request.questioned_note or notes.questioned_note,
    )


def _of_sex(items: list[CorpusFile], sex: str) -> list[CorpusFile]:
    return [replace(item, labels=replace(item.labels, sex=sex)) for item in items]


def _questioned_set(
    items: list[CorpusFile], known: list[CorpusFile], request: PopulationRequest
) -> list[CorpusFile]:
    speakers = {item.labels.speaker for item in known}
    questioned = [item for item in items if item.labels.speaker in speakers]
    if (items or request.questioned) and not questioned:
        raise Refusal(
            f"{printable(request.questioned or 'The folder in the questioned condition')}: none of "
            "its speakers is in the population. A speaker's folder must have the same name in both."
        )
    if any(item.labels.language for item in questioned):
        return _filtered(questioned, language=request.language)
    return questioned


def _filters_in_words(
    request: PopulationRequest,
    known: list[CorpusFile],
    questioned: list[CorpusFile],
    sex_confirmed: bool,
) -> str:
    choices = []
    questioned_paths = {item.path.resolve() for item in questioned}
    if questioned_paths and any(item.path.resolve() in questioned_paths for item in known):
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


def _controls(
    speech_store: SpeechStore,
    request: PopulationRequest,
    population: Population,
    earlier: Controls | None,
    progress: Progress,
) -> Controls | None:
    if earlier and request.keep_controls:
        _require_outsiders(earlier.members, population)
        return replace(earlier, same_conditions=request.same_conditions)
    folders = [folder for folder in (request.controls, request.controls_questioned) if folder]
    if not folders:
        if request.same_conditions:
            raise Refusal(
                "That both conditions are the same matters only where there are controls."
            )
        return None
    size = len(read_corpus([request.controls])) if request.controls else 0
    items = read_corpus(folders)
    members = hashed_members(speech_store, items, progress)
    _require_outsiders(members, population)
    known, questioned = members[:size], members[size:]
    known_files = {member.sha256 for member in known}
    if known_files == {member.sha256 for member in questioned}:
        questioned = ()  # the same files given twice are one set
    elif in_both := [member.name for member in questioned if member.sha256 in known_files]:
        raise Refusal(
            f"Both folders of controls have {listed(in_both, 3)}, and a file was recorded in only "
            "one condition. Take it out of one, or give a single folder for both."
        )
    return Controls(known, questioned, request.same_conditions, _still_left_out(earlier, members))


def _still_left_out(
    earlier: Controls | None, members: Sequence[Member]
) -> tuple[LeftOutControl, ...]:
    """A decision follows the person's recordings, since another set may use the same names."""
    if earlier is None:
        return ()
    reasons = {own.speaker: own.reason for own in earlier.left_out}
    by_file = {member.sha256: reasons.get(member.labels.speaker) for member in earlier.members}
    still = {m.labels.speaker: reason for m in members if (reason := by_file.get(m.sha256))}
    in_order = sorted(still, key=lambda name: [*reasons, name].index(name))
    return tuple(LeftOutControl(speaker, still[speaker]) for speaker in in_order)


def _require_outsiders(controls: Sequence[Member], population: Population) -> None:
    """The back end has seen a member, whose scores therefore cannot show any misfit."""
    files = {member.sha256: member.name for member in population.members}
    for control in controls:
        if control.sha256 in files:
            raise Refusal(
                f"The control {control.name} is the population's file {files[control.sha256]}, and "
                "a member of the population cannot be a control. Tick that speaker out in the "
                "population library, or take them out of one folder."
            )
    if both := sorted({control.labels.speaker for control in controls} & set(population.speakers)):
        raise Refusal(
            f"The controls and the population both have {listed(both, 3)}, and a member of the "
            "population cannot be a control. Tick them out in the population library or, if they "
            "are other people, rename their folders."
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


def hashed_members(
    speech_store: SpeechStore, items: Sequence[CorpusFile], progress: Progress
) -> tuple[Member, ...]:
    """The files as a case stores them. The speech store is told where each is."""

    def member(item: CorpusFile) -> Member:
        with naming(item.path):
            sha256 = sha256_of(item.path)
        speech_store.external.chosen_files[sha256] = item.path.absolute()
        return Member(item.name, sha256, item.labels)

    return tuple(parallel_map(member, items, progress))
