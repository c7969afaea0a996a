"""Sounds that are not a speaker's voice, made from their definitions: tones, music and whisper."""

import numpy as np
from scipy import linalg, signal

from forensic_gui.audio.simulation import simulate
from forensic_gui.base.arrays import Floats, Samples
from forensic_gui.dsp.resample import resample
from forensic_gui.options.condition import WIDE_RATE_HZ, Codec, Condition
from forensic_gui.options.settings import RATE_HZ

KEY_ROWS_HZ, KEY_COLUMNS_HZ = (697, 770, 852, 941), (1209, 1336, 1477)
CADENCES = {
    "North American ringing": ((440, 480), 2.0, 1.0),
    "British ringing": ((400, 450), 0.4, 0.2),
    "European ringing": ((425,), 1.0, 1.0),
    "North American busy tone": ((480, 620), 0.5, 0.5),
    "European congestion tone": ((425,), 0.25, 0.25),
    "dial tone": ((350, 440), 3.0, 0.0),
    "voicemail beep": ((1000,), 0.4, 0.6),
    "recording beep": ((1400,), 0.15, 0.5),
    "square beep": ((800, 2400, 4000), 0.2, 0.3),
}
"""The frequencies of each, and the seconds for which it is on and off."""
SIGNALLING = {
    "two-tone signalling": ((700, 900, 1100, 1300, 1500, 1700), 2, 0.075, 0.075),
    "a tune of beeps": ((660, 730, 790, 860, 940), 1, 0.06, 0.1),
}
"""The frequencies to choose from, how many sound at once, and the seconds on and off."""
TONES = (*SIGNALLING, *CADENCES, "key presses", "fast key presses")
STYLES = ("piano", "organ", "strings", "chiptune", "band")


def tone(name: str, seconds: float, seed: int = 0) -> Samples:
    """One of `TONES`, at unit power while it sounds."""
    times_s = np.arange(int(seconds * RATE_HZ)) / RATE_HZ
    if name in CADENCES:
        lines_hz, on_s, off_s = CADENCES[name]
        weights = np.divide(lines_hz[0], lines_hz)
        sound = weights @ np.sin(2 * np.pi * np.outer(lines_hz, times_s))
    elif name in SIGNALLING:
        choices_hz, at_once, on_s, off_s = SIGNALLING[name]
        random, burst = np.random.default_rng(seed), (times_s // (on_s + off_s)).astype(int)
        chosen_hz = random.permuted(np.tile(choices_hz, (burst[-1] + 1, 1)), axis=1)[:, :at_once]
        sound = np.sin(2 * np.pi * chosen_hz[burst] * times_s[:, None]).sum(axis=1)
    else:
        on_s, off_s = (0.07, 0.07) if name.startswith("fast") else (0.2, 0.3)
        random, press = np.random.default_rng(seed), (times_s // (on_s + off_s)).astype(int)
        keys_hz = (random.choice(hz, press[-1] + 1)[press] for hz in (KEY_ROWS_HZ, KEY_COLUMNS_HZ))
        sound = sum(np.sin(2 * np.pi * hz * times_s) for hz in keys_hz)
    return np.asarray(sound / sound.std() * (times_s % (on_s + off_s) < on_s), np.float32)


def music(style: str, seconds: float, seed: int = 0) -> Samples:
    """Chords and a melody in one of `STYLES`, at unit power. The seed picks key and tempo."""
    random = np.random.default_rng(seed)
    beat_s, key_hz = 60 / random.uniform(70, 150), 130 * 2 ** random.uniform(0, 1)
    scale = np.add.outer(12 * np.arange(4), [0, 2, 4, 5, 7, 9, 11]).ravel()
    sound = np.zeros(int((seconds + 8) * RATE_HZ))

    def add(start_s: float, part: Floats) -> None:
        start = int(start_s * RATE_HZ)
        sound[start : start + len(part)] += part

    for bar_s in np.arange(0, seconds, 4 * beat_s):
        root = random.choice([0, 3, 4, 5])
        if style != "chiptune":
            for step in (0, 2, 4):
                hz = key_hz * 2 ** (scale[root + step] / 12)
                add(bar_s, 0.6 * _note(style, hz, 4 * beat_s, random))
        start_s = bar_s
        while start_s < bar_s + 3.9 * beat_s:
            length_s = beat_s * random.choice([0.5, 0.5, 1, 1.5])
            hz = key_hz * 2 ** (scale[root + random.integers(5, 13)] / 12)
            add(start_s, _note(style, hz, length_s, random))
            start_s += length_s
        if style == "band":
            for number, hit_s in enumerate(bar_s + beat_s * np.arange(4)):
                times_s = np.arange(RATE_HZ // 4) / RATE_HZ
                drum = random.normal(size=len(times_s)) if number % 2 else np.sin(500 * times_s)
                add(hit_s, 2 * drum * np.exp(-25 * times_s))
    sound = sound[: int(seconds * RATE_HZ)]
    return np.asarray(sound / sound.std(), np.float32)


def _note(style: str, hz: float, length_s: float, random: np.random.Generator) -> Floats:
    times_s = np.arange(int(length_s * RATE_HZ)) / RATE_HZ
    numbers = np.arange(1, min(12, int(4500 / hz)) + 1)[:, None]
    phase = 2 * np.pi * hz * times_s
    if style == "strings":  # a vibrato of 0.4%
        phase += 0.004 * hz / 5.5 * np.sin(2 * np.pi * 5.5 * times_s + random.uniform(0, 6))
    weights = 1 / numbers * (numbers % 2 if style == "chiptune" else 1)
    if style in ("piano", "band"):
        weights = weights * np.exp(-times_s * (1.5 + 0.7 * numbers))
    attack_s = 0.08 if style == "strings" else 0.005
    envelope = np.clip(np.minimum(times_s / attack_s, (length_s - times_s) / 0.03), 0, 1)
    return np.asarray((weights * np.sin(numbers * phase)).sum(axis=0) * envelope)


def under(speech: Samples, sound: Samples, down_db: float) -> Samples:
    """Speech with a sound so many dB below it. A short sound is repeated."""
    sound = np.resize(sound, len(speech))
    return np.asarray(speech + sound * (speech.std() / sound.std() / 10 ** (down_db / 20)), "f4")


def whispered(speech: Samples, seed: int = 0) -> Samples:
    """The same formants and loudness, excited by noise in place of the vocal folds."""
    noise = np.random.default_rng(seed).normal(size=len(speech) + 600)
    window, whisper = np.hanning(300), np.zeros(len(speech))
    emphasised = signal.lfilter([1, -0.9], 1, speech)
    for start in range(0, len(speech) - 300, 150):
        frame = emphasised[start : start + 300] * window
        r = np.correlate(frame, frame, "full")[299:312]
        r[0] += 1e-4 * r[0] + 1e-20
        predictor = linalg.solve_toeplitz(r[:-1], r[1:])
        gain = np.sqrt(max(r[0] - predictor @ r[1:], 0) / np.sum(window**2))
        excited = signal.lfilter([gain], [1, *-predictor], noise[start : start + 600])
        whisper[start : start + 300] += window * excited[300:]
    return np.asarray(signal.lfilter([1], [1, -0.7], whisper), np.float32)


def by_telephone(samples: Samples, codec: Codec = "amr-nb") -> Samples:
    """Nothing below 300 Hz or above 3,400 Hz, and then a real codec."""
    hz = np.fft.rfftfreq(len(samples), 1 / RATE_HZ)
    cut = np.fft.irfft(np.fft.rfft(samples) * (hz >= 300) * (hz <= 3400), len(samples))
    wide = resample(cut.astype(np.float32), RATE_HZ, WIDE_RATE_HZ)
    coded = simulate(wide, Condition(codec), np.random.default_rng(len(samples)))
    return resample(coded, WIDE_RATE_HZ, RATE_HZ)


def before(speech: Samples, sound: Samples) -> Samples:
    """A sound at the level of the speech, and then the speech."""
    return np.concatenate([sound * (speech.std() / sound.std()), speech])
