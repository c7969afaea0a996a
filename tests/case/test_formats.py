"""Cases of a released format, their migration, and what only a newer version knows."""

import hashlib
import json
import shutil
import subprocess
import sys

import pytest

from forensic_gui.engine.session import Session
from tests.forgery import query, reseal, sql, tamper
from tests.synthetic import FORMAT_1

# Whether this version computes what 0.3.0 did: 0 if so, and 3 if not.
STATUS_FOR_FORMAT_1 = 3


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(FORMAT_1 / "disclosure", tmp_path / "old")


def printed(name):
    return json.loads((FORMAT_1 / "printed" / f"{name}.json").read_text())


def keys_of(value, place=""):
    """Every path to a key."""
    if isinstance(value, dict):
        return {p for k, v in value.items() for p in (f"{place}/{k}", *keys_of(v, f"{place}/{k}"))}
    return {p for item in value for p in keys_of(item, place)} if isinstance(value, list) else set()


def holds(now, then):
    """Whether all that was there is still there. More keys may be."""
    if isinstance(then, dict):
        return all(holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then, strict=True))
    return now == then


def files_of(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_a_disclosure_of_format_1_verifies_with_its_report(run, old):
    report = ["--report", FORMAT_1 / "report.pdf"]
    found = run("verify", old, *report, "--json", status=STATUS_FOR_FORMAT_1).json
    passed = " ".join(check["text"] for check in found["checks"] if check["passed"])
    assert found["intact"]
    assert "This case produced report.pdf" in passed
    assert "5 originals" in passed


def test_a_case_of_format_1_verifies_from_its_populations_audio(run, tmp_path):
    case = shutil.copytree(FORMAT_1 / "case", tmp_path / "case")
    (case / "disclosed").mkdir()
    for path in (FORMAT_1 / "model.onnx", *FORMAT_1.glob("population/*/*")):
        shutil.copyfile(path, case / "disclosed" / hashlib.sha256(path.read_bytes()).hexdigest())
    found = run("verify", case, "--json", status=STATUS_FOR_FORMAT_1).json
    assert not any("not at hand" in note for note in found["notes"])


def test_a_case_of_format_1_opens_whole(run, old):
    then, now = printed("show"), run("case", "show", old, "--json").json
    assert then.pop("population").split(", hash")[0] in now["population"]
    then.pop("last_hash")
    assert holds(now, then)
    assert run("case", "turns", old, "call.ogg", "--json").json == printed("turns")
    (_, corrected, *_) = run("phonetics", "--case", old, "--json").json["voices"]
    assert (corrected["corrections"], corrected["settings"][:9]) == (2, "pitch 70–")
    stored = run("case", "results", old, "--json").json["results"]
    assert [own["result"]["framework"]["method"] for own in stored] == [
        "lpc-cepstral", "gmm", "neural", "gmm-ubm",
    ]  # fmt: skip
    assert "Forensic GUI 0.3.0 stored it" in run("case", "results", old, stored[0]["entry"]).out


def test_every_key_that_was_printed_still_is(run, old, population):
    run("model", "import", FORMAT_1 / "model.onnx")
    run("case", "population", old, "--population", population, "--method", "gmm-ubm")
    for name, command in {
        "compare": ["compare", old],
        "phonetics": ["phonetics", "--case", old],
        "sensitivity": ["sensitivity", old],
    }.items():
        assert keys_of(printed(name)) <= keys_of(run(*command, "--json").json)


def test_every_edit_of_format_1_can_be_undone_and_made_again(old):
    with Session.open(old) as session:
        whole, edits = session.contents, len(session.store.snapshot.undoable)
        for _ in range(edits):
            session.store.undo()
        assert (edits > 15, session.contents.recordings) == (True, [])
        for _ in range(edits):
            session.store.redo()
        assert (session.contents, session.record_problems()) == (whole, [])


def test_a_migration_keeps_the_old_database_and_every_hash_and_is_logged(run, old):
    before, log = (old / "case.sqlite").read_bytes(), query(old, "SELECT * FROM log")
    run("case", "set", old, "--notes", "Reopened")
    *earlier, migration, edit = query(old, "SELECT * FROM log")
    assert (query(old, "PRAGMA user_version"), earlier, edit[3]) == ([(2,)], log, "edit")
    assert (old / "case-format-1.sqlite").read_bytes() == before
    assert (migration[3], migration[6]) == ("migrate", log[-1][7])
    assert hashlib.sha256(before).hexdigest() in migration[5]
    run("case", "set", old, "--notes", "Again")
    assert query(old, "SELECT count(*) FROM log WHERE action = 'migrate'") == [(1,)]


def test_a_reader_does_not_migrate(run, old):
    (old / "cache").mkdir()
    before = files_of(old)
    run("case", "show", old)
    run("case", "log", old)
    assert files_of(old) == before


def test_an_old_case_on_read_only_media_is_not_written(run, old):
    for path in (*old.rglob("*"), old):
        path.chmod(0o555)
    before = files_of(old)
    assert "not logged" in run("verify", old, status=STATUS_FOR_FORMAT_1).out
    assert files_of(old) == before


def test_a_damaged_old_case_is_not_migrated(run, old):
    sql(old, "UPDATE items SET json = '[' WHERE key = 'details/0'")
    before = (old / "case.sqlite").read_bytes()
    assert "damaged" in run("compare", old, status=2).err
    assert (old / "case.sqlite").read_bytes() == before


KILLED_WHILE_MIGRATING = """
import os, sys
from pathlib import Path
from forensic_gui.case.folder import CaseFolder
from forensic_gui.case.store import Store

def copy_to(store, target):
    target.execute("PRAGMA cache_size = 1")  # so that pages reach the file before the end
    def die(status, remaining, total):
        if remaining <= total * float(sys.argv[2]):
            os._exit(9)
    store._connection.backup(target, pages=1, progress=die)

Store.copy_to = copy_to
CaseFolder(Path(sys.argv[1])).open(writable=True)
"""


@pytest.mark.parametrize("share_left", [0.9, 0.1])
def test_a_migration_that_is_killed_leaves_the_old_case(run, old, share_left):
    log = query(old, "SELECT * FROM log")
    killed = subprocess.run([sys.executable, "-c", KILLED_WHILE_MIGRATING, old, str(share_left)])
    assert (killed.returncode, (old / "case.sqlite-journal").exists()) == (9, True)
    assert len(run("case", "log", old, "--json").json["log"]) == len(log)
    assert query(old, "PRAGMA user_version") == [(1,)]
    run("case", "set", old, "--notes", "After the crash")
    assert query(old, "SELECT * FROM log")[: len(log)] == log


@pytest.mark.parametrize(
    "script",
    [
        "PRAGMA user_version = 3",
        "INSERT INTO items VALUES ('transcript/99', '{}')",
        "UPDATE log SET data = replace(data, 'full_quality', 'a_later_field')",
    ],
)
def test_what_only_a_newer_version_knows_is_not_called_damage(run, old, script):
    tamper(old, script)
    reseal(old)
    for command in ("compare", "verify"):
        said = run(command, old, status=2).err
        assert ("from a newer version" in said, "damaged" in said) == (True, False)


def test_a_format_below_the_first_is_not_called_newer(run, old):
    sql(old, "PRAGMA user_version = 0")
    assert "damaged" in run("compare", old, status=2).err


def test_a_result_of_an_unknown_kind_is_kept_and_named(run, small_case, tmp_path):
    case = shutil.copytree(small_case, tmp_path / "case")
    tamper(case, "UPDATE log SET data = json_set(data, '$.kind', 'tokens') WHERE action = 'result'")
    reseal(case)
    assert "of a kind from a newer version" in run("verify", case, status=3).out
    assert "From a newer version" in run("case", "results", case).out
    run("compare", case)


@pytest.mark.parametrize("command", ["compare", "verify"])
def test_an_old_case_that_fails_its_checks_is_left_as_it_was_found(run, old, command):
    sql(old, "UPDATE items SET json = json_set(json, '$.notes', 'x') WHERE key = 'details/0'")
    before = (old / "case.sqlite").read_bytes()
    said = run(command, old, status=1 if command == "verify" else 2)
    assert "is not what the log records" in said.out + said.err
    assert (old / "case.sqlite").read_bytes() == before
    assert not (old / "case-format-1.sqlite").exists()


@pytest.mark.parametrize("writable", [True, False])
def test_a_copy_of_an_old_case_has_the_old_database_and_a_logged_migration(old, tmp_path, writable):
    before, copy = (old / "case.sqlite").read_bytes(), tmp_path / "copy"
    with Session.open(old, writable=writable) as session:
        session.save_as(copy).close()
    assert (copy / "case-format-1.sqlite").read_bytes() == before
    ((logged,),) = query(copy, "SELECT data FROM log WHERE action = 'migrate'")
    assert hashlib.sha256(before).hexdigest() in logged


def test_a_changed_old_database_fails(run, old):
    run("case", "set", old, "--notes", "Reopened")
    with (old / "case-format-1.sqlite").open("ab") as kept:
        kept.write(b"x")
    assert "case-format-1.sqlite is not the database" in run("verify", old, status=1).out


def test_the_examiner_is_told_of_a_migration_once(run, old):
    said = [run("case", "set", old, "--notes", notes).err for notes in ("One", "Two")]
    assert ["Earlier versions can open only that file" in text for text in said] == [True, False]
