"""A comparison as words, tables and JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from forensic_gui.base.settings import PARAMETERS
from forensic_gui.base.tables import Cell
from forensic_gui.base.words import count
from forensic_gui.casework.cautions import TITLES
from forensic_gui.casework.results import NOT_AN_IDENTIFICATION, Comparison, Ranking, Row
from forensic_gui.methods.registry import METHODS


def figure(distance: float) -> str:
    return f"{distance:.3f}"


def ratio_text(ranking: Ranking, method: str) -> str:
    ratio = ranking.runner_up_ratio(method)
    return "none" if ratio is None else f"{ratio:.2f}"


def headline(ranking: Ranking, method: str) -> str:
    """Who is closest, among how many, and by how much."""
    if ranking.problem or not ranking.rows:
        return ranking.problem or "No suspect could be compared."
    title = METHODS[method].title
    title = title if title[1].isupper() else title.lower()
    if len(ranking.rows) == 1:
        return f"{ranking.rows[0].name} is the only suspect compared, so there is nothing to rank."
    first = " and ".join(row.name for row in ranking.rows if row.rank == 1)
    doubt = " This order is unreliable." * ranking.unreliable
    ratio = "" if ranking.runner_up_ratio(method) is None else ratio_text(ranking, method)
    return f"Closest of {count(len(ranking.rows), 'suspect')} by {title}: {first}" + (
        f" (runner-up ratio {ratio}).{doubt}" if ratio else f".{doubt}"
    )


def warnings(ranking: Ranking, method: str) -> list[str]:
    """What a reader must know before taking the order at face value."""
    found = []
    if unreliable := [row for row in ranking.rows if row.unreliable]:
        kinds = dict.fromkeys(c.kind for row in unreliable for c in row.cautions if c.unreliable)
        who = (
            "every suspect"
            if len(unreliable) == len(ranking.rows)
            else count(len(unreliable), "suspect")
        )
        found.append(
            f"The 1993 distances are unreliable for {who}: {', '.join(TITLES[k] for k in kinds)}."
        )
    if len(ranking.rows) > 1:
        if ranking.is_close(method):
            found.append("The runner-up is almost as close as the first.")
        firsts = {max(ranking.rows, key=lambda row: row.scores[name]).name for name in METHODS}
        if len(firsts) > 1:
            found.append(f"The methods disagree on who is closest: {', '.join(sorted(firsts))}.")
    return [*found, *ranking.notes]


def caution_titles(row: Row) -> str:
    ordered = sorted(row.cautions, key=lambda caution: not caution.unreliable)
    titles = ", ".join(dict.fromkeys(TITLES[caution.kind] for caution in ordered))
    return f"unreliable: {titles}" if row.unreliable else titles


def display_table(ranking: Ranking) -> list[list[str]]:
    """The header and rows as people read them."""
    header = ["Rank", "Suspect", *(m.title for m in METHODS.values()), "Frames used", "Cautions"]
    return [header] + [
        [
            str(row.rank),
            row.name,
            *(figure(row.distance(name)) for name in METHODS),
            f"{row.frames_used:,} of {row.frames:,}",
            caution_titles(row),
        ]
        for row in ranking.rows
    ]


def ranking_table(comparison: Comparison, rankings: Sequence[Ranking]) -> Iterator[list[Cell]]:
    """Every figure with the settings behind it, so that a row means something on its own."""
    method, settings = comparison.analysis.method, comparison.analysis.settings
    yield [
        *("questioned", "rank", "suspect", *METHODS, "frames", "frames_used", "runner_up_ratio"),
        *("band", "cautions", "against", "ordered_by", *PARAMETERS),
    ]
    for ranking in rankings:
        among = any(ranking is other for other in comparison.among_questioned)
        context: list[Cell] = ["questioned" if among else "suspects", method]
        context += [getattr(settings, name) for name in PARAMETERS]
        for row in ranking.rows:
            ratio = ranking.runner_up_ratio(method) if row.rank == 1 else None
            yield [
                ranking.name,
                row.rank,
                row.name,
                *map(row.distance, METHODS),
                *(row.frames, row.frames_used, ratio, str(ranking.band).replace("–", "-")),
                *(caution_titles(row), *context),
            ]
        unranked = [(out.name, out.problem) for out in ranking.left_out]
        for name, problem in [("", ranking.problem)] if ranking.problem else unranked:
            yield [ranking.name, None, name, *[None] * (len(METHODS) + 4), problem, *context]


def cross_table(rankings: Sequence[Ranking]) -> tuple[list[str], list[list[Row | None]]]:
    """The people along the top, and a row for each questioned voice. Each row has its own band."""
    people = {row.speaker: row.name for ranking in rankings for row in ranking.rows}
    people |= {out.speaker: out.name for ranking in rankings for out in ranking.left_out}
    order = sorted(people)
    return [people[speaker] for speaker in order], [list(map(r.row, order)) for r in rankings]


def cross_tables(comparison: Comparison) -> dict[str, Sequence[Ranking]]:
    """Nothing unless there are several questioned voices."""
    tables = {
        "Against the suspects": comparison.rankings,
        "Against each other": comparison.among_questioned,
    }
    return dict(tables) if comparison.among_questioned else {}


def cross_cell(row: Row | None, method: str) -> str:
    return "–" if row is None else figure(row.distance(method)) + " !" * row.unreliable


def ranking_json(ranking: Ranking, method: str) -> dict[str, Any]:
    return {
        "questioned": ranking.name,
        "problem": ranking.problem,
        "band_hz": ranking.band and [ranking.band.low_hz, ranking.band.high_hz],
        "questioned_frames": ranking.frames,
        "runner_up_ratio": {name: ranking.runner_up_ratio(name) for name in METHODS},
        "ranking": [
            {
                "suspect": row.name,
                "rank": row.rank,
                "distances": {name: row.distance(name) for name in METHODS},
                "scores": row.scores,
                "frames": row.frames,
                "frames_used": row.frames_used,
                "unreliable": row.unreliable,
                "cautions": [caution.text for caution in row.cautions],
            }
            for row in ranking.rows
        ],
        "refused": [{"suspect": out.name, "reason": out.problem} for out in ranking.left_out],
        "warnings": warnings(ranking, method),
    }


def comparison_json(comparison: Comparison) -> dict[str, Any]:
    """The first questioned voice's ranking stands at the top level, and all of them in a list."""
    method = comparison.analysis.method
    rankings = [ranking_json(ranking, method) for ranking in comparison.rankings]
    return {
        "method": method,
        **(rankings[0] if rankings else {}),
        "notice": NOT_AN_IDENTIFICATION,
        "rankings": rankings,
        "among_questioned": [ranking_json(r, method) for r in comparison.among_questioned],
        "settings": msgspec.to_builtins(comparison.analysis.settings),
        "recordings": msgspec.to_builtins(comparison.recordings),
        "versions": comparison.versions,
    }
