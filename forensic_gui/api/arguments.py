"""From the API's plain arguments to what the use cases take."""

import os
from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

from forensic_gui.base.errors import Refusal
from forensic_gui.options.settings import DEFAULTS, Settings

File = str | os.PathLike[str]


def named(kind: type[Any], given: dict[str, Any]) -> dict[str, Any]:
    """The keyword arguments as they are, unless one is not a field of the dataclass `kind`."""
    known = [own.name for own in fields(kind)]
    for name in given.keys() - set(known):
        raise Refusal(f"There is no option {name!r}. Choose from {', '.join(known)}.")
    return given


def settings_of(all_sounds: bool, changes: dict[str, Any]) -> Settings:
    """The default settings, or the paper's to the letter, with some changed by name."""
    return replace(DEFAULTS.to_the_letter() if all_sounds else DEFAULTS, **named(Settings, changes))


def names_of(suspects: Sequence[File], *, least: int = 1) -> list[str]:
    """The suspects' paths as text. One path on its own is refused, since a list is meant."""
    if isinstance(suspects, str | os.PathLike) or len(suspects) < least:
        raise Refusal("Give the suspects as a list of one or more files or folders.")
    return [os.fspath(suspect) for suspect in suspects]
