import numpy as np
import parselmouth
import pytest
from scipy import signal

from forensic_gui.dsp.formants import track_formants
from forensic_gui.dsp.pitch import track_pitch
from forensic_gui.features.phonetics.tracks import Spectrogram
from forensic_gui.methods.speech import Speech
from tests.sounds import read

CELLS = np.arange(10, 90)


def vowel(pitch_hz, formants_hz, rate=10_000):
    t = np.arange(rate) / rate
    harmonics = np.arange(1, int(rate / 2 / pitch_hz) + 1)
    samples = (np.cos(2 * np.pi * pitch_hz * np.outer(t, harmonics)) / harmonics).sum(axis=1)
    for hz in (*formants_hz, 3500, 4500):
        radius = np.exp(-np.pi * 80 / rate)
        samples = signal.lfilter(
            [1], [1, -2 * radius * np.cos(2 * np.pi * hz / rate), radius**2], samples
        )
    return (0.1 * samples / samples.std()).astype(np.float32)


@pytest.mark.parametrize("pitch_hz", [82, 107, 131])
@pytest.mark.parametrize("formants_hz", [(730, 1090, 2440), (390, 1990, 2550), (530, 1840, 2480)])
def test_synthetic_vowels_give_their_known_values_as_in_praat(pitch_hz, formants_hz):
    samples = vowel(pitch_hz, formants_hz)
    sound = parselmouth.Sound(samples.astype(float), 10_000)
    theirs = sound.to_formant_burg(maximum_formant=5000)
    assert track_pitch(samples, CELLS, 60, 450) == pytest.approx(pitch_hz, rel=0.005)
    assert sound.to_pitch().get_value_at_time(0.5) == pytest.approx(pitch_hz, rel=0.005)
    ours = np.median(track_formants(samples, 10_000, CELLS / 100, 5000, 10), axis=0)
    for found in (ours, [theirs.get_value_at_time(n, 0.5) for n in (1, 2, 3)]):
        assert found == pytest.approx(formants_hz, rel=0.05)


@pytest.mark.parametrize(
    ("name", "rate", "ceiling_hz", "poles"),
    [("clean/F1462/170138.ogg", 16_000, 5500, 10), ("telephone/M174/50561.wav", 8000, 4000, 8)],
)
def test_real_speech_agrees_with_praat(shared, name, rate, ceiling_hz, poles):
    samples = read(shared / "speech" / name, rate)
    sound, cells = parselmouth.Sound(samples.astype(float), rate), np.arange(10, 1480)
    times_s, pitch = (cells + 0.5) / 100, sound.to_pitch_ac(0.01, 60, pitch_ceiling=450)
    ours = track_pitch(read(shared / "speech" / name), cells, 60, 450)
    ratios = ours / [pitch.get_value_at_time(t) for t in times_s]
    both = np.isfinite(ratios)
    assert both.sum() > 0.8 * np.isfinite(ours).sum() > 200
    assert np.mean(np.abs(ratios[both] - 1) < 0.05) > 0.95
    formants = sound.to_formant_burg(0.01, poles / 2, ceiling_hz)
    theirs = [[formants.get_value_at_time(n, t) for n in (1, 2, 3)] for t in times_s[both]]
    found = track_formants(samples, rate, times_s[both], ceiling_hz, poles)
    assert np.nanmedian(np.abs(found / theirs - 1), axis=0).max() < 0.03


def test_silence_and_noise_have_no_pitch():
    noise = np.random.default_rng(0).normal(size=10_000).astype(np.float32)
    for samples in (noise, 0 * noise):
        assert np.isnan(track_pitch(samples, np.arange(100), 60, 450)).all()
    assert np.isnan(track_formants(0 * noise, 10_000, CELLS / 100, 5000, 10)).all()


def test_the_spectrogram_reads_levels_and_resolves_what_its_band_should():
    t = np.arange(20_000) / 10_000
    pair = Speech(
        (0.1 * np.sin(2 * np.pi * 1250 * t) + 0.1 * np.sin(2 * np.pi * 1406.25 * t)).astype("f4")
    )
    narrow = Spectrogram.of(pair, (-1, 3), 400, "narrow")
    assert narrow.level_at(1, 1250) == pytest.approx(-20, abs=0.1)
    assert narrow.level_at(1, 1328) < -40
    assert narrow.level_at(2.5, 1250) < -150
    click = np.zeros(20_000, np.float32)
    click[10_000] = 1
    wide = Spectrogram.of(Speech(click), (0.9, 1.1), 200, "wide")
    assert wide.level_at(1, 3000) > wide.level_at(1.004, 3000) + 40
