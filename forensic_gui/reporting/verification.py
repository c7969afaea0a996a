"""Verifying a case together with a report that is said to come from it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import msgspec

from forensic_gui.base.errors import Damaged, Refusal, naming
from forensic_gui.base.files import printable, sha256_of
from forensic_gui.base.progress import Progress, unreported
from forensic_gui.base.stored import from_json, stored
from forensic_gui.base.versions import versions
from forensic_gui.case.store import Snapshot
from forensic_gui.engine.session import Session
from forensic_gui.engine.verification import Check, Verification, Verifier, other_software, verify
from forensic_gui.features.comparison.material import Material
from forensic_gui.features.review.kinds import KINDS
from forensic_gui.report.pdf import read_attachment
from forensic_gui.reporting.build import Provenance, typesetter
from forensic_gui.reporting.gathering import report_results


@stored("report", "versions")
@dataclass(frozen=True)
class _Attachment:
    """The part of a report's attached results that says where it came from."""

    report: Provenance
    versions: dict[str, str]


def verify_folder(case: Path, report: Path | None, progress: Progress = unreported) -> Verification:
    """As `verify_case`. A case that is too damaged to open fails too."""
    try:
        with Session.open(case) as session:
            return verify_case(session, report, progress)
    except Damaged as cause:
        return Verification((Check(False, str(cause)),), ())


def verify_case(
    session: Session, report: Path | None = None, progress: Progress = unreported
) -> Verification:
    """Check the record, the originals, every stored result and, if one is given, a report."""
    if report is None:
        return verify(session, KINDS, progress)
    with naming(printable(report)):
        sha256 = sha256_of(report)
    return verify(session, KINDS, progress, partial(_report_checks, report, sha256))


def _report_checks(
    path: Path, sha256: str, verifier: Verifier, progress: Progress
) -> Iterator[Check]:
    name, log = printable(path.name), verifier.snapshot.log
    try:
        attachment = from_json(read_attachment(path) or b"", _Attachment)
    except msgspec.DecodeError:
        yield Check(False, f"This case did not produce {name}: it has no results attached.")
        return
    origin = attachment.report
    reached = any((e.number, e.hash) == (origin.log_entries, origin.last_hash) for e in log)
    exports = (e for e in log if e.action == "export" and e.number in verifier.states)
    maker = other_software(attachment.versions, versions())
    if entry := next((e for e in exports if e.parsed().sha256 == sha256), None):
        yield Check(True, f"This case produced {name}: log entry {entry.number} has its hash.")
    elif reached and _made_again(verifier, origin, progress) == path.read_bytes():
        yield Check(True, f"This case produced {name}: making it again gives the same bytes.")
        if origin.logged:
            yield Check(
                False,
                f"The export of {name} was logged, and this log lacks that entry. It was cut "
                "short, or copied before the report was made.",
            )
    elif reached and maker and not origin.logged:
        yield Check(
            False,
            f"This version cannot tell whether this case produced {name}. It says that it was made "
            f"from a read-only case, so its hash is not in the log, and by {maker}. Verify it with "
            "that software, which can make it again.",
            needs_other_software=True,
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


def _made_again(verifier: Verifier, origin: Provenance, progress: Progress) -> bytes | None:
    if origin.log_entries not in verifier.states:
        return None
    log = tuple(entry for entry in verifier.snapshot.log if entry.number <= origin.log_entries)
    then = Snapshot(verifier.states[origin.log_entries], log)
    speech_store, layout = verifier.speech_store(versions()), origin.layout
    try:
        results = report_results(speech_store, then.contents, layout.without, progress)
        material = Material(then, speech_store, results, verifier.stored_results, origin.logged)
        return typesetter(material, layout).pdf()
    except Refusal:
        return None
