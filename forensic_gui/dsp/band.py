"""The band that a recording's speech really fills, judged from the signal."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from forensic_gui.base.arrays import Floats, Indices, Mask, Samples
from forensic_gui.base.stored import stored
from forensic_gui.dsp import spans
from forensic_gui.dsp.voicing import CELL, near
from forensic_gui.options.settings import RATE_HZ

_SIZE = 400  # samples: 40 ms, so bins of 25 Hz
_MOST_WINDOWS = 250  # bounds the time, whatever the recording's length
_WINDOW = np.hanning(_SIZE).astype(np.float32)
_BINS_HZ = np.fft.rfftfreq(_SIZE, 1 / RATE_HZ).round()
# In pairs: a stretch that a channel passes, and the stretch beside it that it may cut.
_PROBES_HZ = ((300, 1000), (100, 200), (1500, 2400), (3000, 3400), (2000, 3300), (4150, 4700))
_PROBES = np.array(
    [(low <= _BINS_HZ) & (high >= _BINS_HZ) for low, high in _PROBES_HZ], np.float32
).T
_PROBES /= _PROBES.sum(axis=0)

# How far speech must fall within a pair of probes for a filter to count as present. These limits
# were chosen with the benchmark's clean and telephone speech in view (docs/benchmarks.md).
_RADIO_EDGE_DB = 30
_STEEP_TOP_DB = 25
_GENTLE_TOP_DB = 15
_GENTLE_ENDS_DB = 33


@stored("low_hz", "high_hz")
@dataclass(frozen=True)
class Band:
    """A range of frequencies, such as the one that a telephone line passes."""

    low_hz: int
    high_hz: int

    @property
    def width_hz(self) -> int:
        return self.high_hz - self.low_hz

    def covers(self, other: Band) -> bool:
        """Whether all of the other band lies within this one."""
        return self.low_hz <= other.low_hz and other.high_hz <= self.high_hz

    def __str__(self) -> str:
        return f"{self.low_hz}–{self.high_hz} Hz"


FULL_BAND = Band(0, RATE_HZ // 2)
TELEPHONE_BAND = Band(300, 3400)
RADIO_BAND = Band(300, 2500)


def common_band(bands: Iterable[Band]) -> Band:
    """The frequencies that all the bands share, or the full band if none is given."""
    listed = [FULL_BAND, *bands]
    return Band(max(band.low_hz for band in listed), min(band.high_hz for band in listed))


def majority_band(bands: Sequence[Band]) -> Band:
    """The widest of some bands that more than half of them cover."""
    shared = (
        band for band in set(bands) if 2 * sum(own.covers(band) for own in bands) > len(bands)
    )
    return max(shared, key=lambda band: band.width_hz, default=common_band(bands))


def find_band(samples: Samples, included: Indices, voiced: Mask) -> Band:
    """The full, telephone or radio band, judged from the vowels and the consonants around them.

    `samples` are at 10 kHz, `included` holds spans of samples, and `voiced` has a value a cell.
    """
    spectra = _spectra(samples, included, np.flatnonzero(near(voiced, 30)))
    if len(spectra) == 0:
        return FULL_BAND
    power = np.sort(spectra @ _PROBES, axis=0).astype(float)
    quiet, loud = power[len(power) // 10], power[len(power) * 97 // 100]
    # Hiss added after a telephone line fills the empty band, but does not rise with speech.
    speech = np.maximum(loud - 2.5 * quiet, loud / 100 + 1e-300)
    bass_db, edge_db, top_db = 10 * np.log10(speech[::2] / speech[1::2])
    if edge_db > _RADIO_EDGE_DB:
        return RADIO_BAND
    # A steep filter shows at the top alone. A gentle one shows only at both ends together.
    steep = top_db > _STEEP_TOP_DB
    gentle = top_db > _GENTLE_TOP_DB and top_db + bass_db > _GENTLE_ENDS_DB
    return TELEPHONE_BAND if steep or gentle else FULL_BAND


def _spectra(samples: Samples, included: Indices, cells: Indices) -> Floats:
    starts = cells[:: max(_SIZE // CELL, len(cells) // _MOST_WINDOWS)] * CELL + (CELL - _SIZE) // 2
    starts = starts[spans.inside(included, starts, starts + _SIZE)]
    if len(starts) == 0:
        return np.zeros((0, len(_PROBES)))
    windows = np.lib.stride_tricks.sliding_window_view(samples, _SIZE)[starts]
    windows -= windows.mean(axis=1, keepdims=True)
    windows *= _WINDOW
    # Unnormalised, NumPy takes single precision through a slow cast.
    return np.square(np.abs(np.fft.rfft(windows, norm="forward")))
