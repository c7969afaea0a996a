"""Computing what a report shows, and putting it on the record."""

from collections.abc import Sequence

from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.progress import Progress, part, steps, unreported
from forensic_gui.case.contents import Contents
from forensic_gui.engine.results import Result
from forensic_gui.engine.session import Session
from forensic_gui.engine.speech_store import SpeechStore
from forensic_gui.engine.stored_results import stored_results
from forensic_gui.features.comparison.kind import COMPARISON, comparison_among
from forensic_gui.features.comparison.material import Material
from forensic_gui.features.review.kinds import KINDS


def report_results(
    speech_store: SpeechStore, contents: Contents, without: Sequence[str], progress: Progress
) -> list[Result]:
    """Each kind's results for a report that leaves out these sections."""
    results: list[Result] = []
    kinds = [kind for kind in KINDS if kind.only_for_section not in without]
    for kind, report in steps(kinds, progress):
        results += kind.for_report(speech_store, contents, results, report)
    return results


def gather(
    session: Session, progress: Progress = unreported, without: Sequence[str] = ()
) -> Material:
    """Check the evidence and the record, and compute afresh, so that no result is out of date."""
    if problems := session.record_problems():
        raise Refusal(f"No report is made from a case that fails its checks. {problems[0]}")
    contents, speech_store = session.contents, session.speech_store
    for recording, report in steps(contents.recordings, part(progress, 0, 0.1)):
        for sha256 in recording.originals:
            with naming(recording.name):
                speech_store.require_intact(sha256, report)
    results = report_results(speech_store, contents, without, part(progress, 0.1, 1))
    session.record(COMPARISON, comparison_among(results))
    # The rest is logged after the report's own position in the log. Otherwise two copies of one
    # compared case would give reports that differ in the times of those entries.
    snapshot = session.store.snapshot
    kinds = {kind.result_type: kind for kind in KINDS}
    for result in results:
        session.record(kinds[type(result)], result)
    if snapshot.contents != contents:
        raise Refusal("The case changed while the report was being made. Make it again.")
    stored = {own.entry.number: own.result for own in stored_results(session.store, KINDS)}
    return Material(snapshot, speech_store, results, stored, session.store.writable)
