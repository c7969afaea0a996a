"""From a score to a value and a status, on made-up scores that reach every rule."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from forensic_gui.features.likelihood import wording
from forensic_gui.features.likelihood.cohort import MeasuredMember, MemberSession
from forensic_gui.features.likelihood.matching import how_controls_differ
from forensic_gui.features.likelihood.results import ControlTest, TrialSide
from forensic_gui.features.likelihood.status import likelihood_ratio
from forensic_gui.features.quality.measures import Measures
from forensic_gui.inference.calibration import Calibration
from forensic_gui.inference.misfit import ScoreMeans
from forensic_gui.options.scale import ENFSI

# The gap is 1, and log10 LR = 10 × score − 5, within 1/50 and 1,000.
VALIDATION = SimpleNamespace(
    means=ScoreMeans(0.0, 1.0),
    performance=SimpleNamespace(calibration=Calibration(10.0, -5.0), bounds=(-1.7, 3.0)),
    highest_score=1.5,
    validation=None,
)


def rated(score, rise=None, *, stated=False, doubts=(), shortcomings=()):
    controls = None if rise is None else ControlTest((), rise, shortcomings)
    return likelihood_ratio(score, VALIDATION, stated, doubts, controls)


def test_an_lr_that_controls_take_below_one_is_indicative():
    lr = rated(0.55, rise=0.35)
    assert lr.log10_lr < 0 < lr.log10_lr_calibrated
    assert (lr.status, wording.verbal_strength(lr, ENFSI)) == ("indicative", None)
    assert "same speaker would score" in " ".join(lr.indicative)


@pytest.mark.parametrize("score", [0.0, 1.05])
def test_an_lr_that_controls_leave_on_its_side_is_tested(score):
    assert rated(score, rise=0.35).status == "tested"


def test_controls_overrule_the_examiners_statement():
    lr = rated(1.05, rise=0.35, stated=True)
    assert (lr.status, lr.log10_lr) == ("tested", pytest.approx(2))


def test_too_few_controls_can_lower_an_lr_but_not_lift_the_allowance():
    few = ("Too few.",)
    assert rated(0.9, rise=0.0, shortcomings=few).log10_lr == rated(0.9).log10_lr < 3
    assert 0 <= rated(0.9, rise=0.6, shortcomings=few).log10_lr < rated(0.9).log10_lr


def test_controls_who_score_like_the_speaker_himself_withhold_the_lr():
    lr = rated(1.4, rise=1.0, stated=True)
    assert (lr.reported_status, lr.log10_lr, lr.log10_lr_raw) == ("withheld", None, None)
    assert "contradict" in lr.problem


@pytest.mark.parametrize("basis", [{"stated": True}, {"rise": 0.1}])
def test_any_other_doubt_overrides_a_statement_and_a_test(basis):
    assert rated(0.9, **basis).status != "indicative"
    assert rated(0.9, **basis, doubts=["A doubt."]).status == "indicative"
    assert rated(1.6, **basis).status == "indicative"  # above every same-speaker score


@pytest.mark.parametrize("basis", [{}, {"stated": True}, {"rise": 0.0}])
@pytest.mark.parametrize(("score", "value"), [(1.4, "1,000"), (0.0, "50")])
def test_a_cap_is_the_most_that_the_population_supports_and_no_confidence_limit(
    basis, score, value
):
    lr = rated(score, **basis)
    sentence = wording.sentence(lr, "Suspect A", ENFSI)
    assert f"{value} times" in sentence
    assert "the most that this population can support" in sentence
    for text in (sentence, wording.short(lr)):
        assert not any(words in text.lower() for words in ("at least", "at most", "≥", "≤"))


def test_a_value_within_the_bounds_is_not_called_a_cap():
    assert "the most" not in wording.sentence(rated(0.7, stated=True), "Suspect A", ENFSI)


@pytest.mark.parametrize(
    ("controls", "difference"),
    [
        ({}, None),
        ({"snr_db": 45, "reverberation_s": 0.3, "net_s": 11}, None),
        ({"top_hz": 4000}, "band"),
        ({"snr_db": 15}, "more noise"),
        ({"reverberation_s": 0.6}, "reverberation"),
        ({"net_s": 6}, "under 10 s"),
    ],
)
def test_controls_must_be_recorded_as_their_party_was(controls, difference):
    party = Measures(net_s=60, top_hz=8000, snr_db=30)
    session = MemberSession(0, 0, (MeasuredMember(None, party._replace(**controls)),))
    ways = list(how_controls_differ([session] * 5, party, TrialSide(60, 90)))
    assert [difference in way for way in ways] == ([True] if difference else [])


def test_quiet_controls_cannot_stand_for_a_noisy_recording():
    quiet = Measures(net_s=60, top_hz=8000, snr_db=30)
    session = MemberSession(0, 0, (MeasuredMember(None, quiet),))
    (way,) = how_controls_differ([session] * 5, quiet._replace(snr_db=12), TrialSide(60, 90))
    assert "less noise" in way


@pytest.mark.parametrize(
    ("basis", "step", "reason"),
    [
        ({}, "with the allowance", "lowered to allow for"),
        ({"rise": 0.2}, "by the controls", "showed some misfit"),
        ({"rise": 0.2, "stated": True, "shortcomings": ("Few.",)}, "by the controls", "showed"),
        ({"rise": 0.0}, "as calibrated", None),
        ({"stated": True}, "as calibrated", None),
    ],
)
def test_the_words_say_what_lowered_an_lr_and_only_if_something_did(basis, step, reason):
    lr = replace(rated(0.85, **basis), validation=VALIDATION)
    assert step in wording.steps_text(lr).removesuffix(", 3.00 within the bounds").split(", ")[-1]
    sentence = wording.sentence(lr, "Suspect A", ENFSI)
    assert reason in sentence if reason else "lowered" not in sentence
