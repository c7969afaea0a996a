import csv
import hashlib
import json
import shutil
import sqlite3
import stat
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forensic_gui import Refusal, Settings
from forensic_gui.case import edits
from forensic_gui.case.changes import replayed
from forensic_gui.case.contents import Contents, Region
from forensic_gui.case.log import breaks
from forensic_gui.case.sharing import share_stretch
from forensic_gui.case.store import Store
from forensic_gui.engine.session import Session
from forensic_gui.engine.stored_results import stored_results
from forensic_gui.features.comparison.kind import compare_and_record
from forensic_gui.features.review.kinds import KINDS
from tests.forgery import sql
from tests.sounds import COMMAND


def test_originals_are_kept_byte_for_byte_and_read_only(run, case, voices):
    run("compare", case)
    listed = run("case", "show", case, "--json").json["recordings"]
    for path, recording in zip(voices, listed, strict=True):
        kept = case / "originals" / hashlib.sha256(path.read_bytes()).hexdigest()
        assert (recording["name"], recording["sha256"]) == (path.name, kept.name)
        assert kept.read_bytes() == path.read_bytes()
        assert stat.S_IMODE(kept.stat().st_mode) == 0o444
    assert listed[0]["entries"]["exhibit"] == "Q1"


def test_a_cases_speech_is_cached_nowhere_else(run, case, home):
    run("compare", case)
    assert len(list(case.rglob("*.entry"))) > 4  # each recording, and the models of its voice
    assert not list(home.rglob("*.entry"))


def test_a_moved_case_gives_the_same_result_without_its_cache(run, case, voices, tmp_path):
    before = run("compare", case, "--json").json
    moved = case.rename(tmp_path / "byla ž #1 100%?")
    shutil.rmtree(moved / "cache")
    assert run("compare", moved, "--json").json == before
    from_files = run("rank", *voices, "--json").json["ranking"]
    assert [row["distances"] for row in before["ranking"]] == [
        row["distances"] for row in from_files
    ]


def test_a_read_only_case_opens_and_is_not_touched(run, case):
    def state():
        return {path: path.is_file() and path.read_bytes() for path in case.rglob("*")}

    shutil.rmtree(case / "cache")
    for path in (*case.rglob("*"), case):
        path.chmod(0o555)
    before = state()
    assert "neither stored nor logged" in run("compare", case).err
    assert "read-only" in run("case", "remove", case, "same.flac", status=2).err
    assert state() == before


def test_a_second_writer_is_told_and_a_reader_is_let_in(case):
    with Session.open(case):
        second = subprocess.run([*COMMAND, "case", "undo", case], capture_output=True, text=True)
        assert (second.returncode, "open in another window" in second.stderr) == (2, True)
        assert subprocess.run([*COMMAND, "case", "show", case], capture_output=True).returncode == 0


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("PRAGMA user_version = 3", "newer version"),
        ("CREATE TRIGGER t AFTER INSERT ON items BEGIN DELETE FROM results; END", "altered"),
        ('UPDATE items SET json = replace(json, \'"sha256":"\', \'"sha256":"../\')', "damaged"),
        ("UPDATE items SET json = '[' WHERE key = 'details/0'", "damaged"),
        ("DROP TABLE log", "no such table"),
    ],
)
def test_a_case_that_cannot_be_trusted_gets_a_clear_message(run, case, script, cause):
    sql(case, script)
    assert cause in run("compare", case, status=2).err


def test_a_link_in_a_case_is_not_followed(run, case, voices):
    original = next((case / "originals").iterdir())
    original.unlink()
    original.symlink_to(voices[0])
    assert "is a link" in run("compare", case, status=2).err


def test_an_original_that_changed_is_not_analysed(run, case, voices):
    kept = case / "originals" / hashlib.sha256(voices[0].read_bytes()).hexdigest()
    kept.chmod(0o644)
    kept.write_bytes(voices[2].read_bytes())
    assert "questioned.flac: its bytes no longer match" in run("compare", case, status=2).err


def test_a_new_case_never_takes_over_a_folder(run, case):
    assert "not empty" in run("case", "new", case, status=2).err
    assert len(run("case", "show", case, "--json").json["recordings"]) == 4


def test_removal_hides_and_undo_works_after_reopening(run, case):
    def names():
        return [r["name"] for r in run("case", "show", case, "--json").json["recordings"]]

    everything = names()
    run("case", "remove", case, "same.flac")
    assert "same.flac" not in names()
    assert len(list((case / "originals").iterdir())) == 4
    run("case", "undo", case)
    assert names() == everything
    run("case", "redo", case)
    assert "nothing to redo" in run("case", "redo", case, status=2).err
    assert "same.flac" not in names()


def test_the_log_has_who_when_and_what_and_anyone_can_check_its_chain(run, case, tmp_path):
    run("compare", case, "--threshold", 0.1, "--out", tmp_path / "results.csv")
    run("case", "undo", case)
    run("case", "log", case, "--out", tmp_path / "log.csv")
    rows = list(csv.DictReader((tmp_path / "log.csv").open(encoding="utf-8-sig")))
    assert [row["action"] for row in rows] == [
        "start",
        "case",
        *["import"] * 4,
        "setting",
        "result",
        "export",
        "undo",
    ]
    assert "Threshold 0.1" in rows[-3]["summary"]
    assert hashlib.sha256((tmp_path / "results.csv").read_bytes()).hexdigest() in rows[-2]["data"]
    previous = "0" * 64
    for entry in run("case", "log", case, "--json").json["log"]:
        fields = [entry[name] for name in ("number", "time", "who", "action", "summary", "data")]
        previous = hashlib.sha256(
            json.dumps([*fields, previous], separators=(",", ":")).encode()
        ).hexdigest()
        assert (entry["hash"], entry["who"][:12]) == (previous, "Examiner One")


def test_the_log_is_append_only_and_a_forced_change_shows(run, case):
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        sql(case, "DELETE FROM log")
    sql(case, "DROP TRIGGER log_no_update; UPDATE log SET who = 'someone' WHERE number = 3")
    assert "Log entry 3 was changed" in run("case", "log", case).err


def random_edit(contents, kind, number, text):
    recordings, regions = contents.recordings, contents.all(Region)
    if kind == 0 or not recordings:
        return edits.add_recording(edits.Owner("suspect", text), "a.wav", f"{number:064x}")
    target = recordings[number % len(recordings)]
    return [
        edits.remove_recordings([target.id]),
        edits.add_regions(target.id, [edits.Mark(0, number, "exclude", text)]),
        edits.remove_regions([r.id for r in regions[:1]] or [-1]),
        share_stretch(target.id, edits.Owner("questioned"), (1, 2)),
        edits.move_recording(target.id, edits.Owner("suspect", text)),
        edits.rename_speaker(target.speaker, text),
        edits.set_entries(target.id, {"custody": text}),
        edits.set_settings(Settings(min_length_ms=number)),
    ][kind - 1]


@given(st.lists(st.tuples(st.integers(0, 11), st.integers(0, 9), st.text(max_size=4)), max_size=25))
def test_undo_and_redo_follow_a_simple_stack_and_the_log_replays(steps):
    store = Store.new()
    past, future = [store.snapshot.contents], []
    for kind, number, text in steps:
        if kind in (9, 10):
            store.undo()
            future += [past.pop()] if len(past) > 1 else []
        elif kind == 11:
            store.redo()
            past += [future.pop()] if future else []
        else:
            try:
                contents = store.apply(random_edit(past[-1], kind, number, text)).contents
            except Refusal:
                continue
            past, future = ([*past, contents], []) if contents != past[-1] else (past, future)
        assert store.snapshot.contents == past[-1]
    copy = sqlite3.connect(":memory:")
    store.copy_to(copy)
    assert Store(copy, writable=False).snapshot == store.snapshot
    assert not list(breaks(store.snapshot.log))
    from_log = Contents()
    for entry in store.snapshot.log:
        from_log = replayed(from_log, entry.parsed())
    assert from_log == past[-1]


def test_the_case_kept_from_format_1_opens_whole(run, tmp_path):
    case = shutil.copytree(
        Path(__file__).parents[1] / "fixtures" / "case-format-1", tmp_path / "case"
    )
    shown = run("case", "show", case, "--json").json
    assert (shown["number"], shown["settings"]["threshold"]) == ("Format 1", 0.08)
    assert [(r["speaker"], r["channel"], len(r["regions"])) for r in shown["recordings"]] == [
        ("call.flac", 1, 2),
        ("Ąžuolas", 2, 0),
        ("Second", None, 0),
    ]
    with Session.open(case) as session:
        assert not list(breaks(session.store.snapshot.log))
        (stored,) = (own.result for own in stored_results(session.store, KINDS))
        for then, now in zip(
            stored.rankings[0].rows, compare_and_record(session).rankings[0].rows, strict=True
        ):
            assert {name: now.scores[name] for name in then.scores} == pytest.approx(
                then.scores, rel=1e-4
            )
    assert run("verify", case, "--json").json["passed"]
    run("case", "undo", case)
    assert run("case", "show", case, "--json").json["settings"]["threshold"] == 0.07
