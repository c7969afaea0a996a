"""Each comparison's likelihood ratio. It depends on its two voices and the population alone."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from forensic_gui.base.arrays import Floats, Indices
from forensic_gui.base.errors import Refusal, Unavailable
from forensic_gui.base.progress import Progress, part, steps, unreported
from forensic_gui.base.threads import parallel_map
from forensic_gui.case.contents import Recording
from forensic_gui.case.population import Population
from forensic_gui.dsp import copies
from forensic_gui.features.likelihood.cohort import (
    LEAST_SPEAKERS,
    MOST_SESSIONS,
    Cohort,
    require_speakers,
    survey,
)
from forensic_gui.features.likelihood.matching import CaseSide, PopulationProfile
from forensic_gui.features.likelihood.results import LikelihoodRatio, TrialDesign
from forensic_gui.features.likelihood.validation import CrossValidation
from forensic_gui.features.quality.cautions import cautions
from forensic_gui.features.scoring.lineup import Lineup, Person, speech_shortage
from forensic_gui.features.scoring.scorer import Scorer, relevant
from forensic_gui.inference.backend import TrialSubset
from forensic_gui.inference.normalisation import CohortStats
from forensic_gui.methods.method import Voice, keys
from forensic_gui.options.condition import Condition
from forensic_gui.options.settings import Settings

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


class LrEstimator:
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
    def usual(self) -> tuple[PopulationProfile, PopulationProfile]:
        """The questioned side, and the known."""
        real = bool(self.population.questioned)
        return PopulationProfile(self.cohort.questioned, trusted=real), PopulationProfile(
            self.cohort.known, trusted=True
        )

    def design(self, questioned: CaseSide, known: CaseSide) -> TrialDesign:
        feasible = sum(paired >= LEAST_SPEAKERS for paired in self._paired)
        return TrialDesign(
            self.population.method,
            self.usual[0].side(questioned),
            self.usual[1].side(known),
            min(len(known.sessions), feasible),
            int(min(side.top_hz for side in (questioned.measures, known.measures, *self.usual))),
            bool(self.population.questioned),
        )

    def cross_validation(
        self, design: TrialDesign, progress: Progress = unreported
    ) -> CrossValidation:
        scorer, settings = self._scorer, self._settings
        found = self._reference.memo(
            (
                design,
                relevant(design.method, settings),
                scorer.context(settings, design.method).model,
            ),
            lambda: CrossValidation(scorer, self.cohort, design, settings, progress),
        )
        scorer.note(found.arrays)
        return found

    def likelihood_ratios(
        self, questioned: Sequence[Person], known: Sequence[Person], progress: Progress = unreported
    ) -> list[list[LikelihoodRatio]]:
        people = [*questioned, *known]
        parties = parallel_map(lambda person: self._obstacle(person) or CaseSide.of(person), people)
        table = [[LikelihoodRatio()] * len(known) for _ in questioned]
        designs: dict[TrialDesign, list[tuple[int, int]]] = defaultdict(list)

        def plan(row: int) -> list[TrialDesign | str]:
            return [self._plan(parties[row], other) for other in parties[len(questioned) :]]

        for row, plans in enumerate(
            parallel_map(plan, range(len(questioned)), part(progress, 0, 0.05))
        ):
            for column, found in enumerate(plans):
                if isinstance(found, str):
                    table[row][column] = LikelihoodRatio(found)
                else:
                    designs[found].append((row, len(questioned) + column))
        ready = {n: party for n, party in enumerate(parties) if isinstance(party, CaseSide)}
        for design, report in steps(list(designs), part(progress, 0.05, 1)):
            for (row, column), lr in self._attempt(design, designs[design], ready, report).items():
                table[row][column - len(questioned)] = lr
        return table

    def _attempt(
        self,
        design: TrialDesign,
        pairs: list[tuple[int, int]],
        parties: dict[int, CaseSide],
        progress: Progress,
    ) -> dict[tuple[int, int], LikelihoodRatio]:
        ours, theirs = ({n: parties[n] for n in side} for side in zip(*pairs, strict=True))
        try:
            cross_validation = self.cross_validation(design, part(progress, 0, 0.8))
            found = self._assess(cross_validation, ours, theirs, part(progress, 0.8, 1))
        except Unavailable as cause:
            if len(pairs) > 1 and not self._reference.has_audio:  # the case may hold what some need
                each = (self._attempt(design, [pair], parties, progress) for pair in pairs)
                return {pair: lr for own in each for pair, lr in own.items()}
            self._scorer.missing[str(cause)] = None
            return dict.fromkeys(pairs, LikelihoodRatio(str(cause)))
        except Refusal as cause:
            return dict.fromkeys(pairs, LikelihoodRatio(str(cause)))
        return {pair: found[pair] for pair in pairs}

    def _obstacle(self, person: Person) -> str | None:
        return speech_shortage(person) or held_by(self.population, [r for r, _ in person.parts])

    def _plan(self, questioned: CaseSide | str, known: CaseSide | str) -> TrialDesign | str:
        if isinstance(questioned, str) or isinstance(known, str):
            return questioned if isinstance(questioned, str) else str(known)
        pairs = ((one, other) for one in questioned.person.parts for other in known.person.parts)
        fatal = (c.text for pair in pairs for c in cautions(*pair) if c.kind in _FATAL)
        return next(fatal, None) or self.design(questioned, known)

    def _assess(
        self,
        cross_validation: CrossValidation,
        questioned: dict[int, CaseSide],
        known: dict[int, CaseSide],
        progress: Progress,
    ) -> dict[tuple[int, int], LikelihoodRatio]:
        design, trial_key = cross_validation.design, cross_validation.trial_key
        performance, validation = (
            cross_validation.validation.performance,
            cross_validation.validation,
        )
        if not performance.passed:
            problem = (
                "The method failed its validation in these conditions: the upper 95% limit of "
                f"Cllr is {performance.cllr.high:.2f}, and must stay below 1."
            )
            return {
                (q, k): LikelihoodRatio(problem, validation=validation)
                for q in questioned
                for k in known
            }
        ours = {n: party.pieces(design.questioned, 1) for n, party in questioned.items()}
        theirs = {n: party.pieces(design.known, design.sessions) for n, party in known.items()}
        voices = [[voice for own in side.values() for voice in own] for side in (ours, theirs)]
        backend = cross_validation.extended(self._scorer, voices[0], voices[1], progress)
        fitted = trial_key.everyone
        rows, columns = _places(ours, len(fitted.rows)), _places(theirs, len(fitted.columns))
        every = TrialSubset(
            np.arange(len(fitted.rows) + len(voices[0])),
            np.arange(len(fitted.columns) + len(voices[1])),
        )
        scores = backend.scores(fitted, trial_key.same, every)
        likeness = backend.likeness(every).copy()
        others = np.where(
            trial_key.questioned[:, None] == trial_key.known, -np.inf, fitted.of(likeness)
        )

        def standing(party: CaseSide, places: Indices, side: int) -> _Standing:
            alike, usual = (table.T if side else table for table in (likeness, others))
            speakers = trial_key.questioned if side else trial_key.known
            own = alike[places, : usual.shape[1]]
            by_likeness = speakers[np.argsort(-own.mean(axis=0))].tolist()
            nearest = list(dict.fromkeys(by_likeness))[:_NEAREST]
            against = {
                self.cohort.names[n]: cross_validation.against(backend, places, side, n)
                for n in nearest
            }
            return self._standing(
                party, side, cross_validation, against, _nearness(own, CohortStats.of(usual).mean)
            )

        standings = {n: standing(party, rows[n], 0) for n, party in questioned.items()}
        standings |= {n: standing(party, columns[n], 1) for n, party in known.items()}
        reasons = (SIMULATED,) if design.simulated else () if design.real else (NOT_REAL,)

        def lr(q: int, k: int) -> LikelihoodRatio:
            one, other = standings[q], standings[k]
            own = scores[np.ix_(rows[q], columns[k])]
            if one.problem or other.problem or not np.isfinite(own).any():
                return LikelihoodRatio(
                    one.problem or other.problem or "The method found too little speech."
                )
            score = float(own[np.isfinite(own)].mean())
            raw = float(performance.calibration(np.array(score)))
            bounded = float(np.clip(raw, *performance.bounds))
            indicative = (
                *reasons,
                *one.indicative,
                *other.indicative,
                *[TOO_ALIKE] * (score > cross_validation.highest),
            )
            return LikelihoodRatio(
                None, bounded, raw, score, indicative, one.flags + other.flags, validation
            )

        return {(q, k): lr(q, k) for q in questioned for k in known}

    def _standing(
        self,
        party: CaseSide,
        side: int,
        cross_validation: CrossValidation,
        against: dict[str, Floats],
        nearness: float,
    ) -> _Standing:
        name, convincing = party.person.speaker.name, cross_validation.convincing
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

    def _copies(self, party: CaseSide, speakers: list[str]) -> Iterator[str]:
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
    return float((CohortStats.of(likeness).mean.mean() - usual.mean()) / (usual.std() or 1))


def estimator_for(lineup: Lineup, progress: Progress = unreported) -> LrEstimator:
    if lineup.population is None:
        raise Refusal("The case has no reference population.")
    return LrEstimator(lineup.scorer, lineup.population, lineup.settings, progress)


def likelihood_ratios(
    lineup: Lineup, questioned: Sequence[Person], known: Sequence[Person], progress: Progress
) -> Sequence[Sequence[LikelihoodRatio | None]]:
    if lineup.population is None:
        return [[None] * len(known)] * len(questioned)
    try:
        estimator = estimator_for(lineup, part(progress, 0, 0.1))
        return estimator.likelihood_ratios(questioned, known, part(progress, 0.1, 1))
    except Refusal as cause:
        if isinstance(cause, Unavailable):
            lineup.scorer.missing[str(cause)] = None
        return [[LikelihoodRatio(str(cause))] * len(known)] * len(questioned)
