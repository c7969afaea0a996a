"""What a validation compares: methods, and the neural method with each of some speaker models."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from forensic_gui.base.errors import Refusal
from forensic_gui.case.contents import Analysis
from forensic_gui.methods.registry import AUTO, METHODS, NEURAL
from forensic_gui.models import catalogue, installation
from forensic_gui.models.installation import Model
from forensic_gui.models.pins import NamedModel
from forensic_gui.report import colours


@dataclass(frozen=True)
class System:
    """A method, with its speaker model if it needs one."""

    method: str
    title: str
    model: NamedModel | None = None
    model_file: Model | None = None

    def facts(self) -> list[tuple[str, str]]:
        """Rows that name the model, if there is one."""
        if self.model is None:
            return []
        return [
            ("Speaker model", self.model.label.name),
            ("Its source", self.model.label.source),
            ("Its SHA-256", self.model.sha256),
        ]

    def json(self) -> dict[str, Any]:
        return {"speaker_model": self.model.json() if self.model else None}


def systems_of(
    methods: Sequence[str], models: Sequence[str | Path], analysis: Analysis
) -> list[System]:
    """Each method once, and the neural one once for each model.

    A model is a file, or the name or hash of an installed one. To give any is to ask for the neural
    method. Without them, it takes the analysis's model or else the installed one.
    """
    files: dict[str, catalogue.Candidate] = {}
    for candidate in map(catalogue.candidate, models):
        files.setdefault(candidate.named.sha256, candidate)
    if files:
        analysis = analysis.with_model(next(iter(files.values())).named)
        methods = [*methods, NEURAL]
    names = []
    for method in methods or [AUTO]:
        analysis, name = analysis.using(method)
        names.append(name)
    systems = []
    for name in dict.fromkeys(names):
        if METHODS[name].needs_model:
            systems += _with_models(name, list(files.values()) or [_own_model(analysis)])
        else:
            systems.append(System(name, METHODS[name].title))
    if len(systems) > len(colours.SERIES):
        raise Refusal(f"At most {len(colours.SERIES)} methods and models can be compared at once.")
    return systems


def _own_model(analysis: Analysis) -> catalogue.Candidate:
    named = analysis.named_model
    assert named is not None
    return catalogue.Candidate(Model(installation.locate(named.sha256), named.sha256), named)


def _with_models(method: str, candidates: list[catalogue.Candidate]) -> list[System]:
    names = [named.label.name for _, named in candidates]
    systems = []
    for file, named in candidates:
        called = named.label.name if names.count(named.label.name) == 1 else named.title
        systems.append(System(method, f"{METHODS[method].title}, {called}", named, file))
    return systems
