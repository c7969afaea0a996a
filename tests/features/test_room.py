import numpy as np
import pytest
from scipy import signal

from forensic_gui import Refusal
from forensic_gui.dsp import room
from forensic_gui.features.capture.room_check import Observations, sweep_room
from forensic_gui.options.capturing import Setup
from tests.sounds import noise, rasti_of_decay, read, synthetic_room, write


@pytest.mark.parametrize("reverberation_s", [0.3, 0.5, 1.0, 2.0])
@pytest.mark.parametrize(("rate", "noise_db"), [(48_000, -90), (16_000, -45)])
def test_synthetic_rooms_give_their_known_answers(run, tmp_path, reverberation_s, rate, noise_db):
    """One noise-like decay scatters by a few percent, so bands and RASTI are means of three."""
    times, rastis = [], []
    for seed in range(3):
        path = write(
            tmp_path / "room.wav", synthetic_room(reverberation_s, rate, seed, noise_db), rate
        )
        found = run("room", "--impulse-response", path, "--json").json
        times.append([seconds for hz, seconds in found["octaves"] if hz >= 500])
        assert np.mean(times[-1]) == pytest.approx(reverberation_s, rel=0.1)
        rastis.append(found["rasti"])
    assert np.mean(rastis) == pytest.approx(rasti_of_decay(reverberation_s), abs=0.03)
    assert np.mean(times, axis=0) == pytest.approx([reverberation_s] * 4, rel=0.1)


def test_each_band_has_its_own_reverberation_time():
    t = np.arange(3 * 48_000) / 48_000
    times = dict(zip(room.OCTAVES_HZ, (1.2, 1.0, 0.8, 0.7, 0.6, 0.5), strict=True))
    response = sum(np.sin(2 * np.pi * hz * t) * 10 ** (-3 * t / s) for hz, s in times.items())
    assert dict(room.reverberation_times(response, 48_000)) == pytest.approx(times, rel=0.03)


def test_a_decay_lost_in_noise_gets_no_figure():
    response = synthetic_room(0.5, noise_db=-15)
    assert {s for _, s in room.reverberation_times(response, 48_000)} == {None}
    assert room.rasti(response, 48_000) is None


def test_noise_lowers_rasti():
    assert room.rasti(synthetic_room(0.5), 48_000, {500: 2, 2000: 2}) == pytest.approx(
        rasti_of_decay(0.5, 2), abs=0.02
    )


def test_a_distorted_sweep_in_noise_gives_back_the_room():
    heard = signal.fftconvolve(np.tanh(2 * room.sweep(48_000)), synthetic_room(0.6, noise_db=-200))
    recorded = np.pad(heard, (9000, 80_000))
    response = room.impulse_response(recorded + noise(len(recorded)) * heard.std() / 30, 48_000)
    times = dict(room.reverberation_times(response, 48_000))
    assert [times[500], times[2000]] == pytest.approx([0.6, 0.6], rel=0.1)
    assert room.rasti(response, 48_000) == pytest.approx(rasti_of_decay(0.6), abs=0.03)


@pytest.mark.parametrize(("hz", "weight_db"), [(63, -26.2), (250, -8.6), (1000, 0), (4000, 1.0)])
def test_a_weighting_follows_the_standards_table(hz, weight_db):
    sine = 0.1 * np.sin(2 * np.pi * hz * np.arange(96_000) / 48_000)
    assert room.a_weighted_dbfs(sine, 48_000) == pytest.approx(weight_db - 20, abs=0.15)


def test_speech_or_a_beep_is_not_taken_for_an_impulse_response(run, voices, tmp_path):
    run(
        "room",
        "--impulse-response",
        write(tmp_path / "beep.wav", np.sin(np.arange(1000))),
        status=2,
    )
    assert "not an impulse response" in run("room", "--impulse-response", voices[0], status=2).err


def test_the_verdict_is_stored_with_the_session(run, case, voices, tmp_path):
    speech = read(voices[0])
    hiss = noise(len(speech)) * speech.std() / 10
    files = (
        "--silence",
        write(tmp_path / "silence.wav", hiss),
        "--speech",
        write(tmp_path / "speech.wav", speech + hiss),
    )
    assert "uncalibrated" in run("room", *files).out
    found = run(
        "room", *files, "--full-scale-db", 60, "--case", case, "--session", "May", "--json"
    ).json
    assert found["snr_db"] == pytest.approx(20, abs=2)
    assert found["verdict"].startswith("Worse than the paper's studio in: SNR.")
    hall = write(tmp_path / "hall.wav", synthetic_room(0.2), 48_000)
    out = run("room", "--impulse-response", hall, "--case", case, "--session", "May").out
    assert "without noise" in out
    assert "Not judged: Background noise, SNR, RASTI" in out
    (stored,) = run("case", "show", case, "--json").json["room_checks"]
    assert (stored["session"], stored["room"]["snr_db"]) == ("May", found["snr_db"])


def test_a_live_check_hears_its_own_sweep_and_says_when_it_does_not(device, monkeypatch):
    with pytest.raises(Refusal, match="did not hear the sweep"):
        sweep_room(Setup(), None)
    monkeypatch.setenv("PULSE_SINK", "mic")
    assert Observations(response=sweep_room(Setup(), None)).measure().rasti > 0.97
