"""The population's recording sessions, and the trials that a design makes of them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from forensic_gui.base.arrays import Floats
from forensic_gui.base.errors import Refusal
from forensic_gui.base.progress import Progress
from forensic_gui.base.threads import parallel_map
from forensic_gui.base.words import count, listed
from forensic_gui.case.population import Member, Population
from forensic_gui.dsp import copies
from forensic_gui.features.likelihood.results import TrialSide
from forensic_gui.features.populations.population_speech import PopulationSpeech
from forensic_gui.features.quality.measures import Measures, measure
from forensic_gui.inference.crossfit import TrialKey
from forensic_gui.methods.method import LEAST_SPEECH_S, Voice, cut
from forensic_gui.options.condition import Condition

LEAST_SPEAKERS = 20
ADVISED_SPEAKERS = 50
MOST_SESSIONS = 4
_MOST_CHECKED = 12


@dataclass(frozen=True)
class MemberSession:
    """One speaker's recordings from one occasion."""

    speaker: int
    session: int
    files: tuple[tuple[Member, Measures], ...]

    @property
    def net_s(self) -> float:
        return sum(measures.net_s for _, measures in self.files)

    @property
    def measures(self) -> Measures:
        return max(measures for _, measures in self.files)

    def voice(self, reference: PopulationSpeech, side: TrialSide) -> Voice:
        # A simulated channel hides some speech, so it is given more than is needed.
        speeches, left_s = [], 1.3 * side.longest_s + 1
        for member, measures in self.files:
            if left_s > 0:
                limit_s = min(left_s, measures.net_s) if side.simulated != Condition() else None
                speeches.append(reference.speech(member, side.simulated, limit_s))
            left_s -= measures.net_s
        return cut(speeches, 0, side.longest_s)


def survey(population: Population, reference: PopulationSpeech, progress: Progress) -> Floats:
    """[members, measures + 1]: the last column numbers each speaker's separate sessions."""
    own: dict[str, list[int]] = defaultdict(list)
    for index, member in enumerate(members := population.members):
        own[member.labels.speaker].append(index)
    table = np.zeros((len(members), len(Measures._fields) + 1))

    def look(indices: list[int]) -> None:
        table[indices] = _survey_speaker([members[index] for index in indices], reference)

    parallel_map(look, list(own.values()), progress)
    return table


def _survey_speaker(members: Sequence[Member], reference: PopulationSpeech) -> Floats:
    """Sessions that share audio are one session, whatever they are called."""
    speeches = [reference.speech(member, Condition(), None) for member in members]
    names = [member.labels.session for member in members]

    def make() -> list[list[float]]:
        sessions, rows = [names.index(name) for name in names], []
        traces: dict[int, copies.Trace] = {}
        for index, speech in enumerate(speeches):
            rows.append(measure(speech))
            if rows[-1].net_s and len(traces) < _MOST_CHECKED:
                traces[index] = speech.trace()
        for one, other in combinations(range(len(members)), 2):
            if sessions[one] != sessions[other] and (
                members[one].sha256 == members[other].sha256
                or (
                    {one, other} <= traces.keys() and copies.share_audio(traces[one], traces[other])
                )
            ):
                sessions = [sessions[one] if s == sessions[other] else s for s in sessions]
        return [[*row, session] for row, session in zip(rows, sessions, strict=True)]

    return speeches[0].cached(f"occasions {[member.sha256 for member in members]} {names}", make)


class Cohort:
    def __init__(self, population: Population, surveyed: Floats) -> None:
        self.names = sorted({member.labels.speaker for member in population.members})
        numbers = {name: number for number, name in enumerate(self.names)}
        sexes = {member.labels.speaker: member.labels.sex for member in population.members}
        self._sexes = np.array([sexes[name] for name in self.names])
        self._population, self.unusable = population, list[str]()
        self._doubles: dict[tuple[str, str], None] = {}
        owners: dict[str, str] = {}
        rows = iter(surveyed.round(2).tolist())

        def sittings(members: Sequence[Member]) -> list[MemberSession]:
            grouped: dict[tuple[int, int], dict[str, tuple[Member, Measures]]] = defaultdict(dict)
            for member, (*values, session) in zip(members, rows, strict=False):
                if (
                    first := owners.setdefault(member.sha256, member.labels.speaker)
                ) != member.labels.speaker:
                    self._doubles[first, member.labels.speaker] = None
                elif values[0] >= 1:
                    own = grouped[numbers[member.labels.speaker], int(session)]
                    own.setdefault(member.sha256, (member, Measures(*values)))
                else:
                    self.unusable.append(member.name)
            found = (
                MemberSession(*key, tuple(files.values())) for key, files in sorted(grouped.items())
            )
            return [sitting for sitting in found if sitting.net_s >= LEAST_SPEECH_S]

        self.known = sittings(population.known)
        self.questioned = sittings(population.questioned) if population.questioned else self.known

    def groups(self, sessions: int) -> list[tuple[MemberSession, ...]]:
        """So many sessions of a known speaker: each session in turn, with the next ones."""
        own: dict[int, list[MemberSession]] = defaultdict(list)
        for sitting in self.known:
            own[sitting.speaker].append(sitting)
        return [
            tuple((sittings * 2)[first : first + sessions])
            for sittings in own.values()
            for first in range(
                len(sittings) if len(sittings) > sessions else len(sittings) // sessions
            )
        ]

    def trial_key(
        self, rows: Sequence[MemberSession], columns: Sequence[tuple[MemberSession, ...]]
    ) -> TrialKey:
        """Pairs are within a sex, and no session meets itself."""
        ours = np.array([row.speaker for row in rows], np.int64)
        theirs = np.array([group[0].speaker for group in columns], np.int64)
        allowed = self._sexes[ours, None] == self._sexes[theirs]
        for row, column in zip(*np.nonzero(ours[:, None] == theirs), strict=True):
            allowed[row, column] = all(rows[row].session != own.session for own in columns[column])
        return TrialKey(ours, theirs, allowed)

    def paired_speakers(self, sessions: int) -> int:
        return self.trial_key(self.questioned, self.groups(sessions)).paired_speakers

    def require_enough(self, paired: int) -> None:
        if paired < LEAST_SPEAKERS:
            raise Refusal(
                f"The reference population has {count(paired, 'speaker')} with enough speech in "
                f"two separate recording sessions, and a likelihood ratio needs {LEAST_SPEAKERS}."
            )

    def flags(self, paired: int) -> list[str]:
        found = [
            f"{first} and {second} of the population seem to be one speaker: they have the same "
            "file, which was used once."
            for first, second in self._doubles
        ]
        if paired < ADVISED_SPEAKERS:
            found.append(
                f"A validation rests on {paired} speakers with enough sessions, and "
                f"{ADVISED_SPEAKERS} are advised."
            )
        if self.unusable:
            names = listed(list(dict.fromkeys(self.unusable)))
            found.append(
                "Left out of the population, as unreadable, without a voice, or with channels "
                f"that differ: {names}."
            )
        return found


def require_speakers(population: Population) -> None:
    """What can be told before any audio is read."""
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
            "and sex, or confirm that all have one sex (under Sex, or with --sex)."
        )
