"""What a validation makes of cross-fitted trials: Cllr's upper limit, and whose trials count."""

import math

import numpy as np
import pytest

from forensic_gui.inference.crossfit import TrialKey
from forensic_gui.inference.validation import assess


def key_of(speakers, with_two_sessions):
    labels = np.sort(np.r_[np.arange(speakers), np.arange(with_two_sessions)])
    return TrialKey(labels, labels, ~np.eye(len(labels), dtype=bool))


def perfect(key):
    """Scores, LRs and bounded LRs that cost next to nothing, whoever is resampled."""
    return np.stack([np.where(key.same, 9.0, -9.0)] * 3)


@pytest.mark.parametrize(("speakers", "with_two_sessions"), [(20, 20), (60, 20), (60, 60)])
def test_cllrs_upper_limit_allows_for_an_unseen_speaker_in_both_kinds_of_trial(
    speakers, with_two_sessions
):
    key = key_of(speakers, with_two_sessions)
    cllr = assess(perfect(key), key).cllr
    missed, falsely_included = 8 / (with_two_sessions + 1), 8 / (speakers + 1)
    assert cllr.value == pytest.approx(0, abs=1e-6)
    assert cllr.high == pytest.approx((missed + falsely_included) / 2, abs=1e-6)


def test_the_other_sex_lends_nothing_to_cllr_or_the_bounds():
    is_man, everyone = np.arange(60) < 20, key_of(60, 60)
    men_rows = is_man[everyone.questioned]
    key = TrialKey(
        everyone.questioned, everyone.known, everyone.allowed & (men_rows[:, None] == men_rows)
    )
    trials = perfect(key)
    men = assess(trials, key, key.among(is_man))
    assert (men.speakers, men.same_trials, men.different_trials) == (20, 40, 40 * 38)
    assert men.bounds == pytest.approx((-math.log10(20 + 1), math.log10(20 * 19 / 2 + 1)))

    trials[:, men_rows] = 0  # the method knows nothing of men, and is still perfect for women
    assert assess(trials, key).passed
    useless = assess(trials, key, key.among(is_man))
    assert (useless.cllr.value, useless.passed) == (pytest.approx(1), False)
