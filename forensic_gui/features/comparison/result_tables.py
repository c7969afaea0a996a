"""A comparison as tables, for people and for spreadsheets."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from forensic_gui.base.tables import Cell
from forensic_gui.engine.exports import export_data
from forensic_gui.engine.session import Session
from forensic_gui.features.comparison.result_json import comparison_json
from forensic_gui.features.comparison.results import Comparison, Ranking, Row
from forensic_gui.features.comparison.summaries import caution_titles, figure
from forensic_gui.features.likelihood import wording
from forensic_gui.methods.registry import METHODS, distance_for
from forensic_gui.options.settings import PARAMETERS


def cell(row: Row | None, method: str) -> str:
    """A figure, with a mark if it is unreliable."""
    if row is None or method not in row.scores:
        return figure(None)
    text = figure(row.value(method))
    return f"{text} !" if row.unreliable(method) else text


def frames_text(row: Row) -> str:
    """How many of a suspect's frames were used, of how many."""
    return f"{row.frames_used:,} of {row.frames:,}" if row.frames else "–"


def display_table(ranking: Ranking) -> list[list[str]]:
    """The header and rows as people read them."""
    titles = (METHODS[name].title for name in ranking.methods)
    ratios = ["Likelihood ratio"] if ranking.assessed else []
    return [["Rank", "Suspect", *ratios, *titles, "Frames used", "Cautions"]] + [
        [
            str(row.rank),
            row.name,
            *([wording.short(row.lr)] if ranking.assessed else []),
            *(cell(row, name) for name in ranking.methods),
            frames_text(row),
            caution_titles(row, ranking.method),
        ]
        for row in ranking.rows
    ]


def ranking_table(comparison: Comparison, rankings: Sequence[Ranking]) -> Iterator[list[Cell]]:
    """Every figure with the settings behind it, so that a row means something on its own."""
    settings = comparison.analysis.settings
    yield [
        *("questioned", "rank", "suspect", *METHODS, "frames", "frames_used", "runner_up_ratio"),
        *("band", "cautions", "against", "ordered_by", *PARAMETERS),
        *("log10_lr", "log10_lr_raw", "lr", "lr_status"),
    ]
    for ranking in rankings:
        among = any(ranking is other for other in comparison.among_questioned)
        context: list[Cell] = ["questioned" if among else "suspects", ranking.method]
        context += [getattr(settings, name) for name in PARAMETERS]
        for row in ranking.rows:
            ratio = ranking.lead(distance_for(ranking.method)) if row.rank == 1 else None
            yield [
                ranking.name,
                row.rank,
                row.name,
                *map(row.value, METHODS),
                *(row.frames, row.frames_used, ratio, str(ranking.band).replace("–", "-")),
                *(caution_titles(row, ranking.method), *context),
                *(
                    (
                        s.log10_lr,
                        s.log10_lr_raw,
                        f"LR {wording.value_text(s)}",
                        wording.status_text(s),
                    )
                    if (s := row.lr)
                    else [None] * 4
                ),
            ]
        unranked = [(out.name, out.problem) for out in ranking.left_out]
        for name, problem in [("", ranking.problem)] if ranking.problem else unranked:
            yield [
                ranking.name,
                None,
                name,
                *[None] * (len(METHODS) + 4),
                problem,
                *context,
                *[None] * 4,
            ]


def cross_table(rankings: Sequence[Ranking]) -> tuple[list[str], list[list[Row | None]]]:
    """The people along the top, and a row for each questioned voice. Each row has its own band."""
    people = {row.speaker: row.name for ranking in rankings for row in ranking.rows}
    people |= {out.speaker: out.name for ranking in rankings for out in ranking.left_out}
    order = sorted(people)
    return [people[speaker] for speaker in order], [list(map(r.row, order)) for r in rankings]


def cross_caption(rankings: Sequence[Ranking]) -> str:
    """The caption of a table of suspects against questioned voices."""
    titles = dict.fromkeys(METHODS[ranking.method].title for ranking in rankings)
    return (
        f"{' or '.join(titles)}. Compare within one questioned voice only; ! marks an unreliable "
        "figure."
    )


def cross_tables(comparison: Comparison) -> dict[str, Sequence[Ranking]]:
    """Nothing unless there are several questioned voices."""
    tables = {
        "Against the suspects": comparison.rankings,
        "Against each other": comparison.among_questioned,
    }
    return dict(tables) if comparison.among_questioned else {}


def export_results(session: Session, comparison: Comparison, path: Path) -> None:
    """Export a comparison as CSV or JSON."""
    rows = ranking_table(comparison, comparison.rankings + comparison.among_questioned)
    export_data(session, path, "the results", rows, comparison_json(comparison))
