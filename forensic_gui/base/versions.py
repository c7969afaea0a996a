"""The software that a number passes through."""

import re
from functools import cache

from forensic_gui import __version__

PROGRAM = "forensic-gui"
_LIBRARIES = ("numpy", "numba", "scipy", "soxr", "soundfile", "av", "onnxruntime")


@cache
def versions() -> dict[str, str]:
    """The version of this program, and of each library that decodes or computes for it."""
    from importlib import metadata  # slow to load, and not needed for help

    return {PROGRAM: __version__} | {name: metadata.version(name) for name in _LIBRARIES}


def is_newer(version: str) -> bool:
    """Whether a version of this program comes after the one that is running."""

    def numbers(text: str) -> list[int]:
        return [int(number) for number in re.findall("[0-9]{1,9}", text)]

    return numbers(version) > numbers(__version__)
