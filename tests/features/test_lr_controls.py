"""Controls: other people in the case's conditions, who test the population and correct the LR."""

import shutil

import pytest

from tests.sounds import read, write


@pytest.fixture
def controls(corpora, tmp_path):
    """Five men who were recorded as the population was."""
    return corpora.copy("clean", tmp_path / "controls", corpora.strangers[:5])


@pytest.fixture
def options(model, corpora, controls):
    return [
        *("--population", corpora.clean, "--separate-sessions"),
        *("--controls", controls, "--same-conditions"),
    ]


@pytest.fixture
def rate(run, corpora, options):
    """The row of the true speaker."""

    def rate(options=options, condition="clean"):
        (row,) = run("rank", *corpora.lineup(condition)[:2], *options, "--json").json["ranking"]
        return row

    return rate


def add_control(controls, name, recording, from_sample=None):
    """The file itself, or a trimmed copy of it."""
    (controls / name).mkdir()
    if from_sample is None:
        shutil.copyfile(recording, controls / name / recording.name)
    else:
        write(controls / name / "trimmed.wav", read(recording, 16_000)[from_sample:], 16_000)
    with (controls / "speakers.csv").open("a") as table:
        table.write(f"{name},M\n")


def control_named(name, row):
    (control,) = (own for own in row["lr_controls"]["scores"] if own["name"] == name)
    return control


def clean_case(run, corpora, path):
    questioned, known, *_ = corpora.lineup("clean")
    run("case", "new", path)
    run("case", "add", path, questioned, "--questioned")
    run("case", "add", path, known, "--suspect", "Suspect A")
    return path


def test_five_controls_earn_the_scale_and_their_scores_are_shown(rate, corpora):
    row = rate()
    assert (row["lr_status"], row["log10_lr"] > 1) == ("tested", True)
    assert f"{row['lr_verbal']} support for the same-speaker" in row["lr_sentence"]
    scores = row["lr_controls"]["scores"]
    assert [own["name"] for own in scores if own["used"]] == corpora.strangers[:5]
    assert all(max(c["against_questioned"], c["against_suspect"]) < row["lr_score"] for c in scores)


def test_four_controls_are_too_few_even_with_a_woman_or_more_sessions(rate, corpora, controls):
    for stranger in corpora.strangers[3:5]:
        shutil.rmtree(controls / stranger)
    corpora.copy("clean", controls, [corpora.suspects[1], "F1462"], sessions=2)
    row, without = rate(), rate(["--population", corpora.clean])
    assert (row["lr_status"], row["lr_verbal"]) == ("indicative", None)
    assert "only 4" in " ".join(row["lr_cautions"])
    assert "of the other sex" in control_named("F1462", row)["note"]
    assert row["log10_lr_raw"] <= without["log10_lr_raw"]


@pytest.mark.parametrize("sex", [[], ["--sex", "M"]])
def test_the_cases_sex_does_not_turn_a_woman_into_a_control(rate, corpora, controls, options, sex):
    shutil.rmtree(controls / corpora.strangers[4])
    (corpora.copy("clean", controls, ["F1462"]) / "speakers.csv").unlink()
    row = rate([*options, *sex])
    assert row["lr_status"] == "indicative"
    assert [own["name"] for own in row["lr_controls"]["scores"] if not own["used"]] == ["F1462"]


def test_one_man_under_two_names_is_one_control(rate, corpora, controls):
    for stranger in corpora.strangers[2:5]:
        shutil.rmtree(controls / stranger)
    for session in range(3):
        add_control(
            controls, f"Call {session}", corpora.file("clean", corpora.suspects[1], session)
        )
    row = rate()
    assert row["lr_status"] == "indicative"
    assert "the same person as Call" in control_named("Call 0", row)["note"]
    assert control_named("Call 0", row)["used"]


def test_controls_with_a_few_seconds_each_are_no_test(rate, controls):
    for path in list(controls.glob("*/*")):
        write(path.with_suffix(".wav"), read(path, 16_000)[:96_000], 16_000)
        path.unlink()
    row = rate()
    assert row["lr_status"] == "indicative"
    assert "s of speech" in " ".join(row["lr_controls"]["shortcomings"])


def test_controls_who_were_only_put_through_a_telephone_are_no_test(
    rate, corpora, options, tmp_path
):
    """The test speech's `telephone` is made from `clean`."""
    copies = corpora.copy("telephone", tmp_path / "copies", corpora.strangers[:5])
    options.remove("--same-conditions")
    options += ["--population-questioned", corpora.telephone, "--controls-questioned", copies]
    row = rate(options, "telephone")
    assert row["lr_status"] == "indicative"
    assert "re-encoded copies" in " ".join(row["lr_controls"]["shortcomings"])


def test_one_set_serves_both_conditions_only_on_the_examiners_word(rate, options):
    row = rate([own for own in options if own != "--same-conditions"])
    assert row["lr_status"] == "indicative"
    assert "One set of controls" in " ".join(row["lr_cautions"])


def test_a_call_is_tested_only_by_controls_on_the_telephone(rate, corpora, options, tmp_path):
    options[:2] = corpora.real
    row = rate(options, "telephone")
    assert row["lr_status"] == "indicative"
    assert "were not recorded as it was" in " ".join(row["lr_cautions"])
    callers = corpora.copy("telephone", tmp_path / "callers", corpora.strangers[3:8])
    options.remove("--same-conditions")
    row = rate([*options, "--controls-questioned", callers], "telephone")
    assert row["lr_status"] == "tested", row["lr_cautions"]


@pytest.mark.parametrize("by", ["name", "file"])
def test_a_member_of_the_population_is_refused_as_a_control(run, corpora, options, controls, by):
    member = corpora.speakers[5]
    if by == "name":
        add_control(controls, member, corpora.file("known", member, 0))
    else:
        add_control(controls, "Alias", corpora.file("clean", member, 0))
    refused = run("rank", *corpora.lineup("clean")[:2], *options, status=2)
    assert "cannot be a control" in refused.err


def test_a_member_under_another_name_does_not_count(rate, corpora, controls):
    shutil.rmtree(controls / corpora.strangers[4])
    add_control(controls, "Alias", corpora.file("known", corpora.speakers[5], 0))
    row = rate()
    assert (control_named("Alias", row)["used"], row["lr_status"]) == (False, "indicative")
    assert "member of the population" in control_named("Alias", row)["note"]


@pytest.mark.parametrize("party", [0, 1], ids=["questioned", "suspect"])
def test_a_control_who_shares_a_partys_audio_is_removed(rate, corpora, controls, party):
    before = rate()
    add_control(controls, "Copy", corpora.lineup("clean")[party], from_sample=9000)
    row = rate()
    assert not control_named("Copy", row)["used"]
    assert "shares audio" in control_named("Copy", row)["note"]
    assert row["log10_lr_raw"] == pytest.approx(before["log10_lr_raw"], abs=1e-5)


def test_a_control_who_seems_to_be_a_party_counts_until_a_logged_decision(
    run, rate, corpora, controls, options, tmp_path
):
    without = rate()
    add_control(controls, "Twin", corpora.file("clean", corpora.suspects[0], 2))
    case = clean_case(run, corpora, tmp_path / "case")
    (row,) = run("compare", case, *options, "--json").json["ranking"]
    assert (control_named("Twin", row)["used"], row["lr_status"]) == (True, "tested")
    assert "Twin seems to be" in " ".join(row["lr_cautions"])
    assert row["log10_lr_raw"] < without["log10_lr_raw"]

    run("case", "control", case, "Twin", "--leave-out", "He is the suspect, by the call records")
    (row,) = run("compare", case, "--json").json["ranking"]
    assert not control_named("Twin", row)["used"]
    assert row["log10_lr_raw"] == pytest.approx(without["log10_lr_raw"], abs=1e-5)
    assert "by the call records" in " ".join(row["lr_cautions"])
    assert "by the call records" in run("case", "log", case).out

    run("case", "control", case, "Twin", "--restore")
    (row,) = run("compare", case, "--json").json["ranking"]
    assert control_named("Twin", row)["used"]


def test_an_lr_with_controls_depends_on_no_other_suspect(run, rate, corpora, options):
    true, *others = run("rank", *corpora.lineup("clean"), *options, "--json").json["ranking"]
    assert len(others) == 3
    assert true["log10_lr_raw"] == pytest.approx(rate()["log10_lr_raw"], abs=1e-9)
    assert true["lr_controls"]["rise"] == pytest.approx(rate()["lr_controls"]["rise"], abs=1e-9)


def test_controls_measure_a_real_misfit_and_clear_an_innocent_man(run, model, corpora, tmp_path):
    controls = tmp_path / "accented"
    controls.mkdir()
    (controls / "speakers.csv").write_text("speaker,sex\n")
    for number in range(2, 7):
        add_control(controls, f"Caller {number}", corpora.accented(number, "questioned"))
    pair = [corpora.accented(number, "questioned") for number in (0, 1)]
    options = ["--population", corpora.clean, "--controls", controls, "--same-conditions"]
    (row,) = run("rank", *pair, *options, "--json").json["ranking"]
    different, same = row["validation"]["means"]
    assert 0.1 < row["lr_controls"]["rise"] / (same - different) < 0.5
    assert row["log10_lr_raw"] < min(row["log10_lr_calibrated"], 0)

    (note,) = (n for n in run("validate", *options, "--json").json["notes"] if "controls" in n)
    assert 10 < int(note.partition("%")[0].split()[-1]) < 60


def test_a_case_with_controls_verifies_elsewhere_without_their_audio(
    run, corpora, options, controls, tmp_path, monkeypatch
):
    case, sent = clean_case(run, corpora, tmp_path / "case"), tmp_path / "sent"
    run("case", "add", case, corpora.lineup()[2], "--suspect", "Suspect B")
    assert run("compare", case, *options, "--json").json["ranking"][0]["lr_controls"]
    run("disclose", case, "--out", sent)

    shutil.rmtree(controls)
    shutil.rmtree(sent / "cache", ignore_errors=True)
    monkeypatch.delenv("FORENSIC_GUI_MODEL")
    monkeypatch.setenv("FORENSIC_GUI_HOME", str(tmp_path / "elsewhere"))
    found = run("verify", sent, "--json").json
    assert found["passed"]
    assert any("not at hand" in note for note in found["notes"])
