"""What one recording holds, and whether its speech can be compared."""

from dataclasses import dataclass, replace

from forensic_gui.audio.library import Format
from forensic_gui.base.errors import Refusal, Unavailable, naming
from forensic_gui.base.progress import Progress, part, unreported
from forensic_gui.base.stored import stored
from forensic_gui.case.contents import Contents, Recording
from forensic_gui.engine.speech_store import Excerpt, SpeechStore
from forensic_gui.features.quality.fitness import Quality, assess


@stored("recording", "name", "sha256", "format", "channel", "quality", "problem")
@dataclass(frozen=True)
class Examined:
    """What was found in one recording."""

    recording: int
    name: str
    sha256: str
    format: Format | None = None
    channel: int | None = None
    quality: Quality | None = None
    problem: str | None = None
    """Why it was left out."""
    unavailable: bool = False
    """Whether that lies with this machine, and not with the recording."""


def examine(
    speech_store: SpeechStore,
    contents: Contents,
    recording: Recording,
    progress: Progress = unreported,
) -> tuple[Examined, Excerpt | None]:
    """What a recording holds, and its speech if that can be compared."""
    found = Examined(recording.id, recording.name, recording.sha256)
    try:
        with naming(recording.name):
            found = replace(found, format=speech_store.format(recording, part(progress, 0, 0.8)))
            excerpt = speech_store.excerpt(contents, recording, part(progress, 0, 0.8))
            excerpt.speech.voicing(part(progress, 0.8, 1))
            found = replace(found, channel=excerpt.number, quality=assess(excerpt))
            excerpt.speech.require_voice()
    except Refusal as cause:
        return replace(found, problem=str(cause), unavailable=isinstance(cause, Unavailable)), None
    return found, excerpt
