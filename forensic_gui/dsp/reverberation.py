"""A rough reverberation time from speech alone: in a room, no sound can stop quickly."""

import numpy as np

from forensic_gui.base.arrays import Indices, Samples
from forensic_gui.dsp.filterbank import Filterbank
from forensic_gui.dsp.voicing import CELL
from forensic_gui.options.settings import RATE_HZ

REVERBERANT_S = 0.5  # parts the two longer estimates from the two shorter
_BANDS = Filterbank(RATE_HZ, 5, 400, 3200)
_LAG_CELLS = 10  # the time over which a fall in level is measured
# Read off speech in simulated rooms: a fall of less than so many dB, and the time that it means.
_STEPS = ((10, 1.0), (14, 0.6), (18, 0.3))
# Noise alone ends a fall at about this much more than the SNR. Set by judgement.
_FALL_BEYOND_SNR_DB = 6


def reverberation_s(samples: Samples, cells: Indices, snr_db: float) -> float:
    """The reverberation time: 0, 0.3, 0.6 or 1 s.

    It is read from the steepest tenth of the falls in level over 0.1 s, within the given cells of a
    10 kHz signal.
    """
    energy = _BANDS.energies(samples, cells * CELL + (CELL - _BANDS.length) // 2).astype(float)
    energy = (energy[:-2] + energy[1:-1] + energy[2:]) / 3
    unbroken = cells[_LAG_CELLS + 2 :] - cells[: -_LAG_CELLS - 2] == _LAG_CELLS + 2
    if not unbroken.any():
        return 0.0
    noise, loud = np.percentile(energy, [5, 75], axis=0) + 1e-30
    level_db = 10 * np.log10(np.maximum(energy - noise, noise / 10))
    starts = (energy[:-_LAG_CELLS] >= np.minimum(100 * noise, loud)) & unbroken[:, None]
    falls_db = (level_db[:-_LAG_CELLS] - level_db[_LAG_CELLS:])[starts]
    fall_db = np.percentile(falls_db, 90) if len(falls_db) else np.inf
    # The noise alone ends such falls.
    if fall_db >= max(snr_db + _FALL_BEYOND_SNR_DB, _STEPS[1][0]):
        return 0.0
    return next((time_s for below_db, time_s in _STEPS if fall_db < below_db), 0.0)
