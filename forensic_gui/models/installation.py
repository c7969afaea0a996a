"""Neural model files: which are installed. They are known by their hashes."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

import msgspec

from forensic_gui.base.errors import Refusal, Unavailable, naming
from forensic_gui.base.files import printable, replacing, sha256_of, state_of
from forensic_gui.base.places import data_folder
from forensic_gui.base.progress import Progress, unreported
from forensic_gui.base.stored import from_json, stored, to_json
from forensic_gui.models.kinds import kind_stamp
from forensic_gui.models.pins import (
    PINS,
    SEGMENTATION,
    SPEAKER,
    UNRECORDED,
    ModelLabel,
    NamedModel,
    pinned_label,
)

VARIABLE = "FORENSIC_GUI_MODEL"
NOT_GIVEN = "not given"
LONGEST_NAME, LONGEST_SOURCE = 100, 400
_LARGEST_BYTES = 1 << 30


class Model(NamedTuple):
    """A neural model's file."""

    path: Path
    sha256: str


@stored("role", "label")
@dataclass(frozen=True)
class _Note:
    """What is kept beside an installed file."""

    role: str
    label: ModelLabel


def _folder() -> Path:
    return data_folder() / "models"


@lru_cache(8)
def _hash(path: Path, *_state: int) -> str:
    return sha256_of(path)


def _hash_of(path: Path) -> str:
    return _hash(path, *state_of(path))


def _in_environment() -> tuple[str, Path] | None:
    if not (name := os.environ.get(VARIABLE)):
        return None
    with naming(f"{printable(name)}, which {VARIABLE} names"):
        return _hash_of(Path(name)), Path(name)


def installed(role: str) -> str | None:
    """The hash of the model that new work uses."""
    if role == SPEAKER and (given := _in_environment()):
        return given[0]
    return _chosen(role)


def _chosen(role: str) -> str | None:
    pointer = _folder() / role
    sha256 = pointer.read_text("ascii", "replace") if pointer.is_file() else ""
    return sha256 if sha256.isalnum() and (_folder() / sha256).is_file() else None


def current(role: str) -> NamedModel | None:
    """The model that new work uses, with its name."""
    sha256 = installed(role)
    return named(sha256) if sha256 else None


def _note(sha256: str) -> _Note | None:
    try:
        return from_json((_folder() / f"{sha256}.json").read_bytes(), _Note)
    except FileNotFoundError, msgspec.DecodeError, UnicodeError:  # the model works without it
        return None


def _known_label(sha256: str) -> ModelLabel | None:
    note = _note(sha256)
    return pinned_label(sha256) or (note.label if note else None)


def named(sha256: str) -> NamedModel:
    """A model with what this machine calls it."""
    if (given := _in_environment()) and given[0] == sha256:
        return NamedModel(sha256, label_for(*given))
    return NamedModel(sha256, _known_label(sha256) or UNRECORDED)


def label_for(sha256: str, file: Path, name: str = "", source: str = "") -> ModelLabel:
    """A pinned file has the pin's. What is not given stays as it was, or comes from the file."""
    usual = _known_label(sha256) or ModelLabel(printable(file.name)[:LONGEST_NAME], NOT_GIVEN)
    name, source = (" ".join(printable(text).split()) for text in (name, source))
    if len(name) > LONGEST_NAME or len(source) > LONGEST_SOURCE:
        raise Refusal(
            f"a model's name may have {LONGEST_NAME} characters, and its source {LONGEST_SOURCE}."
        )
    return pinned_label(sha256) or ModelLabel(name or usual.name, source or usual.source)


def kept() -> dict[str, str]:
    """The role of every model that was ever installed, by its hash."""
    roles = {}
    for path in _folder().glob("*"):
        if not re.fullmatch("[0-9a-f]{64}", sha256 := path.name):
            continue
        if note := _note(sha256):
            roles[sha256] = note.role
        elif sha256 in (PINS[SEGMENTATION].sha256, _chosen(SEGMENTATION)):
            roles[sha256] = SEGMENTATION
        else:
            roles[sha256] = SPEAKER
    return roles


def require_installed() -> str:
    """The SHA-256 of the installed speaker model. Refuses if there is none."""
    if (sha256 := installed(SPEAKER)) is None:
        raise Refusal(
            "The neural method needs a model. Get it with “forensic-gui model download”, or under "
            "Evidence, Neural models."
        )
    return sha256


def locate(sha256: str, elsewhere: Iterable[Path] = ()) -> Path:
    """Every model that was ever installed stays, since a case may need it."""
    if (given := _in_environment()) and given[0] == sha256:
        return given[1]
    present = [path for folder in (_folder(), *elsewhere) if (path := folder / sha256).is_file()]
    for path in present:
        with naming(path):
            if _hash_of(path) == sha256:
                return path
    raise Unavailable(
        f"The neural model with the SHA-256 {sha256} is "
        f"{'damaged' if present else 'not on this machine'}. "
        "Import it, or choose another."
    )


def check(role: str, path: Path, sha256: str) -> None:
    """Refuse a file that does not load as a model for this role."""
    resolve_name(f"{__package__}.{PINS[role].loader}")(path, sha256)


def hash_of_new_file(file: Path, progress: Progress = unreported) -> str:
    """The SHA-256 of a file that is offered as a model. Refuses one that is too large to load."""
    if file.stat().st_size > _LARGEST_BYTES:
        raise Refusal(f"it is larger than the limit of {_LARGEST_BYTES >> 20} MB for a model.")
    return sha256_of(file, progress)


def install(
    role: str,
    file: Path,
    progress: Progress = unreported,
    *,
    name: str = "",
    source: str = "",
    kind: str | None = None,
) -> str:
    """Copy a file in, once it is shown to work, and use it from now on. Gives the copy's hash.

    `kind` is for a speaker model whose file does not show it, and is then written into the copy.
    """
    with naming(printable(file.name)), tempfile.TemporaryDirectory(prefix="forensic-gui-") as spare:
        sha256, remark = hash_of_new_file(file, progress), ""
        if kind and role != SPEAKER:
            raise Refusal("only a speaker model has a kind.")
        if kind and resolve_name(f"{__package__}.speaker:needs_kind")(file, sha256, kind):
            remark = f"; imported as the kind {kind} from a file with the SHA-256 {sha256}"
            file = Path(shutil.copyfile(file, Path(spare) / file.name))
            with file.open("ab") as copy:
                copy.write(kind_stamp(kind))
            sha256 = sha256_of(file)
        label = label_for(sha256, file, name, source)
        label = ModelLabel(label.name, label.source.removesuffix(remark) + remark)
        check(role, file, sha256)
        _folder().mkdir(0o700, parents=True, exist_ok=True)
        with replacing(_folder() / sha256) as partial:
            shutil.copyfile(file, partial)
        with replacing(_folder() / f"{sha256}.json") as partial:
            partial.write_text(to_json(_Note(role, label)), "utf-8")
        _choose(role, sha256)
    return sha256


def use(sha256: str) -> None:
    """Use a speaker model that was installed before for new work, from now on."""
    if (given := _in_environment()) and given[0] != sha256:
        raise Refusal(f"{VARIABLE} names another speaker model. Unset it first.")
    check(SPEAKER, locate(sha256), sha256)
    if sha256 in kept():
        _choose(SPEAKER, sha256)


def _choose(role: str, sha256: str) -> None:
    with replacing(_folder() / role) as partial:
        partial.write_text(sha256, "ascii")
