"""Graphs of how well scores and likelihood ratios tell speakers apart."""

from collections.abc import Sequence

import numpy as np

from forensic_gui.inference import metrics
from forensic_gui.inference.trials import Trials
from forensic_gui.report.graphs import AxisScale, Curve, Graph

_DET_PERCENT = np.array([0.1, 1, 5, 20, 50])


def det_graph(title: str, curves: Sequence[tuple[str, str, Trials]]) -> Graph:
    """Each curve with its label and colour. What lies beyond the axes runs along their edges."""
    places = metrics.deviate(_DET_PERCENT / 100).tolist()
    ends = places[0] - 0.15, places[-1] + 0.3
    ticks = [(place, f"{percent:g}") for place, percent in zip(places, _DET_PERCENT, strict=True)]
    drawn = []
    for label, colour, trials in curves:
        alarms, misses = map(metrics.deviate, metrics.detection_errors(trials))
        x, y = (np.clip(side, ends[0] + 0.03, ends[1]) for side in (alarms, misses))
        drawn.append(Curve(x, y, colour, label))
    return Graph(
        title,
        AxisScale("False alarms (%)", ends, ticks),
        AxisScale("Misses (%)", ends, ticks),
        drawn,
    )
