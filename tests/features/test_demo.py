"""The demo's synthetic population and controls."""

import pytest
import soundfile

from forensic_gui.base.errors import Refusal
from forensic_gui.case.edits import Owner
from forensic_gui.dsp.synthesis import speak
from forensic_gui.dsp.synthetic_voices import QUESTIONED
from forensic_gui.engine.demo import open_demo
from forensic_gui.engine.intake import Arrival
from forensic_gui.features.demo.population import add_population
from tests.sounds import DEMO


def test_the_synthesiser_gives_the_recording_that_is_shipped():
    shipped, _ = soundfile.read(DEMO[0])
    assert abs(speak(QUESTIONED, 27, 100) - shipped).max() < 1 / 2048


def test_the_demo_gives_honest_ratios_and_mends_its_cache(run, population, home, tmp_path):
    found = run("demo", "--with-population", "--json", "--save", tmp_path / "demo").json
    rows = {row["suspect"][-1]: row for row in found["ranking"]}
    assert [name for name, row in rows.items() if row["log10_lr"] > 0] == ["C"]
    assert {row["lr_status"] for row in rows.values()} == {"indicative"}
    assert ["neural" in reason for reason in rows["C"]["lr_cautions"]].count(True) == 1
    outside = [name for name, row in rows.items() if "outside" in " ".join(row["lr_cautions"])]
    assert outside == ["D"]
    statement = run("case", "show", tmp_path / "demo", "--json").json["population"]
    assert "No real person speaks" in statement

    first, second, *_ = sorted((home / "cache" / "demo").rglob("*.flac"))
    content, made_ns = first.read_bytes(), second.stat().st_mtime_ns
    first.write_bytes(second.read_bytes())
    with open_demo() as session:
        assert add_population(session).statement() == statement
    assert (first.read_bytes(), second.stat().st_mtime_ns) == (content, made_ns)


def test_no_other_recording_is_given_the_synthetic_population(voices):
    with open_demo() as session:
        session.add_all([Arrival(voices[0], Owner("questioned"), "synthetic-questioned.flac")])
        with pytest.raises(Refusal, match="only the demo's own"):
            add_population(session)
