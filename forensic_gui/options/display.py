"""How a spectrogram is computed and shown. None of it reaches any analysis."""

from dataclasses import dataclass
from typing import Literal

from forensic_gui.base.errors import Refusal

Colours = Literal["grey", "viridis", "magma", "cividis"]
Overlay = Literal["pitch", "formants", "intensity", "segments", "marks"]

WINDOWS_MS = {"wide": 5.0, "narrow": 30.0}
"""By the kind of band: the window's effective length, as Praat gives it."""
WINDOW_LIMITS_MS = (2, 100)
RANGE_LIMITS_DB = (20, 100)
NARROWEST_HZ = 200


@dataclass(frozen=True)
class Display:
    """A spectrogram's frequencies, window, dynamic range and colours, and what is drawn with it."""

    low_hz: float = 0
    high_hz: float | None = None
    """None for the file's own Nyquist frequency."""
    window_ms: float = WINDOWS_MS["wide"]
    range_db: float = 50
    colours: Colours = "grey"
    pre_emphasis: bool = True
    """Whether treble is lifted by 6 dB an octave."""
    overlays: tuple[Overlay, ...] = ("pitch", "formants", "intensity", "marks")

    def __post_init__(self) -> None:
        for name, value, (low, high), unit in (
            ("window", self.window_ms, WINDOW_LIMITS_MS, "ms"),
            ("dynamic range", self.range_db, RANGE_LIMITS_DB, "dB"),
        ):
            if not low <= value <= high:
                raise Refusal(f"The {name} must be from {low} to {high} {unit}.")
        if self.low_hz < 0 or not (self.high_hz is None or self.high_hz >= NARROWEST_HZ):
            raise Refusal(f"The frequencies must run from 0 or more to {NARROWEST_HZ} Hz or more.")

    def band_hz(self, rate_hz: int) -> tuple[float, float]:
        """The frequencies that are shown of a file with this sample rate."""
        high_hz = min(self.high_hz or rate_hz / 2, rate_hz / 2)
        return min(self.low_hz, high_hz - NARROWEST_HZ), high_hz
