import csv
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from lir.data.models import LLRData
from lir.metrics import cllr, cllr_min

import forensic_gui
from forensic_gui.methods.registry import METHODS
from tests import synthetic
from tests.pdfs import pages, text_of
from tests.sounds import read, write


def rows(outcome):
    return {row["suspect"]: row for row in outcome.json["ranking"]}


def test_a_call_gets_validated_ratios_that_depend_on_no_other_suspect(
    run, model, corpora, tmp_path
):
    questioned, *known = corpora.lineup()
    stated = [*corpora.real, "--population-matches"]
    true, *others = run("rank", questioned, *known, *stated, "--json").json["ranking"]
    assert (true["suspect"], true["lr_status"]) == (str(known[0]), "stated")
    assert 1 < true["log10_lr"] <= true["validation"]["bounds"][1] < 2.37  # 231 pairs
    assert all(row["log10_lr"] < 0 for row in others)
    assert "support for the same-speaker proposition" in true["lr_sentence"]
    assert (true["validation"]["same_trials"], true["validation"]["different_trials"]) == (44, 1848)
    assert true["validation"]["cllr"] < 0.35
    assert "50 are advised" in " ".join(true["lr_cautions"])

    real = {"population": corpora.earlier, "population_questioned": corpora.telephone}
    (alone,) = forensic_gui.rank(questioned, known[:1], **real, population_matches=True)["ranking"]
    assert alone["log10_lr_raw"] == pytest.approx(true["log10_lr_raw"], abs=1e-9)
    for side, files in (("q", [questioned]), ("k", known)):
        (tmp_path / side).mkdir()
        for path in files:
            shutil.copyfile(path, tmp_path / side / path.name)
    out = tmp_path / "s.csv"
    run(
        "score",
        "--questioned",
        tmp_path / "q",
        "--known",
        tmp_path / "k",
        "--out",
        out,
        *stated,
    )
    line = next(
        row for row in csv.DictReader(out.read_text().splitlines()) if row["known"] == known[0].name
    )
    assert float(line["log10_lr_raw"]) == pytest.approx(true["log10_lr_raw"], abs=1e-9)
    assert run("validate", *corpora.real, "--json").json["cllr"] == true["validation"]["cllr"]


def test_a_simulation_follows_the_recording_and_is_only_indicative(run, corpora):
    for condition, wanted in (("telephone", ("gsm", 3400, False)), ("room", ("none", 8000, True))):
        outcome = run(
            "rank", *corpora.lineup(condition)[:2], "--population", corpora.clean, "--json"
        )
        (row,) = outcome.json["ranking"]
        own = row["validation"]["questioned"]["simulated"]
        assert (own["codec"], own["high_hz"], own["reverberation_s"] > 0) == wanted
        assert (row["lr_indicative"], row["lr_verbal"], own["snr_db"] < 30) == (True, None, True)
        assert row["lr_sentence"].startswith("Indicative only")


def test_length_and_number_of_sessions_are_matched_for_each_suspect(run, corpora, tmp_path):
    questioned, usual, *_ = corpora.lineup("clean")
    brief = write(tmp_path / "brief.wav", read(usual, 16_000)[:100_000], 16_000)
    several = corpora.speech / "known" / corpora.suspects[1]
    population = tmp_path / "three"
    names = [p.name for p in sorted(corpora.speech.glob("clean/*")) if len(list(p.iterdir())) > 2]
    corpora.copy("clean", population, [n for n in names if n not in corpora.suspects][:20], 3)
    found = rows(
        run("rank", questioned, usual, brief, several, "--population", population, "--json")
    )
    designs = [found[str(suspect)]["validation"] for suspect in (usual, brief, several)]
    assert [(round(d["known"]["length_s"]), d["sessions"]) for d in designs] == [
        (13, 1),
        (5, 1),
        (13, 2),
    ]
    assert designs[2]["cllr"] < designs[0]["cllr"] < designs[1]["cllr"]


def cllr_by_resampling(trials, resamples=2000):
    """Cllr by its formula, for each resample of the speakers behind exported trials."""
    folders = [[trial[side].split("/")[-2] for trial in trials] for side in ("questioned", "known")]
    names, speakers = np.unique(folders, return_inverse=True)
    questioned, known = speakers.reshape(2, -1)
    same = questioned == known
    lrs = 10 ** np.array([float(trial["log10_lr_raw"]) for trial in trials])
    bits = np.log2(1 + np.where(same, 1 / lrs, lrs))
    costs = []
    for drawn in np.random.default_rng(1).integers(len(names), size=(resamples, len(names))):
        times = np.bincount(drawn, minlength=len(names))
        same_cost = np.average(bits[same], weights=times[known[same]])
        pairs = times[questioned[~same]] * times[known[~same]]
        costs.append((same_cost + np.average(bits[~same], weights=pairs)) / 2)
    return np.array(costs)


def test_every_method_can_be_validated(run, model, corpora, tmp_path):
    methods = [part for name in METHODS for part in ("--method", name)]
    outs = ["--out", tmp_path / "v.pdf", "--out", tmp_path / "v.csv"]
    printed = run("validate", *corpora.real, *methods, *outs, "--json").json["methods"]
    found = {figures["method"]: figures for figures in printed}
    exported = list(csv.DictReader((tmp_path / "v.csv").read_text().splitlines()))
    assert list(found) == list(METHODS)
    assert sorted(found, key=lambda method: found[method]["cllr"])[:2] == ["neural", "gmm-ubm"]
    assert not any(t["questioned"].split(".")[0] == t["known"].split(".")[0] for t in exported)
    for method, figures in found.items():
        trials = [trial for trial in exported if trial["method"] == method]
        labels = np.array([int(trial["same_speaker"]) for trial in trials])
        assert (figures["same_trials"], figures["different_trials"]) == (44, 1848)
        assert (labels.sum(), len(labels)) == (44, 44 + 1848)
        raw, bounded = (
            LLRData(
                features=np.array([float(trial[column]) for trial in trials]), hypothesis=labels
            )
            for column in ("log10_lr_raw", "log10_lr")
        )
        assert figures["cllr"] == pytest.approx(cllr(raw), abs=1e-5), method
        assert figures["cllr_bounded"] == pytest.approx(cllr(bounded), abs=1e-5), method
        assert figures["cllr_min"] == pytest.approx(cllr_min(raw), abs=1e-4), method

        # 500 resamples place a 2.5% limit within about 2 points, at three standard errors. The
        # upper limit also allows for a 23rd speaker, whose trials of both kinds cost 8 bits each.
        low, high = figures["cllr_interval"]
        resampled = cllr_by_resampling(trials)
        assert np.mean(resampled < low) == pytest.approx(0.025, abs=0.021), method
        assert np.mean(resampled > high - 8 / 23) == pytest.approx(0.025, abs=0.021), method
        assert figures["passed"] == (high < 1)
    text = text_of(tmp_path / "v.pdf")
    assert all(method.title in text for method in METHODS.values())
    assert all(
        title in text for title in ("Tippett", "DET", "distributions", "Cross-entropy", "zoo")
    )


def test_a_failed_validation_gives_no_ratio(run, corpora, tmp_path):
    mixed = shutil.copytree(corpora.clean, tmp_path / "mixed")
    seconds = [max((mixed / speaker).iterdir()) for speaker in corpora.speakers]
    for path, speaker in zip(seconds, corpora.speakers[1:] + corpora.speakers[:1], strict=True):
        path.rename(mixed / speaker / path.name)
    (row,) = run("rank", *corpora.lineup("clean")[:2], "--population", mixed, "--json").json[
        "ranking"
    ]
    assert row["log10_lr"] is None
    assert "failed its validation" in row["lr_problem"]
    assert row["validation"]["cllr"] == pytest.approx(1, abs=0.12)


def test_two_parts_of_one_recording_get_no_ratio(run, corpora, tmp_path):
    case = tmp_path / "case"
    run("case", "new", case)
    run("case", "add", case, path := corpora.file("known", corpora.suspects[0], 0), "--questioned")
    run("case", "assign", case, path.name, "--suspect", "A", "--region", 25, 45)
    (row,) = run("compare", case, "--population", corpora.clean, "--json").json["ranking"]
    assert (row["log10_lr"], "one recording" in row["lr_problem"]) == (None, True)


def test_an_unfit_population_is_refused(run, corpora, tmp_path):
    def refusal(population, *options, lineup=corpora.lineup()[:2]):
        return run("rank", *lineup, "--population", population, *options, status=2).err

    own = shutil.copytree(corpora.clean, tmp_path / "own")
    inside = [corpora.lineup()[0], next((own / corpora.speakers[0]).iterdir())]
    assert "holds a recording of the case" in refusal(own, lineup=inside)
    assert "Its table gives M" in refusal(own, "--sex", "F")
    (own / "speakers.csv").unlink()
    assert "sex of the population's speakers" in refusal(own)
    for speaker in corpora.speakers[:3]:  # the second session becomes a trimmed copy of the first
        first, second = sorted((own / speaker).iterdir())
        second.unlink()
        write(second.with_suffix(".wav"), read(first, 16_000)[9000:], 16_000)
    assert "has 19 speakers" in refusal(own, "--sex", "M")


def test_strangers_and_doubles_are_flagged(run, model, corpora, tmp_path):
    own = corpora.copy("clean", tmp_path / "own")
    twice = next(
        s for s in corpora.speakers if len(list((corpora.speech / "clean" / s).iterdir())) > 2
    )
    (own / "Twin").mkdir()
    shutil.copyfile(corpora.file("clean", twice, 2), own / "Twin/x.ogg")
    (own / "speakers.csv").write_text(
        "speaker,sex,language\n" + "".join(f"{s},M,English\n" for s in [*corpora.speakers, "Twin"])
    )
    member = write(
        tmp_path / "member.wav",
        read(corpora.file("known", corpora.speakers[5], 0), 16_000)[:240_000],
        16_000,
    )
    copy = write(
        tmp_path / "copy.wav",
        read(corpora.file("clean", corpora.speakers[6], 0), 16_000)[3000:],
        16_000,
    )
    case = tmp_path / "case"
    run("case", "new", case)
    run("case", "add", case, corpora.lineup("clean")[0], "--questioned")
    people = {
        "Member": member,
        "Copy": copy,
        "Woman": corpora.file("clean", "F1462", 0),
        "Plain": corpora.lineup()[2],
    }
    for name, path in people.items():
        run(
            "case",
            "add",
            case,
            path,
            "--suspect",
            name,
            "--language",
            "Welsh" if name == "Member" else "english",
        )
    found = rows(run("compare", case, "--population", own, "--population-matches", "--json"))
    said = {name: " ".join(row["lr_cautions"]) for name, row in found.items()}
    assert f"seems to be the population's speaker {corpora.speakers[5]}" in said["Member"]
    assert "is Welsh" in said["Member"]
    assert "holds a recording of the case" in found["Copy"]["lr_problem"]
    assert f"{twice} and Twin of the population seem to be one speaker" in said["Plain"]
    assert found["Member"]["lr_status"] == "indicative"
    assert (found["Woman"]["lr_indicative"], "outside the population" in said["Woman"]) == (
        True,
        True,
    )
    assert (found["Plain"]["lr_indicative"], len(found["Plain"]["lr_cautions"])) == (False, 2)


def test_the_report_has_the_ratios_and_marks_a_late_change(run, corpora, tmp_path):
    case, pdf = corpora.case(run, tmp_path / "case"), tmp_path / "r.pdf"
    run("case", "population", case, *corpora.real, "--different", "Another man from *Leeds*")
    found = run("report", case, "--out", pdf, "--force", "--json").json
    assert all(row["lr_sentence"] in pages(pdf)[0] for row in found["ranking"])
    assert "Another man from *Leeds*" in text_of(pdf)
    assert "logged before any likelihood ratio was shown" in text_of(pdf)
    actions = [entry["action"] for entry in run("case", "log", case, "--json").json["log"]]
    assert list(dict.fromkeys(actions))[-3:] == ["setting", "result", "export"]

    name = corpora.lineup()[0].name
    assert (
        "In use: 0–8000 Hz, no codec, SNR 20 dB"
        in run("case", "condition", case, name, "--snr-db", 20).out
    )
    assert run("report", case, "--out", pdf, "--force", "--json").json["ranking"][0][
        "lr_indicative"
    ]
    assert "After a likelihood ratio had been seen, 1 change" in pages(pdf)[0]
    assert "Changes made after seeing a result" in text_of(pdf)


@pytest.mark.parametrize(
    ("method", "audio"), [("neural", False), ("gmm-ubm", False), ("gmm-ubm", True)]
)
def test_a_disclosure_verifies_on_another_machine(
    run, model, corpora, tmp_path, monkeypatch, method, audio
):
    case, sent = corpora.case(run, tmp_path / "case"), tmp_path / "sent"
    run("case", "population", case, *corpora.real, "--method", method)
    run("report", case, "--out", tmp_path / "r.pdf", "--force")
    run("disclose", case, "--out", sent, *["--with-audio"] * audio)
    assert len((sent / "validation-1.csv").read_text().splitlines()) == 1 + 44 + 1848

    monkeypatch.delenv("FORENSIC_GUI_MODEL")
    monkeypatch.setenv("FORENSIC_GUI_HOME", str(tmp_path / "elsewhere"))
    assert "not on this machine" in run("verify", case, status=1).out
    assert (
        "not on this machine" in run("compare", sent).err
    )  # only `verify` runs a case's own model
    found = run("verify", sent, "--report", tmp_path / "r.pdf", "--json").json
    assert (found["passed"], any("not at hand" in note for note in found["notes"])) == (
        True,
        not audio,
    )
    with closing(sqlite3.connect(sent / "case.sqlite")) as database, database:
        database.execute("UPDATE arrays SET data = zeroblob(length(data))")
    assert "missing or changed" in run("verify", sent, status=1).out


def test_a_population_file_that_changes_is_noticed(run, case, voices, population, tmp_path):
    own = shutil.copytree(population, tmp_path / "own")
    run("compare", case, "--population", own, "--population-questioned", own)
    shutil.copyfile(voices[1], changed := own / "M100" / "day1.ogg")
    assert (
        f"{changed.name} of the reference population: it has changed"
        in run("verify", case, status=1).out
    )


def test_a_copy_behind_a_codec_or_a_room_gets_no_ratio(run, corpora):
    for condition in ("telephone", "room"):
        for speaker in corpora.suspects:
            pair = [corpora.file(corpus, speaker, 0) for corpus in (condition, "clean")]
            (row,) = run("rank", *pair, "--json").json["ranking"]
            assert "share audio" in " ".join(row["cautions"]), pair
    (row,) = run("rank", *pair, *corpora.real, "--json").json["ranking"]
    assert row["log10_lr"] is None


@pytest.mark.parametrize("method", [name for name in METHODS if name != "neural"])
def test_every_built_in_method_notices_a_member_of_the_population_and_a_copy(
    run, population, tmp_path, method
):
    """On synthetic voices, since the 1993 distances fail their validation on the real ones.

    The neural model knows only real voices, so the next test has it.
    """
    questioned, stranger, member = (
        synthetic.write_like_population(tmp_path / f"{number}.ogg", number)
        for number in (1, 2, 105)
    )
    copy = write(tmp_path / "copy.wav", read(population / "M106/day1.ogg", 16_000)[9000:], 16_000)
    options = ["--population", population, "--population-questioned", population]
    found = rows(
        run("rank", questioned, stranger, member, copy, *options, "--method", method, "--json")
    )
    assert found[str(stranger)]["validation"]["method"] == method
    assert found[str(stranger)]["lr_problem"] is None
    assert "population's speaker" not in " ".join(found[str(stranger)]["lr_cautions"])
    assert "population's speaker M105" in " ".join(found[str(member)]["lr_cautions"])
    assert "holds a recording of the case" in found[str(copy)]["lr_problem"]


def test_a_method_that_misses_members_is_at_most_indicative(run, corpora):
    """The GMM score notices only 7 of these 22 members, so no statement may earn it the scale."""
    pair = [corpora.lineup("clean")[0], corpora.file("known", corpora.speakers[5], 0)]
    options = ["--population", corpora.clean, "--population-matches", "--method", "gmm"]
    (row,) = run("rank", *pair, *options, "--json").json["ranking"]
    assert (row["lr_status"], row["lr_verbal"]) == ("indicative", None)
    assert "not from a neural model" in " ".join(row["lr_cautions"])


@pytest.mark.parametrize("method", ["gmm-ubm", "neural"])
def test_a_real_member_of_the_population_and_a_copy_are_noticed(
    run, model, corpora, tmp_path, method
):
    whole = read(corpora.file("known", corpora.speakers[5], 0), 16_000)
    member = write(tmp_path / "member.wav", whole[20 * 16_000 :], 16_000)
    original = min((corpora.earlier / corpora.speakers[6]).iterdir())
    copy = write(tmp_path / "copy.wav", read(original, 16_000)[9000:], 16_000)
    options = [*corpora.real, "--population-matches"]
    questioned = corpora.lineup()[0]
    found = rows(run("rank", questioned, member, copy, *options, "--method", method, "--json"))
    assert "holds a recording of the case" in found[str(copy)]["lr_problem"]
    cautions = " ".join(found[str(member)]["lr_cautions"])
    assert f"population's speaker {corpora.speakers[5]}" in cautions
    assert found[str(member)]["lr_status"] == "indicative"


def test_a_few_odd_members_do_not_vouch_for_their_sex_or_band(run, corpora, tmp_path):
    own = corpora.copy("clean", tmp_path / "own", [*corpora.speakers[2:], "F1462", "F1585"])
    corpora.copy("telephone", own, corpora.speakers[:2])
    call, woman = (
        corpora.file("telephone", corpora.suspects[2], 0),
        corpora.file("clean", "F1673", 0),
    )
    options = ["--population", own, "--population-questioned", corpora.telephone, "--json"]
    found = rows(run("rank", corpora.lineup()[0], call, woman, *options))
    assert found[str(call)]["validation"]["known"]["simulated"]["high_hz"] == 3400
    assert found[str(call)]["lr_indicative"]
    assert "(women)" in found[str(woman)]["lr_problem"]
    assert "judged from the median pitch" in found[str(woman)]["lr_problem"]


def test_the_examiner_cannot_talk_a_mismatch_away(run, corpora, tmp_path):
    case, name = corpora.case(run, tmp_path / "case"), corpora.lineup()[0].name
    run("compare", case, "--population", corpora.clean, "--population-questioned", corpora.clean)
    plain = [
        "--codec",
        "none",
        "--low-hz",
        0,
        "--high-hz",
        8000,
        "--snr-db",
        60,
        "--microphone-db",
        0,
    ]
    run("case", "condition", case, name, *plain, "--reverberation-s", 0)
    row = run("compare", case, "--json").json["ranking"][0]
    assert (row["lr_indicative"], "the examiner chose" in " ".join(row["lr_cautions"])) == (
        True,
        True,
    )
    for recording in (name, corpora.lineup()[1].name):
        run("case", "edit", case, recording, "--session", "The call")
    assert (
        "one recording session" in rows(run("compare", case, "--json"))["Suspect A"]["lr_problem"]
    )


def test_regions_are_a_late_change_and_a_new_suspect_is_not(run, corpora, tmp_path):
    case, pdf = corpora.case(run, tmp_path / "case"), tmp_path / "r.pdf"
    own = shutil.copytree(corpora.clean, tmp_path / "own")
    first = rows(run("compare", case, "--population", own, *corpora.real[2:], "--json"))
    run("case", "add", case, corpora.lineup()[3], "--suspect", "Suspect C")
    own.rename(tmp_path / "away")
    now = rows(run("compare", case, "--json"))
    assert now["Suspect A"]["log10_lr_raw"] == pytest.approx(first["Suspect A"]["log10_lr_raw"])
    assert "Choose the population again" in now["Suspect C"]["lr_problem"]
    (tmp_path / "away").rename(own)
    run("report", case, "--out", pdf, "--force", "--without", "phonetics")
    assert "and not changed" in text_of(pdf)
    run("case", "edit", case, corpora.lineup()[1].name, "--exclude", 0, 1)
    run("report", case, "--out", pdf, "--force", "--without", "phonetics")
    assert "1 change to its basis" in pages(pdf)[0]
    assert "Changes made after seeing a result" in text_of(pdf)
