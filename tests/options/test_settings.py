import pytest

from forensic_gui.base.errors import Refusal
from forensic_gui.dsp.lpc import Framing
from forensic_gui.options.settings import Settings


def test_defaults_are_those_of_section_6_of_the_paper():
    framing = Framing.of(Settings())
    assert (framing.length, framing.step, framing.order, framing.pre_emphasis) == (
        250,
        50,
        10,
        0.94,
    )
    assert (Settings().threshold, Settings().min_length_ms) == (0.07, 25)


@pytest.mark.parametrize(
    "change",
    [
        {"threshold": 0},
        {"threshold": float("nan")},
        {"threshold": "0.07"},
        {"min_length_ms": -1},
        {"order": 10.5},
        {"order": 400},
        {"pre_emphasis": 1.2},
        {"step_ms": 30},
        {"voiced_only": "no"},
    ],
)
def test_a_setting_out_of_range_is_refused(change):
    with pytest.raises(Refusal, match="must"):
        Settings(**change)


def test_departures_from_the_defaults_are_named():
    assert Settings(min_length_ms=30).describe() == "Minimum length 30 ms"
