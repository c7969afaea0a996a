"""The allowance for a population that may not fit, and the correction by controls."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate

from forensic_gui.inference.calibration import Calibration
from forensic_gui.inference.misfit import ScoreMeans, corrected, measured_rise, with_allowance

# A score is given as a share of the gap: 0 is the different speakers' mean, and 1 the same's.
shares = st.floats(-1, 2)
rises = st.floats(0, 0.8)


@st.composite
def systems(draw):
    """A calibration whose LR is 1 somewhere within the gap, and the means of its scores."""
    different, gap = draw(st.floats(-5, 5)), draw(st.floats(0.05, 10))
    slope = draw(st.floats(0.5, 20)) / gap
    neutral = different + draw(st.floats(0.3, 0.7)) * gap
    return Calibration(slope, -slope * neutral), ScoreMeans(different, different + gap)


def score_at(share, means):
    return means.different + share * (means.same - means.different)


def allowed(share, calibration, means):
    return with_allowance(calibration(score_at(share, means)), calibration, means)


@given(systems(), shares)
def test_the_allowance_never_raises_an_lr_nor_takes_it_past_one(system, share):
    calibration, means = system
    calibrated = calibration(score_at(share, means))
    if calibrated <= 0:
        assert allowed(share, *system) == calibrated
    else:
        assert 0 <= allowed(share, *system) < calibrated


@given(systems())
def test_with_the_allowance_a_higher_score_never_gets_a_lower_lr(system):
    log10_lrs = [allowed(share, *system) for share in np.linspace(-1, 2, 200)]
    assert (np.diff(log10_lrs) >= 0).all()


@given(systems(), st.floats(0.7, 2))
def test_the_allowance_is_the_mean_of_the_inverse_lr_over_rises_up_to_0_4_of_the_gap(system, share):
    calibration, means = system

    def inverse_lr(rise):
        return 10 ** -calibration(score_at(share - rise, means))

    mean = integrate.quad(inverse_lr, 0, 0.4, epsabs=0)[0] / 0.4
    assert allowed(share, *system) == pytest.approx(max(-np.log10(mean), 0), abs=1e-6)


def test_a_method_that_says_nothing_needs_no_allowance():
    assert with_allowance(0.0, Calibration(0.0, 0.0), ScoreMeans(1.0, 1.0)) == 0


def test_the_rise_is_half_from_the_controls_themselves_and_half_from_the_two_voices():
    means = ScoreMeans(different=1.0, same=9.0)
    assert measured_rise(5.0, 1.0, 1.0, means) == pytest.approx(2)
    assert measured_rise(1.0, 5.0, 1.0, means) == pytest.approx(1)
    assert measured_rise(1.0, 1.0, 5.0, means) == pytest.approx(1)
    assert measured_rise(0.0, 0.0, 0.0, means) == 0


@given(systems(), shares)
def test_controls_that_show_no_rise_change_nothing(system, share):
    calibration, means = system
    score = score_at(share, means)
    assert corrected(score, 0.0, *system) == pytest.approx(calibration(score), abs=1e-9)


@given(systems(), st.floats(-1, 1.35), rises)
def test_controls_never_strengthen_the_evidence_against_a_suspect(system, share, rise):
    calibration, means = system
    score = score_at(share, means)
    assert corrected(score, rise * means.gap, *system) <= max(calibration(score), 0) + 1e-9


@given(systems(), rises)
def test_a_score_as_high_as_the_controls_own_is_that_of_different_speakers(system, rise):
    calibration, means = system
    log10_lr = corrected(score_at(rise, means), rise * means.gap, *system)
    assert log10_lr == pytest.approx(calibration(means.different), abs=1e-6)


@pytest.mark.parametrize(
    ("score", "log10_lr"),
    # With a rise of 0.35, subtracting gives s − 0.35, and rescaling 1.35 − 1.35 × (1.35 − s).
    [(1.05, 2.0), (0.8, 0.0), (0.55, -2.3)],
    ids=["subtracting is nearer", "they straddle 1", "rescaling is nearer"],
)
def test_of_two_corrections_the_one_nearer_to_one_is_taken(score, log10_lr):
    found = corrected(score, 0.35, Calibration(10.0, -5.0), ScoreMeans(0.0, 1.0))
    assert found == pytest.approx(log10_lr)
