"""Every byte of a file is read as audio, is metadata, or is a stated loss."""

import itertools
import struct
import time
from fractions import Fraction

import av
import numpy as np
import pytest
import soundfile

import forensic_gui
from forensic_gui import Refusal
from forensic_gui.options.reading import RawFormat, Reading, UnknownFormat
from tests.audio.reading import (
    ID3V1,
    KINDS,
    SNDFILE,
    ape_tag,
    decoded,
    file_bytes,
    id3,
    melody,
    time_of,
)
from tests.sounds import encode

NOISE = np.random.default_rng(3).bytes(20_000)
REPORTED = {
    "rate-changes.aac": (15, "from 16 to 32 kHz"),
    "first-header-differs.aac": (20, None),
    "stale-size-gsm.wav": (40, "header says less"),
    "stale-size-g722.wav": (30, "header says less"),
    "stale-size-mulaw.wav": (12, "header says less"),
    "chained.ogg": (15, None),
    "rate-changes.mp3": (15, "from 44.1 to 48 kHz"),
    "mono-to-stereo.mp3": (15, "from 1 to 2 channels"),
    "mono-to-stereo.opus": (15, "from 1 to 2 channels"),
    "tag-inside.mp3": (15, None),
    "tags-inside.aac": (15, None),
    "late-timestamps.mkv": (30, None),
    "clock-drift.mkv": (30, None),
    "tag-first.wav": (15, None),
    "large-chunk.wav": (12, None),
    "edit-list-hides.m4a": (3, "holds 12.1 s"),
    "voice-note-silk.amr": (15, None),
    "rtp.pcap": (15, None),
    "raw.g729": (15, None),
    "raw.g722": (15, None),
    "raw.vox": (15, None),
}


@pytest.mark.parametrize("name", REPORTED)
def test_reported_files_give_all_of_their_speech(run, shared, name):
    duration_s, note = REPORTED[name]
    raw = {"raw.g729": "g729", "raw.g722": "g722:16000", "raw.vox": "vox:8000"}.get(name)
    options = ["--raw", raw] if raw else []
    found = run("info", shared / "faults" / "audio" / name, "--json", *options).json
    assert found["duration_s"] == pytest.approx(duration_s, abs=0.13)
    assert found["gaps_s"] == []
    assert [note in loss for loss in found["losses"]] == ([True] if note else [])
    assert found["net_speech_s"] > 0.5 * duration_s


@pytest.mark.parametrize("kind", KINDS)
def test_joined_files_of_one_kind_are_all_read(tmp_path, kind):
    files = [file_bytes(tmp_path, kind, 2, seed=seed) for seed in range(3)]
    found = decoded(b"".join(files), folder=tmp_path)
    assert found.seconds == pytest.approx(6, abs=0.4)
    assert [time_of(found, seed) for seed in range(3)] == pytest.approx([0, 2, 4], abs=0.35)
    assert found.gaps == []
    assert not found.losses or (kind.startswith("ts") and "clock jumps" in found.losses)


MIXED = ["wav", "mp3", "vorbis", "aac", "amr", "m4a", "mp2", "webm", "aiff", "silk", "flac", "au"]
MIXED_PAIRS = [*itertools.pairwise(MIXED), *itertools.pairwise(MIXED[::-1])]
MIXED_PAIRS += [("wav", "ts"), ("ts", "wav"), ("wav", "ac3"), ("mp3", "ac3"), ("ts", "ts-mp2")]
MIXED_PAIRS += [("wavpack", "wav"), ("mp3", "wavpack")]


@pytest.mark.parametrize("kinds", MIXED_PAIRS)
def test_joined_files_of_different_kinds_are_all_read(tmp_path, kinds):
    files = [file_bytes(tmp_path, kind, 2, seed=seed) for seed, kind in enumerate(kinds)]
    found = decoded(b"".join(files), folder=tmp_path)
    assert [time_of(found, seed) for seed in range(2)] == pytest.approx([0, 2], abs=0.25)
    assert "the audio changes from" in found.losses
    assert (found.gaps, "could not" in found.losses) == ([], False)


@pytest.mark.parametrize("kind", ["wav", "mp3", "mp2", "aac", "vorbis", "flac", "m4a", "ts"])
def test_several_changes_of_rate_and_channels_are_followed(tmp_path, kind):
    shapes = [(22_050, 1), (16_000, 2), (48_000, 1), (22_050, 2)]
    files = [file_bytes(tmp_path, kind, 2, rate, n, ch) for n, (rate, ch) in enumerate(shapes)]
    found = decoded(b"".join(files), folder=tmp_path)
    assert (found.rate, len(found.samples), found.gaps) == (48_000, 2, [])
    assert found.losses.count("the audio changes") == 3
    assert [time_of(found, n) for n in range(4)] == pytest.approx([0, 2, 4, 6], abs=0.35)
    # Two channels stay apart, and a single one stands for both.
    right = [time_of(found, seed, channel=1) for seed in (0, 51, 2, 53)]
    assert right == pytest.approx([0, 2, 4, 6], abs=0.35)


def test_a_channel_that_starts_later_can_be_chosen_and_exported(run, tmp_path):
    path = tmp_path / "call.wav"
    path.write_bytes(file_bytes(tmp_path, "wav", 2) + file_bytes(tmp_path, "wav", 2, 32_000, 1, 2))
    samples, rate = forensic_gui.read_audio(path, channel=2)
    assert len(samples) / rate == pytest.approx(4)
    assert forensic_gui.info(path)["only_signal"] is None


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("tag", [id3(), ID3V1, ape_tag()], ids=["id3v2", "id3v1", "ape"])
def test_tags_before_and_after_change_nothing(tmp_path, kind, tag):
    data = file_bytes(tmp_path, kind, 2)
    plain, tagged = (decoded(d, folder=tmp_path) for d in (data, id3() + data + tag))
    assert np.array_equal(plain.samples, tagged.samples)
    assert tagged.losses == ""


def packet_starts(path):
    with av.open(path) as container:
        return [packet.pos for packet in container.demux() if packet.size]


@pytest.mark.parametrize("kind", ["mp3", "mp2", "aac", "amr"])
def test_tags_between_frames_change_nothing(tmp_path, kind):
    data = file_bytes(tmp_path, kind, 4)
    cuts = [0, *packet_starts(tmp_path / "made")[10:50:10], len(data)]
    tags = [id3(size=30_000), ID3V1, ape_tag(), ape_tag(with_header=False), b""]
    pieces = (data[a:b] + tag for (a, b), tag in zip(itertools.pairwise(cuts), tags, strict=True))
    tagged = decoded(b"".join(pieces), folder=tmp_path)
    assert np.array_equal(tagged.samples, decoded(data, folder=tmp_path).samples)
    assert tagged.losses == ""


@pytest.mark.parametrize("kind", [*SNDFILE][:-1])
def test_a_header_that_was_not_updated_is_overruled_and_noted(tmp_path, kind):
    short, whole = (file_bytes(tmp_path, kind, seconds) for seconds in (2, 6))
    # The audio starts where the files last differ before running together.
    same = np.frombuffer(short[:4200], np.uint8) == np.frombuffer(whole[:4200], np.uint8)
    header = np.flatnonzero(~same[: 4200 if kind == "caf" else 200])[-1] + 1
    found = decoded(short[:header] + whole[header:], folder=tmp_path)
    assert np.array_equal(found.samples, decoded(whole, folder=tmp_path).samples)
    assert "header says less than the file holds: 2.0" in found.losses


@pytest.mark.parametrize("declared", [0, 1000, 0xFFFF_FFFF])
@pytest.mark.parametrize("trailer", [b"", b"LIST\x04\0\0\0INFO", id3(), ID3V1])
def test_metadata_after_undeclared_audio_is_not_played(tmp_path, declared, trailer):
    data = bytearray(file_bytes(tmp_path, "wav", 2))
    data[40:44] = struct.pack("<I", declared)
    found = decoded(bytes(data) + trailer, folder=tmp_path)
    assert found.seconds == 2
    assert ("header says less" in found.losses) == (declared < 0xFFFF_FFFF)


def test_a_stale_length_in_an_avi_loses_nothing(tmp_path):
    data = file_bytes(tmp_path, "avi", 4)
    assert decoded(data[:4] + struct.pack("<I", 20_000) + data[8:], folder=tmp_path).seconds == 4


def test_a_second_chunk_of_audio_is_read(tmp_path):
    first, second = (file_bytes(tmp_path, "wav", 2, seed=seed) for seed in range(2))
    found = decoded(first + second[36:], folder=tmp_path)
    assert (time_of(found, 1), found.losses) == (pytest.approx(2), "")


@pytest.mark.parametrize("kind", ["mp3", "aac", "amr"])
def test_a_last_frame_that_is_cut_short_is_stated(tmp_path, kind):
    found = decoded(file_bytes(tmp_path, kind, 2)[:-3], folder=tmp_path)
    assert "of a truncated last frame" in found.losses


def test_audio_past_what_a_header_can_count_is_read_without_a_join(tmp_path, monkeypatch):
    monkeypatch.setattr("forensic_gui.audio.formats.chunks._LARGEST_DATA_BYTES", 10_001)
    whole = file_bytes(tmp_path, "wav", 2)
    found = decoded(whole[:40] + struct.pack("<I", 3200) + whole[44:], folder=tmp_path)
    assert np.array_equal(found.samples, decoded(whole, folder=tmp_path).samples)
    assert ("0.10 s against 2.00 s" in found.losses, found.remarks) == (True, "")


@pytest.mark.parametrize("kind", [k for k in KINDS if k not in ("wav-gsm", "wav-ima", "wav-ms")])
def test_foreign_bytes_at_the_end_are_stated_and_not_played(tmp_path, kind):
    data = file_bytes(tmp_path, kind, 2, 8000 if kind in SNDFILE else 16_000)
    found = decoded(data + NOISE, folder=tmp_path)
    assert found.seconds == pytest.approx(decoded(data, folder=tmp_path).seconds, abs=0.3)
    assert "could not be read" in found.losses


@pytest.mark.parametrize("kind", ["wav", "mp3", "aac", "amr", "vorbis", "m4a"])
def test_foreign_bytes_at_the_start_are_stated(tmp_path, kind):
    found = decoded(NOISE[:5000] + file_bytes(tmp_path, kind, 2), folder=tmp_path)
    assert time_of(found, 0) == pytest.approx(0, abs=0.1)
    assert "5,000 bytes at the start could not be read" in found.losses


@pytest.mark.parametrize("kind", ["wav", "mp3", "aac", "amr", "vorbis", "flac", "webm"])
def test_a_file_that_was_cut_short_does_not_swallow_the_next(tmp_path, kind):
    first = file_bytes(tmp_path, kind, 8)
    data = first[: len(first) * 3 // 4 + 1] + file_bytes(tmp_path, kind, 3, seed=1)
    found = decoded(data, folder=tmp_path)
    assert found.seconds - time_of(found, 1) == pytest.approx(3, abs=0.2)
    assert time_of(found, 0) == pytest.approx(0, abs=0.1)


def test_a_joined_file_that_cannot_be_opened_is_stated(tmp_path):
    lost_index = file_bytes(tmp_path, "m4a", 2).partition(b"moov")[0][:-4]
    found = decoded(file_bytes(tmp_path, "wav", 2) + lost_index, folder=tmp_path)
    assert found.seconds == 2
    assert "is left out, because it is an MP4 or M4A file that has lost its index" in found.losses


def test_amr_goes_on_after_a_change_of_bit_rate_on_a_bad_frame(tmp_path):
    first = file_bytes(tmp_path, "amr", 2)
    second = bytearray(file_bytes(tmp_path, "amr", 2, seed=1, bit_rate=7400)[6:])
    second[0] &= ~4
    found = decoded(first + bytes(second), folder=tmp_path)
    assert (time_of(found, 1), found.losses) == (pytest.approx(2, abs=0.05), "")


def stamped(path, stamp_s, lost=range(0)):
    """Twenty seconds in packets of 20 ms, each stamped with `stamp_s` of its true time."""
    pcm = (melody(20, 8000) * 32767).astype("<i2").reshape(-1, 160)
    with av.open(path, "w", format="matroska") as output:
        stream = output.add_stream("pcm_s16le", rate=8000, layout="mono")
        last = -1
        for number, samples in enumerate(pcm):
            packet = av.Packet(samples.tobytes())
            last = max(round(1000 * stamp_s(number / 50)), last + 1)
            packet.stream, packet.time_base = stream, Fraction(1, 1000)
            packet.pts = packet.dts = last
            if number not in lost:
                output.mux(packet)
    return path


def jitter(most_s):
    rng = np.random.default_rng(0)
    return lambda t: t + rng.uniform(0, most_s) * (t > 0)


CLOCKS = {
    "exact": lambda t: t,
    "fast": lambda t: t * 1.01,
    "slow": lambda t: t * 0.99,
    "short stall": lambda t: 3.2 if 3 < t < 3.2 else t,
    "long stall": lambda t: 11 if 3 < t < 11 else t,
    "slow recovery": lambda t: 4 + (t - 3) * 0.8 if 3 < t < 8 else t,
    "stall and drift": lambda t: 1.005 * (5 if 3 < t < 5 else t),
    "in bursts": lambda t: np.ceil(t * 4) / 4,
    "jitter": jitter(0.05),
    "heavy jitter": jitter(0.2),
}


@pytest.mark.parametrize("clock", CLOCKS)
def test_loose_timestamps_invent_no_gap_and_hide_no_loss(tmp_path, clock):
    found = decoded(stamped(tmp_path / "whole", CLOCKS[clock]))
    assert (found.seconds, found.losses) == (20, "")
    found = decoded(stamped(tmp_path / "lossy", CLOCKS[clock], lost=range(750, 775)))
    assert found.gaps == [pytest.approx((15, 15.5), abs=0.15)]


def test_one_lost_packet_is_found_under_a_drifting_clock(tmp_path):
    found = decoded(stamped(tmp_path / "lossy", CLOCKS["slow"], lost=[500]))
    assert found.gaps == [pytest.approx((10, 10.02), abs=0.003)]


@pytest.mark.parametrize(("shown_ms", "from_s"), [(2000, 0), (2000, 3)])
def test_what_an_edit_list_hides_is_noted_and_can_be_opened(run, tmp_path, shown_ms, from_s):
    data = bytearray(file_bytes(tmp_path, "m4a", 6))
    struct.pack_into(">II", data, data.index(b"elst") + 12, shown_ms, 1024 + 16_000 * from_s)
    (path := tmp_path / "trimmed.m4a").write_bytes(data)
    shown = run("info", path, "--json").json
    assert shown["duration_s"] == pytest.approx(2, abs=0.07)
    assert "players show 2.0 s, but the file holds 6.1 s" in shown["losses"][0]
    whole = run("info", path, "--json", "--ignore-edit-list").json
    assert (whole["duration_s"], whole["losses"]) == (pytest.approx(6, abs=0.1), [])


@pytest.mark.parametrize("bits", [2, 3, 4, 5])
@pytest.mark.parametrize("packing", ["g726", "g726le"])
def test_headerless_g726_is_decoded(tmp_path, bits, packing):
    path = encode(tmp_path / "raw", melody(2, 8000), 8000, packing, 8000 * bits, packing)
    found = decoded(path, Reading(RawFormat(f"{packing}-{8 * bits}", 8000)))
    assert (found.seconds, time_of(found, 0)) == pytest.approx((2, 0), abs=0.01)


def test_headerless_g723_and_vox_are_decoded(tmp_path):
    g723 = encode(tmp_path / "a", melody(2.1, 8000), 8000, "g723_1", 6300, "g723_1")
    soundfile.write(vox := tmp_path / "b", melody(2.1, 8000), 8000, "VOX_ADPCM", format="RAW")
    for path, encoding in ((g723, "g723"), (vox, "vox")):
        found = decoded(path, Reading(RawFormat(encoding, 8000)))
        assert (found.seconds, time_of(found, 0)) == pytest.approx((2.1, 0), abs=0.02)


def test_a_rate_that_an_encoding_cannot_have_is_refused(run, tmp_path):
    (path := tmp_path / "call").write_bytes(NOISE)
    assert "always has a rate of 16000" in run("info", path, "--raw", "g722:8000", status=2).err


@pytest.mark.parametrize("kind", ["flac", "wavpack", "tta"])
def test_a_lossless_frame_with_a_wrong_checksum_leaves_a_gap(tmp_path, kind):
    data = bytearray(file_bytes(tmp_path, kind, 6))
    expected = decoded(bytes(data), folder=tmp_path).samples
    data[len(data) // 2 + 500] ^= 0x01
    found = decoded(bytes(data), folder=tmp_path)
    ((start_s, end_s),) = found.gaps
    expected[:, round(start_s * found.rate) : round(end_s * found.rate)] = 0
    assert np.array_equal(found.samples, expected)


def test_damage_in_silk_leaves_a_gap(tmp_path):
    data = file_bytes(tmp_path, "silk", 6)
    start = len(data) // 3
    found = decoded(data[:start] + NOISE[:1000] + data[start + 1000 :], folder=tmp_path)
    assert time_of(found, 0, from_s=4.5) == pytest.approx(0, abs=0.1)
    assert found.gaps[0][0] == pytest.approx(2, abs=0.2)


@pytest.mark.parametrize(
    ("start", "named"),
    [
        (b"\x02dss", "DSS"),
        (b"\x03dss", "DSS"),
        (b"\x03ds2", "DS2"),
        (b"MS_VOICE", "Sony"),
        (b"PK\x03\x04", "ZIP"),
        (b"#!EVS_MC1.0\n", "EVS"),
        (b"\0\0\0\x10ftypM4A \0\0\0\0\0\0\0\0mdat", "lost its index"),
        (b"OggS\0\x02" + bytes(8), "Ogg header is damaged"),
        (b"Minutes of the meeting\n" * 99, "text"),
    ],
)
def test_a_known_format_is_named_and_not_taken_for_headerless(tmp_path, start, named):
    with pytest.raises(Refusal, match=named) as refusal:
        decoded(start + NOISE, folder=tmp_path)
    assert not isinstance(refusal.value, UnknownFormat)


GARBAGE = {
    "sync words": b"\xff\xfb\x90",
    "tags": b"ID3\3\0\0\0\0\0\0",
    "AMR headers": b"#!AMR\n",
    "Ogg pages": b"OggS\0\x02" + bytes(8),
    "WAV headers": b"RIFF\0\0\0\0WAVE",
    "boxes": b"\0\0\0\x08ftyp",
    "SILK headers": b"#!SILK_V3",
    "lyrics": b"LYRICSBEGIN",
    "old tags": b"TAG ",
}


@pytest.mark.parametrize("name", GARBAGE)
@pytest.mark.parametrize("kind", ["mp3", "amr", "wav"])
def test_garbage_takes_bounded_time_and_few_words(tmp_path, name, kind):
    data = file_bytes(tmp_path, kind, 2) + b"\x81" + GARBAGE[name] * (40_000 // len(GARBAGE[name]))
    started = time.process_time()
    found = decoded(data, folder=tmp_path)
    assert time.process_time() - started < 5
    assert time_of(found, 0) == pytest.approx(0, abs=0.1)
    assert len(found.losses) < 5000
