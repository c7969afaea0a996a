"""Finding the frames of bare MP3, AAC and AMR streams, which carry no timestamps.

FFmpeg's parsers pass over damage without a trace, which pulls all later speech forward, and they
find frames in tags. So the frames are found here, and FFmpeg is given only those. What lies between
them is a tag, or damage whose duration is estimated from the bit rate.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import NamedTuple

from forensic_gui.audio.formats.extent import Extent
from forensic_gui.audio.formats.part import Division, Hole, Part, Unread
from forensic_gui.audio.formats.signatures import (
    kind_at,
    may_start_rarer_format,
    next_start,
    starts_something,
    tag_size,
)

# ISO 11172-3 and 13818-3: kbit/s for each index from 1, by MPEG-1 or not, and by layer.
_MPEG_BIT_RATES = {
    (True, 1): (32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448),
    (True, 2): (32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384),
    (True, 3): (32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320),
    (False, 1): (32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256),
    (False, 2): (8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160),
    (False, 3): (8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160),
}
_AAC_RATES_HZ = (
    96_000, 88_200, 64_000, 48_000, 44_100, 32_000, 24_000, 22_050, 16_000, 12_000, 11_025, 8000,
    7350,
)  # fmt: skip
# RFC 4867: the bytes of a frame in each mode. 14 and 15 stand for frames that were not sent.
_AMR_BYTES = dict(enumerate((13, 14, 16, 18, 20, 21, 27, 32, 6))) | {14: 1, 15: 1}
_AMR_WB_BYTES = dict(enumerate((18, 24, 33, 37, 41, 47, 51, 59, 61, 6))) | {14: 1, 15: 1}
_AMR_FRAME_S = 0.02
_AMR_LOOKALIKES = b"\0\x30L"  # MP4, ASF and Lyrics3 start with what could be a frame's header
_HEAD_BYTES = 48  # enough to reach the Xing header in an MP3 frame
_MOST_SUSPECTED_FRAMES = 1_000_000  # some seconds' search, after which the rest is a stated loss


class _Frame(NamedTuple):
    size_bytes: int
    duration_s: float


@lru_cache(maxsize=1024)
def _mpeg_frame_of(second: int, third: int, layer: int) -> _Frame | None:
    version, bit_rate_index, rate_index = second >> 3 & 3, third >> 4, third >> 2 & 3
    if second < 0xE0 or version == 1 or 4 - (second >> 1 & 3) != layer:
        return None
    if bit_rate_index in (0, 15) or rate_index == 3:
        return None
    rate_hz = (44_100, 48_000, 32_000)[rate_index] // {3: 1, 2: 2, 0: 4}[version]
    bit_rate = 1000 * _MPEG_BIT_RATES[version == 3, layer][bit_rate_index - 1]
    samples = {1: 384, 2: 1152, 3: 1152 if version == 3 else 576}[layer]
    slot_bytes = 4 if layer == 1 else 1
    slots = samples * bit_rate // (8 * slot_bytes * rate_hz) + (third >> 1 & 1)
    return _Frame(slots * slot_bytes, samples / rate_hz)


def _mpeg_frame(layer: int, head: bytes) -> _Frame | None:
    return _mpeg_frame_of(head[1], head[2], layer) if len(head) > 3 and head[0] == 0xFF else None


def _aac_frame(head: bytes) -> _Frame | None:
    """The ADTS header of ISO 14496-3."""
    if len(head) < 7 or head[0] != 0xFF or head[1] & 0xF6 != 0xF0:
        return None
    size_bytes, rate_index = int.from_bytes(head[3:6]) >> 5 & 0x1FFF, head[2] >> 2 & 15
    if size_bytes < 8 or rate_index >= len(_AAC_RATES_HZ):
        return None
    return _Frame(size_bytes, 1024 * ((head[6] & 3) + 1) / _AAC_RATES_HZ[rate_index])


def _amr_frame(sizes: dict[int, int], head: bytes) -> _Frame | None:
    """RFC 4867, section 5.3: a padding bit, the mode, a quality bit and two more of padding."""
    if not head or head[0] & 0x83 or head[0] >> 3 not in sizes or head.startswith(bytes(13)):
        return None
    return _Frame(sizes[head[0] >> 3], _AMR_FRAME_S)


@dataclass(frozen=True)
class BareFormat:
    """How to tell the frames of one bare format."""

    demuxer: str
    frame: Callable[[bytes], _Frame | None]
    """The frame that starts with these bytes, if one does."""
    possible_start: re.Pattern[bytes]
    confirming: int
    """So many frames in a row occur in random bytes less than once in a gigabyte."""
    magic: bytes = b""


_SYNC = re.compile(rb"\xff(?=[\xe2-\xff][\0-\xef])")
_AMR_START = re.compile(b"[%s]" % re.escape(bytes(range(4, 128, 4))))
BARE = {
    "MP3": BareFormat("mp3", partial(_mpeg_frame, 3), _SYNC, 3),
    "MP2": BareFormat("mp3", partial(_mpeg_frame, 2), _SYNC, 3),
    "MP1": BareFormat("mp3", partial(_mpeg_frame, 1), _SYNC, 6),  # quiet PCM resembles its header
    "AAC": BareFormat("aac", _aac_frame, _SYNC, 3),
    "AMR": BareFormat("amr", partial(_amr_frame, _AMR_BYTES), _AMR_START, 9, b"#!AMR\n"),
    "AMR-WB": BareFormat("amr", partial(_amr_frame, _AMR_WB_BYTES), _AMR_START, 9, b"#!AMR-WB\n"),
}
_WITH_SYNC = [kind for kind, bare in BARE.items() if not bare.magic]


class _Run(NamedTuple):
    """Frames that follow each other without a break."""

    place: range
    duration_s: float
    last_frame: int
    damaged_bytes: int
    """Between the run before and this one."""


def bare_kind_at(data: Extent, start: int, least_frames: int = 0) -> str | None:
    """The kind of MPEG audio or AAC of which several frames in a row start here."""
    if data.at(start, 1) != b"\xff":
        return None
    return next((k for k in _WITH_SYNC if _confirmed(data, BARE[k], start, least_frames)), None)


def next_bare_start(data: Extent, start: int, end: int) -> int:
    """Where MPEG audio or AAC starts after other bytes, or else `end`."""
    places = zip(data.find(_SYNC, start, end), range(_MOST_SUSPECTED_FRAMES), strict=False)
    return next((place for place, _ in places if bare_kind_at(data, place, 10)), end)


def _confirmed(data: Extent, bare: BareFormat, start: int, least_frames: int = 0) -> bool:
    for number in range(max(bare.confirming, least_frames)):
        if (frame := bare.frame(data.at(start, _HEAD_BYTES))) is None:
            return number >= min(bare.confirming - 1, 3) and starts_something(data, start)
        start += frame.size_bytes
    return True


def take_bare(data: Extent, start: int, kind: str, division: Division) -> int:
    """Add the bare stream that starts here to the division. Returns where it ends."""
    bare = BARE[kind]
    runs: list[_Run] = []
    position, damaged_bytes = start + len(bare.magic), 0
    suspicions = iter(range(_MOST_SUSPECTED_FRAMES))
    while position < data.size:
        if size := tag_size(data, position):
            division.tags.append(range(position, position + size))
            position += size
        elif _another_file_starts(data, position, kind, is_first=not runs):
            break
        elif (run := _run_from(data, bare, position, damaged_bytes)).place:
            runs.append(run)
            position, damaged_bytes = run.place.stop, 0
        else:
            if runs and position == runs[-1].place.stop:
                # The last frame may have been cut short by another file, or a tag.
                inside = next_start(data, runs[-1].last_frame + 1, position)
                if inside < position:
                    runs[-1] = runs[-1]._replace(
                        place=range(runs[-1].place.start, runs[-1].last_frame)
                    )
                    damaged_bytes, position = inside - runs[-1].last_frame, inside
                    continue
            resumed = data.size
            for place in data.find(bare.possible_start, position + 1, data.size):
                if next(suspicions, None) is None:
                    break
                if _confirmed(data, bare, place) or (not bare.magic and bare_kind_at(data, place)):
                    resumed = place
                    break
            resumed = next_start(data, position + 1, resumed)
            damaged_bytes += resumed - position
            position = resumed
    division.parts.append(_part_of(data, kind, runs))
    last = runs[-1].place.stop if runs else start + len(bare.magic)
    cut = bare.frame(data.at(last, _HEAD_BYTES))
    if cut is not None and 0 < damaged_bytes < cut.size_bytes:
        division.unread.append(Unread(damaged_bytes, "of a truncated last frame", blank=False))
    else:
        division.leave_unread(data, last, last + damaged_bytes)
    return position


def _another_file_starts(data: Extent, position: int, kind: str, *, is_first: bool) -> bool:
    if kind_at(data, position) or (not is_first and may_start_rarer_format(data, position)):
        return True
    if bare_kind_at(data, position) not in (None, kind):
        return True
    return not is_first and _opens_an_mp3(data.at(position, _HEAD_BYTES))


def _opens_an_mp3(head: bytes) -> bool:
    """Encoders put their header in a first frame whose side information is blank."""
    if b"\0Xing" not in head and b"\0Info" not in head and b"\0VBRI" not in head:
        return False
    return head[0] == 0xFF and head[6:13] == bytes(7)


def _run_from(data: Extent, bare: BareFormat, start: int, damaged_bytes: int) -> _Run:
    position, last_frame, duration_s = start, start, 0.0
    while frame := bare.frame(head := data.at(position, _HEAD_BYTES)):
        if position + frame.size_bytes > data.size or (position > start and _opens_an_mp3(head)):
            break
        if head[0] in _AMR_LOOKALIKES and starts_something(data, position):
            break
        last_frame = position
        position += frame.size_bytes
        duration_s += frame.duration_s
    return _Run(range(start, position), duration_s, last_frame, damaged_bytes)


def _part_of(data: Extent, kind: str, runs: list[_Run]) -> Part:
    holes, offset = [], len(BARE[kind].magic)
    for index, run in enumerate(runs):
        if run.damaged_bytes:
            near = runs[max(index - 1, 0) : index + 1]
            s_per_byte = sum(r.duration_s for r in near) / max(sum(len(r.place) for r in near), 1)
            holes.append(Hole(offset, run.damaged_bytes * s_per_byte))
        offset += len(run.place)
    return Part(kind, data.cut(BARE[kind].magic, *(run.place for run in runs)), holes)
