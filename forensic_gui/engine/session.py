"""An open case, or files opened without one. Both front ends work through this."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Self

from forensic_gui.audio.decode import require_file
from forensic_gui.audio.library import Altered, Library, Source
from forensic_gui.base.cache import Cache, make_room
from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.files import printable, replacing, sha256_of
from forensic_gui.base.outputs import require_not_read
from forensic_gui.base.places import user_folder
from forensic_gui.base.progress import Progress, part, steps, unreported
from forensic_gui.base.stored import from_json, to_json
from forensic_gui.base.threads import parallel_jobs
from forensic_gui.case import edits
from forensic_gui.case.contents import Analysis, Contents, Details
from forensic_gui.case.database import storage_errors
from forensic_gui.case.folder import CaseFolder
from forensic_gui.case.integrity import record_problems
from forensic_gui.case.population import Population
from forensic_gui.case.store import Store, text_sha256
from forensic_gui.engine.arrays import StoredArray
from forensic_gui.engine.external import ExternalSources
from forensic_gui.engine.intake import Arrival, Rejection
from forensic_gui.engine.preferences import load_preferences
from forensic_gui.engine.results import Result, ResultKind
from forensic_gui.engine.speech_store import SpeechStore
from forensic_gui.methods.registry import AUTO
from forensic_gui.models import installation

_LARGEST_EXPORT_BYTES = 4 << 30
_CHANGED = "it changed while it was being read. Wait until it is complete, and add it again."


class Session:
    """A case's store and folder, and the speech that has been read from it so far."""

    def __init__(self, store: Store, folder: CaseFolder | None = None) -> None:
        self.store = store
        self.folder = folder
        self._paths: dict[str, Path] = {}
        """Where each file that was added in this session lies outside the case."""
        cache = user_folder() if folder is None else folder.cache if folder.can_write() else None
        disclosed = folder.disclosed if folder else None
        external = ExternalSources(lambda: Cache(user_folder()), self.stored_array, disclosed)
        self.speech_store = SpeechStore(Library(Cache(cache)), self.locate, external)

    @classmethod
    def unsaved(cls, details: Details = Details(), *, for_ranking: bool = False) -> Session:
        return cls(Store.new(details, Analysis().ordered_by(AUTO) if for_ranking else Analysis()))

    @classmethod
    def create(cls, path: Path, details: Details = Details()) -> Session:
        with cls.unsaved(details, for_ranking=True) as empty:
            return empty.save_as(path)

    @classmethod
    def open(cls, path: Path, *, writable: bool = True) -> Session:
        """Read-only if that is asked, or if the folder cannot be written."""
        folder = CaseFolder(path)
        with naming(printable(path)):
            return cls(folder.open(writable=writable), folder)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.store.close()
        self.speech_store.retain(Contents())
        self.speech_store.library.cache.close()
        if self.folder is not None:
            self.folder.release()

    @property
    def contents(self) -> Contents:
        return self.store.snapshot.contents

    def locate(self, sha256: str) -> Path:
        return self._paths[sha256] if self.folder is None else self.folder.original(sha256)

    def record_problems(self) -> list[str]:
        with self.store.held():
            return record_problems(self.store.snapshot, self.store.results())

    def add(self, arrivals: Sequence[Arrival], progress: Progress = unreported) -> list[Rejection]:
        """Add each file that can be read, whole or not at all. The rest come back with a cause."""
        self.store.require_writable()

        def inspect(arrival: Arrival, report: Progress) -> tuple[str, int | None] | Refusal:
            try:
                with naming(arrival.name):
                    return self._inspect(arrival, report)
            except Refusal as cause:
                return cause

        outcomes = parallel_jobs(inspect, arrivals, part(progress, 0, 0.9))
        rejected = []
        pairs = list(zip(arrivals, outcomes, strict=True))
        for (arrival, outcome), report in steps(pairs, part(progress, 0.9, 1)):
            if isinstance(outcome, Refusal):
                rejected.append(Rejection(arrival, outcome))
                continue
            try:
                with naming(arrival.name):
                    self._keep(replace(arrival, channel=outcome[1]), outcome[0], report)
            except Refusal as cause:
                rejected.append(Rejection(arrival, cause))
        return rejected

    def add_all(self, arrivals: Sequence[Arrival], progress: Progress = unreported) -> None:
        """As `add`, for files that are all needed: the first cause is raised."""
        for rejection in self.add(arrivals, progress):
            raise rejection.cause

    def _inspect(self, arrival: Arrival, progress: Progress) -> tuple[str, int | None]:
        """Decode a file to its end, which also fills the cache. Gives its hash and channel."""
        require_file(arrival.path)
        sha256 = self.speech_store.library.hash(arrival.path, part(progress, 0, 0.1))
        source, channel = Source(arrival.path, sha256, arrival.reading), arrival.channel
        try:
            if (
                self.speech_store.channel(
                    source, channel or 1, part(progress, 0.1, 1)
                ).format.channels
                > 1
            ):
                channel = channel or arrival.fallback_channel
                self.speech_store.channel(source, channel or 1, part(progress, 0.1, 1))
        except Altered as cause:
            raise Refusal(_CHANGED) from cause
        return sha256, channel

    def _keep(self, arrival: Arrival, sha256: str, progress: Progress) -> None:
        with ExitStack() as keeping:

            def keep(path: Path, known: str | None) -> str:
                if self.folder is None:
                    found = known or sha256_of(path)
                else:
                    found = keeping.enter_context(self.folder.importing(path, self.store, progress))
                if known not in (None, found):
                    raise Refusal(_CHANGED)
                self._paths[found] = path.absolute()
                return found

            edit = edits.add_recording(
                arrival.owner,
                arrival.name,
                keep(arrival.path, sha256),
                arrival.reading,
                arrival.channel,
                arrival.entries,
                arrival.marks,
                arrival.origin or f"From {arrival.path.absolute()}",
                keep(arrival.full_quality, None) if arrival.full_quality else None,
            )
            self.store.apply(edit)

    def save_as(self, path: Path, progress: Progress = unreported) -> Session:
        """A new case with everything in this session, the log included."""
        folder = CaseFolder(path)
        originals, lost = self.store.originals(), []
        needed = {sha256 for r in self.contents.recordings for sha256 in r.originals}
        with naming(printable(path)), folder.creating(self.store, self.folder):
            for sha256, report in steps(list(originals), progress):
                if self._copy_original(sha256, folder, report):
                    continue
                if sha256 in needed:
                    raise Refusal(
                        f"{printable(self.locate(sha256))} was moved or changed after it was "
                        "opened. Put it back, or remove its recording, and save again."
                    )
                lost.append(sha256)
        if self.folder is None:  # cached speech is evidence, and belongs with its case
            self.speech_store.library.cache.hand_over(folder.cache)
        saved = Session.open(path)
        saved.store.note("case", f"Saved as the case {folder.path.name}")
        for sha256 in lost:
            saved.store.forget_original(sha256)
        return saved

    def _copy_original(self, sha256: str, folder: CaseFolder, progress: Progress) -> bool:
        if not self.locate(sha256).is_file():
            return False
        with folder.importing(self.locate(sha256), self.store, progress) as copied:
            return copied == sha256

    def record[R: Result](self, kind: ResultKind[R], result: R) -> None:
        """Store a result if it still fits the case, so that it follows from the log before it."""
        if not (self.store.writable and result.belongs_on_record):
            return
        text = to_json(result)
        with self.store.held():
            if not self._fits(kind, result):
                return
            summary, subject = kind.summary(result), kind.subject(result)
            self.store.add_result(summary, text, kind.name, subject, result.array_data)
        self.speech_store.library.cache.array(_voucher(text), list)

    def recall[R: Result](
        self, kind: ResultKind[R], subject: str, progress: Progress = unreported
    ) -> R | None:
        """The last stored result, if this user computed it and all that it rests on is the same."""
        text = self.store.last_result(kind.name, subject)
        # The voucher lies in the cache, so it is found only by the software that wrote it.
        if text is None or self.speech_store.library.cache.read(_voucher(text)) is None:
            return None
        result = from_json(text, kind.result_type)
        if not self._fits(kind, result):
            return None
        originals = list({sha256 for r in self.contents.recordings for sha256 in r.originals})
        try:
            parallel_jobs(self.speech_store.require_intact, originals, progress)
            for sha256 in result.model_files:
                installation.locate(sha256)
        except Refusal, OSError:  # computing it again says what is wrong
            return None
        return result

    def _fits[R: Result](self, kind: ResultKind[R], result: R) -> bool:
        try:
            return kind.fingerprint(self.contents, result) == result.fingerprint
        except Refusal:  # what it is about has left the case
            return False

    def stored_array(
        self, name: str, preferring: Mapping[str, str] | None = None
    ) -> StoredArray | None:
        """The latest array of that name: of a result by the preferred software, if there is one."""
        with storage_errors():
            texts = reversed(self.store.results().values())
            holders = [from_json(text, Result) for text in texts if name in text]
        holders.sort(key=lambda result: result.versions != preferring)
        for holder in holders:
            if name in holder.arrays and (data := self.store.array(holder.arrays[name])):
                return StoredArray.read(name, data, holder.array_versions)
        return None

    def export(self, path: Path, what: str, write: Callable[[Path], object]) -> str:
        """Write a file whole or not at all, never over evidence. Logs and gives its hash."""
        with naming(printable(path)):
            self.require_harmless(path)
            try:
                sha256 = _written(path, write)
            except OSError, Refusal:  # its size is not known beforehand
                if not self.make_room(path.absolute().parent, _LARGEST_EXPORT_BYTES):
                    raise
                sha256 = _written(path, write)
        if self.store.writable:
            self.store.note("export", f"Exported {what} to {path.absolute()}", sha256)
        return sha256

    def make_room(self, place: Path, size_bytes: int) -> bool:
        """Drop cached audio until so much fits in a folder. Gives whether any was dropped."""
        return make_room(place, size_bytes, self.speech_store.library.cache.folder)

    def require_harmless(self, path: Path) -> None:
        """Refuse to write over the case, a copy of its audio, or any file that has been read."""
        if self.folder is not None and self.folder.owns(path):
            raise Refusal("that is one of the case's own files. Choose another name.")
        if not path.is_file():
            return
        sha256 = sha256_of(path)
        members = (member for each in self.contents.all(Population) for member in each.members)
        if self.store.has_original(sha256) or any(member.sha256 == sha256 for member in members):
            raise Refusal("that is a recording in use, and evidence is never overwritten.")
        require_not_read(path, [Path(load_preferences().logo)])


def _written(path: Path, write: Callable[[Path], object]) -> str:
    """Write a file whole or not at all, and give its hash."""
    with replacing(path) as partial:
        write(partial)
        return sha256_of(partial)


def _voucher(result: str) -> str:
    """The key of an empty entry in the cache, whose signature shows who computed a result."""
    return f"computed {text_sha256(result)}"
