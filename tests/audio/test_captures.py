"""Calls in network captures."""

import struct

import av
import dpkt
import numpy as np
import pytest

from forensic_gui import Refusal
from forensic_gui.options.reading import Reading
from tests.audio.reading import decoded, file_bytes, melody, time_of

# The encoder, its rate, the payload type, and the RTP clock.
CODECS = {
    "PCMU": ("pcm_mulaw", 8000, 0, 8000),
    "PCMA": ("pcm_alaw", 8000, 8, 8000),
    "G722": ("g722", 16_000, 9, 8000),
    "opus": ("libopus", 48_000, 111, 48_000),
    "AMR": ("libopencore_amrnb", 8000, 97, 8000),
}
SDP = (
    b"INVITE sip:b SIP/2.0\r\n\r\nv=0\r\nm=audio 5004 RTP/AVP 111 97 101\r\n"
    b"a=rtpmap:111 opus/48000/2\r\na=rtpmap:97 AMR/8000\r\na=rtpmap:101 telephone-event/8000\r\n"
)


def payloads(codec, seconds, seed=0):
    name, rate, _, _ = CODECS[codec]
    encoder = av.CodecContext.create(name, "w")
    encoder.sample_rate, encoder.layout, encoder.format = rate, "mono", "s16"
    encoder.bit_rate = 12_200 if codec == "AMR" else 64_000
    found = []
    for samples in (melody(seconds, rate, seed) * 32767).astype(np.int16).reshape(-1, rate // 50):
        frame = av.AudioFrame.from_ndarray(samples[None], "s16", "mono")
        frame.rate = rate
        found += map(bytes, encoder.encode(frame))
    return found


def packets(codec, seconds, seed=0, first=0, ssrc=7, pack=bytes):
    """The sequence numbers and the timestamps both wrap around."""
    _, _, payload_type, clock = CODECS[codec]
    return [
        rtp(payload_type, number, number * clock // 50, ssrc) + pack(payload)
        for number, payload in enumerate(payloads(codec, seconds, seed), first)
    ]


def rtp(payload_type, number, ticks, ssrc=7):
    return struct.pack(
        ">BBHII", 0x80, payload_type, (number - 50) % 2**16, (ticks - 9000) % 2**32, ssrc
    )


def capture(path, bodies, writer=dpkt.pcap.Writer, version=4):
    with path.open("wb") as file:
        output = writer(file)
        for number, body in enumerate(bodies):
            udp = dpkt.udp.UDP(sport=5006, dport=5004, ulen=8 + len(body), data=body)
            ip = dpkt.ip.IP(src=b"\xc0\0\2\1", dst=b"\xc0\0\2\2", p=17, data=udp)
            kind = dpkt.ethernet.ETH_TYPE_IP
            if version == 6:
                ip = dpkt.ip6.IP6(src=bytes(16), dst=bytes(16), nxt=17, plen=len(udp), data=udp)
                kind = dpkt.ethernet.ETH_TYPE_IP6
            output.writepkt(bytes(dpkt.ethernet.Ethernet(type=kind, data=ip)), 1e9 + number / 50)
    return path


def octet_aligned(frame):
    return b"\xf0" + frame


def bandwidth_efficient(frame):
    bits = "".join(f"{byte:08b}" for byte in frame)
    packed = f"1111{bits[:6]}{bits[8 : 8 + 244]}00"
    return int(packed, 2).to_bytes(len(packed) // 8)


@pytest.mark.parametrize(
    ("codec", "pack"),
    [
        *((c, bytes) for c in CODECS if c != "AMR"),
        ("AMR", octet_aligned),
        ("AMR", bandwidth_efficient),
    ],
)
@pytest.mark.parametrize(("writer", "version"), [(dpkt.pcap.Writer, 4), (dpkt.pcapng.Writer, 6)])
def test_a_call_is_decoded(tmp_path, codec, pack, writer, version):
    found = decoded(
        capture(tmp_path / "call", [SDP, *packets(codec, 3, pack=pack)], writer, version)
    )
    assert (found.seconds, time_of(found, 0)) == pytest.approx((3, 0), abs=0.03)
    assert (found.rate, found.losses) == (CODECS[codec][1], "")


def test_packets_are_put_in_order_and_lost_ones_leave_a_gap(tmp_path):
    sent = packets("PCMU", 4)
    whole = decoded(capture(tmp_path / "whole", sent))
    arrived = [*sent[:48], sent[51], *sent[48:51], *sent[50:100], *sent[110:]]
    found = decoded(capture(tmp_path / "lossy", arrived))
    assert found.gaps == [pytest.approx((2, 2.2))]
    whole.samples[:, 16_000:17_600] = 0
    assert np.array_equal(found.samples, whole.samples)


def test_pauses_key_presses_and_a_change_of_codec_keep_the_time(tmp_path):
    keys = [rtp(101, number, 16_000) + b"\5\x0a\0\xa0" for number in range(100, 105)]
    later = [
        rtp(9, 105 + n, 24_000 + 160 * n) + payload
        for n, payload in enumerate(payloads("G722", 2, seed=1))
    ]
    found = decoded(capture(tmp_path / "call", [*packets("PCMA", 2), *keys, *later]))
    assert (found.rate, found.gaps) == (16_000, [])
    assert [time_of(found, 0), time_of(found, 1)] == pytest.approx([0, 3], abs=0.01)
    assert "from 8 to 16 kHz" in found.losses
    assert "Key presses" in found.remarks


def test_each_direction_is_a_track(tmp_path):
    both = zip(packets("PCMU", 2), packets("PCMA", 2, seed=1, ssrc=8), strict=True)
    path = capture(tmp_path / "call", [packet for pair in both for packet in pair])
    with pytest.raises(Refusal, match=r"from 1 to 2: 1 is PCMU, 192\.0\.2\.1 port 5006"):
        decoded(path)
    assert time_of(decoded(path, Reading(track=2)), 1) == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize(
    ("bodies", "cause"),
    [
        (lambda: packets("PCMU", 1, pack=lambda payload: payload + bytes(10)), "encrypted"),
        (lambda: [SDP.replace(b"AVP", b"SAVP"), *packets("opus", 1)], "encrypted"),
        (lambda: packets("opus", 1), "lacks the call's set-up"),
        (lambda: [SDP], "no RTP sound"),
    ],
)
def test_a_call_that_would_be_noise_is_refused(tmp_path, bodies, cause):
    with pytest.raises(Refusal, match=cause):
        decoded(capture(tmp_path / "call", bodies()))


def test_a_capture_that_was_cut_short_says_so(tmp_path):
    data = capture(tmp_path / "call", packets("PCMU", 2)).read_bytes()
    found = decoded(data[:-100], folder=tmp_path)
    assert found.seconds == pytest.approx(1.98)
    assert "could not be read" in found.losses


@pytest.mark.parametrize("first", [dpkt.pcap.Writer, dpkt.pcapng.Writer])
@pytest.mark.parametrize("second", [dpkt.pcap.Writer, dpkt.pcapng.Writer])
def test_a_call_goes_on_from_one_joined_capture_into_the_next(tmp_path, first, second):
    sent = packets("PCMU", 3)
    whole = decoded(capture(tmp_path / "whole", sent))
    halves = capture(tmp_path / "1", sent[:70], first), capture(tmp_path / "2", sent[70:], second)
    found = decoded(b"".join(half.read_bytes() for half in halves), folder=tmp_path)
    assert np.array_equal(found.samples, whole.samples)
    assert found.losses == ""


def test_a_joined_capture_that_cannot_be_read_is_stated(tmp_path):
    data = capture(tmp_path / "call", packets("PCMU", 2)).read_bytes()
    found = decoded(data + data[:14], folder=tmp_path)
    assert found.seconds == pytest.approx(2)
    assert "14 bytes" in found.losses


@pytest.mark.parametrize("writer", [dpkt.pcap.Writer, dpkt.pcapng.Writer])
def test_a_capture_after_a_wav_is_not_played_as_its_samples(tmp_path, writer):
    call = capture(tmp_path / "call", packets("PCMU", 2, seed=1), writer).read_bytes()
    found = decoded(file_bytes(tmp_path, "wav", 2) + call, folder=tmp_path)
    assert (found.seconds, time_of(found, 1)) == pytest.approx((4, 2), abs=0.01)
