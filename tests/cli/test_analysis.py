import csv
import json
import shutil
import subprocess

import numpy as np
import pytest

import forensic_gui
from tests.sounds import COMMAND, DEMO, not_voices, read, write


@pytest.fixture
def expected(shared):
    return json.loads((shared / "golden" / "expected.json").read_text())


def distances(outcome):
    return {row["suspect"]: row["distances"] for row in outcome.json["ranking"]}


def test_the_paper_to_the_letter_gives_the_golden_segments(run, golden, expected):
    for path in golden:
        found = run("segments", path, "--all-sounds", "--json").json
        assert found["segments"] == expected["segments"][path.name]
        assert found["frames"] == expected["frames"][path.name]
        from_api = forensic_gui.find_segments(read(path), 10_000, all_sounds=True)
        assert [list(segment) for segment in from_api] == found["segments"]


def test_the_paper_to_the_letter_gives_the_golden_distances(run, golden, expected):
    found = distances(run("rank", *golden, "--all-sounds", "--method", "lpc-lr", "--json"))
    assert list(found) == [str(path) for path in golden[1:]]
    for path in golden[1:]:
        wanted = expected["distance_from_questioned"][path.name]
        assert found[str(path)] == pytest.approx(wanted, rel=1e-7)


def test_the_thresholds_reach_the_segments(run, golden):
    def lengths(*options):
        return np.diff(run("segments", golden[0], "--json", *options).json["segments"])

    assert lengths("--threshold", 0.15).sum() > 1.3 * lengths().sum()
    assert lengths("--min-length-ms", 50).min() == pytest.approx(0.05)
    assert "Threshold must be" in run("segments", golden[0], "--threshold", -1, status=2).err


def test_neither_the_order_of_suspects_nor_the_cache_changes_a_result(run, voices):
    first = run("rank", *voices, "--json").json["ranking"]
    assert run("rank", voices[0], *voices[:0:-1], "--json").json["ranking"] == first
    run("cache", "--clear")
    assert forensic_gui.rank(voices[0], voices[1:])["ranking"] == first
    assert len({row["frames_used"] for row in first}) == 1


@pytest.mark.parametrize("rate", [16_000, 44_100, 96_000])
def test_any_sample_rate_gives_the_same_distance(run, golden, tmp_path, rate):
    resampled = write(tmp_path / "q.wav", read(golden[0], rate), rate)
    found, plain = (distances(run("rank", q, golden[1], "--json")) for q in (resampled, golden[0]))
    assert found[str(golden[1])] == pytest.approx(plain[str(golden[1])], rel=0.08)


@pytest.mark.parametrize(
    "spoil",
    [lambda x: np.clip(x, -0.3 * x.max(), 0.3 * x.max()), lambda x: x * 1e-4, lambda x: x + 0.4],
)
def test_clipped_quiet_and_shifted_speech_still_ranks(run, golden, tmp_path, spoil):
    spoiled = write(tmp_path / "q.wav", spoil(read(golden[0])))
    assert next(iter(distances(run("rank", spoiled, *golden[1:], "--json")))) == str(golden[1])


@pytest.fixture
def bad_files(voices, tmp_path):
    speech = read(voices[0])
    (tmp_path / "empty.wav").touch()
    (tmp_path / "text.wav").write_text("not audio " * 50)
    return {
        tmp_path / "absent.wav": "No such file",
        tmp_path / "empty.wav": "empty",
        tmp_path / "text.wav": "unreadable",
        write(tmp_path / "click.wav", speech[5000:5100]): "too short",
        write(tmp_path / "word.wav", speech[5000:10_000]): "too little speech",
        write(tmp_path / "zeros.wav", 0 * speech): "silence",
        write(tmp_path / "nan.wav", np.where(np.arange(len(speech)) == 500, np.nan, speech)): "NaN",
        write(tmp_path / "tone.wav", not_voices(5)["dial tone"]): "tones",
    }


@pytest.mark.parametrize("options", [(), ("--all-sounds",)])
def test_a_bad_questioned_file_gets_its_name_its_cause_and_no_distance(
    run, voices, bad_files, options
):
    for path, cause in bad_files.items():
        outcome = run("rank", path, voices[1], "--json", *options, status=2)
        assert (outcome.out, outcome.err.count("\n")) == ("", 1)
        assert path.name in outcome.err
        assert cause in outcome.err.replace(path.name, "")


def test_bad_suspects_change_nothing_for_the_others(run, voices, bad_files):
    outcome = run("rank", voices[0], *bad_files, *voices[1:], "--json")
    assert outcome.json["ranking"] == run("rank", *voices, "--json").json["ranking"]
    assert {row["suspect"] for row in outcome.json["refused"]} == set(map(str, bad_files))
    assert all(path.name in outcome.err for path in bad_files)
    run("rank", voices[0], *bad_files, status=2)


def test_a_folder_is_one_person_and_a_folder_of_folders_is_refused(run, voices, tmp_path):
    person = tmp_path / "people" / "one"
    person.mkdir(parents=True)
    for path in voices[1:3]:
        shutil.copy(path, person)
    (person / "notes.txt").write_text("interviewed twice")
    apart = run("rank", *voices[:3], "--json").json["ranking"]
    outcome = run("rank", voices[0], person, "--json")
    assert outcome.json["ranking"][0]["frames"] == sum(row["frames"] for row in apart)
    assert outcome.json["warnings"] == []
    assert "different people" in run("rank", voices[0], person.parent, status=2).err


def test_a_telephone_recording_narrows_the_band_and_marks_the_distances(run, golden, shared):
    call = shared / "speech" / "telephone" / "M174" / "50561.wav"
    found = run("rank", call, *golden[1:], "--json").json
    assert found["band_hz"] == [300, 3400]
    assert all(row["unreliable"] for row in found["ranking"])
    assert "different channels" in found["warnings"][0]


def test_a_refused_telephone_suspect_does_not_narrow_the_band(
    run, voices, telephone_voice, tmp_path
):
    call = read(telephone_voice)
    found = run("rank", *voices, write(tmp_path / "brief.wav", call[:7000]), "--json").json
    assert (found["band_hz"], len(found["refused"])) == ([0, 5000], 1)


def test_one_short_suspect_is_said_to_limit_the_rest(run, voices, tmp_path):
    short = write(tmp_path / "short.wav", read(voices[2])[:40_000])
    warnings = run("rank", voices[0], voices[1], voices[3], short, "--json").json["warnings"]
    assert any("short.wav has only" in text and "limits everyone" in text for text in warnings)


def test_score_gives_every_pair_what_rank_gives_it(run, voices, tmp_path):
    for side, name, path in (("q", "a/1.flac", 0), ("k", "a/1.flac", 1), ("k", "b/1.flac", 2)):
        (tmp_path / side / name).parent.mkdir(parents=True)
        shutil.copy(voices[path], tmp_path / side / name)
    write(tmp_path / "k" / "silent.wav", np.zeros(20_000))
    out = tmp_path / "scores.csv"
    outcome = run(
        "score",
        "--questioned",
        tmp_path / "q",
        "--known",
        tmp_path / "k",
        "--out",
        out,
        "--method",
        "lpc-lr",
    )
    header, *rows = csv.reader(out.open())
    assert header == ["questioned", "known", "score", "log10_lr", "log10_lr_raw", "status"]
    assert [row[:2] for row in rows] == [
        ["a/1.flac", k] for k in ("a/1.flac", "b/1.flac", "silent.wav")
    ]
    for row, path in zip(rows[:2], voices[1:3], strict=True):
        alone = distances(run("rank", voices[0], path, "--json"))[str(path)]
        assert float(row[2]) == pytest.approx(-alone["lpc-lr"])
    assert rows[2][2:] == ["", "", "", ""]
    assert "silent.wav" in outcome.err


def test_an_export_never_replaces_a_recording(run, voices, tmp_path):
    disguised = shutil.copy(voices[0], tmp_path / "evidence.csv")
    assert "never overwritten" in run("segments", disguised, "--out", disguised, status=2).err
    assert disguised.read_bytes() == voices[0].read_bytes()


def test_the_demo_is_small_says_it_is_synthetic_and_is_analysed_like_any_input(run):
    assert sum(path.stat().st_size for path in DEMO) < 3_000_000
    printed = subprocess.run([*COMMAND, "demo"], capture_output=True, text=True, check=True).stdout
    assert "synthetic" in printed
    assert "not an identification" in printed
    first = run("rank", *DEMO, "--json").json["ranking"][0]
    assert first["suspect"].endswith("suspect-c.flac")
    assert f"{first['distances']['lpc-lr']:.3f}" in printed


def test_help_loads_no_analysis():
    loaded = subprocess.run(
        [COMMAND[0], "-X", "importtime", *COMMAND[1:], "--help"], capture_output=True, text=True
    )
    assert "rank" in loaded.stdout
    assert "numpy" not in loaded.stderr


@pytest.mark.parametrize(
    ("samples", "rate", "cause"),
    [
        (np.zeros((9000, 2)), 8000, "one channel"),
        (np.full(9000, np.nan), 8000, "NaN"),
        (np.zeros(9), 0, "sample rate"),
    ],
)
def test_the_api_refuses_what_it_would_have_to_guess(samples, rate, cause):
    with pytest.raises(forensic_gui.Refusal, match=cause):
        forensic_gui.find_segments(samples, rate)


@pytest.mark.parametrize("length", [0, 1, 249, 250, 300, 20_000])
@pytest.mark.parametrize("all_sounds", [False, True])
def test_silence_of_any_length_has_no_segments(length, all_sounds):
    assert forensic_gui.find_segments(np.zeros(length), 10_000, all_sounds=all_sounds) == []
