"""SILK voice notes, as WeChat, QQ and Skype write them: packets that each follow their length."""

from collections.abc import Iterator

import numpy as np

# The package's own `decode` takes only the first frame of each packet, and stops at any fault.
from pysilk.backends.cffi import ffi, lib

from forensic_gui.audio.formats.extent import Extent
from forensic_gui.audio.stream import BLOCK, Block, Coding, Decoding, Losses

_RATE_HZ = 24_000  # the highest that SILK codes
_FRAME = _RATE_HZ // 50
_MOST_FRAMES = 5  # in a packet
_LARGEST_PACKET_BYTES = 1024  # the decoder's own limit
_LARGEST_FRAME_BYTES = 250  # 100 kbit/s, the most that the encoder gives
_END = b"\xff\xff"
_MAGIC = b"#!SILK_V3"
_CONFIRMING = 4  # random bytes pass for a length once in 64 times
_MOST_SUSPECTED_PACKETS = 1_000_000
_CODING = Coding("SILK", "SILK", lossy=True)


def open_silk(data: Extent, losses: Losses) -> Decoding:
    """Start to decode. The file states no length."""
    return Decoding(0, _gathered(_frames(data, losses)))


def _packet_end(data: Extent, start: int) -> int | None:
    end = start + 2 + int.from_bytes(data.at(start, 2), "little")
    return end if end - start - 2 <= _LARGEST_PACKET_BYTES and end <= data.size else None


def _is_over(data: Extent, start: int) -> bool:
    return data.size - start <= len(_END) and data.at(start, 2) in (b"", _END)


def _packets_resume_at(data: Extent, start: int) -> bool:
    for number in range(_CONFIRMING):
        end = _packet_end(data, start)
        if end is None or end == start + 2:
            return number > 0 and _is_over(data, start)
        start = end
    return True


def _frames(data: Extent, losses: Losses) -> Iterator[np.ndarray]:
    """Each 20 ms as 16-bit samples, with silence in the place of damage."""
    size = ffi.new("int32_t *")
    lib.SKP_Silk_SDK_Get_Decoder_Size(size)
    state = ffi.new("uint64_t[]", size[0] // 8 + 1)
    lib.SKP_Silk_SDK_InitDecoder(state)
    control = ffi.new("SKP_SILK_SDK_DecControlStruct *", {"API_sampleRate": _RATE_HZ})
    output, length = ffi.new("int16_t[]", 4 * _FRAME), ffi.new("int16_t *")

    def decode(packet: bytes, frames_if_empty: int) -> list[np.ndarray] | None:
        """An empty packet was not sent, in a pause. The decoder fills it with comfort noise."""
        frames: list[np.ndarray] = []
        for _ in range(_MOST_FRAMES if packet else frames_if_empty):
            if lib.SKP_Silk_SDK_Decode(
                state, control, not packet, packet, len(packet), output, length
            ):
                lib.SKP_Silk_SDK_InitDecoder(state)
                return None
            frames.append(np.frombuffer(ffi.buffer(output), np.int16, length[0]).copy())
            if packet and not control.moreInternalDecoderFrames:
                break
        return frames if len(packet) <= _LARGEST_FRAME_BYTES * len(frames) else None

    position = first = data.at(0, 16).index(_MAGIC) + len(_MAGIC)
    done, frames_per_packet = 0, 1
    suspicions = iter(range(_MOST_SUSPECTED_PACKETS))
    while not _is_over(data, position):
        frames, missing = None, 0
        if (end := _packet_end(data, position)) is not None:
            frames = decode(data.at(position + 2, end - position - 2), frames_per_packet)
        if end is None or not frames:
            places = zip(range(position + 1, data.size), suspicions, strict=False)
            end = next((place for place, _ in places if _packets_resume_at(data, place)), None)
            if end is None:
                losses.unread(data.size - position, "at the end")
                return
            frames_per_byte = done / _FRAME / max(position - first, 1)
            missing = max(round((end - position) * frames_per_byte), 1)
        if frames:
            frames_per_packet = len(frames)
        else:
            losses.gap(done / _RATE_HZ, (done + missing * _FRAME) / _RATE_HZ)
        for frame in frames or (np.zeros(_FRAME, np.int16) for _ in range(missing)):
            done += len(frame)
            yield frame
        position = end


def _gathered(frames: Iterator[np.ndarray]) -> Iterator[Block]:
    while gathered := [frame for _, frame in zip(range(BLOCK // _FRAME), frames, strict=False)]:
        samples = np.concatenate(gathered)[None] / 32768
        yield Block(samples.astype(np.float32), _RATE_HZ, _CODING)
