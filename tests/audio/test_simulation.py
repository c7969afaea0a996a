import numpy as np
import parselmouth
import pytest
from scipy import signal

from forensic_gui.audio.simulation import at_tempo, simulate
from forensic_gui.features.quality.measures import measure
from forensic_gui.methods.sound import Signal
from forensic_gui.methods.speech import Speech
from forensic_gui.options.condition import CODECS, Condition
from tests import synthetic
from tests.sounds import located, read


@pytest.fixture(scope="module")
def speech():
    return synthetic.speech(synthetic.WOMAN, 10, seed=0)


@pytest.fixture(scope="module")
def real_speech(shared):
    return read(shared / "speech/clean/F1462/170138.ogg", 16_000)


def through(samples, **condition):
    return simulate(samples, Condition(**condition), np.random.default_rng(0))


@pytest.mark.parametrize("codec", CODECS[1:])
def test_each_codec_changes_the_speech_and_keeps_it(speech, codec):
    coded = through(speech[:48_000], codec=codec)
    assert len(coded) == 48_000
    assert 0.6 < located(speech[16_000:32_000], coded)[1] < 0.99999
    np.testing.assert_array_equal(coded, through(speech[:48_000], codec=codec))


def test_the_band_is_what_was_asked():
    noise = np.random.default_rng(0).normal(size=160_000).astype(np.float32)
    hz, power = signal.welch(through(noise, low_hz=300, high_hz=3400), 16_000, nperseg=1024)
    level = np.interp([100, 300, 1000, 3400, 4500], hz, 10 * np.log10(power))
    assert level[[1, 3]] - level[2] == pytest.approx(-3, abs=1.5)
    assert max(level[[0, 4]]) < level[2] - 25


@pytest.mark.parametrize(("snr_db", "reverberation_s"), [(15, 0), (25, 0.6), (12, 1), (60, 0)])
def test_what_is_simulated_is_measured_again(real_speech, snr_db, reverberation_s):
    heard = through(real_speech, snr_db=snr_db, reverberation_s=reverberation_s)
    found = measure(Speech(Signal(heard, 16_000)))
    assert found.reverberation_s == pytest.approx(reverberation_s, abs=0.41 * (reverberation_s > 0))
    assert min(found.snr_db, 25) == pytest.approx(min(snr_db, 25), abs=3)


def test_tempo_leaves_the_pitch_alone(speech):
    def pitch(samples):
        hz = parselmouth.Sound(samples.astype(float), 16_000).to_pitch().selected_array["frequency"]
        return np.median(hz[hz > 0])

    fast = at_tempo(speech, 1.25)
    assert len(fast) == pytest.approx(len(speech) / 1.25, rel=0.01)
    assert pitch(fast) == pytest.approx(pitch(speech), rel=0.02)
