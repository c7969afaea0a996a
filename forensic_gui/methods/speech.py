"""One speaker's part of one recording, with each stage of its analysis made once."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from forensic_gui.base.arrays import Floats, Indices, Samples
from forensic_gui.base.progress import Progress, unreported
from forensic_gui.base.settings import RATE_HZ, Settings
from forensic_gui.dsp import lpc, segments, spans
from forensic_gui.dsp.band import FULL_BAND, Band, find_band
from forensic_gui.dsp.lpc import Framing, Models
from forensic_gui.dsp.outline import Outline
from forensic_gui.dsp.presence import require_voice
from forensic_gui.dsp.segments import Segmentation, Track
from forensic_gui.dsp.voicing import Voicing, find_voicing

T = TypeVar("T")


@dataclass(frozen=True)
class Features:
    """The frames that the 1993 method compares."""

    framing: Framing
    frames: Indices
    models: Models


class Speech:
    """Samples at 10 kHz and the spans of them that are included. Both never change."""

    def __init__(self, samples: Samples, included: Indices | None = None) -> None:
        self.samples = samples
        self.included = spans.whole(len(samples)) if included is None else included
        self.identity = object()
        """A key for stages that involve this speech, which does not keep its samples alive."""
        self._stages: dict[str, tuple[tuple[Hashable, Any], ...]] = {}

    def stage(self, name: str, key: Hashable, make: Callable[[], T], keep: int = 2) -> T:
        """The result of `make`, remembered for the last few keys.

        There is no lock: two threads may both make a stage, and neither can block the other.
        """
        for known, value in self._stages.get(name, ()):
            if known == key:
                return cast(T, value)
        value = make()
        self._stages[name] = ((key, value), *self._stages.get(name, ()))[:keep]
        return value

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
        def judge() -> Band:
            return find_band(self.samples, self.included, self.voicing().voiced)

        return self.stage("band", (), judge)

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
