"""Where in a file each stretch of its timeline is, as decoding all of it showed.

A decoder's own seeking knows nothing of gaps, joins and changes of rate, and in MP3 it only
estimates. So the pass that makes the analysis's samples also notes where it laid each packet.
"""

import struct
from dataclasses import dataclass, field
from typing import NamedTuple

from forensic_gui.audio.formats.extent import Extent

PACKET = struct.Struct("<qIqI")


class Packet(NamedTuple):
    """A row of a run's table."""

    offset: int
    """In the bytes of its part."""
    size_bytes: int
    start: int
    """The sample of the run at which its audio was laid."""
    samples: int
    """0 if it gave none that were used."""


@dataclass
class Run:
    """Audio of one rate and number of channels, from one of the files that were joined."""

    pieces: list[tuple[int, int] | bytes]
    """Of the `Extent` that was decoded."""
    start_s: float
    rate_hz: int
    length: int = 0
    decoder: str | None = None
    """FFmpeg's name for it. None is libsndfile, which seeks exactly and needs no table."""
    decoder_header: bytes = b""
    packets: bytearray = field(default_factory=bytearray)
    """Rows of `PACKET`. Samples that no packet covers are a gap."""

    def __len__(self) -> int:
        """The number of packets."""
        return len(self.packets) // PACKET.size

    def __getitem__(self, number: int) -> Packet:
        return Packet(*PACKET.unpack_from(self.packets, number * PACKET.size))


def pieces_of(data: Extent) -> list[tuple[int, int] | bytes]:
    """An extent in the form that a run keeps."""
    return [each if isinstance(each, bytes) else (each.start, each.stop) for each in data.pieces]


@dataclass
class SeekIndex:
    """The runs of a file, in order. It is filled in as the file's blocks are read."""

    runs: list[Run] = field(default_factory=list)
    complete: bool = True
    """False if some of the audio can be reached only by decoding all before it."""
