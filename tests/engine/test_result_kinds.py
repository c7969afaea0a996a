"""Every kind of result is stored and verified, also when another version stored it."""

import shutil

import pytest

from forensic_gui import __version__
from forensic_gui.base import versions
from forensic_gui.base.cache import Cache
from tests.forgery import forge_result, query
from tests.pdfs import text_of


@pytest.fixture
def compared(small_case, tmp_path):
    return shutil.copytree(small_case, tmp_path / "compared")


def kinds_in(run, case):
    return [own["kind"] for own in run("case", "results", case, "--json").json["results"]]


def first_row(result):
    return result["rankings"][0]["rows"][0]


def raise_first_score(result):
    first_row(result)["scores"]["gmm-ubm"] += 0.5


def change_verdict(result):
    result["recordings"][0]["quality"]["verdict"] = "fit"


def add_caution(result):
    first_row(result)["cautions"].append({"kind": "codec", "text": "A caution of its own."})


def reword(result):
    quality = result["recordings"][0]["quality"]
    quality["reasons"] = [f"In other words: {reason}" for reason in quality["reasons"]]
    assert quality["reasons"]


@pytest.mark.parametrize(
    ("change", "same_version", "other_version"),
    [(raise_first_score, 1, 3), (change_verdict, 1, 3), (add_caution, 1, 0), (reword, 0, 0)],
)
def test_figures_and_categories_are_compared_and_wording_is_not(
    run, small_case, tmp_path, change, same_version, other_version
):
    for version, status in ((None, same_version), ("0.2.9", other_version)):
        case = shutil.copytree(small_case, tmp_path / str(version))
        forge_result(case, "comparison", change, version)
        found = run("verify", case, "--json", status=status).json
        assert (found["passed"], found["intact"]) == (status == 0, status != 1)


def test_another_versions_value_is_given_beside_this_ones(run, compared):
    now = run("compare", compared, "--json").json["ranking"][0]["scores"]["gmm-ubm"]
    forge_result(compared, "comparison", raise_first_score, "0.2.9")
    said = run("verify", compared, status=3).out
    assert f"is intact, and Forensic GUI 0.2.9 reproduces it. This version, {__version__}," in said
    assert f"gmm-ubm: stored {now + 0.5:.8g}, recomputed {now:.8g}" in said
    assert said.splitlines()[-1].startswith("The record is intact")


def test_a_broken_record_fails_whichever_version_stored_it(run, compared):
    forge_result(compared, "comparison", raise_first_score, "0.2.9")
    original = next((compared / "originals").iterdir())
    original.unlink()
    assert not run("verify", compared, "--json", status=1).json["intact"]


def test_another_versions_outcome_stays_on_show(run, compared, tmp_path):
    def swap_ranks(result):
        first, second = result["rankings"][0]["rows"]
        first["rank"], second["rank"] = 2, 1

    forge_result(compared, "comparison", swap_ranks, "0.2.9")
    ((entry,),) = query(compared, "SELECT entry FROM results")
    told = "Forensic GUI 0.2.9 gave another outcome for this same comparison"
    assert told in run("compare", compared).err
    assert run("case", "results", compared, entry).out.splitlines()[2].split()[1] == "2"
    run("report", compared, "--out", tmp_path / "report.pdf")
    assert told in text_of(tmp_path / "report.pdf")


def test_a_report_stores_each_result_once(run, compared, tmp_path):
    run("report", compared, "--out", tmp_path / "first.pdf", "--without", "phonetics")
    assert kinds_in(run, compared) == ["comparison", "sensitivity", "sensitivity"]
    run("report", compared, "--out", tmp_path / "second.pdf")
    run("sensitivity", compared)
    run("phonetics", "--case", compared)
    assert kinds_in(run, compared)[3:] == ["phonetics"] * 3
    assert "6 stored results recomputed" in run("verify", compared).out


def move_a_turn(result):
    result["proposal"]["turns"][0][1] += 0.5


def doubt_a_turn(result):
    turn = result["proposal"]["turns"][0]
    turn[3] = "" if turn[3] else "doubtful"


def raise_pitch(result):
    result["measures"][0]["hz"] += 1


def change_a_blocks_rank(result):
    result["blocks"]["suspects"][0]["whole"]["rank"] = 2


@pytest.mark.parametrize(
    ("kind", "change", "named"),
    [
        ("separation", move_a_turn, "proposal turns 1 2"),
        ("separation", doubt_a_turn, "turn 1"),
        ("phonetics", raise_pitch, "“Pitch mean” hz"),
        ("sensitivity", change_a_blocks_rank, "whole rank: stored 2, recomputed 1"),
    ],
)
def test_a_forged_result_of_any_kind_fails(run, compared, conversation, kind, change, named):
    if kind == "separation":
        run("case", "add", compared, conversation, "--questioned")
        run("case", "separate", compared, conversation.name, "--speakers", 2)
        run("case", "turns", compared, conversation.name, "--split", 1)
        assert kinds_in(run, compared).count("separation") == 2
    else:
        run(*(["phonetics", "--case"] if kind == "phonetics" else ["sensitivity"]), compared)
    run("verify", compared)
    forge_result(compared, kind, change)
    assert named in run("verify", compared, status=1).out


def test_a_disclosure_verifies_phonetic_percentiles_without_the_audio(
    run, compared, population, tmp_path, monkeypatch
):
    run("case", "population", compared, "--population", population)
    (voice, *_) = run("phonetics", "--case", compared, "--json").json["voices"]
    assert voice["pitch_mean"]["population_below"] is not None
    run("disclose", compared, "--out", tmp_path / "sent")
    monkeypatch.setenv("FORENSIC_GUI_HOME", str(tmp_path / "elsewhere"))
    assert "not at hand" in run("verify", tmp_path / "sent").out


@pytest.mark.parametrize("library", ["onnxruntime", "numpy", "scipy", "soxr", "av", "forensic-gui"])
def test_the_cache_does_not_outlive_the_software_that_filled_it(tmp_path, monkeypatch, library):
    cache = Cache(tmp_path)
    assert [cache.array("embedding", lambda n=n: [n])[0] for n in (1, 2)] == [1, 1]
    monkeypatch.setitem(versions.versions(), library, "99")
    assert cache.array("embedding", lambda: [3]) == [3]
