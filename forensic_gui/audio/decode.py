"""Opening any audio file by its content."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from forensic_gui.audio.sndfile import open_sndfile
from forensic_gui.audio.stream import Stream
from forensic_gui.base.arrays import Samples
from forensic_gui.base.errors import Refusal
from forensic_gui.base.progress import Progress, unreported
from forensic_gui.base.words import clock
from forensic_gui.options.reading import Reading, check_limits

_LARGEST_SAMPLE = 1e10  # floats may be scaled like 32-bit integers, but no further


def require_file(path: Path) -> None:
    """Refuse a path that is not a regular file, or is empty."""
    size = path.stat().st_size
    if not path.is_file():
        raise Refusal("it is not a file.")
    if not size:
        raise Refusal("the file is empty. Ask for another copy.")


def require_finite(block: Samples, rate_hz: float, done: int = 0) -> None:
    """Refuse NaN and infinity in samples, or [channels, samples], that follow `done` others."""
    if block.size and not -_LARGEST_SAMPLE < block.min() <= block.max() < _LARGEST_SAMPLE:
        first = np.argmin(np.all(np.abs(np.atleast_2d(block)) < _LARGEST_SAMPLE, axis=0))
        raise Refusal(
            "it holds samples that are NaN, infinite or out of all range, first at "
            f"{clock(float(done + first) / rate_hz, 2)}. Export it again from its source."
        )


@contextmanager
def open_audio(path: Path, reading: Reading, progress: Progress = unreported) -> Iterator[Stream]:
    """Decode a file as a stream, which refuses to pass the limits whatever the header says."""
    require_file(path)
    with ExitStack() as closing:
        file = closing.enter_context(path.open("rb", buffering=0))
        stream = open_sndfile(file, reading.raw, closing)
        if stream is None:
            from forensic_gui.audio.ffmpeg import open_ffmpeg  # slow to load, and often not needed

            stream = open_ffmpeg(file, reading.track, closing)
        check_limits(stream.rate_hz, stream.channels, stream.promised_s)
        yield replace(stream, blocks=_checked(stream, progress))


def _checked(stream: Stream, progress: Progress) -> Iterator[Samples]:
    done = 0
    for block in stream.blocks:
        require_finite(block, stream.rate_hz, done)
        done += block.shape[1]
        done_s = done / stream.rate_hz
        check_limits(stream.rate_hz, stream.channels, done_s)
        progress(done_s / max(stream.promised_s, done_s))
        yield block
    if not done:
        raise Refusal("it holds no audio. Ask for another copy.")
