"""Graphs of curves, described once for the window and for paper."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from msgspec.structs import replace as changed
from numpy.typing import ArrayLike

from forensic_gui.report.document import Plot
from forensic_gui.report.figures import Figure, Range, ticks

Style = Literal["line", "dashed", "joined", "dots", "specks"]
MARKS: dict[Style, float] = {"joined": 1, "dots": 1.4, "specks": 0.6}
"""The relative size of the points, for the styles that have them."""
UNJOINED = ("dots", "specks")


@dataclass(frozen=True)
class Curve:
    """One series of points in a graph. With a label, it is in the key."""

    x: ArrayLike
    y: ArrayLike
    colour: str
    label: str = ""
    style: Style = "line"


@dataclass(frozen=True)
class AxisScale:
    """The title, the ends and any labelled ticks of a graph's axis."""

    title: str
    ends: Range
    ticks: Sequence[tuple[float, str]] = ()
    """Round numbers, if there are none."""

    @classmethod
    def around(cls, title: str, values: ArrayLike) -> AxisScale:
        """An axis that holds the values, with a margin at each end."""
        numbers = np.asarray(values, float)
        low, high = float(np.nanmin(numbers)), float(np.nanmax(numbers))
        margin = (high - low) / 25 or 1
        return cls(title, (low - margin, high + margin))

    @classmethod
    def reversed(cls, title: str, ends: Range) -> AxisScale:
        """For values that are plotted negated, so that they grow to the left or downwards."""
        return cls(
            title, (-ends[1], -ends[0]), [(-value, f"{value:g}") for value in ticks(*ends, 4)]
        )


@dataclass(frozen=True)
class Graph:
    """Curves on two axes."""

    title: str
    x: AxisScale
    y: AxisScale
    curves: Sequence[Curve]

    def plot(self, aspect: float = 1.5, width: float = 7) -> Plot:
        """The graph drawn for a document. `width` is that of its lines."""
        figure = Figure(self.x.ends, self.y.ends, aspect)
        for curve in self.curves:
            if curve.style not in UNJOINED:
                figure.line(curve.x, curve.y, curve.colour, width, dashed=curve.style == "dashed")
            if size := MARKS.get(curve.style):
                figure.dots(curve.x, curve.y, curve.colour, 3 * width * size)
        plot = figure.plot(
            self.title, self.x.title, self.y.title, x_ticks=self.x.ticks, y_ticks=self.y.ticks
        )
        key = [(c.label, c.colour, c.style == "dashed") for c in self.curves if c.label]
        return changed(plot, key=key)
