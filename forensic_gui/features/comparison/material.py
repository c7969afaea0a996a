"""Everything that a report says, computed once for any choice of sections."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from forensic_gui.case.contents import Contents
from forensic_gui.case.integrity import history
from forensic_gui.case.population import Population
from forensic_gui.case.store import Snapshot
from forensic_gui.engine.results import Result
from forensic_gui.engine.speech_store import SpeechStore
from forensic_gui.features.comparison.compare import fingerprint
from forensic_gui.features.comparison.kind import comparison_among
from forensic_gui.features.comparison.result_json import comparison_json
from forensic_gui.features.comparison.results import Comparison, Ranking
from forensic_gui.features.scoring.lineup import Lineup
from forensic_gui.methods.registry import METHODS


@dataclass(frozen=True)
class Material:
    """A case at one moment, with its fresh results and those that it stored before."""

    snapshot: Snapshot
    speech_store: SpeechStore
    results: Sequence[Result]
    """Computed afresh, in the order of their kinds."""
    stored: Mapping[int, Result]
    """By log entry."""
    logged: bool

    @property
    def contents(self) -> Contents:
        return self.snapshot.contents

    def of[R: Result](self, result_type: type[R]) -> list[R]:
        """The fresh results of one kind."""
        return [result for result in self.results if isinstance(result, result_type)]

    @cached_property
    def comparison(self) -> Comparison:
        return comparison_among(self.results)

    @property
    def rankings(self) -> list[Ranking]:
        """Those that have figures."""
        return [ranking for ranking in self.comparison.rankings if ranking.rows]

    @cached_property
    def lineup(self) -> Lineup:
        return Lineup(self.speech_store, self.contents)

    def json(self) -> dict[str, Any]:
        return comparison_json(self.comparison) | {"last_hash": self.snapshot.log[-1].hash}

    @cached_property
    def earlier(self) -> dict[int, Comparison]:
        """The comparisons that were stored up to this moment, by log entry."""
        return {
            number: result
            for number, result in self.stored.items()
            if isinstance(result, Comparison) and number <= self.snapshot.log[-1].number
        }

    @cached_property
    def _fingerprints(self) -> dict[int, str]:
        """Of the case at each stored comparison. Another version may have taken them otherwise."""
        states = history(self.snapshot.log)
        return {e.number: fingerprint(state) for e, state in states if e.number in self.earlier}

    @cached_property
    def other_results(self) -> dict[int, Comparison]:
        """Each different ranking that was seen with other settings, recordings or regions."""
        first_entries: dict[str, int] = {}
        for number, seen in self._fingerprints.items():
            first_entries.setdefault(seen, number)
        same = {self.comparison.fingerprint}
        if not METHODS[self.comparison.analysis.method].referenced:  # a population moves no rank
            same.add(fingerprint(self.contents.drop(self.contents.all(Population))))
        return {n: self.earlier[n] for seen, n in first_entries.items() if seen not in same}
