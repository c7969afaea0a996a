"""Real PortAudio on a virtual device."""

import json
import signal
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
import soundfile
import soxr

from forensic_gui.audio import devices
from forensic_gui.audio.devices import Device
from forensic_gui.audio.microphone import DropoutFinder
from tests.sounds import COMMAND, located, noise, read
from tests.virtual_device import VirtualDevice


def start(device, *arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(
        [*COMMAND, *map(str, arguments)], env=device.environment, **pipes, **options
    )


def wait_for_audio(folder, pattern="*.original.wav"):
    for _ in range(6000):
        if any(path.stat().st_size > 1000 for path in folder.glob(pattern)):
            return time.monotonic()
        time.sleep(0.01)
    return pytest.fail("nothing was recorded")


def test_speech_arrives_at_12_bits_and_10_khz_and_ranks_its_speaker_first(
    own_device, run, voices, tmp_path
):
    out, source = tmp_path / "take.wav", read(voices[0], 48_000)
    capture = start(own_device, "capture", out, "--seconds", 12.5, "--json")
    wait_for_audio(tmp_path)
    own_device.speak(source).wait()
    live = json.loads(capture.communicate()[0])
    words, rate = soundfile.read(out, dtype="int16")
    assert (rate, soundfile.info(out).subtype, live["dropouts"]) == (10_000, "PCM_16", [])
    assert len(words) == pytest.approx(125_000, abs=1)
    assert not np.any(words % 16)
    assert np.any(words % 32)
    original, _ = soundfile.read(tmp_path / "take.original.wav")
    begins, _ = located(source, original)
    assert np.abs(original[begins : begins + len(source)] - source).max() <= 2**-16
    sent = soxr.resample(np.pad(source, (begins, 0)), 48_000, 10_000)
    assert np.corrcoef(sent, words[: len(sent)])[0, 1] > 0.999
    saved = run("segments", out, "--no-common-band", "--json").json
    assert (live["segments"], live["frames"]) == (saved["segments"], saved["frames"])
    assert run("rank", out, *voices[1:], "--json").json["ranking"][0]["suspect"] == str(voices[1])


def test_two_microphones_stay_apart_in_another_format(device, run, tmp_path):
    tones = np.sin(2 * np.pi * np.outer(np.arange(5 * 48_000) / 48_000, [300, 700])) / 2
    speaker = device.speak(tones)
    run(
        "capture",
        tmp_path / "t.wav",
        "--seconds",
        3,
        "--channel",
        1,
        "--channel",
        2,
        "--rate",
        16_000,
        "--bits",
        24,
    )
    speaker.kill()
    for number, own, other in ((1, 300, 700), (2, 700, 300)):
        samples, rate = soundfile.read(tmp_path / f"t-{number}.wav")
        spectrum = np.abs(np.fft.rfft(samples[-17_000:-1000]))
        assert (rate, spectrum[own] > 1000 * spectrum[other]) == (16_000, True)


@pytest.mark.parametrize("system_tells", [True, False])
def test_a_source_of_8_khz_is_not_logged_as_48(run, case, tmp_path, system_tells):
    with closing(VirtualDevice(microphone_rate=8000)) as narrow:
        speaker = narrow.speak(0.1 * noise(30 * 8000))
        if not system_tells:
            narrow.environment["PATH"] = str(tmp_path)
        take = start(narrow, "capture", "--case", case, "--questioned", "--seconds", 2)
        warning = take.communicate()[1]
        speaker.kill()
    assert "nothing above 4" in warning or "nothing above 3.9" in warning
    log = run("case", "log", case).out
    if system_tells:
        assert "source mic.monitor, channel 1, at 8 kHz" in log
        assert "uses 16 bits" in log
    else:
        assert "may have resampled it. What arrived reaches 4" in log


def test_two_devices_with_one_name_are_told_apart(monkeypatch):
    twins = [Device(n, name, 1, False, 48_000) for n, name in ((3, "USB"), (4, "In"), (7, "USB"))]
    monkeypatch.setattr(devices, "_as_the_system_names_them", lambda _: list(twins))
    names = [device.name for device in devices.list_devices("input")]
    assert names == ["USB, 1 of 2", "In", "USB, 2 of 2"]
    assert [devices.find_device("input", name).number for name in names] == [3, 4, 7]


def test_an_existing_file_is_never_overwritten_unasked(device, run, tmp_path):
    (tmp_path / "take.original.wav").write_text("evidence")
    assert "exists" in run("capture", tmp_path / "take.wav", "--seconds", 0.2, status=2).err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["evidence"]
    run("capture", tmp_path / "take.wav", "--seconds", 0.2, "--overwrite")
    assert soundfile.info(tmp_path / "take.original.wav").duration == pytest.approx(0.2)


def test_devices_are_listed_and_a_wrong_one_is_named(device, run, tmp_path):
    assert any(
        "pulse" in d["name"] for d in run("capture", "--list-devices", "--json").json["devices"]
    )
    assert "There are:" in run("capture", tmp_path / "t.wav", "--device", "nonesuch", status=2).err
    assert ".wav" in run("capture", tmp_path / "case.sqlite", "--overwrite", status=2).err
    assert list(tmp_path.iterdir()) == []


def test_sigkill_loses_at_most_a_second_and_the_case_recovers_the_take(
    own_device, run, case, voices
):
    capture = start(own_device, "capture", "--case", case, "--suspect", "Live")
    began = wait_for_audio(case / "takes")
    own_device.speak(read(voices[0], 48_000))
    time.sleep(4)
    capture.kill()
    lasted_s = time.monotonic() - began
    capture.communicate()
    outcome = run("compare", case, "--json")
    assert "Recovered an interrupted take" in outcome.err
    assert outcome.json["recordings"][-1]["format"]["duration_s"] > lasted_s - 1
    take = run("case", "show", case, "--json").json["recordings"][-1]
    assert (take["speaker"], (case / "originals" / take["full_quality"]).exists()) == ("Live", True)
    assert "converted to 10 kHz and 12 bits" in run("case", "log", case).out
    assert list((case / "takes").iterdir()) == []


def test_an_unplugged_device_ends_the_take_and_keeps_it(own_device, tmp_path):
    capture = start(own_device, "capture", tmp_path / "take.wav")
    wait_for_audio(tmp_path)
    time.sleep(1.5)
    own_device.server.kill()
    assert "stopped sending audio" in capture.communicate(timeout=30)[1]
    assert capture.returncode == 2
    assert soundfile.info(tmp_path / "take.wav").duration > 1


def test_a_full_disk_ends_the_take_and_keeps_it(own_device, tmp_path):
    import resource  # not on Windows

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))

    capture = start(own_device, "capture", tmp_path / "take.wav", preexec_fn=limit)
    assert "could not be written" in capture.communicate(timeout=60)[1]
    for name in ("take.wav", "take.original.wav"):
        assert (
            len(soundfile.read(tmp_path / name)[0]) / soundfile.info(tmp_path / name).samplerate > 2
        )


def test_a_real_dropout_is_placed_logged_and_excluded(own_device, run, case):
    capture = start(own_device, "capture", "--case", case, "--questioned", "--json")
    wait_for_audio(case / "takes")
    time.sleep(1)
    capture.send_signal(signal.SIGSTOP)
    time.sleep(14)  # longer than PulseAudio buffers
    capture.send_signal(signal.SIGCONT)
    time.sleep(3)
    capture.send_signal(signal.SIGINT)
    found = json.loads(capture.communicate()[0])
    assert found["dropouts"]
    assert found["dropouts"][0]["start_s"] == pytest.approx(1, abs=0.6)
    assert (
        "dropout"
        in run("case", "show", case, "--json").json["recordings"][-1]["regions"][0]["label"]
    )
    assert "Recorded live" in run("case", "log", case).out


def test_a_flagged_overflow_is_one_dropout_and_a_late_buffer_is_none():
    finder = DropoutFinder()
    for block in range(1000):
        start_s = block / 50
        late_s = max(3 - start_s, 0) * (start_s >= 2) + 0.5 * (block >= 500)
        finder.note(start_s, start_s + 0.02, start_s + late_s, overflowed=block == 500)
    assert [(d.start_s, round(d.lost_s, 2)) for d in finder.dropouts] == [(10, 0.5)]


@pytest.mark.parametrize("lack", ["library", "device"])
def test_without_sound_capture_says_what_is_missing_and_the_rest_works(
    voices, tmp_path, lack, monkeypatch
):
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path}/none")
    if lack == "device" and Path("/dev/snd").exists():
        pytest.skip("this machine has a sound card")
    hide = "import ctypes.util as u; f = u.find_library\n"
    hide += "u.find_library = lambda name: None if 'portaudio' in name else f(name)\n"
    command = [
        sys.executable,
        "-c",
        hide * (lack == "library") + "from forensic_gui.cli.main import main; main()",
    ]
    outcome = subprocess.run(
        [*command, "capture", tmp_path / "t.wav"], capture_output=True, text=True
    )
    assert outcome.returncode == 2
    assert {"library": "libportaudio2", "device": "No recording device"}[lack] in outcome.stderr
    assert subprocess.run([*command, "segments", voices[0]], capture_output=True).returncode == 0


def test_a_guided_retake_hides_the_first_take(own_device, run, case, tmp_path):
    (prompts := tmp_path / "p.toml").write_text(
        'language = "lt"\n[[prompt]]\ntask = "Žodis"\ninstruction = "Say it."\ntext = "langas"\n'
    )
    options = (
        "--suspect",
        "Live",
        "--prompts",
        prompts,
        "--session",
        "S1",
        "--microphone",
        "lapel",
    )
    guided = start(own_device, "guided", case, *options, stdin=subprocess.PIPE)
    for _ in range(2):
        print("r", file=guided.stdin, flush=True)
        wait_for_audio(case / "takes")
        time.sleep(1.1)
        print(file=guided.stdin, flush=True)
        while "Net speech" not in guided.stdout.readline():
            assert guided.poll() is None, guided.stderr.read()
    guided.communicate("n\n")
    (take,) = run("case", "show", case, "--json").json["recordings"][4:]
    assert [take["entries"][name] for name in ("task", "session", "microphone", "language")] == [
        "Žodis",
        "S1",
        "lapel",
        "lt",
    ]
    assert [e["action"] for e in run("case", "log", case, "--json").json["log"][-3:]] == [
        "import",
        "import",
        "remove",
    ]
