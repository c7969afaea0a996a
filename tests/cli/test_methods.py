import csv
import shutil

import numpy as np
import pytest

from forensic_gui.methods.speech import subsample
from tests.pdfs import text_of
from tests.sounds import read, write


def scores(outcome, method):
    return {row["suspect"]: row["scores"].get(method) for row in outcome.json["ranking"]}


@pytest.mark.parametrize("condition", ["telephone", "room"])
def test_the_built_in_method_survives_a_change_of_channel(run, corpora, tmp_path, condition):
    questioned = (
        corpora.telephone if condition == "telephone" else corpora.copy(condition, tmp_path / "q")
    )
    run("score", "--questioned", questioned, "--known", corpora.clean, "--out", tmp_path / "s.csv")
    trials = {True: [], False: []}
    for row in csv.DictReader((tmp_path / "s.csv").read_text().splitlines()):
        one, other = (row[side].split(".")[0].split("/") for side in ("questioned", "known"))
        if one != other:
            trials[one[0] == other[0]].append(float(row["score"]))
    assert np.mean(np.array(trials[True])[:, None] > trials[False]) > 0.88


def test_the_thresholds_move_only_the_1993_method(run, golden):
    usual, strict = (
        run("rank", *golden, "--json"),
        run("rank", *golden, "--threshold", 0.002, "--json"),
    )
    for method in ("gmm", "gmm-ubm"):
        assert scores(strict, method) == scores(usual, method)
    assert set(scores(strict, "lpc-lr").values()) == {None}
    assert scores(run("rank", *golden, "--deltas", 0, "--json"), "gmm") != scores(usual, "gmm")


def test_without_a_population_gmm_uses_the_other_suspects_and_says_so(
    run, voices, population, tmp_path
):
    outcome = run("rank", *voices, "--method", "gmm", "--json")
    first, second, _ = scores(outcome, "gmm").values()
    assert first == pytest.approx(-second)
    assert "other suspects as references" in " ".join(outcome.json["warnings"])
    assert "reference" in run("rank", *voices[:2], "--method", "gmm", status=2).err
    folders = ["--questioned", population, "--known", population, "--out", tmp_path / "s.csv"]
    assert "reference population" in run("score", *folders, "--method", "gmm", status=2).err


def test_with_references_a_gmm_score_depends_on_no_other_suspect(run, voices, population, tmp_path):
    all_but_three = shutil.ignore_patterns("M10[3-9]", "M1[12]?", "day2.ogg", "*.csv")
    few = shutil.copytree(population, tmp_path / "few", ignore=all_but_three)
    (few / "speakers.csv").write_text("speaker,sex\nM100,M\nM101,M\nM102,M\n")
    options = ["--method", "gmm", "--population", few, "--json"]
    alone, among = run("rank", *voices[:2], *options), run("rank", *voices, *options)
    assert scores(alone, "gmm")[str(voices[1])] == pytest.approx(
        scores(among, "gmm")[str(voices[1])]
    )
    assert (among.json["gmm_references"], among.json["ranking"][0]["log10_lr"]) == (
        "population",
        None,
    )


def test_single_words_fall_back_to_the_1993_method_unless_another_was_asked_for(
    run, voices, tmp_path
):
    brief = [write(tmp_path / p.name, read(p)[:29_000], subtype="PCM_16") for p in voices]
    found = run("rank", *brief, "--json").json
    assert found["method"] == "lpc-cepstral"
    assert all(set(row["scores"]) == {"lpc-lr", "lpc-cepstral"} for row in found["ranking"])
    assert "needs 3 s" in run("rank", *brief, "--method", "gmm-ubm", status=2).err
    found = run("rank", *voices[:3], brief[3], "--json").json
    assert (found["method"], found["refused"][0]["suspect"]) == ("gmm-ubm", str(brief[3]))


def test_one_session_and_little_speech_are_pointed_out(run, case, shared, tmp_path):
    def advice():
        return {
            row["suspect"]: row["advice"] for row in run("compare", case, "--json").json["ranking"]
        }

    files = sorted(shared.glob("speech/known/M116/*"))[:2]
    run("case", "add", case, *files, "--suspect", "Two days")
    run(
        "case",
        "add",
        case,
        *sorted(shared.glob("speech/known/M174/*"))[:2],
        "--suspect",
        "One day",
        "--session",
        "May",
    )
    found = advice()
    assert (found["Two days"], len(found["One day"]), len(found["Suspect A"])) == ([], 1, 2)
    assert "only one recording session" in found["One day"][0]
    run("report", case, "--out", tmp_path / "r.pdf")
    assert "Ranks by recording" in text_of(tmp_path / "r.pdf")


def test_a_room_marks_only_the_two_papers_methods(run, corpora):
    rows = run("rank", *corpora.lineup("room")[:3], "--json").json["ranking"]
    assert "differ in reverberation" in " ".join(rows[0]["cautions"])
    assert rows[0]["unreliable_methods"] == ["lpc-lr", "lpc-cepstral", "gmm"]


def test_hours_of_speech_are_thinned_evenly():
    kept = subsample(np.arange(3_600_000))
    assert (len(set(kept)), kept[0], kept[-1]) == (60_000, 0, 3_599_999)
    assert np.ptp(np.bincount(kept // 360_000)) <= 400


@pytest.mark.parametrize(("method", "closest"), [("lpc-cepstral", "of 22"), ("gmm-ubm", "–")])
def test_sensitivity_is_on_the_command_line(run, real_case, method, closest):
    (found,) = run("sensitivity", real_case, "--method", method, "--json").json["sensitivity"]
    assert found["table"][1][:2] == ["Suspect A", "1"]
    assert found["table"][1][3].endswith(closest)
    assert "Suspect A is closest" in run("sensitivity", real_case, "--method", method).out
    assert (
        "has no neural score" in run("sensitivity", real_case, "--method", "neural", status=2).err
    )


def test_speakers_are_renamed_moved_and_pooled_on_the_command_line(run, case):
    run("case", "rename", case, "same.flac", "Renamed")
    run("case", "move", case, "other_man.flac", "--suspect", "renamed")
    assert (
        "Pooled"
        in run("case", "move", case, "other_woman.flac", "--pool-with", "questioned.flac").out
    )
    shown = run("case", "show", case, "--json").json["recordings"]
    assert [r["speaker"] for r in shown] == [
        "questioned.flac",
        "Renamed",
        "Renamed",
        "questioned.flac",
    ]


def test_a_confirmation_of_one_voice_holds_only_for_what_was_heard(run, case, shared):
    def flagged():
        return run("compare", case, "--json").json["recordings"][-1]["quality"]["several_voices"]

    run("case", "add", case, call := min(shared.glob("speech/calls/*.flac")), "--suspect", "D")
    assert flagged()
    run("case", "edit", case, call.name, "--one-voice")
    assert not flagged()
    run("case", "edit", case, call.name, "--exclude", 0, 0.1)
    assert flagged()
    run("case", "separate", case, call.name)
    assert "no speaker “9”" in run("play", call.name, "--case", case, "--speaker", 9, status=2).err
    run("case", "turns", case, call.name, "--discard")
    assert "not been separated" in run("case", "turns", case, call.name, status=2).err
    assert run("verify", case, "--json").json["passed"]
