"""The comparison as a result that a case stores."""

from collections.abc import Sequence

from forensic_gui.base.errors import Refusal
from forensic_gui.base.progress import Progress, unreported
from forensic_gui.case.contents import Contents
from forensic_gui.engine.results import Result, ResultKind
from forensic_gui.engine.session import Session
from forensic_gui.engine.speech_store import SpeechStore
from forensic_gui.features.comparison.compare import compare, fingerprint
from forensic_gui.features.comparison.result_tables import display_table
from forensic_gui.features.comparison.results import Comparison, require_result
from forensic_gui.features.comparison.summaries import log_summary
from forensic_gui.features.likelihood import wording
from forensic_gui.methods.registry import METHODS


def compare_and_record(session: Session, progress: Progress = unreported) -> Comparison:
    """Compare the case as it stands, and put the result on the record."""
    comparison = compare(session.speech_store, session.contents, progress)
    session.record(COMPARISON, comparison)
    return comparison


def recalled_comparison(session: Session, progress: Progress = unreported) -> Comparison | None:
    """The stored one, if it still holds and this user computed it."""
    return session.recall(COMPARISON, "", progress)


def comparison_among(results: Sequence[Result]) -> Comparison:
    """The one comparison among a report's results."""
    return next(result for result in results if isinstance(result, Comparison))


def _categories(comparison: Comparison) -> dict[str, str]:
    categories: dict[str, str] = {}
    for examined in comparison.recordings:
        if examined.quality:
            about = f"recording {examined.recording} ({examined.name}), verdict"
            categories[about] = examined.quality.verdict
    for ranking in comparison.rankings + comparison.among_questioned:
        for row in ranking.rows:
            pair = f"“{row.name}” against “{ranking.name}”"
            for method in row.scores:
                reliability = "unreliable" if row.unreliable(method) else "not marked"
                categories[f"{pair}, {METHODS[method].phrase}"] = reliability
            if row.lr:
                categories[f"{pair}, LR"] = wording.short(row.lr)
    return categories


def _table(comparison: Comparison) -> list[list[str]]:
    """Every ranking in one table, with the columns of the one that has most."""
    tables = [(ranking, display_table(ranking)) for ranking in comparison.rankings]
    header = max((table[0] for _, table in tables), key=len, default=[])
    rows = [
        [ranking.name, *(dict(zip(own_header, row, strict=True)).get(c, "–") for c in header)]
        for ranking, (own_header, *own_rows) in tables
        for row in own_rows
    ]
    return [["Questioned", *header], *rows]


def _for_report(
    speech_store: SpeechStore, contents: Contents, _: Sequence[Result], progress: Progress
) -> list[Comparison]:
    comparison = compare(speech_store, contents, progress)
    require_result(comparison)
    if comparison.missing:
        raise Refusal(f"No report is made from an incomplete comparison. {comparison.missing[0]}")
    return [comparison]


COMPARISON = ResultKind(
    name="comparison",
    title="Comparison",
    result_type=Comparison,
    recompute=lambda speech_store, contents, _, progress: compare(speech_store, contents, progress),
    fingerprint=lambda contents, _: fingerprint(contents),
    categories=_categories,
    subject=lambda _: "",
    summary=log_summary,
    table=_table,
    for_report=_for_report,
)
