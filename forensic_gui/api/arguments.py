"""From the API's plain arguments to what the use cases take."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from forensic_gui.base.errors import Refusal
from forensic_gui.base.settings import DEFAULTS, Settings

File = str | os.PathLike[str]


def settings_of(all_sounds: bool, changes: dict[str, Any]) -> Settings:
    return replace(DEFAULTS.to_the_letter() if all_sounds else DEFAULTS, **changes)


def names_of(suspects: Sequence[File], *, least: int = 1) -> list[str]:
    if isinstance(suspects, str | os.PathLike) or len(suspects) < least:
        raise Refusal("Give the suspects as a list of one or more files or folders.")
    return [os.fspath(suspect) for suspect in suspects]
