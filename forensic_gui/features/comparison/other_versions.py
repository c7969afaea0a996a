"""What other versions of the program stored for the very comparison that is now on show."""

from collections.abc import Mapping, Sequence

from forensic_gui.base.words import listed
from forensic_gui.case.integrity import history
from forensic_gui.case.log import Entry
from forensic_gui.engine.results import Result
from forensic_gui.engine.session import Session
from forensic_gui.engine.stored_results import stored_results
from forensic_gui.engine.verification import other_software
from forensic_gui.features.comparison.compare import fingerprint
from forensic_gui.features.comparison.kind import COMPARISON
from forensic_gui.features.comparison.results import Comparison
from forensic_gui.features.likelihood import wording


def differing_versions(
    log: Sequence[Entry], stored: Mapping[int, Result], comparison: Comparison
) -> list[str]:
    """A sentence for each other version whose stored ranks or LRs are not the present ones."""
    by_others = {
        number: result
        for number, result in stored.items()
        if isinstance(result, Comparison) and result.versions != comparison.versions
    }
    if not by_others:
        return []
    sentences = {}
    for entry, contents in history(log):
        result = by_others.get(entry.number)
        if result is None or fingerprint(contents) != comparison.fingerprint:
            continue
        if _outcomes(result) != _outcomes(comparison):
            maker = other_software(result.versions, comparison.versions)
            sentences[maker] = (
                f"{maker} gave another outcome for this same comparison. It stays in the case as "
                f"it was stored, at log entry {entry.number}: {listed(_outcomes(result), most=8)}."
            )
    return list(sentences.values())


def notes_on_other_versions(session: Session, comparison: Comparison) -> list[str]:
    """`differing_versions` for an open case."""
    stored = stored_results(session.store, [COMPARISON])
    results = {own.entry.number: own.result for own in stored if own.kind}
    return differing_versions(session.store.snapshot.log, results, comparison)


def _outcomes(comparison: Comparison) -> list[str]:
    outcomes = []
    for ranking in comparison.rankings:
        for row in ranking.rows:
            ratio = f" with LR {wording.short(row.lr)}" if row.lr else ""
            outcomes.append(f"{row.name} at rank {row.rank}{ratio}")
    return outcomes
