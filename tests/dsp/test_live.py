import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from forensic_gui.audio.filters import live_resampler
from forensic_gui.audio.take import quantise
from forensic_gui.dsp.band import FULL_BAND
from forensic_gui.dsp.live import LiveSegments
from forensic_gui.methods.speech import Speech
from forensic_gui.options.settings import Settings
from tests.sounds import read

SETTINGS = [
    Settings(),
    Settings(threshold=0.2, min_length_ms=0),
    Settings(frame_ms=30.1, step_ms=7.3),
    Settings().to_the_letter(),
]


@given(
    sizes=st.lists(st.integers(60, 9000), min_size=1, max_size=5),
    settings=st.sampled_from(SETTINGS),
)
@example(sizes=[1, 2, 197], settings=Settings())
@example(sizes=[10**6], settings=Settings())
def test_live_segments_equal_the_files_whatever_the_block_size(voices, sizes, settings):
    samples = quantise(read(voices[1])[:70_123], 12)
    live, edges = LiveSegments(settings), np.cumsum(np.resize(sizes, len(samples)))
    for block in np.split(samples, edges[edges < len(samples)]):
        live.push(block)
    live.push(samples[:0], last=True)
    expected = Speech(samples).segmentation(settings, FULL_BAND).bounds
    assert live.segmentation().bounds.tolist() == expected.tolist() != []


def test_a_segment_shows_about_100_ms_after_it_has_lasted_the_minimum(voices):
    samples, live, seen = read(voices[1]), LiveSegments(Settings()), {}
    for end in range(100, len(samples), 100):
        live.push(samples[end - 100 : end])
        for start_s, _ in live.segmentation(most=1).times_s:
            seen.setdefault(start_s, end / 10_000)
    delays_s = [shown_s - start_s - 0.025 for start_s, shown_s in seen.items()]
    assert len(delays_s) > 30
    assert max(delays_s) <= 0.1


@pytest.mark.parametrize("rate", [48_000, 44_100, 16_000])
def test_the_live_resampler_keeps_time_stops_aliases_and_holds_little_back(rate):
    def tones(own_rate, *frequencies):
        return sum(np.sin(2 * np.pi * hz * np.arange(own_rate) / own_rate) for hz in frequencies)

    resampler = live_resampler(rate, 10_000)
    blocks = np.array_split(tones(rate, 440, 4400, 5100, 7000).astype(np.float32), 70)
    early = np.concatenate([resampler.push(block) for block in blocks])
    assert len(early) > 9880
    out = np.concatenate([early, resampler.push(early[:0], last=True)])
    assert len(out) == pytest.approx(10_000, abs=1)
    assert np.abs(out[200:9800] - tones(10_000, 440, 4400)[200:9800]).max() < 2**-12
