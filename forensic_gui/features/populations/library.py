"""The laboratory's library of corpora: one file for each, which says where it is and who is in it.

Nothing here writes into a corpus's folders.
"""

import os
import re
import secrets
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.files import printable, replacing
from forensic_gui.base.places import data_folder
from forensic_gui.base.stored import UnknownKey, from_stored, stored, to_json
from forensic_gui.base.words import folded, listed
from forensic_gui.case.population import SetOrigin

VARIABLE = "FORENSIC_GUI_LIBRARY"
_SUFFIX = ".corpus.json"


@stored(
    "name", "questioned", "size", "modified_ns", "fingerprint", "labels", "session_shown",
    "ticked_out",
)  # fmt: skip
@dataclass(frozen=True, slots=True)
class FileRecord:
    """What an entry knows of one file."""

    name: str
    """Its path within its folder."""
    questioned: bool
    """Whether that is the folder in the questioned condition."""
    size: int
    modified_ns: int
    fingerprint: str
    """Of some of its bytes, by which it is known again when it has been moved or renamed."""
    labels: dict[str, str]
    """What the examiner typed or confirmed, by column."""
    session_shown: str = ""
    """Its session when the examiner last looked the entry over, even if that was a guess."""
    ticked_out: bool = False

    @property
    def title(self) -> str:
        return f"{self.name} (questioned)" if self.questioned else self.name


@stored(
    "name", "folder", "questioned", "questioned_origin", "questioned_note", "source", "consent",
    "separate_sessions", "ticked_out", "files", "revision",
)  # fmt: skip
@dataclass(frozen=True)
class LibraryEntry:
    """One corpus, as the laboratory has named and labelled it."""

    name: str
    folder: str
    questioned: str = ""
    """The folder with the same speakers in the questioned condition, if there is one."""
    questioned_origin: SetOrigin = "unknown"
    questioned_note: str = ""
    source: str = ""
    consent: str = ""
    separate_sessions: bool = False
    """Whether the examiner confirms that a speaker's sessions are separate occasions."""
    ticked_out: tuple[str, ...] = ()
    """The speakers who are not used."""
    files: tuple[FileRecord, ...] = ()
    revision: int = 0
    """How often it has been saved. It shows when a colleague has saved it meanwhile."""


def library_folder() -> Path:
    """The folder that the environment names, or else the one that the user chose, or their own."""
    if named := os.environ.get(VARIABLE):
        return Path(named).absolute()
    with naming(pointer := _pointer()):
        if pointer.is_file():
            return Path(os.fsdecode(pointer.read_bytes()))
    return _own_folder()


def use_library_folder(folder: Path | None) -> None:
    """From now on, keep this user's library in that folder or, with None, in their own."""
    if os.environ.get(VARIABLE):
        raise Refusal(f"The library's folder is set by {VARIABLE}. Change or remove that.")
    with naming(pointer := _pointer()):
        if folder is None:
            pointer.unlink(missing_ok=True)
            return
        pointer.parent.mkdir(0o700, parents=True, exist_ok=True)
        with replacing(pointer) as partial:
            partial.write_bytes(bytes(folder.absolute()))


def _own_folder() -> Path:
    return data_folder().absolute() / "library"


def _pointer() -> Path:
    return data_folder() / "library-folder.txt"


def list_entries() -> tuple[list[LibraryEntry], list[str]]:
    """The entries by name, and what is wrong with each file that cannot be read as one."""
    entries, problems = _read_all()
    return sorted(entries.values(), key=lambda entry: folded(entry.name)), problems


def load_entry(name: str) -> LibraryEntry:
    """The entry of that name, in any case of letters."""
    return _find(name)[1]


def save_entry(entry: LibraryEntry, former_name: str | None = None) -> LibraryEntry:
    """Add an entry or, with the name under which it was loaded, replace it. Gives it as saved."""
    entry = replace(entry, name=" ".join(entry.name.split()))
    if not entry.name:
        raise Refusal("Give the corpus a name.")
    folder, former_path = library_folder(), None
    entries, _ = _read_all()
    if former_name is not None:
        former_path, former = _find(former_name, entries)
        if former.revision != entry.revision:
            raise Refusal(
                f"Someone else has saved “{former.name}” since you opened it. Open it again, and "
                "repeat your changes."
            )
    for path, other in entries.items():
        if path != former_path and folded(other.name) == folded(entry.name):
            raise Refusal(f"The library has “{other.name}” already. Choose another name.")
    entry = replace(entry, revision=entry.revision + 1)
    portable = replace(
        entry,
        folder=_portable(entry.folder, folder),
        questioned=_portable(entry.questioned, folder),
    )
    with naming(printable(folder)):
        if folder == _own_folder():
            folder.mkdir(parents=True, exist_ok=True)
        with replacing(former_path or _new_path(folder, entry.name)) as partial:
            partial.write_text(to_json(portable), "utf-8")
    return entry


def remove_entry(name: str) -> None:
    """Take a corpus out of the library. Its recordings, and the cases that use them, stay."""
    path, _ = _find(name)
    with naming(printable(path)):
        path.unlink()


def _new_path(folder: Path, name: str) -> Path:
    """A file name that every system allows. The entry's real name is inside the file."""
    readable = re.sub(r"[^a-z0-9]+", "-", folded(name))[:40].strip("-") or "corpus"
    return folder / f"{readable}-{secrets.token_hex(3)}{_SUFFIX}"


def _portable(corpus: str, library: Path) -> str:
    """A corpus within the library's folder is found however a computer reaches that folder."""
    if not corpus:
        return ""
    path = Path(corpus).absolute()
    if printable(path) != str(path):
        raise Refusal(f"{printable(path)}: the library cannot store that name. Rename the folder.")
    if library.resolve().is_relative_to(path.resolve()):
        raise Refusal(
            f"The library's folder lies within {path}, and nothing is written into a corpus. "
            "Choose another folder for one of them."
        )
    return path.relative_to(library).as_posix() if path.is_relative_to(library) else str(path)


def _find(name: str, entries: dict[Path, LibraryEntry] | None = None) -> tuple[Path, LibraryEntry]:
    problems: list[str] = []
    if entries is None:
        entries, problems = _read_all()
    paths = [path for path, entry in entries.items() if folded(entry.name) == folded(name)]
    if len(paths) > 1:
        files = listed([printable(path) for path in paths])
        raise Refusal(f"The library has “{name}” more than once, in {files}. Keep one.")
    if not paths:
        names = sorted(f"“{entry.name}”" for entry in entries.values())
        others = f"It has {listed(names, 12)}." if names else "It has none yet."
        raise Refusal("\n".join([f"The library has no corpus “{name}”. {others}", *problems]))
    return paths[0], entries[paths[0]]


def _read_all() -> tuple[dict[Path, LibraryEntry], list[str]]:
    folder, problems = library_folder(), []
    entries: dict[Path, LibraryEntry] = {}
    if folder == _own_folder() and not folder.exists():
        return entries, []
    with naming(f"The library's folder {printable(folder)}"):
        paths = sorted(path for path in folder.iterdir() if path.name.endswith(_SUFFIX))
    for path in paths:
        try:
            entries[path] = _read(path)
        except Refusal as cause:
            problems.append(str(cause))
    return entries, problems


def _read(path: Path) -> LibraryEntry:
    with naming(printable(path)):
        try:
            data = msgspec.json.decode(path.read_text("utf-8-sig"))
            entry = from_stored(data, LibraryEntry, known_keys_only=True)
        except UnknownKey:
            raise Refusal("a newer version saved this corpus. Upgrade to use it.") from None
        except msgspec.DecodeError, UnicodeDecodeError:
            raise Refusal("it is damaged. Restore it, or delete it and add the corpus.") from None
    return replace(
        entry,
        folder=str(path.parent / entry.folder),
        questioned=str(path.parent / entry.questioned) if entry.questioned else "",
    )
