"""What is left out or suspected, as the commands and the report show it."""

import csv
import shutil

import numpy as np
import pytest
from scipy import signal

import forensic_gui
from forensic_gui.features.phonetics.tracks import find_tracks
from forensic_gui.features.populations import corpus
from forensic_gui.methods.speech import Speech
from forensic_gui.options.tracking import Tracking
from tests.interference import before, by_telephone, music, tone, under, whispered
from tests.pdfs import text_of
from tests.sounds import read, write


@pytest.fixture
def call(voices, tmp_path):
    """Key presses from 0 to 1.7 s, speech from 2 to 12 s, and then its first 4 s again."""
    speech = read(voices[0])
    return write(tmp_path / "call.wav", before(np.resize(speech, 140_000), tone("key presses", 2)))


@pytest.fixture
def call_case(run, call, voices, tmp_path):
    run("case", "new", case := tmp_path / "case")
    run("case", "add", case, call, "--questioned")
    run("case", "add", case, voices[1], "--suspect", "A")
    return case


def quality(run, case):
    return run("compare", case, "--json").json["recordings"][0]["quality"]


def test_info_lists_what_is_left_out_with_its_times(run, call, voices):
    found = run("info", call, "--json").json
    tones, repeat = found["detections"]
    assert (tones["kind"], repeat["kind"]) == ("tones", "repeat")
    assert [tones["start_s"], tones["end_s"]] == pytest.approx([0, 1.7], abs=0.1)
    assert [repeat["start_s"], repeat["end_s"]] == pytest.approx([12, 16], abs=0.6)
    assert found["net_speech_s"] == pytest.approx(
        forensic_gui.info(voices[0])["net_speech_s"], abs=0.3
    )
    assert "tones at 0.00 s–1.7" in run("info", call).out


def test_an_overruling_is_logged_used_reported_and_can_be_taken_back(run, call_case, tmp_path):
    at_first = quality(run, call_case)
    run("case", "edit", call_case, "call.wav", "--overrule", "repeat", "--within", 12, 14)
    overruled = quality(run, call_case)
    assert 1 < overruled["net_speech_s"] - at_first["net_speech_s"] <= 2
    assert [(d["kind"], d["overruled"]) for d in overruled["detections"]] == [
        ("tones", False),
        ("repeat", True),
        ("repeat", False),
    ]
    assert "listened, and overruled repeated audio at 12." in run("case", "log", call_case).out
    run("report", call_case, "--out", tmp_path / "report.pdf")
    report = text_of(tmp_path / "report.pdf")
    assert "Overruled repeated audio at 12." in report
    assert "Left out tones at 0.00 s" in report
    run("verify", call_case)
    run("case", "edit", call_case, "call.wav", "--restore", "repeat")
    assert quality(run, call_case) == at_first


def test_what_was_not_detected_cannot_be_overruled(run, call_case):
    refused = run("case", "edit", call_case, "call.wav", "--overrule", "music", status=2)
    assert "nothing marked as music" in refused.err


def test_the_second_voice_is_shown_where_it_speaks(shared, tmp_path):
    man, woman = (read(min((shared / "speech" / "known" / s).iterdir())) for s in ("M174", "F1462"))
    talk = np.concatenate([man[:150_000], woman[:80_000], man[150_000:300_000]])
    found = forensic_gui.info(write(tmp_path / "talk.wav", talk))["detections"]
    assert {own["kind"] for own in found} == {"second-voice"}
    spans_s = np.array([(own["start_s"], own["end_s"]) for own in found])
    assert max(spans_s, key=np.ptp) == pytest.approx([15, 23], abs=1)
    assert np.ptp(spans_s, axis=1).sum() < 11


def test_key_presses_in_two_calls_do_not_put_the_wrong_caller_first(shared):
    folder = shared / "faults" / "tones"
    suspects = [folder / "other.wav", folder / "true.wav"]
    true, other = forensic_gui.rank(folder / "questioned.wav", suspects, method="gmm-ubm")[
        "ranking"
    ]
    assert true["suspect"].endswith("true.wav")
    assert other["scores"]["gmm-ubm"] < 0


def test_a_populations_recordings_lose_their_tones_too(call):
    assert Speech(corpus.load(call)).spoken()[0] > 170


def rows_by_name(questioned, suspects):
    rows = forensic_gui.rank(questioned, suspects, method="neural")["ranking"]
    return {row["suspect"].rpartition("/")[2]: row for row in rows}


def test_music_under_speech_marks_the_methods_that_it_fools(golden, model, tmp_path):
    with_music = write(tmp_path / "music.wav", under(read(golden[2]), music("band", 10), 12))
    rows = rows_by_name(golden[0], [with_music, golden[1]])
    assert set(rows["music.wav"]["unreliable_methods"]) == {
        "lpc-lr",
        "lpc-cepstral",
        "gmm",
        "gmm-ubm",
    }
    assert "gmm-ubm" not in rows[golden[1].name]["unreliable_methods"]


def test_score_warns_of_music_under_speech(run, voices, tmp_path):
    (folder := tmp_path / "calls").mkdir()
    write(folder / "music.wav", under(read(voices[0]), music("band", 10), 12))
    shutil.copy(voices[1], folder)
    said = run("score", "--questioned", folder, "--known", folder, "--out", tmp_path / "s.csv").err
    assert said.count("music under its speech") == 1
    assert "music.wav seems to have music" in said


def test_calls_from_one_small_room_mark_the_built_in_method(shared, tmp_path):
    response = read(shared / "sounds" / "room-living.flac")
    first, second, third = map(read, sorted((shared / "speech" / "clean").glob("M*/*"))[:30:10])
    heard = signal.fftconvolve(first, response), signal.fftconvolve(second, response), third
    calls = [write(tmp_path / f"{n}.wav", by_telephone(x, "gsm")) for n, x in enumerate(heard)]
    rows = forensic_gui.rank(calls[0], calls[1:])["ranking"]
    marked = [row["suspect"] for row in rows if "gmm-ubm" in row["unreliable_methods"]]
    assert marked == [str(calls[1])]


@pytest.mark.parametrize("room", ["living", "basement"])
def test_a_room_on_both_sides_marks_the_built_in_method(shared, golden, model, tmp_path, room):
    response = read(shared / "sounds" / f"room-{room}.flac")
    questioned, innocent = (
        write(tmp_path / f"{n}.wav", signal.fftconvolve(read(golden[n]), response)) for n in (0, 2)
    )
    rows = rows_by_name(questioned, [innocent, golden[1]])
    assert "gmm-ubm" in rows["2.wav"]["unreliable_methods"]
    assert "neural" not in rows["2.wav"]["unreliable_methods"]
    assert "gmm-ubm" not in rows[golden[1].name]["unreliable_methods"]


def test_a_whisper_is_not_fit(golden, tmp_path):
    found = forensic_gui.info(write(tmp_path / "whisper.wav", whispered(read(golden[0]))))
    assert (found["verdict"], found["detections"][0]["kind"]) == ("unfit", "whisper")
    (voice,) = forensic_gui.phonetics(tmp_path / "whisper.wav")["voices"]
    assert voice["pitch_mean"]["hz"] is None
    assert "whisper" in voice["pitch_mean"]["distorted_by"]


@pytest.mark.parametrize(("name", "original_hz"), [("M652-129742", 94), ("Mskh-take", 100)])
def test_pitch_by_telephone_is_the_voices_and_not_a_formants(shared, name, original_hz):
    speech = Speech(corpus.load(shared / "faults" / "pitch" / f"{name}.amr"))
    assert find_tracks(speech, Tracking()).hz[:, 0].mean() == pytest.approx(original_hz, rel=0.1)


@pytest.mark.parametrize("header_hz", [8000, 32_000])
def test_a_header_with_the_wrong_rate_defeats_every_method(golden, model, tmp_path, header_hz):
    wrong = write(tmp_path / "wrong.wav", read(golden[0], 16_000), header_hz)
    (row,) = forensic_gui.rank(wrong, [golden[1]], method="neural")["ranking"]
    assert set(row["unreliable_methods"]) == set(row["scores"]) > {"neural"}
    assert "recorded at about 16,000 Hz" in " ".join(row["cautions"])


def test_phonetic_measures_say_that_the_rate_is_wrong_until_it_is_corrected(run, golden, tmp_path):
    wrong = write(tmp_path / "wrong.wav", read(golden[0], 16_000), 32_000)
    assert "a wrong sample rate distorts every measure" in run("phonetics", wrong).out
    (voice,) = forensic_gui.phonetics(wrong, sample_rate=16_000)["voices"]
    assert voice["pitch_mean"]["distorted_by"] is None


def test_score_gives_each_questioned_file_one_band(run, voices, tmp_path):
    questioned, known = tmp_path / "questioned", tmp_path / "known"
    for folder, paths in ((questioned, voices[:1]), (known, voices[1:3])):
        folder.mkdir()
        for path in paths:
            shutil.copy(path, folder)
    write(known / "narrow.wav", by_telephone(read(voices[3])))
    write(questioned / "call.wav", by_telephone(read(voices[0])))
    said = run(
        "score",
        "--questioned",
        questioned,
        "--known",
        known,
        "--method",
        "lpc-cepstral",
        "--out",
        tmp_path / "s.csv",
    )
    with (tmp_path / "s.csv").open() as file:
        unscored = [(r["questioned"], r["known"]) for r in csv.DictReader(file) if not r["score"]]
    assert unscored == [("questioned.flac", "narrow.wav")]
    assert "narrow.wav: its band (300–3400 Hz) is narrower" in said.err


def test_rank_says_which_recording_narrows_the_band(voices, telephone_voice):
    warnings = forensic_gui.rank(voices[0], [voices[1], telephone_voice])["warnings"]
    assert any(f"{telephone_voice.name} narrows the band" in text for text in warnings)
    assert "narrows" not in str(forensic_gui.rank(voices[0], voices[1:])["warnings"])


def test_a_corrected_rate_is_logged_moves_the_regions_and_restores_the_scores(
    run, golden, tmp_path
):
    samples = read(golden[0], 16_000)
    right, wrong = (write(tmp_path / f"{hz}.wav", samples, hz) for hz in (16_000, 32_000))
    (expected,) = run("rank", right, golden[1], "--json").json["ranking"]
    corrected = run("rank", wrong, golden[1], "--sample-rate", f"{wrong}=16000", "--json").json
    assert corrected["ranking"][0]["scores"] == expected["scores"]

    run("case", "new", case := tmp_path / "case")
    run("case", "add", case, wrong, "--questioned")
    run("case", "add", case, golden[1], "--suspect", "A")
    run("case", "edit", case, wrong.name, "--note", 1, 2)
    assert quality(run, case)["likely_rate_hz"] == 16_000
    run("case", "edit", case, wrong.name, "--sample-rate", 16_000)
    assert run("compare", case, "--json").json["ranking"][0]["scores"] == expected["scores"]
    (note,) = run("case", "show", case, "--json").json["recordings"][0]["regions"]
    assert (note["start_s"], note["end_s"]) == (2, 4)
    assert "from 32,000 Hz to 16,000 Hz" in run("case", "log", case).out
    run("report", case, "--out", tmp_path / "report.pdf")
    assert "to 16,000 Hz. The file states 32,000 Hz." in text_of(tmp_path / "report.pdf")
    run("verify", case)
    assert "already" in run("case", "edit", case, wrong.name, "--sample-rate", 16_000, status=2).err
    run("case", "edit", case, wrong.name, "--sample-rate", 32_000)
    assert quality(run, case)["verdict"] == "unfit"
