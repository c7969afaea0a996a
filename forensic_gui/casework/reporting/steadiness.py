"""The report's section on whether first place survives what could have moved it."""

from collections.abc import Iterator

from forensic_gui.casework.blocks import Blocks
from forensic_gui.casework.reporting.material import Material
from forensic_gui.casework.sensitivity import Sensitivity
from forensic_gui.casework.sensitivity_graphs import block_graphs, threshold_graphs
from forensic_gui.methods.registry import METHODS
from forensic_gui.report.document import Block, Paragraph, Plots, Table

_RANKS_SHOWN = 10


def sensitivity(material: Material) -> Iterator[Block]:
    for ranking in material.rankings:
        if len(material.rankings) > 1:
            yield Paragraph(f"Questioned: {ranking.name}", "heading")
        if by_blocks := material.blocks.get(ranking.speaker):
            yield from _blocks(by_blocks)
        if (found := material.sensitivities[ranking.speaker]).current.rows:
            yield from _thresholds(found)


def _blocks(found: Blocks) -> Iterator[Block]:
    first = found.suspects[0]
    yield Paragraph(
        f"The {METHODS[found.method].phrase} was computed again for each block of the questioned "
        "speech, and for each known recording on its own."
    )
    yield Paragraph(found.verdict(), "strong")
    starts = "; ".join(f"{n} {outcome.label}" for n, outcome in enumerate(first.blocks, 1))
    yield Paragraph(
        f"Blue is {first.name}, and grey the next suspects." + f" Blocks: {starts}." * bool(starts),
        "small",
    )
    yield Plots([graph.plot(2) for graph in block_graphs(found, first.speaker)], 2, 33)
    rows = [
        [s.name, str(s.whole.rank), s.ranks(s.blocks), s.ranks(s.recordings)]
        for s in found.suspects
        if s.whole.rank <= _RANKS_SHOWN or any(o.rank == 1 for o in s.blocks + s.recordings)
    ]
    yield from _ranks(["Ranks in the blocks", "Ranks by recording"], rows, len(found.suspects))


def _thresholds(found: Sensitivity) -> Iterator[Block]:
    rows = found.current.rows
    yield Paragraph(
        f"The {METHODS[found.analysis.method].phrase} was computed again over a fixed range of "
        "both thresholds, to show whether first place by it depends on how they were set."
    )
    yield Paragraph(found.verdict(), "plain" if found.unreliable else "strong")
    yield Paragraph(
        f"Blue is {rows[0].name}, grey the next suspects, and the dashed line the setting that was "
        "used.",
        "small",
    )
    yield Plots([graph.plot(2) for graph in threshold_graphs(found, rows[0].speaker)], 2, 33)
    shown = [
        [
            row.name,
            str(row.rank),
            found.rank_range(row.speaker),
            f"{ranks.count(1)} of {len(ranks)}",
        ]
        for row in rows
        if 1 in (ranks := found.ranks(row.speaker)) or row.rank <= _RANKS_SHOWN
    ]
    yield from _ranks(["Ranks at all settings", "Settings at which closest"], shown, len(rows))


def _ranks(header: list[str], rows: list[list[str]], suspects: int) -> Iterator[Block]:
    yield Table(["Suspect", "Rank", *header], rows, [1, 0, 0, 0])
    if left := suspects - len(rows):
        yield Paragraph(f"The other {left} were never closest.")
