"""A likelihood ratio and its validation, in words and as JSON."""

import math
from typing import Any

from forensic_gui.base.stored import to_stored
from forensic_gui.base.words import count
from forensic_gui.case.population import SEXES
from forensic_gui.features.likelihood.results import (
    LikelihoodRatio,
    Status,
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
STATUSES: dict[Status, str] = {
    "tested": "The population's fit was measured on other people in the case's conditions "
    "(controls), and the LR is corrected for any misfit. It does not mean that the "
    "population fits.",
    "stated": "The examiner stated that the population is like the case in language, accent, style "
    "and recording conditions. That was not tested.",
    "indicative": "Something is in doubt, so it gets no verbal scale. Unless controls corrected "
    "it, an LR above 1 is lowered to allow for a population that may not fit.",
    "withheld": "No LR is given, for the reason that is stated.",
}
"""What each status means."""
NEVER_TESTED = "never tested for fit"
_ESTIMATES = ("cllr", "cllr_bounded", "cllr_min", "eer", "misleading_same", "misleading_different")


def rounded(log10_lr: float) -> int:
    """The ratio in whichever direction, to one significant figure, rounded towards 1."""
    ratio = 10 ** abs(log10_lr) * (1 + 1e-9)
    power = 10 ** math.floor(math.log10(ratio))
    return int(ratio // power * power)


def ratio_text(log10_lr: float) -> str:
    """200, or 1/200."""
    number = rounded(log10_lr)
    return f"1/{number:,}" if log10_lr < 0 and number > 1 else f"{number:,}"


def value_text(lr: LikelihoodRatio) -> str:
    """Its number alone, marked if a bound has cut it short."""
    if lr.log10_lr is None:
        return "none"
    return ratio_text(lr.log10_lr) + (" (capped)" if _at_bound(lr) else "")


def status_text(lr: LikelihoodRatio) -> str:
    """Its status. One that version 0.3 stored has none."""
    return lr.reported_status or NEVER_TESTED


def short(lr: LikelihoodRatio | None) -> str:
    """Its number and status, for a table."""
    if lr is None:
        return "none"
    if lr.log10_lr is None:
        return "withheld"
    return f"{value_text(lr)}, {status_text(lr)}"


def title(lr: LikelihoodRatio, name: str, questioned: str = "") -> str:
    """Whose it is, its number and its status, as a headline. `questioned` is one among several."""
    pair = f"{name} against {questioned}" if questioned else name
    return f"{pair}: likelihood ratio {short(lr)}"


def _at_bound(lr: LikelihoodRatio) -> bool:
    return lr.bounded and rounded(lr.log10_lr or 0) > 1


def verbal_strength(lr: LikelihoodRatio, scale: VerbalScale) -> str | None:
    """The scale's word, which only a tested or a stated LR earns."""
    if lr.log10_lr is None or lr.status not in ("tested", "stated") or rounded(lr.log10_lr) == 1:
        return None
    return scale.word(rounded(lr.log10_lr))


def sentence(lr: LikelihoodRatio, name: str, scale: VerbalScale) -> str:
    """The LR of one suspect in full, with what it rests on."""
    if lr.log10_lr is None:
        return f"No likelihood ratio is given for {name}. {lr.problem}"
    number, favours_same = rounded(lr.log10_lr), lr.log10_lr > 0
    favoured, other = name, "someone else from the population"
    if not favours_same and number > 1:
        favoured, other = other, favoured
    times = "about" if number == 1 else f"about {number:,} times"
    findings = f"findings are {times} as probable if {favoured} is the speaker as if {other} is."
    if _at_bound(lr):
        findings += " That is the most that this population can support."
    if lr.status is None:
        return f"From an earlier version, and {NEVER_TESTED}: the {findings}"
    if lr.status == "indicative":
        return f"Indicative only: the {findings}{_why_lowered(lr)}"
    support = "They support neither proposition."
    if word := verbal_strength(lr, scale):
        proposition = "same-speaker" if favours_same else "different-speaker"
        support = f"It is {word} support for the {proposition} proposition."
    if lr.status == "stated":
        basis = "The examiner stated that the population fits the case, and that was not tested."
    else:
        basis = (
            "The population's fit was measured on other people (controls), whom the examiner gave "
            "as recorded in the case's conditions."
        )
    return f"The {findings} {support} {basis}{_why_lowered(lr)}"


def _why_lowered(lr: LikelihoodRatio) -> str:
    """A sentence to add, if the allowance or the controls moved its value."""
    if lr.validation is None or lr.log10_lr is None or lr.log10_lr_calibrated is None:
        return ""
    low, high = lr.validation.performance.bounds
    if ratio_text(min(max(lr.log10_lr_calibrated, low), high)) == ratio_text(lr.log10_lr):
        return ""
    misfit = "showed some misfit, and the LR has been lowered for that."
    if lr.controls_tested:
        return f" The controls {misfit}"
    if lr.status == "stated":
        return f" Controls, which did not amount to a test, {misfit}"
    return " The LR has been lowered to allow for a population that may not fit the case."


def lr_cautions(lr: LikelihoodRatio) -> list[str]:
    """Why it is only indicative, and all that is flagged of it, its controls and its validation."""
    texts = [*lr.indicative, *lr.flags]
    if lr.controls:
        texts += lr.controls.shortcomings
        texts += [
            f"The control {own.name} {own.note}. That control still counts, unless the examiner "
            "leaves it out."
            if own.used
            else f"The control {own.name} is {own.note}."
            for own in lr.controls.scores
            if own.note
        ]
    return [*texts, *(lr.validation.flags if lr.validation else ())]


def lr_facts(lr: LikelihoodRatio) -> list[tuple[str, str]]:
    """The steps from its score to its value, each with its title."""
    status = lr.reported_status
    facts = [("Status", f"{status.capitalize()}. {STATUSES[status]}" if status else NEVER_TESTED)]
    if lr.score is not None:
        facts.append(("Adapted score", f"{lr.score:.3f}"))
    if steps := steps_text(lr):
        facts.append(("log10 LR", steps))
    if rise := rise_text(lr):
        facts.append(("Controls", rise))
    return facts


def steps_text(lr: LikelihoodRatio) -> str:
    """Its log10 after each step that changed it, or nothing."""
    if lr.log10_lr_calibrated is None or lr.log10_lr_raw is None:
        return ""
    text = f"{lr.log10_lr_calibrated:.2f} as calibrated"
    if lr.log10_lr_raw != lr.log10_lr_calibrated:
        text += f", {lr.log10_lr_raw:.2f} {_step_for_misfit(lr)}"
    if lr.bounded:
        text += f", {lr.log10_lr:.2f} within the bounds"
    return text


def _step_for_misfit(lr: LikelihoodRatio) -> str:
    if lr.controls_tested or lr.status == "stated":
        return "by the controls"
    if lr.controls and lr.controls.rise:
        return "by the lower of the allowance and the controls"
    return "with the allowance"


def rise_text(lr: LikelihoodRatio) -> str:
    """What its controls measured, or nothing."""
    means = lr.validation.performance.means if lr.validation else None
    if not (lr.controls and means) or lr.controls.rise is None:
        return ""
    used = count(sum(own.used for own in lr.controls.scores), "control")
    return (
        f"By {used}, other people score {lr.controls.rise:.3f} higher in this case than in the "
        f"population: {lr.controls.rise / means.gap:.0%} of the way to its same-speaker scores"
    )


def controls_table(lr: LikelihoodRatio, name: str) -> list[list[str]]:
    """Each control's adapted scores, below the suspect's own and the population's means."""

    def shown(score: float | None) -> str:
        return "–" if score is None else f"{score:.3f}"

    table = [["Voice", "Against the questioned voice", "Against the suspect", "Note"]]
    if lr.controls is None:
        return table
    table.append([name, shown(lr.score), "", "the suspect"])
    table += [
        [own.name, shown(own.against_questioned), shown(own.against_suspect), own.note]
        for own in lr.controls.scores
    ]
    if lr.validation and (means := lr.validation.performance.means):
        for title, mean in (("different speakers", means.different), ("same speaker", means.same)):
            table.append(["The population", shown(mean), shown(mean), f"mean, {title}"])
    return table


def _side_text(side: TrialSide, as_they_are: str) -> str:
    how = as_they_are if side.simulated == Condition() else f"simulated ({side.simulated})"
    return f"about {side.length_s:.0f} s of net speech, {how}"


def design_facts(design: TrialDesign) -> list[tuple[str, str]]:
    """How the trials were made, each with its title."""
    questioned = "the known recordings as they are"
    if design.has_questioned_set:
        questioned = "its recordings in that condition"
    known = f"{count(design.sessions, 'session')} of {_side_text(design.known, 'as recorded')}"
    return [
        ("Method", METHODS[design.method].title),
        ("Questioned side", _side_text(design.questioned, questioned)),
        ("Known side", known),
    ]


def bounds_text(validation: Validation) -> str:
    """The least and the greatest LR that a validation can support."""
    return " to ".join(map(ratio_text, validation.performance.bounds))


def speakers_text(validation: Validation) -> str:
    """Such as “37 men”."""
    return f"{validation.performance.speakers:,} {SEXES.get(validation.design.sex, 'speakers')}"


def validation_facts(validation: Validation) -> list[tuple[str, str]]:
    """Its figures, each with its title."""
    performance = validation.performance
    slope, offset = performance.calibration.slope, performance.calibration.offset
    line = f"{slope:.4g} × adapted score {'−' if offset < 0 else '+'} {abs(offset):.4g}"
    same, different = performance.same_trials, performance.different_trials
    paired = f"of whom {performance.paired_speakers} have two sessions or more"
    return [
        ("Cllr", f"{performance.cllr.text()}; {'passed' if performance.passed else 'failed'}"),
        ("EER", performance.eer.text(".1%")),
        ("Misleading, same", performance.misleading_same.text(".1%")),
        ("Misleading, different", performance.misleading_different.text(".1%")),
        ("Speakers", f"{speakers_text(validation)}, {paired}"),
        ("Trials", f"{same:,} same-speaker, {different:,} different-speaker"),
        *design_facts(validation.design),
        ("Cllr, bounded", performance.cllr_bounded.text()),
        ("Cllr-min", performance.cllr_min.text()),
        ("Bounds", bounds_text(validation)),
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
    """The keys that an LR adds to its row of a ranking."""
    log10_lr = lr.log10_lr
    return {
        "log10_lr": log10_lr,
        "log10_lr_raw": lr.log10_lr_raw,
        "log10_lr_calibrated": lr.log10_lr_calibrated,
        "lr": None if log10_lr is None else rounded(log10_lr) ** math.copysign(1, log10_lr),
        "lr_status": lr.reported_status,
        "lr_bounded": lr.bounded,
        "lr_indicative": lr.status == "indicative",
        "lr_verbal": verbal_strength(lr, scale),
        "lr_sentence": sentence(lr, name, scale),
        "lr_problem": lr.problem,
        "lr_cautions": lr_cautions(lr),
        "lr_score": lr.score,
        "lr_controls": to_stored(lr.controls),
        "validation": lr.validation and validation_json(lr.validation),
    }
