"""A recording's spectrogram and intensity, and the spectrum of any stretch of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from forensic_gui.base.arrays import Floats, Samples
from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.progress import Progress, unreported
from forensic_gui.base.tables import Cell
from forensic_gui.base.times import Span
from forensic_gui.case.contents import Contents, Recording
from forensic_gui.dsp import spectrogram
from forensic_gui.engine.speech_store import SpeechStore
from forensic_gui.methods.speech import Speech
from forensic_gui.options.display import WINDOWS_MS, Display
from forensic_gui.options.settings import RATE_HZ

_HIGHEST_RATE_HZ = 384_000
_SILENCE = np.float32(1e-20)  # −200 dB, so that every level is finite
_EMPHASIS_FROM_HZ = 200
_QUIETEST_TOP_DB = -60.0  # so that silence is not drawn as if it were loud
_ROW_S = 0.005
_MOST_ROWS_S = 120
_SPECTRUM_WINDOW_S = WINDOWS_MS["narrow"] / 1000
_MOST_WINDOWS = 2000  # spread over a longer selection: more change its mean spectrum little
_ENVELOPE_TOP_HZ = 8000  # above it, speech has no resonances worth a pole


class Audio(NamedTuple):
    """One channel's samples, and their rate."""

    samples: Samples
    rate_hz: int

    @classmethod
    def analysed(cls, speech: Speech) -> Audio:
        """The 10 kHz signal that the methods take."""
        return cls(speech.samples, RATE_HZ)

    @classmethod
    def recorded(
        cls,
        speech_store: SpeechStore,
        contents: Contents,
        recording: Recording,
        progress: Progress = unreported,
    ) -> Audio:
        """At the file's own sample rate."""
        with naming(recording.name):
            number = speech_store.excerpt(contents, recording).number
            return cls(*speech_store.widest(recording, number, _HIGHEST_RATE_HZ, progress))

    def within(self, span_s: Span) -> Span:
        """The part of a stretch that the audio has."""
        return max(span_s[0], 0), min(span_s[1], len(self.samples) / self.rate_hz)


def _middles_s(span_s: Span, count: int) -> Floats:
    """Those of so many equal parts of a stretch."""
    return span_s[0] + (np.arange(count) + 0.5) * ((span_s[1] - span_s[0]) / count)


def _emphasis_db(frequencies_hz: Floats) -> Floats:
    """6 dB an octave, which levels the usual slope of voiced speech."""
    return np.asarray(20 * np.log10(np.maximum(frequencies_hz, _EMPHASIS_FROM_HZ)))


@dataclass(frozen=True)
class Spectrogram:
    """The level of a stretch of audio, by time and frequency."""

    span_s: Span
    bins_hz: Floats
    level_db: Samples
    """[columns, bins], below a full-scale sine."""

    @classmethod
    def of(
        cls, audio: Audio, span_s: Span, columns: int, display: Display = Display()
    ) -> Spectrogram:
        """Of the display's frequencies, and with its window."""
        window_s, (low_hz, high_hz) = display.window_ms / 1000, display.band_hz(audio.rate_hz)
        times_s = _middles_s(span_s, columns)
        power = spectrogram.power_spectra(audio.samples, times_s, window_s, audio.rate_hz)
        bins_hz = spectrogram.bins_hz(window_s, audio.rate_hz)
        shown = slice(int(low_hz / bins_hz[1]), int(np.ceil(high_hz / bins_hz[1])) + 1)
        return cls(span_s, bins_hz[shown], 10 * np.log10(power[:, shown] + _SILENCE))

    def darkness(self, display: Display = Display()) -> np.ndarray:
        """[bins from the top, columns] of 0 to 255, over the dynamic range below the loud parts."""
        level_db = self.level_db
        if display.pre_emphasis:
            level_db = level_db + _emphasis_db(self.bins_hz).astype(np.float32)
        top_db = max(float(np.percentile(level_db.max(axis=1), 95)), _QUIETEST_TOP_DB)
        shares = ((level_db - top_db) * (255 / display.range_db) + 255).clip(0, 255)
        return np.ascontiguousarray(shares.astype(np.uint8).T[::-1])

    def level_at(self, time_s: float, hz: float) -> float | None:
        """None outside it."""
        share = (time_s - self.span_s[0]) / (self.span_s[1] - self.span_s[0])
        if not (0 <= share < 1 and self.bins_hz[0] <= hz <= self.bins_hz[-1]):
            return None
        nearest_bin = np.abs(self.bins_hz - hz).argmin()
        return float(self.level_db[int(share * len(self.level_db)), nearest_bin])


def spectrogram_rows(audio: Audio, span_s: Span, display: Display) -> Iterator[Sequence[Cell]]:
    """A row for every 5 ms, and a column for each frequency."""
    start_s, end_s = audio.within(span_s)
    if not _ROW_S <= end_s - start_s <= _MOST_ROWS_S:
        raise Refusal(
            f"Select from 5 ms to {_MOST_ROWS_S} s of the recording for a spectrogram's table."
        )
    columns = round((end_s - start_s) / _ROW_S)
    found = Spectrogram.of(audio, (start_s, start_s + columns * _ROW_S), columns, display)
    yield ["time_s", *(f"db_at_{hz:.0f}_hz" for hz in found.bins_hz)]
    for column, levels in enumerate(found.level_db):
        yield [round(start_s + (column + 0.5) * _ROW_S, 4), *levels.astype(float).round(1).tolist()]


def intensity_db(speech: Speech) -> Floats:
    """The level above 65 Hz for every 10 ms, below a full-scale sine, smoothed over 30 ms."""
    power = speech.sound.power
    cells = np.concatenate([power[:1], power, power[-1:]])
    smoothed = (cells[:-2] + 2 * cells[1:-1] + cells[2:]) / 4
    return np.asarray(10 * np.log10(2 * smoothed + _SILENCE))


@dataclass(frozen=True)
class Spectrum:
    """The mean spectrum of a stretch, and its LPC envelope, in dB below a full-scale sine."""

    span_s: Span
    frequencies_hz: Floats
    level_db: Floats
    envelope_db: Floats
    """NaN above the band that was fitted."""
    poles: int

    @classmethod
    def of(cls, audio: Audio, span_s: Span, high_hz: float | None = None) -> Spectrum:
        """From narrow-band windows across the stretch. An instant gets the one around it."""
        start_s, end_s = span_s = audio.within(span_s)
        if not start_s <= end_s:
            raise Refusal("The selection lies outside the recording.")
        # The windows stay within the stretch where they can, so a vowel's spectrum is its own.
        margin_s = min(_SPECTRUM_WINDOW_S, end_s - start_s) / 2
        count = min(int((end_s - start_s - 2 * margin_s) / _ROW_S) + 1, _MOST_WINDOWS)
        times_s = _middles_s((start_s + margin_s, end_s - margin_s), count)
        power = spectrogram.power_spectra(audio.samples, times_s, _SPECTRUM_WINDOW_S, audio.rate_hz)
        hz = spectrogram.bins_hz(_SPECTRUM_WINDOW_S, audio.rate_hz)
        shown = hz <= Display(high_hz=high_hz).band_hz(audio.rate_hz)[1]
        hz, level_db = hz[shown], 10 * np.log10(power.mean(0, dtype=float)[shown] + _SILENCE)
        fitted = hz <= _ENVELOPE_TOP_HZ
        # Two poles for each formant, of which 1,000 Hz hold about one, and four for the slope.
        poles = 2 * round(hz[fitted][-1] / 1000) + 4
        lift_db, envelope_db = _emphasis_db(hz[fitted]), np.full(len(hz), np.nan)
        envelope_db[fitted] = _envelope_db(level_db[fitted] + lift_db, poles) - lift_db
        return cls(span_s, hz, level_db, envelope_db, poles)

    def rows(self) -> Iterator[Sequence[Cell]]:
        """The header, and a row for each frequency."""
        yield ["frequency_hz", "level_db", "lpc_envelope_db"]
        table = np.column_stack([self.frequencies_hz, self.level_db, self.envelope_db])
        for row in table.round(1).tolist():
            yield [None if np.isnan(value) else value for value in row]


def _envelope_db(level_db: Floats, poles: int) -> Floats:
    """The all-pole model of a power spectrum: selective linear prediction (Makhoul, 1975)."""
    from scipy.linalg import solve_toeplitz

    autocorrelation = np.fft.irfft(10 ** (level_db / 10))[: poles + 1]
    autocorrelation[0] *= 1 + 1e-9  # a floor 90 dB down, so that a pure tone can be solved
    predictor = np.append(1, -solve_toeplitz(autocorrelation[:-1], autocorrelation[1:]))
    inverse_filter = np.abs(np.fft.rfft(predictor, 2 * len(level_db) - 2)) ** 2
    return np.asarray(10 * np.log10(predictor @ autocorrelation / inverse_filter))
