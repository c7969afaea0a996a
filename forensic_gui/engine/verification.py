"""Checking a case, and a report against it, with nothing taken from the cache."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from forensic_gui import __version__
from forensic_gui.audio.library import Library
from forensic_gui.base.cache import Cache
from forensic_gui.base.errors import Damaged, Refusal, naming
from forensic_gui.base.files import printable, sha256_of
from forensic_gui.base.progress import Progress, part, steps, unreported
from forensic_gui.base.stored import from_json, stored, to_stored
from forensic_gui.base.words import count
from forensic_gui.case.contents import Contents, Recording
from forensic_gui.case.integrity import history, record_problems
from forensic_gui.case.store import Snapshot
from forensic_gui.engine.disagreements import disagreements
from forensic_gui.engine.session import Session
from forensic_gui.engine.speech_store import SpeechStore
from forensic_gui.features.comparison.compare import compare, versions
from forensic_gui.features.comparison.material import material_at
from forensic_gui.features.comparison.results import TOLERANCE, Comparison
from forensic_gui.report.pdf import read_attachment
from forensic_gui.reporting.build import Provenance, typesetter

_DIFFERENCES_SHOWN = 20


class Check(NamedTuple):
    passed: bool
    text: str


@dataclass(frozen=True)
class Verification:
    checks: tuple[Check, ...]
    notes: tuple[str, ...]

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)

    @property
    def verdict(self) -> str:
        failed = sum(not check.passed for check in self.checks)
        return (
            f"Verification failed: {count(failed, 'problem')}."
            if failed
            else "Verification passed."
        )

    def json(self) -> dict[str, Any]:
        checks = [check._asdict() for check in self.checks]
        return {"passed": self.passed, "checks": checks, "notes": self.notes}


@stored("report")
@dataclass(frozen=True)
class _Attached:
    report: Provenance


def verify_folder(case: Path, report: Path | None, progress: Progress = unreported) -> Verification:
    """A case that is too damaged to open fails too."""
    try:
        with Session.open(case) as session:
            return verify(session, report, progress)
    except Damaged as cause:
        return Verification((Check(False, str(cause)),), ())


def verify(
    session: Session, report: Path | None = None, progress: Progress = unreported
) -> Verification:
    with session.store.held():
        snapshot, results = session.store.snapshot, session.store.results()
    if report is not None:
        with naming(printable(report)):
            report_sha256 = sha256_of(report)
    cache = Cache(None)
    try:
        verifier = _Verifier(session, snapshot, results, cache)
        checks = [
            *verifier.record(),
            *verifier.originals(part(progress, 0, 0.2)),
            *verifier.results(part(progress, 0.2, 0.9)),
            *(verifier.report(report, report_sha256, part(progress, 0.9, 1)) if report else ()),
        ]
        verifier.close()
    finally:
        cache.close()
    notes = list(verifier.notes())
    if not session.store.writable:
        notes.append("The case is read-only, so this check is not logged.")
    outcome = Verification(tuple(checks), tuple(notes))
    if session.store.writable:
        failures = [check.text for check in checks if not check.passed][:3]
        session.store.note("verify", " ".join([outcome.verdict, *failures]))
    return outcome


class _Verifier:
    def __init__(
        self, session: Session, snapshot: Snapshot, results: dict[int, str], cache: Cache
    ) -> None:
        self._session, self._snapshot, self._texts = session, snapshot, results
        supply = replace(
            session.speech_store.supply, open_cache=lambda: cache, made={}, trusted=True
        )
        self._speech_store = SpeechStore(Library(cache), session.locate, supply)
        self._borrowed: set[str] = set()
        """The populations whose audio was not at hand."""
        self._stored: dict[int, Comparison] = {}
        self._states: dict[int, Contents] = {}
        try:
            self._states.update(
                (entry.number, contents) for entry, contents in history(snapshot.log)
            )
        except Refusal:  # `record` reports it, and no later result can be recomputed
            return

    def close(self) -> None:
        self._speech_store.retain(Contents())

    def record(self) -> Iterator[Check]:
        log = self._snapshot.log
        if problems := record_problems(self._snapshot, self._texts):
            yield from (Check(False, problem) for problem in problems)
        else:
            yield Check(
                True,
                f"The log's chain holds through {count(len(log), 'record')} to {log[-1].hash}, "
                "and accounts for all that is stored.",
            )

    def originals(self, progress: Progress) -> Iterator[Check]:
        """Those that the log names too, so that deleting a row of the table hides none."""
        names = self._session.store.originals()
        lost = {
            e.parsed().sha256
            for e in self._snapshot.log
            if e.action == "lost" and e.number in self._states
        }
        imports = (
            self._states.get(e.number, Contents())
            for e in self._snapshot.log
            if e.action == "import"
        )
        for contents in imports:
            for recording in contents.all(Recording)[-1:]:
                names |= {
                    h: names.get(h, recording.name) for h in recording.originals if h not in lost
                }
        failures = []
        for sha256, report in steps(list(names), progress):
            try:
                with naming(f"The original of {names[sha256]} ({sha256})"):
                    self._speech_store.require_intact(sha256, report)
            except Refusal as cause:
                failures.append(Check(False, str(cause)))
        yield from failures or [
            Check(True, f"{count(len(names), 'original')}: each matches its SHA-256.")
        ]

    def results(self, progress: Progress) -> Iterator[Check]:
        failures = [
            Check(False, f"The result of log entry {number}{difference}")
            for number, report in steps(list(self._texts), progress)
            for difference in self._recompute(number, report)
        ]
        agreement = (
            f"{count(len(self._texts), 'stored result')} recomputed from the originals: each "
            f"agrees within {TOLERANCE:g}."
        )
        yield from failures or [
            Check(True, agreement if self._texts else "The case has no stored result to recompute.")
        ]

    def _recompute(self, number: int, progress: Progress) -> list[str]:
        try:
            stored = self._stored[number] = from_json(self._texts[number], Comparison)
        except (msgspec.DecodeError, Refusal) as error:
            return [f" cannot be read ({error})."]
        if number not in self._states:
            return [" cannot be recomputed: the log does not reach it."]
        if not all(map(self._session.store.array, stored.arrays.values())):
            return [" rests on figures from its population that are missing or changed."]
        population = self._states[number].population
        if population and not self._speech_store.supply.locate(population):
            self._borrowed.add(population.name)
        again = compare(self._speech_store, self._states[number], progress)
        unread = [*again.missing] + [
            now.problem
            for then, now in zip(stored.recordings, again.recordings, strict=False)
            if now.problem and not then.problem
        ]
        if unread:
            return [f" cannot be recomputed. {unread[0]}"]
        # An array's last digit may differ between processors, so what follows from it is compared.
        sides = [
            side | {"versions": None, "arrays": None}
            for side in (msgspec.json.decode(self._texts[number]), to_stored(again))
        ]
        # Another version may word a caution differently or add figures, which changes no result.
        wording = stored.versions.get("forensic-gui") == __version__
        found = [f" differs at {text}." for text in disagreements(sides[0], sides[1], "", wording)]
        more = len(found) - _DIFFERENCES_SHOWN
        return found[:_DIFFERENCES_SHOWN] + [f" differs in {more} more places."] * (more > 0)

    def notes(self) -> Iterator[str]:
        for name in sorted(self._borrowed):
            yield (
                f"The audio of the population “{name}” is not at hand. Its embeddings and scores "
                "were taken as the case stores them, and all else was recomputed."
            )
        used = {pair for result in self._stored.values() for pair in result.versions.items()}
        for name, version in sorted(used - set(versions().items())):
            yield (
                f"A result was computed with {name} {version}; this check used "
                f"{versions().get(name, 'none')}."
            )

    def report(self, path: Path, sha256: str, progress: Progress) -> Iterator[Check]:
        name, log = printable(path.name), self._snapshot.log
        try:
            origin = from_json(read_attachment(path) or b"", _Attached).report
        except msgspec.DecodeError:
            yield Check(False, f"This case did not produce {name}: it has no results attached.")
            return
        reached = any((e.number, e.hash) == (origin.log_entries, origin.last_hash) for e in log)
        exports = (e for e in log if e.action == "export" and e.number in self._states)
        if entry := next((e for e in exports if e.parsed().sha256 == sha256), None):
            yield Check(True, f"This case produced {name}: log entry {entry.number} has its hash.")
        elif reached and self._remade(origin, progress) == path.read_bytes():
            yield Check(True, f"This case produced {name}: making it again gives the same bytes.")
            if origin.logged:
                yield Check(
                    False,
                    f"The export of {name} was logged, and this log lacks that entry. It was cut "
                    "short, or copied before the report was made.",
                )
        else:
            yield Check(
                False,
                f"This case is not shown to have produced {name}: its hash is not in the log, and "
                "it cannot be made again. It was changed, or made from another case or with other "
                "fonts or software.",
            )
        verb = "still reaches" if reached else "does not reach"
        yield Check(
            reached,
            f"The log {verb} the report's last hash, {origin.last_hash}, at entry "
            f"{origin.log_entries}.",
        )

    def _remade(self, origin: Provenance, progress: Progress) -> bytes | None:
        if origin.log_entries not in self._states:
            return None
        log = tuple(entry for entry in self._snapshot.log if entry.number <= origin.log_entries)
        then = Snapshot(self._states[origin.log_entries], log)
        try:
            return typesetter(
                material_at(self._speech_store, then, self._stored, origin.logged, progress),
                origin.layout,
            ).pdf()
        except Refusal:
            return None
