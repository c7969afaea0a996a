"""The population's recording sessions, and the trials that can be made of them."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from forensic_gui.base.arrays import Floats
from forensic_gui.base.errors import Refusal
from forensic_gui.base.memo import Memo
from forensic_gui.base.progress import Progress
from forensic_gui.base.threads import parallel_map
from forensic_gui.base.words import count, listed
from forensic_gui.case.population import SEXES, Controls, Member, Population
from forensic_gui.dsp import copies
from forensic_gui.engine.arrays import StoredArray
from forensic_gui.features.likelihood.results import TrialSide
from forensic_gui.features.populations.corpus import ADVISED_SPEAKERS, LEAST_SPEAKERS
from forensic_gui.features.populations.population_speech import PopulationSpeech
from forensic_gui.features.quality.measures import Measures, measure
from forensic_gui.inference.crossfit import TrialKey
from forensic_gui.methods.method import LEAST_SPEECH_S, Voice, cut
from forensic_gui.options.condition import Condition

MOST_SESSIONS = 4
"""Of a suspect that a validation matches. Few populations have more."""
_MOST_CHECKED_FOR_COPIES = 12  # of one speaker's recordings, since every pair is compared
_COPIED_FROM = 0.5  # of a sample of the questioned set: a few overlapping cuts make no simulation
_SPARE_FOR_SIMULATION = 1.3  # a simulated channel hides some speech, so it is given more


class MeasuredMember(NamedTuple):
    """One of the population's recordings."""

    member: Member
    measures: Measures


@dataclass(frozen=True)
class MemberSession:
    """One speaker's recordings from one occasion."""

    speaker: int
    session: int
    files: tuple[MeasuredMember, ...]

    @property
    def net_s(self) -> float:
        return sum(file.measures.net_s for file in self.files)

    @property
    def measures(self) -> Measures:
        """Those of its longest recording."""
        return max(file.measures for file in self.files)

    @property
    def sex(self) -> str:
        return self.files[0].member.labels.sex

    def voice(self, population: PopulationSpeech, side: TrialSide) -> Voice:
        """Its speech, in the condition and at the length of one side of the trials."""
        speeches, wanted_s = [], _SPARE_FOR_SIMULATION * side.longest_s + 1
        for member, measures in self.files:
            if wanted_s <= 0:
                break
            if side.simulated == Condition():
                speeches.append(population.speech(member))
            else:
                limit_s = min(wanted_s, measures.net_s)
                speeches.append(population.speech(member, side.simulated, limit_s))
            wanted_s -= measures.net_s
        return cut(speeches, 0, side.longest_s)


SessionGroup = tuple[MemberSession, ...]
"""The sessions of one speaker that stand together for one side of a trial."""


def survey(members: Sequence[Member], speech: PopulationSpeech, progress: Progress) -> Floats:
    """[members, measures + 1]: the last column numbers each speaker's separate sessions."""
    by_speaker: dict[str, list[int]] = defaultdict(list)
    for index, member in enumerate(members):
        by_speaker[member.labels.speaker].append(index)
    table = np.zeros((len(members), len(Measures._fields) + 1))

    def fill(indices: list[int]) -> None:
        table[indices] = _survey_speaker([members[index] for index in indices], speech)

    parallel_map(fill, list(by_speaker.values()), progress)
    return table


def _survey_speaker(members: Sequence[Member], population: PopulationSpeech) -> Floats:
    """Sessions that share audio are one session, whatever they are called."""
    speeches = [population.speech(member) for member in members]
    names = [member.labels.session for member in members]

    def make() -> list[list[float]]:
        rows: list[Measures] = []
        traces: dict[int, copies.Trace] = {}
        for index, speech in enumerate(speeches):
            rows.append(measure(speech))
            if rows[-1].net_s and len(traces) < _MOST_CHECKED_FOR_COPIES:
                traces[index] = speech.trace()

        def share_audio(one: int, other: int) -> bool:
            if members[one].sha256 == members[other].sha256:
                return True
            return {one, other} <= traces.keys() and copies.share_audio(traces[one], traces[other])

        sessions = [names.index(name) for name in names]
        for one, other in combinations(range(len(members)), 2):
            if sessions[one] != sessions[other] and share_audio(one, other):
                sessions = [sessions[one] if s == sessions[other] else s for s in sessions]
        return [[*row, session] for row, session in zip(rows, sessions, strict=True)]

    return speeches[0].cached(f"occasions {[member.sha256 for member in members]} {names}", make)


class Cohort:
    """The population's usable recording sessions, on the questioned side and on the known."""

    def __init__(
        self, known: Sequence[Member], questioned: Sequence[Member], surveyed: Floats
    ) -> None:
        """`surveyed` is what `survey` gave for both together. With none, the known side serves."""
        sexes = {member.labels.speaker: member.labels.sex for member in (*known, *questioned)}
        self.names = sorted(sexes)
        """Of the speakers, in the order of their numbers."""
        self.sexes = np.array([sexes[name] for name in self.names])
        self._memo = Memo()
        self._unusable: list[str] = []
        self._owners: dict[str, str] = {}
        self._sharing_a_file: dict[tuple[str, str], None] = {}
        known_rows, questioned_rows = np.split(surveyed.round(2), [len(known)])
        self.known = self.questioned = self._sessions(known, known_rows)
        if questioned:
            self.questioned = self._sessions(questioned, questioned_rows)

    def _sessions(self, members: Sequence[Member], surveyed: Floats) -> list[MemberSession]:
        numbers = {name: number for number, name in enumerate(self.names)}
        by_session: dict[tuple[int, int], dict[str, MeasuredMember]] = defaultdict(dict)
        for member, (*values, session) in zip(members, surveyed.tolist(), strict=True):
            speaker, measures = member.labels.speaker, Measures(*values)
            owner = self._owners.setdefault(member.sha256, speaker)
            if owner != speaker:
                self._sharing_a_file[owner, speaker] = None
            elif measures.net_s < 1:
                self._unusable.append(member.name)
            else:
                files = by_session[numbers[speaker], int(session)]
                files.setdefault(member.sha256, MeasuredMember(member, measures))
        sessions = (
            MemberSession(speaker, session, tuple(files.values()))
            for (speaker, session), files in sorted(by_session.items())
        )
        return [session for session in sessions if session.net_s >= LEAST_SPEECH_S]

    def known_groups(self, size: int) -> list[SessionGroup]:
        """So many sessions of a known speaker: each session in turn, with the ones after it."""
        by_speaker: dict[int, list[MemberSession]] = defaultdict(list)
        for session in self.known:
            by_speaker[session.speaker].append(session)
        groups = []
        for sessions in by_speaker.values():
            if len(sessions) == size:
                groups.append(tuple(sessions))
            elif len(sessions) > size:
                twice_round = sessions + sessions
                groups += [tuple(twice_round[n : n + size]) for n in range(len(sessions))]
        return groups

    def trial_key(self, rows: Sequence[MemberSession], columns: Sequence[SessionGroup]) -> TrialKey:
        """Pairs are within a sex, and no session meets itself."""
        questioned = np.array([session.speaker for session in rows], np.int64)
        known = np.array([group[0].speaker for group in columns], np.int64)
        allowed = self.sexes[questioned, None] == self.sexes[known]
        for row, column in zip(*np.nonzero(questioned[:, None] == known), strict=True):
            known_sessions = [session.session for session in columns[column]]
            allowed[row, column] = rows[row].session not in known_sessions
        return TrialKey(questioned, known, allowed)

    def paired_speakers(self, sex: str, sessions: int = 1) -> int:
        """How many of one sex have a same-speaker trial, with so many known sessions."""

        def counted() -> int:
            key = self.trial_key(self.questioned, self.known_groups(sessions))
            return key.among(self.sexes == sex).paired_speakers

        return self._memo.get(f"paired {sex} {sessions}", (), counted)

    def flags(self, paired_speakers: int, sex: str) -> list[str]:
        """What weakens a validation on so many speakers."""
        flags = [
            f"{first} and {second} of the population seem to be one speaker: they have the same "
            "file, which was used once."
            for first, second in self._sharing_a_file
        ]
        if paired_speakers < ADVISED_SPEAKERS:
            flags.append(
                f"A validation rests on {paired_speakers} {SEXES.get(sex, 'speakers')} with enough "
                f"sessions, and {ADVISED_SPEAKERS} are advised."
            )
        if self._unusable:
            flags.append(
                "Left out of the population, as unreadable, without a voice, or with channels "
                f"that differ: {listed(list(dict.fromkeys(self._unusable)))}."
            )
        return flags


def require_enough(paired_speakers: int, sex: str) -> None:
    """Refuse a validation with too few speakers of one sex who have same-speaker trials."""
    if paired_speakers < LEAST_SPEAKERS:
        raise Refusal(
            f"The reference population has {count(paired_speakers, 'speaker')} of the case's sex "
            f"({SEXES[sex]}) with enough speech in two separate recording sessions, and a "
            f"likelihood ratio needs {LEAST_SPEAKERS}."
        )


def require_speakers(population: Population) -> None:
    """Refuse what can be told to be too little before any audio is read."""
    if len(names := population.speakers) < LEAST_SPEAKERS:
        raise Refusal(
            f"The reference population has {count(len(names), 'speaker')} ({listed(names, 3)}), "
            f"and a likelihood ratio needs {LEAST_SPEAKERS}. "
            "Each folder directly in it is one speaker."
        )
    if lacking := sorted({m.labels.speaker for m in population.members if not m.labels.sex}):
        raise Refusal(
            f"The sex of the population's speakers is not given ({listed(lacking, 3)}), and pairs "
            "of different sex would overstate the evidence. Add a table with the columns speaker "
            "and sex, give it in the population library, or confirm that all have the case's sex "
            "(in the dialog, or with --sex)."
        )


def questioned_copies(corpus: Population | Controls, speech: PopulationSpeech) -> list[bool]:
    """For a sample of the questioned set, whether each is a re-encoded copy of a known recording.

    A file that stands on both sides as it is makes no claim to be another condition.
    """
    known: dict[str, list[Member]] = defaultdict(list)
    for member in corpus.known:
        known[member.labels.speaker].append(member)

    def is_copy(member: Member) -> bool:
        own = known[member.labels.speaker]
        if member.sha256 in {other.sha256 for other in own}:
            return False
        trace = speech.speech(member).trace()
        likeliest = sorted(own, key=lambda other: other.labels.session != member.labels.session)
        return any(
            copies.share_audio(trace, speech.speech(other).trace())
            for other in likeliest[:_MOST_CHECKED_FOR_COPIES]
        )

    step = math.ceil(len(corpus.questioned) / _MOST_CHECKED_FOR_COPIES)
    return parallel_map(is_copy, corpus.questioned[::step])


def mostly_copies(sample: StoredArray | None) -> bool:
    """Whether what `questioned_copies` found makes the set a simulation."""
    return sample is not None and bool(sample.values.mean() > _COPIED_FROM)
