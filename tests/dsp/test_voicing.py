import numpy as np
import parselmouth
import pytest
from hypothesis import given
from hypothesis import strategies as st

from forensic_gui import find_segments
from forensic_gui.base.errors import Refusal
from forensic_gui.dsp.voicing import CELL, find_voicing
from forensic_gui.methods.speech import Speech
from tests.sounds import noise, not_voices, read

NOT_VOICES = not_voices()


def voiced(samples):
    return find_voicing(samples).voiced


@pytest.mark.parametrize("name", NOT_VOICES)
@pytest.mark.parametrize("hiss", [0, 0.003, 0.03])
def test_noise_hum_and_tones_are_not_a_voice(name, hiss):
    samples = NOT_VOICES[name] + (hiss * noise(len(NOT_VOICES[name]), seed=5)).astype(np.float32)
    with pytest.raises(Refusal, match="no voiced speech"):
        Speech(samples).require_voice()


@pytest.mark.parametrize("slope", [0, 0.5])
def test_speech_in_heavy_noise_is_still_a_voice(shared, slope):
    for path in sorted((shared / "speech" / "clean").glob("*/*"))[::3]:
        speech = read(path)
        noisy = speech + noise(len(speech), slope) * speech.std() * 10 ** (-4 / 20)
        assert find_segments(noisy, 10_000), path


def test_the_bare_test_passes_a_dial_tone_and_the_gate_keeps_it_out_of_a_call(voices):
    call = np.concatenate([NOT_VOICES["dial tone"][:50_000], read(voices[0])])
    assert find_segments(call, 10_000, all_sounds=True)[0].end_s > 4
    assert find_segments(call, 10_000)[0].start_s > 5


def test_segments_lie_where_praat_hears_voicing(golden):
    for path in golden:
        samples = read(path)
        pitch = parselmouth.Sound(samples.astype(float), 10_000).to_pitch(0.01, 60, 500)

        def praat_voiced_s(segments, pitch=pitch):
            times = np.concatenate([np.arange(*segment, 0.01) for segment in segments])
            heard = np.interp(times, pitch.xs(), pitch.selected_array["frequency"] > 0) > 0.5
            return heard.sum(), heard.mean()

        kept, purity = praat_voiced_s(find_segments(samples, 10_000))
        available, _ = praat_voiced_s(find_segments(samples, 10_000, all_sounds=True))
        assert purity > 0.9
        assert kept > 0.75 * available


@given(cell=st.integers(50, 900))
def test_the_gate_looks_at_most_100_ms_ahead(voices, cell):
    samples = read(voices[1])
    changed = samples.copy()
    later = cell * CELL + 1000
    changed[later:] = noise(len(samples) - later)
    assert np.array_equal(voiced(changed)[: cell + 1], voiced(samples)[: cell + 1])


def test_the_pieces_of_a_long_file_join_without_a_seam(voices):
    samples = np.tile(read(voices[1]), 14)
    verdicts = voiced(samples).reshape(14, -1)
    assert verdicts.any()
    assert (verdicts[1:-1] == verdicts[1]).all()


@pytest.mark.parametrize(("gain", "offset"), [(1e-4, 0), (32768, 0), (1, 0.3), (0.01, -0.5)])
def test_level_and_dc_do_not_change_the_segments(voices, gain, offset):
    samples = read(voices[0])
    plain, changed = (set(find_segments(x, 10_000)) for x in (samples, samples * gain + offset))
    assert len(plain ^ changed) <= 2 < len(plain)
