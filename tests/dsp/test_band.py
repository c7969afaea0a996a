import numpy as np
import pytest
import soxr
from scipy import signal

from forensic_gui.dsp.band import FULL_BAND, RADIO_BAND, TELEPHONE_BAND
from forensic_gui.methods.speech import Speech
from tests.sounds import noise, read


def through(samples, low, high):
    return signal.sosfilt(signal.butter(10, [low, high], "band", fs=10_000, output="sos"), samples)


def hissing(samples, snr_db):
    return samples + noise(len(samples)) * samples.std() * 10 ** (-snr_db / 20)


@pytest.mark.parametrize(
    ("channel", "band"),
    [
        (lambda x: x, FULL_BAND),
        (lambda x: hissing(x, 10), FULL_BAND),
        (lambda x: through(x, 300, 3400), TELEPHONE_BAND),
        (lambda x: hissing(through(x, 300, 3400), 25), TELEPHONE_BAND),
        (lambda x: soxr.resample(soxr.resample(x, 10, 8), 8, 10), TELEPHONE_BAND),
        (lambda x: through(x, 300, 2400), RADIO_BAND),
    ],
)
def test_the_band_is_judged_from_the_signal(golden, channel, band):
    for path in golden:
        assert Speech(channel(read(path)).astype(np.float32)).own_band() == band
