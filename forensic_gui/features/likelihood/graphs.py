"""A validation's five graphs."""

from collections.abc import Sequence

import numpy as np

from forensic_gui.base.arrays import Floats
from forensic_gui.features.likelihood.error_graphs import det_graph
from forensic_gui.features.likelihood.results import LikelihoodRatio
from forensic_gui.features.likelihood.validation import CrossValidation
from forensic_gui.inference import metrics
from forensic_gui.inference.trials import Trials
from forensic_gui.report import colours
from forensic_gui.report.graphs import AxisScale, Curve, Graph

DISTRIBUTIONS = "Score distributions"
TITLES = (
    "Tippett plot",
    "DET curve",
    DISTRIBUTIONS,
    "Cross-entropy",
    "Speakers (zoo plot)",
)
_SAME, _DIFFERENT = colours.SERIES[:2]
_KINDS = ((True, _SAME, "Same speaker"), (False, _DIFFERENT, "Different speakers"))


def validation_graphs(
    cross_validation: CrossValidation, cases: Sequence[LikelihoodRatio] = ()
) -> list[Graph]:
    """The graphs of a validation's trials, with the case's likelihood ratios marked."""
    ratios = cross_validation.ratios
    return [
        _tippett(ratios, cross_validation.validation.performance.bounds, cases),
        det_graph(TITLES[1], [("", _SAME, ratios)]),
        _distributions(cross_validation.scores, cases),
        _cross_entropy(ratios),
        _zoo(ratios),
    ]


def _upright(places: list[float], top: float, label: str = "") -> list[Curve]:
    label = label or ("This comparison" if len(places) == 1 else "These comparisons")
    x, y = np.repeat(places, 3), [0, top, np.nan] * len(places)
    return [Curve(x, y, colours.THRESHOLD, label)] if places else []


def _tippett(
    trials: Trials, bounds: tuple[float, float], cases: Sequence[LikelihoodRatio]
) -> Graph:
    """The share of same-speaker LRs up to each value, and of different-speaker LRs from it on.

    The trials are as calibrated. The case's LRs are as reported, so after any allowance or
    correction, and the graph says so where that moved one.
    """
    reported = [lr.log10_lr for lr in cases if lr.log10_lr is not None]
    title, case_label = "log10 LR", ""
    if any(lr.log10_lr_calibrated not in (None, lr.log10_lr_raw) for lr in cases):
        title = "log10 LR (the curves have no allowance or correction)"
        case_label = "This LR, as reported" if len(reported) == 1 else "These LRs, as reported"
    across = AxisScale.around(title, [*np.percentile(trials.scores, [0.5, 100]), -1, 1, *bounds])
    x, curves = np.linspace(*across.ends, 400), []
    for same, colour, label in _KINDS:
        own = np.sort(trials.scores[trials.same == same])
        below = 100 * np.searchsorted(own, x) / len(own)
        curves.append(Curve(x, below if same else 100 - below, colour, label))
    for end, label in zip(bounds, ("Bounds", ""), strict=True):
        curves.append(Curve([end, end], [0, 100], colours.NEUTRAL, label, "dashed"))
    return Graph(
        TITLES[0],
        across,
        AxisScale("Cumulative share (%)", (-2, 102)),
        curves + _upright(reported, 100, case_label),
    )


def _distributions(trials: Trials, cases: Sequence[LikelihoodRatio]) -> Graph:
    """The population's scores, with the case's as lines and its used controls' as dots."""
    case = [lr.score for lr in cases if lr.score is not None]
    against_questioned, against_suspect = _control_scores(cases)
    across = AxisScale.around(
        "Adapted score", np.concatenate([trials.scores, case, against_questioned, against_suspect])
    )
    edges, curves, top = np.linspace(*across.ends, 41), [], 0.0
    for same, colour, label in _KINDS:
        own = trials.scores[trials.same == same]
        shares = 100 * np.histogram(own, edges)[0] / len(own)
        curves.append(Curve(np.repeat(edges, 2)[1:-1], np.repeat(shares, 2), colour, label))
        top = max(top, 1.05 * shares.max())
    # Each kind of dot has a row of its own above the curves. Its height means nothing.
    row_height = 0.1 * top
    for scores, colour, label in (
        (against_suspect, colours.SERIES[2], "Controls v. suspect"),
        (against_questioned, colours.QUESTIONED, "Controls v. questioned"),
    ):
        if scores:
            curves.append(
                Curve(scores, [top + row_height / 2] * len(scores), colour, label, "dots")
            )
            top += row_height
    return Graph(
        TITLES[2], across, AxisScale("Share of trials (%)", (0, top)), curves + _upright(case, top)
    )


def _control_scores(cases: Sequence[LikelihoodRatio]) -> tuple[list[float], list[float]]:
    """The used controls' scores against the questioned voice, and against the suspect.

    Suspects share the former, so each is given once.
    """
    used = [own for lr in cases if lr.controls for own in lr.controls.scores if own.used]
    return (
        sorted({own.against_questioned for own in used if own.against_questioned is not None}),
        sorted({own.against_suspect for own in used if own.against_suspect is not None}),
    )


def _cross_entropy(trials: Trials) -> Graph:
    priors = np.linspace(-3, 3, 25)
    neutral = Trials(np.zeros(2), np.array([0, 0]), np.array([0, 1]))
    ours = metrics.cross_entropy(trials, priors)
    curves = [
        Curve(priors, ours, _SAME, "These LRs"),
        Curve(
            priors, metrics.cross_entropy(neutral, priors), colours.NEUTRAL, "LR always 1", "dashed"
        ),
    ]
    height = AxisScale("Cross-entropy (bits)", (0, 1.05 * max(1, float(ours.max()))))
    return Graph(TITLES[3], AxisScale("log10 prior odds", (-3, 3)), height, curves)


def _zoo(trials: Trials) -> Graph:
    """A dot for each speaker: at the left those who vary, at the top those easily confused."""
    paired = np.unique(trials.known[trials.same])

    def means(same: bool) -> Floats:
        own, size = trials.same == same, 1 + max(trials.questioned.max(), trials.known.max())
        speakers = np.concatenate([trials.questioned[own], trials.known[own]])
        totals = np.bincount(speakers, np.tile(trials.scores[own], 2), size)
        return np.asarray(totals / np.maximum(np.bincount(speakers, minlength=size), 1))[paired]

    x, y = means(True), means(False)
    return Graph(
        TITLES[4],
        AxisScale.around("Mean log10 LR against self", x),
        AxisScale.around("Against others", y),
        [Curve(x, y, _SAME, style="dots")],
    )
