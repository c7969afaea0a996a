"""How large and how small a likelihood ratio the trials can support. All are log10."""

import math

import numpy as np

from forensic_gui.inference.trials import Trials

_STEP = 0.01  # between the thresholds that are tried, as in the `lir` package
RULE = (
    "An LR is kept within the empirical lower and upper bounds (ELUB). Those take trials as "
    "independent, which trials among the same people are not. So it is also kept below one more "
    "than the number of pairs of speakers, and above one over one more than the number of "
    "speakers who have two recording sessions."
)


def elub(trials: Trials) -> tuple[float, float]:
    """The empirical lower and upper bounds of Vergeer and others (2016).

    Between them, deciding by the LRs is better than ignoring them at every threshold, even with one
    more misleading trial of each kind.
    """
    same, different = np.sort(trials.scores[trials.same]), np.sort(trials.scores[~trials.same])
    lowest = max(float(trials.scores.min()), -math.log10(len(same) + 1))
    highest = min(float(trials.scores.max()), math.log10(len(different) + 1))
    first, last = min(0, int(lowest // _STEP)), max(0, int(highest // _STEP) + 1)
    thresholds = np.arange(first, last + 1) * _STEP
    misses = (np.searchsorted(same, thresholds, "right") + 1) / (len(same) + 1)
    false_alarms = 1 - np.searchsorted(different, thresholds, "right") / (len(different) + 1)
    cost_with_lrs = misses + 10**thresholds * false_alarms
    cost_without = np.minimum(10**thresholds, 1)
    useless = cost_with_lrs > cost_without
    lower = np.max(thresholds[useless & (thresholds <= 0)] + _STEP, initial=thresholds[0])
    upper = np.min(thresholds[useless & (thresholds >= 0)] - _STEP, initial=thresholds[-1])
    return min(float(lower), 0.0), max(float(upper), 0.0)


def supported(trials: Trials) -> tuple[float, float]:
    """The ELUB bounds, narrowed to what the number of speakers behind the trials can support.

    Thousands of trials among a few dozen people are not thousands of independent observations.
    """
    speakers = 1 + max(trials.questioned.max(), trials.known.max())
    compared = np.zeros((speakers, speakers), bool)
    compared[trials.questioned, trials.known] = True
    pairs = int(np.triu(compared | compared.T, 1).sum())
    lower, upper = elub(trials)
    return max(lower, -math.log10(trials.paired_speakers + 1)), min(upper, math.log10(pairs + 1))
