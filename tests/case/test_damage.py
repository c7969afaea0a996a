"""Cases, caches, models and tables with seeded damage: the same result, or a refusal."""

import errno
import json
import os
import shutil
import sqlite3
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import forensic_gui
from forensic_gui import Refusal
from forensic_gui.base.cache import Cache
from forensic_gui.base.errors import Unavailable
from forensic_gui.base.stored import to_json
from forensic_gui.case.labels.files import read_labels
from forensic_gui.case.log import Data
from forensic_gui.engine.session import Session
from forensic_gui.features.comparison.kind import recalled_comparison
from forensic_gui.features.populations.choosing import PopulationRequest, choose_population
from forensic_gui.features.populations.corpus import read_corpus
from forensic_gui.features.populations.population_speech import population_speech
from forensic_gui.options.condition import Condition
from tests.small_models import digest, small_model

SEEDS = range(int(os.environ.get("FORENSIC_GUI_SEEDS", 3)) * 10)


def harmed(data, seed):
    """Cut short, with a hole, or with bits flipped where it is not blank."""
    dice, damaged = np.random.default_rng(seed), np.frombuffer(data, np.uint8).copy()
    places = dice.choice(np.flatnonzero(damaged), 1 + seed % 4)
    if seed % 5 == 0:
        return data[: places[0]]
    if seed % 5 == 1:
        damaged[places[0] :][:40] = 0
    else:
        damaged[places] ^= 1 << dice.integers(0, 8, len(places), np.uint8)
    return damaged.tobytes()


@pytest.fixture
def copy(small_case, tmp_path):
    case = shutil.copytree(small_case, tmp_path / "case")
    return case, forensic_gui.compare_case(case)


def test_a_damaged_database_gives_the_same_result_or_none(copy):
    (case, sound), refused = copy, 0
    data = (database := case / "case.sqlite").read_bytes()
    for seed in SEEDS:
        database.write_bytes(harmed(data, seed))
        try:
            assert forensic_gui.compare_case(case) == sound, seed
        except Refusal:
            refused += 1
    assert refused > len(SEEDS) / 3


def test_a_schema_that_is_not_text_is_called_damage(copy, run):
    database = copy[0] / "case.sqlite"
    database.write_bytes(database.read_bytes().replace(b"TABLE items", b"TA\xecLE items"))
    assert "is damaged" in run("compare", copy[0], status=2).err


def test_a_field_that_is_lost_does_not_stop_the_case_from_being_shown(copy, run):
    database = copy[0] / "case.sqlite"
    database.write_bytes(database.read_bytes().replace(b'"exhibit"', b'"exhibiu"'))
    assert "same.wav" in run("case", "show", copy[0]).out


def test_what_could_not_be_read_back_is_never_stored(copy, run):
    correction = "--correct", "leave out", "--selection", 1, 2, "--hz", "nan"
    assert (
        "cannot be stored" in run("case", "tracks", copy[0], "same.wav", *correction, status=2).err
    )
    assert forensic_gui.verify_case(copy[0])["passed"]


@contextmanager
def unreadable(path, monkeypatch):
    """As on a network drive that drops out. Permissions would not stop an administrator."""
    real = Path.open

    def fail(own, *values, **options):
        if own == path:
            raise OSError(errno.EIO, "Input/output error")
        return real(own, *values, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", fail)
        yield


def test_a_result_without_an_unreadable_original_is_not_put_on_the_record(copy, monkeypatch):
    case, sound = copy
    original = case / "originals" / sound["recordings"][1]["sha256"]
    with unreadable(original, monkeypatch), pytest.raises(forensic_gui.Refusal, match="output err"):
        forensic_gui.compare_case(case)
    assert forensic_gui.compare_case(case) == sound
    assert forensic_gui.verify_case(case)["passed"]


def test_a_population_file_that_is_unreadable_once_leaves_no_trace(
    copy, population, tmp_path, monkeypatch
):
    monkeypatch.setenv("FORENSIC_GUI_HOME", str(tmp_path / "no cache yet"))
    with Session.open(copy[0]) as session:
        chosen = choose_population(session.speech_store, PopulationRequest(population), "gmm-ubm")
        member, reference = chosen.known[0], population_speech(session.speech_store, chosen)
        speech = reference.speech(member, Condition(), None)
        with unreadable(population / member.name, monkeypatch), pytest.raises(Unavailable):
            speech.net_speech_s()
        assert speech.net_speech_s() > 5


def test_a_changed_setting_that_the_log_lacks_is_not_used(copy, run):
    with sqlite3.connect(copy[0] / "case.sqlite") as database:
        database.execute("UPDATE items SET json = replace(json, '0.07', '0.09')")
    assert "analysis/0 is not what the log records" in run("compare", copy[0], status=2).err
    assert "fails its checks" in run("case", "show", copy[0]).err


@pytest.mark.parametrize(
    "change", [{"speaker": 99}, {"sha256": "../../outside"}, {"channel": -1}, {"name": "../../x"}]
)
def test_a_forged_item_with_a_sound_chain_reaches_nothing_outside(copy, run, change):
    case, _ = copy
    with Session.open(case) as session:
        key, before = next(
            item for item in session.store.stored_items().items() if "recording" in item[0]
        )
        after = to_json(json.loads(before) | change)
        with session.store._transaction("edit", "Forged", Data(((key, before, after),))):
            session.store._connection.execute(
                "UPDATE items SET json = ? WHERE key = ?", (after, key)
            )
    run("report", case, "--out", case.parent / "r.pdf", status=0 if "name" in change else 2)
    assert {path.name for path in case.parent.iterdir()} <= {"case", "r.pdf"}


def test_a_damaged_or_shuffled_cache_changes_no_result(copy):
    case, sound = copy
    entries = {path: path.read_bytes() for path in sorted((case / "cache").iterdir())}
    assert len(entries) > 10
    for seed in range(5):
        for path, data in entries.items():
            path.write_bytes(harmed(data, seed))
        assert forensic_gui.compare_case(case) == sound
    for path, other in zip(entries, np.roll(list(entries), 1), strict=True):
        path.write_bytes(entries[other])
    assert forensic_gui.compare_case(case) == sound


def test_a_stored_result_is_shown_again_only_to_the_user_who_computed_it(
    copy, tmp_path, monkeypatch
):
    def recalled():
        with Session.open(copy[0]) as session:
            return recalled_comparison(session)

    assert recalled().rankings[0].rows[0].scores == copy[1]["ranking"][0]["scores"]
    with monkeypatch.context() as patch:
        patch.setenv("FORENSIC_GUI_HOME", str(tmp_path / "another user"))
        assert recalled() is None
    (original := next((copy[0] / "originals").iterdir())).chmod(0o600)
    original.write_bytes(harmed(original.read_bytes(), 2))
    assert recalled() is None


def test_an_entry_that_another_laboratory_rewrote_is_not_believed(tmp_path, monkeypatch):
    ours = Cache(tmp_path / "cache")
    ours.array("score", lambda: [1])
    monkeypatch.setenv("FORENSIC_GUI_HOME", str(tmp_path / "theirs"))
    monkeypatch.setattr(theirs := Cache(ours.folder), "_path", ours._path)
    assert theirs.array("score", lambda: [2]) == [2]
    assert ours.array("score", lambda: [3]) == [3]


@pytest.mark.parametrize("make", [lambda path: path.symlink_to(__file__), os.mkfifo])
def test_a_link_or_a_pipe_in_the_cache_is_not_opened(copy, run, make):
    (entry := next((copy[0] / "cache").iterdir())).unlink()
    make(entry)
    assert "must hold its own files" in run("compare", copy[0], status=2).err


def test_a_damaged_model_is_named_and_gives_no_figure(copy, run, tmp_path, home):
    run("model", "import", path := small_model(tmp_path / "small.onnx"))
    run("case", "model", copy[0])
    assert run("compare", copy[0], "--json").json["method"] == "neural"
    for seed in range(5):
        (home / "data" / "models" / digest(path)).write_bytes(harmed(path.read_bytes(), seed))
        found = forensic_gui.compare_case(copy[0])
        assert "is damaged" in found["missing"][0]
        assert "neural" not in found["ranking"][0]["scores"]
    run("model", "import", path)
    assert forensic_gui.compare_case(copy[0])["missing"] == ()


def test_a_damaged_model_file_is_imported_only_if_it_runs(tmp_path):
    from forensic_gui.models import installation

    data, refused = (path := small_model(tmp_path / "small.onnx")).read_bytes(), 0
    for seed in SEEDS:
        path.write_bytes(harmed(data, seed))
        try:
            installation.install(installation.SPEAKER, path)
        except Refusal:
            refused += 1
    assert refused > len(SEEDS) / 2


@given(seed=st.integers(0, 10**6))
def test_a_damaged_label_file_is_read_or_refused(shared, tmp_path, seed):
    sources = [*(shared / "labels").glob("*.[Tt][ex][xt]*"), *shared.glob("speech/meetings/*.rttm")]
    sources += (shared / "faults" / "labels").iterdir()
    for source in sources:
        (path := tmp_path / source.name).write_bytes(harmed(source.read_bytes(), seed))
        try:
            tiers = read_labels(path)
        except Refusal as cause:
            assert str(cause).startswith(source.name)  # noqa: PT017
        else:
            assert all(0 <= i.start_s <= i.end_s < np.inf for t in tiers for i in t.intervals)


@given(seed=st.integers(0, 10**6))
def test_a_damaged_table_of_speakers_never_gives_anyone_the_other_sex(tmp_path, seed):
    sexes = {"alder": "M", "birch": "F", "cedar": "M"}
    for name in sexes:
        (tmp_path / name).mkdir(exist_ok=True)
        (tmp_path / name / "1.wav").touch()
    table = "speaker,sex\n" + "".join(f"{name},{sex}\n" for name, sex in sexes.items())
    (tmp_path / "speakers.csv").write_bytes(harmed(table.encode(), seed))
    try:
        items = read_corpus([tmp_path])
    except Refusal as cause:
        assert "speakers.csv" in str(cause)  # noqa: PT017
    else:
        assert all(item.labels.sex in ("", sexes[item.labels.speaker]) for item in items)
