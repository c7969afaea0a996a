"""Entries for many recordings, and originals and a speaker's audio as files."""

import csv
import hashlib
from pathlib import Path

import numpy as np
import pytest
import soundfile
from hypothesis import given, strategies

import forensic_gui
from forensic_gui.base.file_names import distinct_names
from forensic_gui.case.edits import Owner
from forensic_gui.engine.intake import Arrival
from forensic_gui.engine.session import Session
from tests import synthetic


def entered(run, case, entry):
    return [r["entries"][entry] for r in run("case", "show", case, "--json").json["recordings"]]


def logged(run, case, action):
    log = run("case", "log", case, "--json").json["log"]
    return [entry for entry in log if entry["action"] == action]


def test_many_entries_are_one_step(run, case):
    run("case", "entries", case, "--all", "--language", "Welsh")
    run("case", "entries", case, "same.flac", "other_man.flac", "--date", "May", "--task", "read")
    assert entered(run, case, "date") == ["", "May", "May", ""]
    run("case", "undo", case)
    assert (entered(run, case, "task"), entered(run, case, "language")) == ([""] * 4, ["Welsh"] * 4)
    forensic_gui.set_entries(case, {"same.flac": {"exhibit": "K1"}, 8: {"exhibit": "K3"}})
    assert entered(run, case, "exhibit") == ["Q1", "K1", "", "K3"]
    assert "K3" in run("case", "entries", case).out
    run("case", "entries", case, "--language", "Manx", status=2)
    for bad in ({"same.flac": {"colour": "x"}}, {"absent": {}}, {"same.flac": {"date": 1}}, "x"):
        with pytest.raises(forensic_gui.Refusal):
            forensic_gui.set_entries(case, bad)


def test_a_table_of_entries_comes_back_as_it_went_and_faults_are_all_named(run, case, tmp_path):
    run("case", "assign", case, "same.flac", "--suspect", "Suspect D", "--region", 1, 3)
    run("case", "entries", case, "--all", "--custody", '=Sealed, "bag"\nŽ', "--source", " lab ")
    run("case", "entries", case, "--out", table := tmp_path / "entries.csv")
    assert run("case", "entries", case, "--from", table).out == ""
    table.write_text("File name;Speaker;Exhibit;Shelf\nsame.flac;suspect d;K9;4\n")
    assert "“Shelf”" in run("case", "entries", case, "--from", table).err
    table.write_text(
        "Recording,Exhibit\nother_man.flac,1\nsame.flac,2\nabsent,3\nother_man.flac,4\n"
        "other_woman.flac,5,6\n"
    )
    said = run("case", "entries", case, "--from", table, status=2).err
    assert [f"Line {line}" in said for line in range(2, 7)] == [False, True, True, True, True]
    assert entered(run, case, "exhibit") == ["Q1", "", "", "", "K9"]
    run("case", "entries", case, "--from", table, "--out", table, "--force", status=2)


def test_originals_keep_their_bytes_and_names_inside_the_folder(run, voices, tmp_path):
    names = ["../../Call.wav", "C:\\seized\\call.WAV", "nul.wav", "a\nb?\u202e.wav. "]
    with Session.create(case := tmp_path / "case") as session:
        owners = [Owner("suspect", "A"), Owner("suspect", "B")]
        session.add_all([Arrival(v, owners[0], n) for v, n in zip(voices, names, strict=True)])
        session.add_all([Arrival(voices[0], owners[1], names[0])])
    files = run("case", "originals", case, "--out", out := tmp_path / "out", "--json").json["files"]
    expected = ["Call.wav", "call (2).WAV", "_nul.wav", "a_b__.wav"]
    assert [Path(file["file"]) for file in files] == [out / name for name in expected]
    assert [(out / name).read_bytes() for name in expected] == [v.read_bytes() for v in voices]
    for voice, entry in zip(voices, logged(run, case, "export"), strict=True):
        assert hashlib.sha256(voice.read_bytes()).hexdigest() in entry["data"]


@given(strategies.lists(strategies.text("aA.é /\\:\0(2)", max_size=5)))
def test_any_names_become_distinct_plain_file_names(names):
    given_names = distinct_names([*names, *names, "é" * 300 + ".wav"])
    assert len({name.casefold() for name in given_names}) == 2 * len(names) + 1
    for name in given_names:
        assert not set(name) & set("/\\:\0")
        assert (name[0] != ".", name[-1] not in ". ", len(name.encode()) < 256) == (True,) * 3


def test_nothing_is_replaced_unasked_and_a_damaged_original_is_not_exported(
    run, case, voices, tmp_path
):
    (out := tmp_path / "out").mkdir()
    (taken := out / "other_woman.flac").write_text("Someone's work")
    assert "--force" in run("case", "originals", case, "--out", out, status=2).err
    with pytest.raises(forensic_gui.Refusal, match="force=True"):
        forensic_gui.export_originals(case, out)
    assert [path.read_text() for path in out.iterdir()] == ["Someone's work"]
    run("case", "originals", case, "--out", out, "--force")
    files = forensic_gui.export_originals(case, out)["files"]
    assert [file["written"] for file in files] == [False] * 4
    taken.write_bytes(voices[0].read_bytes())
    assert "evidence" in run("case", "originals", case, "--out", out, "--force", status=2).err
    assert "own files" in run("case", "originals", case, "--out", case / "originals", status=2).err

    (original := case / "originals" / files[1]["sha256"]).chmod(0o600)
    original.write_bytes(b"changed")
    said = run("case", "originals", case, "--out", other := tmp_path / "other", status=2).err
    assert "same.flac: its original no longer matches" in said
    assert {path.name for path in other.iterdir()} == {v.name for v in voices} - {"same.flac"}


def test_a_speakers_audio_is_the_files_own_samples(run, tmp_path):
    rate = 44_100
    voices = [synthetic.speech(v, 6, 1, rate) for v in (synthetic.MAN, synthetic.WOMAN)]
    soundfile.write(call := tmp_path / "call.wav", np.stack(voices, 1)[:-2], rate, "PCM_24")
    samples = soundfile.read(call, dtype="float32")[0][:, 1]
    run("case", "new", case := tmp_path / "case")
    run("case", "add", case, call, "--suspect", "A/B", "--channel", 2, "--exhibit", "K1")
    run("case", "edit", case, "call.wav", "--exclude", 0.5, 0.6, "--exclude", 0.7, 4)
    run("case", "audio", case, "a/b", "--out", out := tmp_path / "out")
    written, written_rate = soundfile.read(out / "call included.wav", dtype="float32")
    stretches = [(0, 22_050), (26_460, 30_870), (176_400, len(samples))]
    assert written_rate == rate
    assert np.array_equal(written, np.concatenate([samples[a:b] for a, b in stretches]))
    with (out / "A_B stretches.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert [(int(row["start_sample"]), int(row["end_sample"])) for row in rows] == stretches
    keys = "file_start_s", "start_s", "exhibit", "channel"
    assert [rows[2][key] for key in keys] == ["0.6", "4.0", "K1", "2"]
    assert len(logged(run, case, "export")) == 2
    with pytest.raises(forensic_gui.Refusal, match="force=True"):
        forensic_gui.export_speaker_audio(case, "call.wav", out)
    assert "“A/B”" in run("case", "audio", case, "C", "--out", out, status=2).err
    run("case", "edit", case, "call.wav", "--exclude", 0, 5.99995)
    assert "Nothing is included" in run("case", "audio", case, "A/B", "--out", out, status=2).err


def test_a_live_take_is_exported_at_full_quality(tmp_path):
    for name, rate in (("analysed.wav", 10_000), ("full.wav", 48_000)):
        soundfile.write(tmp_path / name, synthetic.speech(synthetic.MAN, 2, 1, rate), rate)
    take = Arrival(
        tmp_path / "analysed.wav",
        Owner("suspect", "A"),
        "Take.wav",
        full_quality=tmp_path / "full.wav",
    )
    with Session.create(case := tmp_path / "case") as session:
        session.add_all([take])
    forensic_gui.export_originals(case, out := tmp_path / "out")
    forensic_gui.export_speaker_audio(case, "A", out)
    assert (out / "Take (full quality).wav").read_bytes() == take.full_quality.read_bytes()
    exported, full = soundfile.read(out / "Take included.wav"), soundfile.read(take.full_quality)
    assert np.array_equal(exported[0], full[0])
