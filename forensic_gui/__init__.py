"""Forensic voice comparison. The functions of `forensic_gui.api` load on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.5.7"
__all__ = [
    "Refusal", "Segment", "Settings", "compare_case", "diarize", "export_originals",
    "export_speaker_audio", "find_segments", "info", "make_case", "phonetics", "rank", "read_audio",
    "set_entries", "set_listening_chain", "validate", "verify_case", "write_listening_copy",
    "write_report",
]  # fmt: skip

if TYPE_CHECKING:
    from forensic_gui.api.cases import compare_case, make_case, verify_case, write_report
    from forensic_gui.api.exhibits import export_originals, export_speaker_audio, set_entries
    from forensic_gui.api.files import diarize, info, phonetics, rank, read_audio, validate
    from forensic_gui.api.hearing import set_listening_chain, write_listening_copy
    from forensic_gui.api.signals import Segment, find_segments
    from forensic_gui.base.errors import Refusal
    from forensic_gui.options.settings import Settings


def __getattr__(name: str) -> Any:
    if name in __all__:
        api = (f"api.{part}" for part in ("signals", "files", "cases", "exhibits", "hearing"))
        for part in ("base.errors", "options.settings", *api):
            if found := getattr(import_module(f"{__name__}.{part}"), name, None):
                return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
