"""Decoding compressed audio and the sound tracks of videos with FFmpeg."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import Any, cast

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition

from forensic_gui.audio.formats.bare import BARE
from forensic_gui.audio.formats.containers import mp4_boxes, ogg_page_size, ogg_pages
from forensic_gui.audio.formats.extent import Extent
from forensic_gui.audio.formats.packets import PacketNotes
from forensic_gui.audio.formats.part import Part
from forensic_gui.audio.formats.signatures import refusal_for
from forensic_gui.audio.formats.timeline import PADDING_S, Chunk, Silence, Timeline
from forensic_gui.audio.stream import BLOCK, Block, Coding, Decoding, Losses
from forensic_gui.base.arrays import Samples
from forensic_gui.base.errors import Refusal
from forensic_gui.base.words import clock
from forensic_gui.options.reading import (
    ENCODINGS,
    HIDDEN_BY_EDIT_LIST,
    RawFormat,
    Reading,
    TrackNeeded,
    check_limits,
)

# Only containers that hold their own audio. Playlists and scripts name other files or addresses.
CONTAINERS = {
    "aac": "AAC", "ac3": "AC-3", "aiff": "AIFF", "amr": "AMR", "ape": "APE", "asf": "ASF",
    "au": "AU", "avi": "AVI", "caf": "CAF", "dhav": "DAV", "dss": "DSS", "eac3": "E-AC-3",
    "flac": "FLAC", "flv": "FLV", "ilbc": "iLBC", "loas": "LOAS", "matroska": "Matroska",
    "mov": "MP4", "mp3": "MPEG audio", "mpeg": "MPEG-PS", "mpegts": "MPEG-TS", "mxf": "MXF",
    "nistsphere": "SPHERE", "ogg": "Ogg", "qcp": "QCP", "rm": "RealMedia", "tta": "TTA",
    "w64": "W64", "wav": "WAV", "wv": "WavPack",
}  # fmt: skip
_OPTIONS = {"format_whitelist": ",".join(CONTAINERS), "protocol_whitelist": "none"}
# FFmpeg's own AMR decoders drop the frames that stand for silence.
_DECODERS = {"amr_nb": "libopencore_amrnb", "amr_wb": "libopencore_amrwb"}
# Unless told to test their checksums, these decode a damaged frame to noise.
_CHECKSUMMED = ("flac", "wavpack", "tta")
# These state no length and end in no index. Their demuxers pass over foreign bytes without a word.
_PACKETS_TO_THE_END = ("mpegts", "mpeg", "flv", "dhav")
_OGG_PAGE_BYTES = 65_307  # the largest page that RFC 3533 allows
_MOST_ERRORS = 1000  # so that a demuxer that is stuck on damage ends; set by judgement
_EDITED_PACKETS = 4  # an encoder's own edit list hides up to three of run-in and one of run-out


def open_container(data: Extent, demuxer: str | None = None, **options: str) -> InputContainer:
    """The data as FFmpeg sees it. Refuses what it cannot open."""
    data.seek(0)
    try:
        container: InputContainer = av.open(
            cast(Any, data), "r", demuxer, options=_OPTIONS | options, metadata_errors="replace"
        )
    except (av.FFmpegError, OSError) as error:
        data.raise_disk_error()
        names = {box.name for box in mp4_boxes(data) if box.place.stop <= data.size}
        if names & {b"ftyp", b"mdat"} and b"moov" not in names:
            raise Refusal(
                "it is an MP4 or M4A file that has lost its index (the “moov” box), without which "
                "its audio cannot be found. The recorder stopped before writing it, or the copy is "
                "incomplete. Ask for another copy, or have a repair tool rebuild the index from a "
                "complete file of the same recorder."
            ) from error
        raise refusal_for(data) from error
    return container


def demuxer_of(data: Extent) -> str | None:
    """FFmpeg's name for the data's container, if it can open it."""
    try:
        with open_container(data) as container:
            return container.format.name.split(",")[0]
    except Refusal:
        return None


def decoder_for(codec: av.Codec) -> av.AudioCodecContext:
    """A fresh decoder for audio that needs no header."""
    return cast(av.AudioCodecContext, av.CodecContext.create(_decoder_name(codec), "r"))


def _decoder_name(codec: av.Codec) -> str:
    return _DECODERS.get(codec.canonical_name, codec.name)


def coding_of(container: str, codec: av.Codec) -> Coding:
    """How audio of this codec is described."""
    return Coding(container, codec.long_name, codec.lossy and not codec.name.startswith("pcm_"))


def open_headerless(data: Extent, raw: RawFormat, losses: Losses, closing: ExitStack) -> Decoding:
    """Start to decode one of the headerless encodings that libsndfile lacks."""
    encoding = ENCODINGS[raw.encoding]
    options = {"format_whitelist": encoding.decoder}
    if encoding.bits:
        options |= {"code_size": str(encoding.bits), "sample_rate": str(raw.rate_hz)}
    container = closing.enter_context(open_container(data, encoding.decoder, **options))
    stream = container.streams.audio[0]
    notes = PacketNotes(data, stream, _decoder_name(stream.codec_context.codec))
    timeline = Timeline(_chunks(Part(None, data), container, stream, losses, notes), losses)
    coding = Coding("Headerless", encoding.title, lossy=True)
    return Decoding(_promised_s(container, stream), as_blocks(timeline, coding))


def open_ffmpeg(part: Part, reading: Reading, losses: Losses, closing: ExitStack) -> Decoding:
    """Start to decode a part."""
    bare = BARE.get(part.kind or "")
    options = {"ignore_editlist": "1"} if reading.ignore_edit_list else {}
    container = closing.enter_context(
        open_container(part.data, bare.demuxer if bare else None, **options)
    )
    stream = _choose_track(container, reading.track)
    demuxer = container.format.name.split(",")[0]
    promised_s = _promised_s(container, stream)
    check_limits(duration_s=promised_s)
    if demuxer == "mov":
        _check_mp4(part.data, stream, reading, losses)
    for name, text in (container.metadata | stream.metadata).items():
        if name.lower() in ("comment", "description"):
            losses.heed_comment(text)
    codec = stream.codec_context.codec
    notes = PacketNotes(part.data, stream, _decoder_name(codec))

    def blocks() -> Iterator[Block]:
        timeline = Timeline(_chunks(part, container, stream, losses, notes), losses)
        yield from as_blocks(notes.noted(timeline), coding_of(CONTAINERS[demuxer], codec))
        if not timeline.duration_s:
            if demuxer == "dss":
                raise refusal_for(part.data)
            raise Refusal("it holds no audio that can be decoded. Ask for another copy.")
        if bare and not stream.start_time:
            return  # its length is only FFmpeg's guess from the first frames' bit rate
        if promised_s > timeline.clock_s + PADDING_S:
            losses.cut_short(timeline.duration_s, promised_s)
        elif demuxer == "flac" and 0 < promised_s < timeline.duration_s - PADDING_S:
            losses.understated(timeline.duration_s, promised_s)

    return Decoding(promised_s, blocks(), notes.runs)


def _choose_track(container: InputContainer, track: int | None) -> av.AudioStream:
    tracks = [stream for stream in container.streams.audio if stream.codec_context is not None]
    if not container.streams.audio:
        raise Refusal("it has no sound track.")
    if not tracks:
        raise Refusal(
            "its sound is in a codec that cannot be decoded here, or is encrypted. Export it as "
            "WAV with its maker's software, and add that file."
        )
    if (track is None and len(tracks) > 1) or not 1 <= (track or 1) <= len(tracks):
        raise TrackNeeded(f"choose a sound track from 1 to {len(tracks)}.")
    return tracks[(track or 1) - 1]


def _seconds(ticks: int | None, stream: av.stream.Stream) -> float:
    return float((ticks or 0) * (stream.time_base or 0))


def _promised_s(container: InputContainer, stream: av.AudioStream) -> float:
    if duration_s := _seconds(stream.duration, stream):
        return duration_s + _seconds(stream.start_time, stream) - _origin_s(container, stream)
    return (container.duration or 0) / av.time_base if len(container.streams) == 1 else 0


def _origin_s(container: InputContainer, stream: av.AudioStream) -> float:
    """Time starts with the picture, so that a sound that comes in later keeps its place in it."""
    pictures = (
        video
        for video in container.streams.video
        if video.start_time is not None and not video.disposition & Disposition.attached_pic
    )
    return min(_seconds(each.start_time, each) for each in (stream, *pictures))


def _check_mp4(data: Extent, stream: av.AudioStream, reading: Reading, losses: Losses) -> None:
    """Account for audio that the edit list hides, and for bytes that the index does not list."""
    with open_container(data.cut(range(data.size)), ignore_editlist="1") as unedited:
        listed_bytes = sum(entry.size for each in unedited.streams for entry in each.index_entries)
        packets = unedited.streams[stream.index].index_entries
        held_s = packet_s = 0.0
        if len(packets) > 1:
            packet_s = _seconds(packets[-1].timestamp - packets[0].timestamp, stream)
            packet_s /= len(packets) - 1
            held_s = len(packets) * packet_s
    shown_s = packet_s * sum(not entry.is_discard for entry in stream.index_entries)
    if reading.ignore_edit_list:
        losses.remark("Its edit list was ignored, so players may show less of it.")
    elif held_s - shown_s > max(_EDITED_PACKETS * packet_s, PADDING_S):
        shown_s = min(_seconds(stream.duration, stream), shown_s) or shown_s
        losses.note(
            f"{HIDDEN_BY_EDIT_LIST}: players show {clock(shown_s)}, but the file holds "
            f"{clock(held_s)}. To open all of it, use --ignore-edit-list, or File > Open hidden "
            "audio."
        )
    boxes = list(mp4_boxes(data))
    if not any(box.name == b"moof" for box in boxes):  # fragments bring their own index
        media = [box.place for box in boxes if box.name == b"mdat"]
        stored_bytes = sum(min(place.stop, data.size) - place.start for place in media)
        # Recorders leave slack between chunks, and cameras their own data.
        if stored_bytes - listed_bytes > max(0.05 * stored_bytes, 4096):
            losses.unread(stored_bytes - listed_bytes, "that the index does not list")


def _chunks(
    part: Part,
    container: InputContainer,
    stream: av.AudioStream,
    losses: Losses,
    notes: PacketNotes,
) -> Iterator[Chunk]:
    """Every frame that decodes, with the time at which the file says that it starts."""
    decoder = stream.codec_context
    if decoder.codec.canonical_name in _DECODERS:
        decoder = decoder_for(decoder.codec)
    decoder.options = {"err_detect": "crccheck+explode"} if decoder.name in _CHECKSUMMED else {}
    tick_s, origin_s = _seconds(1, stream), _origin_s(container, stream)
    is_bare, holes = part.kind in BARE, deque(part.holes)
    if any(hole.duration_s > 0.001 for hole in holes):
        losses.note(
            "Some bytes belong to no frame. The format has no timestamps, so their duration is "
            "estimated from the bit rate."
        )
    position, rejected_bytes, missing_s, is_first = 0, 0, 0.0, True
    places: list[tuple[int, int]] = []
    for packet in _packets(part.data, container, stream, losses):
        if packet.size:
            places.append(notes.place_of(packet))
        position = packet.pos or position
        while holes and holes[0].offset <= position:
            missing_s += holes.popleft().duration_s
        try:
            frames = decoder.decode(packet)
        except av.FFmpegError:
            rejected_bytes += packet.size
            if is_bare:  # elsewhere the next frame's timestamp shows the gap
                missing_s += (packet.duration or 0) * tick_s
            continue
        for frame in frames:
            if decoder.name in ("mp1", "mp2"):  # these give each frame the rate of the one before
                frame.rate = decoder.sample_rate
            # FFmpeg makes up a bare stream's timestamps. Only the first shows what it skipped.
            is_timed = not is_bare or (is_first and not missing_s)
            start_s = frame.pts * tick_s - origin_s if is_timed and frame.pts is not None else None
            yield Chunk(frame, start_s, missing_s, rejected_bytes > 0, tuple(places))
            places.clear()
            rejected_bytes, missing_s, is_first = 0, 0.0, False
    if rejected_bytes:
        losses.unread(rejected_bytes, "at the end")
    if part.kind == "Ogg" and len(container.streams) == 1:
        _check_ogg_end(part.data, position, losses)


def _packets(
    data: Extent, container: InputContainer, stream: av.AudioStream, losses: Losses
) -> Iterator[av.Packet[Any]]:
    """The stream's packets, past any damage."""
    if container.format.name not in _PACKETS_TO_THE_END:
        yield from _demuxed(container, [stream], losses)
        return
    position, following_bytes = 0, 0
    for packet in _demuxed(container, list(container.streams), losses):
        if (packet.pos or 0) > position:
            position, following_bytes = packet.pos or 0, 0
        following_bytes += packet.size
        if packet.stream.index == stream.index:
            yield packet
    # The factor allows for the container's own headers, and for tables between the packets.
    if data.size - position > 2 * following_bytes + 8192:
        losses.unread(data.size - position - following_bytes, "at the end")


def _demuxed(
    container: InputContainer, streams: list[av.stream.Stream], losses: Losses
) -> Iterator[av.Packet[Any]]:
    for _ in range(_MOST_ERRORS):
        try:
            yield from container.demux(streams)
        except av.error.EOFError:
            return
        except av.FFmpegError, OSError, IndexError:  # most demuxers find the next packet
            losses.note("The file's structure is damaged, so some of its audio may be missing.")
        else:
            return


def _check_ogg_end(data: Extent, last_read: int, losses: Losses) -> None:
    """Ogg states no length, so a loss at the end shows only in its last pages (RFC 3533)."""
    pages = list(ogg_pages(data, max(data.size - _OGG_PAGE_BYTES, 0)))
    if not pages or pages[-1] + ogg_page_size(data, pages[-1]) > data.size:
        losses.note("The file is truncated: its last page is incomplete.")
    elif sum(page >= last_read for page in pages) > 3:
        losses.note("The end of the file is damaged, and the audio there could not be read.")


def as_blocks(parts: Iterable[av.AudioFrame | Silence], coding: Coding) -> Iterator[Block]:
    """Frames and runs of silence, gathered into blocks."""
    waiting = av.AudioFifo()
    waiting_format = None

    def take() -> Iterator[Block]:
        if (frame := waiting.read()) is not None:
            yield Block(as_floats(frame), frame.rate, coding)

    for part in parts:
        if isinstance(part, Silence):
            yield from take()
            for done in range(0, part.samples, BLOCK):
                shape = part.like.layout.nb_channels, min(BLOCK, part.samples - done)
                yield Block(np.zeros(shape, np.float32), part.like.rate, coding)
            continue
        if (frame_format := (part.format.name, part.layout.name, part.rate)) != waiting_format:
            yield from take()
            waiting, waiting_format = av.AudioFifo(), frame_format
        part.pts = None
        waiting.write(part)
        if waiting.samples >= BLOCK:
            yield from take()
    yield from take()


def as_floats(frame: av.AudioFrame) -> Samples:
    """A frame's samples, as [channels, samples]."""
    if frame.format.name == "fltp" and frame.layout.nb_channels < 8:
        return np.asarray(frame.to_ndarray(), np.float32)
    # PyAV 17 reads past the planes of a frame that has eight or more, so they are interleaved.
    (packed,) = av.AudioResampler("flt").resample(frame)
    samples = packed.to_ndarray().reshape(-1, frame.layout.nb_channels)
    return np.ascontiguousarray(samples.T, np.float32)
