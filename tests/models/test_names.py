import csv
import json
import shutil
from dataclasses import replace

import pytest

import forensic_gui
from forensic_gui.base.stored import from_json
from forensic_gui.case.contents import Analysis
from forensic_gui.models import installation
from forensic_gui.models.pins import PINS
from tests.pdfs import text_of
from tests.small_models import digest, projections, small_model

DESCRIBED = ("--name", "ResNet293 #1 *LM*", "--source", "WeSpeaker, of 3 May")


def in_use(run):
    return run("model", "list", "--json").json["models"][0]


def test_a_model_is_called_as_it_was_imported_or_else_by_its_file(run, tmp_path):
    run("model", "import", path := small_model(tmp_path / "small.onnx"))
    assert (in_use(run)["name"], in_use(run)["source"]) == ("small.onnx", "not given")
    run("model", "import", path, *DESCRIBED)
    run("model", "import", path)
    assert (in_use(run)["name"], in_use(run)["source"]) == DESCRIBED[1::2]


def test_a_pinned_file_has_the_pins_name(run, tmp_path, monkeypatch):
    path = small_model(tmp_path / "small.onnx")
    monkeypatch.setitem(PINS, "speaker", replace(PINS["speaker"], sha256=digest(path)))
    run("model", "import", path, *DESCRIBED)
    assert in_use(run)["name"] == "3D-Speaker CAM++"
    assert "huggingface.co/csukuangfj" in in_use(run)["source"]


def test_a_case_from_before_models_had_names_says_what_it_can():
    pinned, other = (
        from_json(json.dumps({"model": sha256}), Analysis).named_model.label
        for sha256 in (PINS["speaker"].sha256, "0" * 64)
    )
    assert (pinned.name, other.source) == ("3D-Speaker CAM++", "none was recorded")


def test_an_earlier_model_is_chosen_again_without_its_file(run, tmp_path, home):
    paths = [projections(tmp_path / f"{size}.onnx", size) for size in (4, 5, 6)]
    hashes = list(map(digest, paths))
    for path, name in zip(paths, ("One", "Twin", "Twin"), strict=True):
        run("model", "import", path, "--name", name)
        path.unlink()
    assert hashes[0][:12] in run("model", "list").out
    run("model", "use", "one")
    assert in_use(run)["sha256"] == hashes[0]
    assert "start of its SHA-256" in run("model", "use", "Twin", status=2).err
    assert "Installed: One" in run("model", "use", "Other", status=2).err
    (home / "data/models" / f"{hashes[1]}.json").write_bytes(b"\xff")
    run("model", "use", hashes[1][:8])
    listed = run("model", "--json").json["speaker_models"]
    assert [(own["name"], own["in_use"]) for own in listed] == [
        ("One", False), ("Twin", False), ("unnamed", True),
    ]  # fmt: skip


def test_a_report_names_the_model_as_the_case_recorded_it(run, case, tmp_path):
    run("model", "import", path := small_model(tmp_path / "small.onnx"), *DESCRIBED)
    run("case", "model", case)
    run("model", "import", path, "--name", "Renamed", "--source", "Elsewhere")
    name, source = DESCRIBED[1::2]
    wanted = {"name": name, "source": source, "sha256": digest(path)}
    assert run("compare", case, "--json").json["speaker_model"] == wanted
    run("report", case, "--out", pdf := tmp_path / "report.pdf")
    text = " ".join(text_of(pdf).split())
    assert f"The speaker model was “{name}”" in text
    assert f"by the speaker model “{name}” (source: {source})" in text
    assert "Renamed" not in text
    assert run("verify", case, "--report", pdf, "--json").json["passed"]


def test_two_models_are_validated_side_by_side(run, population, tmp_path):
    good = projections(tmp_path / "good.onnx", 48)
    poor = projections(tmp_path / "poor.onnx", 3, "feature", "embedding")
    run("model", "import", good, *DESCRIBED)
    alone = forensic_gui.validate(population)
    outs = [tmp_path / f"both.{suffix}" for suffix in ("csv", "pdf")]
    options = ["--model", poor, "--model", DESCRIBED[1], "--out", outs[0], "--out", outs[1]]
    first, second = run("validate", "--population", population, *options, "--json").json["methods"]
    assert first["speaker_model"] == {
        "name": "poor.onnx", "source": "not given", "sha256": digest(poor),
    }  # fmt: skip
    assert (second["speaker_model"], second["cllr"]) == (alone["speaker_model"], alone["cllr"])
    assert first["cllr"] != second["cllr"]
    assert forensic_gui.validate(population, models=[poor])["cllr"] == first["cllr"]
    assert installation.kept() == {digest(good): "speaker"}
    with outs[0].open(encoding="utf-8-sig") as file:
        names = [row["model"] for row in csv.DictReader(file)]
    assert names.count("poor.onnx") == names.count(DESCRIBED[1]) == len(names) / 2
    assert all(text in text_of(outs[1]) for text in ("poor.onnx", *DESCRIBED[1::2]))


def test_models_of_one_name_are_told_apart_beside_another_method(run, population, tmp_path):
    (tmp_path / "other").mkdir()
    paths = [projections(tmp_path / name, n) for name, n in (("m.onnx", 3), ("other/m.onnx", 48))]
    again = shutil.copy(paths[1], tmp_path / "other/again.onnx")
    options = [part for path in (*paths, again) for part in ("--model", path)]
    said = run("validate", "--population", population, "--method", "gmm-ubm", *options).out
    assert all(f"Neural score, m.onnx ({digest(path)[:12]})" in said for path in paths)
    assert (said.count("Neural score, "), "GMM-UBM score" in said) == (2, True)


@pytest.mark.parametrize("wanted", ["absent", "absent.onnx"])
def test_a_model_that_is_nowhere_is_refused(run, population, wanted):
    assert wanted in run("validate", "--population", population, "--model", wanted, status=2).err
