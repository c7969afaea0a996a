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
    run, voices, tmp_path, home
):
    case, pdf = tmp_path / "case", tmp_path / "report.pdf"
    forensic_gui.make_case(case, voices[0], voices[1:], number="2027/17")
    assert not list(home.glob("cache/*.entry"))
    assert len(list(case.glob("cache/*.entry"))) == 4
    assert plain(forensic_gui.compare_case(case)) == run("compare", case, "--json").json
    assert forensic_gui.write_report(case, pdf)["ranking"][0]["suspect"] == "same"
    assert forensic_gui.verify_case(case, pdf)["passed"]
    assert not forensic_gui.verify_case(case, voices[0])["passed"]


def test_a_refused_file_makes_no_case(voices, tmp_path):
    with pytest.raises(forensic_gui.Refusal, match="test_api"):
        forensic_gui.make_case(tmp_path / "case", voices[0], [voices[1], __file__])
    assert not (tmp_path / "case").exists()


def test_separation_phonetics_and_validation(run, conversation, voices, population):
    assert (
        plain(forensic_gui.diarize(conversation, speakers=2))
        == run("diarize", conversation, "--speakers", 2, "--json").json
    )
    assert (
        plain(forensic_gui.phonetics(voices[0], voices[1:2]))
        == run("phonetics", *voices[:2], "--json").json
    )
    assert (
        plain(forensic_gui.validate(population))
        == run("validate", "--population", population, "--json").json
    )


@pytest.mark.parametrize(
    "options", [{"number": 14}, {"nmber": "14"}, {"channel": 0}, {"channel": 1.0}]
)
def test_a_bad_option_is_refused_and_makes_no_case(voices, tmp_path, options):
    with pytest.raises(forensic_gui.Refusal):
        forensic_gui.make_case(tmp_path / "case", voices[0], voices[1:], **options)
    assert not (tmp_path / "case").exists()


def test_samples_from_a_long_file_are_the_callers_own(voices, monkeypatch):
    monkeypatch.setattr("forensic_gui.base.cache._MAPPED_FROM_BYTES", 1)
    samples, _ = forensic_gui.read_audio(voices[0], channel=np.int64(1))
    assert samples.flags.owndata


def test_files_are_read_as_the_command_line_reads_them(run, voices, tmp_path):
    samples, rate = forensic_gui.read_audio(voices[0])
    (raw := tmp_path / "call.raw").write_bytes(samples.astype("<f4").tobytes())
    assert np.array_equal(forensic_gui.read_audio(raw, raw=f"f32le:{rate}")[0], samples)
    options = {"raw": {raw: f"f32le:{rate}"}, "sample_rate": {voices[2]: 11_025}}
    flags = "--raw", f"{raw}=f32le:{rate}", "--sample-rate", f"{voices[2]}=11025"
    found = forensic_gui.rank(raw, voices[1:3], **options)
    assert plain(found) == run("rank", raw, *voices[1:3], *flags, "--json").json


@pytest.mark.parametrize("options", [{"raw": "mulaw"}, {"raw": 8}, {"track": 0}, {"trak": 1}])
def test_a_bad_way_to_read_is_refused(voices, options):
    with pytest.raises(forensic_gui.Refusal, match=next(iter(options))):
        forensic_gui.info(voices[0], **options)
