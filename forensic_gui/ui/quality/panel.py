"""One recording: what was measured, what the examiner knows, and its regions."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QAbstractItemView

from forensic_gui.base.words import clock
from forensic_gui.case import edits
from forensic_gui.case.contents import Entries, Recording, Region
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.widgets.forms import TextForm
from forensic_gui.ui.widgets.lazy import LazyPanel
from forensic_gui.ui.widgets.tables import Cell, TableView

_HEADERS = (Cell("Start"), Cell("End"), Cell("Region"), Cell("Label"))


class RecordingPanel(LazyPanel):
    """The format, quality, entries and regions of the recording that was used last."""

    region_chosen = Signal(object)

    def __init__(self, controller: CaseController) -> None:
        super().__init__()
        self._controller = controller
        self._recording: Recording | None = None
        self._regions: tuple[Region, ...] | None = None
        self._name = widgets.Line(bold=True)
        self.verdict, self.measures = widgets.label(), widgets.label()
        self._hash = widgets.Line(quiet=True)
        self.measures.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.form = TextForm(Entries)
        self.form.finished.connect(self._save)
        self.regions = TableView("Regions")
        self.regions.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.regions.chosen.connect(self.region_chosen)
        self.buttons = widgets.row(None)
        facts = widgets.column(self._name, self.verdict, self.measures, self._hash, None)
        self.setLayout(
            widgets.row(
                (widgets.scrolling(facts), 1),
                (widgets.scrolling(widgets.column(self.form)), 1),
                (widgets.column((self.regions, 1), self.buttons), 1),
                margin=6,
            )
        )
        for signal in (
            controller.contents_changed,
            controller.comparison_changed,
            controller.selection_changed,
        ):
            signal.connect(self.invalidate)
        controller.settling.connect(self.form.finish)

    def fill(self) -> None:
        controller, recording = self._controller, self._controller.shown()
        if (recording and recording.id) != (self._recording and self._recording.id):
            self.form.finish()
        self._recording = recording
        self.form.show_values(
            recording.entries if recording else Entries(),
            read_only=not (recording and controller.writable),
        )
        self._name.setText(recording.name if recording else "No recording")
        self._hash.setText(f"SHA-256 {recording.sha256}" if recording else "")
        found = controller.examined().get(recording.id) if recording else None
        lines = [str(found.format)] if found and found.format else []
        if found and found.quality:
            lines += [f"{name}: {value}" for name, value in found.quality.measures()]
        self.verdict.setText(str(found.quality or found.problem) if found else "")
        self.measures.setText("\n".join(lines))
        regions = controller.contents.regions_of(recording.id) if recording else ()
        if regions != self._regions:
            self._regions = regions
            rows = [
                (
                    r,
                    [
                        Cell(clock(r.start_s, 3), r.start_s),
                        Cell(clock(r.end_s, 3), r.end_s),
                        Cell(r.kind),
                        Cell(r.label),
                    ],
                )
                for r in regions
            ]
            self.regions.show_rows(_HEADERS, rows, (12, 12, 10))

    def _save(self, texts: dict[str, str]) -> None:
        if self._recording is not None:
            self._controller.edit(edits.set_entries(self._recording.id, texts))
