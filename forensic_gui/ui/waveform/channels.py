"""Every channel of a recording, to choose from."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from forensic_gui.dsp.outline import Outline
from forensic_gui.options.settings import RATE_HZ
from forensic_gui.report import colours
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.playback import Playback
from forensic_gui.ui.waveform.strip import Strip


class ChannelChooser(QWidget):
    """A playable waveform for each channel, with buttons to use it or to assign it."""

    used = Signal(int)
    offered = Signal(int)
    """The examiner wants to give this channel to someone else."""

    def __init__(self, playback: Playback, colour: str) -> None:
        super().__init__()
        self._playback, self._colour = playback, colour
        self._rows = widgets.column()
        self.setLayout(widgets.column(widgets.scrolling(self._rows)))

    def show_channels(self, outlines: list[Outline], chosen: int | None, *, writable: bool) -> None:
        widgets.clear(self._rows)
        peak = max(max(map(abs, outline.extent())) for outline in outlines) or 1
        for number, outline in enumerate(outlines, 1):
            colour = self._colour if number == chosen else colours.NEUTRAL
            strip = Strip(f"Channel {number}", self._playback, colour)
            strip.show_outline(outline, RATE_HZ, peak)
            use = widgets.button(f"Use channel {number}", partial(self.used.emit, number))
            give = widgets.button("Assign to…", partial(self.offered.emit, number))
            for button in (use, give):
                button.setEnabled(writable)
            self._rows.addWidget(
                widgets.holding(widgets.row((strip, 1), use, give, strip.play_button()))
            )
