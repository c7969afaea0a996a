"""The calibration's own solver, against scikit-learn's logistic regression."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from forensic_gui.inference.calibration import calibrate
from forensic_gui.inference.trials import Trials


def overlapping(random, count):
    return random.normal(random.uniform(-1, 4), 1, count), random.normal(0, 1.3, count)


def separable(random, count):
    return random.uniform(0, 1, count) + 10 ** random.uniform(-2, 2), random.uniform(-1, 0, count)


def unbalanced(random, count):
    return random.normal(random.uniform(0, 8), 1, count), random.normal(0, 1, 40 * count)


def long_tailed(random, count):
    return 3 + random.standard_t(2, count), -random.lognormal(0, 1.5, 10 * count)


def trials_among(speakers, same_scores, different_scores):
    """Every speaker has same-speaker trials, provided that there are enough of those."""
    same_speakers = np.arange(len(same_scores)) % speakers
    suspects = np.arange(len(different_scores)) % speakers
    return Trials(
        np.concatenate([same_scores, different_scores]),
        np.concatenate([same_speakers, (suspects + 1) % speakers]),
        np.concatenate([same_speakers, suspects]),
    )


def scikit_learns_log10_lrs(same_scores, different_scores, speakers):
    """Both kinds of trial weigh the same, and each label is doubted by 0.1 / speakers.

    scikit-learn takes only sure labels, so each trial is entered under both, weighted by belief.
    """
    counts, doubt = [len(same_scores), len(different_scores)], 0.1 / speakers
    scores = np.concatenate([same_scores, different_scores])[:, None]
    weights = np.repeat(1 / np.array(counts), counts)
    belief_in_same = np.repeat([1 - doubt, doubt], counts)
    scaled = (scores - np.median(scores)) / np.ptp(scores)
    regression = LogisticRegression(alpha=0, solver="newton-cholesky", tol=1e-12, max_iter=500)
    regression.fit(
        np.vstack([scaled, scaled]),
        np.repeat([1, 0], len(scores)),
        sample_weight=np.concatenate([weights * belief_in_same, weights * (1 - belief_in_same)]),
    )
    if regression.coef_.item() <= 0:  # a method that prefers other speakers says nothing
        return np.zeros(len(scores))
    return regression.decision_function(scaled) / np.log(10)


@pytest.mark.parametrize("draw", [overlapping, separable, unbalanced, long_tailed])
@settings(max_examples=100)
@given(
    seed=st.integers(0, 9999),
    speakers=st.integers(2, 200),
    trials_each=st.integers(1, 3),
    scale=st.sampled_from([1e-3, 1, 1e3]),
    shift=st.floats(-100, 100),
)
def test_the_calibration_is_scikit_learns(draw, seed, speakers, trials_each, scale, shift):
    drawn = draw(np.random.default_rng(seed), speakers * trials_each)
    same_scores, different_scores = (scale * scores + shift for scores in drawn)
    trials = trials_among(speakers, same_scores, different_scores)
    wanted = scikit_learns_log10_lrs(same_scores, different_scores, speakers)
    np.testing.assert_allclose(calibrate(trials)(trials.scores), wanted, rtol=1e-5, atol=1e-5)


def test_scores_that_mirror_each_other_give_the_odds_of_the_doubt():
    """With 20 speakers a label is doubted by 1 in 200."""
    trials = trials_among(20, np.ones(40), -np.ones(40))
    assert 10 ** calibrate(trials)(np.array([1.0, -1.0])) == pytest.approx([199, 1 / 199])
