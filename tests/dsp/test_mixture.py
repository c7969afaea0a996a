import numpy as np
import pytest
from sklearn.mixture import GaussianMixture

from forensic_gui.dsp import mixture
from forensic_gui.dsp.filterbank import with_deltas
from forensic_gui.methods import gmm
from forensic_gui.methods.speech import Speech
from forensic_gui.options.settings import DEFAULTS, Settings
from tests.sounds import read


def as_scikit_learn(model):
    theirs = GaussianMixture(len(model.weights), covariance_type="diag")
    theirs.weights_, theirs.means_ = model.weights.astype(float), model.means.astype(float)
    theirs.precisions_cholesky_ = model.variances.astype(float) ** -0.5
    return theirs


def test_likelihoods_agree_with_scikit_learn(voices):
    speakers = [[Speech(read(path))] for path in voices]
    models = [gmm.model(voice, DEFAULTS) for voice in speakers] * 3
    frames = gmm.features(speakers[0], DEFAULTS)
    wanted = [as_scikit_learn(model).score(frames.astype(float)) for model in models]
    assert mixture.mean_log_likelihoods(frames, models) == pytest.approx(wanted, abs=2e-4)


def test_training_is_as_likely_as_scikit_learns(shared):
    frames = gmm.features([Speech(read(shared / "speech/known/F1462/170138.ogg"))], DEFAULTS)
    theirs = GaussianMixture(32, covariance_type="diag", random_state=0).fit(frames.astype(float))
    ours = mixture.mean_log_likelihoods(frames, [gmm.train(frames)])[0]
    assert ours == pytest.approx(theirs.score(frames.astype(float)), abs=0.25)


def test_known_components_are_found():
    random = np.random.default_rng(0)
    frames = np.vstack([random.normal(-3, 0.5, (3000, 2)), random.normal(3, 1, (1000, 2))])
    found = mixture.fit(frames, 2, 4).table
    wanted = [[0.25, 3, 3, 1, 1], [0.75, -3, -3, 0.25, 0.25]]
    assert found[np.argsort(found[:, 0])] == pytest.approx(np.array(wanted), abs=0.1)


def test_rounding_on_another_processor_does_not_move_a_score(voices):
    samples = read(voices[1])
    nudged = samples * (1 + np.random.default_rng(0).normal(0, 1e-7, len(samples))).astype("f4")
    frames = gmm.features([Speech(read(voices[0]))], DEFAULTS)
    models = [gmm.model([Speech(own)], DEFAULTS) for own in (samples, nudged)]
    assert np.ptp(mixture.mean_log_likelihoods(frames, models)) < 1e-4


def test_slopes_are_those_of_a_line_and_stop_at_a_gap():
    places = np.r_[0:20, 50:70]
    line = np.where(places < 20, 2.0 * places, -3.0 * places).astype(np.float32)[:, None]
    _, slopes, bends = with_deltas(line, places, more=2).T
    assert slopes[2:18] == pytest.approx(2)
    assert slopes[22:38] == pytest.approx(-3)
    assert bends[4:16] == pytest.approx(0, abs=1e-5)
    assert np.abs(slopes).max() < 3.001


def test_only_silences_over_the_papers_limit_are_removed(golden):
    def frames(pause_s):
        speech, hush = read(golden[0])[7000:47_000], np.full(int(pause_s * 10_000), 1e-5, "f4")
        hush *= np.random.default_rng(0).normal(size=len(hush)).astype("f4")
        return len(gmm.features([Speech(np.concatenate([speech, hush, speech[::-1]]))], DEFAULTS))

    assert frames(0.4) - frames(0.1) == pytest.approx(0.3 / 0.015, abs=6)
    assert frames(5) == pytest.approx(frames(1), abs=6)
    assert frames(5) < frames(0.4)


def test_mean_subtraction_removes_a_microphones_tilt(voices):
    samples = read(voices[0])
    tilted = np.convolve(samples, [1, 0.7], "same").astype(np.float32)

    def shift(settings):
        ours, theirs = (gmm.features([Speech(x)], settings).mean(axis=0) for x in (samples, tilted))
        assert len(ours) == 10 * (1 + settings.deltas)
        return np.abs(ours - theirs).max()

    assert shift(Settings(deltas=0)) > 0.3
    assert shift(Settings(deltas=1, mean_subtraction=True)) < 0.01


def test_the_best_other_leaves_out_its_own_place():
    table = np.array([[1, 5, 3.0], [2, np.nan, 2], [np.nan, 4, np.nan]])
    np.testing.assert_equal(gmm.best_other(table), [[5, 3, 5], [2, 2, 2], [4, np.nan, 4]])
