"""The population library, on the command line and in the API."""

import json
import shutil

import numpy as np
import pytest

import forensic_gui
from forensic_gui.base.errors import Refusal
from forensic_gui.case.population import ALL_SAME, FitStatement
from forensic_gui.features.likelihood.outlook import outlook
from forensic_gui.features.populations import library
from forensic_gui.features.populations.choosing import PopulationRequest, select
from forensic_gui.features.populations.edits import leave_out_control
from forensic_gui.features.populations.guessing import guess_labels
from forensic_gui.features.review.opening import open_case
from tests.corpora import stand_ins, write_controls
from tests.sounds import read, write


def problems(shown):
    return {problem["kind"]: problem["names"] for problem in shown["problems"]}


def labels(run, name="Lab"):
    files = run("population", "show", name, "--files", "--json").json["files"]
    return {file["file"]: file for file in files if not file["questioned"]}


def stored_population(case):
    with open_case(case)[0] as session:
        return session.contents.population


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("M01/english_read_s2.wav", ("M01", "M", "session 2", "english", "read")),
        ("female/anna/20240501-part3.wav", ("anna", "F", "2024-05-01", "", "")),
        ("Maria/May/interview.wav", ("Maria", "", "May", "", "interview")),
        ("ben/call_cut07.wav", ("ben", "", "call", "", "")),
        ("s01/s01_take1.wav", ("s01", "", "s01_take1", "", "")),
        ("ben/f_1.wav", ("ben", "", "f_1", "", "")),
        ("F07_ses01.wav", ("F07", "F", "session 1", "", "")),
    ],
)
def test_labels_are_guessed_from_names(name, expected):
    (guess,) = guess_labels([name])
    assert tuple(guess[c] for c in ("speaker", "sex", "session", "language", "style")) == expected


def test_all_problems_are_listed_at_once_and_the_corpus_is_not_touched(run, tmp_path):
    names = ["ann/1.wav", "ann/2.wav", "bo/1.wav", "bo/2.wav", "cy/1.wav", "di/1.wav", "x.wav"]
    folder = stand_ins(tmp_path / "corpus", names)
    shutil.copy(folder / "ann/1.wav", folder / "di/2.wav")
    (folder / "t.csv").write_text("speaker,sex\nann,F\nbo,M\ndi,F\n")
    before = {path: path.stat().st_mtime_ns for path in [folder, *folder.rglob("*")]}
    run("population", "add", "Lab", folder)
    run("population", "set", "lab", "--file", "bo/2.wav", "--as-speaker", "ann")
    assert before == {path: path.stat().st_mtime_ns for path in [folder, *folder.rglob("*")]}
    (folder / "di/1.wav").unlink()
    assert problems(run("population", "show", "Lab", "--json").json) == {
        "too_few": [],
        "both_sexes": ["ann"],
        "no_sex": ["cy"],
        "one_session": ["bo", "cy", "di"],
        "two_speakers": ["ann/1.wav", "di/2.wav"],
        "loose": ["x.wav"],
        "missing": ["di/1.wav"],
        "sessions_guessed": [],
    }
    assert "Both sexes are given for ann" in run("validate", "--population", "Lab", status=2).err


def test_labels_and_ticks_follow_files_that_are_moved_or_renamed(run, tmp_path):
    folder = stand_ins(tmp_path / "c", ["ann/1.wav", "ann/2.wav", "bo/1.wav", "bo/2.wav"])
    run("population", "add", "Lab", folder, "--tick-out", "bo")
    run("population", "set", "Lab", "--file", "ann/1.wav", "--session", "May", "--sex", "female")
    (folder / "bo").rename(folder / "speaker 2")
    (folder / "ann/2.wav").rename(folder / "ann/3.wav")
    (folder / "ann/1.wav").rename(folder / "ann/2.wav")
    stand_ins(folder, ["ann/4.wav", "speaker 2/5.wav"])
    now = labels(run)
    assert [(now[f"ann/{n}.wav"]["session"], now[f"ann/{n}.wav"]["sex"]) for n in (2, 3, 4)] == [
        ("May", "F"),
        ("3", "F"),
        ("4", "F"),
    ]
    chosen = select(PopulationRequest(entry="Lab"))
    assert {file.labels.speaker for file in chosen.known} == {"ann"}
    assert "speaker 2 ticked out" in chosen.words

    moved = folder.rename(tmp_path / "elsewhere")
    assert "No such file" in run("validate", "--population", "Lab", status=2).err
    run("population", "set", "Lab", "--forget-missing", status=2)
    run("population", "set", "Lab", "--folder", moved)
    assert labels(run) == now


def test_a_guess_counts_only_once_it_is_confirmed(run, tmp_path):
    folder = stand_ins(tmp_path / "c", [f"{s}/{n}.wav" for s in ("M1", "F1") for n in "ab"])
    shown = run("population", "add", "Lab", folder, "--json").json
    assert problems(shown)["guessed"] == ["F1", "M1"]
    men = PopulationRequest(entry="Lab", sex="M")
    with pytest.raises(Refusal, match="is a guess"):
        select(men)
    run("population", "set", "Lab", "--confirm")
    assert [file.name for file in select(men).known] == ["M1/a.wav", "M1/b.wav"]
    assert select(men).sessions_source == "nobody"
    run("population", "set", "Lab", "--separate-sessions")
    assert select(men).sessions_source == "examiner"
    stand_ins(folder, ["M1/c.wav", "M2/a.wav"])
    assert select(men).sessions_source == "nobody"
    assert "1 file left out for unconfirmed labels" in select(men).words


def test_a_questioned_file_keeps_the_session_and_speaker_of_its_known_file(run, tmp_path):
    known = stand_ins(tmp_path / "k", ["a/1.wav", "a/2.wav", "a2/3.wav", "b/1.wav"])
    phone = stand_ins(tmp_path / "q", ["a/1.amr", "a2/3.amr", "b/1.amr"])
    assert "how" in run("population", "add", "Lab", known, "--questioned", phone, status=2).err
    run("population", "add", "Lab", known, "--questioned", phone, "--questioned-set", "recorded")
    (table := tmp_path / "t.csv").write_text("Speaker;File;Session;Gender\na;1.wav;May;m\n")
    run("population", "set", "Lab", "--table", table)
    run("population", "set", "Lab", "--file", "a2/3.wav", "--as-speaker", "a")
    shown = run("population", "set", "Lab", "--speaker", "b", "--sex", "M", "--json").json
    assert shown["counts"]["M"] == {"speakers": 2, "with_two_sessions": 1}
    questioned = select(PopulationRequest(entry="Lab")).questioned
    assert [(f.labels.speaker, f.labels.session) for f in questioned] == [
        ("a", "may"),
        ("a", "3"),
        ("b", "1"),
    ]
    assert select(PopulationRequest(entry="Lab", without_questioned=True)).questioned == []


def test_one_occasion_never_becomes_two_by_its_spelling_or_its_table(run, tmp_path):
    known = stand_ins(tmp_path / "k", ["a/x.wav", "a/y.wav"])
    phone = stand_ins(tmp_path / "q", ["a/x.amr", "a/y.amr"])
    (phone / "t.csv").write_text("speaker,sex,file,session\na,M,x.amr,May\na,M,y.amr,June\n")
    run("population", "add", "Lab", known, "--questioned", phone, "--questioned-set", "recorded")

    def sessions():
        chosen = select(PopulationRequest(entry="Lab"))
        return [file.labels.session for file in chosen.known + chosen.questioned]

    assert sessions() == ["may", "june", "may", "june"]
    shown = run("population", "set", "Lab", "--file", "a/y.wav", "--session", "MAY", "--json").json
    assert (sessions(), problems(shown)["one_session"]) == (["may"] * 4, ["a"])


def test_the_audio_check_finds_unusable_files_and_shared_audio(run, voices, tmp_path):
    folder = stand_ins(tmp_path / "c", ["a/broken.wav", "b/broken.wav"])
    speech = read(voices[0])
    write(folder / "a/whole.wav", speech)
    write(folder / "a/trimmed.wav", speech[5_000:] * 0.7)
    write(folder / "b/silent.wav", np.zeros(40_000))
    shutil.copy(voices[2], folder / "b/fine.flac")
    assert "one_session" not in problems(run("population", "add", "Lab", folder, "--json").json)
    shown = run("population", "show", "Lab", "--check-audio", "--json").json
    unusable = [name for p in shown["problems"] if p["kind"] == "unusable" for name in p["names"]]
    assert sorted(unusable) == ["a/broken.wav", "b/broken.wav", "b/silent.wav"]
    assert problems(shown)["shared_audio"] == ["a/trimmed.wav", "a/whole.wav"]
    assert problems(shown)["one_session"] == ["a", "b"]


def test_a_library_is_shared_by_its_folder_and_no_save_is_lost(run, tmp_path, monkeypatch):
    share = tmp_path / "share"
    run("population", "folder", stand_ins(share, ["men/a/1.wav"]))
    run("population", "add", "Lab", share / "men", "--source", "Studio, 2024")
    assert "already" in run("population", "add", "LAB", share / "men", status=2).err
    assert "nothing is written into" in run("population", "add", "All", share, status=2).err
    run("population", "folder", "--own")
    assert run("population", "--json").json["populations"] == []

    monkeypatch.setenv("FORENSIC_GUI_LIBRARY", str(mounted := share.rename(tmp_path / "mounted")))
    (mounted / "torn.corpus.json").write_text('{"name": ')
    listing = run("population", "list", "--json")
    assert [entry["folder"] for entry in listing.json["populations"]] == [str(mounted / "men")]
    assert "torn.corpus.json: it is damaged" in listing.err
    mine = library.load_entry("Lab")
    run("population", "set", "Lab", "--tick-out", "a")
    with pytest.raises(Refusal, match="Someone else has saved"):
        library.save_entry(mine, "Lab")
    (file,) = mounted.glob("lab-*.corpus.json")
    assert json.loads(file.read_text())["ticked_out"] == ["a"]
    run("population", "remove", "Lab")
    assert (mounted / "men/a/1.wav").exists()
    assert "no corpus “Lab”" in run("validate", "--population", "Lab", status=2).err


def test_a_case_keeps_what_the_library_gave_it(run, case, population, voices, tmp_path):
    out = min(path.name for path in population.iterdir() if path.is_dir())
    notes = "--source", "Synthesised", "--consent", "Not needed", "--separate-sessions"
    run("population", "add", "Lab", population, *notes, "--tick-out", out)
    forensic_gui.compare_case(case, population="Lab", fit_accent="different")
    given = stored_population(case)
    assert (given.name, given.source, given.consent) == ("Lab", "Synthesised", "Not needed")
    assert (len(given.speakers), given.sessions_source) == (20, "examiner")
    assert f"{out} ticked out" in given.selection

    run("population", "remove", "Lab")
    controls = write_controls(tmp_path / "controls", voices[2])
    run("case", "population", case, "--controls", controls, "--fit-style", "same")
    with open_case(case)[0] as session:
        session.store.apply(leave_out_control("c1", "His brother"))
    (controls / "c0").rename(controls / "c7")
    run("case", "population", case, "--controls", controls, "--same-conditions")
    now = stored_population(case)
    assert (now.known, now.selection, now.source) == (given.known, given.selection, given.source)
    assert now.fit == FitStatement(accent="different", style="same")
    assert ([own.speaker for own in now.controls.left_out], now.controls.same_conditions) == (
        ["c1"],
        True,
    )
    assert "needs --population" in run("case", "population", case, "--sex", "F", status=2).err


def test_no_set_of_controls_is_dropped_unasked(run, case, population, tmp_path):
    interviews, calls = (stand_ins(tmp_path / n, ["a/1.wav", "b/1.wav"]) for n in ("room", "line"))
    run("case", "population", case, "--population", population, "--controls", interviews)
    refused = run("case", "population", case, "--controls-questioned", calls, status=2)
    assert "Give both" in refused.err
    both = ["--controls", interviews, "--controls-questioned", calls]
    run("case", "population", case, *both)
    shutil.copyfile(interviews / "a/1.wav", calls / "a/2.wav")
    assert (
        "Both folders of controls have a/2.wav"
        in run("case", "population", case, *both, status=2).err
    )
    assert not stored_population(case).controls.one_set


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["a"], "Give either"),
        (["a", "--leave-out", "Why", "--restore"], "Give either"),
        (["a", "--leave-out", " "], "Give the reason"),
        (["z", "--leave-out", "Why"], "Choose from a and b"),
    ],
)
def test_leaving_a_control_out_needs_its_name_and_a_reason(
    run, case, population, tmp_path, options, cause
):
    controls = stand_ins(tmp_path / "controls", ["a/1.wav", "b/1.wav"])
    run("case", "population", case, "--population", population, "--controls", controls)
    assert cause in run("case", "control", case, *options, status=2).err
    assert stored_population(case).controls.left_out == ()


@pytest.mark.parametrize(("call", "source"), [("may.wav", "table"), ("may-cut.wav", "nobody")])
def test_a_table_vouches_only_for_the_sessions_that_it_names(tmp_path, call, source):
    known = stand_ins(tmp_path / "known", ["a/may.wav", "a/june.wav"])
    (known / "table.csv").write_text("speaker,file,session\na,may.wav,1\na,june.wav,2\n")
    request = PopulationRequest(known, stand_ins(tmp_path / "calls", [f"a/{call}"]))
    assert select(request).sessions_source == source


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"population_matches": "no"}, "True or False"),
        ({"fit_style": "alike"}, "one of same, different, unknown"),
        ({"population_matches": True, "fit_style": "different"}, "all four"),
        ({"control": "x"}, "no option 'control'"),
    ],
)
def test_the_api_refuses_an_unclear_statement(options, cause, tmp_path):
    with pytest.raises(Refusal, match=cause):
        forensic_gui.validate(tmp_path, **options)


@pytest.mark.parametrize(
    ("answers", "method", "vouched", "status"),
    [
        ({}, "neural", True, "indicative"),
        ({"fit": ALL_SAME}, "neural", True, "stated"),
        ({"fit": ALL_SAME}, "gmm-ubm", True, "indicative"),
        ({"fit": ALL_SAME}, "neural", False, "indicative"),
        ({"fit": ALL_SAME, "questioned_origin": "simulated"}, "neural", True, "indicative"),
        ({"controls": "a"}, "neural", True, "indicative"),
        ({"controls": "a", "controls_questioned": "a"}, "neural", True, "indicative"),
        ({"controls": "a", "same_conditions": True}, "neural", True, "tested"),
        ({"controls": "a", "controls_questioned": "b"}, "neural", True, "tested"),
    ],
)
def test_what_the_answers_can_earn(answers, method, vouched, status):
    assert outlook(PopulationRequest(**answers), method, vouched, None).status == status


def test_rank_in_the_api_takes_a_name_and_controls_as_the_command_does(
    run, population, voices, tmp_path
):
    run("population", "add", "Lab", population)
    controls = write_controls(tmp_path / "controls", voices[2])
    options = "--controls", controls, "--same-conditions", "--population-matches", "--json"
    printed = run("rank", *voices[:2], "--population", "Lab", *options).json
    given = {"controls": controls, "same_conditions": True, "population_matches": True}
    returned = forensic_gui.rank(voices[0], voices[1:2], population="Lab", **given)
    assert json.loads(json.dumps(returned)) == printed
    assert returned != forensic_gui.rank(voices[0], voices[1:2], population="Lab")
