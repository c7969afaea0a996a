"""Stretches of a recording as an audio file."""

from collections import deque
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import soundfile

from forensic_gui.audio.decode import open_audio
from forensic_gui.audio.joining import Shape
from forensic_gui.audio.library import Format, Source
from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.progress import Progress, unreported
from forensic_gui.base.times import Span
from forensic_gui.base.words import clock
from forensic_gui.case.contents import Recording
from forensic_gui.engine.session import Session

_LARGEST_WAV = 1 << 30  # samples of four bytes


class Stretches(NamedTuple):
    """Parts of one channel of a file."""

    source: Source
    format: Format
    channel: int
    spans: Sequence[tuple[int, int]]
    """The first sample of each and the one after its last, at the file's own rate, in order."""


def export_selection(
    session: Session,
    recording: Recording,
    span_s: Span,
    path: Path,
    progress: Progress = unreported,
) -> None:
    """Export one stretch of a recording's channel, whatever is included."""
    with naming(recording.name):
        excerpt = session.speech_store.excerpt(session.contents, recording, progress)
        session.speech_store.require_intact(recording.sha256)
        found = excerpt.channel.format
        if not 0 <= span_s[0] < min(span_s[1], found.duration_s):
            raise Refusal(f"the selection must lie between 0 and {clock(found.duration_s)}.")
    span_s = span_s[0], min(span_s[1], found.duration_s)
    start, end = (round(time_s * found.sample_rate) for time_s in span_s)
    what = f"{clock(span_s[0], 2)}–{clock(span_s[1], 2)} of {recording.name}"
    stretches = Stretches(excerpt.source, found, excerpt.number, [(start, end)])
    session.export(path, what, partial(write_stretches, stretches, progress))


def write_stretches(stretches: Stretches, progress: Progress, target: Path) -> None:
    """Write the stretches end to end, as WAV.

    The original's own samples are written as 32-bit floats, which hold every common depth exactly.
    """
    source, found, channel, spans = stretches
    shape = Shape(found.sample_rate, found.channels)
    container = "WAV" if sum(end - start for start, end in spans) < _LARGEST_WAV else "RF64"
    with (
        open_audio(source.path, source.reading, progress, shape) as stream,
        target.open("wb") as file,
        soundfile.SoundFile(
            file.fileno(), "w", stream.rate_hz, 1, "FLOAT", format=container, closefd=False
        ) as out,
    ):
        waiting, done = deque(spans), 0
        for block in stream.blocks:
            samples = block[channel - 1]
            while waiting and waiting[0][0] < done + len(samples):
                start, end = waiting[0]
                try:
                    out.write(samples[max(start - done, 0) : end - done])
                except (soundfile.LibsndfileError, AssertionError) as error:
                    raise Refusal("it could not be written. Is the disk full?") from error
                if end > done + len(samples):
                    break
                waiting.popleft()
            done += len(samples)
            if not waiting:
                break
