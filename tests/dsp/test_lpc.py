import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg, signal

from forensic_gui.dsp import lpc, spectra
from forensic_gui.dsp.band import TELEPHONE_BAND
from forensic_gui.options.settings import Settings
from tests.sounds import noise


def fit(samples, starts, framing):
    starts = np.array(starts)
    return lpc.fit(samples.astype(np.float32), starts, np.zeros(len(starts), np.float32), framing)


@given(order=st.integers(2, 32), frame_ms=st.integers(10, 100), start=st.sampled_from([0, 1, 333]))
def test_the_predictor_solves_the_normal_equations(order, frame_ms, start):
    samples = noise(2000, 0.7, order).astype(np.float32)
    framing = lpc.Framing.of(Settings(order=order, frame_ms=frame_ms))
    emphasised = signal.lfilter([1, -0.94], [1], samples.astype(float))
    frame = emphasised[start : start + framing.length] * np.hamming(framing.length)
    r = np.correlate(frame, frame, "full")[len(frame) - 1 :][: order + 1]
    expected = np.r_[1, -linalg.solve_toeplitz(r[:-1], r[1:])]
    models = fit(samples, [start], framing)
    assert models.predictor[:, 0] == pytest.approx(expected, abs=1e-8)
    assert models.residual[0] == pytest.approx(expected @ r)


def test_cepstra_are_the_fourier_series_of_the_log_spectrum():
    predictor = fit(noise(500, 1), [10], lpc.Framing.of(Settings())).predictor
    expected = np.fft.irfft(-2 * np.log(np.abs(np.fft.rfft(predictor[:, 0], 8192))))[1:21]
    assert lpc.cepstra(predictor, 20)[:, 0] == pytest.approx(expected, abs=1e-9)


def resonance(hz):
    poles = [1, -2 * 0.97 * np.cos(2 * np.pi * hz / 10_000), 0.97**2]
    return signal.lfilter([1], poles, noise(20_000))


def test_a_model_within_a_band_finds_a_known_resonance():
    framing = lpc.Framing.of(Settings(), TELEPHONE_BAND)
    mean, _ = spectra.mean_and_spread_db(
        fit(resonance(1500), range(0, 19_000, 250), framing).predictor
    )
    assert spectra.envelope_frequencies_hz(framing)[mean.argmax()] == pytest.approx(1500, abs=40)


def test_a_model_within_a_band_ignores_what_lies_outside():
    framing = lpc.Framing.of(Settings(), TELEPHONE_BAND)
    whistle = 3 * np.sin(2 * np.pi * 0.45 * np.arange(20_000))
    plain, whistling = (fit(resonance(1500) + extra, [500], framing) for extra in (0, whistle))
    assert whistling.predictor == pytest.approx(plain.predictor, abs=0.03)
