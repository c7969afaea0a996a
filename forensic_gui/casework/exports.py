"""Results, the log and studies as files."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict
from datetime import date
from pathlib import Path

from forensic_gui.base.errors import Refusal
from forensic_gui.base.tables import Table, write_csv
from forensic_gui.case.log import log_table
from forensic_gui.casework.comparing.result_json import comparison_json
from forensic_gui.casework.comparing.result_tables import ranking_table
from forensic_gui.casework.comparing.results import Comparison
from forensic_gui.casework.preferences import load_preferences
from forensic_gui.casework.session import Session
from forensic_gui.report.document import Block, Document, Section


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
    _export(session, path, "the audit log", log_table(log), list(map(asdict, log)))


def require_figures_path(path: Path) -> None:
    """Before long work, so that it is not done in vain."""
    if path.suffix.lower() not in (".csv", ".json", ".pdf"):
        raise Refusal(f"{path.name}: end the name in .csv, .json or .pdf.")
    if not path.absolute().parent.is_dir():
        raise Refusal(f"{path}: its folder does not exist.")


def export_figures(
    path: Path,
    title: str,
    rows: Table,
    value: object,
    opening: Sequence[Block],
    sections: Callable[[], Sequence[Section]],
) -> None:
    """Work that belongs to no case, as a table, as JSON or as a document."""
    from forensic_gui.report.pdf import Typesetter

    require_figures_path(path)
    with Session.unsaved() as session:
        if path.suffix.lower() != ".pdf":
            _export(session, path, title, rows, value)
            return
        own, day = load_preferences(), date.today().isoformat()
        document = Document(title, title, own.laboratory, "", day, own.paper, opening, sections())
        made = Typesetter(document, None, json.dumps(value)).pdf()
        session.export(path, title, lambda target: target.write_bytes(made))
