"""The RTP streams (RFC 3550) in a network capture, as Wireshark and tcpdump write it."""

import heapq
import re
import socket
import struct
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import dpkt

from forensic_gui.audio.formats.extent import Extent
from forensic_gui.audio.formats.signatures import PATTERNS
from forensic_gui.audio.stream import Losses
from forensic_gui.base.errors import Refusal

_ETHERNET, _LINUX_COOKED, _LINUX_COOKED_2 = 1, 113, 276
_BYTES_BEFORE_IP = {0: 4, 108: 4, 12: 0, 14: 0, 101: 0, 228: 0, 229: 0}  # by tcpdump's link type
_FAULTS = (dpkt.Error, struct.error, ValueError, OverflowError, IndexError)  # of a damaged capture
_RTCP_TYPES = range(72, 80)  # RFC 5761, section 4
_MOST_STREAMS = 100_000
_LEAST_PACKETS = 10  # other traffic passes for RTP, but not with so many numbers in a row
_REORDERING = 1000  # packets, or 20 s
_SDP_MEDIA = re.compile(rb"^m=(\w+) (\d{1,5}) (\S+)(.*?)(?=^m=|\Z)", re.MULTILINE | re.DOTALL)
_SDP_FORMAT = re.compile(rb"a=rtpmap:(\d{1,3}) ([\w.-]{1,40})/(\d{1,6})(?:/(\d))?")


class Payload(NamedTuple):
    """What a payload type stands for."""

    name: str
    clock_hz: int = 8000
    channels: int = 1


# RFC 3551, table 4. Types from 96 are agreed in the call's set-up.
_STATIC = {
    0: Payload("PCMU"), 3: Payload("GSM"), 4: Payload("G723"), 8: Payload("PCMA"),
    9: Payload("G722"), 10: Payload("L16", 44_100, 2), 11: Payload("L16", 44_100),
    13: Payload("CN"), 15: Payload("G728"), 18: Payload("G729"),
}  # fmt: skip
_STATIC_VIDEO = range(24, 35)


class StreamKey(NamedTuple):
    """What tells one stream from another."""

    source: bytes
    source_port: int
    destination: bytes
    destination_port: int
    ssrc: int

    def __str__(self) -> str:
        return (
            f"{_address(self.source)} port {self.source_port} to "
            f"{_address(self.destination)} port {self.destination_port}"
        )


class Packet(NamedTuple):
    """One RTP packet."""

    sequence: int
    timestamp: int
    payload_type: int
    payload: bytes


@dataclass
class RtpStream:
    """One direction of a call."""

    key: StreamKey
    first_seen: float
    """In seconds from 1970, by the capturing computer's clock."""
    last_seen: float = 0
    packets_by_type: Counter[int] = field(default_factory=Counter)
    in_order: int = 0
    last_sequence: int = -2
    payloads: dict[int, Payload] = field(default_factory=dict)
    encrypted: bool = False

    @property
    def codec(self) -> str:
        """The name of its commonest payload."""
        ((number, _),) = self.packets_by_type.most_common(1)
        return self.payloads[number].name if number in self.payloads else f"payload type {number}"


def sound_streams(data: Extent, losses: Losses) -> list[RtpStream]:
    """The streams that may carry sound, in the order of their first packets."""
    streams: dict[StreamKey, RtpStream] = {}
    media: dict[int, tuple[bytes, bytes, dict[int, Payload]]] = {}
    for time, addresses, body in _datagrams(data, losses):
        if b"\nm=" in body:
            for kind, port, protocol, rest in _SDP_MEDIA.findall(body):
                payloads = {
                    int(number): Payload(name.decode().upper(), int(clock), int(channels or 1))
                    for number, name, clock, channels in _SDP_FORMAT.findall(rest)
                    if int(clock)
                }
                media[int(port)] = kind, protocol, payloads
        if addresses is None or (packet := _rtp(body)) is None:
            continue
        key = StreamKey(*addresses, int.from_bytes(body[8:12]))
        if key not in streams and len(streams) < _MOST_STREAMS:
            streams[key] = RtpStream(key, time)
        if stream := streams.get(key):
            stream.packets_by_type[packet.payload_type] += 1
            stream.in_order += packet.sequence == stream.last_sequence + 1
            stream.last_sequence, stream.last_seen = packet.sequence, time
    sound = []
    for key, stream in streams.items():
        agreed = media.get(key.destination_port) or media.get(key.source_port)
        kind, protocol, payloads = agreed or (b"audio", b"", {})
        stream.payloads, stream.encrypted = _STATIC | payloads, b"SAVP" in protocol
        is_video = kind != b"audio" or any(n in _STATIC_VIDEO for n in stream.packets_by_type)
        if stream.in_order >= _LEAST_PACKETS and not is_video:
            sound.append(stream)
    return sound


def packets_of(data: Extent, key: StreamKey) -> Iterator[Packet]:
    """A stream's packets as they were sent, each once, with sequence numbers that never wrap."""
    waiting: list[Packet] = []
    highest, given = None, None

    def in_turn(keeping: int) -> Iterator[Packet]:
        nonlocal given
        while len(waiting) > keeping:
            packet = heapq.heappop(waiting)
            if given is None or packet.sequence > given:
                given = packet.sequence
                yield packet

    for _, addresses, body in _datagrams(data, Losses()):
        if addresses != key[:4] or int.from_bytes(body[8:12]) != key.ssrc:
            continue
        if (packet := _rtp(body)) is None:
            continue
        if highest is None:
            highest = packet.sequence
        step = (packet.sequence - highest) % (1 << 16)
        if step > (1 << 16) - _REORDERING:
            step -= 1 << 16  # a late packet. Any further back, and the sender has started afresh
        heapq.heappush(waiting, packet._replace(sequence=highest + step))
        highest += max(step, 0)
        yield from in_turn(_REORDERING)
    yield from in_turn(0)


def _address(packed: bytes) -> str:
    return socket.inet_ntop(socket.AF_INET if len(packed) == 4 else socket.AF_INET6, packed)


def _rtp(body: bytes) -> Packet | None:
    if len(body) < 12 or body[0] >> 6 != 2 or body[1] & 0x7F in _RTCP_TYPES:
        return None
    start = 12 + 4 * (body[0] & 15)
    if body[0] & 0x10:  # an extension, with its length
        start += 4 + 4 * int.from_bytes(body[start + 2 : start + 4])
    padding = body[-1] if body[0] & 0x20 else 0
    sequence, timestamp = struct.unpack_from(">HI", body, 2)
    return Packet(sequence, timestamp, body[1] & 0x7F, body[start : max(len(body) - padding, 0)])


def _datagrams(
    data: Extent, losses: Losses
) -> Iterator[tuple[float, tuple[bytes, int, bytes, int] | None, bytes]]:
    """The time, addresses and body of each UDP packet. TCP, which may set up a call, has none."""
    for time, link_type, frame in _frames(data, losses):
        try:
            ip = _ip(link_type, frame)
        except dpkt.Error, struct.error, IndexError, AttributeError, ValueError, RecursionError:
            continue  # if it was part of a stream, the sequence numbers will show the loss
        transport = getattr(ip, "data", None)
        if isinstance(transport, dpkt.tcp.TCP):
            yield time, None, bytes(transport.data)
        elif isinstance(transport, dpkt.udp.UDP):
            if len(transport.data) < transport.ulen - 8:
                losses.note("Some packets were captured only in part, and are left out.")
                continue
            addresses = ip.src, transport.sport, ip.dst, transport.dport
            yield time, addresses, bytes(transport.data)[: transport.ulen - 8]


def _ip(link_type: int, frame: bytes) -> dpkt.Packet:
    if link_type in _BYTES_BEFORE_IP:
        frame = frame[_BYTES_BEFORE_IP[link_type] :]
        return dpkt.ip6.IP6(frame) if frame[0] >> 4 == 6 else dpkt.ip.IP(frame)
    if link_type == _ETHERNET:
        return dpkt.ethernet.Ethernet(frame).data
    return (dpkt.sll.SLL if link_type == _LINUX_COOKED else dpkt.sll2.SLL2)(frame).data


class _Bounded:
    """One capture for dpkt, which reads as many bytes as a damaged length says.

    It ends where another capture starts in place of a packet.
    """

    def __init__(self, data: Extent) -> None:
        self._data, self.position = data, 0

    def seek(self, position: int) -> None:
        self.position = position

    def read(self, size: int) -> bytes:
        if not 0 <= size <= 1 << 24:
            raise ValueError(size)
        if self.position and PATTERNS["pcap"].match(self._data.at(self.position, 12)):
            return b""
        found = self._data.at(self.position, size)
        if 0 < len(found) < size:
            raise ValueError(size)
        self.position += len(found)
        return found


def _frames(data: Extent, losses: Losses) -> Iterator[tuple[float, int, bytes]]:
    """The time, link type and bytes of each frame.

    Joined captures are read as one, since a call may go on from each into the next.
    """
    start = 0
    while start < data.size:
        file = _Bounded(data.cut(range(start, data.size)))
        try:
            reader = _reader(file)
        except Refusal:
            if start == 0:
                raise
            break
        try:
            for time, frame in reader:
                yield float(time), reader.datalink(), frame
        except _FAULTS:
            start += file.position
            break
        start += file.position
    if start < data.size:
        losses.unread(data.size - start, "at the end of the capture")


def _reader(file: _Bounded) -> dpkt.pcap.Reader:
    try:
        reader = dpkt.pcap.UniversalReader(file)
    except _FAULTS as error:
        raise Refusal("it is a network capture whose header is damaged.") from error
    link_type = reader.datalink()
    if link_type not in (_ETHERNET, _LINUX_COOKED, _LINUX_COOKED_2, *_BYTES_BEFORE_IP):
        raise Refusal(
            f"it is a network capture of link type {link_type}, which cannot be read here. Export "
            "the call as WAV from Wireshark's RTP player, and add that file."
        )
    return reader
