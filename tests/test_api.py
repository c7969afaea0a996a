"""The API gives what the commands print."""

import json

import numpy as np
import pytest

import forensic_gui


def plain(value):
    return json.loads(json.dumps(value))


def test_every_listed_name_is_there():
    assert all(callable(getattr(forensic_gui, name)) for name in forensic_gui.__all__)


def test_a_case_goes_from_files_to_a_verified_report_and_takes_its_cache_along(
    run, golden, tmp_path, home
):
    case, pdf = tmp_path / "case", tmp_path / "report.pdf"
    forensic_gui.make_case(case, golden[0], golden[1:], number="2027/17")
    assert not list(home.glob("cache/*.entry"))
    assert len(list(case.glob("cache/*.entry"))) == 4
    assert plain(forensic_gui.compare_case(case)) == run("compare", case, "--json").json
    assert forensic_gui.write_report(case, pdf)["ranking"][0]["suspect"] == "same"
    assert forensic_gui.verify_case(case, pdf)["passed"]
    assert not forensic_gui.verify_case(case, golden[0])["passed"]


def test_a_refused_file_makes_no_case(golden, tmp_path):
    with pytest.raises(forensic_gui.Refusal, match="test_api"):
        forensic_gui.make_case(tmp_path / "case", golden[0], [golden[1], __file__])
    assert not (tmp_path / "case").exists()


def test_separation_phonetics_and_validation(run, shared, golden, corpora):
    call = min(shared.glob("speech/calls/*.flac"))
    assert (
        plain(forensic_gui.diarize(call, speakers=2))
        == run("diarize", call, "--speakers", 2, "--json").json
    )
    assert (
        plain(forensic_gui.phonetics(golden[0], golden[1:2]))
        == run("phonetics", *golden[:2], "--json").json
    )
    assert (
        plain(forensic_gui.validate(corpora.clean))
        == run("validate", "--population", corpora.clean, "--json").json
    )


@pytest.mark.parametrize(
    "options", [{"number": 14}, {"nmber": "14"}, {"channel": 0}, {"channel": 1.0}]
)
def test_a_bad_option_is_refused_and_makes_no_case(golden, tmp_path, options):
    with pytest.raises(forensic_gui.Refusal):
        forensic_gui.make_case(tmp_path / "case", golden[0], golden[1:], **options)
    assert not (tmp_path / "case").exists()


def test_samples_from_a_long_file_are_the_callers_own(golden, monkeypatch):
    monkeypatch.setattr("forensic_gui.base.cache._MAPPED_FROM_BYTES", 1)
    samples, _ = forensic_gui.read_audio(golden[0], channel=np.int64(1))
    assert samples.flags.owndata
