"""Power spectra at even steps through a long signal, taken a piece at a time."""

from collections.abc import Callable

import numpy as np

from forensic_gui.base.arrays import Samples, read_only
from forensic_gui.base.progress import Progress, unreported
from forensic_gui.base.threads import parallel_map
from forensic_gui.dsp.spectrogram import cut_frames

_PIECE_SAMPLES = 1 << 18  # of windowed frames at a time, so that they stay in the processor's cache


def describe_frames[T](
    samples: Samples,
    size: int,
    step: int,
    describe: Callable[[Samples], T],
    progress: Progress = unreported,
    margin: int = 0,
    multiple: int = 1,
) -> list[T]:
    """What `describe` makes of each piece's power spectra, [frames, bins], in order.

    Frame n is a Hann window of `size` samples, centred on the n-th `step` of the signal. Each
    piece but the last has a `multiple` of so many frames, and `margin` more at both ends.
    """
    count = max(1, -(-len(samples) // step))
    piece_frames = _PIECE_SAMPLES // size // multiple * multiple
    window = np.hanning(size).astype(np.float32)

    def transform(first: int) -> T:
        numbers = np.arange(first - margin, min(first + piece_frames, count) + margin)
        frames = np.zeros((len(numbers), size), np.float32)
        cut_frames(read_only(samples), numbers * step + (step - size) // 2, window, frames)
        # Unnormalised, NumPy takes single precision through a slow cast.
        spectra = np.fft.rfft(frames, norm="forward")
        return describe(np.asarray(spectra.real**2 + spectra.imag**2, np.float32))

    return parallel_map(transform, range(0, count, piece_frames), progress)
