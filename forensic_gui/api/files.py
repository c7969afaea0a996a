"""Functions on files that belong to no case. Each gives what its command's `--json` prints."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Unpack

from forensic_gui.api.arguments import File, names_of, settings_of
from forensic_gui.api.populations import OPTIONS, PopulationOptions, request_of
from forensic_gui.api.reading import ReadingOptions, choices_of, take_choices
from forensic_gui.base.arrays import Samples
from forensic_gui.base.errors import Refusal
from forensic_gui.case.contents import Analysis
from forensic_gui.engine.files import add_people, opened, read_channel
from forensic_gui.engine.session import Session
from forensic_gui.features.comparison.files import rank_files
from forensic_gui.features.comparison.result_json import comparison_json
from forensic_gui.features.diarization import separating
from forensic_gui.features.diarization.separating import DiarizationRequest
from forensic_gui.features.diarization.views import diarization_json
from forensic_gui.features.likelihood import standalone
from forensic_gui.features.phonetics.profiles import profiles
from forensic_gui.features.phonetics.views import profiles_json
from forensic_gui.features.quality.file_info import examine_file, file_json
from forensic_gui.methods.registry import AUTO


def read_audio(file: File, **reading: Unpack[ReadingOptions]) -> tuple[Samples, int]:
    """One channel of any file that the product opens, and its rate in Hz. Channels count from 1."""
    samples, rate_hz = read_channel(os.fspath(file), choices_of(reading))
    return samples.copy(), rate_hz  # the cache's own array is read-only


def info(file: File, **reading: Unpack[ReadingOptions]) -> dict[str, Any]:
    """A file's hash, format and quality."""
    return file_json(examine_file(os.fspath(file), choices_of(reading)))


def rank(
    questioned: File,
    suspects: Sequence[File],
    *,
    method: str = AUTO,
    population: File | None = None,
    all_sounds: bool = False,
    **options: Any,
) -> dict[str, Any]:
    """Suspects (files or folders), closest first.

    `options` are settings, the population's, and how the files are read.
    """
    choices = take_choices(options)
    settings = {name: value for name, value in options.items() if name not in OPTIONS}
    names = names_of(suspects)
    analysis = Analysis(settings_of(all_sounds, settings)).ordered_by(method)
    request = request_of(population, {name: options[name] for name in options.keys() & OPTIONS})
    with Session.unsaved() as session:
        found = rank_files(session, os.fspath(questioned), names, analysis, choices, request)
    return comparison_json(found)


def diarize(
    file: File,
    *,
    speakers: int | None = None,
    built_in: bool = False,
    **reading: Unpack[ReadingOptions],
) -> dict[str, Any]:
    """A proposal of who speaks when, by the installed neural models unless `built_in`."""
    networks = separating.installed_networks(built_in=built_in)
    with opened(os.fspath(file), choices_of(reading)) as (session, recording):
        found = separating.separate(
            session.speech_store,
            session.contents,
            recording,
            networks,
            DiarizationRequest(speakers),
        )
    return diarization_json(found)


def phonetics(
    questioned: File, suspects: Sequence[File] = (), **reading: Unpack[ReadingOptions]
) -> dict[str, Any]:
    """Each voice's pitch and formants."""
    names = names_of(suspects, least=0)
    with Session.unsaved() as session:
        for rejection in add_people(session, os.fspath(questioned), names, choices_of(reading)):
            raise rejection.cause
        return profiles_json(*profiles(session.speech_store, session.contents))


def validate(
    population: File,
    *,
    method: str = AUTO,
    models: Sequence[File] = (),
    **options: Unpack[PopulationOptions],
) -> dict[str, Any]:
    """How good a method's likelihood ratios are on a population.

    `models` are speaker models to compare: files, or the names or hashes of installed ones.
    """
    if isinstance(models, str | os.PathLike):
        raise Refusal("Give the models as a list.")
    wanted = [model if isinstance(model, str) else Path(model) for model in models]
    if (request := request_of(population, options)) is None:
        raise Refusal("Give the population's folder.")
    return standalone.validate(request, [method], Analysis(), models=wanted).json()
