"""Tones, music, repeats, copies, whisper and speed, on signals whose truth is known."""

from itertools import combinations

import numpy as np
import pytest
import soxr

from forensic_gui.audio.simulation import at_tempo
from forensic_gui.base.errors import Refusal
from forensic_gui.dsp import spans
from forensic_gui.dsp.band import FULL_BAND, RADIO_BAND, TELEPHONE_BAND, majority_band
from forensic_gui.dsp.copies import share_audio
from forensic_gui.features.phonetics.tracks import find_tracks
from forensic_gui.methods import gmm
from forensic_gui.methods.plausibility import apparent_speed, is_whisper
from forensic_gui.methods.speech import Speech
from forensic_gui.options.settings import DEFAULTS
from forensic_gui.options.tracking import Tracking
from tests.interference import STYLES, TONES, before, by_telephone, music, tone, under, whispered
from tests.sounds import noise, read


@pytest.fixture(scope="module")
def readers(shared):
    """Three women and three men, 15 s each."""
    return [read(path) for path in sorted((shared / "speech" / "clean").glob("*/*"))[5::30]]


def at_speed(samples, speed):
    return soxr.resample(samples, 10_000 * speed, 10_000)


def seconds(speech, kind):
    return spans.total(speech.detected(kind)) / 100


@pytest.mark.parametrize("codec", [None, "gsm", "amr-nb"])
@pytest.mark.parametrize("name", TONES)
def test_tones_are_never_net_speech(readers, name, codec):
    call = before(readers[0], tone(name, 3))
    call += (noise(len(call)) * call.std() / 100).astype(np.float32)
    speech = Speech(by_telephone(call, codec) if codec else call)
    last_tone_cell = np.flatnonzero(tone(name, 3))[-1] // 100
    assert speech.spoken()[0] > last_tone_cell
    assert speech.feature_frames(DEFAULTS, FULL_BAND)[0] > 2 * last_tone_cell
    assert speech.detected("tones")[-1, 1] < 320
    assert not seconds(speech, "music") + seconds(speech, "background-music")


def test_a_beep_in_a_short_pause_is_not_bridged_by_the_1998_method(readers):
    beep = np.pad(tone("voicemail beep", 0.4), 500) * readers[0].std()
    interrupted = Speech(np.insert(readers[0], 60_000, beep))
    assert seconds(interrupted, "tones") == pytest.approx(0.6, abs=0.2)
    assert len(gmm.cepstra(interrupted)) <= len(gmm.cepstra(Speech(readers[0]))) + 3


def test_ringing_is_found_while_someone_talks_over_it(readers):
    ring = np.pad(tone("North American ringing", 2), (50_000, 80_000)) * readers[1].std() / 2
    (found,) = Speech(readers[1] + ring).detected("tones")
    assert found == pytest.approx([500, 700], abs=70)


def test_a_whistle_that_never_stops_is_noise_and_cuts_nothing(readers):
    whistle = np.sin(2 * np.pi * 1000 * np.arange(len(readers[0])) / 10_000)
    assert not seconds(Speech(under(readers[0], whistle, 15)), "tones")


@pytest.mark.parametrize("style", STYLES)
def test_music_alone_is_left_out_and_the_speech_beside_it_is_kept(readers, style):
    speech = Speech(before(readers[2], music(style, 8, seed=7)))
    assert speech.spoken()[0] >= 790
    assert speech.net_speech_s() == pytest.approx(Speech(readers[2]).net_speech_s(), abs=1.5)
    assert not seconds(speech, "background-music")


@pytest.mark.parametrize("piece", ["jazz", "song", "trumpet"])
def test_real_music_is_no_voice_alone_and_is_found_under_speech(shared, readers, piece):
    played = np.resize(read(shared / "sounds" / f"music-{piece}.ogg")[-400_000:], 150_000)
    with pytest.raises(Refusal, match="no voiced speech"):
        Speech(played).require_voice()
    for reader in readers:
        speech = Speech(under(reader, played, 10))
        assert seconds(speech, "background-music") > 7
        assert speech.net_speech_s() > 0.7 * Speech(reader).net_speech_s()


def test_music_under_a_part_of_a_recording_is_placed_there(readers):
    parts = [readers[0], under(readers[1], music("band", 15), 12), readers[2]]
    found = Speech(np.concatenate(parts)).detected("background-music")
    assert [found.min(), found.max()] == pytest.approx([1500, 3000], abs=250)


def test_ordinary_speech_is_left_alone(readers):
    for samples in (*readers, *map(by_telephone, readers)):
        speech = Speech(samples)
        assert not any(seconds(speech, k) for k in ("tones", "music", "background-music", "repeat"))
        assert (is_whisper(speech), apparent_speed(speech)) == (False, 1)


@pytest.mark.parametrize("codec", [None, "gsm"])
@pytest.mark.parametrize(
    ("length", "times"), [(30_000, 20), (30_111, 20), (20_000, 80), (50_077, 2)]
)
def test_looped_speech_counts_once(readers, length, times, codec):
    once = readers[3][30_000 : 30_000 + length]
    looped = np.tile(once, times)
    speech = Speech(by_telephone(looped, codec) if codec else looped)
    assert speech.net_speech_s() == pytest.approx(Speech(once).net_speech_s(), abs=0.5)
    assert speech.feature_frames(DEFAULTS, FULL_BAND).max() * 50 < length + 3000


def test_a_repeat_counts_if_it_is_all_that_is_included(readers):
    twice = np.tile(readers[3][:50_000], 2)
    first, second = (Speech(twice, np.array([[start, start + 50_000]])) for start in (0, 50_000))
    assert second.net_speech_s() == pytest.approx(first.net_speech_s(), abs=0.3)


def test_a_word_that_is_said_ten_times_is_no_repeat(shared):
    for speaker in ("S02", "S03", "S09", "S23"):
        assert not seconds(Speech(read(shared / "speech" / "words" / speaker / "1.flac")), "repeat")


@pytest.mark.parametrize("speed", [0.9, 0.997, 1.003, 1.02, 1.05, 1.1])
def test_a_copy_at_another_speed_is_the_same_audio(readers, speed):
    for samples in readers[:3]:
        copy = by_telephone(at_speed(samples[12_345:], speed), "gsm")
        assert share_audio(Speech(samples).trace(), Speech(copy).trace())


def test_a_copy_at_another_tempo_and_the_same_pitch_is_the_same_audio(readers):
    copy = soxr.resample(at_tempo(soxr.resample(readers[0], 10_000, 16_000), 1.07), 16_000, 10_000)
    assert share_audio(Speech(readers[0]).trace(), Speech(copy).trace())


def test_people_who_spell_the_same_letters_share_no_audio(shared):
    paths = sorted((shared / "speech" / "an4" / "questioned").glob("M*/*"))[20:]
    traces = [Speech(read(path)).trace() for path in paths]
    assert not any(share_audio(*pair) for pair in combinations(traces, 2))


def test_the_same_hold_music_does_not_make_two_calls_a_copy(readers):
    calls = [before(reader, music("piano", 10)) for reader in readers[:2]]
    assert not share_audio(*(Speech(call).trace() for call in calls))


def test_a_region_does_not_change_what_is_voiced(readers):
    whole = Speech(readers[4])
    longest = max(spans.runs(whole.voicing().voiced), key=np.ptp)
    start = int(longest.mean()) - 20
    region = Speech(readers[4], np.array([[start, start + 40]]) * 100)
    region.require_voice()
    expected = whole.voicing().voiced[start : start + 40]
    assert region.voicing().voiced.sum() == expected.sum() > 30
    assert region.own_band() == whole.own_band()
    assert len(find_tracks(region, Tracking()).cells) > 25


def test_clear_speech_through_amr_is_a_voice(shared):
    """Its pure vowels put three quarters of its voiced cells beside a mechanical one."""
    samples = read(shared / "speech" / "clean" / "F2506" / "169427.ogg")
    for cut in range(3):  # each gets another bit rate
        assert Speech(by_telephone(samples[cut:])).net_speech_s() > 8


def test_a_whisper_has_no_pitch(readers):
    for samples in readers[::2]:
        speech = Speech(whispered(samples))
        assert is_whisper(speech)
        assert len(find_tracks(speech, Tracking()).cells) == 0


def test_the_band_that_most_files_share():
    assert majority_band([FULL_BAND, FULL_BAND, RADIO_BAND]) == FULL_BAND
    assert majority_band([FULL_BAND, TELEPHONE_BAND]) == TELEPHONE_BAND
    assert majority_band([FULL_BAND, TELEPHONE_BAND, RADIO_BAND]) == TELEPHONE_BAND
