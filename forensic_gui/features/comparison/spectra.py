"""The LPC spectra behind a distance."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from forensic_gui.base.arrays import Floats
from forensic_gui.base.errors import Refusal
from forensic_gui.base.progress import Progress, part, unreported
from forensic_gui.case.contents import Contents
from forensic_gui.dsp import spectra
from forensic_gui.dsp.band import FULL_BAND, Band
from forensic_gui.dsp.distances import nearest_frames
from forensic_gui.dsp.lpc import Framing
from forensic_gui.dsp.segments import Segmentation
from forensic_gui.engine.speech_store import SpeechStore
from forensic_gui.features.comparison.results import Ranking
from forensic_gui.features.scoring.lineup import Lineup, Person
from forensic_gui.methods.lipeika import ClusterDistance
from forensic_gui.methods.registry import METHODS, distance_for
from forensic_gui.methods.speech import Speech
from forensic_gui.options.settings import RATE_HZ, Settings

_FFT_SIZE = 1024
PAIRS_SHOWN = 50
_OTHERS_SHOWN = 9


@dataclass(frozen=True)
class SegmentSpectrum:
    """The mean over a segment's compared frames, after pre-emphasis."""

    fft_hz: Floats
    fft_db: Floats
    envelope_hz: Floats
    envelope_db: Floats


@dataclass(frozen=True)
class MeanSpectrum:
    """The mean and standard deviation of a voice's LPC envelopes."""

    frequencies_hz: Floats
    mean_db: Floats
    spread_db: Floats


@dataclass(frozen=True)
class Place:
    """One frame of one recording."""

    recording: int
    name: str
    time_s: float
    envelope_db: Floats


@dataclass(frozen=True)
class Pair:
    """A questioned frame and a suspect's frame, with their distance."""

    distance: float
    questioned: Place
    suspect: Place


@dataclass(frozen=True)
class Overview:
    """One suspect beside the questioned voice and the next suspects."""

    questioned: MeanSpectrum
    suspect: MeanSpectrum | None
    others: list[MeanSpectrum]
    pairs: list[Pair]


def overview(
    speech_store: SpeechStore,
    contents: Contents,
    ranking: Ranking,
    chosen: int | None,
    progress: Progress = unreported,
) -> Overview:
    """The spectra that are shown beside a ranking, for the chosen suspect."""
    lineup, analysis = Lineup(speech_store, contents, part(progress, 0, 0.1)), contents.analysis
    band, questioned = ranking.band or FULL_BAND, lineup.person(ranking.speaker)
    framed = [lineup.person(row.speaker) for row in ranking.rows if row.frames]

    def mean(person: Person) -> MeanSpectrum:
        progress(0.1)
        return mean_spectrum(person, analysis.settings, band)

    if not ranking.frames:
        raise Refusal(f"{ranking.name} has no segments at these settings.")
    others = list(map(mean, [p for p in framed if p.speaker.id != chosen][:_OTHERS_SHOWN]))
    if (suspect := next((p for p in framed if p.speaker.id == chosen), None)) is None:
        return Overview(mean(questioned), None, others, [])
    pairs = nearest_pairs(questioned, suspect, analysis.method, analysis.settings, band, progress)
    return Overview(mean(questioned), mean(suspect), others, pairs)


def segment_spectrum(
    speech: Speech, segmentation: Segmentation, index: int, settings: Settings
) -> SegmentSpectrum:
    """The FFT and LPC spectra of one segment, from an even sample of its frames."""
    framing = segmentation.framing
    frames = Segmentation(framing, segmentation.bounds[index : index + 1]).feature_frames()
    frames = frames[:: max(1, len(frames) // 200)]
    return frames_spectrum(speech, frames, settings, framing.band)


def frames_spectrum(
    speech: Speech, frames: np.ndarray, settings: Settings, band: Band
) -> SegmentSpectrum:
    """Both curves are in decibels below the peak that a full-scale sine would give."""
    framing = Framing.of(settings, band)
    full_scale = (np.hamming(framing.length).sum() / 2) ** 2
    models = speech.models(frames, settings, band)
    envelopes = 10 ** (spectra.envelopes_db(models.predictor) / 10) * models.residual[:, None]
    return SegmentSpectrum(
        np.fft.rfftfreq(_FFT_SIZE, 1 / RATE_HZ),
        spectra.decibels(
            speech.power_spectra(frames, settings, band, _FFT_SIZE).mean(0) / full_scale
        ),
        spectra.envelope_frequencies_hz(framing),
        spectra.decibels(envelopes.mean(axis=0) / full_scale),
    )


def _predictors(person: Person, settings: Settings, band: Band) -> Floats:
    return np.hstack([speech.features(settings, band).models.predictor for speech in person.voice])


def mean_spectrum(person: Person, settings: Settings, band: Band) -> MeanSpectrum:
    """The mean LPC envelope of a person's compared frames, within a band."""
    frequencies = spectra.envelope_frequencies_hz(Framing.of(settings, band))
    return MeanSpectrum(
        frequencies, *spectra.mean_and_spread_db(_predictors(person, settings, band))
    )


def nearest_pairs(
    questioned: Person,
    suspect: Person,
    method: str,
    settings: Settings,
    band: Band,
    progress: Progress = unreported,
) -> list[Pair]:
    """The questioned frames that lie closest to any of the suspect's, closest first."""
    distance = cast(ClusterDistance, METHODS[distance_for(method)].load())
    sides = (distance.frames(p.voice, settings, band) for p in (questioned, suspect))
    partners, distances = nearest_frames(next(sides), next(sides), progress)
    closest = np.argsort(distances, kind="stable")[:PAIRS_SHOWN]
    ours = _places(questioned, closest, settings, band)
    theirs = _places(suspect, partners[closest], settings, band)
    return list(map(Pair, distances[closest].tolist(), ours, theirs, strict=True))


def _places(person: Person, indices: np.ndarray, settings: Settings, band: Band) -> list[Place]:
    frames = [speech.features(settings, band).frames for speech in person.voice]
    owners = np.repeat(np.arange(len(frames)), [len(own) for own in frames])[indices]
    times_s = Framing.of(settings, band).centres_s(np.concatenate(frames)[indices])
    envelopes = spectra.envelopes_db(_predictors(person, settings, band)[:, indices])
    recordings = [person.parts[owner][0] for owner in owners]
    return [
        Place(recording.id, recording.name, float(time_s), envelope)
        for recording, time_s, envelope in zip(recordings, times_s, envelopes, strict=True)
    ]
