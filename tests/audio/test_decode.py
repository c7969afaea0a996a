import csv
import socket
import struct
from fractions import Fraction

import av
import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import signal

import forensic_gui
from forensic_gui import Refusal
from forensic_gui.audio import decode
from forensic_gui.options.reading import Reading
from tests.sounds import encode, located, noise, read, write

CODECS = {
    "mp3": ("libmp3lame", 16_000, 32_000),
    "m4a": ("aac", 16_000, 32_000),
    "aac": ("aac", 16_000, 32_000),
    "opus": ("libopus", 48_000, 96_000),
    "webm": ("libopus", 48_000, 16_000),
    "flac": ("flac", 16_000, None),
    "wma": ("wmav2", 16_000, 32_000),
    "amr": ("libopencore_amrnb", 8000, 12_200),
}


def encoded(voices, folder, kind):
    codec, rate, bit_rate = CODECS[kind]
    speech = np.concatenate([read(path, rate) for path in voices[:2]])
    return encode(folder / f"speech.{kind}", speech, rate, codec, bit_rate)


def test_every_listed_format_opens_as_listed(run, shared):
    for row in csv.DictReader((shared / "formats" / "expected.csv").open()):
        path = shared / "formats" / row["file"]
        if row["sample_rate"] == "refuse":
            assert row["file"] in run("info", path, status=2).err
            continue
        found = run("info", path, "--json").json
        assert (found["sample_rate"], found["channels"]) == (
            int(row["sample_rate"]),
            int(row["channels"]),
        )
        assert found["duration_s"] == pytest.approx(float(row["duration_s"]), abs=0.1), row["file"]
        assert bool(found["losses"]) == ("early-eof" in row["file"]), row["file"]


@pytest.mark.parametrize("kind", CODECS)
@pytest.mark.parametrize("name", ["įrašas 录音 تسجيل.raw", "a:b%d.wav"])
def test_content_decides_and_names_do_not(voices, tmp_path, kind, name):
    found = forensic_gui.info(encoded(voices, tmp_path, kind).rename(tmp_path / name))
    assert found["duration_s"] == pytest.approx(20, abs=0.15)
    assert (found["losses"], found["problem"]) == ([], None)


@pytest.mark.parametrize("kind", CODECS)
@pytest.mark.parametrize("junk", [bytes, np.random.default_rng(0).bytes], ids=["zeros", "noise"])
def test_damage_leaves_a_gap_and_later_speech_keeps_its_time(voices, tmp_path, kind, junk):
    path = encoded(voices, tmp_path, kind)
    whole, rate = forensic_gui.read_audio(path)
    data = path.read_bytes()
    start, length = len(data) // 3, len(data) // 20
    path.write_bytes(data[:start] + junk(length) + data[start + length :])
    damaged, _ = forensic_gui.read_audio(path)
    late = damaged[16 * rate : 18 * rate]
    position_s = np.argmax(signal.correlate(whole, late, "valid")) / rate
    assert position_s == pytest.approx(16, abs=0.1)
    found = forensic_gui.info(path)
    assert "missing or damaged" in found["losses"][0]
    assert 4 < found["gaps_s"][0][0] < 8


@pytest.mark.parametrize("kind", ["wav", "aiff", "au", "nist", "w64", "rf64", "flac", "ogg", "mp3"])
def test_a_truncated_file_gives_what_is_there_and_says_so(voices, tmp_path, kind):
    path = tmp_path / f"cut.{kind}"
    soundfile.write(path, read(voices[0], 16_000), 16_000)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    found = forensic_gui.info(path)
    assert 6 < found["duration_s"] < 8
    assert "truncated" in found["losses"][-1]


@settings(max_examples=120)
@given(kind=st.sampled_from([*CODECS, "wav"]), seed=st.integers(0, 10**6))
def test_corrupted_files_are_read_or_refused(tmp_path, kind, seed):
    original, rng = tmp_path / f"original.{kind}", np.random.default_rng(seed)
    if not original.exists():
        codec, rate, bit_rate = CODECS.get(kind, ("pcm_s16le", 8000, None))
        encode(original, 0.1 * noise(rate), rate, codec, bit_rate)
    data = np.frombuffer(original.read_bytes(), np.uint8).copy()
    data[rng.integers(0, rng.choice([60, 400, len(data)]), 6)] = rng.integers(0, 256, 6)
    (path := tmp_path / "corrupt").write_bytes(
        data[: rng.choice([len(data), rng.integers(len(data))])]
    )
    try:
        outcome = forensic_gui.info(path)["name"]
    except Refusal as refusal:
        outcome = str(refusal)
    assert "corrupt" in outcome


def test_playlists_reach_neither_files_nor_the_network(voices, tmp_path):
    write(tmp_path / "secret.wav", read(voices[0]))
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        playlist = "#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:9,\n{}\n#EXT-X-ENDLIST\n"
        texts = {
            "a.m3u8": playlist.format(tmp_path / "secret.wav"),
            "b.m3u8": playlist.format(f"http://127.0.0.1:{server.getsockname()[1]}/a.mp3"),
            "c.ffconcat": "ffconcat version 1.0\nfile secret.wav\n",
        }
        for name, text in texts.items():
            (tmp_path / name).write_text(text)
            with pytest.raises(Refusal, match="unreadable"):
                forensic_gui.info(tmp_path / name)
        with pytest.raises(BlockingIOError):
            server.accept()


def wav_header(channels, rate):
    layout = struct.pack("<IHHIIHH", 16, 1, channels, rate, rate * channels * 2, channels * 2, 16)
    return (
        b"RIFF\xff\xff\xff\x7fWAVEfmt " + layout + b"data" + struct.pack("<I", 8000) + bytes(8000)
    )


@pytest.mark.parametrize(
    ("channels", "rate", "cause"),
    [(33, 8000, "33 channels"), (1, 768_000, "768,000 Hz"), (1, 1, "1 Hz")],
)
def test_a_header_past_the_limits_is_refused(tmp_path, channels, rate, cause):
    (tmp_path / "lie.wav").write_bytes(wav_header(channels, rate))
    with pytest.raises(Refusal, match=cause):
        forensic_gui.info(tmp_path / "lie.wav")


def test_a_header_that_claims_days_is_refused(tmp_path):
    path = write(tmp_path / "lie.flac", 0.1 * noise(8000), 8000, "PCM_16")
    data = bytearray(path.read_bytes())
    data[21] |= 0x0F  # the top bits of STREAMINFO's sample count
    path.write_bytes(data)
    with pytest.raises(Refusal, match="24 hours"):
        forensic_gui.info(path)


def test_a_header_that_claims_too_little_does_not_lift_the_limit(tmp_path, monkeypatch):
    path = write(tmp_path / "lie.flac", 0.1 * noise(80_000), 8000, "PCM_16")
    data = bytearray(path.read_bytes())
    data[22:26] = (8000).to_bytes(4)
    path.write_bytes(data)
    monkeypatch.setattr("forensic_gui.options.reading.MAX_DURATION_S", 5)
    with decode.open_audio(path, Reading()) as stream, pytest.raises(Refusal, match="limit"):
        list(stream.blocks)


@pytest.mark.parametrize(
    ("encoding", "subtype"), [("s16le", "PCM_16"), ("mulaw", "ULAW"), ("alaw", "ALAW")]
)
def test_headerless_audio_opens_once_it_is_described(run, voices, tmp_path, encoding, subtype):
    speech = read(voices[0], 8000)
    soundfile.write(tmp_path / "call.raw", speech, 8000, subtype)
    assert "headerless" in run("segments", tmp_path / "call.raw", status=2).err
    described = run("segments", tmp_path / "call.raw", "--raw", f"{encoding}:8000", "--json").json
    assert (
        described
        == run("segments", write(tmp_path / "call.wav", speech, 8000, subtype), "--json").json
    )


def test_one_of_several_sound_tracks_must_be_chosen(run, voices, tmp_path):
    path = encode(tmp_path / "two.mkv", read(voices[0], 16_000), 16_000, "flac", tracks=2)
    assert "sound track from 1 to 2" in run("info", path, status=2).err
    assert run("info", path, "--track", 2, "--json").json["duration_s"] == pytest.approx(10)


def test_eight_channels_keep_their_order(tmp_path):
    channels = np.stack([0.1 * noise(8000, seed=n) for n in range(8)])
    path = encode(tmp_path / "eight.flac", channels, 8000, "flac")
    assert forensic_gui.read_audio(path, channel=7)[0] == pytest.approx(channels[6], abs=1e-4)


@pytest.mark.parametrize("kind", ["mp4", "mkv"])
def test_a_videos_sound_keeps_its_place_against_the_picture(voices, tmp_path, kind):
    speech, path = read(voices[0], 16_000), tmp_path / f"video.{kind}"
    with av.open(path, "w") as output:
        video = output.add_stream("mpeg4", rate=1, width=32, height=32)
        sound = output.add_stream("aac", rate=16_000, layout="mono")
        for second in range(15):
            picture = av.VideoFrame.from_ndarray(np.zeros((32, 32, 3), np.uint8))
            picture.pts = second
            output.mux(video.encode(picture))
        frame = av.AudioFrame.from_ndarray(speech[None], "fltp", "mono")
        frame.rate, frame.pts, frame.time_base = 16_000, 80_000, Fraction(1, 16_000)
        output.mux(video.encode(None) + sound.encode(frame) + sound.encode(None))
    start, _ = located(speech[:50_000], forensic_gui.read_audio(path)[0])
    assert start / 16_000 == pytest.approx(5, abs=0.1)
