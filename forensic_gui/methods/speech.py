"""One speaker's part of one recording, with each stage of its analysis made once."""

from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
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
from forensic_gui.dsp.presence import require_audio, require_voice
from forensic_gui.dsp.prints import prints_of
from forensic_gui.dsp.repeats import find_repeats
from forensic_gui.dsp.reverberation import (
    COLOURED_DB,
    REVERBERANT_S,
    colouration_db,
    reverberation_s,
    room_print,
)
from forensic_gui.dsp.segments import Segmentation, Track
from forensic_gui.dsp.voicing import CELL, CELLS_PER_S, Voicing, near
from forensic_gui.methods.scan import Scan
from forensic_gui.methods.sound import Signal, Sound
from forensic_gui.options.detections import Detection, DetectionKind
from forensic_gui.options.settings import RATE_HZ, Settings

# Longer speech is represented by ten minutes of it, in stretches of 4 s. Set by judgement.
_MOST_CELLS = 60_000
_STRETCH_CELLS = 400
_CELLS_FOR_COLOURATION = 6000
_LEAST_ALONE_S = 3


@dataclass(frozen=True)
class Features:
    """The frames that the 1993 method compares."""

    framing: Framing
    frames: Indices
    models: Models


class Speech:
    """A sound and the spans of it that are included, in samples at 10 kHz. Both never change.

    Of what is *included*, all but tones and music is *used*. The *net speech* is the speech in
    that, without its repeats. `overruled` are stretches that the examiner says are none of these.
    With a cache, `key` names all of this, and costly arrays outlast the program.
    """

    def __init__(
        self,
        sound: Sound | Samples,
        included: Indices | None = None,
        cache: Cache | None = None,
        key: str = "",
        *,
        scan: Scan | None = None,
        overruled: Sequence[Detection] = (),
    ) -> None:
        self.sound = Signal(sound, RATE_HZ) if isinstance(sound, np.ndarray) else sound
        self.cache, self.key = cache, key or uuid4().hex
        self.scan, self.overruled = scan or Scan(self.sound, cache, self.key), overruled
        self._included = included
        self._memo = Memo()

    def including(self, included: Indices) -> Speech:
        """The same sound, with other spans of it included."""
        return Speech(self.sound, included, scan=self.scan, overruled=self.overruled)

    @property
    def samples(self) -> Samples:
        return self.sound.samples(RATE_HZ)

    @property
    def included(self) -> Indices:
        if self._included is None:
            self._included = spans.whole(len(self.samples))
        return self._included

    def stage[T](self, name: str, key: object, make: Callable[[], T], keep: int = 2) -> T:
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
        """Whether each 10 ms cell is wholly included."""
        return self.stage("included", (), lambda: self._cells_inside(self.included))

    def used(self, progress: Progress = unreported) -> Indices:
        """The spans that are included, and are neither tones nor music alone."""

        def find() -> Indices:
            left_out = (
                spans.subtract(self.scan.found(kind, progress), self.overruled_cells(kind))
                for kind in ("tones", "music")
            )
            return spans.subtract(self.included, spans.union(*left_out) * CELL)

        return self.stage("used", (), find)

    def used_cells(self) -> Mask:
        """Whether each 10 ms cell is wholly used."""
        return self.stage("used cells", (), lambda: self._cells_inside(self.used()))

    def _cells_inside(self, sample_spans: Indices) -> Mask:
        starts = np.arange(min(len(self.sound.power), len(self.samples) // CELL)) * CELL
        return spans.inside(sample_spans, starts, starts + CELL)

    def detected(self, kind: DetectionKind, progress: Progress = unreported) -> Indices:
        """The included spans of cells that hold tones, music or a repeat, overruled or not."""
        if kind != "repeat":
            return spans.intersect(self.scan.found(kind), spans.runs(self.included_cells()))

        def find() -> Indices:
            prints = prints_of(self.scan.print_table(progress), self._printed_cells())
            return spans.intersect(find_repeats(prints), spans.runs(self.used_cells()))

        return self.cached("repeats", find).astype(np.int64)

    def overruled_cells(self, kind: DetectionKind) -> Indices:
        """The spans of cells in which the examiner has overruled a kind of detection."""
        times_s = [own.span_s for own in self.overruled if own.kind == kind]
        return spans.union(spans.in_units(times_s, CELLS_PER_S))

    def _repeated(self) -> Mask:
        cells = spans.subtract(self.detected("repeat"), self.overruled_cells("repeat"))
        return spans.mask(cells, len(self.voicing().voiced))

    def _printed_cells(self) -> Mask:
        """The cells whose prints count: the vowels and their edges."""
        used = self.used_cells()
        return near(self.voicing().voiced, 2)[: len(used)] & used

    def power(self) -> Floats:
        """For every 10 ms, at the original's rate. Zero where it is not used."""
        used = self.used_cells()
        return self.stage("power", (), lambda: self.sound.power[: len(used)] * used)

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
            cells, snr_db = subsample(np.flatnonzero(self.used_cells())), self.snr_db()
            return [reverberation_s(self.samples, cells, np.inf if snr_db is None else snr_db)]

        return round(float(self.cached("reverberation", estimate)[0]), 2)

    def is_reverberant(self) -> bool:
        """Whether a room is heard in it: as a long decay, or as a ragged spectrum."""

        (ragged_db,) = self.cached(
            "colouration", lambda: [colouration_db(self.samples, self._cells_for_the_room())]
        )
        return bool(ragged_db >= COLOURED_DB or self.reverberation_s() >= REVERBERANT_S)

    def room_print(self) -> Samples:
        """As `dsp.reverberation.room_print` gives it."""
        return self.cached("room", lambda: room_print(self.samples, self._cells_for_the_room()))

    def _cells_for_the_room(self) -> Indices:
        return subsample(np.flatnonzero(self.voicing().voiced), _CELLS_FOR_COLOURATION)

    def trace(self) -> copies.Trace:
        """What `copies.share_audio` knows this speech by. A warm cache spares the audio."""

        def make() -> copies.Trace:
            table = self.cached("prints", self.scan.print_table)
            power, printed = self.cached("rhythm", lambda: [self.power(), self._printed_cells()])
            return copies.trace_of(prints_of(table, printed > 0), power)

        return self.stage("trace", (), make)

    def spoken(self) -> Indices:
        """The numbers of the 10 ms cells of net speech. There are none if it is not a voice."""

        def find() -> Indices:
            try:
                self.require_voice()
            except Unavailable:
                raise
            except Refusal:
                return np.zeros(0, np.int64)
            speech = self.speech_cells()
            return np.flatnonzero(speech & ~self._repeated()[: len(speech)])

        return self.stage("spoken", (), find)

    def net_speech_s(self) -> float:
        return int(self.cached("cells", lambda: [len(self.spoken())])[0]) / CELLS_PER_S

    def piece(self, start_s: float, length_s: float) -> Speech:
        """A part of the net speech, counted without the pauses."""
        cells = range(round(self.net_speech_s() * CELLS_PER_S))
        chosen = cells[round(start_s * CELLS_PER_S) : round((start_s + length_s) * CELLS_PER_S)]
        if chosen == cells:
            return self
        return self.stage("piece", chosen, lambda: Piece(self, chosen), keep=32)

    def voicing(self, progress: Progress = unreported) -> Voicing:
        """The gate's verdict on what is used. It hears all, so no region changes its verdict."""
        return self.stage("voicing", (), lambda: self._voicing_in(self.used(progress)))

    def _voicing_in(self, sample_spans: Indices) -> Voicing:
        everywhere = self.scan.voicing()
        touched = (sample_spans + np.array([0, CELL - 1])) // CELL
        return everywhere.within(spans.mask(touched, len(everywhere.voiced)))

    def _with_context(self) -> Speech:
        """A word or two shows neither that it is a voice, nor its band. What surrounds it does."""
        if spans.total(self.included) >= _LEAST_ALONE_S * RATE_HZ:
            return self
        context = spans.widened(self.included, _LEAST_ALONE_S * RATE_HZ, len(self.samples))
        return self.including(context)

    def outline(self) -> Outline:
        return self.stage("waveform", (), lambda: Outline(self.samples))

    def left_out_s(self) -> Floats:
        compared = spans.subtract(self.used(), spans.runs(self._repeated()) * CELL)
        return spans.subtract(spans.whole(len(self.samples)), compared) / RATE_HZ

    def require_voice(self, progress: Progress = unreported) -> None:
        """Refuse what holds no voice, with the reason."""

        def check() -> None:
            require_audio(self.samples, self.included)
            voiced = self.voicing(progress).voiced
            require_voice(self.samples, voiced, self._with_context().voicing())

        self.stage("voice", (), check)

    def own_band(self) -> Band:
        """The band that the speech fills."""

        def judge() -> tuple[int, ...]:
            heard = self._with_context()
            return astuple(find_band(self.samples, heard.used(), heard.voicing().voiced))

        return self.stage("own band", (), lambda: Band(*map(int, self.cached("band", judge))))

    def band_alone(self, settings: Settings) -> Band:
        """The band in which this speech is analysed when it is compared with nothing narrower."""
        return self.own_band() if settings.common_band else FULL_BAND

    def track(self, settings: Settings, band: Band, progress: Progress = unreported) -> Track:
        framing = Framing.of(settings, band)
        heard = self.used() if settings.voiced_only else self.included
        return self.stage(
            "track",
            (framing, settings.voiced_only),
            lambda: segments.neighbour_track(
                self.samples, heard, framing, self._gate(settings), progress
            ),
        )

    def segmentation(
        self, settings: Settings, band: Band, progress: Progress = unreported
    ) -> Segmentation:
        track = self.track(settings, band, progress)
        return segments.segment(track, settings.threshold, settings.min_length_ms)

    def features(self, settings: Settings, band: Band, progress: Progress = unreported) -> Features:
        def extract() -> Features:
            frames = self.feature_frames(settings, band, progress)
            return Features(Framing.of(settings, band), frames, self.models(frames, settings, band))

        return self.stage("features", (settings, band), extract)

    def feature_frames(
        self, settings: Settings, band: Band, progress: Progress = unreported
    ) -> Indices:
        """The frames that the 1993 method compares. A repeat has segments, but none of these."""
        segmentation = self.segmentation(settings, band, progress)
        frames = segmentation.feature_frames()
        if not settings.voiced_only:
            return frames
        return np.asarray(frames[~self._repeated()[segments.cells(frames, segmentation.framing)]])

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
        super().__init__(
            whole.sound, None, whole.cache, key, scan=whole.scan, overruled=whole.overruled
        )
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

    def detected(self, kind: DetectionKind, progress: Progress = unreported) -> Indices:
        return self.whole.detected(kind, progress)

    def own_band(self) -> Band:
        return self.whole.own_band()


def subsample(cells: Indices, most: int = _MOST_CELLS) -> Indices:
    """At most ten minutes, or `most` cells, in stretches of 4 s spread evenly over the whole."""
    if len(cells) <= most:
        return cells
    starts = np.linspace(0, len(cells) - _STRETCH_CELLS, most // _STRETCH_CELLS)
    return np.take(cells, starts.astype(np.int64)[:, None] + np.arange(_STRETCH_CELLS)).ravel()
