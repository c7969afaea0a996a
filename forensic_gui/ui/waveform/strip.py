"""A plain waveform, for choosing a channel or checking an encoding."""

from forensic_gui.base import colours
from forensic_gui.dsp.outline import Outline
from forensic_gui.ui.plots import Canvas
from forensic_gui.ui.waveform.items import Series, TimeAxis


class Strip(Canvas):
    def __init__(self, name: str, colour: str = colours.NEUTRAL) -> None:
        super().__init__(name)
        self.setMinimumHeight(64)
        self.plot = self.add_plot(axisItems={"bottom": TimeAxis()})
        self.plot.hideAxis("left")
        self.plot.setMouseEnabled(False, False)
        self.series = Series(colour)
        self.plot.addItem(self.series)

    def show_outline(self, outline: Outline | None, rate_hz: int, peak: float = 1) -> None:
        self.series.show_outline(outline, 0, 1 / rate_hz)
        self.plot.setRange(
            xRange=(0, max(len(outline.values), 1) / rate_hz if outline else 1),
            yRange=(-peak, peak),
            padding=0,
        )
