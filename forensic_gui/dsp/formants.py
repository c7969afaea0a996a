"""Formants as the roots of Burg's linear predictor, with Praat's window and pre-emphasis."""

from functools import cache

import numpy as np

from forensic_gui.base.arrays import Floats, Indices, Samples
from forensic_gui.base.progress import Progress, unreported
from forensic_gui.base.threads import parallel_map
from forensic_gui.dsp import spans
from forensic_gui.dsp.kernel import kernel
from forensic_gui.dsp.resample import resample

_WINDOW_S = 0.05  # a Gaussian, of which about half counts
_EMPHASIS_FROM_HZ = 50  # Praat's default
_MARGIN_HZ = 50  # as in Praat, a root this near to 0 or to the ceiling is not a formant
_PIECE_S = 10  # resampled at a time, which bounds the memory
_RUN_IN_S = 0.2  # read beyond each piece, so that the resampler's edges reach no window


@cache
def gaussian_window(length: int) -> Floats:
    """Praat's Gaussian window of `length` samples, lowered so that it ends at zero."""
    places = (np.arange(length) - (length - 1) / 2) / (length + 1)
    return np.asarray((np.exp(-48 * places**2) - np.exp(-12)) / (1 - np.exp(-12)))


def track_formants(
    samples: Samples,
    rate_hz: int,
    times_s: Floats,
    ceiling_hz: float,
    poles: int,
    progress: Progress = unreported,
) -> Samples:
    """[times, 3]: F1 to F3 in Hz at each of `times_s`, and NaN where a frame has fewer.

    The times must ascend. The signal is resampled to twice `ceiling_hz`, and a predictor of order
    `poles` is fitted to each frame.
    """
    formants_hz, new_hz = np.full((len(times_s), 3), np.nan, np.float32), round(2 * ceiling_hz)
    window = gaussian_window(int(_WINDOW_S * new_hz))
    emphasis = np.float32(np.exp(-2 * np.pi * _EMPHASIS_FROM_HZ / new_hz))

    def analyse(indices: Indices) -> None:
        edges_s = times_s[indices[0]] - _RUN_IN_S, times_s[indices[-1]] + _RUN_IN_S
        start, end = (round(edge_s * rate_hz) for edge_s in edges_s)
        piece = resample(
            spans.read(samples, spans.whole(len(samples)), start, end), rate_hz, new_hz
        )
        piece[1:] -= emphasis * piece[:-1]
        centres = (times_s[indices] - start / rate_hz) * new_hz
        starts = np.round(centres - len(window) / 2).astype(np.int64)
        _formants(
            piece, starts, window, poles, float(new_hz), formants_hz[indices[0] : indices[-1] + 1]
        )

    cuts = np.flatnonzero(np.diff(times_s // _PIECE_S)) + 1
    parallel_map(analyse, np.split(np.arange(len(times_s)), cuts) if len(times_s) else [], progress)
    return formants_hz


@kernel
def _formants(
    samples: Samples,
    starts: Indices,
    window: Floats,
    poles: int,
    rate_hz: float,
    formants_hz: Samples,
) -> None:
    forward, backward, predictor = np.empty(len(window)), np.empty(len(window)), np.empty(poles + 1)
    roots, hz = np.empty(poles, np.complex128), np.empty(poles)
    for index in range(len(starts)):
        frame = samples[starts[index] :]
        for n in range(len(window)):
            forward[n] = backward[n] = frame[n] * window[n]
        if not (_burg(forward, backward, predictor) and _solve(predictor, roots)):
            continue
        for n in range(poles):
            hz[n] = np.angle(roots[n]) * rate_hz / (2 * np.pi)
            if not _MARGIN_HZ <= hz[n] <= rate_hz / 2 - _MARGIN_HZ:
                hz[n] = np.inf
        for n in range(3):
            lowest = np.argmin(hz)
            formants_hz[index, n] = hz[lowest] if hz[lowest] < np.inf else np.nan
            hz[lowest] = np.inf


@kernel
def _burg(forward: Floats, backward: Floats, predictor: Floats) -> bool:
    """Fill `predictor` by Burg's recursion on a windowed frame. False if the frame is silent."""
    predictor[:] = 0
    predictor[0] = 1
    for order in range(1, len(predictor)):
        later, cross, energy = forward[order:], 0.0, 0.0
        for n in range(len(later)):
            cross += later[n] * backward[n]
            energy += later[n] ** 2 + backward[n] ** 2
        if not energy > 1e-60:
            return False
        reflection = -2 * cross / energy
        for n in range(len(later)):
            f, b = later[n], backward[n]
            later[n], backward[n] = f + reflection * b, b + reflection * f
        for k in range(order // 2 + 1):
            f, b = predictor[k], predictor[order - k]
            predictor[k], predictor[order - k] = f + reflection * b, b + reflection * f
    return True


@kernel
def _solve(predictor: Floats, roots: np.ndarray) -> bool:
    """Aberth's method, which moves all roots at once."""
    for n in range(len(roots)):
        roots[n] = 0.9 * np.exp(2j * np.pi * (n + 0.4) / len(roots))
    for _ in range(80):
        moved = 0.0
        for n in range(len(roots)):
            z, value, slope, push = roots[n], 0j, 0j, 0j
            for coefficient in predictor:
                slope, value = slope * z + value, value * z + coefficient
            for other in range(len(roots)):
                if other != n:
                    gap = z - roots[other]
                    push += gap.conjugate() * (1 / (gap.real**2 + gap.imag**2))
            below = slope - value * push
            step = value * below.conjugate() * (1 / (below.real**2 + below.imag**2))
            roots[n], moved = z - step, moved + step.real**2 + step.imag**2
        if moved < 1e-12:
            return True
    return False
