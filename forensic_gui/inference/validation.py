"""What cross-fitted trials say about a method's likelihood ratios."""

from dataclasses import dataclass

import numpy as np

from forensic_gui.base.arrays import Floats
from forensic_gui.base.stored import stored
from forensic_gui.inference import bounds, metrics
from forensic_gui.inference.calibration import Calibration, calibrate
from forensic_gui.inference.crossfit import TrialKey
from forensic_gui.inference.trials import Estimate, Trials

UPPER_LIMIT = (
    "Intervals are 95%, from resampling speakers. Resampling cannot show a kind of speaker that "
    "the population lacks, so Cllr's upper limit also allows for one more speaker, all of whose "
    "same-speaker LRs mislead."
)
_UNSEEN_COST_BITS = 8


@stored(
    "speakers", "paired_speakers", "same_trials", "different_trials", "cllr", "cllr_bounded",
    "cllr_min", "eer", "misleading_same", "misleading_different", "calibration", "elub", "bounds",
)  # fmt: skip
@dataclass(frozen=True)
class Performance:
    speakers: int
    paired_speakers: int
    """Those with same-speaker trials."""
    same_trials: int
    different_trials: int
    cllr: Estimate
    cllr_bounded: Estimate
    cllr_min: Estimate
    eer: Estimate
    misleading_same: Estimate
    misleading_different: Estimate
    calibration: Calibration
    """Fitted on all the cross-fitted scores, for a voice from outside the population."""
    elub: tuple[float, float]
    bounds: tuple[float, float]

    @property
    def passed(self) -> bool:
        return self.cllr.high < 1


def assess(crossed: Floats, trial_key: TrialKey) -> Performance:
    """From what `cross_fit` gave."""
    scores, raw, bounded = map(trial_key.trials, crossed)
    eer, least = metrics.discrimination(raw)
    return Performance(
        len(np.unique([raw.questioned, raw.known])),
        raw.paired_speakers,
        *raw.counts,
        _cllr(raw),
        _cllr(bounded),
        least,
        eer,
        *metrics.misleading(raw),
        calibrate(scores),
        bounds.elub(raw),
        bounds.supported(raw),
    )


def _cllr(trials: Trials) -> Estimate:
    """By `UPPER_LIMIT`."""
    found = metrics.cllr(trials)
    return found._replace(high=found.high + _UNSEEN_COST_BITS / 2 / (trials.paired_speakers + 1))
