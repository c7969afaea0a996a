"""The graphs of both tests of sensitivity. One suspect stands out, and the next ones are grey."""

from collections.abc import Callable, Sequence

import numpy as np

from forensic_gui.features.sensitivity.blocks import Blocks
from forensic_gui.features.sensitivity.thresholds import ThresholdGrid
from forensic_gui.methods.registry import METHODS
from forensic_gui.report import colours
from forensic_gui.report.graphs import AxisScale, Curve, Graph

_SHOWN = 12


def _curves(
    x: Sequence[float], speakers: list[int], chosen: int | None, of: Callable[[int], list[float]]
) -> list[Curve]:
    others = [Curve(x, of(s), colours.NEUTRAL) for s in speakers[:_SHOWN] if s != chosen]
    return others + [
        Curve(x, of(s), colours.SUSPECT, "", "joined") for s in speakers if s == chosen
    ]


def threshold_graphs(found: ThresholdGrid, chosen: int | None) -> list[Graph]:
    """Graphs of the suspects' distances as the threshold and the minimum length vary."""
    graphs = []
    speakers = [row.speaker for row in found.current.rows]
    for title, unit, x, now, along in (
        ("By threshold", "Threshold", found.thresholds, found.threshold, found.by_threshold),
        (
            "By minimum length",
            "Minimum length (ms)",
            found.min_lengths_ms,
            found.min_length_ms,
            found.by_length,
        ),
    ):
        curves = _curves(x, speakers, chosen, along)
        top = 1.08 * float(np.nanmax([np.zeros(len(x)), *(curve.y for curve in curves)])) or 1
        curves.append(Curve([now, now], [0, top], colours.THRESHOLD, "", "dashed"))
        graphs.append(
            Graph(title, AxisScale.around(unit, x), AxisScale("Distance", (0, top)), curves)
        )
    return graphs


def block_graphs(found: Blocks, chosen: int | None) -> list[Graph]:
    """Graphs of the suspects' scores on parts of the speech."""
    own = {suspect.speaker: suspect for suspect in found.suspects}
    scores = [o.score for s in own.values() for o in (s.whole, *s.blocks, *s.recordings)]
    height = AxisScale.around(METHODS[found.method].title, scores)

    def numbered(title: str, number: int) -> AxisScale:
        ticks = [(n, str(n)) for n in range(1, number + 1, 1 + number // 13)]
        return AxisScale(title, (0.5, max(number, 1) + 0.5), ticks or [(1, "")])

    number = len(found.suspects[0].blocks)
    by_block = _curves(
        range(1, number + 1), list(own), chosen, lambda s: [o.score for o in own[s].blocks]
    )
    by_recording = [
        Curve(
            [place] * len(outcomes := suspect.recordings or (suspect.whole,)),
            [outcome.score for outcome in outcomes],
            colours.SUSPECT if suspect.speaker == chosen else colours.NEUTRAL,
            style="joined",
        )
        for place, suspect in enumerate(found.suspects[:_SHOWN], 1)
    ]
    return [
        Graph("By block of the questioned speech", numbered("Block", number), height, by_block),
        Graph(
            "By known recording",
            numbered("Suspect's rank", len(by_recording)),
            height,
            by_recording,
        ),
    ]
