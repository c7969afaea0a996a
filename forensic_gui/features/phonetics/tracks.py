"""One recording's pitch and formant tracks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from forensic_gui.base.arrays import Floats, Indices, Samples
from forensic_gui.base.errors import naming
from forensic_gui.base.progress import Progress, part, unreported
from forensic_gui.base.tables import Cell
from forensic_gui.case.contents import Contents, Recording, Speaker
from forensic_gui.dsp import spans
from forensic_gui.dsp.band import FULL_BAND
from forensic_gui.dsp.formants import track_formants
from forensic_gui.dsp.pitch import track_pitch
from forensic_gui.dsp.voicing import CELL, CELLS_PER_S, near
from forensic_gui.engine.speech_store import SpeechStore
from forensic_gui.features.quality.detecting import has_no_pitch
from forensic_gui.features.quality.measures import measure
from forensic_gui.features.quality.sex import judged_sex
from forensic_gui.methods.speech import Speech, subsample
from forensic_gui.options.condition import WIDE_RATE_HZ
from forensic_gui.options.settings import RATE_HZ
from forensic_gui.options.tracking import OCTAVES, TRACKS, Correction, Tracking

_WIDE_HZ = (60, 450)  # the pitch range of the first pass. Set by judgement
_AROUND = (0.65, 1.9)  # times that pass's 25th and 65th percentiles: the range of the second
_CEILINGS_HZ = (5000, 5500)  # the formant ceilings that Praat's manual advises for men and women
_FORMANTS = 5
_REACH = 3 * CELL  # how far a frame's windows reach to either side


@dataclass(frozen=True)
class Tracks:
    """The pitch and formants of one recording, over time."""

    cells: Indices
    """The voiced 10 ms cells."""
    hz: Samples
    """[cells, 4]: pitch and F1 to F3. NaN where there is none."""
    pitch_range_hz: tuple[float, float]
    ceiling_hz: int
    poles: int

    @property
    def settings(self) -> str:
        low_hz, high_hz = self.pitch_range_hz
        formants = f"formants below {self.ceiling_hz} Hz with {self.poles} poles"
        return f"pitch {low_hz:g}–{high_hz:g} Hz, {formants}"

    @cached_property
    def times_s(self) -> Floats:
        return (self.cells + 0.5) / CELLS_PER_S

    def within(self, start_s: float, end_s: float) -> slice:
        return slice(
            *np.searchsorted(
                self.cells, [CELLS_PER_S * start_s - 0.5, CELLS_PER_S * end_s - 0.5]
            ).tolist()
        )

    def corrected(self, corrections: Sequence[Correction]) -> Tracks:
        hz = self.hz.copy() if corrections else self.hz
        for own in corrections:
            place = self.within(own.start_s, own.end_s), [TRACKS.index(name) for name in own.tracks]
            factor = np.nan if own.remedy == "leave out" else OCTAVES.get(own.remedy)
            hz[place] = own.hz if factor is None else hz[place] * factor
        return replace(self, hz=hz)


def _pitch_range(speech: Speech, tracking: Tracking) -> tuple[float, float]:
    """Around what a first, wide pass finds, which keeps most octave errors out."""
    floor_hz, ceiling_hz = tracking.pitch_floor_hz, tracking.pitch_ceiling_hz
    if floor_hz and ceiling_hz:
        return floor_hz, ceiling_hz
    first = track_pitch(speech.samples, subsample(speech.spoken()), *_WIDE_HZ)
    first = first[np.isfinite(first)]
    low_hz, high_hz = np.percentile(first, [25, 65]) * _AROUND if len(first) else _WIDE_HZ
    floor_hz = floor_hz or min(max(5 * round(low_hz / 5), 40), (ceiling_hz or np.inf) / 2)
    return floor_hz, ceiling_hz or max(5 * round(high_hz / 5), 2 * floor_hz)


def find_tracks(speech: Speech, tracking: Tracking, progress: Progress = unreported) -> Tracks:
    """Track the pitch and formants of a recording's included speech."""

    def make() -> Tracks:
        cells = speech.spoken()
        cells = cells[
            spans.inside(speech.used(), cells * CELL - _REACH, (cells + 1) * CELL + _REACH)
        ]
        limits_hz = _pitch_range(speech, tracking)
        pitch = track_pitch(speech.samples, cells, *limits_hz, part(progress, 0, 0.4))
        voiced = np.isfinite(pitch) & near(speech.voicing().voiced, 3)[cells]
        if has_no_pitch(speech):
            voiced[:] = False
        cells, pitch = cells[voiced], pitch[voiced]
        high = len(pitch) > 0 and judged_sex(float(np.median(pitch))) == "F"
        wanted_hz = tracking.formant_ceiling_hz or _CEILINGS_HZ[int(high)]
        # Poles that are sought above the end of the band would crowd into it as false formants.
        band = measure(speech).band
        end_hz = max(speech.sound.bandwidth_hz, 2500) if band == FULL_BAND else band.high_hz + 100
        ceiling_hz = int(min(wanted_hz, end_hz))
        poles = max(6, round(2 * _FORMANTS * ceiling_hz / wanted_hz))
        rate_hz = RATE_HZ if ceiling_hz <= 0.45 * RATE_HZ else WIDE_RATE_HZ
        samples = speech.sound.samples(rate_hz, part(progress, 0.4, 0.5))
        times_s = (cells + 0.5) / CELLS_PER_S
        formants = track_formants(
            samples, rate_hz, times_s, ceiling_hz, poles, part(progress, 0.5, 1)
        )
        return Tracks(cells, np.column_stack([pitch, formants]), limits_hz, ceiling_hz, poles)

    return speech.stage("tracks", tracking, make)


def tracks_of(
    speech_store: SpeechStore,
    contents: Contents,
    recording: Recording,
    progress: Progress = unreported,
) -> Tracks:
    """With its speaker's settings and the examiner's corrections."""
    with naming(recording.name):
        speech = speech_store.excerpt(contents, recording, part(progress, 0, 0.3)).speech
        tracking = contents.get(Speaker, recording.speaker).tracking
        found = find_tracks(speech, tracking, part(progress, 0.3, 1))
    return found.corrected(contents.corrections(recording.id))


def track_rows(name: str, tracks: Tracks) -> Iterator[Sequence[Cell]]:
    """A row for each voiced cell: the name, the time, the pitch and F1 to F3."""
    for time_s, values in zip(tracks.times_s.tolist(), tracks.hz.tolist(), strict=True):
        yield [name, round(time_s, 3), *(round(hz, 1) if hz == hz else None for hz in values)]
