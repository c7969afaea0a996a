"""A comparison as words, tables and JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from forensic_gui.base.settings import PARAMETERS
from forensic_gui.base.tables import Cell
from forensic_gui.base.words import count
from forensic_gui.casework.cautions import TITLES
from forensic_gui.casework.evidence import wording
from forensic_gui.casework.quality import ADVISED_SPEECH_S
from forensic_gui.casework.results import NOT_AN_IDENTIFICATION, Comparison, Framework, Ranking, Row
from forensic_gui.methods.registry import BUILT_IN, DISTANCES, METHODS, distance_for


def figure(value: float | None) -> str:
    return "–" if value is None else f"{value:.3f}"


def lead_name(method: str) -> str:
    return "runner-up ratio" if METHODS[method].distance else "lead"


def lead_text(ranking: Ranking, method: str) -> str:
    lead = ranking.lead(method)
    return "none" if lead is None else f"{lead:.2f}"


def ratios_text(ranking: Ranking) -> str:
    ratios = (f"{METHODS[name].title} {lead_text(ranking, name)}" for name in DISTANCES)
    return f"Runner-up ratio: {', '.join(ratios).replace(' distance', '')}"


def column_help(ranking: Ranking, name: str) -> str:
    method = METHODS[name]
    speakers = (
        f"the population's {ranking.references}" if ranking.references else "the other suspects"
    )
    return " ".join(
        [
            method.explanation,
            *[f"The reference speakers are {speakers}."] * method.referenced,
            "Smaller is closer." if method.distance else "Higher is closer.",
        ]
    )


def references_text(ranking: Ranking) -> str:
    """Empty unless the GMM score depends on who else is ranked."""
    if ranking.references or not any(METHODS[name].referenced for name in ranking.methods):
        return ""
    return "With no reference population, the GMM score uses the other suspects as references."


def headline(ranking: Ranking) -> str:
    """Who is closest, among how many, and by how much."""
    if ranking.problem or not ranking.rows:
        return ranking.problem or "No suspect could be compared."
    if len(ranking.rows) == 1:
        return f"{ranking.rows[0].name} is the only suspect compared, so there is nothing to rank."
    method = ranking.method
    first = " and ".join(row.name for row in ranking.rows if row.rank == 1)
    lead = f" ({lead_name(method)} {lead_text(ranking, method)})" * (
        ranking.lead(method) is not None
    )
    return unsupported(ranking) + (
        f"Closest of {count(len(ranking.rows), 'suspect')} by {METHODS[method].phrase}: "
        f"{first}{lead}.{' This order is unreliable.' * ranking.unreliable(method)}"
    )


def unsupported(ranking: Ranking) -> str:
    """Someone comes first even then, so this must be read before the name."""
    ratios = [row.strength.log10_lr if row.strength else None for row in ranking.rows]
    none = bool(ratios) and all(ratio is not None and ratio <= 0 for ratio in ratios)
    return "No likelihood ratio supports any suspect as the speaker. " * none


def warnings(ranking: Ranking) -> list[str]:
    """What a reader must know before taking the order at face value."""
    found = list(_unreliable(ranking))
    found += dict.fromkeys(
        c.text for row in ranking.rows for c in row.cautions if c.kind == "voices"
    )
    if len(ranking.rows) > 1:
        if ranking.is_close:
            found.append("The runner-up is almost as close as the first.")
        trusted = [n for n in ranking.methods if n == ranking.method or not ranking.unreliable(n)]
        firsts = {
            max(scored, key=lambda row: row.scores[name]).name
            for name in trusted
            if (scored := [row for row in ranking.rows if name in row.scores])
        }
        if len(firsts) > 1:
            found.append(f"The methods disagree on who is closest: {', '.join(sorted(firsts))}.")
    if METHODS[ranking.method].referenced and (text := references_text(ranking)):
        found.append(text)
    return [*found, *ranking.notes]


def _unreliable(ranking: Ranking) -> Iterator[str]:
    every = [row for row in ranking.rows if row.unreliable(BUILT_IN)]
    papers = [row for row in ranking.rows if row.unreliable(DISTANCES[0]) and row not in every]
    both = " and the GMM score" * any(METHODS[name].referenced for name in ranking.methods)
    for rows, method, subject in (
        (every, BUILT_IN, "All methods are"),
        (papers, DISTANCES[0], f"The 1993 distances{both} are"),
    ):
        kinds = dict.fromkeys(c.kind for row in rows for c in row.cautions if c.defeats(method))
        who = "every suspect" if len(rows) == len(ranking.rows) else count(len(rows), "suspect")
        if rows:
            yield f"{subject} unreliable for {who}: {', '.join(TITLES[k] for k in kinds)}."


def sentences(comparison: Comparison) -> Iterator[tuple[Ranking, Row, str]]:
    """Each likelihood ratio in words."""
    for ranking in comparison.rankings:
        for row in ranking.rows:
            if row.strength and (framework := comparison.framework):
                yield ranking, row, wording.sentence(row.strength, row.name, framework.scale)


def log_summary(comparison: Comparison) -> str:
    outcomes = (" ".join([f"{r.name}:", headline(r), *warnings(r)]) for r in comparison.rankings)
    ratios = (f"{r.name}: {text}" for r, _, text in sentences(comparison))
    return " ".join([f"With {comparison.analysis.settings.describe()}.", *outcomes, *ratios])


def ratio_cautions(ranking: Ranking) -> list[str]:
    found = (
        text for row in ranking.rows if row.strength for text in wording.cautions(row.strength)
    )
    return list(dict.fromkeys(found))


def advice(row: Row) -> dict[str, str]:
    """What the 1998 study says would make the comparison better, by its title."""
    found = {}
    if row.net_speech_s < ADVISED_SPEECH_S:
        found["little speech"] = (
            f"{row.name} has {row.net_speech_s:.0f} s of speech, and {ADVISED_SPEECH_S} s is "
            "advised."
        )
    if row.sessions == 1:
        found["one session"] = (
            f"{row.name} has only one recording session. A second, from another day, lowers the "
            "error rate more than longer speech from the first."
        )
    return found


def caution_texts(row: Row) -> list[str]:
    return [*(caution.text for caution in row.cautions), *advice(row).values()]


def caution_titles(row: Row, method: str) -> str:
    grave = (TITLES[caution.kind] for caution in row.cautions if caution.defeats(method))
    titles = ", ".join(
        dict.fromkeys([*grave, *advice(row), *(TITLES[c.kind] for c in row.cautions)])
    )
    return f"unreliable: {titles}" if row.unreliable(method) else titles


def cell(row: Row | None, method: str) -> str:
    """A figure, with a mark if it is unreliable."""
    if row is None or method not in row.scores:
        return figure(None)
    return figure(row.value(method)) + " !" * row.unreliable(method)


def frames_text(row: Row) -> str:
    return f"{row.frames_used:,} of {row.frames:,}" if row.frames else "–"


def display_table(ranking: Ranking) -> list[list[str]]:
    """The header and rows as people read them."""
    titles = (METHODS[name].title for name in ranking.methods)
    ratios = ["Likelihood ratio"] * ranking.assessed
    return [["Rank", "Suspect", *ratios, *titles, "Frames used", "Cautions"]] + [
        [
            str(row.rank),
            row.name,
            *[wording.short(row.strength)] * ranking.assessed,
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
        *("log10_lr", "log10_lr_raw", "lr"),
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
                    (s.log10_lr, s.log10_lr_raw, f"LR {wording.short(s)}")
                    if (s := row.strength)
                    else [None] * 3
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
                *[None] * 3,
            ]


def cross_table(rankings: Sequence[Ranking]) -> tuple[list[str], list[list[Row | None]]]:
    """The people along the top, and a row for each questioned voice. Each row has its own band."""
    people = {row.speaker: row.name for ranking in rankings for row in ranking.rows}
    people |= {out.speaker: out.name for ranking in rankings for out in ranking.left_out}
    order = sorted(people)
    return [people[speaker] for speaker in order], [list(map(r.row, order)) for r in rankings]


def cross_caption(rankings: Sequence[Ranking]) -> str:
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


def ranking_json(ranking: Ranking, framework: Framework | None = None) -> dict[str, Any]:
    return {
        "questioned": ranking.name,
        "method": ranking.method,
        "problem": ranking.problem,
        "band_hz": ranking.band and [ranking.band.low_hz, ranking.band.high_hz],
        "questioned_frames": ranking.frames,
        "runner_up_ratio": {name: ranking.lead(name) for name in DISTANCES},
        "gmm_references": "population" if ranking.references else "other suspects",
        "ranking": [
            {
                "suspect": row.name,
                "rank": row.rank,
                "distances": {name: row.value(name) for name in DISTANCES},
                "scores": row.scores,
                "frames": row.frames,
                "frames_used": row.frames_used,
                "net_speech_s": row.net_speech_s,
                "sessions": row.sessions,
                "unreliable": row.unreliable(DISTANCES[0]),
                "unreliable_methods": [name for name in row.scores if row.unreliable(name)],
                "cautions": [caution.text for caution in row.cautions],
                "advice": list(advice(row).values()),
            }
            | (
                wording.strength_json(row.strength, row.name, framework.scale)
                if row.strength and framework
                else {}
            )
            for row in ranking.rows
        ],
        "refused": [{"suspect": out.name, "reason": out.problem} for out in ranking.left_out],
        "warnings": [*warnings(ranking), *ratio_cautions(ranking)],
    }


def comparison_json(comparison: Comparison) -> dict[str, Any]:
    """The first questioned voice's ranking stands at the top level, and all of them in a list."""
    rankings = [ranking_json(ranking, comparison.framework) for ranking in comparison.rankings]
    return {
        "method": comparison.analysis.method,
        **(rankings[0] if rankings else {}),
        "notice": NOT_AN_IDENTIFICATION,
        "rankings": rankings,
        "among_questioned": [ranking_json(r) for r in comparison.among_questioned],
        "settings": msgspec.to_builtins(comparison.analysis.settings),
        "recordings": msgspec.to_builtins(comparison.recordings),
        "versions": comparison.versions,
        "models": comparison.models,
        "framework": msgspec.to_builtins(comparison.framework),
        "missing": comparison.missing,
    }
