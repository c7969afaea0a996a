"""Opening any audio file by its content, and accounting for every byte of it."""

import itertools
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import numpy as np

from forensic_gui.audio.formats.division import divide
from forensic_gui.audio.formats.extent import Extent
from forensic_gui.audio.formats.part import Division, Part
from forensic_gui.audio.formats.signatures import refusal_for
from forensic_gui.audio.formats.sndfile import open_sndfile
from forensic_gui.audio.joining import Shape, Widened, joined
from forensic_gui.audio.seek_index import SeekIndex
from forensic_gui.audio.stream import Block, Coding, Decoding, Losses, Stream
from forensic_gui.base.arrays import Samples
from forensic_gui.base.errors import Refusal
from forensic_gui.base.outputs import note_read
from forensic_gui.base.progress import Progress, unreported
from forensic_gui.base.words import clock, listed
from forensic_gui.options.reading import ENCODINGS, OverLimit, Reading, TrackNeeded, check_limits

_MOST_REFUSED_PARTS = 100  # after so many, the rest is taken for garbage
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


def read_audio[T](
    path: Path, reading: Reading, use: Callable[[Stream], T], progress: Progress = unreported
) -> T:
    """What `use` makes of a file's stream, at the highest rate and most channels that it meets.

    Those show only in decoding, so `use` is called afresh if either rises along the way.
    """
    shape = Shape()
    while True:
        try:
            with open_audio(path, reading, progress, shape) as stream:
                return use(stream)
        except Widened as widened:
            shape = widened.shape


@contextmanager
def open_audio(
    path: Path, reading: Reading, progress: Progress = unreported, least: Shape = Shape()
) -> Iterator[Stream]:
    """A file's stream, within the limits whatever its header says.

    Its blocks raise `Widened` on coming to more than both `least` and the file's start hold.
    """
    require_file(path)
    note_read(path)
    with path.open("rb", buffering=0) as file:
        reader = _Reader(Extent.whole(file), reading)
        with closing(reader.blocks()) as blocks:
            if (first := next(blocks, None)) is None:
                raise Refusal("it holds no audio. Ask for another copy.")
            shape = least.holding(Shape.of(first))
            check_limits(*shape)
            codings: list[Coding] = []
            samples = joined(itertools.chain([first], blocks), shape, reader.losses, codings)
            rate_hz = reading.rate_hz or shape.rate_hz
            if rate_hz != shape.rate_hz:
                samples = _at_true_rate(samples, shape.rate_hz, rate_hz, reader.losses)
            promised_s = reader.promised_s * (shape.rate_hz / rate_hz)
            checked = _checked(samples, rate_hz, promised_s, progress)
            yield Stream(
                rate_hz, shape.channels, promised_s, checked, reader.losses, codings, reader.index
            )


def _at_true_rate(
    blocks: Iterator[Samples], stated_hz: int, true_hz: int, losses: Losses
) -> Iterator[Samples]:
    """The same samples. Once all are read, the account of the file is brought into line."""
    yield from blocks
    stretch = stated_hz / true_hz
    losses.gaps_s[:] = [(start_s * stretch, end_s * stretch) for start_s, end_s in losses.gaps_s]
    remark = f"The examiner set its sample rate to {true_hz:,} Hz. The file states {stated_hz:,} Hz"
    if losses.notes or losses.remarks:
        remark += ", and the times in the other notes on it are at that rate"
    losses.remarks.insert(0, f"{remark}.")


class _Reader:
    """Decodes the parts of a file one after another."""

    def __init__(self, data: Extent, reading: Reading) -> None:
        self._data, self._reading = data, reading
        self._division = Division([Part(None, data)]) if reading.raw else divide(data)
        self.losses = Losses()
        self.index = SeekIndex()
        self.promised_s = 0.0
        """For the whole file, if it is all like the first part that was opened."""

    def blocks(self) -> Generator[Block]:
        joins_s: list[float] = []
        refusals: list[Refusal] = []
        for number, part in enumerate(self._division.parts):
            if len(refusals) == _MOST_REFUSED_PARTS:
                rest_bytes = sum(each.data.size for each in self._division.parts[number:])
                self.losses.unread(rest_bytes, "at the end")
                break
            start_s = self.losses.origin_s
            try:
                yield from self._blocks_of(part)
            except TrackNeeded, OverLimit:
                raise
            except Refusal as refusal:
                refusals.append(refusal)
                self.losses.note(
                    f"A joined file of {part.data.size:,} bytes at {clock(start_s, 2)} is left "
                    f"out, because {refusal}"
                )
            if 0 < start_s < self.losses.origin_s and not part.continues:
                joins_s.append(start_s)
        if not self.losses.origin_s and (refusals or not self._division.parts):
            raise refusals[0] if refusals else refusal_for(self._data)
        if joins_s:
            self.losses.remark(
                f"It is {len(joins_s) + 1:,} files joined, at "
                f"{listed([clock(join_s, 2) for join_s in joins_s])}."
            )
        for unread in self._division.unread:
            self.losses.unread(unread.size_bytes, unread.where, blank=unread.blank)

    def _blocks_of(self, part: Part) -> Iterator[Block]:
        duration_s = 0.0
        with ExitStack() as opened:
            decoding = self._open(part, opened)
            check_limits(duration_s=decoding.promised_s)
            if not self.promised_s:
                all_bytes = sum(each.data.size for each in self._division.parts)
                self.promised_s = decoding.promised_s * all_bytes / part.data.size
            try:
                for block in decoding.blocks:
                    duration_s += block.samples.shape[1] / block.rate_hz
                    yield block
            except Refusal:
                self.index.complete &= not duration_s  # what it gave so far is in no run
                raise
            finally:
                part.data.raise_disk_error()
        if (runs := decoding.runs()) is None:
            self.index.complete = False
        for run in runs or ():
            run.start_s += self.losses.origin_s
            self.index.runs.append(run)
        for remark in part.remarks:
            self.losses.remark(remark)
        if part.mended is not None:
            s_per_byte = duration_s / part.mended.own_bytes
            self.losses.understated(
                part.mended.all_bytes * s_per_byte, part.mended.declared_bytes * s_per_byte
            )
        self.losses.origin_s += duration_s

    def _open(self, part: Part, opened: ExitStack) -> Decoding:
        """The other decoders are slow to load, and often not needed."""
        raw = self._reading.raw
        if raw is not None and ENCODINGS[raw.encoding].library == "ffmpeg":
            from forensic_gui.audio.formats.ffmpeg import open_headerless

            return open_headerless(part.data, raw, self.losses, opened)
        if part.kind == "SILK":
            from forensic_gui.audio.formats.silk import open_silk

            return open_silk(part.data, self.losses)
        if part.kind == "pcap":
            from forensic_gui.audio.formats.rtp import open_rtp

            return open_rtp(part.data, self._reading.track, self.losses)
        if decoding := open_sndfile(part.data, raw, self.losses, opened):
            return decoding
        from forensic_gui.audio.formats.ffmpeg import open_ffmpeg

        return open_ffmpeg(part, self._reading, self.losses, opened)


def _checked(
    blocks: Iterator[Samples], rate_hz: int, promised_s: float, progress: Progress
) -> Iterator[Samples]:
    done = 0
    for block in blocks:
        require_finite(block, rate_hz, done)
        done += block.shape[1]
        done_s = done / rate_hz
        check_limits(duration_s=done_s)
        progress(done_s / max(promised_s, done_s))
        yield block
