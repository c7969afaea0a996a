import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lir.algorithms.bayeserror import elub
from lir.data.models import LLRData
from lir.metrics import cllr, cllr_min
from scipy.stats import norm

from forensic_gui.base.errors import Refusal
from forensic_gui.features.likelihood import wording
from forensic_gui.features.likelihood.results import LikelihoodRatio
from forensic_gui.inference import bounds, metrics
from forensic_gui.inference.calibration import calibrate
from forensic_gui.inference.trials import Trials
from forensic_gui.options.scale import ENFSI, VerbalScale


def trials_of(same, different, speakers=30):
    known = np.arange(len(same) + len(different)) % speakers
    others = (known + 1 + np.arange(len(known)) // speakers % (speakers - 1)) % speakers
    questioned = np.where(np.arange(len(known)) < len(same), known, others)
    return Trials(np.concatenate([same, different]).astype(float), questioned, known)


@given(st.integers(0, 999), st.floats(-1, 4), st.integers(3, 200), st.sampled_from([1, 6]))
def test_costs_and_bounds_agree_with_lir(seed, gap, size, decimals):
    random = np.random.default_rng(seed)
    sides = random.normal(gap / 2, 1, size), random.normal(-gap / 2, 1.3, 5 * size)
    trials = trials_of(*(side.round(decimals) + 0.00123 for side in sides))
    theirs = LLRData(features=trials.scores.copy(), hypothesis=trials.same.astype(int))
    assert metrics.cllr(trials).value == pytest.approx(cllr(theirs))
    assert metrics.discrimination(trials)[1].value == pytest.approx(cllr_min(theirs), abs=1e-9)
    assert bounds.elub(trials) == pytest.approx(elub(theirs), abs=1e-9)


def test_the_known_bounds_of_three_perfect_trials():
    found = bounds.elub(trials_of([9] * 3, [-9] * 3))
    assert 10 ** np.array(found) == pytest.approx([0.3388, 2.9512], abs=1e-4)


def test_many_trials_among_few_speakers_support_little():
    trials = trials_of([9] * 2000, [-9] * 20_000, speakers=20)
    assert 10 ** np.array(bounds.supported(trials)) == pytest.approx([1 / 21, 191])


def test_two_normal_distributions_give_the_textbook_values():
    random = np.random.default_rng(0)
    trials = trials_of(random.normal(3, 1, 20_000), random.normal(0, 1, 40_000), speakers=200)
    assert metrics.discrimination(trials)[0].value == pytest.approx(norm.cdf(-1.5), abs=0.003)
    assert metrics.mean_speaker_eer(trials).value == pytest.approx(norm.cdf(-1.5), abs=0.005)
    found = calibrate(trials)
    assert np.array([found.slope, found.offset]) * np.log(10) == pytest.approx([3, -4.5], rel=0.04)
    rates = metrics.misleading(trials.rescored(found(trials.scores)))
    assert [rate.value for rate in rates] == pytest.approx([norm.cdf(-1.5)] * 2, abs=0.006)


def test_the_papers_eer_forgives_a_threshold_for_each_speaker():
    trials = trials_of([1.0] * 60, [0.0] * 600)
    shifted = trials.rescored(trials.scores + 5 * trials.known)
    assert metrics.mean_speaker_eer(shifted).value == 0
    assert metrics.discrimination(shifted)[0].value > 0.4


def test_intervals_follow_the_speakers_and_not_the_trials():
    """One speaker in ten always misleads, however many trials each has."""
    trials = trials_of(np.where(np.arange(30_000) % 10, 1, -1), [-1] * 900)
    rate = metrics.misleading(trials)[0]
    assert rate.value == pytest.approx(0.1)
    assert rate.high - rate.low == pytest.approx(2 * 1.96 * np.sqrt(0.1 * 0.9 / 30), abs=0.04)


def test_separated_scores_get_a_finite_slope_and_reversed_ones_none():
    assert 1 < calibrate(trials_of([1] * 50, [-1] * 500))(np.array(1)) < 3
    assert calibrate(trials_of([-1, -2, 0.5], [1, 2, 0, 3])).slope == 0


@given(st.floats(-9, 9))
def test_rounding_never_overstates(log10_lr):
    assert 0.5 <= wording.rounded(log10_lr) / 10 ** abs(log10_lr) <= 1 + 1e-8
    assert len(str(wording.rounded(log10_lr)).rstrip("0")) == 1


@pytest.mark.parametrize(
    ("log10_lr", "unbounded", "words"),
    [
        (2.57, 2.57, "about 300 times as probable if A is the speaker as if some"),
        (2.57, 2.57, "moderately strong support for the same-speaker"),
        (1.99, 1.99, "about 90 times"),
        (1.99, 1.99, "is moderate support"),
        (2.17, 2.17, "is moderately strong support"),
        (3, 5, "about 1,000 times"),
        (-1.4, -6, "about 20 times as probable if someone else from the popul"),
        (-1.4, -6, "moderate support for the different-speaker"),
        (0.2, 0.2, "support neither"),
    ],
)
def test_the_sentence_goes_either_way(log10_lr, unbounded, words):
    lr = LikelihoodRatio(status="stated", log10_lr=log10_lr, log10_lr_raw=unbounded)
    assert words in wording.sentence(lr, "A", ENFSI)


def test_an_indicative_ratio_gets_no_verbal_scale():
    lr = LikelihoodRatio(status="indicative", log10_lr=2.5, log10_lr_raw=2.5)
    assert "support" not in wording.sentence(lr, "A", ENFSI)
    assert wording.lr_json(lr, "A", ENFSI)["lr_verbal"] is None


def test_a_scale_is_read_as_it_is_shown_and_never_guessed():
    assert VerbalScale.parse(str(ENFSI)) == ENFSI
    for text in ("1,000 strong", "1 000 strong", "10 some; 2 little", "strong", ""):
        with pytest.raises(Refusal):
            VerbalScale.parse(text)
