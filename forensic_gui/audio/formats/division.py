"""Dividing a file into the files that it was joined from, their tags, and what is neither."""

from forensic_gui.audio.formats.bare import BARE, bare_kind_at, next_bare_start, take_bare
from forensic_gui.audio.formats.chunks import CHUNKED, take_chunked
from forensic_gui.audio.formats.containers import before_last_tags, container_size
from forensic_gui.audio.formats.extent import Extent
from forensic_gui.audio.formats.part import Division, Part
from forensic_gui.audio.formats.signatures import kind_at, next_start, tag_size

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
        division.parts.append(Part(kind, rest.cut(range(size))))
        return start + size
    if not division.parts and not division.unread and _is_other_container(rest):
        size = before_last_tags(rest, rest.size)
        division.parts.append(Part(None, rest.cut(range(size))))
        return start + size
    end = next_bare_start(data, start + 1, next_start(data, start + 1, data.size))
    division.leave_unread(data, start, end)
    return end


def _is_other_container(data: Extent) -> bool:
    """Whether it is one of the rarer formats, which only a decoder can recognise."""
    from forensic_gui.audio.formats import ffmpeg, sndfile  # slow to load, and often not needed

    return sndfile.recognises(data) or ffmpeg.demuxer_of(data) not in (None, "mp3", "aac")
