"""The audit log."""

from forensic_gui.case.log import Entry, breaks
from forensic_gui.engine.jobs import Lane
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.widgets.lazy import LazyPanel
from forensic_gui.ui.widgets.tables import Cell, TableRow, TableView

_HEADERS = (Cell("No."), Cell("When"), Cell("Who"), Cell("Action"), Cell("What"))


class LogPanel(LazyPanel):
    """The audit log, newest first, with any break in its chain."""

    def __init__(self, controller: CaseController) -> None:
        super().__init__()
        self._controller = controller
        self._hash = widgets.Line(quiet=True)
        self.breaks = widgets.Banner()
        self.table = TableView("Audit log")
        self.buttons = widgets.row((self._hash, 1))
        self.setLayout(widgets.column(self.buttons, self.breaks, (self.table, 1), margin=6))
        controller.snapshot_changed.connect(self.invalidate)

    def fill(self) -> None:
        log = self._controller.snapshot.log

        def show(found: tuple[list[TableRow], list[str]]) -> None:
            self._hash.setText(f"Newest first. Last hash: {log[-1].hash}" if log else "")
            self.table.show_rows(_HEADERS, found[0], (6, 26, 18, 9))
            self.breaks.show_lines(found[1] if log else [])

        self._controller.runner.submit(
            Lane.DETAIL,
            lambda _: (list(map(_row, reversed(log))), list(breaks(log))),
            show,
            key="log",
        )


def _row(entry: Entry) -> TableRow:
    texts = (entry.time.replace("T", " "), entry.who, entry.action)
    what = Cell(" ".join(entry.summary.split()), tip=entry.summary)
    return entry.number, [Cell(str(entry.number), entry.number), *map(Cell, texts), what]
