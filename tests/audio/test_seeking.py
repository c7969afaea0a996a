"""What is played from any position is what decoding the whole file has there."""

import av
import numpy as np
import pytest
import soxr

from forensic_gui.audio import library
from forensic_gui.case.edits import Owner
from forensic_gui.engine.intake import Arrival
from forensic_gui.engine.listening import audible
from forensic_gui.engine.session import Session
from forensic_gui.options.reading import RawFormat, Reading
from tests.audio.reading import decoded, file_bytes, id3, melody
from tests.sounds import noise, write

# Decibels by which the difference lies below the sound. An AAC decoder makes up some noise of its
# own. A shift of one sample would leave less than 20 dB.
AGREEMENT_DB = {"aac": 25, "m4a": 25}
SOUGHT = ["wav", "wav-ima", "aiff", "flac", "mp3", "mp2", "aac", "m4a"]


def played(path, monkeypatch, reading=Reading(), channel=1, *, sought=True):
    """Read backwards, in odd pieces, once the file is imported. None may decode it all again."""
    with Session.unsaved() as session:
        session.add_all([Arrival(path, Owner("questioned"), "file", reading, channel)])
        if sought:
            monkeypatch.delattr(library, "read_audio")
        sound = audible(session.speech_store, session.contents, session.contents.recordings[0])
        pieces = [sound[start : start + 9973] for start in range(0, len(sound), 9973)[::-1]]
    return np.concatenate(pieces[::-1]), sound.rate_hz


def assert_same(samples, expected, least_db=70):
    assert len(samples) == len(expected)
    assert np.sum((samples - expected) ** 2) <= np.sum(expected**2) * 10 ** (-least_db / 10)


def saved(folder, data):
    (path := folder / "evidence").write_bytes(data)
    return path


@pytest.mark.parametrize("kind", SOUGHT)
def test_joined_files_with_a_tag_between_them(tmp_path, monkeypatch, kind):
    first, second = (file_bytes(tmp_path, kind, 3.3, seed=seed) for seed in (0, 1))
    whole = decoded(path := saved(tmp_path, first + id3() + second))
    samples, rate = played(path, monkeypatch)
    assert rate == whole.rate
    assert_same(samples, whole.samples[0], AGREEMENT_DB.get(kind, 70))


@pytest.mark.parametrize("kind", ["flac", "mp3", "aac", "m4a"])
def test_what_follows_damage_keeps_its_time(tmp_path, monkeypatch, kind):
    data = bytearray(file_bytes(tmp_path, kind, 8))
    data[len(data) // 4 : len(data) // 3] = b"\xff" * (len(data) // 3 - len(data) // 4)
    whole = decoded(path := saved(tmp_path, data))
    assert whole.gaps
    assert_same(played(path, monkeypatch)[0], whole.samples[0], AGREEMENT_DB.get(kind, 70))


@pytest.mark.parametrize("kind", ["wav", "flac", "mp3"])
def test_changes_of_rate_and_channels(tmp_path, monkeypatch, kind):
    shapes = [(16_000, 1), (48_000, 2), (24_000, 1)]
    files = [file_bytes(tmp_path, kind, 2.5, rate, n, ch) for n, (rate, ch) in enumerate(shapes)]
    whole = decoded(path := saved(tmp_path, b"".join(files)))
    assert_same(played(path, monkeypatch, channel=2)[0], whole.samples[1])


@pytest.mark.parametrize("name", ["rate-changes.mp3", "mono-to-stereo.mp3", "tag-inside.mp3"])
def test_changes_within_one_stream(shared, monkeypatch, name):
    whole = decoded(path := shared / "faults" / "audio" / name)
    assert_same(played(path, monkeypatch)[0], whole.samples[0], 25)


def test_amr_of_both_bands(shared, monkeypatch):
    wide = decoded(path := shared / "formats" / "sample_wb_with_silence_frames.amr")
    with monkeypatch.context() as patch:
        assert_same(played(path, patch)[0], wide.samples[0], 35)
    narrow = decoded(path := shared / "formats" / "speech_with_dtx.amr")
    samples, rate = played(path, monkeypatch)
    assert_same(samples, soxr.resample(narrow.samples[0], narrow.rate, rate))


def test_the_examiners_reading_holds(tmp_path, monkeypatch):
    source = np.rint(noise(90_000) * 3000)
    path = saved(tmp_path, source.astype(">i2").tobytes())
    reading = Reading(RawFormat("s16be", 16_000), rate_hz=22_050)
    samples, rate = played(path, monkeypatch, reading)
    assert (rate, np.array_equal(samples, source / 32768)) == (22_050, True)


def test_a_rate_above_48_khz_is_lowered(tmp_path, monkeypatch):
    source = melody(2.5, 88_200)
    samples, rate = played(write(tmp_path / "high.wav", source, 88_200), monkeypatch)
    assert rate == 48_000
    assert_same(samples, soxr.resample(source, 88_200, 48_000))


@pytest.mark.parametrize("kind", ["opus", "ts"])
def test_other_formats_are_decoded_whole(tmp_path, monkeypatch, kind):
    whole = decoded(path := saved(tmp_path, file_bytes(tmp_path, kind, 3)))
    assert np.array_equal(played(path, monkeypatch, sought=False)[0], whole.samples[0])


def test_a_packet_that_does_not_decode_alone_is_not_played_as_silence(tmp_path, monkeypatch):
    whole = decoded(path := saved(tmp_path, file_bytes(tmp_path, "mp3", 3)))
    packet = av.Packet
    monkeypatch.setattr(av, "Packet", lambda data: packet(data[:3]))
    assert np.array_equal(played(path, monkeypatch, sought=False)[0], whole.samples[0])
