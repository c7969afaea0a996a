"""Controls: other people in the case's conditions, whose scores show how the population fits."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from forensic_gui.base.arrays import Floats
from forensic_gui.base.progress import unreported
from forensic_gui.base.words import listed
from forensic_gui.case.contents import Role
from forensic_gui.case.population import SEXES, Controls, Member
from forensic_gui.engine.arrays import StoredArray
from forensic_gui.features.likelihood.case_scores import CaseScores, Placed
from forensic_gui.features.likelihood.case_side import CaseSide
from forensic_gui.features.likelihood.cohort import Cohort, MemberSession, survey
from forensic_gui.features.likelihood.results import ControlScore, ControlTest
from forensic_gui.features.likelihood.standing import shares_audio
from forensic_gui.features.likelihood.validation import CrossValidation
from forensic_gui.features.populations.population_speech import PopulationSpeech
from forensic_gui.features.quality.sex import judged_sex
from forensic_gui.inference.misfit import measured_rise
from forensic_gui.methods.method import Voice, keys
from forensic_gui.options.condition import Condition

LEAST_CONTROLS = 5
"""In each condition. With fewer, the rise is too uncertain to stand in for the allowance."""


class _Control(NamedTuple):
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
        self._sides: dict[Role, list[_Control]] = {
            "questioned": _one_each(cohort.questioned, cohort.names, design.sex),
            "suspect": _one_each(cohort.known, cohort.names, design.sex),
        }
        self._name = f"controls {controls.digest} {design.sex} {validation.cross_fit.name}"
        self.arrays: tuple[StoredArray, ...] = (surveyed,)
        self._among: Floats = np.zeros((0, 0))
        self._members: set[str] = set()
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
        left_out = {
            own.speaker: f"left out by the examiner: “{own.reason}”"
            for own in self._controls.left_out
        }
        left_out |= dict.fromkeys(self._members, "not used: seems to be a member of the population")
        for party, copies in ((questioned, copies_questioned), (known, copies_known)):
            for control in compress(self._everyone, copies):
                left_out[control.name] = f"not used: shares audio with {party.name}"
        names = np.array([control.name for control in self._everyone], str)
        scored = np.isfinite(against_questioned) | np.isfinite(against_suspect)
        used = scored & ~np.isin(names, list(left_out))
        rows, columns = np.split(used, [len(self._sides["questioned"])])
        row_names, column_names = np.split(names, [len(rows)])
        different_people = np.outer(rows, columns) & (row_names[:, None] != column_names)

        rise = None
        if different_people.any():
            rise = measured_rise(
                float(self._among[different_people].mean()),
                float(np.nanmean(against_questioned[used])),
                float(np.nanmean(against_suspect[used])),
                self._validation.means,
            )
        suspicious_from = self._validation.convincing_score + (rise or 0)

        def listed_control(name: str) -> ControlScore:
            own = [
                _only_score(each[names == name]) for each in (against_questioned, against_suspect)
            ]
            alike = [
                party.name
                for party, score in zip((questioned, known), own, strict=True)
                if score is not None and score >= suspicious_from
            ]
            note = left_out.get(name) or (f"seems to be {listed(alike)}" if alike else "")
            return ControlScore(name, own[0], own[1], used=name not in left_out, note=note)

        fewest = int(min(rows.sum(), columns.sum()))
        return ControlTest(
            tuple(map(listed_control, sorted(set(names.tolist())))),
            rise,
            tuple(self._shortcomings(questioned, known, fewest)),
        )

    def _shortcomings(self, questioned: CaseSide, known: CaseSide, fewest: int) -> Iterator[str]:
        people = SEXES[self._validation.design.sex]
        if fewest < LEAST_CONTROLS:
            yield (
                f"A test of the population needs {LEAST_CONTROLS} {people} as controls in each of "
                f"the two conditions, and only {fewest} could be used in one."
            )
        if self._controls.one_set and not self._controls.same_conditions:
            yield (
                "One set of controls stands for both conditions, and the examiner has not stated "
                "that the two are the same."
            )
        for party in (questioned, known):
            controls = self._sides[party.person.speaker.role]
            unlike = [c for c in controls if c.session.measures.top_hz != party.measures.top_hz]
            if 2 * len(unlike) > len(controls):
                yield (
                    f"The controls for {party.recording.name} were not recorded as it was: their "
                    "band differs."
                )

    def _voices(self, role: Role) -> list[list[Voice]]:
        """Each control in one piece, no longer than the validation's recordings on that side."""
        design = self._validation.design
        side = design.questioned if role == "questioned" else design.known
        as_recorded = replace(side, simulated=Condition())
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

        return list(map(seems_member, self._everyone, scores.questioned + scores.known))


def _one_each(sessions: Sequence[MemberSession], names: list[str], sex: str) -> list[_Control]:
    """The first usable session of each control of one sex. The voice tells where no table does."""
    first: dict[int, MemberSession] = {}
    for session in sessions:
        first.setdefault(session.speaker, session)
    return [
        _Control(names[speaker], session)
        for speaker, session in first.items()
        if (session.sex or judged_sex(session.measures.pitch_hz)) == sex
    ]


def _members_of(control: _Control) -> list[Member]:
    return [file.member for file in control.session.files]


def _only_score(scores: Floats) -> float | None:
    """A control has one place for each condition, and a score in at most one of them."""
    finite = scores[np.isfinite(scores)]
    return float(finite[0]) if len(finite) else None
