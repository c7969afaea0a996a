"""What the program finds in a recording beside the speaker's voice, and how that is overruled."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

from forensic_gui.base.stored import stored
from forensic_gui.base.times import Span
from forensic_gui.base.words import clock

DetectionKind = Literal[
    "tones", "music", "repeat", "background-music", "second-voice", "whisper", "speed"
]
DETECTION_KINDS: tuple[DetectionKind, ...] = get_args(DetectionKind)
LEFT_OUT: tuple[DetectionKind, ...] = ("tones", "music", "repeat")
"""These are not compared. The others are only suspected: they are compared, with a caution."""
DETECTION_TITLES: dict[DetectionKind, str] = {
    "tones": "tones",
    "music": "music",
    "repeat": "repeated audio",
    "background-music": "music under speech",
    "second-voice": "second voice",
    "whisper": "whisper",
    "speed": "wrong speed",
}
_TIMES_LISTED = 40


@stored("kind", "start_s", "end_s", "overruled")
@dataclass(frozen=True)
class Detection:
    """A stretch of a recording, and what the program takes it for."""

    kind: DetectionKind
    start_s: float
    end_s: float
    overruled: bool = False
    """Whether the examiner has listened, and found the program wrong."""

    @property
    def span_s(self) -> Span:
        return self.start_s, self.end_s

    @property
    def title(self) -> str:
        return DETECTION_TITLES[self.kind]

    @property
    def treatment(self) -> str:
        """What becomes of the stretch."""
        if self.overruled:
            return "overruled"
        return "left out" if self.kind in LEFT_OUT else "suspected"

    @property
    def label(self) -> str:
        """Its name on the waveform. A question mark says that it is only suspected."""
        if self.overruled:
            return f"Overruled: {self.title}"
        return self.title.capitalize() if self.kind in LEFT_OUT else f"{self.title.capitalize()}?"

    @property
    def times(self) -> str:
        return f"{clock(self.start_s, 2)}–{clock(self.end_s, 2)}"


def listing(detections: Iterable[Detection]) -> list[tuple[str, str]]:
    """For each treatment and kind, a heading and the times."""
    groups: dict[tuple[str, str], list[str]] = {}
    for detection in detections:
        groups.setdefault((detection.treatment, detection.title), []).append(detection.times)
    rows = []
    for (treatment, title), times in sorted(groups.items()):
        text = f"{title} at {', '.join(times[:_TIMES_LISTED])}"
        if len(times) > _TIMES_LISTED:
            text += f", and {len(times) - _TIMES_LISTED} more that the JSON lists"
        rows.append((treatment.capitalize(), text))
    return rows
