"""Functions on samples in memory."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from forensic_gui.api.arguments import settings_of
from forensic_gui.audio.decode import require_finite
from forensic_gui.base.errors import Refusal, naming
from forensic_gui.dsp.resample import resample
from forensic_gui.methods.speech import Speech
from forensic_gui.options.reading import check_limits
from forensic_gui.options.settings import RATE_HZ


class Segment(NamedTuple):
    """A pseudostationary segment, from the centre of its first frame to that of its last."""

    start_s: float
    end_s: float


def find_segments(
    samples: ArrayLike, rate: float, *, all_sounds: bool = False, **settings: Any
) -> list[Segment]:
    """The pseudostationary segments of one channel, sampled at `rate` Hz, at any scale.

    `settings` are fields of `Settings`, such as `threshold=0.07` and `min_length_ms=25`.
    `all_sounds` follows the paper to the letter. Otherwise a signal with no voice has no segments.
    """
    chosen = settings_of(all_sounds, settings)
    with naming("The signal"):
        signal = np.atleast_1d(np.squeeze(np.asarray(samples, np.float32)))
        if signal.ndim != 1:
            raise Refusal(f"it has the shape {signal.shape}. Pass one channel.")
        check_limits(rate)
        check_limits(rate, duration_s=len(signal) / rate)
        require_finite(signal, rate)
    speech = Speech(resample(signal, rate, RATE_HZ))
    if chosen.voiced_only:
        try:
            speech.require_voice()
        except Refusal:
            return []
    times_s = speech.segmentation(chosen, speech.band_alone(chosen)).times_s
    return list(map(Segment, *times_s.T.tolist(), strict=True))
