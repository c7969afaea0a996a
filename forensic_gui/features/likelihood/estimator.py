"""Each comparison's likelihood ratio. It depends on its two voices and the population alone.

The steps, for one questioned voice and one suspect:

1. `LrEstimator.design` matches the population to both sides (`matching`).
2. `CrossValidation` scores the population's trials under that design, and calibrates on them.
3. `CaseScores` scores the two voices by the same back end.
4. `standing` checks each side against the population.
5. `_likelihood_ratio` calibrates the score, and bounds it.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from forensic_gui.base.errors import Refusal, Unavailable
from forensic_gui.base.progress import Progress, part, steps, unreported
from forensic_gui.base.threads import parallel_map
from forensic_gui.case.contents import Role
from forensic_gui.case.population import Population
from forensic_gui.features.likelihood.array_names import method_name
from forensic_gui.features.likelihood.case_scores import CaseScores, Placed
from forensic_gui.features.likelihood.case_side import CaseSide
from forensic_gui.features.likelihood.cohort import (
    LEAST_SPEAKERS,
    Cohort,
    require_enough,
    require_speakers,
    survey,
)
from forensic_gui.features.likelihood.matching import PopulationProfile
from forensic_gui.features.likelihood.results import LikelihoodRatio, TrialDesign
from forensic_gui.features.likelihood.standing import Standing, held_by, standing
from forensic_gui.features.likelihood.validation import CrossValidation
from forensic_gui.features.quality.cautions import cautions
from forensic_gui.features.scoring.lineup import Lineup, Person, speech_shortage
from forensic_gui.features.scoring.scorer import Scorer
from forensic_gui.options.settings import Settings

_CAUTIONS_THAT_FORBID = ("same audio", "same recording", "unfit")
_DESIGNS_REMEMBERED = 40

SIMULATED = "The case's conditions were simulated, and a simulation cannot validate itself."
TOO_ALIKE = (
    "The score is far above every same-speaker score of the validation. The two recordings may "
    "share audio, or come from one occasion."
)
NOT_REAL = "No real recordings in the questioned condition were given to validate it."

Pair = tuple[int, int]
"""The places of a questioned voice and of a known one, each in its own list."""


class LrEstimator:
    """What gives likelihood ratios by one method, against one population."""

    def __init__(
        self,
        scorer: Scorer,
        population: Population,
        settings: Settings,
        progress: Progress = unreported,
    ) -> None:
        """The first time, this reads all of the population's audio."""
        assert scorer.population is not None
        require_speakers(population)
        self.population, self._scorer, self._settings = population, scorer, settings
        self.speech = speech = scorer.population
        self._survey = speech.array("members", lambda: survey(population.members, speech, progress))
        self.cohort = speech.memo.get(
            "cohort", (), lambda: Cohort(population, self._survey.values.astype(float))
        )

    def require_enough_speakers(self) -> None:
        """Refuse a population in which too few have two sessions with enough speech."""
        require_enough(self.cohort.paired_speakers[1])

    @cached_property
    def profiles(self) -> dict[Role, PopulationProfile]:
        """What the population is like on the questioned side, and on the suspect's."""
        self.require_enough_speakers()
        has_questioned_set = bool(self.population.questioned)
        return {
            "questioned": PopulationProfile(
                self.cohort.questioned, said_to_match=has_questioned_set
            ),
            "suspect": PopulationProfile(self.cohort.known, said_to_match=True),
        }

    def design(self, questioned: CaseSide, known: CaseSide) -> TrialDesign:
        """The trials that resemble one comparison."""
        paired = self.cohort.paired_speakers
        most_sessions = sum(speakers >= LEAST_SPEAKERS for speakers in paired.values())
        tops_hz = [side.measures.top_hz for side in (questioned, known)]
        tops_hz += [profile.top_hz for profile in self.profiles.values()]
        return TrialDesign(
            self.population.method,
            self.profiles["questioned"].trial_side(questioned),
            self.profiles["suspect"].trial_side(known),
            min(len(known.sessions), most_sessions),
            int(min(tops_hz)),
            bool(self.population.questioned),
        )

    def cross_validation(
        self, design: TrialDesign, progress: Progress = unreported
    ) -> CrossValidation:
        """The validation of one design, made once."""
        context = self._scorer.context(self._settings, design.method)
        return self.speech.memo.get(
            "validation",
            (design, method_name(design, self._settings), context.embedder),
            lambda: CrossValidation(self.speech, self.cohort, design, context, progress),
            keep=_DESIGNS_REMEMBERED,
        )

    def likelihood_ratios(
        self, questioned: Sequence[Person], known: Sequence[Person], progress: Progress = unreported
    ) -> list[list[LikelihoodRatio]]:
        """[questioned][known]. Pairs that share a design are computed together."""
        questioned_sides = parallel_map(self._side_or_problem, questioned)
        known_sides = parallel_map(self._side_or_problem, known)

        def plan_row(one: CaseSide | str) -> list[TrialDesign | str]:
            return [self._design_or_problem(one, other) for other in known_sides]

        ratios: dict[Pair, LikelihoodRatio] = {}
        by_design: dict[TrialDesign, list[Pair]] = defaultdict(list)
        plans = parallel_map(plan_row, questioned_sides, part(progress, 0, 0.05))
        for row, column in product(range(len(questioned)), range(len(known))):
            if isinstance(plan := plans[row][column], str):
                ratios[row, column] = LikelihoodRatio(plan, arrays=(self._survey,))
            else:
                by_design[plan].append((row, column))
        sides = _Sides(_usable(questioned_sides), _usable(known_sides))
        for design, report in steps(list(by_design), part(progress, 0.05, 1)):
            ratios |= self._ratios_or_refusals(design, by_design[design], sides, report)
        return [
            [ratios[row, column] for column in range(len(known))] for row in range(len(questioned))
        ]

    def _side_or_problem(self, person: Person) -> CaseSide | str:
        recordings = [recording for recording, _ in person.parts]
        return (
            speech_shortage(person) or held_by(self.population, recordings) or CaseSide.of(person)
        )

    def _design_or_problem(
        self, questioned: CaseSide | str, known: CaseSide | str
    ) -> TrialDesign | str:
        if isinstance(questioned, str):
            return questioned
        if isinstance(known, str):
            return known
        for one, other in product(questioned.person.parts, known.person.parts):
            for caution in cautions(one, other):
                if caution.kind in _CAUTIONS_THAT_FORBID:
                    return caution.text
        try:
            return self.design(questioned, known)
        except Refusal as cause:
            return str(cause)

    def _ratios_or_refusals(
        self, design: TrialDesign, pairs: list[Pair], sides: "_Sides", progress: Progress
    ) -> dict[Pair, LikelihoodRatio]:
        try:
            return self._ratios(design, pairs, sides, progress)
        except Refusal as cause:
            if isinstance(cause, Unavailable) and len(pairs) > 1 and not self.speech.has_audio:
                # The case may hold what some of the pairs need.
                each = (self._ratios_or_refusals(design, [p], sides, progress) for p in pairs)
                return {pair: ratio for ratios in each for pair, ratio in ratios.items()}
            return dict.fromkeys(pairs, LikelihoodRatio.refused(cause, (self._survey,)))

    def _ratios(
        self, design: TrialDesign, pairs: list[Pair], sides: "_Sides", progress: Progress
    ) -> dict[Pair, LikelihoodRatio]:
        validation = self.cross_validation(design, part(progress, 0, 0.8))
        arrays = (self._survey, *validation.arrays)
        if problem := _unusable(validation):
            failed = LikelihoodRatio(problem, validation=validation.validation, arrays=arrays)
            return dict.fromkeys(pairs, failed)
        rows = list(dict.fromkeys(row for row, _ in pairs))
        columns = list(dict.fromkeys(column for _, column in pairs))
        scores = CaseScores(
            validation,
            [sides.questioned[row].pieces(design.questioned, 1) for row in rows],
            [sides.known[column].pieces(design.known, design.sessions) for column in columns],
            part(progress, 0.8, 1),
        )

        def standing_of(side: CaseSide, placed: Placed) -> Standing:
            profile = self.profiles[placed.role]
            return standing(side, placed, scores, validation, profile, self.speech)

        questioned = dict(zip(rows, scores.questioned, strict=True))
        known = dict(zip(columns, scores.known, strict=True))
        row_standings = {n: standing_of(sides.questioned[n], questioned[n]) for n in rows}
        column_standings = {n: standing_of(sides.known[n], known[n]) for n in columns}
        ratios = {}
        for row, column in pairs:
            one, other = row_standings[row], column_standings[column]
            score = scores.score(questioned[row], known[column])
            ratio = _likelihood_ratio(score, validation, one, other)
            used = (*arrays, *scores.arrays, *one.arrays, *other.arrays)
            ratios[row, column] = replace(ratio, arrays=used)
        return ratios


class _Sides(NamedTuple):
    """Those that can have an LR, by their places."""

    questioned: dict[int, CaseSide]
    known: dict[int, CaseSide]


def _usable(sides: Sequence[CaseSide | str]) -> dict[int, CaseSide]:
    return {place: side for place, side in enumerate(sides) if isinstance(side, CaseSide)}


def _unusable(validation: CrossValidation) -> str | None:
    if validation.performance.passed:
        return None
    return (
        "The method failed its validation in these conditions: the upper 95% limit of "
        f"Cllr is {validation.performance.cllr.high:.2f}, and must stay below 1."
    )


def _likelihood_ratio(
    score: float, validation: CrossValidation, questioned: Standing, known: Standing
) -> LikelihoodRatio:
    if problem := questioned.problem or known.problem:
        return LikelihoodRatio(problem)
    if math.isnan(score):
        return LikelihoodRatio("The method found too little speech.")
    performance, design = validation.performance, validation.design
    log10_lr = float(performance.calibration(np.array(score)))
    indicative = []
    if design.simulated:
        indicative.append(SIMULATED)
    elif not design.has_questioned_set:
        indicative.append(NOT_REAL)
    indicative += [*questioned.indicative, *known.indicative]
    if score > validation.highest_score:
        indicative.append(TOO_ALIKE)
    return LikelihoodRatio(
        log10_lr=float(np.clip(log10_lr, *performance.bounds)),
        log10_lr_raw=log10_lr,
        score=score,
        indicative=tuple(indicative),
        flags=questioned.flags + known.flags,
        validation=validation.validation,
    )


def estimator_for(lineup: Lineup, progress: Progress = unreported) -> LrEstimator:
    """The estimator of a case's population."""
    if lineup.population is None:
        raise Refusal("The case has no reference population.")
    return LrEstimator(lineup.scorer, lineup.population, lineup.settings, progress)


def likelihood_ratios(
    lineup: Lineup, questioned: Sequence[Person], known: Sequence[Person], progress: Progress
) -> list[list[LikelihoodRatio]]:
    """[questioned][known], for a lineup with a population. If that is refused, each says why."""
    try:
        estimator = estimator_for(lineup, part(progress, 0, 0.1))
    except Refusal as cause:
        return [[LikelihoodRatio.refused(cause)] * len(known)] * len(questioned)
    return estimator.likelihood_ratios(questioned, known, part(progress, 0.1, 1))
