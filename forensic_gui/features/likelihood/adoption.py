"""Making a population the case's, once it is shown to be able to give likelihood ratios."""

import os
from pathlib import Path
from typing import NamedTuple

from forensic_gui.base.errors import Refusal
from forensic_gui.base.progress import Progress, part, unreported
from forensic_gui.case.contents import Contents
from forensic_gui.case.population import Population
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


class _Choices(NamedTuple):
    """The part of a request that a case does not store. A path may be in any encoding."""

    folders: tuple[bytes, bytes, bytes, bytes]
    filters: tuple[str, str, str]

    @classmethod
    def of(cls, request: PopulationRequest) -> "_Choices":
        def spelled(path: Path | None) -> bytes:
            return bytes(path.absolute()) if path else b""

        return cls(
            (
                spelled(request.folder),
                spelled(request.questioned),
                spelled(request.controls),
                spelled(request.controls_questioned),
            ),
            (request.sex, request.language, request.condition),
        )


def fitting_population(
    speech_store: SpeechStore,
    contents: Contents,
    request: PopulationRequest,
    method: str,
    progress: Progress = unreported,
) -> Population:
    """Refuses one that can give no LR, unless the method needs its speakers anyway."""
    analysis, method = contents.analysis.using(method)
    population = choose_population(speech_store, request, method, part(progress, 0, 0.1))
    if problem := held_by(population, contents.recordings):
        raise Refusal(problem)
    if not METHODS[method].referenced:
        scorer = Scorer(analysis, population_speech(speech_store, population))
        estimator = LrEstimator(scorer, population, analysis.settings, part(progress, 0.1, 1))
        estimator.require_enough_speakers()
    return population


def located_population(
    session: Session, request: PopulationRequest, method: str, progress: Progress = unreported
) -> Population:
    """One that fits the case, with the place of its audio remembered on this machine."""
    population = fitting_population(
        session.speech_store, session.contents, request, method, progress
    )
    session.speech_store.external.remember(population)
    remember(population, "choices", _Choices.of(request))
    return population


def last_request(population: Population) -> PopulationRequest | None:
    """The folders and filters with which this user chose it, and what the case says of it."""
    choices = remembered(population, "choices", _Choices)
    if choices is None:
        return None
    folder, questioned, controls, controls_questioned = (
        Path(os.fsdecode(name)) if name else None for name in choices.folders
    )
    own = population.controls
    return PopulationRequest(
        folder or Path(),
        questioned,
        *choices.filters,
        population.same,
        population.different,
        population.scale,
        population.source,
        population.consent,
        population.fit,
        population.sessions_source == "examiner",
        population.questioned_origin,
        population.questioned_note,
        controls if own else None,
        controls_questioned if own else None,
        bool(own and own.same_conditions),
    )


def adopt_population(
    session: Session, request: PopulationRequest, method: str, progress: Progress = unreported
) -> Population:
    """Log it with its propositions and method. No likelihood ratio exists before that."""
    session.store.require_writable()
    population = located_population(session, request, method, progress)
    session.store.apply(set_population(population))
    return population
