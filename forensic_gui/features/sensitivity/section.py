"""The report's section on whether first place survives what could have moved it."""

from collections.abc import Iterator

from forensic_gui.features.comparison.material import Material
from forensic_gui.features.comparison.results import Ranking
from forensic_gui.features.sensitivity.blocks import Blocks
from forensic_gui.features.sensitivity.graphs import block_graphs, threshold_graphs
from forensic_gui.features.sensitivity.kind import SensitivityResult
from forensic_gui.features.sensitivity.thresholds import ThresholdGrid
from forensic_gui.features.sensitivity.views import rank_table
from forensic_gui.methods.registry import METHODS
from forensic_gui.report.document import Block, Paragraph, Plots, Table

_RANKS_SHOWN = 10


def sensitivity_section(material: Material) -> Iterator[Block]:
    """The report's tests of whether first place holds, for each questioned voice."""
    for ranking in material.rankings:
        if len(material.rankings) > 1:
            yield Paragraph(f"Questioned: {ranking.name}", "heading")
        for test in tests_of(material, ranking):
            if isinstance(test, Blocks):
                yield from _blocks(test)
            elif test.current.rows:
                yield from _thresholds(test)


def tests_of(material: Material, ranking: Ranking) -> list[ThresholdGrid | Blocks]:
    """The first is of the method that orders the ranking."""
    return [own.test for own in material.of(SensitivityResult) if own.speaker == ranking.speaker]


def _blocks(found: Blocks) -> Iterator[Block]:
    first = found.suspects[0]
    yield Paragraph(
        f"The {METHODS[found.method].phrase} was computed again for each block of the questioned "
        "speech, and for each known recording on its own."
    )
    yield Paragraph(found.verdict(), "strong")
    starts = "; ".join(f"{n} {outcome.label}" for n, outcome in enumerate(first.blocks, 1))
    yield Paragraph(
        f"Blue is {first.name}, and grey the next suspects."
        + (f" Blocks: {starts}." if starts else ""),
        "small",
    )
    yield Plots([graph.plot(2) for graph in block_graphs(found, first.speaker)], 2, 33)
    yield from _ranks(found, len(found.suspects))


def _thresholds(found: ThresholdGrid) -> Iterator[Block]:
    rows = found.current.rows
    yield Paragraph(
        f"The {METHODS[found.method].phrase} was computed again over a fixed range of "
        "both thresholds, to show whether first place by it depends on how they were set."
    )
    yield Paragraph(found.verdict(), "plain" if found.unreliable else "strong")
    yield Paragraph(
        f"Blue is {rows[0].name}, grey the next suspects, and the dashed line the setting that was "
        "used.",
        "small",
    )
    yield Plots([graph.plot(2) for graph in threshold_graphs(found, rows[0].speaker)], 2, 33)
    yield from _ranks(found, len(rows))


def _ranks(found: ThresholdGrid | Blocks, suspects: int) -> Iterator[Block]:
    header, *rows = rank_table(found, _RANKS_SHOWN)
    yield Table(header, rows, [1, 0, 0, 0])
    if left := suspects - len(rows):
        yield Paragraph(f"The other {left} were never closest.")
