"""Results, the log and studies as files."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict
from datetime import date
from pathlib import Path

from forensic_gui.base.errors import Refusal
from forensic_gui.base.tables import TableRows, write_csv
from forensic_gui.case.log import log_table
from forensic_gui.engine.preferences import load_preferences
from forensic_gui.engine.session import Session
from forensic_gui.report.document import Block, Document, Section


def export_data(session: Session, path: Path, what: str, rows: TableRows, value: object) -> None:
    """Export `rows` as CSV or `value` as JSON, according to the file's extension."""
    match path.suffix.lower():
        case ".csv":
            session.export(path, what, lambda target: write_csv(target, rows))
        case ".json":
            text = json.dumps(value, indent=1, ensure_ascii=False)
            session.export(path, what, lambda target: target.write_text(text, "utf-8"))
        case _:
            raise Refusal(f"{path.name}: end the name in .csv or .json.")


def export_log(session: Session, path: Path) -> None:
    """Export the case's audit log as CSV or JSON."""
    log = session.store.snapshot.log
    export_data(session, path, "the audit log", log_table(log), list(map(asdict, log)))


def require_figures_path(path: Path) -> None:
    """Before long work, so that it is not done in vain."""
    if path.suffix.lower() not in (".csv", ".json", ".pdf"):
        raise Refusal(f"{path.name}: end the name in .csv, .json or .pdf.")
    if not path.absolute().parent.is_dir():
        raise Refusal(f"{path}: its folder does not exist.")


def export_figures(
    path: Path,
    title: str,
    rows: TableRows,
    value: object,
    opening: Sequence[Block],
    sections: Callable[[], Sequence[Section]],
) -> None:
    """Work that belongs to no case, as a table, as JSON or as a document."""
    from forensic_gui.report.pdf import Typesetter

    require_figures_path(path)
    with Session.unsaved() as session:
        if path.suffix.lower() != ".pdf":
            export_data(session, path, title, rows, value)
            return
        own, day = load_preferences(), date.today().isoformat()
        document = Document(title, title, own.laboratory, "", day, own.paper, opening, sections())
        made = Typesetter(document, None, json.dumps(value)).pdf()
        session.export(path, title, lambda target: target.write_bytes(made))
