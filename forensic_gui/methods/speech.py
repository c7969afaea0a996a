"""One speaker's part of one recording, with each stage of its analysis made once."""

from collections.abc import Callable
from dataclasses import astuple, dataclass
from typing import TypeVar
from uuid import uuid4

import numpy as np
from numpy.typing import ArrayLike

from forensic_gui.base.arrays import Floats, Indices, Mask, Samples
from forensic_gui.base.cache import Cache
from forensic_gui.base.errors import Refusal, Unavailable
from forensic_gui.base.memo import Memo
from forensic_gui.base.progress import Progress, unreported
from forensic_gui.dsp import copies, lpc, quality, segments, spans
from forensic_gui.dsp.band import FULL_BAND, Band, find_band
from forensic_gui.dsp.lpc import Framing, Models
from forensic_gui.dsp.outline import Outline
from forensic_gui.dsp.presence import require_voice
from forensic_gui.dsp.reverberation import reverberation_s
from forensic_gui.dsp.segments import Segmentation, Track
from forensic_gui.dsp.voicing import CELL, CELLS_PER_S, Voicing, find_voicing
from forensic_gui.methods.sound import Signal, Sound
from forensic_gui.options.settings import RATE_HZ, Settings

T = TypeVar("T")

# Longer speech is represented by ten minutes of it, in stretches of 4 s. Set by judgement.
_MOST_CELLS = 60_000
_STRETCH_CELLS = 400


@dataclass(frozen=True)
class Features:
    """The frames that the 1993 method compares."""

    framing: Framing
    frames: Indices
    models: Models


class Speech:
    """A sound and the spans of it that are included, in samples at 10 kHz. Both never change.

    With a cache, `key` names that sound and those spans, and costly arrays outlast the program.
    """

    def __init__(
        self,
        sound: Sound | Samples,
        included: Indices | None = None,
        cache: Cache | None = None,
        key: str = "",
    ) -> None:
        self.sound = Signal(sound, RATE_HZ) if isinstance(sound, np.ndarray) else sound
        self.cache, self.key = cache, key or uuid4().hex
        self._included = included
        self._memo = Memo()

    @property
    def samples(self) -> Samples:
        return self.sound.samples(RATE_HZ)

    @property
    def included(self) -> Indices:
        if self._included is None:
            self._included = spans.whole(len(self.samples))
        return self._included

    def stage(self, name: str, key: object, make: Callable[[], T], keep: int = 2) -> T:
        """One stage of the analysis, remembered in memory for the last few keys."""
        return self._memo.get(name, key, make, keep)

    def cached(self, name: str, make: Callable[[], ArrayLike]) -> Samples:
        """An array that is made once. The name must say all else that it depends on."""

        def fetch() -> Samples:
            if self.cache is None:
                return np.asarray(make(), np.float32)
            return self.cache.array(f"{self.key} {name}", make)

        return self.stage(name, (), fetch)

    def included_cells(self) -> Mask:
        def find() -> Mask:
            starts = np.arange(min(len(self.sound.power), len(self.samples) // CELL)) * CELL
            return spans.inside(self.included, starts, starts + CELL)

        return self.stage("included", (), find)

    def power(self) -> Floats:
        """For every 10 ms, at the original's rate. Zero where it is not included."""
        included = self.included_cells()
        return self.stage("power", (), lambda: self.sound.power[: len(included)] * included)

    def speech_cells(self) -> Mask:
        def find() -> Mask:
            power = self.power()
            return quality.speech_cells(power, self.voicing().voiced[: len(power)])

        return self.stage("speech", (), find)

    def snr_db(self) -> float | None:
        power = self.power()
        return quality.snr_db(power, self.voicing().voiced[: len(power)], self.speech_cells())

    def reverberation_s(self) -> float:
        def estimate() -> list[float]:
            cells, snr_db = subsample(np.flatnonzero(self.included_cells())), self.snr_db()
            return [reverberation_s(self.samples, cells, np.inf if snr_db is None else snr_db)]

        return round(float(self.cached("reverberation", estimate)[0]), 2)

    def trace(self) -> copies.Trace:
        return copies.Trace(
            lambda: self.samples, self.cached("rhythm", lambda: copies.rhythm(self.power()))
        )

    def spoken(self) -> Indices:
        """The numbers of the 10 ms cells of net speech. There are none if it is not a voice."""

        def find() -> Indices:
            try:
                self.require_voice()
            except Unavailable:
                raise
            except Refusal:
                return np.zeros(0, np.int64)
            return np.flatnonzero(self.speech_cells())

        return self.stage("spoken", (), find)

    def net_speech_s(self) -> float:
        return int(self.cached("cells", lambda: [len(self.spoken())])[0]) / CELLS_PER_S

    def piece(self, start_s: float, length_s: float) -> "Speech":
        """A part of the net speech, counted without the pauses."""
        cells = range(round(self.net_speech_s() * CELLS_PER_S))
        chosen = cells[round(start_s * CELLS_PER_S) : round((start_s + length_s) * CELLS_PER_S)]
        if chosen == cells:
            return self
        return self.stage("piece", chosen, lambda: Piece(self, chosen), keep=32)

    def voicing(self, progress: Progress = unreported) -> Voicing:
        return self.stage(
            "voicing", (), lambda: find_voicing(self.samples, self.included, progress)
        )

    def outline(self) -> Outline:
        return self.stage("waveform", (), lambda: Outline(self.samples))

    def left_out_s(self) -> Floats:
        return spans.subtract(spans.whole(len(self.samples)), self.included) / RATE_HZ

    def require_voice(self, progress: Progress = unreported) -> None:
        self.stage(
            "voice", (), lambda: require_voice(self.samples, self.included, self.voicing(progress))
        )

    def own_band(self) -> Band:
        def judge() -> tuple[int, ...]:
            return astuple(find_band(self.samples, self.included, self.voicing().voiced))

        return self.stage("own band", (), lambda: Band(*map(int, self.cached("band", judge))))

    def band_alone(self, settings: Settings) -> Band:
        """The band in which this speech is analysed when it is compared with nothing narrower."""
        return self.own_band() if settings.common_band else FULL_BAND

    def track(self, settings: Settings, band: Band, progress: Progress = unreported) -> Track:
        framing = Framing.of(settings, band)
        return self.stage(
            "track",
            (framing, settings.voiced_only),
            lambda: segments.neighbour_track(
                self.samples, self.included, framing, self._gate(settings), progress
            ),
        )

    def segmentation(
        self, settings: Settings, band: Band, progress: Progress = unreported
    ) -> Segmentation:
        track = self.track(settings, band, progress)
        return segments.segment(track, settings.threshold, settings.min_length_ms)

    def features(self, settings: Settings, band: Band, progress: Progress = unreported) -> Features:
        def extract() -> Features:
            frames = self.segmentation(settings, band, progress).feature_frames()
            return Features(Framing.of(settings, band), frames, self.models(frames, settings, band))

        return self.stage("features", (settings, band), extract)

    def models(self, frames: Indices, settings: Settings, band: Band) -> Models:
        return lpc.fit(*self._frames(frames, settings, band))

    def power_spectra(self, frames: Indices, settings: Settings, band: Band, size: int) -> Floats:
        return lpc.power_spectra(*self._frames(frames, settings, band), size)

    def _frames(
        self, frames: Indices, settings: Settings, band: Band
    ) -> tuple[Samples, Indices, Samples, Framing]:
        framing = Framing.of(settings, band)
        offsets = segments.frame_offsets(frames, framing, self._gate(settings))
        return self.samples, frames * framing.step, offsets, framing

    def _gate(self, settings: Settings) -> Voicing | None:
        return self.voicing() if settings.voiced_only else None


class Piece(Speech):
    """Consecutive cells of net speech. What is judged from the whole holds for its pieces."""

    def __init__(self, whole: Speech, cells: range) -> None:
        # Cases store arrays under this key, so its spelling is part of the case format.
        key = f"{whole.key} range({cells.start}, {cells.stop})"
        super().__init__(whole.sound, None, whole.cache, key)
        self.whole, self.cells = whole, cells

    @property
    def included(self) -> Indices:
        spoken = self.spoken()
        return spans.intersect(self.whole.included, np.array([[spoken[0], spoken[-1] + 1]]) * CELL)

    def spoken(self) -> Indices:
        return self.whole.spoken()[self.cells.start : self.cells.stop]

    def net_speech_s(self) -> float:
        return len(self.cells) / CELLS_PER_S

    def voicing(self, progress: Progress = unreported) -> Voicing:
        return self.whole.voicing(progress)

    def own_band(self) -> Band:
        return self.whole.own_band()


def subsample(cells: Indices) -> Indices:
    """At most ten minutes, in stretches of 4 s that are spread evenly over the whole."""
    if len(cells) <= _MOST_CELLS:
        return cells
    starts = np.linspace(0, len(cells) - _STRETCH_CELLS, _MOST_CELLS // _STRETCH_CELLS)
    return np.take(cells, starts.astype(np.int64)[:, None] + np.arange(_STRETCH_CELLS)).ravel()
