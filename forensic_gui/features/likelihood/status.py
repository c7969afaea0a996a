"""From one comparison's score to its likelihood ratio, and the status that says what it rests on.

| Status | When | Its value |
|---|---|---|
| tested | Enough controls measured the population's fit | Corrected for that |
| stated | The examiner said that the population fits | As calibrated, unless controls lower it |
| indicative | Neither, or any other doubt | With an allowance, or the controls' correction |
| withheld | The material is unfit, or the controls contradict the population | None |
"""

import math
from collections.abc import Sequence

import numpy as np

from forensic_gui.case.population import Population
from forensic_gui.features.likelihood.results import (
    ControlTest,
    LikelihoodRatio,
    Status,
    TrialDesign,
)
from forensic_gui.features.likelihood.validation import CrossValidation
from forensic_gui.inference.misfit import CORRECTABLE_RISE, corrected, with_allowance
from forensic_gui.methods.registry import METHODS

NEITHER_TESTED_NOR_STATED = (
    "Nothing shows that the population fits the case: no controls tested it, and the examiner has "
    "not stated that its language, accent, style and recording conditions are all the same."
)
SIMULATED = "The case's conditions were simulated, and a simulation cannot validate itself."
NOT_NEURAL = "It is not from a neural model, and background sound can fool the other methods."
SESSIONS_UNKNOWN = (
    "Neither the population's table nor the examiner says that a speaker's sessions are separate "
    "occasions. Cuts of one recording would make the validation look far too good."
)
TOO_ALIKE = (
    "The score is far above every same-speaker score of the validation. The two recordings may "
    "share audio, or come from one occasion."
)
QUESTIONED_SET_SIMULATED = (
    "The population's recordings in the questioned condition are a simulation."
)
QUESTIONED_SET_COPIED = (
    "The population's recordings in the questioned condition are re-encoded copies of its known "
    "ones. That is a simulation, which cannot validate itself."
)
LOWERED_BY_CONTROLS = (
    "The controls' correction took the LR from 1 or more to below 1, or more than halved one that "
    "was below 1 already. Controls say nothing of how the same speaker would score."
)
_WELL_FURTHER = math.log10(2)  # the step from 1 to the first word of the usual verbal scale


def doubts_from_answers(method: str, *, set_simulated: bool, sessions_vouched: bool) -> list[str]:
    """The doubts that follow from what the examiner chose and said, before any audio is read."""
    doubts = []
    if not METHODS[method].needs_model:
        doubts.append(NOT_NEURAL)
    if set_simulated:
        doubts.append(QUESTIONED_SET_SIMULATED)
    if not sessions_vouched:
        doubts.append(SESSIONS_UNKNOWN)
    return doubts


def population_doubts(population: Population, design: TrialDesign, copied: bool) -> list[str]:
    """What keeps every LR of one design from being more than indicative.

    `copied` is whether the population's questioned set has the audio of its known recordings.
    """
    set_simulated = bool(population.questioned) and population.questioned_origin == "simulated"
    doubts = doubts_from_answers(
        design.method,
        set_simulated=set_simulated,
        sessions_vouched=population.sessions_source != "nobody",
    )
    if design.simulated:
        doubts.append(SIMULATED)
    if copied and not set_simulated:
        doubts.append(QUESTIONED_SET_COPIED)
    return doubts


def with_doubt_on_fit(doubts: Sequence[str], *, tested: bool, stated: bool) -> list[str]:
    """These doubts, after the one that remains unless the fit was tested or stated."""
    return list(doubts) if tested or stated else [NEITHER_TESTED_NOR_STATED, *doubts]


def earned_status(doubts: Sequence[str], *, tested: bool) -> Status:
    """Any doubt overrides a test, and a test overrides a statement."""
    if doubts:
        return "indicative"
    return "tested" if tested else "stated"


def likelihood_ratio(
    score: float,
    validation: CrossValidation,
    stated: bool,
    doubts: Sequence[str],
    controls: ControlTest | None,
) -> LikelihoodRatio:
    """`stated` is whether the examiner said that the population fits in every way."""
    means, performance = validation.means, validation.performance
    rise = controls.rise if controls else None
    if rise is not None and rise > CORRECTABLE_RISE * means.gap:
        problem = (
            "The controls contradict the population beyond correction: other people in the case's "
            f"conditions score {rise / means.gap:.0%} of the way from its different speakers to "
            "its same speakers. Choose a population that is more like the case."
        )
        return LikelihoodRatio(problem, validation=validation.validation, controls=controls)

    def bounded(log10_lr: float) -> float:
        return float(np.clip(log10_lr, *performance.bounds))

    tested = controls is not None and controls.is_test
    doubts = with_doubt_on_fit(doubts, tested=tested, stated=stated)
    if score > validation.highest_score:
        doubts.append(TOO_ALIKE)

    calibrated = log10_lr = float(performance.calibration(np.array(score)))
    if doubts and not tested:
        log10_lr = with_allowance(calibrated, performance.calibration, means)
    if rise is not None:
        by_controls = corrected(score, rise, performance.calibration, means)
        if tested:
            log10_lr = by_controls
        elif log10_lr > 0:  # controls that cannot test the population may still warn of it
            log10_lr = min(log10_lr, max(by_controls, 0))
    if log10_lr < 0 and (
        calibrated >= 0 or bounded(log10_lr) < bounded(calibrated) - _WELL_FURTHER
    ):
        doubts.append(LOWERED_BY_CONTROLS)

    return LikelihoodRatio(
        status=earned_status(doubts, tested=tested),
        log10_lr=bounded(log10_lr),
        log10_lr_raw=log10_lr,
        log10_lr_calibrated=calibrated,
        score=score,
        indicative=tuple(dict.fromkeys(doubts)),
        validation=validation.validation,
        controls=controls,
    )
