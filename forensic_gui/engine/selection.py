"""A stretch of a recording as an audio file."""

from pathlib import Path

import soundfile

from forensic_gui.audio.decode import open_audio
from forensic_gui.audio.joining import Shape
from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.progress import Progress, unreported
from forensic_gui.base.times import Span
from forensic_gui.base.words import clock
from forensic_gui.case.contents import Recording
from forensic_gui.engine.session import Session

_LARGEST_WAV = 1 << 30  # samples of four bytes


def export_selection(
    session: Session,
    recording: Recording,
    span_s: Span,
    path: Path,
    progress: Progress = unreported,
) -> None:
    """The original's own samples, as 32-bit floats, which hold every common depth exactly."""
    with naming(recording.name):
        excerpt = session.speech_store.excerpt(session.contents, recording, progress)
        session.speech_store.require_intact(recording.sha256)
        found = excerpt.channel.format
        if not 0 <= span_s[0] < min(span_s[1], found.duration_s):
            raise Refusal(f"the selection must lie between 0 and {clock(found.duration_s)}.")
    span_s = span_s[0], min(span_s[1], found.duration_s)
    start, end = (round(time_s * found.sample_rate) for time_s in span_s)
    shape = Shape(found.sample_rate, found.channels)

    def write(target: Path) -> None:
        container = "WAV" if end - start < _LARGEST_WAV else "RF64"
        with (
            open_audio(excerpt.source.path, recording.reading, progress, shape) as stream,
            target.open("wb") as file,
            soundfile.SoundFile(
                file.fileno(), "w", stream.rate_hz, 1, "FLOAT", format=container, closefd=False
            ) as out,
        ):
            done = 0
            for block in stream.blocks:
                try:
                    out.write(block[excerpt.number - 1, max(start - done, 0) : end - done])
                except (soundfile.LibsndfileError, AssertionError) as error:
                    raise Refusal("it could not be written. Is the disk full?") from error
                done += block.shape[1]
                if done >= end:
                    break

    what = f"{clock(span_s[0], 2)}–{clock(span_s[1], 2)} of {recording.name}"
    session.export(path, what, write)
