"""Making a population the case's, once it is shown to be able to give likelihood ratios."""

import os
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from forensic_gui.base.errors import Refusal
from forensic_gui.base.progress import Progress, part, unreported
from forensic_gui.case.contents import Contents
from forensic_gui.case.population import SEXES, Controls, Population
from forensic_gui.engine.locations import remember, remembered
from forensic_gui.engine.session import Session
from forensic_gui.engine.speech_store import SpeechStore
from forensic_gui.features.likelihood.estimator import LrEstimator
from forensic_gui.features.likelihood.standing import held_by
from forensic_gui.features.populations.choosing import PopulationRequest, choose_population
from forensic_gui.features.populations.edits import set_population
from forensic_gui.features.populations.population_speech import population_speech
from forensic_gui.features.scoring.scorer import Scorer
from forensic_gui.methods.registry import METHODS


class _CorpusChoices(NamedTuple):
    """How a population was chosen, which a case does not store. A path may be in any encoding."""

    folder: bytes
    questioned: bytes
    entry: str
    sex: str
    language: str
    condition: str


class _ControlFolders(NamedTuple):
    """Where its controls were."""

    known: bytes
    questioned: bytes


def _spelled(path: Path | None) -> bytes:
    return bytes(path.absolute()) if path else b""


def _path(spelled: bytes) -> Path | None:
    return Path(os.fsdecode(spelled)) if spelled else None


def _controls_topic(controls: Controls) -> str:
    """Another case may use the same population with other controls."""
    return f"controls{controls.digest[:16]}"


def fitting_population(
    speech_store: SpeechStore,
    contents: Contents,
    request: PopulationRequest,
    method: str,
    progress: Progress = unreported,
) -> Population:
    """Refuses one that can give no LR, unless the method needs its speakers anyway."""
    analysis, method = contents.analysis.using(method)
    present = contents.population
    population = choose_population(speech_store, request, method, part(progress, 0, 0.1), present)
    if present and request.keep_recordings:
        if _has_new_controls(request) and not speech_store.external.locate(population):
            raise Refusal(
                "Controls are scored against the population's audio, which is not where it was on "
                "this machine. Choose the population again."
            )
        return population
    if problem := held_by(population, contents.recordings):
        raise Refusal(problem)
    if not METHODS[method].referenced:
        scorer = Scorer(analysis, population_speech(speech_store, population))
        estimator = LrEstimator(scorer, population, analysis.settings, part(progress, 0.1, 1))
        estimator.require_enough_speakers()
    return population


def _has_new_controls(request: PopulationRequest) -> bool:
    return not request.keep_controls and bool(request.controls or request.controls_questioned)


def located_population(
    session: Session, request: PopulationRequest, method: str, progress: Progress = unreported
) -> Population:
    """One that fits the case, with the place of its audio remembered on this machine."""
    external, present = session.speech_store.external, session.contents.population
    if present and request.keep_controls:
        external.recall(present)  # the controls may be about to serve another population
    population = fitting_population(
        session.speech_store, session.contents, request, method, progress
    )
    external.remember(population)
    if not request.keep_recordings:
        folders = _spelled(request.folder), _spelled(request.questioned)
        filters = request.sex, request.language, request.condition
        remember(population, "choices", _CorpusChoices(*folders, request.entry, *filters))
    if population.controls and (request.controls or request.controls_questioned):
        places = _ControlFolders(_spelled(request.controls), _spelled(request.controls_questioned))
        remember(population, _controls_topic(population.controls), places)
    return population


def present_request(population: Population) -> PopulationRequest:
    """The request that leaves a case's population as it is. It reads nothing from the disk."""
    choices = population.selection.split(", ")
    given = [
        sex for sex, people in SEXES.items() if [sex] == population.sexes and people in choices
    ]
    return PopulationRequest(
        sex=given[0] if given else "",
        same=population.same,
        different=population.different,
        scale=population.scale,
        source=population.source,
        consent=population.consent,
        fit=population.fit,
        separate_sessions=population.sessions_source == "examiner",
        questioned_origin=population.questioned_origin if population.questioned else None,
        questioned_note=population.questioned_note,
        same_conditions=bool(population.controls and population.controls.same_conditions),
        keep_recordings=True,
        keep_controls=population.controls is not None,
    )


def last_request(population: Population) -> PopulationRequest:
    """As `present_request`, with the folders and filters that this machine remembers for it."""
    request = present_request(population)
    if choices := remembered(population, "choices", _CorpusChoices):
        request = replace(
            request,
            folder=_path(choices.folder),
            questioned=_path(choices.questioned),
            entry=choices.entry,
            without_questioned=bool(choices.entry) and not population.questioned,
            sex=choices.sex or request.sex,
            language=choices.language,
            condition=choices.condition,
        )
    controls = population.controls
    if controls and (places := remembered(population, _controls_topic(controls), _ControlFolders)):
        request = replace(
            request, controls=_path(places.known), controls_questioned=_path(places.questioned)
        )
    return request


def adopt_population(
    session: Session, request: PopulationRequest, method: str, progress: Progress = unreported
) -> Population:
    """Log it with its propositions and method. No likelihood ratio exists before that."""
    session.store.require_writable()
    population = located_population(session, request, method, progress)
    session.store.apply(set_population(population))
    return population
