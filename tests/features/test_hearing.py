"""The listening chain does what it says, and no analysis notices it."""

import hashlib
import json
import shutil

import av
import numpy as np
import pytest
import soundfile
from scipy import signal

import forensic_gui
from forensic_gui import Refusal
from forensic_gui.case.edits import Owner
from forensic_gui.engine.intake import Arrival
from forensic_gui.engine.listening import audible
from forensic_gui.engine.session import Session
from forensic_gui.features.hearing.processing import enhanced, found_hum
from forensic_gui.options.chain import Chain
from tests.pdfs import text_of
from tests.sounds import hum, noise, read, write

RATE = 16_000
EVERY_STEP = ["--hum", "auto", "--noise-db", 30, "--eq", 125, -18, "--eq", 2000, 18]
EVERY_STEP += ["--levelling-db", 30]


@pytest.fixture
def opened(tmp_path):
    """Gives samples as a recording that can be played."""
    with Session.unsaved() as session:

        def open_samples(samples, rate=RATE):
            path = write(tmp_path / f"{len(session.contents.recordings)}.wav", samples, rate)
            session.add_all([Arrival(path, Owner("questioned"), path.name)])
            return audible(session.speech_store, session.contents, session.contents.recordings[-1])

        yield open_samples


@pytest.fixture
def speech(voices):
    samples = read(voices[0], RATE)
    return 0.03 * samples / samples.std()


@pytest.fixture
def own_case(small_case, tmp_path):
    return shutil.copytree(small_case, tmp_path / "case")


def db(samples, reference):
    return 10 * np.log10(np.mean(samples**2) / np.mean(reference**2))


def phrases(seconds):
    """Noise that sounds in the first 0.7 s of every second, and where it does."""
    sounding = np.arange(seconds * RATE) % RATE < 0.7 * RATE
    return noise(len(sounding), seed=5) * sounding, sounding


@pytest.mark.parametrize(
    ("hz", "drift_hz", "harmonics"),
    [(50, 0, range(1, 21)), (60, 0, range(1, 21)), (49.9, 0.05, range(7, 61))],
)
def test_hum_as_loud_as_real_speech_falls_by_25_db(opened, golden, hz, drift_hz, harmonics):
    """All that differs from the clean speech counts as hum, so damage to it does too."""
    clean = read(golden[0], RATE)
    buzz = clean.std() * hum(len(clean), hz, drift_hz, RATE, harmonics)
    recording = opened(clean + buzz)
    assert db(enhanced(recording, Chain("auto"))[:] - clean, buzz) < -25
    found = found_hum(recording, "auto")
    assert found.frequency_hz == pytest.approx(hz, abs=0.01 + drift_hz)
    assert found.level_db == pytest.approx(0, abs=2)


def test_without_hum_nothing_is_removed(opened, speech):
    recording = opened(source := speech + 0.001 * noise(len(speech)))
    assert found_hum(recording, "auto") is None
    assert db(enhanced(recording, Chain("auto"))[:] - source, source) < -40


def test_a_gap_stays_silent_and_the_hum_beside_it_is_removed(opened, speech):
    outside = np.abs(np.arange(len(speech)) - 5 * RATE) > 0.6 * RATE
    buzz = 0.03 * hum(len(speech), 50, rate=RATE) * outside
    heard = enhanced(opened(speech * outside + buzz), Chain("50"))[:]
    assert np.abs(heard[~outside]).max() < 1e-6
    assert db(heard - speech * outside, buzz) < -25


def test_noise_falls_by_the_chosen_amount_where_it_changes_too_and_the_speech_stays(opened):
    voice, sounding = phrases(30)
    hiss = noise(len(voice), 0.5) * np.where(np.arange(len(voice)) < 15 * RATE, 0.001, 0.005)
    heard = enhanced(opened(0.05 * voice + hiss), Chain(noise_db=12))[:]
    time_s = np.arange(len(voice)) / RATE
    for part in (time_s < 9, time_s > 21):
        pauses = part & (np.abs(time_s % 1 - 0.85) < 0.07)
        assert db(heard[pauses], hiss[pauses]) == pytest.approx(-12, abs=1.5)
    assert db(heard[sounding], 0.05 * voice[sounding]) == pytest.approx(0, abs=0.5)


def test_the_equaliser_has_its_gains_and_keeps_the_loudness(opened):
    source = 0.02 * phrases(8)[0]
    heard = enhanced(opened(source), Chain().with_gains({250: -12, 2000: 9}))[:]
    hz, before = signal.welch(source, RATE, nperseg=2048)
    gains_db = 10 * np.log10(signal.welch(heard, RATE, nperseg=2048)[1] / before)
    low, flat, high = np.interp([250, 700, 2000], hz, gains_db)
    assert (low - flat, high - flat) == (pytest.approx(-12, abs=2), pytest.approx(9, abs=0.5))
    assert db(heard, source) == pytest.approx(0, abs=1.5)


def test_levelling_brings_a_far_voice_nearer_but_raises_no_long_pause(opened):
    voice = phrases(16)[0] * np.repeat([0.1, 0.005, 0, 0.1], 4 * RATE)
    source = voice + 1e-4 * noise(len(voice))
    heard = enhanced(opened(source), Chain(levelling_db=20))[:]
    near, far, pause = (np.s_[(4 * n + 1) * RATE : (4 * n + 3) * RATE] for n in range(3))
    assert db(heard[near], heard[far]) == pytest.approx(26 - 20, abs=1.5)
    assert db(heard[pause], source[pause]) < 1


@pytest.mark.parametrize("length", [40, 3000, 30_000])
@pytest.mark.parametrize("level", [0, 0.3])
def test_silence_scraps_and_loud_sound_pass_every_step_without_clipping(opened, length, level):
    source = np.clip(level * noise(length), -1, 1)
    heard = enhanced(opened(source, 8000), Chain("auto", 6, (18, 0, 0, 0, -18, 0, 0), 30))[:]
    assert (len(heard), np.abs(heard).max() < 1, heard.any()) == (length, True, level > 0)


def test_a_copy_of_a_selection_is_that_part_of_the_whole_and_is_logged(run, own_case, tmp_path):
    chain = forensic_gui.set_listening_chain(own_case, 2, hum="auto", equaliser_db={500: 6})
    assert run("case", "chain", own_case, 2, "--noise-db", 9, "--json").json == chain | {
        "noise_db": 9
    }
    recipe = forensic_gui.write_listening_copy(own_case, 2, whole := tmp_path / "whole.wav")
    run("case", "listening-copy", own_case, 2, "--out", tmp_path / "p.wav", "--selection", 3.2, 5)
    assert np.array_equal(read(tmp_path / "p.wav"), read(whole)[32_000:50_000])
    assert recipe == json.loads((tmp_path / "whole.recipe.json").read_text("utf-8"))
    assert recipe["copy_sha256"] == hashlib.sha256(whole.read_bytes()).hexdigest()
    assert (own_case / "originals" / recipe["original_sha256"]).exists()
    log = run("case", "log", own_case).out
    assert log.count("Exported a listening copy, not for analysis") == 2
    assert "Not for analysis" in soundfile.SoundFile(whole).comment


def test_bad_settings_and_taken_names_are_refused(run, own_case, tmp_path):
    copy = ["case", "listening-copy", own_case, 2, "--out"]
    assert "no listening chain" in run(*copy, tmp_path / "c.wav", status=2).err
    for bad in (["--eq", 300, 3], ["--eq", 500, 19], ["--noise-db", "nan"], ["--hum", 55]):
        run("case", "chain", own_case, 2, *bad, status=2)
    assert run("case", "chain", own_case, 2).out.endswith(": none\n")
    run("case", "chain", own_case, 2, "--hum", 50)
    assert ".wav" in run(*copy, tmp_path / "c.mp3", status=2).err
    assert "must lie" in run(*copy, tmp_path / "c.wav", "--selection", 9, 10, status=2).err
    (recipe := tmp_path / "c.recipe.json").write_text("mine")
    assert "c.recipe.json exists" in run(*copy, tmp_path / "c.wav", status=2).err
    with pytest.raises(Refusal, match="force=True"):
        forensic_gui.write_listening_copy(own_case, 2, tmp_path / "c.wav")
    assert (recipe.read_text(), (tmp_path / "c.wav").exists()) == ("mine", False)
    run(*copy, tmp_path / "c.wav", "--force")
    evidence = shutil.copyfile(next((own_case / "originals").iterdir()), tmp_path / "e.wav")
    assert "never overwritten" in run(*copy, evidence, "--force", status=2).err


def test_a_copy_that_comes_back_as_evidence_is_unfit_also_once_converted(run, own_case, tmp_path):
    run("case", "chain", own_case, 2, "--noise-db", 6)
    run("case", "listening-copy", own_case, 2, "--out", copy := tmp_path / "copy.wav")
    with av.open(copy) as source, av.open(flac := tmp_path / "copy.flac", "w") as target:
        target.metadata.update(source.metadata)
        stream = target.add_stream("flac", rate=10_000, layout="mono")
        for frame in (*source.decode(), None):
            target.mux(stream.encode(frame))
    for path in (copy, flac):
        found = forensic_gui.info(path)
        assert (found["verdict"], "listening copy" in found["reasons"][0]) == ("unfit", True)
    run("case", "add", own_case, copy, "--suspect", "Copy")
    assert "Copy: same audio on both sides, unfit recording" in run("compare", own_case).out


def test_no_setting_changes_a_score_a_fingerprint_or_a_likelihood_ratio(run, own_case, population):
    case = own_case

    def computed_afresh():
        shutil.rmtree(case / "cache")
        return run("compare", case, "--json").json

    def stored():
        return run("case", "results", case, "--json").json

    before = run("compare", case, "--population", population, "--json").json
    assert before["ranking"][0]["log10_lr"] is not None
    results, recordings = stored(), run("case", "show", case, "--json").json["recordings"]
    for recording in recordings:
        run("case", "chain", case, recording["id"], *EVERY_STEP)
    assert computed_afresh() == before
    assert stored() == results  # a result that differed in anything would have been added
    run("report", case, "--out", pdf := case.parent / "report.pdf")
    text = text_of(pdf)
    assert text.count("Listening aid") == len(recordings)
    assert "had been seen" not in text


def test_a_chain_is_undone_and_takes_no_id_from_what_is_added_later(run, own_case, voices):
    run("case", "chain", own_case, 2, "--hum", 60)
    assert "removed the listening chain" in run("case", "chain", own_case, 2, "--reset").out
    run("case", "undo", own_case)
    run("case", "add", own_case, voices[3], "--suspect", "Later")
    recordings = run("case", "show", own_case, "--json").json["recordings"]
    assert [(r["id"], r["listening_chain"]["hum"]) for r in recordings] == [
        (2, "60"),
        (4, "off"),
        (6, "off"),
        (8, "off"),
    ]
