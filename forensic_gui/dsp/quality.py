"""Net speech, signal-to-noise ratio and clipping, from cells of 10 ms."""

import numpy as np

from forensic_gui.base.arrays import Floats, Mask, Samples
from forensic_gui.dsp import spans
from forensic_gui.dsp.levels import AT_PEAK, PEAK
from forensic_gui.dsp.voicing import lowest, near

# The noise under speech is looked for within 2.5 s of it. This and the other lengths and factors
# here were set by judgement; benchmarks/accuracy_measures.py measures the SNR that they give.
_NEARBY_CELLS = 250


def speech_cells(power: Floats, voiced: Mask) -> Mask:
    """Which cells are net speech: the voiced ones, and audible sounds within 0.2 s of them.

    `power` and `voiced` have a value a cell. Cells that are not included have no power.
    """
    smooth, heard = _smooth(power)
    if not heard.any():
        return voiced
    audible = near(voiced, 20) & (power > 2 * _floor(smooth, heard, voiced))
    return bridge(voiced | audible, 10) & (power > 0)


def snr_db(power: Floats, voiced: Mask, speech: Mask) -> float | None:
    """The power of continuous speech over that of the non-speech part, in dB.

    Section 2.2 of Ortega-García and others (1998). None if there is no speech, or nothing to take
    the noise from.
    """
    smooth, heard = _smooth(power)
    if not (speech.any() and heard.any()):
        return None
    floor = _floor(smooth, heard, voiced)
    pauses = smooth[heard & ~near(voiced, 8)]
    # Breaths and consonants fall between the vowels too, and are not noise.
    pauses = pauses[(pauses > floor / 4) & (pauses < 4 * floor)]
    return speech_over_noise_db(power, speech, float(pauses.mean() if len(pauses) >= 10 else floor))


def speech_over_noise_db(power: Floats, speech: Mask, noise: float) -> float:
    """The SNR for a known noise power, and no lower than −10 dB.

    Speech includes its pauses of under 0.8 s, as in the 1998 paper. The noise under it is taken out
    of its power.
    """
    signal = power[bridge(speech, 80) & (power > 0)].mean(dtype=float) - noise
    return float(10 * np.log10(max(signal / noise, 0.1)))


def clipped_share(levels: Samples) -> float:
    """The share of samples that sit on a ceiling. A stray click may lie above it."""
    share = 0.0
    for heights in (levels[:, PEAK], -levels[:, PEAK]):
        ranked = np.sort(heights[heights > 0])[::-1]
        ceilings = ranked[[0, min(len(ranked) // 100 + 3, len(ranked) - 1)]] if len(ranked) else ()
        on = [np.abs(heights - ceiling) <= ceiling / 1000 for ceiling in ceilings]
        # Every recording has a highest sample, and a few cells reach any level by chance.
        share += max(
            (levels[c, AT_PEAK].sum() for c in on if c.sum() > 4 + len(ranked) / 300), default=0
        )
    return float(share / max(len(levels), 1))


def _floor(smooth: Floats, heard: Mask, voiced: Mask) -> float:
    """The quietest level near most of the speech. A quiet lead-in is not the noise under it."""
    nearby = lowest(np.where(heard, smooth, np.inf), 2 * _NEARBY_CELLS + 1, _NEARBY_CELLS)
    floors = np.sort(nearby[voiced & np.isfinite(nearby)])
    return float(floors[len(floors) * 3 // 5] if len(floors) else smooth[heard].min())


def _smooth(power: Floats) -> tuple[Floats, Mask]:
    """The power over 90 ms, and where that holds no digital silence or excluded audio."""
    padded = np.pad(power.astype(float), (4, 5))
    smooth = np.convolve(padded, np.full(9, 1 / 9), "valid")[:-1]
    return smooth, ~near(padded == 0, 5)[4:-5]


def bridge(mask: Mask, cells: int) -> Mask:
    """Fill the gaps that are shorter than so many cells."""
    gaps = spans.runs(mask).ravel()[1:-1].reshape(-1, 2)
    changes = np.zeros(len(mask) + 1, np.int8)
    starts, ends = gaps[gaps[:, 1] - gaps[:, 0] < cells].T
    changes[starts], changes[ends] = 1, -1
    return mask | (np.cumsum(changes[:-1]) > 0)
