"""One recording: what was measured, what the examiner knows, and its regions."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QWidget

from forensic_gui.audio.metadata import CLAIMS, NOT_CHECKED, Metadata
from forensic_gui.base.errors import naming
from forensic_gui.base.progress import Progress
from forensic_gui.base.words import clock
from forensic_gui.case import edits
from forensic_gui.case.contents import Entries, Recording, Region
from forensic_gui.engine.jobs import Lane
from forensic_gui.options.detections import Detection
from forensic_gui.report import colours
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.latest_job import LatestJob
from forensic_gui.ui.widgets.forms import TextForm
from forensic_gui.ui.widgets.lazy import LazyPanel
from forensic_gui.ui.widgets.tables import Cell, TableView

_HEADERS = (Cell("Start"), Cell("End"), Cell("Region"), Cell("Label"))
_DETECTION_HEADERS = (Cell("Start"), Cell("End"), Cell("Detected"))


class RecordingPanel(LazyPanel):
    """The format, quality, entries, regions and detections of the recording that was used last."""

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
        self._claims_title = widgets.label(CLAIMS, bold=True)
        self._claims_title.setToolTip(NOT_CHECKED)
        self.claims = widgets.label()
        self.claims.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        # A tag may be one long word, which must not widen the panel.
        self.claims.setMinimumWidth(1)
        self._claims_job = LatestJob(controller, Lane.DETAIL, tell=self.claims.setText)
        self.form = TextForm(Entries)
        self.form.finished.connect(self._save)
        self.regions = TableView("Regions")
        self.regions.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.regions.chosen.connect(self.region_chosen)
        self.buttons = widgets.row(None)
        self.detections = TableView("What the program detected")
        self.detections.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.detections.chosen.connect(self.region_chosen)
        self.detection_buttons = widgets.row(None)
        self._detections: tuple[Detection, ...] = ()
        self._detected = QWidget()
        self._detected.setLayout(widgets.column((self.detections, 1), self.detection_buttons))
        self._detected.hide()
        facts = widgets.column(
            self._name,
            self.verdict,
            self.measures,
            self._hash,
            self._claims_title,
            self.claims,
            None,
        )
        self.setLayout(
            widgets.row(
                (widgets.scrolling(facts), 5),
                (widgets.scrolling(widgets.column(self.form)), 4),
                (widgets.column((self.regions, 1), self.buttons), 4),
                (self._detected, 5),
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
        lines = [str(found.format), *found.format.remarks] if found and found.format else []
        if found and found.quality:
            lines += [f"{name}: {value}" for name, value in found.quality.measures()]
        self.verdict.setText(str(found.quality or found.problem) if found else "")
        self.measures.setText("\n".join(lines))
        self._ask_for_claims(recording)
        self._show_detections(controller.detections())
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
            self.regions.show_rows(_HEADERS, rows, (11, 11, 9))

    def _ask_for_claims(self, recording: Recording | None) -> None:
        session = self._controller.session
        if not self._claims_job.changed(recording and (recording.sha256, recording.reading)):
            return
        self._show_claims(Metadata())
        if recording is None or session is None:
            return

        def read(_: Progress) -> Metadata:
            with naming(recording.name):
                return session.speech_store.metadata(recording)

        self._claims_job.run(read, self._show_claims)

    def _show_claims(self, metadata: Metadata) -> None:
        lines = [f"{title}: {claim}" for title, claim in metadata.rows()]
        self._claims_title.setVisible(bool(lines))
        self.claims.setText("\n".join([*lines, NOT_CHECKED] if lines else []))

    def _show_detections(self, detections: tuple[Detection, ...]) -> None:
        self._detected.setVisible(bool(detections))
        if detections != self._detections:
            self._detections = detections
            rows = [
                (
                    own,
                    [
                        Cell(clock(own.start_s, 2), own.start_s),
                        Cell(clock(own.end_s, 2), own.end_s),
                        Cell(
                            f"{own.title.capitalize()}, {own.treatment}",
                            swatch=colours.TREATMENTS[own.treatment],
                        ),
                    ],
                )
                for own in detections
            ]
            self.detections.show_rows(_DETECTION_HEADERS, rows, (9, 9))

    def _save(self, texts: dict[str, str]) -> None:
        if self._recording is not None:
            self._controller.edit(edits.set_entries(self._recording.id, texts))
