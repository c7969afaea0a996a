"""Every speaker model on this machine, and finding one by its file, name or hash."""

from pathlib import Path
from typing import NamedTuple

from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.files import printable
from forensic_gui.base.words import folded, listed
from forensic_gui.models import installation
from forensic_gui.models.installation import Model
from forensic_gui.models.pins import PINS, SPEAKER, NamedModel

_SHORTEST_PREFIX = 6  # of a hash, so that a mistyped name is not taken for one


class Candidate(NamedTuple):
    """A speaker model to validate, which need not be installed."""

    file: Model
    named: NamedModel


def speaker_models() -> list[NamedModel]:
    """Those that were ever installed and the one that new work uses, by name."""
    hashes = {sha256 for sha256, role in installation.kept().items() if role == SPEAKER}
    if current := installation.installed(SPEAKER):
        hashes.add(current)
    models = map(installation.named, hashes)
    return sorted(models, key=lambda model: (folded(model.label.name), model.sha256))


def find(wanted: str) -> NamedModel:
    """The one speaker model with this name, or whose hash begins so."""
    models, text = speaker_models(), folded(wanted)
    matches = [
        model
        for model in models
        if folded(model.label.name) == text
        or (len(text) >= _SHORTEST_PREFIX and model.sha256.startswith(text))
    ]
    if len(matches) > 1:
        titles = listed([model.title for model in matches])
        raise Refusal(f"“{printable(wanted)}” could be {titles}. Give the start of its SHA-256.")
    if not matches:
        titles = listed([model.title for model in models], most=12) or "none"
        raise Refusal(
            f"No speaker model has the name or hash “{printable(wanted)}”. Installed: {titles}."
        )
    return matches[0]


def candidate(wanted: str | Path) -> Candidate:
    """A model's file, or an installed model by its name or hash. Nothing is installed by this."""
    if isinstance(wanted, str) and not _means_a_file(wanted):
        named = find(wanted)
        return Candidate(Model(installation.locate(named.sha256), named.sha256), named)
    path = Path(wanted)
    with naming(printable(path)):
        sha256 = installation.hash_of_new_file(path)
        installation.check(SPEAKER, path, sha256)
        return Candidate(
            Model(path, sha256), NamedModel(sha256, installation.label_for(sha256, path))
        )


def _means_a_file(text: str) -> bool:
    """A model that was given no name is called by its file, which may be gone."""
    if Path(text).is_file():
        return True
    names = {folded(model.label.name) for model in speaker_models()}
    return folded(text).endswith(".onnx") and folded(text) not in names


def state(role: str, model: NamedModel | None) -> str:
    """A sentence on the model that new work uses in this role."""
    if model:
        return f"Installed: {model}."
    pin = PINS[role]
    return (
        f"Not installed. The default is {pin.name} ({pin.licence}), {pin.size / 1e6:.0f} MB from "
        f"huggingface.co/{pin.repository}."
    )
