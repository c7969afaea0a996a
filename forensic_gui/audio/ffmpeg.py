"""Decoding compressed audio and the sound tracks of videos with FFmpeg."""

import itertools
import os
from collections.abc import Iterator
from contextlib import ExitStack
from types import SimpleNamespace
from typing import Any, BinaryIO, cast

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition

from forensic_gui.audio.stream import BLOCK, Losses, Stream
from forensic_gui.audio.timeline import Chunk, lay_out
from forensic_gui.audio.untimed import UNTIMED, Clock
from forensic_gui.base.arrays import Samples
from forensic_gui.base.errors import Refusal
from forensic_gui.options.reading import TrackNeeded, UnknownFormat

# Only containers that hold their own audio. Playlists and scripts name other files or addresses.
_CONTAINERS = {
    "aac": "AAC", "ac3": "AC-3", "aiff": "AIFF", "amr": "AMR", "ape": "APE", "asf": "ASF",
    "au": "AU", "avi": "AVI", "caf": "CAF", "dhav": "DAV", "dss": "DSS", "eac3": "E-AC-3",
    "flac": "FLAC", "flv": "FLV", "loas": "LOAS", "matroska": "Matroska", "mov": "MP4",
    "mp3": "MPEG audio", "mpeg": "MPEG-PS", "mpegts": "MPEG-TS", "mxf": "MXF",
    "nistsphere": "SPHERE", "ogg": "Ogg", "qcp": "QCP", "rm": "RealMedia", "tta": "TTA",
    "w64": "W64", "wav": "WAV", "wv": "WavPack",
}  # fmt: skip
_OPTIONS = {"format_whitelist": ",".join(_CONTAINERS), "protocol_whitelist": "none"}
# FFmpeg's own AMR decoders drop the frames that stand for silence.
_DECODERS = {"amr_nb": "libopencore_amrnb", "amr_wb": "libopencore_amrwb"}
_OGG_PAGE_BYTES = 65_307  # the largest page that RFC 3533 allows
_MOST_ERRORS = 1000  # so that a demuxer that is stuck on damage ends; set by judgement


def open_ffmpeg(file: BinaryIO, track: int | None, closing: ExitStack) -> Stream:
    """The stream of one sound track, numbered from 1. None will do if there is only one.

    The stream can be read until `closing` closes.
    """
    file.seek(0)
    # Without a name, the extension decides nothing.
    nameless = SimpleNamespace(read=file.read, seek=file.seek, tell=file.tell)
    try:
        opened = av.open(cast(Any, nameless), "r", options=_OPTIONS, metadata_errors="replace")
    except (av.FFmpegError, OSError) as error:
        raise UnknownFormat(
            "it is unreadable: not audio in a known format, or its header is damaged. "
            "If it is headerless audio, give its encoding and sample rate."
        ) from error
    container = closing.enter_context(opened)
    stream = _choose_track(container, track)
    kind = container.format.name.split(",")[0]
    codec = stream.codec_context.codec
    losses = Losses()
    pieces = _pieces(file, container, stream, kind, losses)
    opening = list(itertools.islice(pieces, 16))
    formats = [(p.frame.rate, p.frame.layout.nb_channels) for p in opening]
    if not formats:
        raise Refusal("it holds no audio that can be decoded.")
    rate_hz, channels = max(formats, key=formats.count)
    promised_s = float((stream.duration or 0) * (stream.time_base or 0))
    if promised_s:
        promised_s += float((stream.start_time or 0) * (stream.time_base or 0)) - _origin_s(
            container, stream
        )
    elif len(container.streams) == 1:
        promised_s = (container.duration or 0) / av.time_base
    laid_out = lay_out(
        itertools.chain(opening, pieces),
        rate_hz,
        channels,
        # The length of a bare stream may be only a guess from its first frames' bit rate.
        0 if kind in UNTIMED and not stream.start_time else promised_s,
        losses,
    )
    return Stream(
        _CONTAINERS[kind],
        codec.long_name,
        codec.lossy and not codec.name.startswith("pcm_"),
        rate_hz,
        channels,
        promised_s,
        _blocks(laid_out, channels),
        losses,
    )


def _choose_track(container: InputContainer, track: int | None) -> av.AudioStream:
    tracks = [stream for stream in container.streams.audio if stream.codec_context is not None]
    if not tracks:
        raise Refusal("it has no sound track that can be decoded.")
    if (track is None and len(tracks) > 1) or not 1 <= (track or 1) <= len(tracks):
        raise TrackNeeded(f"choose a sound track from 1 to {len(tracks)}.")
    return tracks[(track or 1) - 1]


def _origin_s(container: InputContainer, stream: av.AudioStream) -> float:
    """Time starts with the picture, so that a sound that comes in later keeps its place in it."""
    starts = (
        s for s in (stream, *container.streams.video) if s is stream or s.start_time is not None
    )
    return min(
        float((s.start_time or 0) * (s.time_base or 0))
        for s in starts
        if s is stream or not s.disposition & Disposition.attached_pic
    )


def _pieces(
    file: BinaryIO, container: InputContainer, stream: av.AudioStream, kind: str, losses: Losses
) -> Iterator[Chunk]:
    """Every frame that decodes, with the time at which the file says that it starts."""
    decoder = stream.codec_context
    if name := _DECODERS.get(decoder.codec.canonical_name):
        decoder = cast(av.AudioCodecContext, av.CodecContext.create(name, "r"))
    decoder.options = {"err_detect": "crccheck+explode"} if decoder.name == "flac" else {}
    tick_s = float(stream.time_base or 0)
    origin_s = _origin_s(container, stream)
    clock = Clock(file, kind, tick_s, losses) if kind in UNTIMED else None
    position = 0
    for packet in _packets(container, stream, losses):
        position = packet.pos or position
        if clock is not None and not clock.admit(packet):
            continue
        try:
            frames = decoder.decode(packet)
        except av.FFmpegError:
            continue  # the next frame's time shows the gap
        lost_s = 0.0 if clock is None else clock.lost_s
        for frame in frames:
            yield Chunk(
                frame, None if frame.pts is None else frame.pts * tick_s - origin_s + lost_s
            )
    if kind == "ogg" and len(container.streams) == 1:
        _check_ogg_end(file, position, losses)
    elif kind == "wav" and (unread := file.seek(0, os.SEEK_END) - position) > 1 << 18:
        losses.unread(unread)


def _packets(
    container: InputContainer, stream: av.AudioStream, losses: Losses
) -> "Iterator[av.Packet[Any]]":
    for _ in range(_MOST_ERRORS):
        try:
            yield from container.demux(stream)
        except av.error.EOFError:
            return
        except (av.FFmpegError, OSError, IndexError):  # most demuxers find the next packet
            losses.note("The file's structure is damaged, so some of its audio may be missing.")
        else:
            return


def _check_ogg_end(file: BinaryIO, last_read: int, losses: Losses) -> None:
    """Ogg states no length, so a loss at the end shows only in its last page (RFC 3533)."""
    start = file.seek(max(file.seek(0, os.SEEK_END) - _OGG_PAGE_BYTES, 0))
    tail = file.read()
    offset = tail.rfind(b"OggS\0")
    page = tail[max(offset, 0) :]
    if offset < 0 or len(page) < 27 or len(page) < 27 + page[26] + sum(page[27 : 27 + page[26]]):
        losses.note("The file is truncated: its last page is incomplete.")
    elif tail.count(b"OggS\0", max(last_read - start, 0)) > 3:
        losses.note("The end of the file is damaged, and the audio there could not be read.")


def _blocks(parts: Iterator[av.AudioFrame | int], channels: int) -> Iterator[Samples]:
    """Frames and runs of silent samples, gathered into blocks."""
    waiting = av.AudioFifo()
    kind = None

    def take() -> Iterator[Samples]:
        if (frame := waiting.read()) is not None:
            yield _as_floats(frame)

    for part in parts:
        if isinstance(part, int):
            yield from take()
            for done in range(0, part, BLOCK):
                yield np.zeros((channels, min(BLOCK, part - done)), np.float32)
            continue
        if kind != (kind := (part.format.name, part.layout.name)):
            yield from take()
            waiting = av.AudioFifo()
        part.pts = None
        waiting.write(part)
        if waiting.samples >= BLOCK:
            yield from take()
    yield from take()


def _as_floats(frame: av.AudioFrame) -> Samples:
    if frame.format.name == "fltp" and frame.layout.nb_channels < 8:
        return np.asarray(frame.to_ndarray(), np.float32)
    # PyAV 17 reads past the planes of a frame that has eight or more, so they are interleaved.
    (packed,) = av.AudioResampler("flt").resample(frame)
    samples = packed.to_ndarray().reshape(-1, frame.layout.nb_channels)
    return np.ascontiguousarray(samples.T, np.float32)
