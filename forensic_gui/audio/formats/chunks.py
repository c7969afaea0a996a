"""Where the audio of a WAV, AIFF, CAF, AU or SPHERE file really ends.

A recorder writes the length into the header last, so one that dies leaves too small a length. The
decoders believe it. Here the header is mended, in memory, when audio follows the declared end.
"""

import re
import struct
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from forensic_gui.audio.formats.bare import bare_kind_at
from forensic_gui.audio.formats.containers import before_last_tags
from forensic_gui.audio.formats.extent import Extent
from forensic_gui.audio.formats.part import Division, Mending, Part
from forensic_gui.audio.formats.signatures import (
    PATTERNS,
    may_start_rarer_format,
    next_start,
    starts_something,
)

UNKNOWN_SIZE = 0x7FFF0000
"""From here up to 2**32: what a writer that cannot seek leaves."""
_MOST_CHUNKS = 10_000
_LARGEST_DATA_BYTES = 0x7000_0000  # below the sizes that mean "unknown"
_LEAST_AUDIO_BYTES = 64  # 4 ms at the least; fewer are a writer's slip, not a recording
_CHUNK_NAME = re.compile(rb"[A-Za-z0-9_(][ -~]{3}")
_TRAILING_CHUNK = re.compile(rb"LIST|id3 |ID3 |cue |bext|iXML|_PMX|fact|MARK|ANNO|NAME|COMT")


@dataclass(frozen=True)
class _Layout:
    """How one family of files lays out its chunks."""

    first_chunk: int
    size_format: str
    audio_name: bytes = b"data"
    name_bytes: int = 4
    alignment: int = 2
    size_counts_header: bool = False

    @property
    def header_bytes(self) -> int:
        return self.name_bytes + struct.calcsize(self.size_format)


_LAYOUTS = {
    "WAV": _Layout(12, "<I"),
    "RIFX": _Layout(12, ">I"),
    "RF64": _Layout(12, "<I"),
    "AIFF": _Layout(12, ">I", b"SSND"),
    "CAF": _Layout(8, ">Q", alignment=1),
    "W64": _Layout(40, "<Q", name_bytes=16, alignment=8, size_counts_header=True),
}
CHUNKED = (*_LAYOUTS, "AU", "SPHERE")
_RF64_DATA_SIZE = 28  # in the ds64 chunk, which always comes first (EBU Tech 3306)


class _Chunk(NamedTuple):
    name: bytes
    body: range
    padded_end: int


def take_chunked(whole: Extent, start: int, kind: str, division: Division) -> int:
    """Add the file that starts here to the division. Returns where it ends."""
    data = whole.cut(range(start, whole.size))
    audio = _declared_audio(data, kind)
    if audio is None:  # a decoder may yet make sense of it
        end = next(data.find(PATTERNS[kind], 1, data.size), data.size)
        division.parts.append(Part(kind, data.cut(range(end))))
        return start + end
    end = _end_of_chunks(data, kind, audio.stop)
    part = Part(kind, data.cut(range(end)))
    if audio.stop > data.size or not _is_complete(data, kind, audio, end):
        # The declared end is beyond the file, or nothing that is known starts there.
        end = next(data.find(PATTERNS[kind], audio.start, data.size), data.size)
        if audio.stop >= end:
            end = max(before_last_tags(data, end), min(audio.start, end))
            audio_end = _first_trailing_chunk(data, kind, audio.start, end)
            part = Part(kind, data.cut(range(audio_end if audio.stop > end else end)))
        else:
            end = next_start(data, audio.stop, end)
            rest = range(audio.stop, _first_trailing_chunk(data, kind, audio.stop, end))
            if _is_more_audio(data, audio, rest):
                division.parts += _mended(data, kind, audio, rest.stop, end)
                return start + end
            division.leave_unread(whole, start + rest.start, start + rest.stop)
    elif not audio and end > audio.stop:
        end = data.size
        part = Part(kind, _with_audio(data, kind, audio, range(audio.start, end)))
        part.remarks.append("Its header gives no length, so all that follows is read as audio.")
    later = _chunks(data, _LAYOUTS[kind], audio.stop + len(audio) % 2) if kind == "WAV" else []
    if more := [c.body for c in later if c.name == b"data" and c.body.stop <= end]:
        # The decoders take only one chunk of audio.
        division.parts += [
            Part(kind, _with_audio(data, kind, audio, own)) for own in (audio, *more)
        ]
    else:
        division.parts.append(part)
    return start + end


def _chunk_at(data: Extent, layout: _Layout, start: int) -> _Chunk | None:
    header = data.at(start, layout.header_bytes)
    if len(header) < layout.header_bytes or not _CHUNK_NAME.match(header):
        return None
    (size,) = struct.unpack(layout.size_format, header[layout.name_bytes :])
    if layout.size_counts_header:
        size -= layout.header_bytes
    body_start = start + layout.header_bytes
    size = min(max(size, 0), 1 << 60)
    end = body_start + size
    return _Chunk(header[:4], range(body_start, end), end + -size % layout.alignment)


def _chunks(data: Extent, layout: _Layout, start: int) -> list[_Chunk]:
    """The chunks from here on, up to another file or a tag."""
    chunks: list[_Chunk] = []
    while len(chunks) < _MOST_CHUNKS and not starts_something(data, start):
        if (chunk := _chunk_at(data, layout, start)) is None:
            break
        chunks.append(chunk)
        # Some writers leave out the byte that pads a chunk of odd size.
        start = chunk.body.stop if data.at(chunk.body.stop, 1).strip(b"\0") else chunk.padded_end
    return chunks


def _declared_audio(data: Extent, kind: str) -> range | None:
    """The bytes that the header says are audio."""
    if kind == "AU":
        start, size = struct.unpack(">II", data.at(4, 8))
        return range(start, start + size)
    if kind == "SPHERE":
        return _sphere_audio(data.at(0, 1 << 14))
    layout = _LAYOUTS[kind]
    for chunk in _chunks(data, layout, layout.first_chunk):
        if chunk.name == layout.audio_name:
            if kind != "RF64":
                return chunk.body
            size = int.from_bytes(data.at(_RF64_DATA_SIZE, 8), "little")
            return range(chunk.body.start, chunk.body.start + min(size, 1 << 60))
    return None


def _sphere_audio(header: bytes) -> range | None:
    size = 1
    for name in (b"sample_count", b"sample_n_bytes", b"channel_count"):
        if not (field := re.search(name + rb" -(?:i|s1) (\d{1,12})\s", header)):
            return None
        size *= int(field[1])
    start = re.match(rb"NIST_1A\n *(\d{1,7})\n", header)
    return range(int(start[1]), int(start[1]) + min(size, 1 << 60)) if start else None


def _end_of_chunks(data: Extent, kind: str, start: int) -> int:
    """The end of the whole chunks that follow the audio, which ends at `start`."""
    if (layout := _LAYOUTS.get(kind)) is None:
        return start
    padding = -start % layout.alignment
    if padding and data.at(start, padding) == bytes(padding):
        start += padding
    for chunk in _chunks(data, layout, start):
        if chunk.body.stop > data.size:
            is_cut_metadata = _TRAILING_CHUNK.match(chunk.name)
            return data.size if is_cut_metadata else start
        is_padded = not data.at(chunk.body.stop, 1).strip(b"\0")
        start = min(chunk.padded_end if is_padded else chunk.body.stop, data.size)
    return start


def _is_complete(data: Extent, kind: str, audio: range, end: int) -> bool:
    """Whether something that is not this file's audio follows the declared audio."""
    if starts_something(data, end) or _rarer_format_follows(data, audio, end):
        return True
    if end > audio.stop + 8:  # whole chunks, unless audio happened to look like one
        return bool(_TRAILING_CHUNK.search(data.at(audio.stop, 12))) or end == _form_end(data, kind)
    holds_frames = bare_kind_at(data, audio.start, 10) is not None
    return not holds_frames and bare_kind_at(data, end, 10) is not None


def _rarer_format_follows(data: Extent, audio: range, end: int) -> bool:
    if not may_start_rarer_format(data, end) or may_start_rarer_format(data, audio.start):
        return False
    from forensic_gui.audio.formats.ffmpeg import demuxer_of  # slow to load

    return demuxer_of(data.cut(range(end, data.size))) is not None


def _form_end(data: Extent, kind: str) -> int | None:
    """Where the outermost chunk says that the file ends."""
    if kind not in ("WAV", "RIFX", "AIFF"):
        return None
    return 8 + int(struct.unpack(_LAYOUTS[kind].size_format, data.at(4, 4))[0])


def _first_trailing_chunk(data: Extent, kind: str, start: int, end: int) -> int:
    """Where the chunks of metadata start that run up to `end`, if there are any."""
    places = data.find(_TRAILING_CHUNK, max(start, end - (1 << 24)), end)
    for place, _ in zip(places, range(100), strict=False):
        chunks = _chunks(data, _LAYOUTS[kind], place) if kind in _LAYOUTS else []
        if chunks and end in (chunks[-1].body.stop, chunks[-1].padded_end):
            return place
    return end


def _is_more_audio(data: Extent, audio: range, rest: range) -> bool:
    """Not so if the bytes are blank, markup, or random where the declared audio is not."""
    if len(rest) < _LEAST_AUDIO_BYTES or data.is_blank(rest.start, rest.stop):
        return False
    sample = data.at(rest.start, min(len(rest), 1 << 16))
    if sample.isascii() and re.match(rb'\s*(?:<[?!\w][ -~]{8}|\{\s*")', sample):
        return False
    declared = data.at(audio.start, min(len(audio), len(sample)))
    return not (declared and _is_random(sample) and not _is_random(declared))


def _is_random(sample: bytes) -> bool:
    """Whether all values are about equally common, as in pictures and ciphers.

    By chi-squared, which is 255 ± 23 for random bytes. Loud 24-bit PCM adds 0.3 for each byte.
    """
    counts, expected = (
        np.bincount(np.frombuffer(sample, np.uint8), minlength=256),
        len(sample) / 256,
    )
    return bool(((counts - expected) ** 2).sum() / expected < 400 + 0.03 * len(sample))


def _mended(data: Extent, kind: str, declared: range, audio_end: int, end: int) -> list[Part]:
    """The file with a header that declares all its audio, or several if one cannot count it."""
    size = audio_end - declared.start
    step = size
    if kind == "WAV" and size > _LARGEST_DATA_BYTES:
        formats = [c for c in _chunks(data, _LAYOUTS[kind], 12) if c.name == b"fmt "]
        block = int.from_bytes(data.at(formats[0].body.start + 12, 2), "little") if formats else 0
        step = _LARGEST_DATA_BYTES - _LARGEST_DATA_BYTES % max(block, 1)
    parts: list[Part] = []
    for first in range(declared.start, audio_end, step):
        audio = range(first, min(first + step, audio_end))
        mended = _with_audio(data, kind, declared, audio, range(audio_end, end))
        parts.append(Part(kind, mended, continues=bool(parts)))
    parts[0].mended = Mending(len(declared), size, step)
    return parts


def _with_audio(
    data: Extent, kind: str, declared: range, audio: range, trailer: range = range(0)
) -> Extent:
    """The file's header, changed to declare other audio, and then that audio."""
    sizes: dict[int, bytes] = {}  # libsndfile reads SPHERE to its end, whatever the header says
    total = declared.start + len(audio) + len(trailer)
    if kind == "AU":
        sizes[8] = b"\xff" * 4
    elif kind == "RF64":
        sizes[_RF64_DATA_SIZE - 8] = struct.pack("<QQQ", total - 8, len(audio), 0)
    elif kind == "W64":
        sizes[16] = struct.pack("<Q", total)
        sizes[declared.start - 8] = struct.pack("<Q", len(audio) + _LAYOUTS[kind].header_bytes)
    elif kind == "CAF":
        sizes[declared.start - 8] = struct.pack(">Q", len(audio))
    elif kind != "SPHERE":
        for place, size in ((4, total - 8), (declared.start - 4, len(audio))):
            sizes[place] = struct.pack(_LAYOUTS[kind].size_format, min(size, 0xFFFF_FFFF))
    header: list[range | bytes] = []
    done = 0
    for place, field in sizes.items():
        header += [range(done, place), field]
        done = place + len(field)
    return data.cut(*header, range(done, declared.start), audio, trailer)
