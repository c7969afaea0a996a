import numpy as np
import pytest

from forensic_gui.audio.player import Clip, Treatment, render
from forensic_gui.engine.listening import Passage, alternation, clips_of
from forensic_gui.engine.session import Session
from forensic_gui.features.capture.guided import load_script
from forensic_gui.options.capturing import Aids
from tests.sounds import located, noise, read, write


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
