"""Short-time spectra at chosen moments, so that the cost follows the picture and not the sound."""

import numpy as np

from forensic_gui.base.arrays import Floats, Samples, read_only
from forensic_gui.base.threads import parallel_map
from forensic_gui.dsp.formants import gaussian_window
from forensic_gui.dsp.kernel import kernel
from forensic_gui.options.settings import RATE_HZ

_BLOCK = 512
_WIDEST_BIN_HZ = 50  # frames are padded until the bins are this close, so that a picture is smooth


def bins_hz(window_s: float, rate_hz: int = RATE_HZ) -> Floats:
    """The frequency of each column of `power_spectra`."""
    least = max(2 * window_s * rate_hz, rate_hz / _WIDEST_BIN_HZ)
    return np.fft.rfftfreq(1 << int(least).bit_length(), 1 / rate_hz)


def power_spectra(
    samples: Samples, times_s: Floats, window_s: float, rate_hz: int = RATE_HZ
) -> Samples:
    """[times, bins]: the power of a signal in a Gaussian window around each time.

    `window_s` is the effective length, half of the whole. A full-scale sine peaks at 1.
    """
    shape = gaussian_window(round(2 * window_s * rate_hz))
    size = 2 * len(bins_hz(window_s, rate_hz)) - 2
    window = (shape * 2 * size / shape.sum()).astype(np.float32)
    starts = np.round(times_s * rate_hz - len(window) / 2).astype(np.int64)
    power = np.empty((len(starts), size // 2 + 1), np.float32)

    def transform(first: int) -> None:
        block = slice(first, first + _BLOCK)
        frames = np.zeros((len(starts[block]), size), np.float32)
        cut_frames(read_only(samples), starts[block], window, frames)
        # Unnormalised, NumPy takes single precision through a slow cast.
        np.square(np.abs(np.fft.rfft(frames, norm="forward")), out=power[block])

    parallel_map(transform, range(0, len(starts), _BLOCK))
    return power


@kernel
def cut_frames(samples: Samples, starts: np.ndarray, window: Samples, frames: Samples) -> None:
    """Fill in the windowed frames that begin at `starts`. Beyond the signal, they stay zero."""
    for index in range(len(starts)):
        skipped = min(max(-starts[index], 0), len(window))
        x = samples[max(starts[index], 0) : max(starts[index] + len(window), 0)]
        out, shape = frames[index, skipped:], window[skipped:]
        for n in range(len(x)):
            out[n] = x[n] * shape[n]
