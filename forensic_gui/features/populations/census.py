"""How many speakers of a library entry can serve, and all that is wrong with it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from forensic_gui.base.words import count, listed
from forensic_gui.case.population import SEXES
from forensic_gui.features.populations.corpus import ADVISED_SPEAKERS, LEAST_SPEAKERS, CorpusFile
from forensic_gui.features.populations.sheet import Sheet
from forensic_gui.methods.method import LEAST_SPEECH_S


@dataclass(frozen=True)
class AudioFindings:
    """What a check of the audio found, by the sheet's rows."""

    net_s: Mapping[int, float] = field(default_factory=dict)
    unusable: Mapping[int, str] = field(default_factory=dict)
    """Why each such file cannot be used."""
    sharing: Sequence[Sequence[int]] = ()
    """Each group of files whose sessions share audio."""


class SpeakerCount(NamedTuple):
    """One speaker of the sheet."""

    name: str
    sex: str
    sessions: int
    files: int
    paired: bool
    """Whether two of their sessions can make a same-speaker trial."""
    ticked_out: bool


class SexCount(NamedTuple):
    """The speakers of one sex who are not ticked out."""

    sex: str
    speakers: int
    paired: int

    def __str__(self) -> str:
        if self.paired < LEAST_SPEAKERS:
            verdict = f"{LEAST_SPEAKERS - self.paired} short of the {LEAST_SPEAKERS} needed"
        elif self.paired < ADVISED_SPEAKERS:
            verdict = f"enough, though {ADVISED_SPEAKERS} are advised"
        else:
            verdict = "enough"
        people = SEXES[self.sex].capitalize()
        return f"{people}: {self.paired:,} of {self.speakers:,} have two sessions ({verdict})."


class Problem(NamedTuple):
    """One kind of thing that is wrong, with all that it is wrong with."""

    kind: str
    text: str
    names: tuple[str, ...] = ()
    """The speakers or files, in full. The text may name only the first few."""
    rows: tuple[int, ...] = ()


@dataclass(frozen=True)
class Census:
    """A sheet's speakers, counts and problems."""

    speakers: tuple[SpeakerCount, ...]
    counts: tuple[SexCount, ...]
    problems: tuple[Problem, ...]

    def summary(self) -> str:
        """The counts in a line."""
        out = sum(speaker.ticked_out for speaker in self.speakers)
        parts = [f"{count(len(self.speakers) - out, 'speaker')} in use, {out:,} ticked out."]
        return " ".join(parts + [str(own) for own in self.counts if own.speakers])

    def json(self) -> dict[str, Any]:
        return {
            "counts": {
                own.sex: {"speakers": own.speakers, "with_two_sessions": own.paired}
                for own in self.counts
            },
            "needed": LEAST_SPEAKERS,
            "advised": ADVISED_SPEAKERS,
            "speakers": [
                {
                    "speaker": own.name,
                    "sex": own.sex,
                    "sessions": own.sessions,
                    "files": own.files,
                    "ticked_out": own.ticked_out,
                }
                for own in self.speakers
            ],
            "problems": [
                {"kind": own.kind, "text": own.text, "names": list(own.names)}
                for own in self.problems
            ],
        }


def take_census(sheet: Sheet, audio: AudioFindings = AudioFindings()) -> Census:
    """Guesses count as if they were confirmed, and are listed among the problems."""
    sessions = _sessions(sheet, audio)
    speakers = tuple(
        _speaker_count(sheet, name, sessions, audio) for name in sorted(sheet.rows_by_speaker)
    )
    in_use = [speaker for speaker in speakers if not speaker.ticked_out]
    counts = tuple(
        SexCount(
            sex,
            sum(speaker.sex == sex for speaker in in_use),
            sum(speaker.sex == sex and speaker.paired for speaker in in_use),
        )
        for sex in SEXES
    )
    problems = [
        *(Problem("folder", cause) for cause in sheet.changes.unreadable_folders),
        *_speaker_problems(sheet, in_use),
        *_file_problems(sheet, audio),
        *_unconfirmed(sheet),
    ]
    if sheet.files and max(own.paired for own in counts) < LEAST_SPEAKERS:
        text = (
            f"A likelihood ratio needs {LEAST_SPEAKERS} speakers of the case's sex with two "
            "sessions each, and neither sex has so many."
        )
        problems.insert(0, Problem("too_few", text))
    return Census(speakers, counts, tuple(problems))


def count_by_sex(known: Sequence[CorpusFile], questioned: Sequence[CorpusFile]) -> list[SexCount]:
    """The counts for files that are chosen already, by their labels alone."""

    def sessions_of(files: Sequence[CorpusFile]) -> dict[str, set[str]]:
        sessions = defaultdict(set)
        for file in files:
            sessions[file.labels.speaker].add(file.labels.session)
        return sessions

    known_sessions, questioned_sessions = sessions_of(known), sessions_of(questioned or known)
    counts = []
    for sex in SEXES:
        if names := {file.labels.speaker for file in known if file.labels.sex == sex}:
            paired = sum(_is_paired(known_sessions[n], questioned_sessions[n]) for n in names)
            counts.append(SexCount(sex, len(names), paired))
    return counts


def _is_paired(known: set[str], questioned: set[str]) -> bool:
    """Whether a speaker has a questioned session, and a known one that is another."""
    return bool(known and questioned) and len(known | questioned) > 1


def _sessions(sheet: Sheet, audio: AudioFindings) -> list[str]:
    """Each row's session. As in a validation, those of a speaker that share audio are one."""
    sessions = list(sheet.sessions)
    for group in (*sheet.changes.identical, *audio.sharing):
        for speaker in {sheet.speakers[row] for row in group} - {""}:
            joined = {sessions[row] for row in group if sheet.speakers[row] == speaker}
            for row in sheet.rows_by_speaker[speaker]:
                if sessions[row] in joined:
                    sessions[row] = min(joined)
    return sessions


def _speaker_count(
    sheet: Sheet, name: str, sessions: Sequence[str], audio: AudioFindings
) -> SpeakerCount:
    rows = sheet.rows_by_speaker[name]
    net_s: dict[tuple[bool, str], float] = defaultdict(float)
    for row in rows:
        if row not in audio.unusable and sheet.files[row].record.size:
            # Until its audio is checked, a file is taken to hold enough speech.
            side = sheet.files[row].record.questioned
            net_s[side, sessions[row]] += audio.net_s.get(row, LEAST_SPEECH_S)
    usable = [session for session, seconds in net_s.items() if seconds >= LEAST_SPEECH_S]
    known = {session for questioned, session in usable if not questioned}
    questioned = {session for questioned, session in usable if questioned}
    sexes = {sheet.label(row, "sex").text for row in rows} - {""}
    return SpeakerCount(
        name,
        sexes.pop() if len(sexes) == 1 else "",
        len(known | questioned),
        len(rows),
        _is_paired(known, questioned if sheet.entry.questioned else known),
        name in sheet.ticked_out,
    )


def _speaker_problems(sheet: Sheet, speakers: Sequence[SpeakerCount]) -> Iterator[Problem]:
    names: dict[str, list[str]] = defaultdict(list)
    spellings = defaultdict(list)
    for speaker in speakers:
        spellings[speaker.name.casefold()].append(speaker.name)
        if len(sheet.sexes.get(speaker.name, ())) > 1:
            names["both_sexes"].append(speaker.name)
        elif not speaker.sex:
            names["no_sex"].append(speaker.name)
        if speaker.sessions < 2:
            names["one_session"].append(speaker.name)
        elif not speaker.paired:
            names["one_condition"].append(speaker.name)
    names["spelling"] = [name for alike in spellings.values() if len(alike) > 1 for name in alike]
    texts = {
        "both_sexes": "Both sexes are given for {}. Correct that, or tick them out.",
        "no_sex": "No sex is given for {}. Give it, or tick them out.",
        "spelling": "Only capitals tell apart {}. If they are one person, give them one name.",
        "one_session": "No second usable session, so not counted towards the minimum: {}.",
        "one_condition": "In only one of the two folders, so not counted towards the minimum: {}.",
    }
    for kind, text in texts.items():
        if own := names[kind]:
            rows = tuple(row for name in own for row in sheet.rows_by_speaker[name])
            yield Problem(kind, text.format(_some(own, "speaker")), tuple(own), rows)


def _file_problems(sheet: Sheet, audio: AudioFindings) -> Iterator[Problem]:
    changes = sheet.changes
    for cause in changes.unreadable_tables:
        yield Problem("table", f"The table of speakers is not used. {cause}")
    two_speakers: list[int] = []
    two_sessions: list[int] = []
    group: Sequence[int]
    for group in changes.identical:
        rows = [row for row in group if sheet.in_use(row)]
        if len({sheet.speakers[row] for row in rows}) > 1:
            two_speakers += rows
    for group in (*changes.identical, *audio.sharing):
        rows = [row for row in group if sheet.in_use(row)]
        sessions = {(sheet.speakers[row], sheet.sessions[row]) for row in rows}
        if len(sessions) > len({speaker for speaker, _ in sessions}):
            two_sessions += rows
    yield from _about_files(
        sheet,
        "two_speakers",
        two_speakers,
        "The same file is under two speakers: {}. Correct the speaker, or tick one out.",
    )
    yield from _about_files(
        sheet,
        "shared_audio",
        list(dict.fromkeys(two_sessions)),
        "Sessions that share audio count as one: {}.",
    )
    yield from _about_files(
        sheet,
        "loose",
        [row for row, speaker in enumerate(sheet.speakers) if not speaker],
        "In no speaker's folder, and not used until given a speaker: {}.",
    )
    unusable = defaultdict(list)
    for row, file in enumerate(sheet.files):
        if not file.record.size and sheet.in_use(row):
            unusable["it is empty, or cannot be opened"].append(row)
        elif row in audio.unusable and sheet.in_use(row):
            unusable[audio.unusable[row].rstrip(".")].append(row)
    for cause, rows in unusable.items():
        for problem in _about_files(sheet, "unusable", rows, "Not used: {}"):
            yield problem._replace(text=f"{problem.text}: {cause}.")
    if changes.missing and not changes.unreadable_folders:
        names = [record.title for record in changes.missing]
        text = f"Missing since the corpus was saved, and not used: {_some(names, 'file')}."
        yield Problem("missing", text, tuple(names))
    yield from _about_files(sheet, "added", changes.added, "New since the corpus was saved: {}.")
    yield from _about_files(sheet, "moved", changes.moved, "Moved or renamed, labels kept: {}.")


def _unconfirmed(sheet: Sheet) -> Iterator[Problem]:
    in_use = [row for row in range(len(sheet.files)) if sheet.in_use(row)]
    if rows := [row for row in in_use if sheet.awaits_confirmation(row)]:
        names = sorted({sheet.speakers[row] for row in rows})
        text = (
            f"The name or sex of {_some(names, 'speaker')} is a guess. They are used once you "
            "confirm it by saving (or with --confirm)."
        )
        yield Problem("guessed", text, tuple(names), tuple(rows))
    guessed = (row for row in in_use if sheet.label(row, "session").guessed)
    if rows := [row for row in guessed if not sheet.session_confirmed(row)]:
        text = (
            f"The session of {count(len(rows), 'file')} is a guess. Until you confirm that "
            "sessions are separate occasions, an LR is at most indicative."
        )
        yield Problem("sessions_guessed", text, (), tuple(rows))


def _about_files(sheet: Sheet, kind: str, rows: Sequence[int], text: str) -> Iterator[Problem]:
    """The problem, if there are any such rows."""
    if rows:
        names = [sheet.files[row].record.title for row in rows]
        yield Problem(kind, text.format(_some(names, "file")), tuple(names), tuple(rows))


def _some(names: list[str], noun: str) -> str:
    """A few by name, or their number and the first few."""
    if len(names) <= 4:
        return listed(names)
    return f"{count(len(names), noun)} ({listed(names, 4)})"
