"""Net speech, signal-to-noise ratio and clipping, from cells of 10 ms."""

import numpy as np

from forensic_gui.base.arrays import Floats, Mask, Samples
from forensic_gui.dsp import spans
from forensic_gui.dsp.levels import AT_PEAK, PEAK
from forensic_gui.dsp.voicing import near


def speech_cells(power: Floats, voiced: Mask) -> Mask:
    """Voiced cells and the consonants beside them. Cells that are not included have no power."""
    smooth, heard = _smooth(power)
    if not heard.any():
        return voiced
    audible = near(voiced, 20) & (power > 2 * np.percentile(smooth[heard], 5))
    return _bridge(voiced | audible, 10) & (power > 0)


def snr_db(power: Floats, voiced: Mask, speech: Mask) -> float | None:
    """Section 2.2 of Ortega-García and others (1998): continuous speech over the non-speech part.

    The noise under the speech is taken out of the speech's power. None if there is no speech or
    nothing to take the noise from.
    """
    smooth, heard = _smooth(power)
    if not (speech.any() and heard.any()):
        return None
    floor = np.percentile(smooth[heard], 2)
    pauses = smooth[heard & ~near(voiced, 8)]
    # Breaths and consonants fall between the vowels too, and are not noise.
    pauses = pauses[pauses < 4 * floor]
    noise = pauses.mean() if len(pauses) >= 10 else floor
    signal = power[_bridge(speech, 50) & (power > 0)].mean(dtype=float) - noise
    return float(10 * np.log10(max(signal / noise, 0.1)))


def clipped_share(levels: Samples) -> float:
    """The share of samples that sit on the highest or the lowest value."""
    peaks = levels[:, PEAK]
    if not peaks.any():
        return 0.0
    extreme = (peaks >= 0.999 * peaks.max(initial=0)) | (peaks <= 0.999 * peaks.min(initial=0))
    extreme &= peaks != 0
    # Every recording has a highest and a lowest sample, and that is no clipping.
    if np.count_nonzero(extreme) <= 4:
        return 0.0
    return float(levels[extreme, AT_PEAK].sum() / len(levels))


def _smooth(power: Floats) -> tuple[Floats, Mask]:
    """The power over 90 ms, and where that holds no digital silence or excluded audio."""
    padded = np.pad(power.astype(float), (4, 5))
    smooth = np.convolve(padded, np.full(9, 1 / 9), "valid")[:-1]
    return smooth, ~near(padded == 0, 5)[4:-5]


def _bridge(mask: Mask, cells: int) -> Mask:
    """Fill the gaps that are shorter than so many cells."""
    gaps = spans.runs(mask).ravel()[1:-1].reshape(-1, 2)
    changes = np.zeros(len(mask) + 1, np.int8)
    starts, ends = gaps[gaps[:, 1] - gaps[:, 0] < cells].T
    changes[starts], changes[ends] = 1, -1
    return mask | (np.cumsum(changes[:-1]) > 0)
