"""Where a file in a compressed container ends, when other bytes may follow it."""

import re
import struct
from collections.abc import Iterator
from typing import NamedTuple

from forensic_gui.audio.formats.bare import next_bare_start
from forensic_gui.audio.formats.extent import Extent
from forensic_gui.audio.formats.signatures import PATTERNS, next_start, starts_something, tag_size

_OGG_PAGE = re.compile(rb"OggS\0")
_OGG_HEADER_BYTES = 27
_OGG_FIRST_PAGE = 2
_BOX_NAME = re.compile(rb"[A-Za-z][A-Za-z0-9 _]{3}")
_MOST_BOXES = 1_000_000  # a fragmented file has two for each second or so
_MATROSKA_SEGMENT = b"\x18\x53\x80\x67"
_PACKETS = {
    "Matroska": re.compile(rb"\x1f\x43\xb6\x75"),
    "AVI": re.compile(rb"AVIX|0\d(?:wb|dc)"),
    "WavPack": re.compile(rb"wvpk"),
}
_TAIL_BYTES = 1 << 17  # several frames of FLAC at any setting, and any tag without a picture
_MOST_TAGS = 10
_TTA_HEADER_BYTES = 22
_LARGEST_TTA_TABLE_BYTES = 1 << 20  # three days


class Box(NamedTuple):
    """One of the outermost boxes of an MP4 file (ISO 14496-12)."""

    name: bytes
    place: range


def container_size(data: Extent, kind: str) -> int:
    """The length of the file of this kind with which the data starts."""
    if kind == "Ogg":
        return _ogg_size(data)
    if kind == "SILK":  # voice notes are small, so the slow search will do
        return next_bare_start(data, 2, next_start(data, 2, data.size))
    declared = _declared_size(data, kind)
    if declared and starts_something(data, declared):
        return declared
    # Joined files are mostly of one kind, and looking for one signature is fast.
    end = next(data.find(PATTERNS[kind], 2, data.size), data.size)
    if kind == "FLAC":
        return _flac_size(data, end)
    if declared and declared <= end and not _goes_on(data, kind, declared):
        return declared
    return before_last_tags(data, end)


def before_last_tags(data: Extent, end: int) -> int:
    """Where the tags start that run up to `end`, or else `end`."""
    place = max(end - _TAIL_BYTES, 1)
    for _ in range(_MOST_TAGS):
        start = place = next_start(data, place, end)
        while place < end and (size := tag_size(data, place)):
            place += size
        if place == end:
            return start
        place += 1
    return end


def mp4_boxes(data: Extent) -> Iterator[Box]:
    """The boxes up to the end, another file, or bytes that are no box."""
    start = 0
    for _ in range(_MOST_BOXES):
        header = data.at(start, 16)
        size, name = int.from_bytes(header[:4]), header[4:8]
        if size == 1:
            size = min(int.from_bytes(header[8:]), 1 << 60)
        elif size == 0:
            size = data.size - start
        if size < 8 or not _BOX_NAME.match(name) or (start and starts_something(data, start)):
            return
        yield Box(name, range(start, start + size))
        start += size


def ogg_page_size(data: Extent, start: int) -> int:
    """The length of the page that starts here (RFC 3533). It may run past the end of the data."""
    header = data.at(start, _OGG_HEADER_BYTES + 255).ljust(_OGG_HEADER_BYTES, b"\xff")
    segments = header[_OGG_HEADER_BYTES - 1]
    return _OGG_HEADER_BYTES + segments + sum(header[_OGG_HEADER_BYTES:][:segments])


def ogg_pages(data: Extent, start: int) -> Iterator[int]:
    """Where each page from here on starts."""
    return data.find(_OGG_PAGE, start, data.size)


def _ogg_size(data: Extent) -> int:
    """The first pages of all streams come first, so a later one starts a chained file."""
    last, past_first_pages = 0, False
    for place in ogg_pages(data, 0):
        is_first = data.at(place + 5, 1) == bytes([_OGG_FIRST_PAGE])
        if is_first and past_first_pages:
            return min(place, last + ogg_page_size(data, last))
        last, past_first_pages = place, past_first_pages or not is_first
    return min(data.size, last + ogg_page_size(data, last))


def _flac_size(data: Extent, end: int) -> int:
    """FLAC does not say where it ends. Its frames hold no tags, though its metadata may."""
    frames_start = 4
    for _ in range(1000):
        header = data.at(frames_start, 4)
        frames_start += 4 + int.from_bytes(header[1:])
        if len(header) < 4 or header[0] & 0x80:
            break
    # The slow search covers the whole file only if its end is not FLAC.
    frame_header = data.at(frames_start, 3)
    start = max(end - _TAIL_BYTES, frames_start, 1)
    if data.at(start, max(end - start, 0)).count(frame_header) < 3:
        start = frames_start
    return next_bare_start(data, start, next_start(data, start, end))


def _goes_on(data: Extent, kind: str, declared: int) -> bool:
    """Whether the file's own packets follow the end that its header declares."""
    return kind in _PACKETS and any(data.find(_PACKETS[kind], declared, declared + _TAIL_BYTES))


def _declared_size(data: Extent, kind: str) -> int | None:
    head = data.at(0, 256)
    if kind == "MP4":
        boxes = list(mp4_boxes(data))
        # Without its index, a file is kept whole, so that the refusal can say why.
        return boxes[-1].place.stop if any(box.name == b"moov" for box in boxes) else None
    if kind == "Matroska" and 0 < (at := head.find(_MATROSKA_SEGMENT) + 4) < len(head) - 8:
        width = 9 - head[at].bit_length()  # RFC 8794, section 4
        return at + width + (int.from_bytes(head[at : at + width]) & (1 << 7 * width) - 1)
    if kind == "AVI":
        return max(8 + int.from_bytes(head[4:8], "little"), _avi_lists_end(data))
    if kind == "ASF":
        return _asf_size(data)
    if kind == "WavPack":
        return _wavpack_size(data)
    if kind == "TTA":
        return _tta_size(data)
    return None


def _tta_size(data: Extent) -> int | None:
    """After the header comes the length of each frame of 256/245 s, and then a checksum."""
    rate_hz, samples = (int.from_bytes(data.at(place, 4), "little") for place in (10, 14))
    table_bytes = 4 * -(-samples // max(256 * rate_hz // 245, 1))
    if _TTA_HEADER_BYTES + table_bytes > min(data.size, _LARGEST_TTA_TABLE_BYTES):
        return None
    lengths = struct.iter_unpack("<I", data.at(_TTA_HEADER_BYTES, table_bytes))
    return _TTA_HEADER_BYTES + table_bytes + 4 + sum(int(length) for (length,) in lengths)


def _wavpack_size(data: Extent) -> int | None:
    """Each block gives its length. A file whose last block is cut short declares none."""
    end = 0
    while (header := data.at(end, 8)).startswith(b"wvpk"):
        if end and starts_something(data, end):
            break
        end += 8 + int.from_bytes(header[4:], "little")
    return end if end <= data.size else None


def _avi_lists_end(data: Extent) -> int:
    """The outermost length may be stale where the lengths within it are not."""
    end = 12
    for _ in range(16):
        if (header := data.at(end, 8))[:4] not in (b"LIST", b"JUNK", b"idx1"):
            break
        size = int.from_bytes(header[4:], "little")
        end += 8 + size + size % 2
    return end


def _asf_size(data: Extent) -> int | None:
    """The header, the data and up to two indexes each start with a GUID and their length."""
    ends = [0]
    while len(ends) < 5 and (len(ends) == 1 or not starts_something(data, ends[-1])):
        size = int.from_bytes(data.at(ends[-1] + 16, 8), "little")
        if not 24 <= size <= data.size - ends[-1]:
            break
        ends.append(ends[-1] + size)
    has_packets = len(ends) > 2 and ends[2] - ends[1] > 50  # a live stream leaves them uncounted
    return ends[-1] if has_packets else None
