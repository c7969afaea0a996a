"""Each comparison's likelihood ratio. It depends on its two voices and the population alone."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from forensic_gui.base.arrays import Floats, Indices
from forensic_gui.base.condition import Condition
from forensic_gui.base.errors import Refusal, Unavailable
from forensic_gui.base.progress import Progress, part, steps, unreported
from forensic_gui.base.settings import Settings
from forensic_gui.base.threads import spread
from forensic_gui.case.contents import Recording
from forensic_gui.case.population import Population
from forensic_gui.casework.comparing.cautions import cautions
from forensic_gui.casework.comparing.ranking import Person, speech_shortage
from forensic_gui.casework.comparing.scorer import Scorer, relevant
from forensic_gui.casework.evidence.cohort import (
    LEAST_SPEAKERS,
    MOST_SESSIONS,
    Cohort,
    require_speakers,
    survey,
)
from forensic_gui.casework.evidence.matching import Party, Usual
from forensic_gui.casework.evidence.outcomes import Design, Strength
from forensic_gui.casework.evidence.validating import Validated
from forensic_gui.dsp import copies
from forensic_gui.inference.backend import Choice
from forensic_gui.inference.normalisation import Spread
from forensic_gui.methods.method import Voice, keys

_FATAL = ("same audio", "same recording", "unfit")
_OUTSIDE_DEVIATIONS = 3.5
_NEAREST = 3
SIMULATED = "The case's conditions were simulated, and a simulation cannot validate itself."
TOO_ALIKE = (
    "The score is far above every same-speaker score of the validation. The two recordings may "
    "share audio, or come from one occasion."
)
NOT_REAL = "No real recordings in the questioned condition were given to validate it."


@dataclass(frozen=True)
class _Standing:
    """How one party stands towards the population."""

    problem: str | None
    indicative: tuple[str, ...]
    flags: tuple[str, ...]


class Assessor:
    def __init__(
        self,
        scorer: Scorer,
        population: Population,
        settings: Settings,
        progress: Progress = unreported,
    ) -> None:
        """Refuses a population that can give no likelihood ratio."""
        assert scorer.reference is not None
        require_speakers(population)
        self.population, self._scorer, self._settings = population, scorer, settings
        self._reference = reference = scorer.reference
        surveyed = scorer.array("members", lambda: survey(population, reference, progress))
        self.cohort = reference.memo("cohort", lambda: Cohort(population, surveyed))
        self._paired = reference.memo(
            "paired", lambda: [self.cohort.paired_speakers(n + 1) for n in range(MOST_SESSIONS)]
        )
        self.cohort.require_enough(self._paired[0])

    @cached_property
    def usual(self) -> tuple[Usual, Usual]:
        """The questioned side, and the known."""
        real = bool(self.population.questioned)
        return Usual(self.cohort.questioned, trusted=real), Usual(self.cohort.known, trusted=True)

    def design(self, questioned: Party, known: Party) -> Design:
        feasible = sum(paired >= LEAST_SPEAKERS for paired in self._paired)
        return Design(
            self.population.method,
            self.usual[0].side(questioned),
            self.usual[1].side(known),
            min(len(known.sessions), feasible),
            int(min(side.top_hz for side in (questioned.measures, known.measures, *self.usual))),
            bool(self.population.questioned),
        )

    def validated(self, design: Design, progress: Progress = unreported) -> Validated:
        scorer, settings = self._scorer, self._settings
        found = self._reference.memo(
            (
                design,
                relevant(design.method, settings),
                scorer.context(settings, design.method).model,
            ),
            lambda: Validated(scorer, self.cohort, design, settings, progress),
        )
        scorer.note(found.arrays)
        return found

    def strengths(
        self, questioned: Sequence[Person], known: Sequence[Person], progress: Progress = unreported
    ) -> list[list[Strength]]:
        people = [*questioned, *known]
        parties = spread(lambda person: self._obstacle(person) or Party.of(person), people)
        table = [[Strength()] * len(known) for _ in questioned]
        designs: dict[Design, list[tuple[int, int]]] = defaultdict(list)

        def plan(row: int) -> list[Design | str]:
            return [self._plan(parties[row], other) for other in parties[len(questioned) :]]

        for row, plans in enumerate(spread(plan, range(len(questioned)), part(progress, 0, 0.05))):
            for column, found in enumerate(plans):
                if isinstance(found, str):
                    table[row][column] = Strength(found)
                else:
                    designs[found].append((row, len(questioned) + column))
        ready = {n: party for n, party in enumerate(parties) if isinstance(party, Party)}
        for design, report in steps(list(designs), part(progress, 0.05, 1)):
            for (row, column), strength in self._attempt(
                design, designs[design], ready, report
            ).items():
                table[row][column - len(questioned)] = strength
        return table

    def _attempt(
        self,
        design: Design,
        pairs: list[tuple[int, int]],
        parties: dict[int, Party],
        progress: Progress,
    ) -> dict[tuple[int, int], Strength]:
        ours, theirs = ({n: parties[n] for n in side} for side in zip(*pairs, strict=True))
        try:
            validated = self.validated(design, part(progress, 0, 0.8))
            found = self._assess(validated, ours, theirs, part(progress, 0.8, 1))
        except Unavailable as cause:
            if len(pairs) > 1 and not self._reference.has_audio:  # the case may hold what some need
                each = (self._attempt(design, [pair], parties, progress) for pair in pairs)
                return {pair: strength for own in each for pair, strength in own.items()}
            self._scorer.missing[str(cause)] = None
            return dict.fromkeys(pairs, Strength(str(cause)))
        except Refusal as cause:
            return dict.fromkeys(pairs, Strength(str(cause)))
        return {pair: found[pair] for pair in pairs}

    def _obstacle(self, person: Person) -> str | None:
        return speech_shortage(person) or held_by(self.population, [r for r, _ in person.parts])

    def _plan(self, questioned: Party | str, known: Party | str) -> Design | str:
        if isinstance(questioned, str) or isinstance(known, str):
            return questioned if isinstance(questioned, str) else str(known)
        pairs = ((one, other) for one in questioned.person.parts for other in known.person.parts)
        fatal = (c.text for pair in pairs for c in cautions(*pair) if c.kind in _FATAL)
        return next(fatal, None) or self.design(questioned, known)

    def _assess(
        self,
        validated: Validated,
        questioned: dict[int, Party],
        known: dict[int, Party],
        progress: Progress,
    ) -> dict[tuple[int, int], Strength]:
        design, roster = validated.design, validated.roster
        performance, validation = validated.validation.performance, validated.validation
        if not performance.passed:
            problem = (
                "The method failed its validation in these conditions: the upper 95% limit of "
                f"Cllr is {performance.cllr.high:.2f}, and must stay below 1."
            )
            return {
                (q, k): Strength(problem, validation=validation) for q in questioned for k in known
            }
        ours = {n: party.pieces(design.questioned, 1) for n, party in questioned.items()}
        theirs = {n: party.pieces(design.known, design.sessions) for n, party in known.items()}
        voices = [[voice for own in side.values() for voice in own] for side in (ours, theirs)]
        backend = validated.extended(self._scorer, voices[0], voices[1], progress)
        fitted = roster.everyone
        rows, columns = _places(ours, len(fitted.rows)), _places(theirs, len(fitted.columns))
        every = Choice(
            np.arange(len(fitted.rows) + len(voices[0])),
            np.arange(len(fitted.columns) + len(voices[1])),
        )
        scores = backend.scores(fitted, roster.same, every)
        likeness = backend.likeness(every).copy()
        others = np.where(roster.questioned[:, None] == roster.known, -np.inf, fitted.of(likeness))

        def standing(party: Party, places: Indices, side: int) -> _Standing:
            alike, usual = (table.T if side else table for table in (likeness, others))
            speakers = roster.questioned if side else roster.known
            own = alike[places, : usual.shape[1]]
            by_likeness = speakers[np.argsort(-own.mean(axis=0))].tolist()
            nearest = list(dict.fromkeys(by_likeness))[:_NEAREST]
            against = {
                self.cohort.names[n]: validated.against(backend, places, side, n) for n in nearest
            }
            return self._standing(
                party, side, validated, against, _nearness(own, Spread.of(usual).mean)
            )

        standings = {n: standing(party, rows[n], 0) for n, party in questioned.items()}
        standings |= {n: standing(party, columns[n], 1) for n, party in known.items()}
        reasons = (SIMULATED,) if design.simulated else () if design.real else (NOT_REAL,)

        def strength(q: int, k: int) -> Strength:
            one, other = standings[q], standings[k]
            own = scores[np.ix_(rows[q], columns[k])]
            if one.problem or other.problem or not np.isfinite(own).any():
                return Strength(
                    one.problem or other.problem or "The method found too little speech."
                )
            score = float(own[np.isfinite(own)].mean())
            raw = float(performance.calibration(np.array(score)))
            bounded = float(np.clip(raw, *performance.bounds))
            indicative = (
                *reasons,
                *one.indicative,
                *other.indicative,
                *[TOO_ALIKE] * (score > validated.highest),
            )
            return Strength(
                None, bounded, raw, score, indicative, one.flags + other.flags, validation
            )

        return {(q, k): strength(q, k) for q in questioned for k in known}

    def _standing(
        self,
        party: Party,
        side: int,
        validated: Validated,
        against: dict[str, Floats],
        nearness: float,
    ) -> _Standing:
        name, convincing = party.person.speaker.name, validated.convincing
        indicative = list(self.usual[side].unmatched(party))
        if nearness < -_OUTSIDE_DEVIATIONS:
            indicative.append(
                f"{name} lies outside the population: that voice or recording is less like its "
                "speakers than they are like one another."
            )
        flags = [
            f"{name} seems to be the population's speaker {speaker}, who should not be in it."
            for speaker, scores in against.items()
            if np.median(scores) >= convincing
        ]
        problem = next(self._copies(party, list(against)), None)
        return _Standing(problem, tuple(indicative), (*flags, *self.usual[side].flags(party)))

    def _copies(self, party: Party, speakers: list[str]) -> Iterator[str]:
        """A trimmed or re-encoded copy has another hash, but the same voice."""
        members = [m for m in self.population.members if m.labels.speaker in speakers]

        def shared() -> list[bool]:
            traces = [speech.trace() for speech in party.person.voice]
            speeches = (self._reference.speech(member, Condition(), None) for member in members)
            return [any(copies.share_audio(own.trace(), t) for t in traces) for own in speeches]

        if members:
            found = self._scorer.array(
                f"copies {keys(party.person.voice)} {sorted(speakers)}", shared
            )
            for index in np.flatnonzero(found):
                yield _holds(members[index].name, party.person.files)


def held_by(population: Population, recordings: Sequence[Recording]) -> str | None:
    names = {member.sha256: member.name for member in population.members}
    found = (_holds(names[h], r.name) for r in recordings for h in r.originals if h in names)
    return next(found, None)


def _holds(member: str, recording: str) -> str:
    return (
        f"The reference population holds a recording of the case: its {member} has the audio of "
        f"{recording}. Move that speaker out of its folders, and choose the population again."
    )


def _places(pieces: dict[int, list[Voice]], first: int) -> dict[int, Indices]:
    ends = first + np.cumsum([len(own) for own in pieces.values()])
    return {
        n: np.arange(end - len(own), end)
        for (n, own), end in zip(pieces.items(), ends, strict=True)
    }


def _nearness(likeness: Floats, usual: Floats) -> float:
    """How like the population a voice is, in standard deviations of how like it its members are."""
    return float((Spread.of(likeness).mean.mean() - usual.mean()) / (usual.std() or 1))
