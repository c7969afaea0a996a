"""Turning the files and folders that a user names into recordings to add."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.files import printable
from forensic_gui.case.contents import Contents, Entries
from forensic_gui.case.edits import Mark, Owner, unused_name
from forensic_gui.options.reading import Reading

# Papers that lie beside recordings. Any other file is tried, whatever its extension.
_COMPANIONS = {
    ".csv", ".db", ".doc", ".docx", ".eaf", ".htm", ".html", ".ini", ".jpeg", ".jpg", ".json",
    ".lab", ".log", ".md", ".md5", ".odt", ".pdf", ".png", ".rttm", ".sha256", ".textgrid", ".tsv",
    ".srt", ".txt", ".vtt", ".xls", ".xlsx", ".xml",
}  # fmt: skip


@dataclass(frozen=True)
class Arrival:
    """A file on its way into a case."""

    path: Path
    owner: Owner
    name: str
    reading: Reading = Reading()
    channel: int | None = None
    fallback_channel: int | None = None
    """The channel to use if the file turns out to have several."""
    entries: Entries = Entries()
    marks: tuple[Mark, ...] = ()
    origin: str = ""
    """For the log, where the path does not say where the file came from."""
    full_quality: Path | None = None


@dataclass(frozen=True)
class Rejection:
    """A file that could not be imported, and why."""

    arrival: Arrival
    cause: Refusal


def recordings_in(folder: Path, *, recursive: bool = False) -> list[Path]:
    """The recordings in a folder, sorted by path."""
    found = folder.rglob("*") if recursive else folder.iterdir()
    return sorted(
        path
        for path in found
        if not any(part.startswith(".") for part in path.relative_to(folder).parts)
        and not path.is_dir()
        and path.suffix.lower() not in _COMPANIONS
    )


def subfolders(folder: Path) -> list[Path]:
    """The folders inside that hold recordings."""
    inner = (path for path in folder.iterdir() if path.is_dir() and not path.name.startswith("."))
    return sorted(path for path in inner if recordings_in(path, recursive=True))


def files_of(path: Path) -> list[Path]:
    """A file, or the files of a folder. Inner folders may be other people, so they are refused."""
    if not path.is_dir():
        return [path]
    if inner := subfolders(path):
        raise Refusal(
            f"it holds folders of recordings ({inner[0].name}), which may be different people. "
            "Give a folder for each person, with the recordings directly in it."
        )
    if not (files := recordings_in(path)):
        raise Refusal("the folder holds no recordings.")
    return files


def arrivals(
    paths: Iterable[Path], owner: Owner, taken: Sequence[str] = (), names: Iterable[str] = ()
) -> tuple[list[Arrival], list[Rejection]]:
    """Each path as a person of its own, unless `owner` names one for them all.

    A person is called after the path, or by the next of `names`, and never as anyone `taken`.
    Questioned recordings stay separate even when they come in one folder.
    """
    found, rejected, used = [], [], list(taken)
    given = iter(names)
    for path in paths:
        typed = printable(next(given, ""))
        own = printable(path.resolve().name if path.is_dir() else path.name)
        person = owner
        if not owner.name and (owner.role == "suspect" or typed):
            used.append(unused_name(typed or (own if path.is_dir() else Path(own).stem), used))
            person = Owner(owner.role, used[-1])
        try:
            with naming(typed or own):
                files = files_of(path)
        except Refusal as cause:
            rejected.append(Rejection(Arrival(path, person, typed or own), cause))
            continue
        for file in files:
            name = str(Path(typed, file.name)) if typed and path.is_dir() else typed or file.name
            found.append(Arrival(file, person, printable(name)))
    return found, rejected


def dropped(
    paths: Sequence[Path], owner: Owner | None, contents: Contents
) -> tuple[list[Arrival], list[Rejection]]:
    """Files given to the window. With no owner, the first of all is the questioned one.

    A folder that holds only folders is a suspect for each.
    """
    found: list[Arrival] = []
    if owner is None and not contents.recordings and not paths[0].is_dir():
        found, paths = arrivals(paths[:1], Owner("questioned"))[0], paths[1:]
    owner = owner or Owner("suspect")
    if owner == Owner("suspect"):
        only_folders = [path.is_dir() and not recordings_in(path) for path in paths]
        paths = [
            p
            for path, deep in zip(paths, only_folders, strict=True)
            for p in (deep and subfolders(path)) or [path]
        ]
    more, rejected = arrivals(
        paths, owner, [speaker.name for speaker in contents.speakers("suspect")]
    )
    return found + more, rejected
