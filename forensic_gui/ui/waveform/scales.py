"""The lock between the two recordings' time scales."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject

from forensic_gui.ui.waveform.canvas import WaveformCanvas


class TimeScales(QObject):
    """While it is locked, a second is equally wide on each waveform. Each is still panned alone."""

    def __init__(self, canvases: Sequence[WaveformCanvas]) -> None:
        super().__init__()
        self._canvases = canvases
        self.locked = False
        self._following = False
        for canvas in canvases:
            canvas.view_changed.connect(partial(self._follow, canvas))
            canvas.recording_changed.connect(partial(self._show_new, canvas))

    def lock(self, locked: bool, leader: WaveformCanvas) -> None:
        """The others take the scale of `leader`."""
        self.locked = locked
        self._allow_width()
        self._follow(leader)

    def _allow_width(self) -> None:
        longest_s = max(canvas.duration_s for canvas in self._canvases)
        for canvas in self._canvases:
            canvas.widest_view_s = longest_s if self.locked else 0

    def _show_new(self, canvas: WaveformCanvas) -> None:
        """Another recording is shown from its start: whole, or at the scale of the other."""
        self._allow_width()
        widths_s = [own.view_width_s for own in self._canvases if own is not canvas and own.shown]
        canvas.zoom_to((0, widths_s[0] if self.locked and widths_s else canvas.duration_s))

    def _follow(self, leader: WaveformCanvas) -> None:
        if self.locked and not self._following:
            self._following = True
            for canvas in self._canvases:
                if abs(canvas.view_width_s - leader.view_width_s) > 1e-9:
                    canvas.zoom(leader.view_width_s / canvas.view_width_s)
            self._following = False
