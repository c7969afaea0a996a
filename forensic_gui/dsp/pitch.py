"""Pitch by autocorrelation, with the best path through the candidates (Boersma, 1993).

The thresholds and costs are Praat's defaults, so that an examiner meets the tracks they know.
"""

import numpy as np

from forensic_gui.base.arrays import Floats, Indices, Samples, read_only
from forensic_gui.base.progress import Progress, unreported
from forensic_gui.base.threads import parallel_map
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
    hz, strengths = np.zeros((2, len(cells), _CANDIDATES), np.float32)
    starts, peaks = cells * CELL + (CELL - len(window)) // 2, np.zeros(len(cells), np.float32)

    def listen(first: int) -> None:
        part = slice(first, first + _PIECE_CELLS)
        limits = float(floor_hz), float(ceiling_hz)
        _candidates(
            read_only(samples),
            starts[part],
            window,
            window_r / window_r[0],
            limits,
            hz[part],
            strengths[part],
            peaks[part],
        )

    parallel_map(listen, range(0, len(cells), _PIECE_CELLS), progress)
    loudness = peaks / (np.percentile(peaks, _LOUDEST_PERCENTILE) or 1)
    strengths[:, 0] = _VOICING + np.maximum(0, 2 - loudness * (1 + _VOICING) / _SILENCE)
    chosen = hz[np.arange(len(cells)), _best_path(np.log2(np.maximum(hz, 1)), strengths, cells)]
    return np.where(chosen > 0, chosen, np.float32(np.nan))


@kernel
def _candidates(
    samples: Samples,
    starts: Indices,
    window: Samples,
    window_r: Samples,
    limits_hz: tuple[float, float],
    hz: Samples,
    strengths: Samples,
    peaks: Samples,
) -> None:
    """Fill in each frame's candidates and their strengths. The first is left for "unvoiced".

    `window_r` is the window's own autocorrelation, by which the frame's is divided.
    """
    size, lags = len(window), len(window_r)
    frame, r = np.zeros(size + lags + 4, np.float32), np.zeros(lags + 4, np.float32)
    for index in range(len(starts)):
        strengths[index] = -10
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
            r[lag], r[lag + 1], r[lag + 2], r[lag + 3] = a, b, c, d
        energy = r[0]
        if not energy > 1e-30:
            continue
        for lag in range(lags):
            r[lag] /= energy * window_r[lag]
        for lag in range(2, lags - 1):
            if r[lag] > _VOICING / 2 and r[lag] > r[lag - 1] and r[lag] >= r[lag + 1]:
                slope, bend = (r[lag + 1] - r[lag - 1]) / 2, 2 * r[lag] - r[lag - 1] - r[lag + 1]
                pitch_hz, height = RATE_HZ / (lag + slope / bend), r[lag] + slope * slope / bend / 2
                strength = min(height, 1 / height) - _OCTAVE_COST * np.log2(limits_hz[1] / pitch_hz)
                weakest = 1 + np.argmin(strengths[index, 1:])
                if (
                    limits_hz[0] <= pitch_hz <= limits_hz[1]
                    and strength > strengths[index, weakest]
                ):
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
