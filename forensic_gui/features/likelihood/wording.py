"""A likelihood ratio and its validation, in words and as JSON."""

import math
from typing import Any

from forensic_gui.base.stored import to_stored
from forensic_gui.base.words import count
from forensic_gui.features.likelihood.results import (
    LikelihoodRatio,
    TrialDesign,
    TrialSide,
    Validation,
)
from forensic_gui.methods.registry import METHODS
from forensic_gui.options.condition import Condition
from forensic_gui.options.scale import VerbalScale

MEANING = (
    "A likelihood ratio (LR) says how much more probable the findings are under one proposition "
    "than under the other. It is not the probability that either is true."
)

_ESTIMATES = ("cllr", "cllr_bounded", "cllr_min", "eer", "misleading_same", "misleading_different")


def rounded(log10_lr: float) -> int:
    """The ratio in whichever direction, to one significant figure, rounded towards 1."""
    ratio = 10 ** abs(log10_lr) * (1 + 1e-9)
    power = 10 ** math.floor(math.log10(ratio))
    return int(ratio // power * power)


def ratio_text(log10_lr: float) -> str:
    number = rounded(log10_lr)
    return f"1/{number:,}" if log10_lr < 0 and number > 1 else f"{number:,}"


def short(lr: LikelihoodRatio | None) -> str:
    """For a table."""
    if lr is None or lr.log10_lr is None:
        return "none"
    limit = ("at least " if lr.log10_lr > 0 else "at most ") * _at_bound(lr)
    return f"{limit}{ratio_text(lr.log10_lr)}" + " (indicative)" * bool(lr.indicative)


def _at_bound(lr: LikelihoodRatio) -> bool:
    return lr.bounded and rounded(lr.log10_lr or 0) > 1


def sentence(lr: LikelihoodRatio, name: str, scale: VerbalScale) -> str:
    if lr.log10_lr is None:
        return f"No likelihood ratio is given for {name}. {lr.problem}"
    number, same = rounded(lr.log10_lr), lr.log10_lr > 0
    first, second = [name, "someone else from the population"][:: 1 if same else -1]
    ways = f"{first} is the speaker", f"{second} is"
    about = "at least" if _at_bound(lr) else "about"
    text = (
        f"The findings are {about} {number:,} times as probable if {ways[0]} as if {ways[1]}."
        if number > 1
        else f"The findings are about as probable if {ways[0]} as if {ways[1]}."
    )
    if lr.indicative:
        return f"Indicative only: t{text[1:]}"
    if (word := scale.word(number)) is None or number == 1:
        return f"{text} They support neither proposition."
    return (
        f"{text} That is {word} support for the {'same' if same else 'different'}-speaker "
        "proposition."
    )


def cautions(lr: LikelihoodRatio) -> list[str]:
    own = lr.validation.flags if lr.validation else ()
    return [*lr.indicative, *lr.flags, *own]


def _side_text(side: TrialSide, as_they_are: str) -> str:
    how = as_they_are if side.simulated == Condition() else f"simulated ({side.simulated})"
    return f"about {side.length_s:.0f} s of net speech, {how}"


def design_facts(design: TrialDesign) -> list[tuple[str, str]]:
    own = (
        "real recordings in that condition"
        if design.has_questioned_set
        else "the known recordings as they are"
    )
    return [
        ("Method", METHODS[design.method].title),
        ("Questioned side", _side_text(design.questioned, own)),
        (
            "Known side",
            f"{count(design.sessions, 'session')} of {_side_text(design.known, 'as recorded')}",
        ),
    ]


def validation_facts(validation: Validation) -> list[tuple[str, str]]:
    found = validation.performance
    slope, offset = found.calibration.slope, found.calibration.offset
    line = f"{slope:.4g} × adapted score {'−' if offset < 0 else '+'} {abs(offset):.4g}"
    return [
        ("Cllr", f"{found.cllr.text()}; {'passed' if found.passed else 'failed'}"),
        ("EER", found.eer.text(".1%")),
        ("Misleading, same", found.misleading_same.text(".1%")),
        ("Misleading, different", found.misleading_different.text(".1%")),
        ("Speakers", f"{found.speakers}, of whom {found.paired_speakers} have separate sessions"),
        (
            "Trials",
            f"{found.same_trials:,} same-speaker, {found.different_trials:,} different-speaker",
        ),
        *design_facts(validation.design),
        ("Cllr, bounded", found.cllr_bounded.text()),
        ("Cllr-min", found.cllr_min.text()),
        ("Bounds", " to ".join(map(ratio_text, found.bounds))),
        ("Calibration", f"log10 LR = {line}"),
    ]


def validation_json(validation: Validation) -> dict[str, Any]:
    """An estimate is a number, with its interval under a name of its own."""
    described: dict[str, Any] = to_stored(validation.design)
    for name, value in to_stored(validation.performance).items():
        if name in _ESTIMATES:
            described |= {name: value[0], f"{name}_interval": value[1:]}
        else:
            described[name] = value
    return described | {"passed": validation.performance.passed, "flags": validation.flags}


def lr_json(lr: LikelihoodRatio, name: str, scale: VerbalScale) -> dict[str, Any]:
    log10_lr = lr.log10_lr
    word = scale.word(rounded(log10_lr)) if log10_lr and not lr.indicative else None
    return {
        "log10_lr": log10_lr,
        "log10_lr_raw": lr.log10_lr_raw,
        "lr": None if log10_lr is None else rounded(log10_lr) ** math.copysign(1, log10_lr),
        "lr_bounded": lr.bounded,
        "lr_indicative": bool(lr.indicative),
        "lr_verbal": word,
        "lr_sentence": sentence(lr, name, scale),
        "lr_problem": lr.problem,
        "lr_cautions": cautions(lr),
        "lr_score": lr.score,
        "validation": lr.validation and validation_json(lr.validation),
    }
