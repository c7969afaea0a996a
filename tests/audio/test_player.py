import itertools
import threading
import time

import numpy as np
import pytest

from forensic_gui.audio.player import Clip, Treatment, following, render
from forensic_gui.engine.listening import Passage, alternation, clips_of
from forensic_gui.engine.session import Session
from forensic_gui.features.capture.guided import load_script
from forensic_gui.options.capturing import Aids
from tests.sounds import hum, located, noise, read, write


def rendered(clips, aids=Aids(), rate=10_000):
    return np.concatenate(list(render(clips, Treatment(aids), rate)))


def test_playback_reaches_the_output_from_its_first_sample_to_its_last(device, run, tmp_path):
    source = np.rint(noise(48_000) * 3000) / 32768
    with device.overhearing() as heard:
        run("play", write(tmp_path / "noise.wav", source, 48_000), "--selection", 0.25, 1)
    start, _ = located(source[12_000:], heard[0])
    assert np.array_equal(heard[0][start : start + 36_000], source[12_000:])
    assert not heard[0][:start].any()


def test_the_aids_change_level_band_and_length_but_not_pitch():
    t = np.arange(20_000) / 10_000
    clip = Clip(
        (0.1 * np.sin(2 * np.pi * np.outer([100, 1000], t))).sum(axis=0).astype(np.float32),
        10_000,
        0,
        2,
    )
    out = rendered([clip], Aids(gain_db=6, band_hz=(300, 3400), speed=0.5))
    assert np.flatnonzero(np.abs(out) > 0.02)[-1] == pytest.approx(40_000, rel=0.03)
    spectrum = np.abs(np.fft.rfft(out[10_000:20_000])) / 5000
    assert (spectrum.argmax(), spectrum[90:110].max() < 0.005) == (pytest.approx(1000, abs=3), True)
    assert out[10_000:20_000].std() == pytest.approx(0.2 / np.sqrt(2), rel=0.05)


def heard_with_a_change(clips, before, after):
    """All blocks, with the change asked for at the tenth. The device's pace is a short sleep."""
    blocks = []
    for at_s, block in following(clips, lambda: before if len(blocks) < 10 else after, 10_000):
        blocks.append((at_s, block))
        time.sleep(0.002)
    return [at_s for at_s, _ in blocks], np.concatenate([block for _, block in blocks])


def test_a_change_is_heard_from_where_playback_is_with_no_sample_lost_or_repeated():
    source = (0.1 * noise(90_000)).astype(np.float32)
    clips = [Clip(source, 10_000, 0, 0.13, pause_s=0.1), Clip(source, 10_000, 1, 9)]
    times_s, heard = heard_with_a_change(clips, Treatment(), Treatment(Aids(gain_db=-20)))
    assert times_s == pytest.approx(0.02 * np.arange(len(times_s)))
    gains = heard[2400:-100] / source[10_100:-100]
    assert (gains[-1], np.diff(gains).max() < 1e-6) == (pytest.approx(0.1), True)
    assert np.abs(np.diff(gains)).max() < 0.01


def test_a_loop_that_is_switched_off_ends_its_round():
    clips = [Clip(np.ones(1500, np.float32) / 2, 10_000, 0, 0.15)]
    heard = heard_with_a_change(clips, Treatment(Aids(loop=True)), Treatment(Aids(loop=False)))[1]
    assert (len(heard) % 1500, len(heard) >= 3000) == (0, True)


def test_the_cursor_follows_a_change_of_speed():
    clips = [Clip(np.zeros(60_000, np.float32), 10_000, 0, 6)]
    times_s = heard_with_a_change(clips, Treatment(), Treatment(Aids(speed=0.5)))[0]
    steps_s = np.diff(times_s)
    assert (steps_s[0], steps_s[-1]) == pytest.approx((0.02, 0.01))
    assert times_s[-1] == pytest.approx(6, abs=0.15)


def test_a_fault_in_rendering_reaches_the_caller_and_no_thread_is_left():
    def lost(_):
        raise OSError("The share is gone.")

    clips = [Clip(np.zeros(90_000, np.float32), 10_000, 0, 9)]
    with pytest.raises(OSError, match="share"):
        next(following(clips, lambda: Treatment(samples_of=lost), 10_000))
    blocks = following(clips, Treatment, 10_000)
    assert len(list(itertools.islice(blocks, 2))) == 2
    blocks.close()
    for thread in threading.enumerate():
        if thread.name == "rendering":
            thread.join()


def test_play_uses_the_stored_chain_unless_the_original_is_asked_for(device, run, case, tmp_path):
    file = write(tmp_path / "hum.wav", 0.05 * hum(40_000, 50) + 1e-4 * noise(40_000))
    run("case", "add", case, file, "--questioned")
    run("case", "chain", case, "hum.wav", "--hum", "auto")
    with device.overhearing() as processed:
        told = run("play", "hum.wav", "--case", case, "--selection", 1, 1.5).err
    with device.overhearing() as original:
        assert not run("play", "hum.wav", "--case", case, "--selection", 1, 1.5, "--original").err
    assert "listening chain" in told
    assert np.linalg.norm(original[0]) == pytest.approx(0.05 * 24_000**0.5, rel=0.02)
    assert np.linalg.norm(processed[0]) < np.linalg.norm(original[0]) / 100


def test_only_the_included_audio_or_the_segments_can_be_played(run, case, voices):
    run("case", "edit", case, "same.flac", "--exclude", 2, 9)
    with Session.open(case) as session:
        recording = session.contents.recordings[1]
        included, segments = (
            clips_of(session.speech_store, session.contents, Passage(recording, (1, 10), part))
            for part in ("included", "segments")
        )
    expected = np.delete(read(voices[1]), np.s_[20_000:90_000])[10_000:]
    assert np.corrcoef(rendered(included), expected)[0, 1] > 0.999
    assert len(segments) > 5
    assert all(1 <= c.start_s < c.end_s <= 2 or 9 <= c.start_s < c.end_s <= 10 for c in segments)


def test_alternation_matches_loudness(run, case, voices, tmp_path):
    run(
        "case",
        "add",
        case,
        write(tmp_path / "faint.wav", read(voices[1]) / 50),
        "--suspect",
        "Faint",
    )
    with Session.open(case) as session:
        first, *_, last = session.contents.recordings
        clips = alternation(
            session.speech_store,
            session.contents,
            (Passage(first, tag="q"), Passage(last, tag="s")),
        )
    assert "".join(clip.tag for clip in clips) == "qs" * 4
    levels = [rendered([clip for clip in clips if clip.tag == tag]).std() for tag in "qs"]
    assert 20 * np.log10(levels[0] / levels[1]) == pytest.approx(0, abs=1.5)


def test_the_shipped_prompts_have_the_papers_tasks():
    script = load_script()
    words = {prompt.task: script.text(prompt).split() for prompt in script.prompts}
    assert len(words["Isolated digits"]) == 24
    assert len(words["Digit strings 1"] + words["Digit strings 2"]) == 100
    assert words["Text, fast rate"] == words["Text, slow rate"] == words["Text, normal rate"]
    assert 170 <= len(words["Text, normal rate"]) <= 190
