"""Whether speech is an ordinary voice: not a whisper, and not played at the wrong speed."""

import numpy as np

from forensic_gui.base.arrays import Indices, Samples
from forensic_gui.dsp import spans
from forensic_gui.dsp.filterbank import Filterbank
from forensic_gui.dsp.mixture import mean_log_likelihoods
from forensic_gui.dsp.pitch import track_pitch
from forensic_gui.dsp.resample import resample
from forensic_gui.dsp.voicing import CELL, CELLS_PER_S
from forensic_gui.methods import ubm
from forensic_gui.methods.speech import Speech, subsample
from forensic_gui.options.condition import WIDE_RATE_HZ
from forensic_gui.options.settings import RATE_HZ

_LEAST_CELLS = 150  # of net speech; a word or two can be as odd as it likes
_FIRST_LOOK_CELLS, _CLOSER_LOOK_CELLS = 800, 6000
_PITCH_RANGE_HZ = (50, 600)

# The limits were set on read speech in English and German, as it is, whispered by synthesis, and
# resampled by the ratios of the common sample rates.
_LARGEST_PITCH_STEP = 0.06  # from one cell to the next, in a pitch that is held
_HELD_CELLS = 8
# A voice holds a pitch in 0.07 to 1.3 times as many cells as pass the gate. A whisper does so in
# 0.04 times as many, or 0.09 where a codec or a room rings at its first formant, above 300 Hz.
_LEAST_HELD, _LEAST_HELD_IF_HIGH, _HIGH_HZ = 0.05, 0.15, 300
# What too low and too high are measured from. Even a deep voice at twice the speed is above 150 Hz.
_USUAL_PITCH_HZ, _USUAL_TEMPO_HZ = (150, 140), (24, 26)
_SLOW_SPEEDS, _FAST_SPEEDS = (1 / 2, 1 / 1.45), (1.45, 2)  # as common sample rates differ
_LEAST_EACH = 0.1  # by which pitch, tempo and formants must each be off, in natural log units
_FORMANT_WEIGHT = 0.3  # from the gain in log-likelihood to those units
_LEAST_TOGETHER_SLOW, _LEAST_TOGETHER_FAST = 1.4, 1.2
_TEMPO_WEIGHT = 15  # against the log-likelihood, in choosing which speed to name
_MOST_FOR_SLOWNESS = 0.6  # a room and a drawl both make the tempo seem slow
_BANDS = Filterbank(RATE_HZ, 12, 250, 3300)
_FRONT_END = 1  # the coarsest of the built-in model's, which hears formants and no harmonics


def is_whisper(speech: Speech) -> bool:
    """Whether next to none of the speech holds a pitch. Its formants alone can pass the gate."""

    def lacks_pitch(most_cells: int) -> bool:
        cells, pitch_hz = subsample(speech.spoken(), most_cells), _pitch(speech, most_cells)
        runs = spans.runs(np.abs(np.diff(np.log(pitch_hz))) < _LARGEST_PITCH_STEP)
        held = spans.total(runs[np.ptp(runs, axis=1) >= _HELD_CELLS])
        least = _LEAST_HELD_IF_HIGH if _median_hz(pitch_hz) > _HIGH_HZ else _LEAST_HELD
        return bool(held < least * speech.voicing().voiced[cells].sum())

    def judge() -> list[bool]:
        enough = len(speech.spoken()) >= _LEAST_CELLS
        return [enough and lacks_pitch(_FIRST_LOOK_CELLS) and lacks_pitch(_CLOSER_LOOK_CELLS)]

    return bool(speech.cached("whisper", judge)[0])


def apparent_speed(speech: Speech) -> float:
    """How many times too fast the speech seems to be played. It is 1 unless its pitch, its tempo
    and its formants are all too high or all too low, and implausibly so together."""

    def judge() -> list[float]:
        if len(speech.spoken()) < _LEAST_CELLS:
            return [1]
        cells = subsample(speech.spoken(), _FIRST_LOOK_CELLS)
        pitch_hz = _median_hz(_pitch(speech, _FIRST_LOOK_CELLS))
        tempo_hz = _tempo_hz(speech.samples, subsample(speech.spoken(), _CLOSER_LOOK_CELLS))
        if not (pitch_hz and tempo_hz):
            return [1]
        too_low = np.log([_USUAL_PITCH_HZ[0] / pitch_hz, _USUAL_TEMPO_HZ[0] / tempo_hz])
        too_low[1] = min(too_low[1], _MOST_FOR_SLOWNESS)
        too_high = np.log([pitch_hz / _USUAL_PITCH_HZ[1], tempo_hz / _USUAL_TEMPO_HZ[1]])
        for departures, speeds, least in (
            (too_low, _SLOW_SPEEDS, _LEAST_TOGETHER_SLOW),
            (too_high, _FAST_SPEEDS, _LEAST_TOGETHER_FAST),
        ):
            if departures.min() > _LEAST_EACH:
                as_it_is, *fits = (_formant_fit(speech, cells, speed) for speed in (1, *speeds))
                formants = _FORMANT_WEIGHT * (max(fits) - as_it_is)
                if formants > _LEAST_EACH and departures.sum() + formants > least:
                    off_tempo = np.log(tempo_hz / np.mean(_USUAL_TEMPO_HZ) / np.array(speeds))
                    return [speeds[int(np.argmax(fits - _TEMPO_WEIGHT * off_tempo**2))]]
        return [1]

    return float(speech.cached(f"speed {ubm.shipped().sha256}", judge)[0])


def _pitch(speech: Speech, most_cells: int) -> Samples:
    cells = subsample(speech.spoken(), most_cells)
    return speech.stage(
        "pitch sample", len(cells), lambda: track_pitch(speech.samples, cells, *_PITCH_RANGE_HZ)
    )


def _median_hz(pitch_hz: Samples) -> float:
    """0 if nothing is voiced."""
    return float(np.nanmedian(pitch_hz)) if np.isfinite(pitch_hz).any() else 0.0


def _tempo_hz(samples: Samples, cells: Indices) -> float:
    """One over the time in which the spectrum loses half of its likeness to itself."""
    energies = _BANDS.energies(samples, cells * CELL + (CELL - _BANDS.length) // 2).astype(float)
    levels = np.log(energies / (energies.mean(axis=0) + 1e-30) + 0.02)
    levels -= levels.mean(axis=0)
    # From a lag of one cell on, since noise that is new in each frame counts only at none.
    likeness = np.array([np.vdot(levels[lag:], levels[:-lag]) for lag in range(1, 40)])
    if not likeness[0] > 0:
        return 0.0
    lost = 1 - np.minimum.accumulate(likeness / likeness[0])
    return CELLS_PER_S / float(np.interp(0.5, lost, np.arange(len(lost))))


def _formant_fit(speech: Speech, cells: Indices, speed: float) -> float:
    """The mean log-likelihood under a model of speech in general, once a speed is undone."""
    # Speech that is too fast has its upper formants beyond the usual band of analysis.
    samples, cell = speech.sound.samples(WIDE_RATE_HZ), WIDE_RATE_HZ // CELLS_PER_S
    joined = np.concatenate([samples[start : start + cell] for start in cells * cell])
    restored = resample(joined, WIDE_RATE_HZ / speed, RATE_HZ)
    frames = ubm.FRONT_ENDS[_FRONT_END].features(Speech(restored), np.arange(len(restored) // CELL))
    return float(mean_log_likelihoods(frames, [ubm.shipped().backgrounds[_FRONT_END].mixture])[0])
