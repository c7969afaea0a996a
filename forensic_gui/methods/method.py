"""What a comparison method must provide."""

from collections.abc import Sequence
from typing import Protocol

from forensic_gui.base.progress import Progress
from forensic_gui.base.settings import Settings
from forensic_gui.dsp.band import Band
from forensic_gui.methods.speech import Speech

Voice = Sequence[Speech]
"""All the speech of one person."""


class Method(Protocol):
    def __call__(
        self,
        questioned: Voice,
        suspects: Sequence[Voice],
        settings: Settings,
        band: Band,
        progress: Progress,
    ) -> list[float]:
        """A score for each suspect. Higher is more alike, so a distance is negated."""
