"""Noting where FFmpeg's packets are laid, and decoding a few of them again on their own."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, cast

import av

from forensic_gui.audio.formats.extent import Extent
from forensic_gui.audio.formats.timeline import Silence, Timeline
from forensic_gui.audio.seek_index import PACKET, Run, pieces_of

# These can start at any packet. What they remember of earlier ones dies away within the run-in.
# Narrow-band AMR remembers for longer, and the analysis's samples hold all of its band anyway.
_RESTARTING = ("mp1", "mp2", "mp3", "aac", "amr_wb", "flac", "alac")
_RUN_IN_S = 1.0  # MP3 draws on up to 0.5 s before it, and AMR renews its comfort noise in 0.16 s
_MISPLACED_AT_FIRST, _MISPLACED_SHARE = 10.0, 0.02  # these keep the index small


class NotRepeatable(Exception):
    """A packet did not decode on its own as it did within the whole file."""


class PacketNotes:
    """Builds the runs of one part."""

    def __init__(self, data: Extent, stream: av.AudioStream, decoder: str) -> None:
        self._data, self._decoder = data, decoder
        self._header = stream.codec_context.extradata or b""
        self._runs: list[Run] = []
        self._usable = stream.codec_context.codec.canonical_name in _RESTARTING
        self._allowance = _MISPLACED_AT_FIRST
        self._misplaced = bytearray()

    def runs(self) -> list[Run] | None:
        """Once all is laid out. None if the part cannot be sought."""
        pieces = [*pieces_of(self._data), bytes(self._misplaced)]
        return [replace(run, pieces=pieces) for run in self._runs] if self._usable else None

    def place_of(self, packet: av.Packet[Any]) -> tuple[int, int]:
        """A packet's offset and size.

        One whose bytes are not where FFmpeg says, as happens after damage, is kept behind the
        part's own bytes. Where that is usual, the container splits or wraps its packets.
        """
        offset, size = max(packet.pos or 0, 0), packet.size
        self._allowance += _MISPLACED_SHARE
        if self._usable and self._data.at(offset, size) != bytes(packet):
            offset = self._data.size + len(self._misplaced)
            self._misplaced += bytes(packet)
            self._allowance -= 1
            self._usable = self._allowance > 0
        return offset, size

    def noted(self, timeline: Timeline) -> Iterator[av.AudioFrame | Silence]:
        """What the timeline lays out, unchanged."""
        layout, run = None, Run([], 0, 1)
        for laid in timeline:
            frame = laid.like if isinstance(laid, Silence) else laid
            if (own := (frame.rate, frame.layout.nb_channels)) != layout:
                layout, start_s = own, run.start_s + run.length / run.rate_hz
                run = Run([], start_s, frame.rate, 0, self._decoder, self._header)
                self._runs.append(run)
            if laid is frame and self._usable:
                self._note(run, timeline.places, frame.samples)
            run.length += laid.samples
            yield laid

    def _note(self, run: Run, places: tuple[tuple[int, int], ...], samples: int) -> None:
        if not places:  # one packet gave several frames
            self._usable = False
            return
        for place in places[:-1]:
            run.packets += PACKET.pack(*place, run.length, 0)
        run.packets += PACKET.pack(*places[-1], run.length, samples)


def decoded_again(
    data: Extent, run: Run, start: int, end: int
) -> Iterator[tuple[int, av.AudioFrame, slice]]:
    """The frames that touch some samples of a run: where each was laid, it, and its used part."""
    run_in = start - _RUN_IN_S * run.rate_hz
    first = max(bisect_right(run, run_in, key=lambda packet: packet.start) - 1, 0)
    last = bisect_left(run, end, key=lambda packet: packet.start)
    while first and not run[first - 1].samples:
        first -= 1
    decoder = cast(av.AudioCodecContext, av.CodecContext.create(run.decoder or "", "r"))
    if run.decoder_header:
        decoder.extradata = run.decoder_header
    for number in range(first, last):
        packet = run[number]
        try:
            frames = decoder.decode(av.Packet(data.at(packet.offset, packet.size_bytes)))
        except av.FFmpegError:
            frames = []
        if not packet.samples or packet.start + packet.samples <= start:
            continue
        if len(frames) != 1 or frames[0].samples < packet.samples:
            raise NotRepeatable
        # At a change of rate, MPEG audio's first frame has the rate of the one before.
        if run.rate_hz not in (frames[0].rate, decoder.sample_rate):
            raise NotRepeatable
        # FFmpeg cuts an encoder's run-in from the first frame used, and its run-out from the last.
        is_first = number == 0 or not run[number - 1].samples
        skipped = frames[0].samples - packet.samples if is_first else 0
        yield packet.start, frames[0], slice(skipped, skipped + packet.samples)
