"""No Python name reaches a case, and an edit logs only what changed."""

import json
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import get_args, get_type_hints

from hypothesis import given
from hypothesis import strategies as st

import forensic_gui
from forensic_gui.base.stored import from_json, stored, to_json, to_stored
from forensic_gui.case import edits
from forensic_gui.case.contents import ITEM_KINDS
from forensic_gui.case.diarization import Diarization, Turn
from forensic_gui.case.patches import apply_patch, patches_between
from forensic_gui.case.store import Store
from forensic_gui.features.diarization import edits as diarization_edits
from tests.case.test_formats import STATUS_FOR_FORMAT_1
from tests.synthetic import FORMAT_1


def test_a_renamed_field_keeps_its_key():
    @stored("kept", old_key="new_name")
    @dataclass
    class Value:
        kept: int
        new_name: int
        unstored: int = 0

    assert to_json(Value(1, 2, 3)) == '{"kept":1,"old_key":2}'
    assert from_json('{"kept":1,"old_key":2}', Value) == Value(1, 2)


def dataclasses_within(hint):
    if is_dataclass(hint):
        yield hint
    for inner in get_type_hints(hint).values() if is_dataclass(hint) else get_args(hint):
        yield from dataclasses_within(inner)


def test_every_field_of_every_item_has_a_key():
    for cls in {cls for kind in ITEM_KINDS.values() for cls in dataclasses_within(kind)}:
        blank = object.__new__(cls)
        vars(blank).update({field.name: field.name for field in fields(cls)})
        assert sorted(to_stored(blank).values()) == sorted(vars(blank)), cls


def test_a_disclosure_verifies_alike_after_classes_are_renamed_and_a_field_is_added(tmp_path):
    package = Path(forensic_gui.__file__).parent
    copy = shutil.copytree(package, tmp_path / "forensic_gui")
    renamed = "TrialSide|TrialDesign|RawFormat|RoomCheck|Correction|Tracking|CrossValidation"
    for path in copy.rglob("*.py"):
        if (text := re.sub(rf"\b({renamed})\b(?!\(\w+=[{{'])", r"Other\1", path.read_text())) != (
            path.read_text()
        ):
            path.write_text(text)
    reading = copy / "options" / "reading.py"
    reading.write_text(reading.read_text().replace("    track:", "    added: int = 0\n    track:"))
    assert "added: int" in reading.read_text()

    def verified(folder):
        case = shutil.copytree(FORMAT_1 / "disclosure", tmp_path / f"case of {folder.name}")
        command = [sys.executable, "-m", "forensic_gui", "verify", case, "--json"]
        done = subprocess.run(command, cwd=folder, capture_output=True)
        return done.returncode, json.loads(done.stdout)["checks"][1:]

    status, checks = verified(tmp_path)
    assert (status, checks) == verified(package.parent)
    assert status == STATUS_FOR_FORMAT_1


JSON_LISTS = st.lists(st.integers(0, 2) | st.lists(st.integers(0, 1), max_size=2), max_size=6)
ITEMS = st.fixed_dictionaries(
    {"turns": JSON_LISTS, "inner": st.none() | st.fixed_dictionaries({"names": JSON_LISTS})}
)


@given(ITEMS, ITEMS)
def test_patches_lead_from_one_item_to_the_next_and_back(before, after):
    patches, item = list(patches_between("item/1", before, after)), json.loads(json.dumps(before))
    for patch in patches:
        apply_patch(patch, item)
    assert item == after
    item = json.loads(json.dumps(item))
    for patch in patches:
        apply_patch(patch.reversed(), item)
    assert item == before


def test_an_edit_among_9000_turns_logs_only_what_changed():
    store = Store.new()
    store.apply(edits.add_recording(edits.Owner("questioned"), "call.wav", "0" * 64))
    turns = tuple(Turn(4.0 * n, 4.0 * n + 3, n % 2) for n in range(9000))
    proposal = Diarization(0, 2, None, 36_000, "a test", ("One", "Two"), turns)
    proposed = store.apply(diarization_edits.propose(proposal)).contents
    store.apply(diarization_edits.rename(proposal, 0, "Caller"))
    store.apply(diarization_edits.give(store.snapshot.contents.diarization(2), (400, 401), 1))
    store.undo()
    assert store.undo().contents == proposed
    assert max(len(entry.data) for entry in store.snapshot.log[-4:]) < 300
