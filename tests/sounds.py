"""Signals and files for tests."""

import sys
from pathlib import Path

import av
import numpy as np
import soundfile
import soxr
from scipy import signal

COMMAND = [sys.executable, "-m", "forensic_gui"]
DEMO = sorted((Path(__file__).parents[1] / "resources" / "demo").glob("*.flac"))


def read(path, rate=10_000):
    samples, own = soundfile.read(path, dtype="float32")
    return samples if own == rate else soxr.resample(samples, own, rate)


def write(path, samples, rate=10_000, subtype="FLOAT"):
    soundfile.write(path, samples, rate, subtype)
    return path


def encode(path, samples, rate, codec, bit_rate=None, container=None, tracks=1):
    """Samples are [channels, n] or [n]."""
    planes = np.ascontiguousarray(np.atleast_2d(samples), np.float32)
    layout = {1: "mono", 2: "stereo", 8: "7.1"}[len(planes)]
    with av.open(str(path), "w", format=container) as output:
        streams = [output.add_stream(codec, rate=rate, layout=layout) for _ in range(tracks)]
        for number, stream in enumerate(streams, 1):
            stream.bit_rate = bit_rate or 0
            packed = (planes / number).T.reshape(1, -1).copy()
            frame = av.AudioFrame.from_ndarray(packed, "flt", layout)
            frame.rate, frame.pts = rate, 0
            output.mux(stream.encode(frame) + stream.encode(None))
    return path


def noise(length, slope=0.0, seed=0):
    spectrum = np.fft.rfft(np.random.default_rng(seed).standard_normal(length))
    shaped = np.fft.irfft(spectrum / np.maximum(np.fft.rfftfreq(length), 0.008) ** slope, length)
    return shaped / shaped.std()


def hum(length, hz, drift_hz=0.0, rate=10_000, harmonics=range(1, 21)):
    """Mains hum with a mean square of 1, whose frequency swings by `drift_hz` every 20 s."""
    swing = drift_hz * np.sin(2 * np.pi * np.arange(length) / rate / 20)
    phase = 2 * np.pi * np.cumsum(hz + swing) / rate
    buzz = sum(np.cos(k * phase + k * k) / k**0.5 for k in harmonics)
    return buzz / buzz.std()


def located(part, whole):
    """Where a part lies within a longer signal, and their correlation there."""
    start = int(np.argmax(signal.correlate(whole, part, "valid")))
    return start, np.corrcoef(part, whole[start : start + len(part)])[0, 1]


def synthetic_room(reverberation_s, rate=48_000, seed=0, noise_db=-70):
    """Noise that dies away exponentially, after a short delay."""
    t = np.arange(int((0.5 + 1.5 * reverberation_s) * rate)) / rate
    decay = np.pad(noise(len(t), seed=seed) * 10 ** (-3 * t / reverberation_s), (rate // 50, 0))
    return 0.1 * (decay + noise(len(decay), seed=seed + 99) * 10 ** (noise_db / 20))


def rasti_of_decay(reverberation_s, signal_to_noise=np.inf):
    """RASTI of an exponential decay, by Houtgast and Steeneken's formula for its modulation."""
    modulations = np.array([1, 2, 4, 8, 0.7, 1.4, 2.8, 5.6, 11.2])
    m = (
        1
        / np.hypot(1, 2 * np.pi * modulations * reverberation_s / 13.8)
        / (1 + 1 / signal_to_noise)
    )
    return (np.clip(10 * np.log10(m / (1 - m)), -15, 15).mean() + 15) / 30


def not_voices(seconds=20):
    t = np.arange(seconds * 10_000) / 10_000

    def sine(hz):
        return np.sin(2 * np.pi * hz * t)

    def buzz(hz):
        return sum(np.sin(2 * np.pi * hz * k * t + k * k) / k for k in range(1, 30))

    rumble = signal.sosfilt(signal.butter(6, 150, fs=10_000, output="sos"), noise(len(t)))
    sounds = {
        "white noise": noise(len(t)),
        "pink noise": noise(len(t), 0.5),
        "gusts": noise(len(t), 1) * (1.05 + sine(3)),
        "rumble": rumble,
        "50 Hz hum": buzz(50),
        "60 Hz sine": sine(60),
        "throbbing buzz": buzz(120) * (1.1 + sine(2)),
        "switched buzz": buzz(100) * (sine(0.7) > 0),
        "dial tone": sine(350) + sine(440),
        "busy tone": (sine(480) + sine(620)) * (sine(1) > 0),
        "European busy tone": sine(425) * (sine(1) > 0),
        "siren": np.sin(2 * np.pi * (500 * t + 60 * sine(0.5))),
    }
    return {name: (0.1 * x / x.std()).astype(np.float32) for name, x in sounds.items()}
