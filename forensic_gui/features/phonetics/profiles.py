"""One voice's long-term measures, and where they lie in a population."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from forensic_gui.base.arrays import Floats
from forensic_gui.base.errors import Refusal, Unavailable
from forensic_gui.base.progress import Progress, part, steps, unreported
from forensic_gui.base.threads import parallel_map
from forensic_gui.case.contents import Contents, Speaker
from forensic_gui.case.population import Member, Population
from forensic_gui.dsp import spectrogram
from forensic_gui.dsp.band import FULL_BAND, RADIO_BAND, Band, common_band
from forensic_gui.dsp.reverberation import REVERBERANT_S
from forensic_gui.dsp.voicing import CELLS_PER_S
from forensic_gui.engine.arrays import StoredArray
from forensic_gui.engine.speech_store import SpeechStore
from forensic_gui.features.phonetics.tracks import Tracks, find_tracks, tracks_of
from forensic_gui.features.populations.population_speech import population_speech
from forensic_gui.features.quality.detecting import has_no_pitch, has_wrong_speed
from forensic_gui.features.quality.examination import examine
from forensic_gui.features.quality.fitness import NOISY_BELOW_DB, QUIET_FROM_DB
from forensic_gui.features.quality.measures import measure
from forensic_gui.features.quality.sex import case_sex
from forensic_gui.methods.speech import Speech, subsample
from forensic_gui.options.display import WINDOWS_MS
from forensic_gui.options.tracking import Tracking

MEASURES = (
    *("Pitch mean", "Pitch median", "Pitch spread", "Pitch baseline"),
    *("F1 mean", "F2 mean", "F3 mean", "F1 spread", "F2 spread", "F3 spread"),
)
SPECTRUM = "Long-term spectrum"
SPECTRUM_HZ = np.arange(50, 5000, 100)
BASELINE_PERCENTILE = 7.64  # Lindh and Eriksson's (2007) baseline of the pitch
_LEAST_FRAMES = 50  # of a track, for a measure to be given. Set by judgement


@dataclass(frozen=True)
class Profile:
    """One voice's pitch, formants and spectrum, over all its recordings."""

    speaker: Speaker
    hz: Floats
    """[voiced frames, 4], of all recordings."""
    spectrum: Floats
    """The mean power in each band of 100 Hz."""
    band: Band
    distortions: dict[str, str]
    """What distorts a measure, by its name."""
    settings: str
    corrections: int
    population: Floats | None
    """[speakers, measures], of the population's recordings on this voice's side."""
    matched: bool
    """Whether those are said to be in this voice's condition."""
    sex: str = ""
    """Of the population's speakers that it is placed among."""
    arrays: tuple[StoredArray, ...] = ()
    missing: tuple[str, ...] = ()
    """Why the population could not be measured on this machine."""

    @property
    def voiced_s(self) -> float:
        return int(np.isfinite(self.hz).any(axis=1).sum()) / CELLS_PER_S

    @cached_property
    def values(self) -> Floats:
        return summarise(self.hz)

    def distortion(self, name: str) -> str:
        return self.distortions.get(name, "")

    def share_below(self, index: int) -> float | None:
        """Of the population's speakers. A distorted value says nothing beside undistorted ones."""
        if self.distortion(MEASURES[index]) and not self.matched:
            return None
        if self.population is None or not np.isfinite(value := self.values[index]):
            return None
        return float(np.mean(self.population[:, index] < value))

    def spectrum_db(self, band: Band) -> Floats:
        """Relative to the mean within a band, since the level says nothing."""
        inside = (band.low_hz < SPECTRUM_HZ) & (band.high_hz > SPECTRUM_HZ)
        return np.asarray(10 * np.log10(self.spectrum / self.spectrum[inside].mean() + 1e-12))


def summarise(hz: Floats) -> Floats:
    """The `MEASURES`. A spread is a standard deviation."""
    pitch, *formants = (
        own
        if len(own := track[np.isfinite(track)].astype(float)) >= _LEAST_FRAMES
        else np.array([np.nan])
        for track in hz.T
    )
    usual = pitch.mean(), np.median(pitch), pitch.std(), np.percentile(pitch, BASELINE_PERCENTILE)
    return np.array([*usual, *map(np.mean, formants), *map(np.std, formants)])


def long_term_spectrum(speech: Speech) -> Floats:
    """Of the net speech, at unit power."""

    def make() -> Floats:
        window_s = WINDOWS_MS["narrow"] / 1000
        times_s = (subsample(speech.spoken())[::3] + 0.5) / CELLS_PER_S
        power = spectrogram.power_spectra(speech.samples, times_s, window_s).mean(
            axis=0, dtype=float
        )
        bands = np.minimum(spectrogram.bins_hz(window_s) // 100, len(SPECTRUM_HZ) - 1).astype(int)
        means = np.bincount(bands, power) / np.bincount(bands)
        return np.asarray(means / means.sum())

    return speech.cached("long-term spectrum", make)


def profile(
    speech_store: SpeechStore, contents: Contents, identifier: int, progress: Progress = unreported
) -> Profile:
    """One speaker's phonetic measures, pooled over their recordings."""
    speaker, problems = contents.get(Speaker, identifier), []
    parts: list[tuple[Speech, Tracks]] = []
    for recording, report in steps(contents.recordings_of(identifier), part(progress, 0, 0.5)):
        found, excerpt = examine(speech_store, contents, recording, part(report, 0, 0.3))
        problems.append(found.problem or "")
        if excerpt:
            parts.append(
                (excerpt.speech, tracks_of(speech_store, contents, recording, part(report, 0.3, 1)))
            )
    if not parts:
        raise Refusal(" ".join(problems))
    speeches = [speech for speech, _ in parts]
    weights = [speech.net_speech_s() for speech in speeches]
    population = contents.population
    measured = Profile(
        speaker,
        np.vstack([tracks.hz for _, tracks in parts]),
        np.average(list(map(long_term_spectrum, speeches)), axis=0, weights=weights),
        common_band(speech.own_band() for speech in speeches),
        _distortions(speeches),
        "; ".join(dict.fromkeys(tracks.settings for _, tracks in parts)),
        sum(len(contents.corrections(r.id)) for r in contents.recordings_of(identifier)),
        None,
        bool(population and population.questioned and speaker.role == "questioned"),
    )
    if population is None:
        return measured
    try:
        return _within_population(measured, speech_store, population, part(progress, 0.5, 1))
    except Unavailable as cause:
        return replace(measured, missing=(str(cause),))


def profiles(
    speech_store: SpeechStore,
    contents: Contents,
    progress: Progress = unreported,
    only: Sequence[int] = (),
) -> tuple[list[Profile], list[str]]:
    """Of everyone who can be measured, and why the others cannot."""
    people = [s.id for s in contents.speakers("questioned") + contents.speakers("suspect")]
    found, problems = [], []
    for one, report in steps(only or people, progress):
        try:
            found.append(profile(speech_store, contents, one, report))
        except Refusal as cause:
            problems.append(str(cause))
    if not found:
        raise Refusal(" ".join(problems) or "There is no recording to measure.")
    return found, problems


def _distortions(speeches: Sequence[Speech]) -> dict[str, str]:
    """By a measure's name, the condition that moved it by over 5% when tried on clean speech."""
    found: dict[str, str] = {}
    fragile = [name for name in MEASURES if name == "F1 mean" or re.fullmatch(r"F\d spread", name)]
    means = ["F2 mean", "F3 mean"]
    for own in map(measure, speeches):
        if own.snr_db < QUIET_FROM_DB:
            found |= dict.fromkeys(fragile, "noise")
        if own.snr_db < NOISY_BELOW_DB:
            found |= dict.fromkeys([*means, SPECTRUM], "noise")
        if own.reverberation_s >= REVERBERANT_S:
            found |= dict.fromkeys(fragile, "reverberation")
        if own.band != FULL_BAND:
            cut = [*fragile, "F3 mean", SPECTRUM]
            if own.band == RADIO_BAND:
                cut.append("F2 mean")
            found |= dict.fromkeys(cut, f"the narrow band ({own.band})")
    if any(map(has_no_pitch, speeches)):
        found |= dict.fromkeys([*MEASURES, SPECTRUM], "what seems a whisper")
    if any(map(has_wrong_speed, speeches)):
        found |= dict.fromkeys([*MEASURES, SPECTRUM], "what seems a wrong sample rate")
    return found


def _within_population(
    measured: Profile, speech_store: SpeechStore, population: Population, progress: Progress
) -> Profile:
    """The profile with the measures of each of the population's speakers, on its own side."""
    speech = population_speech(speech_store, population)
    side = "questioned" if measured.matched else "known"
    members = population.questioned if measured.matched else population.known

    def values(member: Member) -> Floats:
        own = speech.speech(member)
        return own.cached("profile", lambda: summarise(find_tracks(own, Tracking()).hz))

    array = speech.array(
        f"phonetic measures {side}", lambda: parallel_map(values, members, progress)
    )
    sex, _ = case_sex(population, measured.values[MEASURES.index("Pitch median")])
    by_speaker = defaultdict(list)
    for member, row in zip(members, array.values, strict=True):
        if member.labels.sex == sex and np.isfinite(row).all():
            by_speaker[member.labels.speaker].append(row)
    means = [np.mean(rows, axis=0) for rows in by_speaker.values()]
    return replace(
        measured, population=np.array(means) if means else None, sex=sex, arrays=(array,)
    )
