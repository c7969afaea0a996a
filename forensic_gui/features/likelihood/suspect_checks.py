"""What the suspects' own recordings show: that the population does not fit, or a misfiled file.

Both checks compare known recordings with each other. A likeness is measured in standard deviations
above what the same recording gets against the population, which removes the effect of its length.
They only ever withhold an LR. No value depends on who else is a suspect.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from forensic_gui.base.arrays import Floats, Mask
from forensic_gui.base.errors import Unavailable
from forensic_gui.base.words import listed
from forensic_gui.engine.arrays import StoredArray
from forensic_gui.features.likelihood.case_side import CaseSide
from forensic_gui.features.likelihood.controls import LEAST_CONTROLS
from forensic_gui.features.likelihood.estimator import LrEstimator
from forensic_gui.features.likelihood.results import LikelihoodRatio, TrialDesign
from forensic_gui.features.quality.measures import measure
from forensic_gui.features.scoring.lineup import Person
from forensic_gui.methods.method import LEAST_SPEECH_S, Voice, cut, keys
from forensic_gui.methods.registry import METHODS
from forensic_gui.models.speaker import FULL_HZ

CONTRADICTED = "The case contradicts the population."

# Chosen on the test speech so that at most two fitting cases in a hundred are contradicted, with
# few suspects or many (docs/evidence.md).
_STANDARD_ERRORS = 2.2
_LEAST_EXCESS = 0.75
# In the test speech, 98% of one speaker's pairs of sessions lie above the first by the neural model
# in the full band, and 99.5% of other pairs below it. In a narrow band both are about 95% for the
# second, which also serves the weaker methods.
_ONE_VOICE_FROM = 3.0
_ONE_VOICE_FROM_IF_POOR = 1.5
# Where the population does not fit, two people can pass that. In accented speech it missed 12% of
# misfiled recordings, and with this it missed 2%. In read speech, it withheld no more
# true suspects.
_SHARE_OF_BEST = 0.5


class _Checked(NamedTuple):
    """What one check has against some LRs, and what it took from the population."""

    problem: str | None
    arrays: tuple[StoredArray, ...] = ()


def checked_ratios(
    estimator: LrEstimator,
    suspects: Sequence[Person],
    ratios: Sequence[LikelihoodRatio],
    questioned: Person | None = None,
) -> list[LikelihoodRatio]:
    """One questioned voice's LRs, less those that the suspects' recordings speak against.

    That voice itself, if it is given, helps to tell a misfiled recording of it.
    """
    rated = [n for n, ratio in enumerate(ratios) if ratio.log10_lr is not None]
    sides = {n: CaseSide.of(suspects[n]) for n in rated}
    checked = list(ratios)
    try:
        for n in rated:
            checked[n] = _after(
                _several_voices(estimator, sides[n], ratios[n], questioned), ratios[n]
            )
        single = [(sides[n], checked[n]) for n in rated if checked[n].log10_lr is not None]
        contradiction = _contradiction(estimator, single)
    except Unavailable as cause:
        return [replace(ratio, missing=(str(cause),)) for ratio in checked]
    for n in rated:
        favours_same = (checked[n].log10_lr or 0) > 0
        checked[n] = _after(
            contradiction if favours_same else contradiction._replace(problem=None), checked[n]
        )
    return checked


def _after(check: _Checked, ratio: LikelihoodRatio) -> LikelihoodRatio:
    ratio = replace(ratio, arrays=ratio.arrays + check.arrays)
    return ratio.withheld(check.problem) if check.problem else ratio


def _standardised(
    estimator: LrEstimator, design: TrialDesign, voices: Sequence[Voice]
) -> tuple[Floats, int, tuple[StoredArray, ...]]:
    """[voices, voices] of standardised likenesses, the speakers behind it, and the arrays used."""
    table = estimator.trial_table(replace(design, sessions=1))
    among, against_population, arrays = table.known_likeness(voices)
    own_sex = [group[0].sex == design.sex for group in table.columns]
    cohort = against_population[:, own_sex]
    speakers = {group[0].speaker for group in compress(table.columns, own_sex)}
    standardised = (among - cohort.mean(axis=1)[:, None]) / (cohort.std(axis=1)[:, None] + 1e-12)
    return standardised, len(speakers), (*table.arrays, *arrays)


def _several_voices(
    estimator: LrEstimator, side: CaseSide, ratio: LikelihoodRatio, questioned: Person | None
) -> _Checked:
    """A suspect's recordings are one voice if each is linked to the others by a likeness."""
    assert ratio.validation is not None
    design = ratio.validation.design
    from scipy.sparse.csgraph import connected_components

    parts = [p for p in side.person.parts if p[1].speech.net_speech_s() >= LEAST_SPEECH_S]
    if len(parts) < 2:
        return _Checked(None)
    voices = [cut([excerpt.speech], 0, design.known.longest_s) for _, excerpt in parts]
    likeness, _, arrays = _standardised(estimator, design, voices)
    full_band = np.array([measure(excerpt.speech).top_hz == FULL_HZ for _, excerpt in parts])
    good = np.outer(full_band, full_band) & METHODS[design.method].needs_model
    linked = np.where(
        good,
        (likeness + likeness.T) / 2 >= _ONE_VOICE_FROM,
        # Across bands, only the recording whose partner is like the population is fairly measured.
        np.fmax(likeness, likeness.T) >= _ONE_VOICE_FROM_IF_POOR,
    )
    if questioned and good.any():
        questioned_voice = cut(questioned.voice, 0, design.known.longest_s)
        with_questioned, _, _ = _standardised(estimator, design, [*voices, questioned_voice])
        linked &= ~(good & _parted_by_questioned(with_questioned))
    linked |= np.isnan(likeness)  # the method had too little speech to say
    voice_count, voice_of = connected_components(linked, directed=False)
    if voice_count == 1:
        return _Checked(None, arrays)
    smallest = voice_of == np.argmin(np.bincount(voice_of))
    odd, rest = ([r.name for r, _ in compress(parts, own)] for own in (smallest, ~smallest))
    return _Checked(
        f"The recordings of {side.name} do not seem to be one voice: {listed(odd)} "
        f"{'is' if len(odd) == 1 else 'are'} unlike {listed(rest)}. Listen, and move or remove "
        "whatever is misfiled.",
        arrays,
    )


def _parted_by_questioned(likeness: Floats) -> Mask:
    """The pairs of which one is like the questioned voice, and the other is like neither.

    The questioned voice is the last of `likeness`. Its likeness to the nearest recording shows what
    one voice scores in this case, so "like" is a share of that.
    """
    mutual = (likeness + likeness.T) / 2
    to_questioned = mutual[-1, :-1]
    like_from = _SHARE_OF_BEST * np.fmax.reduce(to_questioned)
    is_like = to_questioned >= like_from
    return np.asarray((is_like[:, None] != is_like) & (mutual[:-1, :-1] < like_from))


def _contradiction(
    estimator: LrEstimator, suspects: Sequence[tuple[CaseSide, LikelihoodRatio]]
) -> _Checked:
    """Whether the suspects, who are different people, are far more alike than the population's."""
    groups: dict[tuple[str, float], list[tuple[CaseSide, LikelihoodRatio]]] = defaultdict(list)
    for side, ratio in sorted(suspects, key=lambda own: (own[0].net_s, keys(own[0].person.voice))):
        assert ratio.validation is not None
        groups[ratio.validation.design.sex, side.measures.top_hz].append((side, ratio))
    arrays: tuple[StoredArray, ...] = ()
    for group in (groups[key] for key in sorted(groups) if len(groups[key]) > 1):
        _, middle = group[len(group) // 2]
        assert middle.validation is not None
        design = middle.validation.design
        voices = [side.pieces(design.known, 1)[0] for side, _ in group]
        likeness, speakers, used = _standardised(estimator, design, voices)
        arrays += used
        pairs = likeness[np.isfinite(likeness) & ~np.eye(len(voices), dtype=bool)]
        if not len(pairs):
            continue
        excess = pairs.mean() - _explained_by_controls(estimator, [own for _, own in group])
        # Each pair stands in the table twice, and the population's own mean is uncertain too.
        variance = 2 / len(pairs) + 1 / speakers
        if any(ratio.controls_tested for _, ratio in group):
            variance += 1 / LEAST_CONTROLS  # and so is what the controls explain
        if excess > max(_LEAST_EXCESS, _STANDARD_ERRORS * math.sqrt(variance)):
            names = listed(sorted(side.name for side, _ in group), 4)
            return _Checked(
                f"{CONTRADICTED} {names} are taken to be different people, "
                f"yet they are far more alike than its speakers are, by {pairs.mean():.1f} "
                "standard deviations. So an innocent person could score high too, and every LR "
                "above 1 is withheld. Add controls, or choose a population that is more like the "
                "case.",
                arrays,
            )
    return _Checked(None, arrays)


def _explained_by_controls(estimator: LrEstimator, ratios: Sequence[LikelihoodRatio]) -> float:
    """The rise that these LRs are corrected for, in the population's standard deviations."""
    rises = [0.0] * len(ratios)
    for n, ratio in enumerate(ratios):
        if ratio.validation and ratio.controls and ratio.controls.is_test:
            scores = estimator.cross_validation(ratio.validation.design).scores
            rises[n] = (ratio.controls.rise or 0) / float(scores.scores[~scores.same].std())
    return float(np.mean(rises))
