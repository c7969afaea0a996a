"""Error rates and costs. Likelihood ratios are log10 throughout."""

from statistics import NormalDist

import numpy as np

from forensic_gui.base.arrays import Floats, Indices
from forensic_gui.dsp.kernel import kernel
from forensic_gui.inference.trials import Estimate, Trials

LN_10 = float(np.log(10))


def costs(log_lrs: Floats, same: np.ndarray) -> Floats:
    """In bits: log2(1 + 1/LR) for a same-speaker trial, and log2(1 + LR) for another."""
    return np.asarray(np.logaddexp(0, np.where(same, -LN_10, LN_10) * log_lrs) / np.log(2))


def cllr(trials: Trials) -> Estimate:
    """The cost of the trials' likelihood ratios, in bits (Brümmer and du Preez, 2006)."""
    return Estimate.of(np.mean(trials.means(costs(trials.scores, trials.same)), axis=0))


def misleading(trials: Trials) -> tuple[Estimate, Estimate]:
    """The shares of same-speaker LRs below 1, and of different-speaker LRs above 1."""
    wrong = np.where(trials.same, trials.scores < 0, trials.scores > 0)
    same, different = trials.means(wrong.astype(float))
    return Estimate.of(same).as_rate(trials.counts[0]), Estimate.of(different).as_rate(
        trials.counts[1]
    )


def discrimination(trials: Trials) -> tuple[Estimate, Estimate]:
    """The pooled equal error rate, and the Cllr that the best monotonic calibration would give."""
    rates, least = _discrimination(*_binned(trials), trials.questioned, trials.known, trials.draws)
    return Estimate.of(rates).as_rate(2 * trials.counts[0]), Estimate.of(least)


def mean_speaker_eer(trials: Trials) -> Estimate:
    """The 1998 paper's measure: an equal error rate for each known speaker, averaged."""
    rates = np.full(trials.draws.shape[1], np.nan)
    for speaker in np.unique(trials.known):
        chosen = trials.known == speaker
        part = Trials(trials.scores[chosen], trials.questioned[chosen], trials.known[chosen])
        everyone = trials.draws[:1]
        rates[speaker] = _discrimination(*_binned(part), part.questioned, part.known, everyone)[0][
            0
        ]
    draws = trials.draws[:, np.isfinite(rates)]
    with np.errstate(invalid="ignore"):
        means = draws @ rates[np.isfinite(rates)] / draws.sum(axis=1)
    return Estimate.of(means).as_rate(2 * trials.counts[0])


def detection_errors(trials: Trials) -> tuple[Floats, Floats]:
    """The corners of the DET curve: the shares of false alarms and of misses."""
    bins, size = _binned(trials)
    below = [
        np.cumsum(np.bincount(bins[side], minlength=size)) for side in (~trials.same, trials.same)
    ]
    return 1 - below[0] / below[0][-1], below[1] / below[1][-1]


def deviate(shares: Floats) -> Floats:
    """The scale of a DET plot."""
    return np.array([NormalDist().inv_cdf(share) for share in np.clip(shares, 1e-9, 1 - 1e-9)])


def cross_entropy(trials: Trials, prior_log_odds: Floats) -> Floats:
    """The empirical cross-entropy at each prior."""
    entropies = []
    for odds in prior_log_odds:
        cost, prior = costs(trials.scores + odds, trials.same), 1 / (1 + 10.0**-odds)
        entropies.append(prior * cost[trials.same].mean() + (1 - prior) * cost[~trials.same].mean())
    return np.array(entropies)


def _binned(trials: Trials) -> tuple[Indices, int]:
    """Scores between two neighbouring same-speaker scores count alike, and share a bin."""
    marks = np.unique(trials.scores[trials.same])
    bins = np.searchsorted(marks, trials.scores, "left") + np.searchsorted(
        marks, trials.scores, "right"
    )
    return bins, 2 * len(marks) + 1


@kernel
def _discrimination(
    bins: Indices, size: int, questioned: Indices, known: Indices, draws: Floats
) -> tuple[Floats, Floats]:
    rates, least = np.full(len(draws), np.nan), np.full(len(draws), np.nan)
    for number in range(len(draws)):
        drawn, same, different = draws[number], np.zeros(size), np.zeros(size)
        for trial in range(len(bins)):
            if questioned[trial] == known[trial]:
                same[bins[trial]] += drawn[known[trial]]
            else:
                different[bins[trial]] += drawn[known[trial]] * drawn[questioned[trial]]
        if same.sum() and different.sum():
            same, different = same / same.sum(), different / different.sum()
            rates[number], least[number] = _crossing(same, different), _pooled_cost(same, different)
    return rates, least


@kernel
def _crossing(same: Floats, different: Floats) -> float:
    """Where the rising share of misses meets the falling share of false alarms."""
    misses, alarms = 0.0, 1.0
    for index in range(len(same)):
        step = same[index] + different[index]
        if step and misses + step >= alarms:
            return float(misses + same[index] * (alarms - misses) / step)
        misses, alarms = misses + same[index], alarms - different[index]
    return misses


@kernel
def _pooled_cost(same: Floats, different: Floats) -> float:
    """Pool adjacent violators, in place, and take the Cllr of the pools' own ratios."""
    pools = 0
    for index in range(len(same)):
        a, b = same[index], different[index]
        while pools and same[pools - 1] * b >= a * different[pools - 1]:
            pools -= 1
            a, b = a + same[pools], b + different[pools]
        if a + b:
            same[pools], different[pools] = a, b
            pools += 1
    cost = 0.0
    for index in range(pools):
        a, b = same[index], different[index]
        if a and b:
            cost += a * np.log2(1 + b / a) + b * np.log2(1 + a / b)
    return cost / 2
