"""Neural model files: which are installed. They are known by their hashes."""

import os
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

from forensic_gui.base.errors import Refusal, Unavailable, naming
from forensic_gui.base.files import printable, replacing, sha256_of, state_of
from forensic_gui.base.places import data_folder
from forensic_gui.base.progress import Progress, unreported

VARIABLE = "FORENSIC_GUI_MODEL"
SPEAKER, SEGMENTATION = "speaker", "segmentation"
_LARGEST_BYTES = 1 << 30


class Model(NamedTuple):
    """A neural model's file."""

    path: Path
    sha256: str


@dataclass(frozen=True)
class Pin:
    """A published model file that the program knows, and where it comes from."""

    job: str
    title: str
    repository: str
    file: str
    revision: str
    size: int
    sha256: str
    loader: str
    """What refuses a file that cannot do this job, within this package."""

    def state(self, sha256: str | None) -> str:
        if sha256 is None:
            source = f"{self.size / 1e6:.0f} MB from huggingface.co/{self.repository}"
            return f"Not installed. The default is the {self.title}, {source}."
        return (
            f"Installed: {'the ' + self.title if sha256 == self.sha256 else 'a file'}, SHA-256 "
            f"{sha256}."
        )


PINS = {
    SPEAKER: Pin(
        "Comparing voices",
        "CAM++ speaker model (3D-Speaker, Apache-2.0)",
        "csukuangfj/speaker-embedding-models",
        "3dspeaker_speech_campplus_sv_zh_en_16k-common_advanced.onnx",
        "0743f301363dec56491a490f6d6cbc9d67f9a3bf",
        28_281_164,
        "aa3cfc16963a10586a9393f5035d6d6b57e98d358b347f80c2a30bf4f00ceba2",
        "speaker:Network",
    ),
    SEGMENTATION: Pin(
        "Finding speech, turns and overlap",
        "pyannote segmentation 3.0 (MIT)",
        "onnx-community/pyannote-segmentation-3.0",
        "onnx/model.onnx",
        "733a93b6473d019a773298e08cefa686894b1854",
        5_986_908,
        "057ee564753071c0b09b5b611648b50ac188d50846bff5f01e9f7bbf1591ea25",
        "segmentation:Segmenter",
    ),
}


def _folder() -> Path:
    return data_folder() / "models"


@lru_cache(8)
def _hash(path: Path, *_state: int) -> str:
    return sha256_of(path)


def _hash_of(path: Path) -> str:
    return _hash(path, *state_of(path))


def _named() -> tuple[str, Path] | None:
    if not (name := os.environ.get(VARIABLE)):
        return None
    with naming(f"{printable(name)}, which {VARIABLE} names"):
        return _hash_of(Path(name)), Path(name)


def installed(role: str) -> str | None:
    """The hash of the model that new work uses."""
    if role == SPEAKER and (named := _named()):
        return named[0]
    pointer = _folder() / role
    sha256 = pointer.read_text("ascii", "replace") if pointer.is_file() else ""
    return sha256 if sha256.isalnum() and (_folder() / sha256).is_file() else None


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
    if (named := _named()) and named[0] == sha256:
        return named[1]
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


def install(role: str, source: Path, progress: Progress = unreported) -> str:
    """Copy a file in, once it is shown to work, and use it from now on. Gives its hash."""
    with naming(printable(source.name)):
        if source.stat().st_size > _LARGEST_BYTES:
            raise Refusal(f"it is larger than the limit of {_LARGEST_BYTES >> 20} MB for a model.")
        check(role, source, sha256 := sha256_of(source, progress))
        _folder().mkdir(0o700, parents=True, exist_ok=True)
        with replacing(_folder() / sha256) as partial:
            shutil.copyfile(source, partial)
        with replacing(_folder() / role) as partial:
            partial.write_text(sha256, "ascii")
    return sha256
