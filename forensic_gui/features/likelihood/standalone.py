"""Validating methods on a population, with no case."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from forensic_gui.base.errors import Refusal
from forensic_gui.base.progress import Progress, part, steps, unreported
from forensic_gui.base.tables import Cell
from forensic_gui.case.contents import Analysis
from forensic_gui.case.population import SEXES, Population
from forensic_gui.engine.exports import export_figures
from forensic_gui.engine.session import Session
from forensic_gui.features.likelihood import wording
from forensic_gui.features.likelihood.cohort import SessionGroup
from forensic_gui.features.likelihood.error_graphs import det_graph
from forensic_gui.features.likelihood.estimator import LrEstimator
from forensic_gui.features.likelihood.graphs import validation_graphs
from forensic_gui.features.likelihood.results import TrialDesign, TrialSide
from forensic_gui.features.likelihood.status import NOT_NEURAL
from forensic_gui.features.likelihood.systems import System, systems_of
from forensic_gui.features.likelihood.validation import CrossValidation
from forensic_gui.features.populations.choosing import PopulationRequest, choose_population
from forensic_gui.features.populations.population_speech import population_speech
from forensic_gui.features.scoring.scorer import Scorer
from forensic_gui.inference.validation import UPPER_LIMIT
from forensic_gui.methods.bandwidth import top_of
from forensic_gui.options.condition import Condition
from forensic_gui.report import colours
from forensic_gui.report.document import Block, Bullets, Facts, Paragraph, Plots, Section, Table
from forensic_gui.report.graphs import Graph

TITLE = "Validation"
METHOD = (
    "Speakers are dealt into ten folds. Both speakers of a trial are left out of its back end, its "
    "calibration and its bounds. Pairs are within a sex, and no recording session meets itself. "
    f"Cllr is 0 for perfect LRs and 1 for useless ones. {UPPER_LIMIT}"
)


@dataclass(frozen=True)
class Validations:
    """Several methods or speaker models on one population."""

    population: Population
    each: tuple[CrossValidation, ...]
    systems: tuple[System, ...]
    """What each of those is a validation of."""
    doubts: tuple[str, ...]
    """What stands between these figures and a case's LRs."""

    def by_system(self) -> list[tuple[System, CrossValidation]]:
        return list(zip(self.systems, self.each, strict=True))

    @property
    def notes(self) -> list[str]:
        flags = dict.fromkeys(flag for found in self.each for flag in found.validation.flags)
        return [*self.doubts, *flags]

    def display_table(self) -> list[list[str]]:
        header = ["Method", "Cllr", "Cllr, bounded", "Cllr-min", "EER", "Passed"]
        return [header] + [
            [
                system.title,
                *(own.cllr.text(), f"{own.cllr_bounded.value:.3f}", own.cllr_min.text()),
                *(own.eer.text(".1%"), "yes" if own.passed else "no"),
            ]
            for system, found in self.by_system()
            for own in [found.validation.performance]
        ]

    def det_graph(self) -> Graph:
        titles = (system.title for system in self.systems)
        ratios = (found.ratios for found in self.each)
        return det_graph("DET curves", list(zip(titles, colours.SERIES, ratios, strict=False)))

    def json(self) -> dict[str, Any]:
        """The first method's figures stand at the top level, and all of them in a list."""
        each = [
            wording.validation_json(found.validation) | system.json()
            for system, found in self.by_system()
        ]
        return each[0] | {"population": str(self.population), "methods": each, "notes": self.notes}


def validate(
    request: PopulationRequest,
    methods: Sequence[str],
    analysis: Analysis,
    condition: Condition = Condition(),
    length_s: float | None = None,
    progress: Progress = unreported,
    *,
    models: Sequence[str | Path] = (),
) -> Validations:
    """`condition` and `length_s` apply to the questioned side. See `systems_of` for `models`."""
    systems = systems_of(methods, models, analysis)
    names = [system.method for system in systems]
    with Session.unsaved() as session:
        population = choose_population(session.speech_store, request, names[0])
        speech = population_speech(session.speech_store, population)
        scorer = Scorer(analysis, speech)
        estimator = LrEstimator(scorer, population, analysis.settings, part(progress, 0, 0.1))
        questioned, known = estimator.profiles["questioned"], estimator.profiles["suspect"]
        side = questioned.uncut(condition)
        if length_s and length_s > side.length_s:
            raise Refusal(
                f"The population's recordings have only about {side.length_s:.0f} s of speech."
            )
        if length_s:
            side = TrialSide(length_s, length_s, condition)
        top_hz = min(questioned.top_hz, known.top_hz, top_of(condition))
        sex = population.sexes[0] if len(population.sexes) == 1 else ""
        design = TrialDesign(
            names[0], side, known.uncut(), 1, top_hz, bool(population.questioned), sex
        )
        each, estimators = [], []
        for system, report in steps(systems, part(progress, 0.1, 1)):
            scorer = Scorer(analysis, speech, model=system.model_file)
            estimators.append(own := LrEstimator(scorer, population, analysis.settings))
            each.append(own.cross_validation(replace(design, method=system.method), report))
        doubts = [doubt for doubt in estimator.population_doubts(design) if doubt != NOT_NEURAL]
        if not sex:
            doubts += [_by_sex(estimators[0], design, one, systems[0]) for one in population.sexes]
        if population.controls:
            doubts += [
                _by_controls(estimators[0], design, one, systems[0]) for one in population.sexes
            ]
    return Validations(population, tuple(each), tuple(systems), tuple(doubts))


def _by_sex(estimator: LrEstimator, design: TrialDesign, sex: str, system: System) -> str:
    """A case counts only its own sex, so the figures for both together are not a case's."""
    try:
        validation = estimator.cross_validation(replace(design, sex=sex)).validation
    except Refusal as cause:
        return f"A case of {SEXES[sex]} would get no LR. {cause}"
    return (
        f"A case counts only its own sex. Among the {wording.speakers_text(validation)}, Cllr is "
        f"{validation.performance.cllr.text()} and the bounds are "
        f"{wording.bounds_text(validation)} ({system.title})."
    )


def _by_controls(estimator: LrEstimator, design: TrialDesign, sex: str, system: System) -> str:
    """What the controls show without a case. They change none of the validation's figures."""
    unmeasured = f"The controls show nothing of the population's fit for {SEXES[sex]}"
    try:
        validation = estimator.cross_validation(replace(design, sex=sex))
    except Refusal:
        return f"{unmeasured}: it has too few."
    panel = estimator.control_panel(validation)
    if panel is None or (rise := panel.rise_among_themselves()) is None:
        return f"{unmeasured}: no two of them could be compared."
    return (
        f"Against each other, the controls who are {SEXES[sex]} score "
        f"{rise / validation.means.gap:.0%} of the way from the population's different speakers to "
        f"its same speakers ({system.title}). In a population that fits, that is about 0%. The "
        "validation's figures do not allow for it."
    )


def trial_rows(validations: Sequence[CrossValidation]) -> Iterator[Sequence[Cell]]:
    """A header, and a row for every trial."""

    def file_names(group: SessionGroup) -> str:
        return "; ".join(file.member.name for session in group for file in session.files)

    yield ["method", "questioned", "known", "same_speaker", "score", "log10_lr_raw", "log10_lr"]
    for validation in validations:
        questioned = [file_names((row,)) for row in validation.table.rows]
        known = [file_names(column) for column in validation.table.columns]
        for row, column in zip(*validation.trial_key.allowed.nonzero(), strict=True):
            same = int(validation.trial_key.same[row, column])
            values = validation.cross_fitted[:, row, column].round(6).tolist()
            yield [validation.design.method, questioned[row], known[column], same, *values]


def _trial_rows_with_models(found: Validations) -> Iterator[Sequence[Cell]]:
    for number, (system, validation) in enumerate(found.by_system()):
        rows = trial_rows([validation])
        header = next(rows)
        if number == 0:
            yield [*header, "model", "model_sha256"]
        model = system.model
        described = [model.label.name, model.sha256] if model else ["", ""]
        yield from ([*row, *described] for row in rows)


def export_validations(found: Validations, path: Path) -> None:
    """Write the validations of a population to a file."""
    header, *rows = found.display_table()
    opening: list[Block] = [
        Paragraph(f"Population {found.population}. {METHOD}"),
        Table(header, rows, [1, *[0] * (len(header) - 1)], small=True),
        Bullets([*(f"Speaker model {s.model}." for s in found.systems if s.model), *found.notes]),
    ]
    if len(found.each) > 1:
        opening.append(Plots([found.det_graph().plot()], 2, 45))

    def section(system: System, own: CrossValidation) -> Section:
        plots = Plots([graph.plot() for graph in validation_graphs(own)], 2, 45)
        facts = Facts(system.facts() + wording.validation_facts(own.validation))
        return Section(system.title, [facts, plots])

    export_figures(
        path,
        TITLE,
        _trial_rows_with_models(found),
        found.json(),
        opening,
        lambda: [section(*pair) for pair in found.by_system()],
    )
