"""What belongs to the user rather than to a case."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import msgspec

from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.files import printable, replacing
from forensic_gui.base.places import data_folder
from forensic_gui.options.display import Display
from forensic_gui.options.layout import Paper

Appearance = Literal["system", "light", "dark"]


@dataclass(frozen=True)
class Arrangement:
    """How the window was laid out when it last closed."""

    geometry: bytes = b""
    stage: str = "compare"
    splitters: dict[str, bytes] = field(default_factory=dict)
    """The state of each one that the user has moved, by its name."""
    tabs: dict[str, int] = field(default_factory=dict)
    display: Display = Display()
    scales_locked: bool = False


@dataclass(frozen=True)
class Preferences:
    """A user's own choices, which belong to no case."""

    appearance: Appearance = "system"
    recent: tuple[str, ...] = ()
    laboratory: str = ""
    logo: str = ""
    paper: Paper = "a4"
    microphone: str | None = None
    loudspeaker: str | None = None
    models_offered: bool = False
    arrangement: Arrangement = Arrangement()

    def with_recent(self, case: Path) -> Preferences:
        return replace(self, recent=tuple(dict.fromkeys((printable(case), *self.recent)))[:8])


def _path() -> Path:
    return data_folder() / "preferences.json"


def load_preferences() -> Preferences:
    """The user's preferences, or the defaults if the file is missing or unreadable."""
    try:
        return msgspec.json.decode(_path().read_bytes(), type=Preferences)
    except OSError, msgspec.DecodeError, Refusal:
        return Preferences()


def save_preferences(preferences: Preferences) -> None:
    """Replace the user's preferences file atomically."""
    with naming(_path()):
        _path().parent.mkdir(0o700, parents=True, exist_ok=True)
        with replacing(_path()) as partial:
            partial.write_bytes(msgspec.json.format(msgspec.json.encode(preferences)))
