import numpy as np
import pytest

from forensic_gui.inference.backend import ScoreBackend, TrialSubset, VectorBackend
from forensic_gui.inference.crossfit import TrialKey, cross_fit
from forensic_gui.inference.metrics import cllr
from forensic_gui.inference.normalisation import unit
from forensic_gui.inference.validation import assess


def voices(speakers, seed=0, spread=2.2):
    """Two sessions each, with more dimensions than trials, so that a back end can overfit."""
    random = np.random.default_rng(seed)
    own = np.repeat(random.normal(size=(speakers, 64)), 2, axis=0)
    labels = np.repeat(np.arange(speakers), 2)
    sides = [unit(own + spread * random.normal(size=own.shape) + shift) for shift in (1, -0.5)]
    return sides, TrialKey(labels, labels, ~np.eye(2 * speakers, dtype=bool))


BACKENDS = {
    "narrow": lambda q, k: VectorBackend(q, k, True),
    "wide": lambda q, k: VectorBackend(q, k, False),
    "scores": lambda q, k: ScoreBackend(q @ k.T),
}


@pytest.mark.parametrize("kind", BACKENDS)
def test_no_trial_depends_on_anything_else_of_its_two_speakers(kind):
    (ours, theirs), trial_key = voices(24)
    before = cross_fit(BACKENDS[kind](ours, theirs), trial_key)
    ours[[1, 6, 7]], theirs[[0, 1, 7]] = ours[[20, 30, 40]], theirs[[21, 31, 41]]
    after = cross_fit(BACKENDS[kind](ours, theirs), trial_key)
    assert after[:, 0, 6] == pytest.approx(before[:, 0, 6], abs=1e-9)
    assert after[1, 10, 12] != pytest.approx(before[1, 10, 12], abs=1e-6)
    assert np.isnan(after[:, 0, 0]).all()


@pytest.mark.parametrize("kind", BACKENDS)
def test_shuffled_speakers_give_a_cllr_near_one_and_fail(kind):
    (ours, theirs), trial_key = voices(50)
    shuffled = np.random.default_rng(1).permutation(theirs)
    found = assess(cross_fit(BACKENDS[kind](ours, shuffled), trial_key), trial_key)
    assert found.cllr.value == pytest.approx(1, abs=0.05)
    assert not found.passed


def test_new_speakers_cost_what_the_validation_said():
    (ours, theirs), trial_key = voices(300, spread=1.4)
    old, new = TrialSubset(*[np.arange(80)] * 2), TrialSubset(*[np.arange(80, 600)] * 2)
    rosters = [
        TrialKey(*[trial_key.known[c.rows]] * 2, c.of(trial_key.allowed)) for c in (old, new)
    ]
    said = assess(cross_fit(VectorBackend(ours[:80], theirs[:80], True), rosters[0]), rosters[0])
    scores = VectorBackend(ours, theirs, True).scores(old, rosters[0].same, new)
    assert (
        0.1
        < said.cllr.low
        < cllr(rosters[1].trials(said.calibration(scores))).value
        < said.cllr.high
    )
