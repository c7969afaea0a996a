"""Controls: other people in the case's conditions, whose scores show how the population fits."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from forensic_gui.base.arrays import Floats, Mask
from forensic_gui.base.progress import unreported
from forensic_gui.base.words import listed
from forensic_gui.case.contents import Role
from forensic_gui.case.population import SEXES, Controls, Member
from forensic_gui.engine.arrays import StoredArray
from forensic_gui.features.likelihood.case_scores import CaseScores, Placed
from forensic_gui.features.likelihood.case_side import CaseSide
from forensic_gui.features.likelihood.cohort import (
    Cohort,
    MemberSession,
    mostly_copies,
    questioned_copies,
    survey,
)
from forensic_gui.features.likelihood.matching import how_controls_differ
from forensic_gui.features.likelihood.results import ControlScore, ControlTest, TrialSide
from forensic_gui.features.likelihood.standing import shares_audio
from forensic_gui.features.likelihood.validation import CrossValidation
from forensic_gui.features.populations.population_speech import PopulationSpeech
from forensic_gui.features.quality.sex import may_be_of_sex
from forensic_gui.inference.misfit import measured_rise
from forensic_gui.methods.method import LEAST_SPEECH_S, Voice, keys
from forensic_gui.options.condition import Condition

LEAST_CONTROLS = 5
"""In each condition. With fewer, the rise is too uncertain to stand in for the allowance."""


def covers_both_conditions(sets: int, *, same_conditions: bool) -> bool:
    """One set of controls serves for both parties only on the examiner's word."""
    return sets == 2 or (sets == 1 and same_conditions)


class _Control(NamedTuple):
    """One person's first usable session in one condition."""

    name: str
    session: MemberSession


class ControlPanel:
    """The controls of one sex, one session each, scored under one validation.

    A control who seems to be a party stays, since dropping high scorers would work against the
    suspect. Only shared audio, membership of the population or the examiner's decision removes one.
    """

    def __init__(
        self, controls: Controls, speech: PopulationSpeech, validation: CrossValidation
    ) -> None:
        self._controls, self._speech, self._validation = controls, speech, validation
        design = validation.design
        surveyed = speech.array(
            f"controls {controls.digest}", lambda: survey(controls.members, speech, unreported)
        )
        # One set stands on both sides, whichever condition it was recorded in.
        cohort = Cohort(
            controls.known or controls.questioned,
            () if controls.one_set else controls.questioned,
            surveyed.values.astype(float),
        )
        questioned, known = (
            _one_each(own, cohort.names) for own in (cohort.questioned, cohort.known)
        )
        self._passed_over = _passed_over(controls.speakers, questioned + known, design.sex)
        self._sides: dict[Role, list[_Control]] = {
            "questioned": [own for own in questioned if own.name not in self._passed_over],
            "suspect": [own for own in known if own.name not in self._passed_over],
        }
        self._name = f"controls {controls.digest} {design.sex} {validation.cross_fit.name}"
        self.arrays: tuple[StoredArray, ...] = (surveyed,)
        self._among: Floats = np.zeros((0, 0))
        self._members: set[str] = set()
        self._copied = False
        if not controls.one_set:
            copies = speech.array(
                f"controls {controls.digest} copies", lambda: questioned_copies(controls, speech)
            )
            self.arrays += (copies,)
            self._copied = mostly_copies(copies)
        if all(self._sides.values()):
            among = speech.array(f"{self._name} among themselves", self._scores_among)
            members = speech.array(f"{self._name} members", self._seem_members)
            self.arrays += (among, members)
            self._among = among.values.astype(float)
            self._members = {c.name for c in compress(self._everyone, members.values)}

    @property
    def _everyone(self) -> list[_Control]:
        return self._sides["questioned"] + self._sides["suspect"]

    def against(self, side: CaseSide, pieces: Sequence[Voice]) -> StoredArray:
        """[2, controls]: one party's score against each control, and whether they share audio.

        There is a score only for the controls in the other party's condition.
        """
        role = side.person.speaker.role

        def make() -> Floats:
            table = np.full((2, len(self._everyone)), np.nan)
            table[1] = [
                any(shares_audio(side.person.voice, _members_of(control), self._speech))
                for control in self._everyone
            ]
            first_known = len(self._sides["questioned"])
            if not all(self._sides.values()):
                return table
            if role == "questioned":
                scores = CaseScores(self._validation, [pieces], self._voices("suspect"), unreported)
                table[0, first_known:] = scores.table()[0]
            else:
                rows = self._voices("questioned")
                scores = CaseScores(self._validation, rows, [pieces], unreported)
                table[0, :first_known] = scores.table()[:, 0]
            return table

        return self._speech.array(f"{self._name} {role} {[keys(own) for own in pieces]}", make)

    def test(
        self, questioned: CaseSide, known: CaseSide, scores: tuple[StoredArray, StoredArray]
    ) -> ControlTest:
        """What the controls say of one comparison. `scores` is from `against`, for each side."""
        (against_questioned, copies_questioned), (against_suspect, copies_known) = (
            array.values.astype(float) for array in scores
        )
        left_out = self._left_out()
        for party, copies in ((questioned, copies_questioned), (known, copies_known)):
            for control in compress(self._everyone, copies):
                left_out[control.name] = f"not used: shares audio with {party.name}"
        names = self._names
        scored = np.isfinite(against_questioned) | np.isfinite(against_suspect)
        used = scored & ~np.isin(names, list(left_out))
        for name in set(names.tolist()) - set(names[used].tolist()):
            left_out.setdefault(name, "not used: could not be scored in both conditions")
        pairs, means = self._pairs(used), self._validation.means

        rise, doubles = None, np.zeros_like(pairs)
        if pairs.any():
            by_party = [
                float(np.nanmean(own[used])) for own in (against_questioned, against_suspect)
            ]
            rise = measured_rise(float(self._among[pairs].mean()), by_party[0], by_party[1], means)
            # Doubles raise the controls' scores among themselves, so only the parties set this bar.
            rise_by_parties = max(float(np.mean(by_party)) - means.different, 0)
            doubles = pairs & (self._among >= self._validation.convincing_score + rise_by_parties)
        suspicious_from = self._validation.convincing_score + (rise or 0)
        person_of = self._people(doubles)

        def listed_control(name: str) -> ControlScore:
            own = [
                _only_score(each[names == name]) for each in (against_questioned, against_suspect)
            ]
            if name in left_out:
                return ControlScore(name, own[0], own[1], used=False, note=left_out[name])
            alike = [
                party.name
                for party, score in zip((questioned, known), own, strict=True)
                if score is not None and score >= suspicious_from
            ]
            if others := sorted(person_of[name] - {name}):
                alike.append(f"the same person as {listed(others, 4)} among the controls")
            note = f"seems to be {listed(alike)}" if alike else ""
            return ControlScore(name, own[0], own[1], used=True, note=note)

        fewest = min(
            len({person_of[control.name] for control in compress(side, own)})
            for side, own in zip(self._sides.values(), self._by_side(used), strict=True)
        )
        return ControlTest(
            tuple(map(listed_control, self._controls.speakers)),
            rise,
            tuple(self._shortcomings(questioned, known, fewest)),
        )

    def rise_among_themselves(self) -> float | None:
        """The half of the rise that needs no case, if two of them could be scored."""
        pairs = self._pairs(~np.isin(self._names, list(self._left_out())))
        if not pairs.any():
            return None
        return float(self._among[pairs].mean()) - self._validation.means.different

    @cached_property
    def _names(self) -> np.ndarray:
        return np.array([control.name for control in self._everyone], str)

    def _by_side(self, values: np.ndarray) -> list[np.ndarray]:
        """One value for each of everyone, as the questioned side's and the suspect's."""
        return np.split(values, [len(self._sides["questioned"])])

    def _left_out(self) -> dict[str, str]:
        """Why some controls are used in no comparison, by name."""
        members = dict.fromkeys(self._members, "not used: seems to be a member of the population")
        decided = {
            own.speaker: f"left out by the examiner: “{own.reason}”"
            for own in self._controls.left_out
        }
        return self._passed_over | decided | members

    def _pairs(self, used: Mask) -> Mask:
        """[questioned side, suspect's]: the pairs of used controls that have different names."""
        row_names, column_names = self._by_side(self._names)
        different = np.outer(*self._by_side(used)) & (row_names[:, None] != column_names)
        if different.any():  # otherwise nobody was scored
            different &= np.isfinite(self._among)
        return np.asarray(different)

    def _people(self, doubles: Mask) -> dict[str, frozenset[str]]:
        """For each name, all the names that its person seems to have."""
        row_names, column_names = (own.tolist() for own in self._by_side(self._names))
        person_of = {name: frozenset([name]) for name in row_names + column_names}
        for row, column in np.argwhere(doubles).tolist():
            person = person_of[row_names[row]] | person_of[column_names[column]]
            person_of |= dict.fromkeys(person, person)
        return person_of

    def _shortcomings(self, questioned: CaseSide, known: CaseSide, fewest: int) -> Iterator[str]:
        people, controls = SEXES[self._validation.design.sex], self._controls
        if fewest < LEAST_CONTROLS:
            yield (
                f"A test of the population needs {LEAST_CONTROLS} different {people} as controls "
                f"in each of the two conditions, and one condition has only {fewest} to count."
            )
        sets = 1 if controls.one_set else 2
        if not covers_both_conditions(sets, same_conditions=controls.same_conditions):
            yield (
                "One set of controls stands for both conditions, and the examiner has not stated "
                "that the two are the same."
            )
        if self._copied and not controls.same_conditions:
            yield (
                "The controls in the questioned condition are re-encoded copies of the others, so "
                "they were not recorded in that condition."
            )
        for party in (questioned, known):
            role = party.person.speaker.role
            sessions = [control.session for control in self._sides[role]]
            if ways := list(how_controls_differ(sessions, party.measures, self._validated(role))):
                yield (
                    f"The controls for {party.recording.name} were not recorded as it was: "
                    f"{listed(ways)}."
                )

    def _validated(self, role: Role) -> TrialSide:
        design = self._validation.design
        return design.questioned if role == "questioned" else design.known

    def _voices(self, role: Role) -> list[list[Voice]]:
        """Each control in one piece, no longer than the validation's recordings on that side."""
        as_recorded = replace(self._validated(role), simulated=Condition())
        return [[own.session.voice(self._speech, as_recorded)] for own in self._sides[role]]

    @cached_property
    def _own_scores(self) -> CaseScores:
        sides = self._voices("questioned"), self._voices("suspect")
        return CaseScores(self._validation, *sides, unreported)

    def _scores_among(self) -> Floats:
        return self._own_scores.table()

    def _seem_members(self) -> list[bool]:
        scores, names = self._own_scores, self._validation.cohort.names

        def seems_member(control: _Control, placed: Placed) -> bool:
            nearest = {names[number] for number in scores.nearest_speakers(placed)}
            members = [own for own in self._speech.members if own.labels.speaker in nearest]
            voice = [self._speech.speech(member) for member in _members_of(control)]
            return bool(scores.convincing_speakers(placed)) or any(
                shares_audio(voice, members, self._speech)
            )

        places = scores.questioned + scores.known
        return list(map(seems_member, self._everyone, places, strict=True))


def _one_each(sessions: Sequence[MemberSession], names: list[str]) -> list[_Control]:
    first: dict[int, MemberSession] = {}
    for session in sessions:
        first.setdefault(session.speaker, session)
    return [_Control(names[speaker], session) for speaker, session in first.items()]


def _passed_over(names: Sequence[str], usable: Sequence[_Control], sex: str) -> dict[str, str]:
    """Why some controls cannot be scored, by name. The voice tells the sex where no table does.

    People of the other sex score low against the parties, which would hide the rise.
    """
    reasons = dict.fromkeys(
        set(names) - {control.name for control in usable},
        f"not used: has no readable recording with {LEAST_SPEECH_S:g} s of speech",
    )
    for name, session in usable:
        pitch_hz = session.measures.pitch_hz
        if session.sex and session.sex != sex:
            reasons[name] = "not used: of the other sex, by the table"
        elif not session.sex and not may_be_of_sex(pitch_hz, sex):
            reasons[name] = (
                f"not used: no table gives the sex, and a median pitch of {pitch_hz:.0f} Hz is "
                f"unusual for {SEXES[sex]}"
            )
    return reasons


def _members_of(control: _Control) -> list[Member]:
    return [file.member for file in control.session.files]


def _only_score(scores: Floats) -> float | None:
    """A control has one place for each condition, and a score in at most one of them."""
    finite = scores[np.isfinite(scores)]
    return float(finite[0]) if len(finite) else None
