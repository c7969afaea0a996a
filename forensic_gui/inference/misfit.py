"""What is done about a population that may not fit the case.

Two voices that share an accent, a device or a room that the population lacks look alike to it. So
the scores of different speakers rise, and the error goes against the suspect. The *gap* is the
distance between the population's mean same-speaker and mean different-speaker scores, and the
*rise* is how far different speakers in the case's conditions score above its own.
"""

from typing import NamedTuple

import numpy as np

from forensic_gui.inference.calibration import Calibration
from forensic_gui.inference.metrics import LN_10
from forensic_gui.inference.trials import Trials

# The rise was 0.2 to 0.35 of the gap on accented and spelled speech, and has been reported as 0.36
# to 0.46 on real calls and on free speech from mobile phones. The test speech therefore understates
# it, and this must not be lowered to suit that.
ALLOWED_RISE = 0.4
"""The greatest rise that is allowed for without controls, as a share of the gap."""
# Same-speaker scores moved by -0.1 to +0.35 of the gap in those corpora.
_FIXED_ABOVE_SAME = 0.35
# With a rise of a whole gap, other people score as the speaker himself should. The correction was
# measured up to 0.65.
CORRECTABLE_RISE = 0.8
"""The greatest rise that controls can correct, as a share of the gap."""


class ScoreMeans(NamedTuple):
    """The population's mean score in each kind of trial."""

    different: float
    same: float

    @classmethod
    def of(cls, trials: Trials) -> ScoreMeans:
        scores = trials.scores
        return cls(float(scores[~trials.same].mean()), float(scores[trials.same].mean()))

    @property
    def gap(self) -> float:
        return self.same - self.different


def with_allowance(log10_lr: float, calibration: Calibration, means: ScoreMeans) -> float:
    """An LR for an unknown rise: 1/LR is averaged over every rise from none to `ALLOWED_RISE`.

    It lowers an LR above 1, but never past 1, and leaves any other as it is.
    """
    # The greatest rise multiplies 1/LR by exp(x), so the mean factor is (exp(x) - 1) / x.
    x = calibration.slope * ALLOWED_RISE * means.gap * LN_10
    if log10_lr <= 0 or x <= 0:
        return log10_lr
    return max(log10_lr - float(np.log10(np.expm1(x) / x)), 0.0)


def measured_rise(
    among_controls: float, against_questioned: float, against_suspect: float, means: ScoreMeans
) -> float:
    """From the controls' mean scores: half among themselves, and half against the two voices.

    It is never negative, so controls cannot strengthen the evidence against a suspect.
    """
    against_the_case = (against_questioned + against_suspect) / 2
    return max((among_controls + against_the_case) / 2 - means.different, 0.0)


def corrected(score: float, rise: float, calibration: Calibration, means: ScoreMeans) -> float:
    """The log10 LR of a score, given a rise that controls measured.

    Controls do not show what became of same-speaker scores. Those may have risen as far, and then
    the rise is subtracted. Or they may hardly have moved, and then the scores are stretched about a
    fixed point above them. Of the two LRs this is the one nearer to 1, or 1 if they straddle it.
    """
    fixed = means.same + _FIXED_ABOVE_SAME * means.gap
    stretch = (fixed - means.different) / (fixed - means.different - rise)
    candidates = calibration(np.array([score - rise, fixed - (fixed - score) * stretch]))
    if candidates[0] * candidates[1] <= 0:
        return 0.0
    return float(min(candidates, key=abs))
