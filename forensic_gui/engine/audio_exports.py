"""A case's audio as files in a folder: its originals, and what is included of one speaker."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.file_names import distinct_names, last_part, stem_and_suffix
from forensic_gui.base.files import printable, sha256_of
from forensic_gui.base.progress import Progress, part, steps, unreported
from forensic_gui.base.tables import Cell, write_csv
from forensic_gui.case.contents import Contents, Recording, Speaker
from forensic_gui.case.edits import title_of
from forensic_gui.engine.selection import Stretches, write_stretches
from forensic_gui.engine.session import Session
from forensic_gui.options.settings import RATE_HZ

Confirm = Callable[[Sequence[Path]], object]
"""Is given the files that would be replaced, before any is written. It raises to forbid that."""

NOT_LOGGED = "The case is read-only, so this export was not logged."
_STRETCH_HEADINGS = (
    "file", "file_start_s", "file_end_s", "recording", "exhibit", "sha256", "channel", "rate_hz",
    "start_s", "end_s", "start_sample", "end_sample",
)  # fmt: skip


@dataclass(frozen=True)
class Exported:
    """One file that an export left in its folder."""

    path: Path
    sha256: str
    name: str
    """What the case calls the recording, or the speaker for the list of stretches."""
    written: bool = True
    """False for an original whose very bytes were there already."""


def exported_json(files: Sequence[Exported]) -> dict[str, Any]:
    """What the commands' `--json` prints."""
    return {
        "files": [
            {"file": printable(f.path), "sha256": f.sha256, "name": f.name, "written": f.written}
            for f in files
        ]
    }


def export_originals(
    session: Session,
    recordings: Sequence[Recording],
    folder: Path,
    confirm: Confirm,
    progress: Progress = unreported,
) -> list[Exported]:
    """Copy the recordings' files, byte for byte, under the names with which they came.

    One that is damaged or lost does not stop the others, and is refused at the end.
    """
    if not recordings:
        raise Refusal("There is no recording to export.")
    originals = list(dict.fromkeys(_originals(session, recordings)))
    names = distinct_names(last_part(name) for name, _ in originals)
    files = []
    for (name, sha256), file_name in zip(originals, names, strict=True):
        progress(0)
        with naming(printable(path := folder / file_name)):
            is_there = path.is_file() and sha256_of(path) == sha256
        files.append(Exported(path, sha256, name, written=not is_there))
    wanted = [file for file in files if file.written]
    _prepare(session, folder, [file.path for file in wanted], confirm)
    problems = []
    for file, report in steps(wanted, progress):
        try:
            copy = partial(_copy, session.locate(file.sha256), file.sha256, report)
            session.export(file.path, f"the original {file.name}", copy)
        except Refusal as cause:
            problems.append(str(cause))
    if problems:
        problems.append(f"{len(files) - len(problems)} of {len(files)} originals were exported.")
        raise Refusal("\n".join(problems))
    return files


def _originals(session: Session, recordings: Sequence[Recording]) -> Iterator[tuple[str, str]]:
    """The name and the hash of each file. A live take has two."""
    for recording in recordings:
        yield recording.name, recording.sha256
        if recording.full_quality not in (None, recording.sha256):
            stem, suffix = stem_and_suffix(recording.name)
            yield f"{stem} (full quality){suffix}", recording.originals[-1]


def _copy(original: Path, sha256: str, progress: Progress, target: Path) -> None:
    """The copy is read back, so what is checked is what was written."""
    if not original.is_file():
        raise Refusal(f"its original, {printable(original)}, is gone. Restore it from a backup.")
    with target.open("wb") as copy:
        read_sha256 = sha256_of(original, part(progress, 0, 0.6), copy)
    if read_sha256 != sha256:
        raise Refusal("its original no longer matches its SHA-256. Restore it from a backup.")
    if sha256_of(target, part(progress, 0.6, 1)) != sha256:
        raise Refusal("the copy differs from what was written. Choose another disk.")


def export_speaker_audio(
    session: Session, speaker: int, folder: Path, confirm: Confirm, progress: Progress = unreported
) -> list[Exported]:
    """A WAV file for each of a speaker's recordings, and a list of the stretches that they hold.

    Each has the included samples of the recording's channel, end to end, at the file's own rate.
    """
    contents = session.contents
    person = contents.get(Speaker, speaker)
    parts: list[tuple[Recording, Stretches]] = []
    for recording, report in steps(contents.recordings_of(speaker), part(progress, 0, 0.3)):
        with naming(recording.name):
            stretches = _included(session, contents, recording, report)
        if stretches.spans:
            parts.append((recording, stretches))
    if not parts:
        raise Refusal(f"Nothing is included of {title_of(person)}.")
    stems = [stem_and_suffix(last_part(recording.name))[0] for recording, _ in parts]
    names = [*(f"{stem} included.wav" for stem in stems), f"{person.name} stretches.csv"]
    *paths, listing = (folder / name for name in distinct_names(names))
    _prepare(session, folder, [*paths, listing], confirm)
    files, rows = [], list[Sequence[Cell]]([_STRETCH_HEADINGS])
    each = list(zip(paths, parts, strict=True))
    for (path, (recording, stretches)), report in steps(each, part(progress, 0.3, 1)):
        what = f"the included audio of {title_of(person)} in {recording.name}"
        write = partial(write_stretches, stretches, report)
        files.append(Exported(path, session.export(path, what, write), recording.name))
        rows += _stretch_rows(path, recording, stretches)
    what = f"the list of the included stretches of {title_of(person)}"
    sha256 = session.export(listing, what, lambda target: write_csv(target, rows))
    return [*files, Exported(listing, sha256, person.name)]


def _included(
    session: Session, contents: Contents, recording: Recording, progress: Progress
) -> Stretches:
    """What is included of a recording, in the best file that there is of it."""
    speech_store = session.speech_store
    excerpt = speech_store.excerpt(contents, recording, progress)
    best = replace(recording, sha256=recording.originals[-1])
    speech_store.require_intact(best.sha256)
    found = speech_store.format(best)
    length = round(found.duration_s * found.sample_rate)

    def in_file(analysed: int) -> int:
        if analysed == len(excerpt.channel.samples):  # resampling rounded the length
            return length
        return min(round(analysed * found.sample_rate / RATE_HZ), length)

    spans = [(in_file(start), in_file(end)) for start, end in excerpt.speech.included.tolist()]
    return Stretches(speech_store.source(best), found, excerpt.number, spans)


def _stretch_rows(
    path: Path, recording: Recording, stretches: Stretches
) -> Iterator[Sequence[Cell]]:
    rate_hz, written = stretches.format.sample_rate, 0
    original = (recording.name, recording.entries.exhibit, stretches.source.sha256)
    for start, end in stretches.spans:
        in_export_s = [round(n / rate_hz, 6) for n in (written, written + end - start)]
        in_original_s = [round(n / rate_hz, 6) for n in (start, end)]
        yield (
            path.name,
            *in_export_s,
            *original,
            stretches.channel,
            rate_hz,
            *in_original_s,
            start,
            end,
        )
        written += end - start


def _prepare(session: Session, folder: Path, paths: list[Path], confirm: Confirm) -> None:
    """Check every name and make the folder, before anything is written."""
    for path in paths:
        with naming(printable(path)):
            session.require_harmless(path)
            if path.is_dir():
                raise Refusal("that is a folder. Move it, or export to another place.")
    if taken := [path for path in paths if os.path.lexists(path)]:
        confirm(taken)
    with naming(printable(folder)):
        folder.mkdir(exist_ok=True)
