"""Vector figures. Their size depends on the page, not on the length of a recording."""

import base64
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from forensic_gui.base.arrays import Floats
from forensic_gui.dsp import spans
from forensic_gui.report.document import Axis, Plot

COLUMNS = 600
_GRID = 1200  # drawing units across; the template stretches them over the plot
_TINTS = 5

Range = tuple[float, float]
Ticks = Sequence[tuple[float, str]]


def ticks(low: float, high: float, most: int = 6) -> list[float]:
    """About `most` round values between two ends, at steps of 1, 2 or 5 times a power of ten."""
    least = (high - low) / most
    power = 10.0 ** math.floor(math.log10(least))
    step = next(m * power for m in (1, 2, 5, 10) if m * power >= least)
    return [n * step for n in range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)]


class Figure:
    """Draws a plot's data as SVG, given the ends of its axes and its width over its height."""

    def __init__(self, x: Range, y: Range, aspect: float) -> None:
        self._x, self._y = (float(x[0]), float(x[1])), (float(y[0]), float(y[1]))
        self._height = round(_GRID / aspect)
        self._shapes: list[str] = []

    def line(
        self, x: ArrayLike, y: ArrayLike, colour: str, width: float = 5, *, dashed: bool = False
    ) -> None:
        """Join the points. A gap is left at NaN."""
        x, y = np.asarray(x, float), np.asarray(y, float)
        path = "".join(f"M{self._points(x[a:b], y[a:b])}" for a, b in spans.runs(np.isfinite(y)))
        dashes = f' stroke-dasharray="{3 * width}"' if dashed else ""
        self._shapes.append(
            f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}" '
            f'stroke-linejoin="round"{dashes}/>'
        )

    def dots(self, x: ArrayLike, y: ArrayLike, colour: str, size: float = 22) -> None:
        places = np.column_stack([x, y])
        path = "".join(f"M{self._points(*p[:, None])}h0.1" for p in places if np.isfinite(p).all())
        self._shapes.append(
            f'<path d="{path}" stroke="{colour}" stroke-width="{size}" stroke-linecap="round"/>'
        )

    def between(
        self, x: Floats, low: Floats, high: Floats, colour: str, opacity: float = 1
    ) -> None:
        """Fill the area between two curves."""
        outline = self._points(np.concatenate([x, x[::-1]]), np.concatenate([high, low[::-1]]))
        edge = ""
        if opacity == 1:
            edge = f' stroke="{colour}" stroke-width="0.8" stroke-linejoin="round"'
        self._shapes.append(f'<path d="M{outline}Z" fill="{colour}" opacity="{opacity}"{edge}/>')

    def image(self, greys: np.ndarray) -> None:
        """[rows from the top, columns] of bytes, over the whole plot."""
        import av

        encoder: Any = av.CodecContext.create("png", "w")
        encoder.height, encoder.width, encoder.pix_fmt = *greys.shape, "gray"
        packets = [
            *encoder.encode(av.VideoFrame.from_ndarray(greys, "gray")),
            *encoder.encode(None),
        ]
        data = base64.b64encode(b"".join(map(bytes, packets))).decode()
        self._shapes.append(
            f'<image width="{_GRID}" height="{self._height}" preserveAspectRatio="none" '
            f'href="data:image/png;base64,{data}"/>'
        )

    def shade(
        self, stretches: Floats, colour: str, opacity: float, rows: Range | None = None
    ) -> None:
        """Where many stretches share a column, its tint shows how much of it they cover."""
        tints = np.ceil(np.sqrt(spans.coverage(stretches, *self._x, _GRID)) * _TINTS - 0.5)
        low, high = (
            (self._y[1] - y) / (self._y[1] - self._y[0]) * self._height for y in rows or self._y
        )
        for tint in range(1, _TINTS + 1):
            path = "".join(
                f"M{a} {high:.0f}H{b}V{low:.0f}H{a}Z" for a, b in spans.runs(tints == tint)
            )
            if path:
                self._shapes.append(
                    f'<path d="{path}" fill="{colour}" opacity="{opacity * tint / _TINTS:.2f}"/>'
                )

    def plot(
        self,
        title: str,
        x_title: str,
        y_title: str,
        *,
        x_ticks: Ticks = (),
        y_ticks: Ticks = (),
    ) -> Plot:
        """What has been drawn, with its axes. An axis without ticks gets round numbers."""

        def axis(name: str, ends: Range, given: Ticks, most: int) -> Axis:
            marks = given or [(value, f"{round(value, 9):g}") for value in ticks(*ends, most)]
            return Axis(
                name, [(round((v - ends[0]) / (ends[1] - ends[0]), 4), t) for v, t in marks]
            )

        frame = f'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_GRID} {self._height}"'
        svg = f"<svg {frame}>{''.join(self._shapes)}</svg>"
        return Plot(
            title, svg, axis(x_title, self._x, x_ticks, 6), axis(y_title, self._y, y_ticks, 5)
        )

    def _points(self, x: Floats, y: Floats) -> str:
        across = (x - self._x[0]) / (self._x[1] - self._x[0]) * _GRID
        down = (self._y[1] - y) / (self._y[1] - self._y[0]) * self._height
        return " ".join(
            f"{value:.1f}" for value in np.column_stack([across, down]).ravel().tolist()
        )
