"""Checking a case's record, originals and stored results, with nothing taken from the cache.

A stored result outlives its algorithm. Where other software computed it and this version arrives at
another value, the record is still intact: that is told apart from a failure.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from forensic_gui.audio.library import Library
from forensic_gui.base.cache import Cache
from forensic_gui.base.errors import Damaged, Refusal, naming
from forensic_gui.base.files import sha256_of
from forensic_gui.base.progress import Progress, part, steps, unreported
from forensic_gui.base.stored import from_json
from forensic_gui.base.versions import PROGRAM, versions
from forensic_gui.base.words import count, listed
from forensic_gui.case.contents import Contents, Recording
from forensic_gui.case.integrity import history, record_problems
from forensic_gui.case.log import Entry
from forensic_gui.case.store import result_kind_and_subject
from forensic_gui.engine.differences import Difference, result_differences
from forensic_gui.engine.results import FOR_ARRAYS, TOLERANCE, Result, ResultKind, require_complete
from forensic_gui.engine.session import Session
from forensic_gui.engine.speech_store import SpeechStore
from forensic_gui.models import installation

_DIFFERENCES_SHOWN = 20

PASSED, FAILED, NEEDS_OTHER_SOFTWARE = 0, 1, 3
"""The exit status of each outcome."""


class Check(NamedTuple):
    """One thing that was checked, and how it came out."""

    passed: bool
    text: str
    needs_other_software: bool = False
    """Whether it did not pass only because this is not the software that made the thing."""

    @property
    def failed(self) -> bool:
        return not (self.passed or self.needs_other_software)

    @property
    def mark(self) -> str:
        """The outcome in one word."""
        if self.passed:
            return "ok"
        return "FAILED" if self.failed else "other"


@dataclass(frozen=True)
class Verification:
    """All checks of one case."""

    checks: tuple[Check, ...]
    notes: tuple[str, ...]

    @property
    def status(self) -> int:
        if any(check.failed for check in self.checks):
            return FAILED
        return PASSED if self.passed else NEEDS_OTHER_SOFTWARE

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)

    @property
    def verdict(self) -> str:
        if self.status == FAILED:
            failures = sum(check.failed for check in self.checks)
            return f"Verification failed: {count(failures, 'problem')}."
        if self.status == NEEDS_OTHER_SOFTWARE:
            return (
                "The record is intact, but this version does not reproduce all of it. The software "
                "that does is named with each difference."
            )
        return "Verification passed."

    def json(self) -> dict[str, Any]:
        checks = [
            {"passed": passed, "text": text, "needs_other_software": needs_other_software}
            for passed, text, needs_other_software in self.checks
        ]
        outcome = {"passed": self.passed, "intact": self.status != FAILED, "status": self.status}
        return outcome | {"checks": checks, "notes": self.notes}


def verify(
    session: Session,
    kinds: Sequence[ResultKind[Any]],
    progress: Progress = unreported,
    further_checks: Callable[[Verifier, Progress], Iterable[Check]] = lambda *_: (),
) -> Verification:
    """Run every check, and log the outcome."""
    with closing(Verifier(session, kinds)) as verifier:
        checks = (
            *verifier.check_record(),
            *verifier.check_old_databases(),
            *verifier.check_originals(part(progress, 0, 0.2)),
            *verifier.check_results(part(progress, 0.2, 0.9)),
            *further_checks(verifier, part(progress, 0.9, 1)),
        )
    notes = list(verifier.notes())
    if any(check.needs_other_software for check in checks):
        notes += verifier.notes_on_other_software()
    if not session.store.writable:
        return Verification(checks, (*notes, "The case is read-only, so this check is not logged."))
    outcome = Verification(checks, tuple(notes))
    worst = sorted((check for check in checks if not check.passed), key=lambda c: not c.failed)
    session.store.note("verify", " ".join([outcome.verdict, *(check.text for check in worst[:3])]))
    return outcome


def other_software(then: Mapping[str, str], now: Mapping[str, str]) -> str:
    """The versions that something was computed with, in words, or nothing if they are those now.

    Other software is judged more leniently, so naming no version or an unused library is not that.
    """
    if PROGRAM not in then:
        return ""
    differing = [name for name in then if then[name] != now.get(name)]
    if PROGRAM not in differing:
        differing = [name for name in differing if name.removesuffix(FOR_ARRAYS) in now]
    if not differing:
        return ""
    libraries = [f"{name} {then[name]}" for name in differing if name != PROGRAM]
    program = f"Forensic GUI {then.get(PROGRAM)}"
    return f"{program} with {listed(libraries, most=20)}" if libraries else program


class Verifier:
    """One case at one moment, with an empty cache of its own."""

    def __init__(self, session: Session, kinds: Sequence[ResultKind[Any]]) -> None:
        self._session, self._kinds = session, {kind.name: kind for kind in kinds}
        with session.store.held():
            self.snapshot, self._texts = session.store.snapshot, session.store.results()
        self.stored_results: dict[int, Result] = {}
        """Those that have been read so far, by log entry."""
        self.states: dict[int, Contents] = {}
        """The contents after each log entry, as far as the log can be read."""
        with suppress(Refusal):  # `check_record` reports it
            for entry, contents in history(self.snapshot.log):
                self.states[entry.number] = contents
        self._intact = True
        """Whether the record and the originals have passed. Only then is a result called intact."""
        self._cache = Cache(None)
        self._speech_stores: dict[str, SpeechStore] = {}
        self._populations_without_audio: set[str] = set()

    def close(self) -> None:
        for speech_store in self._speech_stores.values():
            speech_store.retain(Contents())
        self._cache.close()

    def speech_store(self, software: Mapping[str, str]) -> SpeechStore:
        """One that takes a population's stored arrays as that software left them, if it must."""
        key = str(sorted(software.items()))
        if key not in self._speech_stores:
            external = replace(
                self._session.speech_store.external,
                open_cache=lambda: self._cache,
                stored_array=partial(self._session.stored_array, preferring=software),
                runs_disclosed_models=True,
            )
            library = Library(self._cache)
            self._speech_stores[key] = SpeechStore(library, self._session.locate, external)
        return self._speech_stores[key]

    def check_record(self) -> Iterator[Check]:
        """The log's chain, and that replaying it gives what the case stores."""
        log = self.snapshot.log
        if problems := record_problems(self.snapshot, self._texts):
            self._intact = False
            yield from (Check(False, problem) for problem in problems)
        else:
            yield Check(
                True,
                f"The log's chain holds through {count(len(log), 'record')} to {log[-1].hash}, "
                "and accounts for all that is stored.",
            )

    def check_old_databases(self) -> Iterator[Check]:
        """That each database which a migration kept is the one that it logged."""
        readable = (entry for entry in self.snapshot.log if entry.number in self.states)
        logged = {entry.parsed().sha256 for entry in readable if entry.action == "migrate"}
        if not logged:  # one may be left from a migration that was cut off
            return
        for path in self._old_databases():
            with naming(path.name):
                sha256 = sha256_of(path)
            if sha256 in logged:
                yield Check(True, f"{path.name} is the database as it was before its migration.")
            else:
                yield Check(False, f"{path.name} is not the database that its migration logged.")

    def _old_databases(self) -> list[Path]:
        return self._session.folder.old_databases() if self._session.folder else []

    def check_originals(self, progress: Progress) -> Iterator[Check]:
        """Each original's hash, read afresh."""
        names, failures = self._original_names(), []
        for sha256, report in steps(list(names), progress):
            try:
                with naming(f"The original of {names[sha256]} ({sha256})"):
                    self.speech_store(versions()).require_intact(sha256, report)
            except Refusal as cause:
                self._intact = False
                failures.append(Check(False, str(cause)))
        yield from failures or [
            Check(True, f"{count(len(names), 'original')}: each matches its SHA-256.")
        ]

    def _original_names(self) -> dict[str, str]:
        """Those that the log names too, so that deleting a row of the table hides none."""
        names = self._session.store.originals()
        readable = [entry for entry in self.snapshot.log if entry.number in self.states]
        lost = {entry.parsed().sha256 for entry in readable if entry.action == "lost"}
        for entry in (entry for entry in readable if entry.action == "import"):
            for imported in self.states[entry.number].all(Recording)[-1:]:
                for sha256 in set(imported.originals) - lost:
                    names.setdefault(sha256, imported.name)
        return names

    def check_results(self, progress: Progress) -> Iterator[Check]:
        """Each stored result, computed again from the case as the log had it then."""
        entries = {entry.number: entry for entry in self.snapshot.log if entry.action == "result"}
        agreeing = 0
        for number, report in steps(list(self._texts), progress):
            problems = list(self._result_problems(number, entries.get(number), report))
            agreeing += not problems
            yield from problems
        if agreeing:
            which = "stored result" if agreeing == len(self._texts) else "other stored result"
            yield Check(
                True,
                f"{count(agreeing, which)} recomputed from the originals: each agrees within "
                f"{TOLERANCE:g}.",
            )
        elif not self._texts:
            yield Check(True, "The case has no stored result to recompute.")

    def _result_problems(
        self, number: int, entry: Entry | None, progress: Progress
    ) -> Iterator[Check]:
        title = f"The result of log entry {number}"
        if entry is None or number not in self.states:
            yield Check(False, f"{title} cannot be recomputed: the log does not reach it.")
            return
        kind_name, _ = result_kind_and_subject(entry)
        if kind_name not in self._kinds:
            text = f"{title} is of a kind from a newer version of Forensic GUI ({kind_name})."
            yield Check(False, text, needs_other_software=True)
            return
        kind = self._kinds[kind_name]
        try:
            stored = kind.read(self._texts[number])
        except Damaged as error:
            yield Check(False, f"{title} cannot be read ({error.__cause__}).")
            return
        if stored is None:
            maker = other_software(from_json(self._texts[number], Result).versions, versions())
            text = f"{title} is from a newer version, {maker}, and only that can read it."
            yield Check(False, text, needs_other_software=True)
            return
        self.stored_results[number] = stored
        if lacking := self._lacking(stored):
            yield Check(False, f"{title} {lacking}")
            return
        contents, speech_store = self.states[number], self.speech_store(stored.versions)
        population = contents.population
        if stored.arrays and population and not speech_store.external.locate(population):
            self._populations_without_audio.add(population.name)
        try:
            recomputed = kind.recompute(speech_store, contents, stored, progress)
            if not other_software(stored.versions, versions()):
                require_complete(recomputed)  # other software may simply have stored other arrays
        except Refusal as cause:
            if self._intact and (maker := other_software(stored.versions, versions())):
                text = f"{title} is intact, and {maker} reproduces it. This version cannot: {cause}"
                yield Check(False, text, needs_other_software=True)
            else:
                yield Check(False, f"{title} cannot be recomputed. {cause}")
            return
        maker = other_software(stored.versions, recomputed.versions)
        differences = result_differences(
            kind, self._texts[number], stored, recomputed, same_software=not maker
        )
        yield from _disagreements(title, differences, maker if self._intact else "")

    def _lacking(self, stored: Result) -> str | None:
        """What no version could recompute a result without."""
        if not all(map(self._session.store.array, stored.arrays.values())):
            return "rests on figures from its population that are missing or changed."
        try:
            for sha256 in stored.model_files:
                installation.locate(sha256, self.speech_store(versions()).external.model_folders)
        except Refusal as cause:
            return f"cannot be recomputed. {cause}"
        return None

    def notes_on_other_software(self) -> Iterator[str]:
        """How to finish the checks that this software could not."""
        yield (
            "The other software is named as the case or the report states it, and was not run "
            "here. Only verifying with it shows that it gives the stored values."
        )
        for path in self._old_databases():
            yield (
                f"For a version that calls this case newer, copy the case and give {path.name} "
                "the name case.sqlite."
            )

    def notes(self) -> Iterator[str]:
        """What limits the checks, without failing any."""
        for name in sorted(self._populations_without_audio):
            yield (
                f"The audio of the population “{name}” is not at hand. Its embeddings and scores "
                "were taken as the case stores them, and all else was recomputed."
            )
        used = {pair for result in self.stored_results.values() for pair in result.versions.items()}
        for name, version in sorted(used):
            if version != versions().get(name, version):
                yield (
                    f"A result was computed with {name} {version}; this check used "
                    f"{versions()[name]}."
                )


def _disagreements(title: str, differences: Sequence[Difference], maker: str) -> Iterator[Check]:
    """`maker` is the other software that accounts for them, if any does."""
    if differences and maker:
        yield Check(
            False,
            f"{title} is intact, and {maker} reproduces it. This version, "
            f"{versions()[PROGRAM]}, computes other values.",
            needs_other_software=True,
        )
    texts = [f"{title} differs at {found}." for found in differences[:_DIFFERENCES_SHOWN]]
    if len(differences) > _DIFFERENCES_SHOWN:
        texts.append(f"{title} differs in {len(differences) - _DIFFERENCES_SHOWN} more places.")
    for text in texts:
        yield Check(False, text, needs_other_software=bool(maker))
