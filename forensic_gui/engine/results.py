"""What every stored result has, and what each kind of result must say about itself."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Self

import msgspec

from forensic_gui.base.errors import Damaged, Refusal
from forensic_gui.base.progress import Progress
from forensic_gui.base.stored import from_json, stored
from forensic_gui.base.versions import PROGRAM, is_newer, versions
from forensic_gui.case.contents import Contents
from forensic_gui.engine.arrays import StoredArray
from forensic_gui.engine.speech_store import SpeechStore
from forensic_gui.methods.registry import BUILT_IN

TOLERANCE = 1e-4
"""How far a recomputed number may lie from the stored one: relatively or, below 1, absolutely."""

FOR_ARRAYS = " for the population"
"""Follows the name of software that computed a result's arrays, but not the result."""


@stored("fingerprint", "versions", "models", "arrays")
@dataclass(frozen=True, kw_only=True)
class Result:
    """Something that was computed from a case, with all that it rests on."""

    fingerprint: str = ""
    """The hash of everything in the case that it depends on."""
    versions: dict[str, str] = field(default_factory=versions)
    models: dict[str, str] = field(default_factory=dict)
    """The SHA-256 of each trained model, by its job."""
    arrays: dict[str, str] = field(default_factory=dict)
    """The SHA-256 of each array that came from a population, by its name."""
    array_data: Mapping[str, bytes] = field(default_factory=dict, compare=False, repr=False)
    """Those arrays by their SHA-256, until the case stores them."""
    missing: tuple[str, ...] = ()
    """What it needs and this machine lacks."""

    @property
    def belongs_on_record(self) -> bool:
        """A result that depends on what one machine lacks does not follow from the case."""
        return not self.missing

    @property
    def model_files(self) -> set[str]:
        """The SHA-256 of each model that does not ship with the program."""
        return {sha256 for job, sha256 in self.models.items() if job != BUILT_IN}

    @property
    def array_versions(self) -> dict[str, str]:
        """The software that computed its arrays."""
        borrowed = {
            name.removesuffix(FOR_ARRAYS): version
            for name, version in self.versions.items()
            if name.endswith(FOR_ARRAYS)
        }
        return {name: borrowed.get(name, self.versions[name]) for name in self._own_software()}

    def resting_on(self, arrays: Iterable[StoredArray]) -> Self:
        """This result with its arrays. Other software that computed any of them is named."""
        ordered = sorted(arrays, key=lambda array: array.name)
        borrowed = {
            name + FOR_ARRAYS: version
            for array in ordered
            for name, version in array.computed_by.items()
            if version != self.versions.get(name)
        }
        return replace(
            self,
            versions=self.versions | borrowed,
            arrays={array.name: array.sha256 for array in ordered},
            array_data={array.sha256: array.data for array in ordered},
        )

    def _own_software(self) -> list[str]:
        return [name for name in self.versions if not name.endswith(FOR_ARRAYS)]


@dataclass(frozen=True, kw_only=True)
class ResultKind[R: Result]:
    """How one kind of result is computed, stored, checked and shown.

    A result holds whatever was asked for, such as its speaker, so that it can be computed again.
    """

    name: str
    """Its stored name, which is part of the case format."""
    title: str
    result_type: type[R]
    recompute: Callable[[SpeechStore, Contents, R, Progress], R]
    """The answer of this version to what was asked of a stored result."""
    fingerprint: Callable[[Contents, R], str]
    """Equal for two states of a case that must give the same answer to what was asked."""
    categories: Callable[[R], dict[str, str]]
    """Its findings that are not numbers, by what each is about. `verify` compares these and every
    stored number, and no other text."""
    subject: Callable[[R], str]
    """A later result on the same subject supersedes an earlier one."""
    summary: Callable[[R], str]
    """What the log says of it."""
    table: Callable[[R], list[list[str]]]
    """Its figures, as a header and rows."""
    for_report: Callable[[SpeechStore, Contents, Sequence[Result], Progress], list[R]]
    """Those that a report shows, computed afresh after the results of the kinds before it."""
    only_for_section: str | None = None
    """The optional section of a report without which they are not computed."""

    def read(self, text: str) -> R | None:
        """A stored result, or None if a newer version put into it what this one does not know.

        That may be a method or a kind of caution. From any other version it is `Damaged`.
        """
        try:
            result = from_json(text, self.result_type)
            # These look up every name that the result uses.
            self.categories(result)
            self.table(result)
        except (msgspec.DecodeError, Refusal, LookupError) as error:
            with suppress(msgspec.DecodeError):
                if is_newer(from_json(text, Result).versions.get(PROGRAM, "")):
                    return None
            raise Damaged(
                f"The case is damaged (a stored result: {str(error)[:80]}). Restore it from a "
                "backup."
            ) from error
        return result


def require_complete(result: Result) -> None:
    """Refuse a result for which this machine lacked something."""
    if result.missing:
        raise Refusal(result.missing[0])
