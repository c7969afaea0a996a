"""Where an MPEG transport stream (ISO 13818-1) ends, or goes on with other codecs.

FFmpeg keeps the first codec that it meets in each track, and rejects the packets of a later one.
"""

from collections.abc import Iterator

import numpy as np

from forensic_gui.audio.formats.bare import bare_kind_at
from forensic_gui.audio.formats.extent import Extent
from forensic_gui.audio.formats.signatures import kind_at

_PACKET_BYTES = 188
_SYNC = 0x47
_AT_ONCE = 20_000  # packets
_UNIT_START = 0x40
_ASSOCIATION_TABLE, _MAP_TABLE = 0, 2


def is_transport_stream(data: Extent, start: int) -> bool:
    """Whether several packets in a row start here."""
    return data.at(start, 5 * _PACKET_BYTES)[::_PACKET_BYTES] == bytes([_SYNC] * 5)


def transport_size(data: Extent) -> int:
    """The bytes up to another file, or up to a programme map that lists other tracks."""
    tracks_by_programme: dict[bytes, bytes] = {}
    last_association, change = 0, None
    for place, section in _tables(data):
        if section is None:
            return place
        if section[0] == _ASSOCIATION_TABLE:
            last_association = place
            continue
        checksum_start = 3 + (int.from_bytes(section[1:3]) & 0xFFF) - 4
        programme, tracks = section[3:5], section[8:checksum_start]
        if tracks_by_programme.setdefault(programme, tracks) == tracks:
            continue
        if change is not None and change[1] == tracks and change[0]:  # damage does not repeat
            return change[0]
        change = last_association, tracks
    return data.size


def _tables(data: Extent) -> Iterator[tuple[int, bytes | None]]:
    """The place and section of each table of the two kinds; None where another file starts."""
    for start in range(0, data.size, _AT_ONCE * _PACKET_BYTES):
        block = np.frombuffer(data.at(start, _AT_ONCE * _PACKET_BYTES), np.uint8)
        packets = block[: len(block) - len(block) % _PACKET_BYTES].reshape(-1, _PACKET_BYTES)
        in_step = packets[:, 0] == _SYNC
        is_table = in_step & (packets[:, 1] & _UNIT_START > 0) & (packets[:, 3] >> 4 == 1)
        is_table &= (packets[:, 4] == 0) & (packets[:, 6] >> 4 == 0xB)
        is_table &= np.isin(packets[:, 5], (_ASSOCIATION_TABLE, _MAP_TABLE))
        loses_step = ~in_step & np.append(True, in_step[:-1])[: len(in_step)]
        for row in np.flatnonzero(is_table | loses_step).tolist():
            place = start + row * _PACKET_BYTES
            if is_table[row]:
                yield place, packets[row, 5:].tobytes()
            elif kind_at(data, place) or bare_kind_at(data, place, 10):
                yield place, None
