"""Forensic voice comparison. The functions of `forensic_gui.api` load on first use."""

from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"
__all__ = ["Refusal", "Segment", "Settings", "find_segments", "info", "rank", "read_audio"]

if TYPE_CHECKING:
    from forensic_gui.api import Refusal, Segment, Settings, find_segments, info, rank, read_audio


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from forensic_gui import api

    return getattr(api, name)
