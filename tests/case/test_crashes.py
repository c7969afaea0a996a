"""Real processes, killed or starved of disk while they write."""

import hashlib
import random
import subprocess
import sys
import time

import pytest

from forensic_gui.case.log import breaks
from forensic_gui.engine.session import Session
from tests.sounds import COMMAND, noise, write

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")

WRITER = """
import sys
from pathlib import Path
import numpy, soundfile
from forensic_gui.case import edits
from forensic_gui.engine.intake import Arrival
from forensic_gui.engine.session import Session

case, source = map(Path, sys.argv[1:3])
session = Session.open(case)
for number in range(int(sys.argv[3]), 10**9):
    soundfile.write(source, numpy.random.default_rng(number).random(8000) / 2, 8000)
    assert not session.add([Arrival(source, edits.Owner("suspect"), str(number))])
    marks = [edits.Mark(n / 100, 1, "note") for n in range(20)]
    session.store.apply(edits.add_regions(session.contents.recordings[-1].id, marks))
    print(number, flush=True)
"""


def whole_contents(case):
    with Session.open(case) as session:
        contents, originals = session.contents, session.store.originals()
        assert not list(breaks(session.store.snapshot.log))
    files = {
        path.name: hashlib.sha256(path.read_bytes()).hexdigest()
        for path in (case / "originals").iterdir()
    }
    assert files == {sha256: sha256 for sha256 in originals}
    assert {r.sha256 for r in contents.recordings} == set(originals)
    return contents


def test_sigkill_loses_nothing_confirmed_and_leaves_nothing_half_added(tmp_path):
    case, rng, confirmed = tmp_path / "case", random.Random(3), []
    Session.create(case).close()
    for attempt in range(10):
        arguments = [case, tmp_path / "take.wav", str(attempt * 10_000)]
        writer = subprocess.Popen(
            [sys.executable, "-c", WRITER, *arguments], stdout=subprocess.PIPE, text=True
        )
        confirmed.append(writer.stdout.readline().strip())
        time.sleep(rng.uniform(0, 0.08))
        writer.kill()
        confirmed += writer.communicate()[0].split()
        contents = whole_contents(case)
        regions = {r.name: len(contents.regions_of(r.id)) for r in contents.recordings}
        assert all(regions[name] == 20 for name in confirmed)
        assert set(regions.values()) <= {0, 20}


@pytest.mark.parametrize("moment", ["sync", "Store.apply"])
def test_sigkill_between_the_copy_and_its_record_leaves_no_orphan(case, tmp_path, moment):
    script = (
        "import os, forensic_gui.case.folder as f, forensic_gui.cli.main as m\n"
        f"f.{moment} = lambda *_: os.kill(os.getpid(), 9)\nm.main()"
    )
    take = write(tmp_path / "take.wav", noise(8000) / 9)
    before = whole_contents(case)
    assert (
        subprocess.call([sys.executable, "-c", script, "case", "add", case, take, "--questioned"])
        == -9
    )
    assert len(list((case / "originals").iterdir())) > 4
    assert whole_contents(case) == before


@pytest.mark.parametrize("room", [1000, 30_000, 100_000])
def test_a_full_disk_gets_a_message_and_changes_nothing(case, tmp_path, room):
    """The smallest limit stops the cache, the next the database, and the last the copy."""
    import resource

    length = 50_000 if room == 100_000 else 1000
    take = write(tmp_path / "take.wav", noise(length) / 9, 48_000)
    before = whole_contents(case)
    outcome = subprocess.run(
        [*COMMAND, "case", "add", case, take, "--questioned", "--custody", "x" * 40_000],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert (outcome.returncode, outcome.stderr[:9]) == (2, "take.wav:")
    assert whole_contents(case) == before
