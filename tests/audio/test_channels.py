import numpy as np
import pytest

import forensic_gui
from tests.sounds import encode, read, write


@pytest.mark.parametrize(
    ("left", "right", "used"), [(1, 1, 1), (1, 0.3, 1), (0.02, -1, 2), (0, 1, 2)]
)
def test_one_signal_at_two_gains_needs_no_choice(voices, tmp_path, left, right, used):
    path = write(tmp_path / "two.wav", np.outer(read(voices[0]), [left, right]), subtype="PCM_16")
    assert forensic_gui.info(path)["channel"] == used


@pytest.mark.parametrize(
    ("name", "codec"),
    [("a.mp3", "libmp3lame"), ("a.m4a", "aac"), ("a.opus", "libopus"), ("a.wma", "wmav2")],
)
def test_codec_noise_needs_no_choice(voices, tmp_path, name, codec):
    stereo = np.outer([1, 0.6], read(voices[0], 48_000))
    assert forensic_gui.info(encode(tmp_path / name, stereo, 48_000, codec, 48_000))["channel"] == 1


@pytest.mark.parametrize("mix", [[[1, 0], [0, 1]], [[1, 0.5], [0.5, 1]], [[1, 0], [0, 0.01]]])
def test_two_speakers_are_never_mixed(run, voices, tmp_path, mix):
    speakers = np.column_stack([read(voices[0]), read(voices[3])])
    path = write(tmp_path / "call.wav", speakers @ np.array(mix))
    assert "Choose a channel" in run("rank", path, voices[1], status=2).err


def test_a_few_words_on_one_channel_of_a_long_file_are_noticed(voices, tmp_path):
    stereo = np.outer(np.tile(read(voices[0]), 12), [1, 1])
    stereo[500_000:515_000, 1] = read(voices[3])[10_000:25_000]
    assert forensic_gui.info(write(tmp_path / "call.wav", stereo))["channel"] is None


def test_a_channel_can_be_chosen_for_all_files_or_for_one(run, voices, tmp_path):
    path = write(tmp_path / "call.wav", np.column_stack([read(voices[3]), read(voices[0])]))
    expected = run("rank", *voices[:3], "--json").json["ranking"]
    for choice in ("2", f"{path}=2"):
        assert (
            run("rank", path, *voices[1:3], "--channel", choice, "--json").json["ranking"]
            == expected
        )
    assert "no channel 3" in run("segments", path, "--channel", 3, status=2).err
    assert "no channel 2" in run("segments", voices[0], "--channel", 2, status=2).err
