import hashlib
import shutil
from pathlib import Path

import pytest

from forensic_gui.audio import library
from tests.forgery import reseal, tamper
from tests.pdfs import pages


@pytest.fixture
def pdf(run, case, tmp_path):
    run("report", case, "--out", tmp_path / "report.pdf")
    return tmp_path / "report.pdf"


def failures(outcome):
    return "\n".join(check["text"] for check in outcome.json["checks"] if not check["passed"])


def test_a_sound_case_with_a_history_passes_and_the_check_is_logged(run, case, pdf):
    run("compare", case, "--threshold", 0.1)
    run("case", "remove", case, "same.flac")
    run("compare", case)
    run("case", "undo", case)
    out = run("verify", case, "--report", pdf).out
    assert "9 stored results recomputed" in out
    assert "This case produced report.pdf" in out
    assert run("case", "log", case, "--json").json["log"][-1]["action"] == "verify"


@pytest.mark.parametrize("harm", ["byte", "deletion"])
def test_changed_evidence_is_named_and_its_result_does_not_pass(run, case, pdf, voices, harm):
    kept = case / "originals" / hashlib.sha256(voices[2].read_bytes()).hexdigest()
    data = bytearray(kept.read_bytes())
    kept.unlink()
    if harm == "byte":
        data[len(data) // 2] ^= 1
        kept.write_bytes(data)
    found = failures(run("verify", case, "--json", status=1))
    assert "The original of other_man.flac" in found
    assert "cannot be recomputed" in found


@pytest.mark.parametrize(
    ("script", "named"),
    [
        ("UPDATE log SET summary = 'x' WHERE number = 4", "Log entry 4 was changed"),
        ("UPDATE log SET data = '{' WHERE number = 4", "Log entry 4 cannot be read"),
        ("DELETE FROM log WHERE number = 2", "Log entry 3 does not follow"),
        ("DELETE FROM log", "The log is empty"),
        (
            "UPDATE results SET json = replace(json, '\"rank\":2', '\"rank\":1')",
            "result of log entry 7",
        ),
        ("UPDATE results SET json = 'x'", "result of log entry 7 cannot be read"),
        ("DELETE FROM results", "result of log entry 7 is missing"),
        (
            "UPDATE items SET json = replace(json, 'Suspect A', 'Suspect Z')",
            "(Suspect A) is not what the log",
        ),
        ("UPDATE items SET json = replace(json, '0.07', '70')", "item analysis/0"),
    ],
)
def test_an_edited_row_is_named(run, case, pdf, tmp_path, script, named):
    tamper(case, script)
    assert named in failures(run("verify", case, "--json", status=1))
    run("report", case, "--out", tmp_path / "second.pdf", status=2)


def test_a_forged_result_with_fresh_hashes_fails_the_recomputation(run, case, pdf):
    tamper(case, "UPDATE results SET json = replace(json, '\"lpc-lr\":-0.', '\"lpc-lr\":-2.')")
    reseal(case)
    found = failures(run("verify", case, "--report", pdf, "--json", status=1))
    assert "“Suspect A” scores lpc-lr: stored -2." in found
    assert "does not reach the report's last hash" in found


def test_a_result_from_a_poisoned_cache_fails(run, case, monkeypatch):
    shutil.rmtree(case / "cache")
    with monkeypatch.context() as patch:
        patch.setattr(library.Resampler, "push", lambda _, block, last=False: block.clip(-0.1, 0.1))
        run("compare", case)
    assert "differs at" in failures(run("verify", case, "--json", status=1))


def test_a_log_cut_short_shows_only_against_the_report(run, case, pdf):
    tamper(case, "DELETE FROM log WHERE number > 6; DELETE FROM results")
    run("verify", case)
    assert "does not reach" in failures(run("verify", case, "--report", pdf, "--json", status=1))


def test_a_log_that_lost_only_the_reports_own_entry_fails(run, case, pdf):
    tamper(case, "DELETE FROM log WHERE action = 'export'")
    assert "lacks that entry" in failures(run("verify", case, "--report", pdf, "--json", status=1))


def test_a_changed_or_foreign_report_is_not_the_cases(run, case, pdf, tmp_path, voices):
    run("demo", "--save", tmp_path / "demo")
    assert (
        "not shown to have produced"
        in run("verify", tmp_path / "demo", "--report", pdf, status=1).out
    )
    pdf.write_bytes(pdf.read_bytes() + b"\n% a change")
    assert "not shown to have produced" in run("verify", case, "--report", pdf, status=1).out
    assert "no results attached" in run("verify", case, "--report", voices[0], status=1).out


def test_on_a_read_only_case_both_run_unlogged_and_say_so(run, case, tmp_path):
    for path in (case, case / "case.sqlite"):
        path.chmod(0o555)
    before = (case / "case.sqlite").read_bytes()
    assert "not logged" in run("report", case, "--out", tmp_path / "r.pdf").err
    assert "read-only case" in pages(tmp_path / "r.pdf")[0]
    out = run("verify", case, "--report", tmp_path / "r.pdf").out
    assert "making it again gives the same bytes" in out
    assert "not logged" in out.splitlines()[-2]
    assert (case / "case.sqlite").read_bytes() == before


def test_a_version_that_differs_is_listed(run, case, pdf):
    tamper(case, 'UPDATE results SET json = replace(json, \'"soxr":"\', \'"soxr":"0.0-\')')
    reseal(case)
    assert "computed with soxr 0.0-" in run("verify", case).out


def test_the_case_kept_from_format_1_passes_its_record_checks(run, tmp_path):
    case = shutil.copytree(
        Path(__file__).parents[1] / "fixtures" / "case-format-1", tmp_path / "case"
    )
    assert "3 originals" in run("verify", case).out
