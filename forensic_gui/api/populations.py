"""The keyword arguments that choose a reference population, and say what is known of its fit."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypedDict

from forensic_gui.api.arguments import File
from forensic_gui.base.errors import Refusal
from forensic_gui.case.population import ANSWERS, ASPECTS, SET_ORIGINS, SEXES, FitStatement
from forensic_gui.features.populations.choosing import PopulationRequest
from forensic_gui.options.scale import ENFSI, VerbalScale


class PopulationOptions(TypedDict, total=False):
    """Each is named after its option on the command line."""

    population_questioned: File | None
    without_questioned: bool
    questioned_set: str
    questioned_set_note: str
    sex: str
    population_language: str
    population_condition: str
    population_source: str
    population_consent: str
    controls: File | None
    controls_questioned: File | None
    same_conditions: bool
    population_matches: bool
    fit_language: str
    fit_accent: str
    fit_style: str
    fit_conditions: str
    separate_sessions: bool
    same: str
    different: str
    scale: str


OPTIONS = PopulationOptions.__annotations__
_CHOICES = {"questioned_set": tuple(SET_ORIGINS)} | {f"fit_{name}": ANSWERS for name in ASPECTS}


def request_of(population: File | None, options: Mapping[str, Any]) -> PopulationRequest | None:
    """The population that the arguments ask for, or None if they name none."""
    _require_valid(options)
    given = {name: value for name, value in options.items() if value}
    if not population:
        for name in given:
            raise Refusal(f"{name} needs a population.")
        return None
    answers = {name: given[f"fit_{name}"] for name in ASPECTS if f"fit_{name}" in given}

    def path(name: str) -> Path | None:
        return Path(given[name]) if name in given else None

    request = PopulationRequest(
        questioned=path("population_questioned"),
        without_questioned="without_questioned" in given,
        questioned_origin=given.get("questioned_set"),
        questioned_note=given.get("questioned_set_note", ""),
        sex=given.get("sex", "").upper(),
        language=given.get("population_language", ""),
        condition=given.get("population_condition", ""),
        source=given.get("population_source", ""),
        consent=given.get("population_consent", ""),
        controls=path("controls"),
        controls_questioned=path("controls_questioned"),
        same_conditions="same_conditions" in given,
        fit=FitStatement(**answers),
        separate_sessions="separate_sessions" in given,
        scale=VerbalScale.parse(given["scale"]) if "scale" in given else ENFSI,
        **{name: given[name] for name in ("same", "different") if name in given},
    ).of_corpus(Path(population) if not isinstance(population, str) else population)
    if "population_matches" not in given:
        return request
    if any(answer != "same" for answer in answers.values()):
        raise Refusal("population_matches says that all four are the same.")
    return request.matching()


def _require_valid(options: Mapping[str, Any]) -> None:
    """A statement is logged as the examiner's, so "no" must not pass for True."""
    for name, value in options.items():
        if name not in OPTIONS:
            raise Refusal(f"There is no option {name!r}. Choose from {', '.join(OPTIONS)}.")
        if value is None:
            continue
        if OPTIONS[name] is bool and not isinstance(value, bool):
            raise Refusal(f"{name} must be True or False, not {value!r}.")
        if OPTIONS[name] is str and not isinstance(value, str):
            raise Refusal(f"{name} must be a text, not {value!r}.")
        if name in _CHOICES and value not in _CHOICES[name]:
            raise Refusal(f"{name} must be one of {', '.join(_CHOICES[name])}, not {value!r}.")
        if name == "sex" and value.upper() not in ("", *SEXES):
            raise Refusal(f"sex must be F or M, not {value!r}.")
