"""What the commands print."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from forensic_gui.base.progress import Progress, unreported
from forensic_gui.options.detections import listing

if TYPE_CHECKING:
    from forensic_gui.audio.metadata import Metadata
    from forensic_gui.features.comparison.results import Comparison, Framework, Ranking
    from forensic_gui.features.quality.examination import Examined

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def _plain(text: str) -> str:
    """A name from another laboratory must not steer the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda found: ascii(found[0])[1:-1], text)


def say(text: str = "") -> None:
    """Print a line, with any control characters spelled out."""
    click.echo(_plain(text))


def warn(text: str) -> None:
    """As `say`, to standard error."""
    click.echo(_plain(text), err=True)


def print_json(value: Any) -> None:
    """Print one line of strict JSON, in which NaN is an error."""
    click.echo(json.dumps(value, allow_nan=False))


def print_table(rows: Iterable[Sequence[object]]) -> None:
    """Print rows in aligned columns."""
    cells = [[" ".join(_plain(str(cell)).split()) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        say("  ".join(map(str.ljust, row, widths, strict=True)).rstrip())


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    """A `Progress` that draws a bar on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield unreported
        return
    from tqdm import tqdm

    layout = "{desc} {bar} {percentage:3.0f}% {remaining}"
    with tqdm(total=1, desc=title, bar_format=layout, leave=False, delay=0.5) as bar:

        def advance(share: float) -> None:
            bar.update(max(min(share, 1) - bar.n, 0))

        yield advance


def print_examined(found: Examined) -> None:
    """Print a file's hash, format, quality and verdict."""
    rows = [("File", found.name), ("SHA-256", found.sha256)]
    if found.format:
        rows.append(("Format", str(found.format)))
        rows += [("Remark", remark) for remark in found.format.remarks]
    if found.quality:
        rows += [("Channel", str(found.channel)), *found.quality.measures()]
        rows += listing(found.quality.detections)
    losses = found.format.losses if found.format else ()
    rows.append(("Verdict", str(found.quality or " ".join([found.problem or "", *losses]))))
    print_table(rows)


def print_metadata(metadata: Metadata) -> None:
    """Print what a file claims about itself, if anything."""
    from forensic_gui.audio.metadata import CLAIMS, NOT_CHECKED

    if rows := metadata.rows():
        say(f"{CLAIMS}:")
        print_table(rows)
        say(NOT_CHECKED)


def print_comparison(comparison: Comparison, as_json: bool, **more: object) -> None:
    """Print the rankings and any LRs. As JSON, `more` adds keys to them."""
    from forensic_gui.features.comparison import result_json, result_tables
    from forensic_gui.features.comparison.results import NOT_AN_IDENTIFICATION

    problems = (out.problem for ranking in comparison.rankings for out in ranking.left_out)
    for problem in dict.fromkeys([*comparison.missing, *problems]):
        warn(problem)
    if as_json:
        print_json(result_json.comparison_json(comparison) | more)
        return
    for ranking in comparison.rankings:
        _print_ranking(ranking)
        if comparison.framework and ranking.assessed:
            _print_ratios(ranking, comparison.framework)
    for title, rankings in result_tables.cross_tables(comparison).items():
        names, rows = result_tables.cross_table(rankings)
        say(f"{title}: {result_tables.cross_caption(rankings)}")
        body = [
            [
                ranking.name,
                ranking.band or "",
                *(result_tables.cell(r, ranking.method) for r in cells),
            ]
            for ranking, cells in zip(rankings, rows, strict=True)
        ]
        print_table([["Questioned", "Band", *names], *body])
        say()
    say(f"Computed with {comparison.analysis.settings.describe()}.")
    say(NOT_AN_IDENTIFICATION)


def _print_ranking(ranking: Ranking) -> None:
    from forensic_gui.features.comparison import result_tables, summaries

    detail = f" ({ranking.frames} frames, compared within {ranking.band})" if ranking.rows else ""
    say(f"Questioned: {ranking.name}{detail}")
    if ranking.rows:
        print_table(result_tables.display_table(ranking))
    lines = summaries.headline(ranking), *summaries.warnings(ranking)
    for line in dict.fromkeys(filter(None, [*lines, summaries.references_text(ranking)])):
        say(line)
    say()


def _print_ratios(ranking: Ranking, framework: Framework) -> None:
    from forensic_gui.features.comparison import summaries
    from forensic_gui.features.likelihood import wording

    say(f"Reference population {framework.population}")
    say(f"Same speaker: {framework.same}\nDifferent speaker: {framework.different}")
    for row in ranking.rows:
        if lr := row.lr:
            sentence = wording.sentence(lr, row.name, framework.scale)
            if lr.validation and not lr.problem:
                sentence += (
                    f" Cllr {lr.validation.performance.cllr.text()} among "
                    f"{wording.speakers_text(lr.validation)}; bounds "
                    f"{wording.bounds_text(lr.validation)}."
                )
            say(sentence)
    first = ranking.rows[0]
    if first.lr and first.lr.controls and first.lr.controls.scores:
        say(f"The controls' adapted scores, for {first.name} (--json has every suspect's):")
        print_table(wording.controls_table(first.lr, first.name))
        if rise := wording.rise_text(first.lr):
            say(f"{rise}.")
    say("\n".join([*summaries.ratio_cautions(ranking), wording.MEANING, ""]))
