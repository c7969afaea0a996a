"""The format and quality of a file that belongs to no case."""

from dataclasses import dataclass, replace
from typing import Any

from forensic_gui.audio.metadata import Metadata
from forensic_gui.base.errors import naming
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


@dataclass(frozen=True)
class FileInfo:
    """What was found in a file, and what it claims about itself."""

    examined: list[Examined]
    """Of the file, and then of each channel where they differ and none is chosen."""
    metadata: Metadata


def file_json(info: FileInfo) -> dict[str, Any]:
    """What `info --json` prints."""
    whole, *channels = map(describe, info.examined)
    return whole | {"each_channel": channels, "metadata": to_stored(info.metadata)}


def examine_file(file: str, choices: Choices, progress: Progress = unreported) -> FileInfo:
    """Decode a file, assess it, and read its metadata."""
    with opened(file, choices, part(progress, 0, 0.5)) as (session, recording):
        speech_store, contents = session.speech_store, session.contents
        found, _ = examine(speech_store, contents, recording, progress)
        examined = [found]
        if found.format is not None and found.channel is None:
            each = (replace(recording, channel=n + 1) for n in range(found.format.channels))
            examined += [examine(speech_store, contents, own, progress)[0] for own in each]
        with naming(recording.name):
            return FileInfo(examined, speech_store.metadata(recording))
