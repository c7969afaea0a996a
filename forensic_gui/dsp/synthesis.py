"""Synthetic voices from a source-filter model, for the demo and for tests.

No recording of a person is used, and no analysis depends on this module. Its figures are round
values in the range of adult speech, and are fitted to nothing.
"""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage, signal

from forensic_gui.base.arrays import Floats
from forensic_gui.dsp.kernel import kernel

RATE_HZ = 16_000
BLOCK = 40
"""For this many samples, 2.5 ms, the formants stand still."""
VOWELS_HZ = np.array(
    [
        (280, 2250, 2950, 3600),
        (400, 1950, 2550, 3550),
        (540, 1800, 2480, 3500),
        (720, 1150, 2450, 3450),
        (570, 870, 2420, 3400),
        (320, 900, 2250, 3350),
        (500, 1400, 2400, 3450),
    ]
)
"""F1 to F4 of seven vowels of a man. The last is the neutral vowel."""
_HIGHEST_HARMONIC_HZ, _MOST_HARMONICS = 7000, 79


@dataclass(frozen=True)
class SyntheticVoice:
    """What stays the same whenever one synthetic speaker speaks."""

    seed: int
    """It fixes how this speaker's vowels depart from the usual ones."""
    pitch_hz: float
    formant_scale: float
    """A shorter vocal tract has higher formants."""
    tilt: float
    """The pole that shapes the glottal source. Nearer to 1, the voice is duller."""


def speak(voice: SyntheticVoice, seconds: float, seed: int) -> Floats:
    """Random syllables in phrases. The voice fixes the vowels, and the seed what is said."""
    habits = 1 + 0.05 * np.random.default_rng(voice.seed).standard_normal(VOWELS_HZ.shape)
    rng = np.random.default_rng(seed)
    rows: list[tuple[float, ...]] = []

    def hold(length_s: float, voicing: float, hiss: float, pitch: float, formants: Floats) -> None:
        rows.extend([(voicing, hiss, pitch, *formants)] * int(length_s * RATE_HZ / BLOCK))

    formants = VOWELS_HZ[-1] * voice.formant_scale
    while len(rows) * BLOCK < seconds * RATE_HZ:
        hold(rng.uniform(0.25, 0.6), 0, 0, voice.pitch_hz, formants)
        syllables = rng.integers(4, 10)
        for syllable in range(syllables):
            vowel = rng.integers(len(VOWELS_HZ))
            formants = VOWELS_HZ[vowel] * habits[vowel] * voice.formant_scale
            formants = formants * (1 + 0.025 * rng.standard_normal(4))
            pitch = voice.pitch_hz * (1.12 - 0.24 * syllable / syllables) * rng.uniform(0.92, 1.08)
            hold(rng.uniform(0.04, 0.09), 0, float(rng.choice([0, 0.3, 1])), pitch, formants)
            loudness, length_s = rng.uniform(0.5, 1), rng.uniform(0.12, 0.24)
            for step in np.linspace(1, rng.uniform(0.86, 1.1), 6):
                hold(length_s / 6, loudness, 0, pitch * step, formants)
    hold(0.4, 0, 0, voice.pitch_hz, formants)
    plan = ndimage.gaussian_filter1d(np.array(rows), 4, axis=0)
    voicing, hiss, pitch_hz = (np.repeat(column, BLOCK) for column in plan.T[:3])

    jitter = _smoothed(rng.standard_normal(len(pitch_hz)), 80)
    phase = 2 * np.pi * np.cumsum(pitch_hz * (1 + 0.12 * jitter)) / RATE_HZ
    pulses = _harmonics(phase, pitch_hz)
    source = (pulses + 0.5 * rng.standard_normal(len(phase))) * voicing
    sound = signal.lfilter([1], [1, -voice.tilt], source)
    upper = np.outer(np.ones(len(plan)), [4500, 5500, 6500]) * voice.formant_scale
    for track in np.hstack([plan[:, 3:], upper]).T:
        sound = _resonate(sound, track.copy())
    noise = signal.lfilter(
        *signal.butter(2, 3000, "high", fs=RATE_HZ), rng.standard_normal(len(phase))
    )
    sound = sound / sound.std() + 0.25 * noise * hiss + 0.008 * rng.standard_normal(len(phase))
    scaled: Floats = 0.8 * sound / np.abs(sound).max()
    return scaled


def _smoothed(values: Floats, deviation: int) -> Floats:
    """As `ndimage.gaussian_filter1d`, which is several times slower for so wide a window."""
    window = signal.windows.gaussian(8 * deviation + 1, deviation)
    padded = np.pad(values, 4 * deviation, "symmetric")
    smoothed: Floats = signal.oaconvolve(padded, window / window.sum(), "valid")
    return smoothed


@kernel
def _harmonics(phase: Floats, pitch_hz: Floats) -> Floats:
    """The sum of cos(k × phase) over the harmonics below `_HIGHEST_HARMONIC_HZ`."""
    out = np.zeros(len(phase))
    for n in range(len(phase)):
        first = np.cos(phase[n])
        lower, harmonic, k = 1.0, first, 1
        while k <= _MOST_HARMONICS and k * pitch_hz[n] < _HIGHEST_HARMONIC_HZ:
            out[n] += harmonic
            lower, harmonic, k = harmonic, 2 * first * harmonic - lower, k + 1  # Chebyshev's rule
    return out


@kernel
def _resonate(sound: Floats, frequencies_hz: Floats) -> Floats:
    """One formant that moves from block to block: two poles, with a gain of 1 at 0 Hz."""
    out = np.empty(len(sound))
    last = before = 0.0
    for block in range(len(frequencies_hz)):
        radius = np.exp(-np.pi * (60 + 0.04 * frequencies_hz[block]) / RATE_HZ)
        a1, a2 = -2 * radius * np.cos(2 * np.pi * frequencies_hz[block] / RATE_HZ), radius**2
        for n in range(block * BLOCK, (block + 1) * BLOCK):
            out[n] = (1 + a1 + a2) * sound[n] - a1 * last - a2 * before
            last, before = out[n], last
    return out
