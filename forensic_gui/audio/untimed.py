"""Time in bare MP3, AAC and AMR streams, whose frames carry no timestamps.

FFmpeg counts the frames that it finds, so damage would pull all later speech forward. Here the
bytes that belong to no frame are counted too, at the stream's mean bit rate so far.
"""

import mmap
from typing import Any, BinaryIO

import av

from forensic_gui.audio.stream import Losses

UNTIMED = ("mp3", "aac", "amr")
_AMR_LOST = (14, 15)  # the frame types "speech lost" and "no data"


class Clock:
    """Counts the time that damage took out of a stream without timestamps."""

    def __init__(self, file: BinaryIO, kind: str, tick_s: float, losses: Losses) -> None:
        self._frame_bytes = {"mp3": self._mp3, "aac": self._aac, "amr": self._amr}[kind]
        self._tick_s, self._losses = tick_s, losses
        # The positions that FFmpeg gives for AAC leave out the bytes that it skipped.
        self._bytes = (
            mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if kind == "aac" else None
        )
        self._sizes: dict[int, int] = {}
        self._end: int | None = None
        self._damaged = False
        self._good_bytes = 0
        self._good_s = 0.0
        self.lost_s = 0.0
        """What to add to the counted time of the packet that was last admitted."""

    def admit(self, packet: "av.Packet[Any]") -> bool:
        """Whether the packet starts with a sound frame."""
        if packet.pos is None or not packet.duration:
            return True
        duration_s = packet.duration * self._tick_s
        data, position = bytes(packet), packet.pos
        size = self._frame_bytes(data)
        self._damaged = not size
        if not size:
            self.lost_s -= duration_s
            return False
        if self._bytes is not None:
            position = max(self._bytes.find(data[:size], self._end or 0), position)
        if self._end is not None and position > self._end:
            self.lost_s += (position - self._end) * self._good_s / self._good_bytes
            if position - self._end > 2:
                self._losses.note(
                    "Some bytes belong to no frame. The format has no timestamps, so their "
                    "duration is estimated from the bit rate."
                )
        self._end = position + size
        self._good_bytes += size
        self._good_s += duration_s
        return True

    def _mp3(self, data: bytes) -> int:
        """FFmpeg glues junk on to a frame, but equal headers mean equal sizes."""
        if len(data) < 4 or data[0] != 0xFF or data[1] < 0xE0:
            return 0
        header = data[1] << 8 | data[2]
        self._sizes[header] = min(self._sizes.get(header, len(data)), len(data))
        return self._sizes[header]

    def _aac(self, data: bytes) -> int:
        if len(data) < 7 or data[0] != 0xFF or data[1] & 0xF6 != 0xF0:
            return 0
        header = data[1] << 8 | data[2]
        if self._sizes and header not in self._sizes:
            return 0
        self._sizes[header] = size = min(int.from_bytes(data[3:6]) >> 5 & 0x1FFF, len(data))
        return size

    def _amr(self, data: bytes) -> int:
        """RFC 4867, section 5.3: a padding bit, the mode, a quality bit and two more of padding."""
        mode, good = data[0] >> 3 & 15, data[0] & 4
        familiar = mode in self._sizes or (not self._damaged and (good or mode in _AMR_LOST))
        if data[0] & 0x83 or not familiar or data.count(0) == len(data):
            return 0
        self._sizes[mode] = len(data)
        return len(data)
