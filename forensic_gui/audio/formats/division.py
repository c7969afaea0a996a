"""Dividing a file into the files that it was joined from, their tags, and what is neither."""

from forensic_gui.audio.formats.bare import BARE, bare_kind_at, next_bare_start, take_bare
from forensic_gui.audio.formats.chunks import CHUNKED, take_chunked
from forensic_gui.audio.formats.containers import before_last_tags, container_size
from forensic_gui.audio.formats.extent import Extent
from forensic_gui.audio.formats.part import Division, Part
from forensic_gui.audio.formats.signatures import (
    kind_at,
    may_start_rarer_format,
    next_start,
    tag_size,
)
from forensic_gui.audio.formats.transport import is_transport_stream, transport_size

_MOST_PIECES = 10_000  # a day in pieces of ten seconds
_LEAST_OPENING_FRAMES = 10  # headerless PCM is not random, and can pass for a few frames


def divide(data: Extent) -> Division:
    """What each byte of a file is. Most files are one part and nothing else."""
    division, position = Division(), 0
    for _ in range(_MOST_PIECES):
        if position >= data.size:
            break
        position = _take_next(data, position, division)
    division.leave_unread(data, position, data.size)
    return division


def _take_next(data: Extent, start: int, division: Division) -> int:
    """Add whatever starts here to the division. Returns where it ends."""
    if size := tag_size(data, start):
        division.tags.append(range(start, start + size))
        return start + size
    kind = kind_at(data, start) or bare_kind_at(data, start, _LEAST_OPENING_FRAMES)
    if kind in BARE:
        return take_bare(data, start, kind, division)
    if kind in CHUNKED:
        return take_chunked(data, start, kind, division)
    rest = data.cut(range(start, data.size))
    if kind is not None:
        size = rest.size if kind == "pcap" else container_size(rest, kind)
        own = rest.cut(range(size))
        if kind == "AVI" and 8 + int.from_bytes(own.at(4, 4), "little") < size < 1 << 30:
            # FFmpeg believes a stale length. Only files over a gigabyte go on in further chunks.
            own = own.cut(range(4), (size - 8).to_bytes(4, "little"), range(8, size))
        division.parts.append(Part(kind, own))
        return start + size
    is_first = not division.parts and not division.unread
    if (is_first or may_start_rarer_format(data, start)) and _is_other_container(rest):
        size = transport_size(rest) if is_transport_stream(rest, 0) else rest.size
        size = before_last_tags(rest, size)
        division.parts.append(Part(None, rest.cut(range(size))))
        return start + size
    end = next_bare_start(data, start + 1, next_start(data, start + 1, data.size))
    division.leave_unread(data, start, end)
    return end


def _is_other_container(data: Extent) -> bool:
    """Whether it is one of the rarer formats, which only a decoder can recognise."""
    from forensic_gui.audio.formats import ffmpeg, sndfile  # slow to load, and often not needed

    return sndfile.recognises(data) or ffmpeg.demuxer_of(data) not in (None, "mp3", "aac")
