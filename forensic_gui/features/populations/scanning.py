"""Reading a library entry's folders as they are now, and finding each file's labels again."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.files import printable, sha256_of
from forensic_gui.base.progress import Progress, part, steps, unreported
from forensic_gui.base.words import normalised
from forensic_gui.case.population import Labels
from forensic_gui.engine.intake import recordings_in
from forensic_gui.features.populations.corpus import MOST_FILES, session_of
from forensic_gui.features.populations.corpus_table import labelled, told_by_table
from forensic_gui.features.populations.guessing import guess_labels
from forensic_gui.features.populations.library import FileRecord, LibraryEntry
from forensic_gui.features.populations.sheet import FolderChanges, FoundFile, Sheet

_SAMPLE_BYTES = 4096  # one block of a disk, so that a network share is not read in full


def scan(entry: LibraryEntry, progress: Progress = unreported) -> Sheet:
    """The entry's files with their labels. What is wrong with a folder is noted, not raised."""
    files: list[FoundFile] = []
    tables: list[str] = []
    folders: list[str] = []
    sides = [(entry.folder, False)]
    if entry.questioned:
        sides.append((entry.questioned, True))
    for (folder, questioned), report in steps(sides, part(progress, 0, 0.9)):
        try:
            with naming(printable(folder)):
                files += _read_folder(Path(folder), questioned, entry, tables, report)
        except Refusal as cause:
            folders.append(str(cause))
    stored = [record for record in entry.files if entry.questioned or not record.questioned]
    earlier, missing = _match([file.record for file in files], stored)
    files = _with_twins(_with_earlier_labels(files, earlier))
    changes = FolderChanges(
        added=tuple(row for row in range(len(files)) if entry.revision and row not in earlier),
        moved=tuple(row for row, old in earlier.items() if old.name != files[row].record.name),
        missing=missing,
        identical=_identical(files, part(progress, 0.9, 1)),
        unreadable_tables=tuple(tables),
        unreadable_folders=tuple(folders),
    )
    typed = tuple(file.record.labels for file in files)
    sheet = Sheet(replace(entry, files=()), tuple(files), typed, frozenset(), changes)
    # Someone who was ticked out stays out when their folder is renamed.
    out = {sheet.speakers[row] for row, old in earlier.items() if old.ticked_out}
    return replace(sheet, ticked_out=frozenset({*entry.ticked_out, *out} - {""}))


def _read_folder(
    folder: Path, questioned: bool, entry: LibraryEntry, tables: list[str], progress: Progress
) -> list[FoundFile]:
    """If its table cannot be read, the cause is added to `tables`."""
    paths = recordings_in(folder)
    inner = sorted(p for p in folder.iterdir() if p.is_dir() and not p.name.startswith("."))
    for own, _ in steps(inner, part(progress, 0, 0.3)):
        paths += recordings_in(own, recursive=True)
        if len(paths) > MOST_FILES:
            break
    if len(paths) > MOST_FILES:
        raise Refusal(f"it holds more than the {MOST_FILES:,} recordings that a corpus may have.")
    if not paths:
        raise Refusal("it holds no recordings.")
    names = [printable(path.relative_to(folder).as_posix()) for path in paths]
    guesses = guess_labels(names)
    found = {
        name: Labels(guess["speaker"], session_of(name))
        for name, guess in zip(names, guesses, strict=True)
        if guess["speaker"]
    }
    try:
        told = told_by_table(folder, found)
    except Refusal as cause:
        tables.append(f"{printable(folder.name)}: {cause}")
        told = {}
    stored = {record.name: record for record in entry.files if record.questioned == questioned}
    files = []
    for row, (path, name, guess) in enumerate(zip(paths, names, guesses, strict=True)):
        progress(0.3 + 0.7 * row / len(paths))
        table = told.get(name, {})
        if "session" in table:
            table["session"] = labelled(found[name], table).session
        if normalised(name).startswith(f"{guess['speaker']}/"):
            table["speaker"] = guess["speaker"]
        record = _record(path, name, questioned, stored.get(name))
        files.append(FoundFile(path, record, table, guess))
    return files


def _record(path: Path, name: str, questioned: bool, stored: FileRecord | None) -> FileRecord:
    """A file that cannot be opened has no fingerprint."""
    try:
        status = path.stat()
        size, modified_ns = status.st_size, status.st_mtime_ns
        if stored and (stored.size, stored.modified_ns) == (size, modified_ns):
            return FileRecord(name, questioned, size, modified_ns, stored.fingerprint, {})
        return FileRecord(name, questioned, size, modified_ns, _fingerprint(path, size), {})
    except OSError:
        return FileRecord(name, questioned, 0, 0, "", {})


def _fingerprint(path: Path, size: int) -> str:
    if not path.is_file():  # opening a pipe would wait for ever
        return ""
    digest = hashlib.sha256(str(size).encode())
    with path.open("rb") as file:
        for start in (0, size // 3, 2 * size // 3):
            file.seek(start)
            digest.update(file.read(_SAMPLE_BYTES))
    return digest.hexdigest()[:20]


def _match(
    present: Sequence[FileRecord], stored: Sequence[FileRecord]
) -> tuple[dict[int, FileRecord], tuple[FileRecord, ...]]:
    """Each row's stored record, and the records that are left over.

    A file is itself; or else the only one with its bytes (it was moved or renamed); or else the one
    of its name (it was edited).
    """
    keys: list[Callable[[FileRecord], Hashable]] = [
        lambda record: (record.questioned, record.name, record.fingerprint),
        lambda record: (record.questioned, record.fingerprint or record.name),
        lambda record: (record.questioned, record.name),
    ]
    earlier: dict[int, FileRecord] = {}
    left = list(stored)
    for key in keys:
        rows, records = defaultdict(list), defaultdict(list)
        for row, record in enumerate(present):
            if row not in earlier:
                rows[key(record)].append(row)
        for record in left:
            records[key(record)].append(record)
        left = []
        for value, alike in records.items():
            if len(alike) == len(rows[value]) == 1:
                earlier[rows[value][0]] = alike[0]
            else:
                left += alike
    return earlier, tuple(left)


def _with_earlier_labels(files: list[FoundFile], earlier: dict[int, FileRecord]) -> list[FoundFile]:
    """A new file takes the speaker's name that the examiner gave to all others in its folder."""
    names_given = defaultdict(set)
    for row, old in earlier.items():
        names_given[files[row].table.get("speaker")].add(old.labels.get("speaker", ""))
    result = []
    for row, file in enumerate(files):
        record, folder = file.record, file.table.get("speaker")
        if row in earlier:
            old = earlier[row]
            record = replace(record, labels=old.labels, session_shown=old.session_shown)
        elif folder and len(names := names_given[folder]) == 1 and "" not in names:
            record = replace(record, labels={"speaker": min(names)})
        result.append(replace(file, record=record))
    return result


def _with_twins(files: list[FoundFile]) -> list[FoundFile]:
    """Files with one name in both folders are of one session, which must never meet itself."""
    if not any(file.record.questioned for file in files):
        return files
    stems = [PurePosixPath(normalised(file.record.name)).with_suffix("") for file in files]
    known = {stems[row]: row for row, file in enumerate(files) if not file.record.questioned}
    files = list(files)
    for row, (file, stem) in enumerate(zip(files, stems, strict=True)):
        if file.record.questioned and (twin := known.get(stem)) is not None:
            files[row] = replace(file, twin=twin)
            if "session" in file.table:  # it may be that only this folder has a table
                table = {"session": file.table["session"], **files[twin].table}
                files[twin] = replace(files[twin], table=table)
    return files


def _identical(files: Sequence[FoundFile], progress: Progress) -> tuple[tuple[int, ...], ...]:
    """Only files with the same fingerprint are read in full."""
    alike, same = defaultdict(list), defaultdict(list)
    for row, file in enumerate(files):
        if file.record.size and file.record.fingerprint:
            alike[file.record.fingerprint].append(row)
    candidates = [row for rows in alike.values() if len(rows) > 1 for row in rows]
    for row, _ in steps(candidates, progress):
        with naming(printable(files[row].path)):
            same[sha256_of(files[row].path)].append(row)
    return tuple(tuple(rows) for rows in same.values() if len(rows) > 1)
