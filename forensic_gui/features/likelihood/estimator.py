"""Each likelihood ratio, which depends only on its two voices, the population and the controls.

The steps, for one questioned voice and one suspect:

1. `LrEstimator.design` matches the population to both sides (`matching`).
2. `CrossValidation` scores the population's trials under that design, and calibrates on them.
3. `CaseScores` scores the two voices by the same back end.
4. `standing` checks each side against the population.
5. `ControlPanel` measures, if there are controls, how well the population fits.
6. `status.likelihood_ratio` calibrates the score, allows for misfit, bounds it and gives a status.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import product
from typing import NamedTuple

from forensic_gui.base.errors import Refusal, Unavailable
from forensic_gui.base.progress import Progress, part, steps, unreported
from forensic_gui.base.threads import parallel_map
from forensic_gui.case.contents import Role
from forensic_gui.case.population import SEXES, Population
from forensic_gui.engine.arrays import StoredArray
from forensic_gui.features.likelihood.array_names import method_name
from forensic_gui.features.likelihood.case_scores import CaseScores, Placed
from forensic_gui.features.likelihood.case_side import CaseSide
from forensic_gui.features.likelihood.cohort import (
    MOST_SESSIONS,
    Cohort,
    mostly_copies,
    questioned_copies,
    require_enough,
    require_speakers,
    survey,
)
from forensic_gui.features.likelihood.controls import ControlPanel
from forensic_gui.features.likelihood.matching import PopulationProfile
from forensic_gui.features.likelihood.results import ControlTest, LikelihoodRatio, TrialDesign
from forensic_gui.features.likelihood.standing import Standing, held_by, standing
from forensic_gui.features.likelihood.status import likelihood_ratio, population_doubts
from forensic_gui.features.likelihood.trial_tables import TrialTable, trial_table
from forensic_gui.features.likelihood.validation import CrossFit, CrossValidation
from forensic_gui.features.populations.corpus import LEAST_SPEAKERS
from forensic_gui.features.quality.cautions import Caution, cautions
from forensic_gui.features.quality.sex import case_sex
from forensic_gui.features.scoring.lineup import Lineup, Person, speech_shortage
from forensic_gui.features.scoring.scorer import Scorer
from forensic_gui.options.settings import Settings

_CAUTIONS_THAT_FORBID = ("same audio", "same recording", "unfit")
_DESIGNS_REMEMBERED = 40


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
            "cohort",
            (),
            lambda: Cohort(
                population.known, population.questioned, self._survey.values.astype(float)
            ),
        )

    def require_enough_speakers(self) -> None:
        """Refuse a population in which neither sex has enough speakers with two sessions."""
        paired, sex = max((self.cohort.paired_speakers(sex), sex) for sex in self.population.sexes)
        require_enough(paired, sex)

    @cached_property
    def profiles(self) -> dict[Role, PopulationProfile]:
        """What the population is like on the questioned side, and on the suspect's."""
        self.require_enough_speakers()
        said_to_match = bool(self.population.questioned) or self.population.fit.conditions == "same"
        return {
            "questioned": PopulationProfile(self.cohort.questioned, said_to_match=said_to_match),
            "suspect": PopulationProfile(self.cohort.known, said_to_match=True),
        }

    def design(self, questioned: CaseSide, known: CaseSide) -> TrialDesign:
        """The trials that resemble one comparison."""
        sex, judged = case_sex(self.population, known.measures.pitch_hz)
        try:
            require_enough(self.cohort.paired_speakers(sex), sex)
        except Refusal as cause:
            if not judged:
                raise
            raise Refusal(
                f"{cause} That sex was judged from the median pitch of {known.name}, "
                f"{known.measures.pitch_hz:.0f} Hz. If it is wrong, give the case's sex."
            ) from cause
        most_sessions = sum(
            self.cohort.paired_speakers(sex, sessions) >= LEAST_SPEAKERS
            for sessions in range(1, MOST_SESSIONS + 1)
        )
        tops_hz = [side.measures.top_hz for side in (questioned, known)]
        tops_hz += [profile.top_hz for profile in self.profiles.values()]
        return TrialDesign(
            self.population.method,
            self.profiles["questioned"].trial_side(questioned),
            self.profiles["suspect"].trial_side(known),
            min(len(known.sessions), most_sessions),
            int(min(tops_hz)),
            bool(self.population.questioned),
            sex,
        )

    def trial_table(self, design: TrialDesign, progress: Progress = unreported) -> TrialTable:
        """What the method makes of the population's recordings under one design."""
        design = replace(design, sex="")
        context = self._scorer.context(self._settings, design.method)
        make = partial(trial_table, self.speech, self.cohort, design, context, progress)
        return self._made_once("table", design, make)

    def cross_validation(
        self, design: TrialDesign, progress: Progress = unreported
    ) -> CrossValidation:
        """The validation of one design. Refuses one for which too few speakers were left."""
        table = self.trial_table(design, part(progress, 0, 0.9))
        key = self.cohort.trial_key(table.rows, table.columns)
        sexes = [design.sex] if design.sex else self.population.sexes
        require_enough(*max((key.among(self.cohort.sexes == s).paired_speakers, s) for s in sexes))
        make = partial(CrossFit, self.speech, self.cohort, design, table, part(progress, 0.9, 1))
        fit = self._made_once("cross-fit", replace(design, sex=""), make)
        return self._made_once("validation", design, partial(CrossValidation, design, fit))

    def _made_once[T](self, topic: str, design: TrialDesign, make: Callable[[], T]) -> T:
        embedder = self._scorer.context(self._settings, design.method).embedder
        key = design, method_name(design, self._settings), embedder
        return self.speech.memo.get(topic, key, make, keep=_DESIGNS_REMEMBERED)

    @cached_property
    def questioned_copies(self) -> StoredArray | None:
        """Which of a sample of the questioned set, if any, are copies of known recordings."""
        if not self.population.questioned:
            return None
        return self.speech.array(
            "questioned copies", lambda: questioned_copies(self.population, self.speech)
        )

    def population_doubts(self, design: TrialDesign) -> list[str]:
        """What keeps every LR of one design from being more than indicative."""
        return population_doubts(self.population, design, mostly_copies(self.questioned_copies))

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
        for caution in _pair_cautions(questioned, known):
            if caution.kind in _CAUTIONS_THAT_FORBID:
                return caution.text
        try:
            return self.design(questioned, known)
        except Refusal as cause:
            return str(cause)

    def _ratios_or_refusals(
        self, design: TrialDesign, pairs: list[Pair], sides: _Sides, progress: Progress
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
        self, design: TrialDesign, pairs: list[Pair], sides: _Sides, progress: Progress
    ) -> dict[Pair, LikelihoodRatio]:
        validation = self.cross_validation(design, part(progress, 0, 0.8))
        arrays: tuple[StoredArray, ...] = (self._survey, *validation.arrays)
        if problem := _unusable(validation):
            failed = LikelihoodRatio(problem, validation=validation.validation, arrays=arrays)
            return dict.fromkeys(pairs, failed)
        rows = list(dict.fromkeys(row for row, _ in pairs))
        columns = list(dict.fromkeys(column for _, column in pairs))
        row_pieces = {n: sides.questioned[n].pieces(design.questioned, 1) for n in rows}
        column_pieces = {n: sides.known[n].pieces(design.known, design.sessions) for n in columns}
        scores = CaseScores(
            validation,
            list(row_pieces.values()),
            list(column_pieces.values()),
            part(progress, 0.8, 1),
        )

        def standing_of(side: CaseSide, placed: Placed) -> Standing:
            profile = self.profiles[placed.role]
            return standing(side, placed, scores, validation, profile, self.speech)

        questioned = dict(zip(rows, scores.questioned, strict=True))
        known = dict(zip(columns, scores.known, strict=True))
        row_standings = {n: standing_of(sides.questioned[n], questioned[n]) for n in rows}
        column_standings = {n: standing_of(sides.known[n], known[n]) for n in columns}
        missing: tuple[str, ...] = ()
        try:
            doubts = self.population_doubts(design)
            arrays += tuple(filter(None, [self.questioned_copies]))
        except Unavailable as cause:  # an earlier version stored nothing on that
            doubts, missing = population_doubts(self.population, design, False), (str(cause),)
            doubts.append("How the population's questioned set was made could not be checked.")
        if panel := self.control_panel(validation):
            row_controls = {n: panel.against(sides.questioned[n], row_pieces[n]) for n in rows}
            column_controls = {n: panel.against(sides.known[n], column_pieces[n]) for n in columns}

        ratios = {}
        for row, column in pairs:
            one, other = sides.questioned[row], sides.known[column]
            standings = row_standings[row], column_standings[column]
            used = (*arrays, *scores.arrays, *standings[0].arrays, *standings[1].arrays)
            controls = None
            if panel:
                against = row_controls[row], column_controls[column]
                controls, used = panel.test(one, other, against), (*used, *panel.arrays, *against)
            score = scores.score(questioned[row], known[column])
            ratio = self._ratio(score, validation, (one, other), standings, doubts, controls)
            ratios[row, column] = replace(ratio, arrays=used, missing=missing)
        return ratios

    def control_panel(self, validation: CrossValidation) -> ControlPanel | None:
        """The controls, if there are any, under a validation of one sex."""
        controls = self.population.controls
        return ControlPanel(controls, self.speech, validation) if controls else None

    def _ratio(
        self,
        score: float,
        validation: CrossValidation,
        sides: tuple[CaseSide, CaseSide],
        standings: tuple[Standing, Standing],
        doubts: Sequence[str],
        controls: ControlTest | None,
    ) -> LikelihoodRatio:
        questioned, known = standings
        if problem := questioned.problem or known.problem:
            return LikelihoodRatio(problem)
        if math.isnan(score):
            return LikelihoodRatio("The method found too little speech.")
        method, flags = validation.design.method, questioned.flags + known.flags
        doubts = [*doubts, *questioned.indicative, *known.indicative]
        doubts += [caution.text for caution in _pair_cautions(*sides) if caution.defeats(method)]
        stated = self.population.fit.all_same
        differences = questioned.entered_differences + known.entered_differences
        if stated and not (controls and controls.is_test):
            doubts += [
                f"{text} That contradicts the statement that it fits." for text in differences
            ]
        else:
            flags = differences + flags
        pitch_hz = sides[1].measures.pitch_hz
        sex, judged = case_sex(self.population, pitch_hz)
        if judged:
            flags += (
                f"The case's sex is not given. From a median pitch of {pitch_hz:.0f} Hz, "
                f"{sides[1].name} was validated among the population's {SEXES[sex]}.",
            )
        ratio = likelihood_ratio(score, validation, stated, doubts, controls)
        return replace(ratio, flags=tuple(flag for flag in flags if flag not in doubts))


class _Sides(NamedTuple):
    """Those that can have an LR, by their places."""

    questioned: dict[int, CaseSide]
    known: dict[int, CaseSide]


def _usable(sides: Sequence[CaseSide | str]) -> dict[int, CaseSide]:
    return {place: side for place, side in enumerate(sides) if isinstance(side, CaseSide)}


def _pair_cautions(questioned: CaseSide, known: CaseSide) -> Iterator[Caution]:
    for one, other in product(questioned.person.parts, known.person.parts):
        yield from cautions(one, other)


def _unusable(validation: CrossValidation) -> str | None:
    if validation.performance.passed:
        return None
    return (
        "The method failed its validation in these conditions: the upper 95% limit of "
        f"Cllr is {validation.performance.cllr.high:.2f}, and must stay below 1."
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
