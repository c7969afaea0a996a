"""How large and how small a likelihood ratio the trials can support. All are log10."""

import math

import numpy as np

from forensic_gui.inference.trials import Trials

_STEP = 0.01

RULE = (
    "An LR is kept within the empirical lower and upper bounds (ELUB). Those take trials as "
    "independent, which trials among the same people are not. So it is also kept below one more "
    "than the number of pairs of speakers, and above one over one more than the number of "
    "speakers who have two recording sessions."
)


def elub(trials: Trials) -> tuple[float, float]:
    """Vergeer and others (2016): the thresholds at which the LRs are better than none at all, even
    with one more misleading trial of each kind."""
    same, different = np.sort(trials.scores[trials.same]), np.sort(trials.scores[~trials.same])
    lowest = max(trials.scores.min(), -math.log10(len(same) + 1))
    highest = min(trials.scores.max(), math.log10(len(different) + 1))
    marks = np.arange(min(0, int(lowest // _STEP)), max(0, int(highest // _STEP) + 1) + 1) * _STEP
    misses = (np.searchsorted(same, marks, "right") + 1) / (len(same) + 1)
    alarms = 1 - np.searchsorted(different, marks, "right") / (len(different) + 1)
    worse = misses + 10**marks * alarms > np.minimum(10**marks, 1)
    lower = np.max(marks[worse & (marks <= 0)] + _STEP, initial=marks[0])
    upper = np.min(marks[worse & (marks >= 0)] - _STEP, initial=marks[-1])
    return min(float(lower), 0.0), max(float(upper), 0.0)


def supported(trials: Trials) -> tuple[float, float]:
    """By `RULE`."""
    met = np.zeros((1 + max(trials.questioned.max(), trials.known.max()),) * 2, bool)
    met[trials.questioned, trials.known] = True
    pairs = int(np.triu(met | met.T, 1).sum())
    lower, upper = elub(trials)
    return max(lower, -math.log10(trials.paired_speakers + 1)), min(upper, math.log10(pairs + 1))
