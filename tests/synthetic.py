"""Recordings of synthetic voices, for tests that need speech but not a real person's."""

from pathlib import Path

import numpy as np
import soundfile
import soxr
from scipy import signal

from forensic_gui.dsp.synthesis import RATE_HZ, speak
from forensic_gui.dsp.synthetic_voices import SUSPECTS, random_man
from tests.sounds import write

FORMAT_1 = Path(__file__).parent / "fixtures" / "format-1"
MAN, OTHER_MAN, WOMAN = SUSPECTS["c"], SUSPECTS["a"], SUSPECTS["d"]
PARTS = {"questioned": MAN, "same": MAN, "other_man": OTHER_MAN, "other_woman": WOMAN}


def speech(voice, seconds, seed, rate=RATE_HZ):
    """Exactly so long, and peaking at half of full scale or less. The seed fixes what is said."""
    samples = 0.6 * speak(voice, seconds, seed)[: round(seconds * RATE_HZ)]
    return soxr.resample(samples, RATE_HZ, rate).astype(np.float32)


def write_parts(folder):
    """Ten seconds each, with 16 bits at 10 kHz."""
    return [
        write(folder / f"{name}.flac", speech(voice, 10, seed, 10_000), subtype="PCM_16")
        for seed, (name, voice) in enumerate(PARTS.items())
    ]


def write_telephone_voice(path):
    band = signal.butter(8, [300, 3400], "band", fs=8000, output="sos")
    return write(path, signal.sosfilt(band, speech(MAN, 12, 10, 8000)), 8000, "ULAW")


def write_conversation(path, turn_s=5):
    turns = [("First", MAN), ("Second", OTHER_MAN)] * 3
    lines = [
        f"SPEAKER {path.stem} 1 {number * turn_s} {turn_s} <NA> <NA> {name} <NA> <NA>\n"
        for number, (name, _) in enumerate(turns)
    ]
    path.with_suffix(".rttm").write_text("".join(lines))
    said = [speech(voice, turn_s, seed) for seed, (_, voice) in enumerate(turns, 20)]
    return write(path, np.concatenate(said), RATE_HZ, "PCM_16")


def write_like_population(path, number):
    """A new recording of a man, made as the population's were. Its men are 100 to 120."""
    samples = speak(random_man(number), 7, seed=number)
    soundfile.write(path, samples, RATE_HZ, "OPUS", format="OGG", compression_level=0.96)
    return path
