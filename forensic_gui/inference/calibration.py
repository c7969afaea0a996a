"""From a score to a likelihood ratio, by regularised logistic regression."""

from dataclasses import dataclass

import numpy as np

from forensic_gui.base.arrays import Floats, Mask
from forensic_gui.base.stored import stored
from forensic_gui.dsp.kernel import kernel
from forensic_gui.inference.metrics import LN_10
from forensic_gui.inference.trials import Trials

_DOUBT_IN_SPEAKERS = 0.1


@stored("slope", "offset")
@dataclass(frozen=True)
class Calibration:
    """log10 LR = slope × score + offset."""

    slope: float
    offset: float

    def __call__(self, scores: Floats) -> Floats:
        return self.slope * scores + self.offset


def calibrate(trials: Trials) -> Calibration:
    """Both kinds of trial weigh the same.

    Each label is doubted a little, the more the fewer speakers there are. That keeps the slope
    finite where the scores happen to separate, and draws every LR towards 1.
    """
    mean, deviation = trials.scores.mean(), trials.scores.std()
    if not (all(trials.counts) and deviation):
        return Calibration(0.0, 0.0)
    doubt = _DOUBT_IN_SPEAKERS / trials.paired_speakers
    slope, offset = _newton((trials.scores - mean) / deviation, trials.same, doubt)
    if not slope > 0:  # a method by which others seem more alike than the speaker says nothing
        return Calibration(0.0, 0.0)
    return Calibration(
        float(slope / deviation / LN_10), float((offset - slope * mean / deviation) / LN_10)
    )


@kernel
def _newton(scores: Floats, same: Mask, doubt: float) -> tuple[float, float]:
    weights = 1 / same.sum(), 1 / (len(same) - same.sum())
    slope = offset = 0.0
    for _ in range(60):
        gx = g = hxx = hx = h = 0.0
        for index in range(len(scores)):
            x, weight = scores[index], weights[0] if same[index] else weights[1]
            chance = 1 / (1 + np.exp(-slope * x - offset))
            error = weight * (chance - (1 - doubt if same[index] else doubt))
            bend = weight * chance * (1 - chance)
            gx = gx + error * x
            g = g + error
            hxx = hxx + bend * x * x
            hx = hx + bend * x
            h = h + bend
        determinant = hxx * h - hx * hx
        steps = (h * gx - hx * g) / determinant, (hxx * g - hx * gx) / determinant
        size = abs(steps[0]) + abs(steps[1])
        damping = min(1.0, 4 / size)
        slope, offset = slope - damping * steps[0], offset - damping * steps[1]
        if size < 1e-5:
            break
    return slope, offset
