import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from forensic_gui.dsp import distances, lpc
from forensic_gui.dsp.distances import Frames, cluster_distance
from forensic_gui.options.settings import Settings
from tests.sounds import noise


def models(count, seed):
    samples = noise(count * 50 + 300, seed % 3 / 2, seed).astype(np.float32)
    framing = lpc.Framing.of(Settings())
    return lpc.fit(samples, np.arange(count) * 50, np.zeros(count, np.float32), framing)


def equation_5(table):
    return table.min(axis=1).mean() + table.min(axis=0).mean()


def test_frame_distances_follow_their_spectral_definitions():
    one, other = models(4, 1), models(5, 2)
    first, second = (np.abs(np.fft.fft(m.predictor.T, 4096)) ** 2 for m in (one, other))
    ratio = first[:, None] / second[None]
    equation_8 = (ratio + 1 / ratio).mean(axis=2) / 2 - 1
    equation_14 = (np.log(ratio) ** 2).mean(axis=2)
    ours = distances.ratio_frames(one).left @ distances.ratio_frames(other).right.T
    assert ours == pytest.approx(equation_8, rel=1e-8)
    ours = distances.cepstral_frames(one, 200).left @ distances.cepstral_frames(other, 200).right.T
    assert ours == pytest.approx(equation_14, rel=1e-6)


@given(count=st.integers(1, 9), kept=st.integers(1, 9), seed=st.integers(0, 99))
def test_equal_frame_counts_give_the_mean_over_every_subsample(count, kept, seed):
    kept = min(kept, count)
    questioned, suspect = (distances.ratio_frames(models(n, seed + n)) for n in (11, count))
    table = questioned.left @ suspect.right.T
    subsamples = itertools.combinations(range(count), kept)
    expected = np.mean([equation_5(table[:, list(columns)]) for columns in subsamples])
    assert cluster_distance(questioned, suspect, suspect_frames=kept) == pytest.approx(expected)


def test_large_clusters_give_what_the_whole_table_gives():
    questioned, suspect = (distances.ratio_frames(models(n, n)) for n in (700, 2000))
    table = questioned.left @ suspect.right.T
    assert cluster_distance(questioned, suspect) == pytest.approx(equation_5(table))
    assert distances.nearest_frames(questioned, suspect)[0].tolist() == table.argmin(1).tolist()
    rng = np.random.default_rng(0)
    drawn = np.mean([equation_5(table[:, rng.permutation(2000)[:500]]) for _ in range(60)])
    assert cluster_distance(questioned, suspect, suspect_frames=500) == pytest.approx(drawn, 0.01)


def test_a_recording_is_at_no_distance_from_itself():
    frames = distances.ratio_frames(models(50, 1))
    assert cluster_distance(frames, Frames(frames.left[::-1], frames.right[::-1])) == 0
