import numpy as np
import pytest
from scipy import signal

import forensic_gui
from tests.sounds import encode, noise, read, write


@pytest.fixture(scope="module")
def quiet_sources(shared):
    """Chosen by their quietest tenth of a second, which is not how the product measures."""
    sources = []
    for path in sorted((shared / "speech" / "clean").glob("*/*")):
        speech = read(path, 16_000)
        if (
            speech[: len(speech) // 1600 * 1600].reshape(-1, 1600).std(axis=1).min()
            < speech.std() / 300
        ):
            sources.append(speech)
        if len(sources) == 5:
            return sources
    return pytest.fail("too few quiet sources")


@pytest.mark.parametrize("snr_db", [5, 10, 20, 30])
@pytest.mark.parametrize("slope", [0, 0.5])
def test_snr_is_within_3_db_of_the_truth(quiet_sources, tmp_path, snr_db, slope):
    for speech in quiet_sources:
        noisy = speech + noise(len(speech), slope) * speech.std() * 10 ** (-snr_db / 20)
        found = forensic_gui.info(write(tmp_path / "noisy.wav", noisy, 16_000))
        assert found["snr_db"] == pytest.approx(snr_db, abs=3)


@pytest.mark.parametrize("start", [np.full(16_000, 1e-3), np.linspace(0, 1, 32_000) ** 2])
def test_a_quiet_start_does_not_hide_the_noise(quiet_sources, tmp_path, start):
    speech = np.pad(quiet_sources[0], (len(start), 0))
    noisy = speech + noise(len(speech)) * quiet_sources[0].std() * 10 ** (-5 / 20)
    noisy[: len(start)] *= start
    assert forensic_gui.info(write(tmp_path / "a.wav", noisy, 16_000))["snr_db"] == pytest.approx(
        5, abs=3
    )


def test_sound_below_65_hz_is_not_noise(voices, tmp_path):
    speech = read(voices[0])
    shaking = speech + 0.3 + speech.std() * np.sin(2 * np.pi * 8 * np.arange(len(speech)) / 10_000)
    found = forensic_gui.info(write(tmp_path / "shaking.wav", shaking))
    assert found["snr_db"] == pytest.approx(forensic_gui.info(voices[0])["snr_db"], abs=1.5)


def test_pauses_are_not_net_speech(voices, tmp_path):
    speech = read(voices[0])
    padded = np.pad(speech, 200_000) + noise(500_000) * speech.std() / 100
    found = forensic_gui.info(write(tmp_path / "padded.wav", padded))
    assert 6 < found["net_speech_s"] < 10
    assert (found["verdict"], found["clipped_share"]) == ("limited", 0)


def test_clipping_is_counted(voices, tmp_path):
    clipped = np.clip(8 * read(voices[0]), -0.7, 0.7)
    clipped[[500, 9000]] = 0.99, -0.99
    found = forensic_gui.info(write(tmp_path / "clipped.wav", clipped))
    (row,) = forensic_gui.rank(tmp_path / "clipped.wav", [voices[1]])["ranking"]
    assert row["unreliable"]
    assert "differ in clipping" in " ".join(row["cautions"])
    assert found["clipped_share"] == pytest.approx(np.mean(np.abs(clipped) > 0.6999), rel=0.05)
    assert any("clipped" in reason for reason in found["reasons"])


def test_bandwidth_comes_from_the_signal_and_not_the_header(voices, tmp_path):
    upsampled = signal.resample(read(voices[0], 8000), 480_000)
    found = forensic_gui.info(write(tmp_path / "48k.wav", upsampled, 48_000, "PCM_16"))
    assert found["bandwidth_hz"] == pytest.approx(3900, abs=200)


def test_a_trimmed_mp3_of_the_questioned_recording_is_flagged(golden, tmp_path):
    copy = encode(
        tmp_path / "copy.mp3", read(golden[0], 22_050)[30_000:], 22_050, "libmp3lame", 32_000
    )
    rows = forensic_gui.rank(golden[0], [copy, golden[0], golden[1]])["ranking"]
    flagged = {row["suspect"] for row in rows if "share audio" in " ".join(row["cautions"])}
    assert flagged == {str(copy), str(golden[0])}


def test_a_compilation_of_a_suspects_own_recording_is_flagged(shared, tmp_path):
    source = shared / "speech" / "known" / "M1272" / "135031.ogg"
    turns = [read(source)[start : start + 35_000] for start in (301_234, 52_345, 183_456)]
    (row,) = forensic_gui.rank(write(tmp_path / "turns.wav", np.concatenate(turns)), [source])[
        "ranking"
    ]
    assert "share audio" in row["cautions"][0]


def test_one_recording_under_two_suspects_is_pointed_out(voices, tmp_path):
    copy = encode(tmp_path / "copy.mp3", read(voices[2], 16_000), 16_000, "libmp3lame", 64_000)
    assert "filed under both" in " ".join(
        forensic_gui.rank(voices[0], [*voices[1:], copy])["warnings"]
    )


def test_a_difference_in_noise_is_pointed_out(golden, tmp_path):
    speech = read(golden[1])
    noisy = write(tmp_path / "noisy.wav", speech + noise(len(speech)) * speech.std() / 3)
    (row,) = forensic_gui.rank(golden[0], [noisy])["ranking"]
    assert row["unreliable"]
    assert "differ in noise" in row["cautions"][0]
