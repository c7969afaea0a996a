"""The report on likelihood ratios: the first page's statement, and the validation behind it."""

from collections.abc import Iterator
from typing import Literal

from forensic_gui.base.words import count, listed
from forensic_gui.case.population import Population
from forensic_gui.features.comparison import summaries
from forensic_gui.features.comparison.late_changes import late_changes
from forensic_gui.features.comparison.material import Material
from forensic_gui.features.comparison.results import NOT_AN_IDENTIFICATION, Comparison, Ranking
from forensic_gui.features.likelihood import wording
from forensic_gui.features.likelihood.estimator import estimator_for
from forensic_gui.features.likelihood.graphs import validation_graphs
from forensic_gui.features.likelihood.results import Validation
from forensic_gui.features.likelihood.standalone import METHOD
from forensic_gui.inference.bounds import RULE
from forensic_gui.methods.registry import METHODS
from forensic_gui.report.document import Block, Bullets, Facts, Panel, Paragraph, Plots, Table

TITLE = "Strength of the evidence"
_RATIOS_ON_FIRST_PAGE = 3
_CAUTIONS_ON_FIRST_PAGE = 3
_ADAPTED = (
    "The adapted score is the method's score after a back end has adapted it to the population. It "
    "is what is calibrated, and differs from the score in the ranking."
)


def statement(material: Material) -> Iterator[Block]:
    """The first page: the LRs with their status, and all that a reader needs to weigh them."""
    comparison, population = material.comparison, material.contents.population
    compared = {row.speaker for ranking in comparison.rankings for row in ranking.rows}
    scope = (
        f"{count(len(compared), 'suspect')} {'was' if len(compared) == 1 else 'were'} compared "
        f"with {count(len(comparison.rankings), 'questioned voice')}. {NOT_AN_IDENTIFICATION}"
    )
    late = late_changes(material)
    cautions = [late.summary()] if late and late.matter else []
    if population is None or not comparison.has_ratios:
        none = (
            "This report gives no likelihood ratio. It does not say how probable it is that any "
            "suspect is the speaker, or how much the recordings support that."
        )
        why = [row.lr.problem or "" for r in comparison.rankings for row in r.rows if row.lr]
        title = "withheld" if why else "none was assessed"
        framework = _framework_in_words(population) if population and why else ()
        yield Panel(f"{TITLE}: {title}", [none, *why[:1], *framework, scope])
    else:
        paragraphs = [*_ratios_in_words(material), *_framework_in_words(population)]
        paragraphs.append(_validation_in_words(comparison))
        if late and not late.matter:
            paragraphs.append(late.summary())
        yield Panel(TITLE, [*paragraphs, f"{wording.MEANING} {scope}"])
        cautions += (text for own in material.rankings for text in summaries.ratio_cautions(own))
    if cautions := list(dict.fromkeys(cautions)):
        if len(cautions) > _CAUTIONS_ON_FIRST_PAGE:
            cautions[_CAUTIONS_ON_FIRST_PAGE:] = ["Section 3 lists more."]
        yield Panel("Cautions on the likelihood ratios", cautions, "caution")


def _ratios_in_words(material: Material) -> Iterator[str]:
    """The highest LRs first, so that those which speak against a suspect are never cut off."""
    comparison = material.comparison
    none_supported = [summaries.unsupported(ranking).strip() for ranking in comparison.rankings]
    if all(none_supported):
        yield none_supported[0]
    each = sorted(
        summaries.sentences(comparison), key=lambda own: -((own[1].lr and own[1].lr.log10_lr) or 0)
    )
    for ranking, row, text in each[:_RATIOS_ON_FIRST_PAGE]:
        pair = f"{row.name} and “{ranking.name}”" if len(material.rankings) > 1 else row.name
        yield f"{pair}: LR {wording.short(row.lr)}. {text}"
    if len(each) > _RATIOS_ON_FIRST_PAGE:
        yield f"Section 3 has all {len(each)} comparisons. None of the others has a higher LR."


def _framework_in_words(population: Population) -> Iterator[str]:
    yield (
        f"The propositions. Same speaker: “{population.same}” Different speaker: "
        f"“{population.different}”"
    )
    yield (
        f"The population is “{population.name}”: {population.make_up()}. Its source: "
        f"{population.source.rstrip('.') or 'not given'}."
    )


def _validation_in_words(comparison: Comparison) -> str:
    validations = comparison.validations
    poorest = max(validations, key=lambda validation: validation.performance.cllr)
    cllr = poorest.performance.cllr
    which = "the poorest validation" if len(validations) > 1 else "validation"
    lows, highs = zip(*(validation.performance.bounds for validation in validations), strict=True)
    return (
        f"In {which}, on its {wording.speakers_text(poorest)}, Cllr was {cllr.value:.2f} (95% "
        f"interval {cllr.low:.2f} to {cllr.high:.2f}), where 0 is perfect and 1 is useless. The "
        f"population can support no LR above {wording.ratio_text(max(highs))}, and none below "
        f"{wording.ratio_text(min(lows))}. The second limits what can be said in a suspect's "
        "favour."
    )


def section(material: Material) -> Iterator[Block]:
    """What was logged beforehand, every LR, the controls, and each validation."""
    comparison, population = material.comparison, material.contents.population
    if population is None:
        return
    yield Facts(
        [
            ("Same speaker", population.same),
            ("Different speaker", population.different),
            ("Population", str(population)),
            *population.facts(),
            ("Method", METHODS[population.method].title),
            ("Verbal scale", f"{population.scale} (each from its number up, in either direction)"),
        ]
    )
    if late := late_changes(material):
        texts = [f"Log entry {number}: {summary}" for number, summary in late.entries]
        texts += late.moves or ["No LR, as it is reported, was moved."]
        tone: Literal["caution", "notice"] = "caution" if late.matter else "notice"
        yield Panel("Changes made after seeing a result", texts, tone)
    elif comparison.has_ratios:
        yield Paragraph(
            "All this was logged before any likelihood ratio was shown, and not changed."
        )
    for ranking in material.rankings:
        yield from _ratios_of(ranking, population, comparison.validations)
    statuses = {row.lr.reported_status for r in material.rankings for row in r.rows if row.lr}
    yield Facts(
        [(own.capitalize(), text) for own, text in wording.STATUSES.items() if own in statuses]
    )
    if comparison.validations:
        yield Paragraph(
            f"{_ADAPTED} {METHOD} {RULE} Each LR is rounded towards 1, to one figure.", "small"
        )
    for number, validation in enumerate(comparison.validations, 1):
        yield from _validation(material, number, validation)


def _ratios_of(
    ranking: Ranking, population: Population, validations: list[Validation]
) -> Iterator[Block]:
    yield Paragraph(f"Questioned: {ranking.name}", "heading")
    rated = [(row.name, row.lr) for row in ranking.rows if row.lr]
    rows = [
        [
            name,
            wording.short(lr),
            wording.sentence(lr, name, population.scale),
            summaries.figure(lr.score),
            wording.steps_text(lr) or "–",
            str(1 + validations.index(lr.validation)) if lr.validation else "–",
        ]
        for name, lr in rated
    ]
    header = ["Suspect", "LR", "In words", "Adapted\nscore", "log10 LR", "Valida-\ntion"]
    yield Table(header, rows, [1, 1, 3.2, 0, 1.4, 0], small=True)
    yield Bullets(summaries.ratio_cautions(ranking))
    for name, lr in rated:
        if lr.controls and lr.controls.scores:
            yield Paragraph(f"The controls' adapted scores, for {name}", "heading")
            header, *rows = wording.controls_table(lr, name)
            yield Table(header, rows, [1, 0, 0, 2], small=True)
            if rise := wording.rise_text(lr):
                yield Paragraph(f"{rise}.", "small")


def _validation(material: Material, number: int, validation: Validation) -> Iterator[Block]:
    rows = (row for ranking in material.rankings for row in ranking.rows)
    own_rows = [row for row in rows if row.lr and row.lr.validation == validation]
    names = listed(list(dict.fromkeys(row.name for row in own_rows)))
    yield Paragraph(f"Validation {number}, for {names}", "heading")
    yield Facts(wording.validation_facts(validation))
    cross_validation = estimator_for(material.lineup).cross_validation(validation.design)
    tippett, *others = validation_graphs(cross_validation, [r.lr for r in own_rows if r.lr])
    yield Plots([tippett.plot(3.4, 3.5)], 1, 44)
    yield Plots([graph.plot(2) for graph in others], 2, 33)
