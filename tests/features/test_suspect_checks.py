"""What the suspects' own recordings show: a population that does not fit, or a misfiled file."""

import csv
import shutil

import pytest


@pytest.fixture
def stated(model, corpora):
    return ["--population", corpora.clean, "--population-matches"]


def rows(outcome):
    return {row["suspect"]: row for row in outcome.json["ranking"]}


def test_suspects_who_are_far_too_alike_withhold_lrs_above_one_but_never_in_score(
    run, corpora, stated, tmp_path
):
    questioned = corpora.accented(0, "questioned")
    (tmp_path / "q").mkdir()
    (tmp_path / "k").mkdir()
    shutil.copyfile(questioned, tmp_path / "q" / "call.ogg")
    known = [shutil.copyfile(corpora.accented(n), tmp_path / "k" / f"{n}.ogg") for n in range(4)]
    sides = ["--questioned", tmp_path / "q", "--known", tmp_path / "k"]
    run("score", *sides, *stated, "--out", tmp_path / "s.csv")
    lines = csv.DictReader((tmp_path / "s.csv").read_text().splitlines())
    scored = {line["known"]: float(line["log10_lr"]) for line in lines}
    assert min(scored.values()) < 0 < scored["0.ogg"]

    case = tmp_path / "case"
    run("case", "new", case)
    run("case", "add", case, questioned, "--questioned")
    for path in known:
        run("case", "add", case, path, "--suspect", path)
    for command in (["rank", questioned, *known], ["compare", case]):
        found = rows(run(*command, *stated, "--json"))
        for path in known:
            row = found[str(path)]
            if scored[path.name] > 0:
                assert (row["lr_status"], row["lr"], row["lr_score"]) == ("withheld", None, None)
                assert "contradicts the population" in row["lr_problem"]
            else:
                assert row["log10_lr"] == pytest.approx(scored[path.name], abs=1e-5)


def test_suspects_whom_the_population_fits_do_not_contradict_it(run, corpora, stated):
    strangers = [corpora.file("clean", name, 0) for name in corpora.strangers[:5]]
    found = rows(run("rank", *corpora.lineup("clean"), *strangers, *stated, "--json"))
    assert [row["lr_problem"] for row in found.values()] == [None] * 9


@pytest.mark.parametrize("own_sessions", [1, 2])
def test_a_misfiled_recording_withholds_only_that_suspects_lr(
    run, corpora, stated, tmp_path, own_sessions
):
    questioned, true, *_ = corpora.lineup("clean")
    innocent = corpora.suspects[1]
    folder = corpora.copy("clean", tmp_path, [innocent], own_sessions) / innocent
    command = ["rank", questioned, true, folder, *stated, "--json"]
    assert rows(run(*command))[str(folder)]["log10_lr"] < 0

    shutil.copyfile(corpora.file("clean", corpora.suspects[0], 2), folder / "misfiled.ogg")
    found = rows(run(*command))
    assert (found[str(folder)]["lr_status"], found[str(folder)]["lr"]) == ("withheld", None)
    assert "one voice" in found[str(folder)]["lr_problem"]
    assert "misfiled.ogg" in found[str(folder)]["lr_problem"]
    assert found[str(true)]["lr_status"] == "stated"


def test_a_misfiled_recording_is_found_where_an_accent_makes_two_men_alike(
    run, corpora, stated, tmp_path
):
    accented = corpora.speech / "accented"
    (tmp_path / "innocent").mkdir()
    for name in ("M2236", "M1407"):
        shutil.copyfile(accented / "known" / name / "take.ogg", tmp_path / f"innocent/{name}.ogg")
    pair = accented / "questioned/M1407/take.ogg", tmp_path / "innocent"
    options = [*stated, "--method", "neural", "--json"]
    (row,) = run("rank", *pair, *options).json["ranking"]
    assert "one voice" in row["lr_problem"]
