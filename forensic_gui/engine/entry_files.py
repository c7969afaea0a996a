"""The recordings' entries, to and from a spreadsheet's file."""

from pathlib import Path

from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.files import printable
from forensic_gui.base.tables import read_text, write_csv
from forensic_gui.case import entries
from forensic_gui.engine.session import Session


def import_entries(session: Session, path: Path) -> entries.TableOfEntries:
    """Enter what a table says, as one edit. Gives what was read."""
    with naming(printable(path)):
        table = entries.read_entries(session.contents, read_text(path))
        if table is None:
            raise Refusal(
                f"it needs a column headed “{entries.RECORDING}”, and one for an entry such as "
                f"“{entries.ENTRY_LABELS['exhibit']}”, over a row for each recording. Save it "
                "as CSV."
            )
    session.store.apply(entries.set_entries_of_many(table.texts))
    return table


def export_entries(session: Session, path: Path) -> None:
    """Write every recording's entries as CSV, which `import_entries` reads."""
    rows = list(entries.entries_table(session.contents))
    session.export(path, "the recordings' entries", lambda target: write_csv(target, rows))
