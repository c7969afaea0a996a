"""Everything that a report says, computed once for any choice of sections."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.progress import Progress, part, steps, unreported
from forensic_gui.case.contents import Contents
from forensic_gui.case.population import Population
from forensic_gui.case.store import Snapshot
from forensic_gui.engine.session import Session
from forensic_gui.engine.speech_store import SpeechStore
from forensic_gui.features.comparison.compare import compare, fingerprint
from forensic_gui.features.comparison.result_json import comparison_json
from forensic_gui.features.comparison.results import Comparison, Ranking, require_result
from forensic_gui.features.scoring.lineup import Lineup
from forensic_gui.features.sensitivity.blocks import Blocks, blocks
from forensic_gui.features.sensitivity.thresholds import ThresholdGrid, sensitivity
from forensic_gui.methods.registry import METHODS, distance_for


@dataclass(frozen=True)
class Material:
    snapshot: Snapshot
    comparison: Comparison
    speech_store: SpeechStore
    lineup: Lineup
    sensitivities: dict[int, ThresholdGrid]
    """By questioned voice."""
    blocks: dict[int, Blocks]
    """For each questioned voice whose ranking the thresholds do not move."""
    earlier: dict[int, Comparison]
    """The stored results, by log entry."""
    logged: bool

    @property
    def contents(self) -> Contents:
        return self.snapshot.contents

    @property
    def rankings(self) -> list[Ranking]:
        """Those that have figures."""
        return [ranking for ranking in self.comparison.rankings if ranking.rows]

    def json(self) -> dict[str, Any]:
        return comparison_json(self.comparison) | {"last_hash": self.snapshot.log[-1].hash}

    @cached_property
    def other_results(self) -> dict[int, Comparison]:
        """Each different ranking that was seen with other settings, recordings or regions."""
        firsts: dict[str, int] = {}
        for number, result in self.earlier.items():
            firsts.setdefault(result.fingerprint, number)
        same = {self.comparison.fingerprint}
        if not METHODS[self.comparison.analysis.method].referenced:  # a population moves no rank
            same.add(fingerprint(self.contents.drop(self.contents.all(Population))))
        return {n: self.earlier[n] for key, n in firsts.items() if key not in same}


def gather(session: Session, progress: Progress = unreported) -> Material:
    """Check the evidence and the record, and compare afresh, so that no result is out of date."""
    if problems := session.record_problems():
        raise Refusal(f"No report is made from a case that fails its checks. {problems[0]}")
    contents = session.contents
    for recording, report in steps(contents.recordings, part(progress, 0, 0.1)):
        for sha256 in recording.originals:
            with naming(recording.name):
                session.speech_store.require_intact(sha256, report)
    comparison = session.compare(part(progress, 0.1, 0.4))
    require_result(comparison)
    for cause in comparison.missing:
        raise Refusal(f"No report is made from an incomplete comparison. {cause}")
    snapshot = session.store.snapshot
    if snapshot.contents != contents:
        raise Refusal("The case changed while the report was being made. Make it again.")
    stored = session.stored_results()
    return material_at(
        session.speech_store,
        snapshot,
        stored,
        session.store.writable,
        part(progress, 0.4, 1),
        comparison,
    )


def material_at(
    speech_store: SpeechStore,
    snapshot: Snapshot,
    stored: dict[int, Comparison],
    logged: bool,
    progress: Progress = unreported,
    comparison: Comparison | None = None,
) -> Material:
    """The material as it stood at a snapshot."""
    comparison = comparison or compare(speech_store, snapshot.contents, part(progress, 0, 0.1))
    lineup = Lineup(speech_store, snapshot.contents)
    settings, sensitivities, by_blocks = comparison.analysis.settings, {}, {}
    for ranking, report in steps([r for r in comparison.rankings if r.rows], progress):
        speaker, method = ranking.speaker, ranking.method
        sensitivities[speaker] = sensitivity(
            lineup, ranking, distance_for(method), settings, part(report, 0, 0.8)
        )
        if not METHODS[method].distance:
            by_blocks[speaker] = blocks(lineup, ranking, method, settings, part(report, 0.8, 1))
    earlier = {
        number: result for number, result in stored.items() if number <= snapshot.log[-1].number
    }
    return Material(
        snapshot, comparison, speech_store, lineup, sensitivities, by_blocks, earlier, logged
    )
