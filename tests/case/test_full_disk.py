"""On a nearly full disk the cache gives way, and a result is stored whole or the command fails."""

import shutil
import subprocess
from contextlib import suppress

import pytest

from tests.conftest import new_case
from tests.sounds import noise, write


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=48m", "tmpfs", disk]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("this user cannot mount a small disk")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def fill(disk, leaving_bytes):
    with suppress(OSError), (disk / "filler").open("ab", buffering=0) as file:
        file.write(bytes(max(shutil.disk_usage(disk).free - leaving_bytes, 0)))


def results(run, case):
    return run("case", "results", case, "--json").json["results"]


@pytest.mark.parametrize("free_bytes", [150_000, 700_000])
def test_no_suspect_is_dropped_when_the_cache_has_no_room(run, voices, small_disk, free_bytes):
    case = new_case(run, small_disk / "case", voices)
    shutil.rmtree(case / "cache")
    fill(small_disk, free_bytes)
    found = run("compare", case, "--json").json
    assert (len(found["ranking"]), found["missing"], len(results(run, case))) == (3, [], 1)


def test_compare_fails_when_its_result_cannot_be_stored(run, voices, small_disk):
    case = new_case(run, small_disk / "case", voices)
    shutil.rmtree(case / "cache")
    fill(small_disk, 0)
    assert "has room" in run("compare", case, status=2).err
    (small_disk / "filler").unlink()
    assert results(run, case) == []


def test_the_cache_gives_way_to_a_recording_a_result_and_an_export(
    run, voices, small_disk, tmp_path
):
    case, take = small_disk / "case", write(tmp_path / "take.wav", noise(200_000) / 9)
    new_case(run, case, voices)
    for command in (
        ("compare", case),
        ("case", "add", case, take, "--questioned"),
        ("case", "export", case, "take.wav", "--wav", small_disk / "out.wav"),
    ):
        (small_disk / "filler").unlink(missing_ok=True)
        run("case", "show", case)
        (case / "cache" / "old.entry").write_bytes(bytes(2_000_000))
        fill(small_disk, 0)
        run(*command)
    assert run("verify", case, "--json").json["passed"]


def test_compare_fails_rather_than_leave_out_what_has_no_room(run, case, monkeypatch):
    shutil.rmtree(case / "cache")
    monkeypatch.setattr("forensic_gui.base.cache.RESERVE_BYTES", 1 << 60)
    assert len(run("compare", case, "--json").json["ranking"]) == 3
    monkeypatch.setattr("forensic_gui.audio.library._MOST_HELD_BYTES", 1000)
    assert "no room to decode" in run("compare", case, status=2).err


def test_compare_fails_rather_than_drop_a_suspect_whose_original_is_gone(run, case):
    (
        case / "originals" / run("case", "show", case, "--json").json["recordings"][2]["sha256"]
    ).unlink()
    assert "none was stored" in run("compare", case, status=2).err
