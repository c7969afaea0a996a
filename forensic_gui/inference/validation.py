"""What cross-fitted trials say about a method's likelihood ratios."""

from dataclasses import dataclass

import numpy as np

from forensic_gui.base.arrays import Floats
from forensic_gui.base.stored import stored
from forensic_gui.inference import bounds, metrics
from forensic_gui.inference.calibration import Calibration, calibrate
from forensic_gui.inference.crossfit import SCORE, TrialKey
from forensic_gui.inference.misfit import ScoreMeans
from forensic_gui.inference.trials import Estimate, Trials

UPPER_LIMIT = (
    "Intervals are 95%, from resampling speakers. Resampling cannot show a kind of speaker that "
    "the population lacks, so Cllr's upper limit also allows for one more questioned speaker, who "
    "is missed in every same-speaker trial and falsely included in every other."
)
_UNSEEN_COST_BITS = 8  # that of an LR which misleads by 255, about the bound of twenty speakers


@stored(
    "speakers", "paired_speakers", "same_trials", "different_trials", "cllr", "cllr_bounded",
    "cllr_min", "eer", "misleading_same", "misleading_different", "calibration", "elub", "bounds",
    "means",
)  # fmt: skip
@dataclass(frozen=True)
class Performance:
    """How good the LRs of some cross-fitted trials are."""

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
    """Fitted on the cross-fitted scores of both sexes, for a voice from outside the population."""
    elub: tuple[float, float]
    bounds: tuple[float, float]
    means: ScoreMeans | None = None
    """Of the scores. Version 0.3 stored none."""

    @property
    def passed(self) -> bool:
        return self.cllr.high < 1


def assess(cross_fitted: Floats, key: TrialKey, counted: TrialKey | None = None) -> Performance:
    """The performance, in the trials of `counted`, of what `cross_fit` gave for those of `key`.

    So the calibration learns from every trial, and is judged and bounded by the case's sex alone.
    """
    scores, log_lrs, bounded = map((counted or key).trials, cross_fitted)
    limits = bounds.supported(log_lrs)
    if counted is not None:  # each fold's own bounds came from both sexes
        bounded = bounded.rescored(np.clip(bounded.scores, *limits))
    eer, least = metrics.discrimination(log_lrs)
    return Performance(
        log_lrs.speakers,
        log_lrs.paired_speakers,
        *log_lrs.counts,
        _cllr(log_lrs),
        _cllr(bounded),
        least,
        eer,
        *metrics.misleading(log_lrs),
        calibrate(key.trials(cross_fitted[SCORE])),
        bounds.elub(log_lrs),
        limits,
        ScoreMeans.of(scores),
    )


def _cllr(trials: Trials) -> Estimate:
    """Cllr, with an upper limit that allows for one more speaker on whom the method fails.

    That speaker would have an equal share of each kind of trial, and each kind is half of Cllr.
    """
    missed = _UNSEEN_COST_BITS / (trials.paired_speakers + 1)
    falsely_included = _UNSEEN_COST_BITS / (trials.speakers + 1)
    estimate = metrics.cllr(trials)
    return estimate._replace(high=estimate.high + (missed + falsely_included) / 2)
