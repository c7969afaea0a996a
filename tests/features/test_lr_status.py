"""What earns a likelihood ratio its status, and where that status is given."""

import csv
import shutil
from itertools import product

import numpy as np
import pytest

from forensic_gui.case.population import FitStatement
from tests.sounds import read, write

ALL_SAME = [f"--fit-{aspect}=same" for aspect in ("language", "accent", "style", "conditions")]


@pytest.fixture
def rate(run, model, corpora):
    """The row of the true speaker, against a population that does fit."""

    def rate(*options, population=corpora.clean, pair=corpora.lineup("clean")[:2]):
        (row,) = run("rank", *pair, "--population", population, *options, "--json").json["ranking"]
        return row

    return rate


def assert_indicative(row, reason):
    assert (row["lr_status"], row["lr_indicative"], row["lr_verbal"]) == ("indicative", True, None)
    assert reason in " ".join(row["lr_cautions"])
    assert "support for" not in row["lr_sentence"]
    assert 0 <= row["log10_lr_raw"] < row["log10_lr_calibrated"]


def test_by_default_an_lr_is_indicative_and_its_value_has_the_allowance(rate):
    row = rate()
    assert_indicative(row, "Nothing shows that the population fits")
    line, (different, same) = row["validation"]["calibration"], row["validation"]["means"]
    lowered = row["lr_score"] - np.linspace(0, 0.4, 4001) * (same - different)
    mean_inverse = np.mean(10 ** -(line["slope"] * lowered + line["offset"]))
    assert row["log10_lr_raw"] == pytest.approx(-np.log10(mean_inverse), abs=0.002)


@pytest.mark.parametrize(
    "statement", [["--population-matches"], [*ALL_SAME, "--separate-sessions"]]
)
def test_the_examiners_statement_earns_the_scale_and_is_said_to_be_untested(rate, statement):
    row = rate(*statement)
    assert (row["lr_status"], row["lr_indicative"]) == ("stated", False)
    assert f"{row['lr_verbal']} support for the same-speaker" in row["lr_sentence"]
    assert "not tested" in row["lr_sentence"]
    assert row["log10_lr_raw"] == row["log10_lr_calibrated"] > 1


def test_only_four_answers_of_same_say_that_the_population_fits():
    answers = product(["same", "different", "unknown"], repeat=4)
    assert [own for own in answers if FitStatement(*own).all_same] == [("same",) * 4]


@pytest.mark.parametrize(
    ("place", "answer"), [(0, "different"), (1, "unknown"), (2, None), (3, "different")]
)
def test_three_answers_of_same_earn_nothing(rate, place, answer):
    answers = [own for own in ALL_SAME if own != ALL_SAME[place]]
    if answer:
        answers.append(ALL_SAME[place].replace("same", answer))
    assert_indicative(rate(*answers, "--separate-sessions"), "Nothing shows")


@pytest.mark.parametrize("condition", ["clean", "telephone"])
def test_a_questioned_set_earns_nothing_by_itself(rate, corpora, condition):
    """With `clean`, it is the population's own folder once more."""
    options = ["--population-questioned", getattr(corpora, condition), "--questioned-set=recorded"]
    row = rate(*options, "--separate-sessions", pair=corpora.lineup(condition)[:2])
    assert_indicative(row, "Nothing shows")


def test_a_questioned_set_that_is_said_to_be_simulated_is_indicative(rate, corpora):
    options = ["--population-questioned", corpora.clean, "--questioned-set=simulated"]
    assert_indicative(rate(*options, "--population-matches"), "simulation")


def test_re_encoded_copies_are_a_simulation_whatever_is_said_of_them(run, population, tmp_path):
    for path in population.glob("*/*.ogg"):
        copy = (tmp_path / "copies" / path.relative_to(population)).with_suffix(".wav")
        copy.parent.mkdir(parents=True, exist_ok=True)
        write(copy, read(path, 16_000), 16_000, "ULAW")
    options = ["--population", population, "--population-matches", "--method=lpc-cepstral"]

    def notes(folder):
        questioned = ["--population-questioned", folder, "--questioned-set=recorded"]
        return " ".join(run("validate", *options, *questioned, "--json").json["notes"])

    assert "re-encoded copies" in notes(tmp_path / "copies")
    assert "simulation" not in notes(population)


def test_sessions_that_nobody_vouches_for_are_indicative_until_a_table_gives_them(
    rate, corpora, tmp_path
):
    assert_indicative(rate(*ALL_SAME), "separate occasions")
    own = shutil.copytree(corpora.clean, tmp_path / "own")
    lines = [
        f"{p.parent.name},M,{p.parent.name}/{p.name},{p.stem}\n" for p in sorted(own.glob("*/*"))
    ]
    (own / "speakers.csv").write_text("speaker,sex,file,session\n" + "".join(lines))
    assert rate(*ALL_SAME, population=own)["lr_status"] == "stated"


def test_a_method_that_is_not_neural_is_indicative(rate):
    assert_indicative(rate("--population-matches", "--method=gmm-ubm"), "not from a neural model")


def test_a_method_that_is_marked_unreliable_is_indicative(rate, corpora, tmp_path):
    """A second voice in a recording defeats every method."""
    questioned, known, *_ = corpora.lineup("clean")
    voices = [read(known, 16_000), read(corpora.file("clean", "F1462", 0), 16_000)]
    both = write(tmp_path / "both.wav", np.concatenate(voices), 16_000)
    row = rate("--population-matches", pair=[questioned, both])
    assert (row["lr_status"], row["lr_verbal"]) == ("indicative", None)
    assert set(row["cautions"]) & set(row["lr_cautions"])


def test_every_status_is_in_the_json_and_in_both_kinds_of_table(run, model, corpora, tmp_path):
    questioned, known, *_ = corpora.lineup("clean")
    files = {
        "q/call.ogg": questioned,
        "k/true.ogg": known,
        "k/member.ogg": corpora.file("known", corpora.speakers[5], 0),
    }
    for name, path in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(path, tmp_path / name)
    write(tmp_path / "k/copy.wav", read(questioned, 16_000)[9000:], 16_000)
    controls = corpora.copy("clean", tmp_path / "controls", corpora.strangers[:5])

    def lines(path):
        return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))

    for earned, options in {
        "stated": ["--population-matches"],
        "tested": ["--controls", controls, "--same-conditions", "--separate-sessions"],
    }.items():
        wanted = {"true.ogg": earned, "member.ogg": "indicative", "copy.wav": "withheld"}
        options += ["--population", corpora.clean]
        sides = ["--questioned", tmp_path / "q", "--known", tmp_path / "k"]
        run("score", *sides, *options, "--out", scores := tmp_path / f"{earned}.csv")
        assert {line["known"]: line["status"] for line in lines(scores)} == wanted
        assert [line["known"] for line in lines(scores) if not line["log10_lr"]] == ["copy.wav"]

        suspects = {str(tmp_path / "k" / name): status for name, status in wanted.items()}
        table = tmp_path / f"{earned} ranking.csv"
        ranking = run("rank", questioned, *suspects, *options, "--out", table, "--json").json
        assert {row["suspect"]: row["lr_status"] for row in ranking["ranking"]} == suspects
        assert {line["suspect"]: line["lr_status"] for line in lines(table)} == suspects


def test_the_cases_own_entries_can_contradict_the_statement(run, model, corpora, tmp_path):
    own = shutil.copytree(corpora.clean, tmp_path / "own")
    lines = "".join(f"{name},M,English\n" for name in corpora.speakers)
    (own / "speakers.csv").write_text(f"speaker,sex,language\n{lines}")
    questioned, known, *_ = corpora.lineup("clean")
    run("case", "new", case := tmp_path / "case")
    run("case", "add", case, questioned, "--questioned", "--language", "Welsh")
    run("case", "add", case, known, "--suspect", "A")
    found = run("compare", case, "--population", own, "--population-matches", "--json").json
    assert_indicative(found["ranking"][0], "contradicts the statement")
