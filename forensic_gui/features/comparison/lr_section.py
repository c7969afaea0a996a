"""The report on likelihood ratios: the first page's statement, and the validation behind it."""

from collections.abc import Iterator

from forensic_gui.base.words import count, listed
from forensic_gui.case.contents import Contents
from forensic_gui.case.integrity import history
from forensic_gui.features.comparison import summaries
from forensic_gui.features.comparison.compare import compared_parts
from forensic_gui.features.comparison.material import Material
from forensic_gui.features.comparison.results import NOT_AN_IDENTIFICATION
from forensic_gui.features.likelihood import wording
from forensic_gui.features.likelihood.estimator import estimator_for
from forensic_gui.features.likelihood.graphs import validation_graphs
from forensic_gui.features.likelihood.standalone import METHOD
from forensic_gui.features.scoring.scorer import settings_of_method
from forensic_gui.inference.bounds import RULE
from forensic_gui.methods.registry import METHODS
from forensic_gui.report.document import Block, Bullets, Facts, Panel, Paragraph, Plots, Table

TITLE = "Strength of the evidence"
_ON_FIRST_PAGE = 5
_ADAPTED = (
    "The adapted score is the method's score after a back end has adapted it to the population. It "
    "is what is calibrated, and differs from the score in the ranking."
)


def statement(material: Material) -> Iterator[Block]:
    comparison, several = material.comparison, len(material.rankings) > 1
    compared = {row.speaker for ranking in comparison.rankings for row in ranking.rows}
    scope = (
        f"{count(len(compared), 'suspect')} {'was' if len(compared) == 1 else 'were'} compared "
        f"with {count(len(comparison.rankings), 'questioned voice')}. {NOT_AN_IDENTIFICATION}"
    )
    if not comparison.has_ratios:
        none = (
            "This report gives no likelihood ratio. It does not say how probable it is that any "
            "suspect is the speaker, or how much the recordings support that."
        )
        why = [row.lr.problem or "" for r in comparison.rankings for row in r.rows if row.lr]
        yield Panel(f"{TITLE}: none was assessed", [none, *why[:1], scope])
        return
    each = [
        f"{row.name}{f' and “{ranking.name}”' * several}: LR {wording.short(row.lr)}. {text}"
        for ranking, row, text in summaries.sentences(comparison)
    ]
    none_supported = [summaries.unsupported(ranking).strip() for ranking in comparison.rankings]
    more = [f"Section 3 has all {len(each)} comparisons."] * (len(each) > _ON_FIRST_PAGE)
    worst = max(validation.performance.cllr for validation in comparison.validations)
    which = "the poorest validation" if len(comparison.validations) > 1 else "validation"
    basis = (
        f"The population is {material.contents.population}. In {which} on it, Cllr was "
        f"{worst.value:.2f} (95% interval {worst.low:.2f} to {worst.high:.2f}), where 0 is perfect "
        "and 1 is useless."
    )
    yield Panel(
        TITLE,
        [
            *none_supported[: all(none_supported)],
            *each[:_ON_FIRST_PAGE],
            *more,
            basis,
            f"{wording.MEANING} {scope}",
        ],
    )
    cautions = [text for ranking in material.rankings for text in summaries.ratio_cautions(ranking)]
    if late := late_changes(material):
        changes = count(len(late), "change")
        cautions.insert(
            0, f"After a likelihood ratio had been seen, {changes} to its basis followed."
        )
    if cautions := list(dict.fromkeys(cautions)):
        rest = ["Section 3 lists more."] * (len(cautions) > 3)
        yield Panel("Cautions on the likelihood ratios", cautions[:3] + rest, "caution")


def late_changes(material: Material) -> list[tuple[int, str]]:
    """Log entries that changed what an LR rests on, once it was seen. A new suspect is none."""
    found, seen, before = [], set[int](), Contents()
    for entry, contents in history(material.snapshot.log):
        if seen and contents is not before and _basis(contents, seen) != _basis(before, seen):
            found.append((entry.number, entry.summary))
        if (result := material.earlier.get(entry.number)) and result.has_ratios:
            seen |= {
                one
                for r in result.rankings
                for one in (r.speaker, *(row.speaker for row in r.rows))
            }
        before = contents
    return found


def _basis(contents: Contents, speakers: set[int]) -> object:
    population, analysis = contents.population, contents.analysis
    own = [r for r in contents.recordings if r.speaker in speakers]
    settings = population and settings_of_method(population.method, analysis.settings)
    return population, analysis.model, settings, [compared_parts(contents, r) for r in own]


def section(material: Material) -> Iterator[Block]:
    comparison = material.comparison
    if (framework := comparison.framework) is None:
        return
    yield Facts(
        [
            ("Same speaker", framework.same),
            ("Different speaker", framework.different),
            ("Population", framework.population),
            ("Method", METHODS[framework.method].title),
            ("Verbal scale", f"{framework.scale} (each from its number up, in either direction)"),
        ]
    )
    if late := late_changes(material):
        texts = [f"Log entry {number}: {summary}" for number, summary in late]
        texts += [
            f"The LRs at log entry {number} were: {'; '.join(ratios)}."
            for number, result in material.other_results.items()
            if (
                ratios := [
                    f"{row.name} {wording.short(row.lr)}"
                    for r in result.rankings
                    for row in r.rows
                    if row.lr
                ]
            )
        ]
        yield Panel("Changes made after seeing a result", texts, "caution")
    elif comparison.has_ratios:
        yield Paragraph(
            "All this was logged before any likelihood ratio was shown, and not changed."
        )
    validations = comparison.validations
    for ranking in material.rankings:
        yield Paragraph(f"Questioned: {ranking.name}", "heading")
        rows = [
            [
                row.name,
                wording.short(own),
                wording.sentence(own, row.name, framework.scale),
                summaries.figure(own.score),
                str(1 + validations.index(own.validation)) if own.validation else "–",
            ]
            for row in ranking.rows
            if (own := row.lr)
        ]
        yield Table(
            ["Suspect", "LR", "In words", "Adapted\nscore", "Validation"],
            rows,
            [1, 1, 3.6, 0, 0],
            small=True,
        )
        yield Bullets(summaries.ratio_cautions(ranking))
    if validations:
        yield Paragraph(
            f"{_ADAPTED} {METHOD} {RULE} Each LR is rounded towards 1, to one figure.", "small"
        )
    for number, validation in enumerate(validations, 1):
        rows_of = (row for ranking in material.rankings for row in ranking.rows)
        own_rows = [row for row in rows_of if row.lr and row.lr.validation == validation]
        names = listed(list(dict.fromkeys(row.name for row in own_rows)))
        yield Paragraph(f"Validation {number}, for {names}", "heading")
        yield Facts(wording.validation_facts(validation))
        cross_validation = estimator_for(material.lineup).cross_validation(validation.design)
        tippett, *others = validation_graphs(cross_validation, [r.lr for r in own_rows if r.lr])
        yield Plots([tippett.plot(3.4, 3.5)], 1, 44)
        yield Plots([graph.plot(2) for graph in others], 2, 33)
