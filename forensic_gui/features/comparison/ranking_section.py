"""The report's ranking tables."""

from collections.abc import Iterator, Sequence

from forensic_gui.base.words import count
from forensic_gui.features.comparison import result_tables, summaries
from forensic_gui.features.comparison.material import Material
from forensic_gui.features.comparison.results import Ranking
from forensic_gui.methods.registry import METHODS
from forensic_gui.report.document import Block, Paragraph, Table

_MOST_COLUMNS = 6


def ranking(material: Material) -> Iterator[Block]:
    """The report's tables of ranked suspects."""
    yield Paragraph(
        "A smaller distance or a higher score means more alike. Figures can be compared only "
        "within one column of one table, and ! marks one that the recordings make unreliable. The "
        "runner-up ratio is the second smallest distance over the smallest."
    )
    for found in material.rankings:
        yield Paragraph(f"Questioned: {found.name}", "heading")
        yield Paragraph(
            f"Ranks follow the {METHODS[found.method].phrase}. The 1993 method compared "
            f"{count(found.frames, 'frame')} within {found.band}. {summaries.ratios_text(found)}. "
            f"{summaries.references_text(found)}",
            "small",
        )
        header, *rows = result_tables.display_table(found)
        header = ["\n".join(name.rsplit(" ", 1)) for name in header]
        firsts = [
            n
            for n, row in enumerate(found.rows)
            if row.rank == 1 and not row.unreliable(found.method)
        ]
        lr_width = [0.9] if found.assessed else []
        yield Table(
            header,
            rows,
            [0, 1, *lr_width, *[0] * len(found.methods), 0, 1.7],
            firsts,
            small=True,
        )
    for title, rankings in result_tables.cross_tables(material.comparison).items():
        yield Paragraph(f"All questioned voices: {title.lower()}", "heading")
        yield Paragraph(result_tables.cross_caption(rankings), "small")
        for first in range(0, len(rankings), _MOST_COLUMNS):
            yield _cross_table(rankings[first : first + _MOST_COLUMNS])


def _cross_table(rankings: Sequence[Ranking]) -> Table:
    """The questioned voices go along the top, since there may be hundreds of suspects."""
    names, columns = result_tables.cross_table(rankings)
    rows = [
        [
            name,
            *(result_tables.cell(c[n], r.method) for r, c in zip(rankings, columns, strict=True)),
        ]
        for n, name in enumerate(names)
    ]
    bands = ["Band", *(str(r.band or "–") for r in rankings)]
    return Table(
        ["", *(r.name for r in rankings)], [bands, *rows], [1] * (len(rankings) + 1), small=True
    )
