"""Decoding one RTP stream of a network capture. Its timestamps count samples, so they are exact."""

import itertools
from collections.abc import Iterator

import av

from forensic_gui.audio.formats.capture import Packet, Payload, RtpStream, packets_of, sound_streams
from forensic_gui.audio.formats.extent import Extent
from forensic_gui.audio.formats.ffmpeg import as_blocks, coding_of, decoder_for
from forensic_gui.audio.formats.timeline import Silence
from forensic_gui.audio.stream import Block, Coding, Decoding, Losses
from forensic_gui.base.errors import Refusal
from forensic_gui.options.reading import TrackNeeded

_CODECS = {
    "PCMU": "pcm_mulaw", "PCMA": "pcm_alaw", "G722": "g722", "G729": "g729", "GSM": "gsm",
    "G723": "g723_1", "L16": "pcm_s16be", "OPUS": "opus", "AMR": "amrnb", "AMR-WB": "amrwb",
}  # fmt: skip
_NOT_SPEECH = ("CN", "TELEPHONE-EVENT")
# 3GPP TS 26.101 and 26.201: the bits of a frame in each mode.
_AMR_BITS = {
    "AMR": (95, 103, 118, 134, 148, 159, 204, 244, 39),
    "AMR-WB": (132, 177, 253, 285, 317, 365, 397, 461, 477, 40),
}
_G729_FRAME_BYTES = 10
_SRTP_TAG_BYTES = (4, 10, 16)  # RFC 3711 and 7714
_LONGEST_PAUSE_S = 3600
_EXPORT = "Export the call as WAV from Wireshark's RTP player, and add that file."


def open_rtp(data: Extent, track: int | None, losses: Losses) -> Decoding:
    """Start to decode. Each direction of each call is a track."""
    streams = sound_streams(data, losses)
    if not streams:
        raise Refusal("it is a network capture with no RTP sound in it.")
    if (track is None and len(streams) > 1) or not 1 <= (track or 1) <= len(streams):
        named = (f"{n} is {stream.codec}, {stream.key}" for n, stream in enumerate(streams[:6], 1))
        raise TrackNeeded(f"choose a sound track from 1 to {len(streams)}: {'; '.join(named)}.")
    stream = streams[(track or 1) - 1]
    if stream.encrypted or _has_authentication_tags(data, stream):
        raise Refusal("its sound is encrypted (SRTP). Ask for a copy that has been decrypted.")
    if not any(_payload(stream, number).name in _CODECS for number in stream.packets_by_type):
        if stream.codec.startswith("payload type"):
            raise Refusal(
                f"its sound has {stream.codec}, and the capture lacks the call's set-up (SDP), "
                "which says what codec that is. Ask for a capture that includes it."
            )
        raise Refusal(f"its sound is {stream.codec}, which cannot be decoded here. {_EXPORT}")
    by_coding = itertools.groupby(_laid_out(data, stream, losses), key=lambda item: item[0])
    blocks: Iterator[Block] = (
        block for coding, items in by_coding for block in as_blocks((i[1] for i in items), coding)
    )
    return Decoding(min(max(stream.last_seen - stream.first_seen, 0), _LONGEST_PAUSE_S), blocks)


def _payload(stream: RtpStream, number: int) -> Payload:
    return stream.payloads.get(number, Payload(f"payload type {number}"))


def _has_authentication_tags(data: Extent, stream: RtpStream) -> bool:
    """G.711 and G.722 take a byte for each tick of the clock, so SRTP's extra bytes show."""
    packets = itertools.pairwise(itertools.islice(packets_of(data, stream.key), 20))
    extra_bytes = [
        len(one.payload) - (following.timestamp - one.timestamp)
        for one, following in packets
        if _payload(stream, one.payload_type).name in ("PCMU", "PCMA", "G722")
    ]
    return 2 * sum(extra in _SRTP_TAG_BYTES for extra in extra_bytes) > len(extra_bytes)


def _laid_out(
    data: Extent, stream: RtpStream, losses: Losses
) -> Iterator[tuple[Coding, av.AudioFrame | Silence]]:
    """The frames, with silence for lost packets, and for pauses in which none were sent."""
    decoders: dict[Payload, av.AudioCodecContext] = {}
    last: Packet | None = None  # the last that gave sound
    last_sequence, last_clock_hz, last_s, done_s, is_lost = None, 0, 0.0, 0.0, False
    for packet in packets_of(data, stream.key):
        is_lost = is_lost or last_sequence not in (None, packet.sequence - 1)
        last_sequence = packet.sequence
        payload = _payload(stream, packet.payload_type)
        if payload.name not in _CODECS:
            # Without the set-up, a key press is known by its four bytes (RFC 4733).
            if payload.name in _NOT_SPEECH or len(packet.payload) <= 4:
                losses.remark("Key presses or comfort noise were sent as signals, not as sound.")
            else:
                losses.note(f"Some packets have {payload.name}, which cannot be decoded here.")
                is_lost = True
            continue
        if payload not in decoders:
            decoders[payload] = _decoder(payload)
        decoder = decoders[payload]
        try:
            pieces = _codec_packets(payload.name, packet.payload)
            frames = [frame for piece in pieces for frame in decoder.decode(av.Packet(piece))]
        except av.FFmpegError, ValueError:
            is_lost = True
            continue
        if not frames:
            continue
        coding = coding_of("RTP capture", decoder.codec)
        if last is not None and payload.clock_hz == last_clock_hz:
            ticks = (packet.timestamp - last.timestamp + (1 << 31)) % (1 << 32) - (1 << 31)
            pause_s = ticks / payload.clock_hz - last_s
            if not -1 < pause_s < _LONGEST_PAUSE_S:
                losses.note(
                    f"The sender's clock jumps at {losses.time(done_s)}; the audio runs on."
                )
            elif (samples := round(pause_s * frames[0].rate)) > 0:
                if is_lost:
                    losses.gap(done_s, done_s + pause_s)
                else:
                    losses.remark("Nothing was sent in some pauses. Silence keeps their place.")
                done_s += pause_s
                yield coding, Silence(samples, frames[0])
        last, last_clock_hz, is_lost = packet, payload.clock_hz, False
        last_s = sum(frame.samples / frame.rate for frame in frames)
        done_s += last_s
        yield from ((coding, frame) for frame in frames)
    if is_lost:
        losses.note("The last packets are missing, or could not be decoded.")


def _decoder(payload: Payload) -> av.AudioCodecContext:
    decoder = decoder_for(av.Codec(_CODECS[payload.name], "r"))
    # G.722's clock runs at half its sample rate, by an error in RFC 1890 that was kept.
    decoder.sample_rate = 16_000 if payload.name == "G722" else payload.clock_hz
    decoder.layout = "stereo" if payload.channels == 2 else "mono"
    return decoder


def _codec_packets(codec: str, payload: bytes) -> list[bytes]:
    """What the decoder takes. An empty packet would tell it that the stream has ended."""
    if codec in _AMR_BITS:
        return _amr_frames(payload, _AMR_BITS[codec])
    if codec == "G729":  # two more bytes describe the noise of a pause that follows
        whole = len(payload) - len(payload) % _G729_FRAME_BYTES
        return [payload[at : at + _G729_FRAME_BYTES] for at in range(0, whole, _G729_FRAME_BYTES)]
    return [payload] if payload else []


def _amr_frames(payload: bytes, bits_by_mode: tuple[int, ...]) -> list[bytes]:
    """The frames as a file stores them, from either packing of RFC 4867, section 4.

    Only one of the packings accounts for the payload's length exactly.
    """
    bits = f"{int.from_bytes(payload):0{8 * len(payload)}b}"
    for position, entry_bits, unit in ((8, 8, 8), (4, 6, 1)):
        entries: list[str] = []
        while position + entry_bits <= len(bits) and (not entries or entries[-1][0] == "1"):
            entries.append(bits[position : position + entry_bits])
            position += entry_bits
        frames = []
        for entry in entries:
            mode = int(entry[1:5], 2)
            size = bits_by_mode[mode] if mode < len(bits_by_mode) else 0
            frame = f"0{entry[1:6]}00{bits[position : position + size]}" + "0" * (-size % 8)
            frames.append(int(frame, 2).to_bytes(1 + (size + 7) // 8))
            position += size + -size % unit
        if (position + 7) // 8 == len(payload):
            return frames
    raise ValueError("The payload's length fits neither packing.")
