"""Every kind of result is stored and verified, also when another version stored it."""

import shutil

import pytest

from forensic_gui import __version__
from forensic_gui.base import versions
from forensic_gui.base.cache import Cache
from forensic_gui.engine.differences import figure_differences
from tests.forgery import forge_result, query, sql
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


def hide_the_version_and_add_a_caution(result):
    result["versions"] = {}
    add_caution(result)


def name_an_unused_library_and_raise_a_score(result):
    result["versions"]["left-pad"] = "1"
    raise_first_score(result)


def name_another_model(result):
    result["models"]["gmm-ubm"] = "0" * 64


@pytest.mark.parametrize(
    "change",
    [
        hide_the_version_and_add_a_caution,
        name_an_unused_library_and_raise_a_score,
        name_another_model,
    ],
)
def test_a_false_account_of_the_software_excuses_nothing(run, compared, change):
    forge_result(compared, "comparison", change)
    assert "differs at" in run("verify", compared, status=1).out


def test_the_same_software_must_give_the_same_kinds_of_caution():
    def with_caution(kind, text):
        return {"cautions": [{"kind": kind, "text": text}]}

    stored = with_caution("codec", "As it was.")
    assert not figure_differences(stored, with_caution("codec", "Reworded."), same_software=True)
    assert figure_differences(stored, with_caution("voices", "As it was."), same_software=True)


@pytest.mark.parametrize("harm", ["result", "original"])
def test_a_result_of_a_broken_record_is_not_called_intact(run, compared, harm):
    forge_result(compared, "comparison", raise_first_score, "0.2.9")
    if harm == "result":
        sql(compared, "UPDATE results SET json = json || ' '")
    else:
        for original in (compared / "originals").iterdir():
            original.unlink()
    assert "intact" not in run("verify", compared, status=1).out


def add_an_unknown_caution(result):
    first_row(result)["cautions"].append({"kind": "a later kind", "text": "New."})


def add_an_unknown_method(result):
    first_row(result)["scores"]["a later method"] = 1.0


@pytest.mark.parametrize("change", [add_an_unknown_caution, add_an_unknown_method])
def test_a_name_that_only_a_newer_version_knows_is_not_damage(run, compared, tmp_path, change):
    same_version = shutil.copytree(compared, tmp_path / "same version")
    forge_result(same_version, "comparison", change)
    assert "cannot be read" in run("verify", same_version, status=1).out
    assert "damaged" in run("case", "results", same_version, status=2).err
    forge_result(compared, "comparison", change, "10.0.0")
    said = run("verify", compared, status=3).out
    assert "from a newer version, Forensic GUI 10.0.0" in said
    assert "was not run here" in said
    assert "From a newer version" in run("case", "results", compared).out
    run("compare", compared)
