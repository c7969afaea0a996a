"""Results and the log as files."""

import json
from pathlib import Path

import msgspec

from forensic_gui.base.errors import Refusal
from forensic_gui.base.tables import Table, write_csv
from forensic_gui.case.log import log_table
from forensic_gui.casework.results import Comparison
from forensic_gui.casework.session import Session
from forensic_gui.casework.summaries import comparison_json, ranking_table


def _export(session: Session, path: Path, what: str, rows: Table, value: object) -> None:
    match path.suffix.lower():
        case ".csv":
            session.export(path, what, lambda target: write_csv(target, rows))
        case ".json":
            text = json.dumps(value, indent=1, ensure_ascii=False)
            session.export(path, what, lambda target: target.write_text(text, "utf-8"))
        case _:
            raise Refusal(f"{path.name}: end the name in .csv or .json.")


def export_results(session: Session, comparison: Comparison, path: Path) -> None:
    rows = ranking_table(comparison, comparison.rankings + comparison.among_questioned)
    _export(session, path, "the results", rows, comparison_json(comparison))


def export_log(session: Session, path: Path) -> None:
    log = session.store.snapshot.log
    _export(session, path, "the audit log", log_table(log), msgspec.to_builtins(log))
