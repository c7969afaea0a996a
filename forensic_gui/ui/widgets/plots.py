"""What every plot shares: the theme, axes with units, and saving as a picture."""

from functools import cached_property
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QBuffer, QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QSizePolicy

from forensic_gui.base.errors import Refusal
from forensic_gui.report.graphs import MARKS, UNJOINED, Graph
from forensic_gui.ui.widgets.theme import tinted


def pen(colour: str, width: float = 1, alpha: float = 1, *, dashed: bool = False) -> Any:
    """A pen for pyqtgraph, with its width in pixels."""
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return pg.mkPen(tinted(colour, alpha), width=width, style=style)


class Canvas(pg.GraphicsLayoutWidget):
    """One or more plots that follow the palette."""

    plots: tuple[Any, ...] = ()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)
        self.setMinimumSize(120, 90)
        self.ci.setContentsMargins(2, 4, 10, 2)
        self.ci.setSpacing(2)
        self.setBackground(self.palette().base().color())

    def add_plot(self, bottom: str = "", left: str = "", **options: Any) -> Any:
        plot = self.addPlot(enableMenu=False, **options)
        plot.hideButtons()
        for side, title in (("bottom", bottom), ("left", left)):
            self.style_axis(plot.getAxis(side), title)
        self.plots = (*self.plots, plot)
        return plot

    def style_axis(self, axis: Any, title: str) -> None:
        """Give an axis its title, and the font and colours of all."""
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 0.88)
        axis.enableAutoSIPrefix(False)
        axis.setStyle(tickFont=font, maxTickLevel=1)
        axis.label.setFont(font)
        if title:
            axis.setLabel(title)
        self._colour_axis(axis)

    def _colour_axis(self, axis: Any) -> None:
        axis.setPen(self.palette().placeholderText().color())
        axis.setTextPen(self.palette().placeholderText().color())

    def restyle(self) -> None:
        """Take up the palette's colours."""
        self.setBackground(self.palette().base().color())
        for plot in self.plots:
            for side in ("bottom", "left"):
                self._colour_axis(plot.getAxis(side))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "ci"):
            self.restyle()

    def picture(self, name: Path) -> bytes:
        """The plot as PNG at twice its size, or as SVG, by the name's extension."""
        buffer, target = QBuffer(), QRectF(self.viewport().rect())
        if name.suffix.lower() == ".svg":
            drawing = QSvgGenerator()
            drawing.setOutputDevice(buffer)
            drawing.setSize(self.viewport().size())
            drawing.setViewBox(target)
            drawing.setResolution(self.logicalDpiX())
            drawing.setTitle(self.accessibleName())
            with QPainter(drawing) as painter:
                self.render(painter, target)
        elif name.suffix.lower() == ".png":
            image = QImage(self.viewport().size() * 2, QImage.Format.Format_RGB32)
            image.setDevicePixelRatio(2)
            with QPainter(image) as painter:
                self.render(painter, target)
            image.save(buffer, "PNG")  # type: ignore[call-overload]
        else:
            raise Refusal(f"{name.name}: end the name in .png or .svg.")
        return bytes(buffer.data().data())


class Chart(Canvas):
    """A single plot of curves."""

    def __init__(self, name: str, bottom: str, left: str) -> None:
        super().__init__(name)
        self._titles = bottom, left
        self.setAntialiasing(True)

    @cached_property
    def plot(self) -> Any:
        """It is made when something is first drawn, which keeps the start quick."""
        plot = self.add_plot(*self._titles, row=0, col=0)
        plot.setMouseEnabled(False, False)
        plot.showGrid(True, True, 0.12)
        return plot

    def wipe(self) -> None:
        """Remove every curve."""
        for plot in self.plots:
            plot.clear()

    def sizeHint(self) -> QSize:
        return QSize(self.minimumSize())

    def curve(self, x: Any, y: Any, line: Any, **options: Any) -> Any:
        """A plain curve is made several times as fast as one that may have symbols."""
        kind = pg.PlotDataItem if options.get("symbol") else pg.PlotCurveItem
        drawn = kind(
            np.asarray(x, float), np.asarray(y, float), pen=line, antialias=True, **options
        )
        self.plot.addItem(drawn)
        return drawn

    def band(self, x: Any, low: Any, high: Any, colour: str) -> None:
        """Shade the area between two curves."""
        edges = pg.PlotCurveItem(x, low), pg.PlotCurveItem(x, high)
        self.plot.addItem(pg.FillBetweenItem(*edges, brush=tinted(colour, 0.16)))


class GraphChart(Chart):
    """Shows a graph as the report draws it."""

    def __init__(self, name: str, *, titled: bool = False) -> None:
        super().__init__(name, "", "")
        self._titled = titled
        self.graph: Graph | None = None

    @cached_property
    def _key(self) -> Any:
        key = pg.LegendItem(offset=None, verSpacing=-6, horSpacing=6, labelTextSize="8pt")
        key.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Maximum)
        self.ci.addItem(key, row=1, col=0)
        self.ci.layout.setAlignment(key, Qt.AlignmentFlag.AlignHCenter)
        return key

    def restyle(self) -> None:
        super().restyle()
        if getattr(self, "graph", None):
            self.show_graph(self.graph)

    def show_graph(self, graph: Graph | None) -> None:
        self.graph, ink = graph, self.palette().text().color()
        if graph is None and not self.plots:
            return
        self.plot.clear()
        self.plot.setVisible(graph is not None)
        self._key.clear()
        lengths = [len(curve.label) for curve in graph.curves] if graph else []
        self._key.setColumnCount(1 if max(lengths, default=0) > 30 else 2)
        self._key.setLabelTextColor(ink)
        self.plot.setTitle(
            escape(graph.title) if graph and self._titled else None, color=ink, size="10pt"
        )
        for curve in graph.curves if graph else ():
            line = pen(curve.colour, 1.6, dashed=curve.style == "dashed")
            drawn = self.curve(
                curve.x,
                curve.y,
                None if curve.style in UNJOINED else line,
                connect="finite",
                symbol="o" if curve.style in MARKS else None,
                symbolSize=6 * MARKS.get(curve.style, 1),
                symbolPen=None,
                symbolBrush=curve.colour,
            )
            if curve.label:
                self._key.addItem(drawn, escape(curve.label))
        self._key.setVisible(bool(self._key.items))
        if graph:
            self.setAccessibleDescription(graph.title)
            self.plot.setRange(xRange=graph.x.ends, yRange=graph.y.ends, padding=0)
            for side, scale in (("bottom", graph.x), ("left", graph.y)):
                self.plot.getAxis(side).setLabel(escape(scale.title))
                self.plot.getAxis(side).setTicks([list(scale.ticks)] if scale.ticks else None)
