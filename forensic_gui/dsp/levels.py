"""What is measured at a recording's own sample rate, as its blocks stream past."""

import numpy as np

from forensic_gui.base.arrays import Floats, Samples
from forensic_gui.dsp.kernel import kernel
from forensic_gui.dsp.voicing import CELLS_PER_S

POWER, PEAK, AT_PEAK = range(3)
"""The columns of a table of levels, which has a row for every 10 ms: the mean square above 65 Hz,
the sample furthest from zero, and the share of the samples that reach it."""

_CUTOFF_HZ = 65  # section 2.2 of Ortega-García and others (1998)


class LevelMeter:
    """Builds the table of levels of one channel."""

    def __init__(self, rate_hz: int) -> None:
        self._rate_hz = rate_hz
        self._cells = 0
        self._left = np.zeros(0, np.float32)
        # A fourth-order Butterworth high-pass, as two sections of (gain, a1, a2).
        k = np.tan(np.pi * _CUTOFF_HZ / rate_hz)
        damping = 2 * np.cos([np.pi / 8, 3 * np.pi / 8]) * k
        gain = 1 / (1 + damping + k * k)
        self._sections = np.stack([gain, 2 * (k * k - 1) * gain, (1 - damping + k * k) * gain], 1)
        self._state: Floats | None = None

    def push(self, block: Samples) -> Samples:
        """Take the next samples, and give the rows that they complete: [cells, 3]."""
        samples = np.concatenate([self._left, block])
        if self._state is None and len(samples):
            # As if the first value had always been there, so that a DC offset makes no click.
            self._state = self._sections[0, 0] * samples[0] * np.array([-1.0, 1, 0, 0])
        most = len(samples) * CELLS_PER_S // self._rate_hz + 2
        edges = np.arange(self._cells, self._cells + most) * self._rate_hz // CELLS_PER_S
        edges -= edges[0]
        edges = edges[edges <= len(samples)]
        rows = np.empty((len(edges) - 1, 3), np.float32)
        if self._state is not None:
            _measure(samples, edges, self._sections, self._state, rows)
        self._cells += len(rows)
        self._left = samples[edges[-1] :]
        return rows


@kernel
def _measure(
    samples: Samples, edges: np.ndarray, sections: Floats, state: Floats, rows: Samples
) -> None:
    (g, a1, a2), (h, b1, b2) = sections[0], sections[1]
    s1, s2, t1, t2 = state
    for cell in range(len(rows)):
        part = samples[edges[cell] : edges[cell + 1]]
        energy, peak = 0.0, np.float32(0)
        for x in part:
            y = g * x + s1
            s1, s2 = s2 - 2 * g * x - a1 * y, g * x - a2 * y
            z = h * y + t1
            t1, t2 = t2 - 2 * h * y - b1 * z, h * y - b2 * z
            energy += z * z
            if abs(x) > abs(peak):
                peak = x
        at_peak = 0
        for x in part:
            at_peak += int(abs(x) >= abs(peak) * np.float32(0.9995))
        if energy < 1e-60 and peak == 0:  # subnormal numbers would make long silences very slow
            s1 = s2 = t1 = t2 = 0.0
        rows[cell, POWER] = energy / len(part) if peak != 0 else 0.0
        rows[cell, PEAK], rows[cell, AT_PEAK] = peak, at_peak / len(part)
    state[0], state[1], state[2], state[3] = s1, s2, t1, t2


class BandwidthMeter:
    """Finds where one channel's long-term spectrum ends."""

    def __init__(self, rate_hz: int) -> None:
        self._rate_hz = rate_hz
        self._size = 1 << round(np.log2(rate_hz / 32))
        self._window = (np.blackman(self._size) * np.hanning(self._size)).astype(np.float32)
        self._power = np.zeros(self._size // 2 + 1)

    def push(self, block: Samples) -> None:
        """Take the next samples. One window in four enters the spectrum, to save time."""
        count = len(block) // self._size
        windows = block[: count * self._size].reshape(count, self._size)[::4]
        windows = (windows - windows.mean(axis=1, keepdims=True)) * self._window
        spectra = np.fft.rfft(windows, norm="forward")
        self._power += np.sum(np.abs(spectra).astype(float) ** 2, axis=0)

    def bandwidth_hz(self) -> int:
        """Where the spectrum falls for good by 25 dB within 600 Hz, or 70 dB below its peak.

        It is looked for above 1,500 Hz, and rounded to 100 Hz. The limits were set by judgement.
        """
        width_hz = self._rate_hz / self._size
        level = 10 * np.log10(self._power + 1e-300)
        above = np.maximum.accumulate(level[::-1])[::-1]
        reach = round(600 / width_hz)
        before = np.pad(above, (reach, 0), "edge")[:-reach]
        ended = (before - above > 25) | (above < above[0] - 70)
        ended[: round(1500 / width_hz)] = False
        end_hz = np.argmax(ended) * width_hz if ended.any() else self._rate_hz / 2
        return int(min(round(end_hz, -2), self._rate_hz / 2))
