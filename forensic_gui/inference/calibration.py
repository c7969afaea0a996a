"""From a score to a likelihood ratio, by regularised logistic regression."""

from dataclasses import dataclass

import numpy as np

from forensic_gui.base.arrays import Floats, Mask
from forensic_gui.base.stored import stored
from forensic_gui.dsp.kernel import kernel
from forensic_gui.inference.metrics import LN_10
from forensic_gui.inference.trials import Trials

# How many speakers' worth of labels are taken to be wrong. Set by judgement: small enough to leave
# a population of fifty almost as it is, and enough to keep the slope finite.
_DOUBT_IN_SPEAKERS = 0.1
_MOST_STEPS = 60
_LONGEST_STEP = 4  # a full step can overshoot while the scores are nearly separated
_CONVERGED_BELOW = 1e-5


@stored("slope", "offset")
@dataclass(frozen=True)
class Calibration:
    """log10 LR = slope × score + offset."""

    slope: float
    offset: float

    def __call__(self, scores: Floats) -> Floats:
        return self.slope * scores + self.offset

    def score_at(self, log10_lr: float) -> float:
        """The score that has this LR. No score has any where the slope is zero."""
        return (log10_lr - self.offset) / self.slope if self.slope else np.inf


def calibrate(trials: Trials) -> Calibration:
    """The line that makes Cllr least on these trials, with both kinds of trial weighing the same.

    Each label is doubted a little, the more the fewer speakers there are. That keeps the slope
    finite where the scores happen to separate, and draws every LR towards 1.
    """
    mean, deviation = trials.scores.mean(), trials.scores.std()
    if not (all(trials.counts) and deviation):
        return Calibration(0.0, 0.0)
    doubt = _DOUBT_IN_SPEAKERS / trials.paired_speakers
    slope, offset = _logistic_regression((trials.scores - mean) / deviation, trials.same, doubt)
    if not slope > 0:  # a method by which others seem more alike than the speaker says nothing
        return Calibration(0.0, 0.0)
    # Back from standardised scores and natural logarithms.
    return Calibration(
        float(slope / deviation / LN_10), float((offset - slope * mean / deviation) / LN_10)
    )


@kernel
def _logistic_regression(scores: Floats, same: Mask, doubt: float) -> tuple[float, float]:
    """The slope and offset of the log odds, by Newton's method.

    A validation fits 56 of these, which is why no library's is used. The tests hold it to
    scikit-learn's.
    """
    same_weight, different_weight = 1 / same.sum(), 1 / (len(same) - same.sum())
    slope = offset = 0.0
    for _ in range(_MOST_STEPS):
        slope_gradient = offset_gradient = 0.0
        slope_curvature = mixed_curvature = offset_curvature = 0.0
        for index in range(len(scores)):
            score = scores[index]
            weight = same_weight if same[index] else different_weight
            label = 1 - doubt if same[index] else doubt
            probability = 1 / (1 + np.exp(-slope * score - offset))
            error = weight * (probability - label)
            variance = weight * probability * (1 - probability)
            slope_gradient = slope_gradient + error * score
            offset_gradient = offset_gradient + error
            slope_curvature = slope_curvature + variance * score * score
            mixed_curvature = mixed_curvature + variance * score
            offset_curvature = offset_curvature + variance
        determinant = slope_curvature * offset_curvature - mixed_curvature * mixed_curvature
        slope_step = offset_curvature * slope_gradient - mixed_curvature * offset_gradient
        offset_step = slope_curvature * offset_gradient - mixed_curvature * slope_gradient
        slope_step, offset_step = slope_step / determinant, offset_step / determinant
        length = abs(slope_step) + abs(offset_step)
        damping = min(1.0, _LONGEST_STEP / length)
        slope, offset = slope - damping * slope_step, offset - damping * offset_step
        if length < _CONVERGED_BELOW:
            break
    return slope, offset
