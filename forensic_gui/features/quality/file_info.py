"""The format and quality of a file that belongs to no case."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from forensic_gui.base.progress import Progress, part, unreported
from forensic_gui.base.stored import to_stored
from forensic_gui.engine.files import Choices, opened
from forensic_gui.features.quality.examination import Examined, examine


def describe(found: Examined) -> dict[str, Any]:
    """A recording's format and quality as one flat JSON object."""
    described: dict[str, Any] = {"name": found.name, "sha256": found.sha256}
    for part_of_it in (found.format, found.quality):
        described |= to_stored(part_of_it) or {}
    return described | {"channel": found.channel, "problem": found.problem}


def file_json(results: Sequence[Examined]) -> dict[str, Any]:
    """What was found in a file and in each of its channels, under the documented JSON keys."""
    return describe(results[0]) | {"each_channel": [describe(found) for found in results[1:]]}


def examine_file(file: str, choices: Choices, progress: Progress = unreported) -> list[Examined]:
    """One result, or one for each channel where they differ and none is chosen."""
    with opened(file, choices, part(progress, 0, 0.5)) as (session, recording):
        found, _ = examine(session.speech_store, session.contents, recording, progress)
        if found.format is None or found.channel is not None:
            return [found]
        each = (replace(recording, channel=n + 1) for n in range(found.format.channels))
        return [
            found,
            *(examine(session.speech_store, session.contents, r, progress)[0] for r in each),
        ]
