import numpy as np
import parselmouth
import pytest
from scipy import signal
from scipy.signal import find_peaks, lfilter

from forensic_gui.dsp.formants import track_formants
from forensic_gui.dsp.pitch import track_pitch
from forensic_gui.features.phonetics.spectra import Audio, Spectrogram, Spectrum, intensity_db
from forensic_gui.methods.speech import Speech
from forensic_gui.options.display import Display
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
    narrow = Spectrogram.of(Audio.analysed(pair), (-1, 3), 400, Display(window_ms=30))
    assert narrow.level_at(1, 1250) == pytest.approx(-20, abs=0.1)
    assert narrow.level_at(1, 1328) < -40
    assert narrow.level_at(2.5, 1250) < -150
    click = np.zeros(20_000, np.float32)
    click[10_000] = 1
    wide = Spectrogram.of(Audio(click, 10_000), (0.9, 1.1), 200)
    assert wide.level_at(1, 3000) > wide.level_at(1.004, 3000) + 40


@pytest.mark.parametrize("rate_hz", [8000, 44_100, 96_000])
def test_the_spectrogram_reaches_the_nyquist_frequency_and_keeps_its_dynamic_range(rate_hz):
    t, high_hz = np.arange(rate_hz) / rate_hz, 0.45 * rate_hz
    tones = 0.5 * np.sin(2 * np.pi * high_hz * t) + 0.05 * np.sin(2 * np.pi * 1000 * t)
    display = Display(range_db=40, pre_emphasis=False)
    found = Spectrogram.of(Audio(tones.astype("f4"), rate_hz), (0.2, 0.8), 10, display)
    assert found.bins_hz[-1] == rate_hz / 2
    assert found.level_at(0.5, high_hz) == pytest.approx(-6, abs=0.2)
    darkness = found.darkness(display)[::-1, 5]
    # The lower tone is 20 dB down, which is half of the range.
    assert darkness[np.abs(found.bins_hz - 1000).argmin()] == pytest.approx(127, abs=3)


def test_the_intensity_is_the_level_of_a_sine_and_follows_a_step():
    t = np.arange(20_000) / 10_000
    levels_db = intensity_db(
        Speech((np.where(t < 1, 0.5, 0.05) * np.sin(2000 * np.pi * t)).astype("f4"))
    )
    assert levels_db[[50, 97, 103, 150]] == pytest.approx([-6, -6, -26, -26], abs=0.3)


@pytest.mark.parametrize("rate_hz", [10_000, 48_000])
@pytest.mark.parametrize("span_s", [(0.3, 0.3), (0.2, 0.26), (0, 5)])
def test_the_envelope_of_a_selection_peaks_at_a_vowels_resonances(rate_hz, span_s):
    resonances_hz, vowel = np.array([700, 1220, 2600]), np.zeros(rate_hz)
    vowel[:: rate_hz // 100] = 1
    for hz in resonances_hz:
        pole = np.exp((-80 * np.pi + 2j * np.pi * hz) / rate_hz)
        vowel = lfilter([1], np.poly([pole, pole.conjugate()]).real, vowel)
    audio = Audio((0.5 * vowel / np.abs(vowel).max()).astype("f4"), rate_hz)
    found = Spectrum.of(audio, span_s, 4000)
    peaks_hz = found.frequencies_hz[find_peaks(found.envelope_db, prominence=3)[0]]
    assert peaks_hz == pytest.approx(resonances_hz, rel=0.04)


@pytest.mark.parametrize("level", [0, 1])
def test_silence_and_a_pure_tone_have_a_finite_envelope(level):
    tone = (level * np.sin(np.arange(16_000) * np.pi / 8)).astype("f4")
    assert np.isfinite(Spectrum.of(Audio(tone, 16_000), (0.1, 0.9)).envelope_db).all()
