"""The band that a recording's speech really fills, judged from the signal."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from forensic_gui.base.arrays import Floats, Indices, Mask, Samples
from forensic_gui.base.settings import RATE_HZ
from forensic_gui.dsp import spans
from forensic_gui.dsp.voicing import CELL, near

_SIZE = 400
_MOST_WINDOWS = 2000


@dataclass(frozen=True)
class Band:
    low_hz: int
    high_hz: int

    @property
    def width_hz(self) -> int:
        return self.high_hz - self.low_hz

    def __str__(self) -> str:
        return f"{self.low_hz}–{self.high_hz} Hz"


FULL_BAND = Band(0, RATE_HZ // 2)
TELEPHONE_BAND = Band(300, 3400)
RADIO_BAND = Band(300, 2500)


def common_band(bands: Iterable[Band]) -> Band:
    """The band that all share."""
    listed = [FULL_BAND, *bands]
    return Band(max(band.low_hz for band in listed), min(band.high_hz for band in listed))


def find_band(samples: Samples, included: Indices, voiced: Mask) -> Band:
    """One of a few standard bands, from the vowels and the consonants around them."""
    spectra = _spectra(samples, included, np.flatnonzero(near(voiced, 30)))
    if len(spectra) == 0:
        return FULL_BAND

    def speech_db(low_hz: int, high_hz: int) -> float:
        # Hiss added after a telephone line fills the empty band, but does not rise with speech.
        power = spectra[:, low_hz * _SIZE // RATE_HZ : high_hz * _SIZE // RATE_HZ + 1].mean(axis=1)
        loud, quiet = np.percentile(power, [97, 10])
        return float(10 * np.log10(max(loud - 2.5 * quiet, loud / 100, 1e-300)))

    if speech_db(1500, 2400) - speech_db(3000, 3400) > 30:
        return RADIO_BAND
    # A steep filter shows at the top alone. A gentle one shows only at both ends together.
    top_db = speech_db(2000, 3300) - speech_db(4150, 4700)
    bass_db = speech_db(300, 1000) - speech_db(100, 200)
    return TELEPHONE_BAND if top_db > 25 or (top_db > 15 and top_db + bass_db > 33) else FULL_BAND


def _spectra(samples: Samples, included: Indices, cells: Indices) -> Floats:
    starts = cells * CELL + (CELL - _SIZE) // 2
    starts = starts[spans.inside(included, starts, starts + _SIZE)]
    starts = starts[:: max(2, len(starts) // _MOST_WINDOWS)]
    windows = samples[starts[:, None] + np.arange(_SIZE)]
    windows = (windows - windows.mean(axis=1, keepdims=True)) * np.hanning(_SIZE)
    return np.abs(np.fft.rfft(windows)) ** 2
