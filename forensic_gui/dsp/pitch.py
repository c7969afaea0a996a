"""Pitch by autocorrelation, with the best path through the candidates (Boersma, 1993).

The thresholds and costs are Praat's defaults, so that an examiner meets the tracks they know.

One test is added. A strong formant rings at its own frequency, which the autocorrelation takes for
a pitch: by telephone, where the lowest harmonics are missing, and in a whisper. So a candidate must
also show once the formants are filtered out, when only the pulses of the vocal folds are left.
"""

import numpy as np

from forensic_gui.base.arrays import Floats, Indices, Samples, read_only
from forensic_gui.base.progress import Progress, unreported
from forensic_gui.base.threads import parallel_map
from forensic_gui.dsp import lpc
from forensic_gui.dsp.kernel import kernel
from forensic_gui.dsp.voicing import CELL
from forensic_gui.options.settings import RATE_HZ

_CANDIDATES = 8  # kept for each frame, "unvoiced" among them; set by judgement
_PERIODS = 3  # of the pitch floor, in a window
# Praat's defaults, under its own names:
_SILENCE = 0.03  # silence threshold
_VOICING = 0.45  # voicing threshold
_OCTAVE_COST = 0.01  # octave cost
_JUMP_COST = 0.35  # octave-jump cost
_SWITCH_COST = 0.14  # voiced/unvoiced cost
_PIECE_CELLS = 1000
_LOUDEST_PERCENTILE = 99.5  # and not the very peak, since one bang would silence the rest

# The added test was set on the background speakers: on the lowest men through a steep telephone
# band and AMR, and on whispers made from their speech.
_ORDER = 10  # of the predictor that filters the formants out
# It is fitted to a spectrum smoothed over 50 Hz and floored at -30 dB, so it leaves the harmonics.
_LAG_WINDOW = np.exp(-0.5 * (2 * np.pi * 50 / RATE_HZ * np.arange(_ORDER + 1)) ** 2)
_NOISE_FLOOR = 1e-3
_LOW_PASS = np.hanning(7)[1:-1]  # above about 2 kHz, little is periodic
_FILTER_REACH = _ORDER + len(_LOW_PASS) - 1
_FLAT_SLACK = 0.1  # how far a candidate may lie below the best of the flattened peaks, at no cost
_FLAT_VOICING = 0.3  # a flattened peak that is lower than this may be noise
_RESONANCE_COST = 2  # for each unit by which it is lower


def track_pitch(
    samples: Samples,
    cells: Indices,
    floor_hz: float,
    ceiling_hz: float,
    progress: Progress = unreported,
) -> Samples:
    """[cells]: the pitch in Hz at the middle of each of some cells, and NaN where it is unvoiced.

    `samples` are at 10 kHz, and `cells` are the numbers of 10 ms cells, in order.
    """
    if len(cells) == 0:
        return np.zeros(0, np.float32)
    window = np.hanning(round(_PERIODS * RATE_HZ / floor_hz) + 2)[1:-1].astype(np.float32)
    lags = int(RATE_HZ / floor_hz) + 3
    window_r = np.correlate(window, window, "full")[len(window) - 1 :][:lags]
    window_r /= window_r[0]
    hz, strengths = np.zeros((2, len(cells), _CANDIDATES), np.float32)
    starts, peaks = cells * CELL + (CELL - len(window)) // 2, np.zeros(len(cells), np.float32)

    def listen(first: int) -> None:
        part = slice(first, first + _PIECE_CELLS)
        r = np.zeros((len(starts[part]), lags + _FILTER_REACH), np.float32)
        _autocorrelate(read_only(samples), starts[part], window, r, peaks[part])
        limits_hz = float(floor_hz), float(ceiling_hz)
        plain, flat = r[:, :lags] / window_r, _flattened(r) / window_r
        _candidates(plain, flat, limits_hz, hz[part], strengths[part])

    parallel_map(listen, range(0, len(cells), _PIECE_CELLS), progress)
    loudness = peaks / (np.percentile(peaks, _LOUDEST_PERCENTILE) or 1)
    strengths[:, 0] = _VOICING + np.maximum(0, 2 - loudness * (1 + _VOICING) / _SILENCE)
    chosen = hz[np.arange(len(cells)), _best_path(np.log2(np.maximum(hz, 1)), strengths, cells)]
    return np.where(chosen > 0, chosen, np.float32(np.nan))


@kernel
def _autocorrelate(
    samples: Samples, starts: Indices, window: Samples, r: Samples, peaks: Samples
) -> None:
    """Fill in each frame's peak, and its autocorrelation over that at lag 0.

    Both stay zero for digital silence, and for a frame that reaches past the signal.
    """
    size, lags = len(window), r.shape[1]
    frame, sums = np.zeros(size + lags + 4, np.float32), np.zeros(lags + 4, np.float32)
    for index in range(len(starts)):
        if starts[index] < 0 or starts[index] + size > len(samples):
            continue
        x = samples[starts[index] : starts[index] + size]
        mean, peak = np.float32(x.sum() / size), np.float32(0)
        for n in range(size):
            frame[n] = (x[n] - mean) * window[n]
        for n in range(size // 3, 2 * size // 3):
            peak = max(peak, abs(frame[n]))
        peaks[index] = peak
        for lag in range(0, lags, 4):
            later = frame[lag:]
            a = b = c = d = np.float32(0)
            for n in range(size):
                a, b = a + frame[n] * later[n], b + frame[n] * later[n + 1]
                c, d = c + frame[n] * later[n + 2], d + frame[n] * later[n + 3]
            sums[lag], sums[lag + 1], sums[lag + 2], sums[lag + 3] = a, b, c, d
        if sums[0] > 1e-30:
            for lag in range(lags):
                r[index, lag] = sums[lag] / sums[0]


def _flattened(r: Samples) -> Samples:
    """[frames, lags]: the autocorrelation of each frame once its formants are filtered out."""
    smoothed = np.ascontiguousarray((r[:, : _ORDER + 1] * _LAG_WINDOW).T)
    smoothed[0] = 1 + _NOISE_FLOOR
    predictor = np.empty_like(smoothed)
    lpc.durbin(smoothed, predictor, smoothed[0].copy())
    flat = np.zeros((len(r), r.shape[1] - _FILTER_REACH), np.float32)
    _filter_correlations(r, predictor, _LOW_PASS, flat)
    flat /= np.maximum(flat[:, :1], np.float32(1e-30))
    return flat


@kernel
def _filter_correlations(r: Samples, predictor: Floats, low_pass: Floats, flat: Samples) -> None:
    """Filtering a signal convolves its autocorrelation with that of the filter."""
    taps, mirrored = np.empty(_FILTER_REACH + 1), np.empty(r.shape[1] + _FILTER_REACH, np.float32)
    for index in range(len(r)):
        taps[:] = 0
        for k in range(len(predictor)):
            for n in range(len(low_pass)):
                taps[k + n] += predictor[k, index] * low_pass[n]
        for place in range(len(mirrored)):
            mirrored[place] = r[index, abs(place - _FILTER_REACH)]
        out = flat[index]
        for shift in range(-_FILTER_REACH, _FILTER_REACH + 1):
            weight = 0.0
            for k in range(len(taps) - abs(shift)):
                weight += taps[k] * taps[k + abs(shift)]
            shifted = mirrored[_FILTER_REACH + shift :]
            for lag in range(len(out)):
                out[lag] += np.float32(weight) * shifted[lag]


@kernel
def _candidates(
    plain: Samples, flat: Samples, limits_hz: tuple[float, float], hz: Samples, strengths: Samples
) -> None:
    """Fill in each frame's candidates and their strengths. The first is left for "unvoiced".

    `plain` and `flat` are the two autocorrelations, each divided by the window's own.
    """
    floor_hz, ceiling_hz = limits_hz
    for index in range(len(plain)):
        strengths[index] = -10
        r, best_flat = plain[index], flat[index, int(RATE_HZ / ceiling_hz) :].max()
        for lag in range(2, len(r) - 1):
            if not (r[lag] > _VOICING / 2 and r[lag] > r[lag - 1] and r[lag] >= r[lag + 1]):
                continue
            slope, bend = (r[lag + 1] - r[lag - 1]) / 2, 2 * r[lag] - r[lag - 1] - r[lag + 1]
            pitch_hz, height = RATE_HZ / (lag + slope / bend), r[lag] + slope * slope / bend / 2
            flat_height = max(flat[index, lag - 1], flat[index, lag], flat[index, lag + 1])
            strength = min(height, 1 / height) - _OCTAVE_COST * np.log2(ceiling_hz / pitch_hz)
            strength -= max(0.0, best_flat - _FLAT_SLACK - flat_height)
            strength -= _RESONANCE_COST * max(0.0, _FLAT_VOICING - flat_height)
            weakest = 1 + np.argmin(strengths[index, 1:])
            if floor_hz <= pitch_hz <= ceiling_hz and strength > strengths[index, weakest]:
                hz[index, weakest], strengths[index, weakest] = pitch_hz, strength


@kernel
def _best_path(octaves: Floats, strengths: Floats, cells: Indices) -> Indices:
    """Viterbi's algorithm. A step across a gap between cells is free."""
    frames, size = strengths.shape
    came, totals, before = np.zeros((frames, size), np.int8), np.zeros(size), np.zeros(size)
    for frame in range(frames):
        joined = frame > 0 and cells[frame] == cells[frame - 1] + 1
        before, totals = totals, before
        for now in range(size):
            best = -np.inf
            for then in range(size):
                cost = 0.0
                if joined and (now == 0) != (then == 0):
                    cost = _SWITCH_COST
                elif joined and now and then:
                    cost = _JUMP_COST * abs(octaves[frame, now] - octaves[frame - 1, then])
                if before[then] - cost > best:
                    best, came[frame, now] = before[then] - cost, then
            totals[now] = best + strengths[frame, now]
    path, state = np.zeros(frames, np.int64), int(np.argmax(totals))
    for frame in range(frames - 1, -1, -1):
        path[frame], state = state, int(came[frame, state])
    return path
