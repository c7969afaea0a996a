"""One recording's regions, and what the program detected in it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QAbstractItemView, QGridLayout

from forensic_gui.base.words import clock
from forensic_gui.case.contents import Region
from forensic_gui.options.detections import Detection
from forensic_gui.report import colours
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.widgets.lazy import LazyPanel
from forensic_gui.ui.widgets.tables import Cell, TableView

_HEADERS = (Cell("Start"), Cell("End"), Cell("Region"), Cell("Label"))
_DETECTION_HEADERS = (Cell("Start"), Cell("End"), Cell("Detected"))
_NO_REGIONS = (
    "All of it is compared. Select a stretch, and press X to exclude it, I to include only that, "
    "or N for a note."
)


class RegionsPanel(LazyPanel):
    """Two lists for the recording that was used last. A chosen row is selected on the waveform."""

    region_chosen = Signal(object)

    def __init__(self, controller: CaseController) -> None:
        super().__init__()
        self._controller = controller
        self._regions: tuple[Region, ...] | None = None
        self._detections: tuple[Detection, ...] = ()
        self.regions, self.detections = TableView("Regions"), TableView("What the program detected")
        for table in (self.regions, self.detections):
            table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
            table.chosen.connect(self.region_chosen)
        self.detections.wrap_last_column()
        self.buttons, self.detection_buttons = QGridLayout(), QGridLayout()
        self._hint = widgets.label(_NO_REGIONS, quiet=True)
        title = widgets.label(self.detections.accessibleName(), bold=True)
        self._detected = widgets.holding(
            widgets.column(title, (self.detections, 1), self.detection_buttons)
        )
        self._detected.hide()
        self.setLayout(
            widgets.column(
                self._hint, (self.regions, 1), self.buttons, (self._detected, 1), margin=6
            )
        )
        for signal in (
            controller.contents_changed,
            controller.comparison_changed,
            controller.selection_changed,
        ):
            signal.connect(self.invalidate)

    def fill(self) -> None:
        controller, recording = self._controller, self._controller.shown()
        self._show_detections(controller.detections())
        regions = controller.contents.regions_of(recording.id) if recording else ()
        self._hint.setVisible(recording is not None and not regions)
        if regions != self._regions:
            self._regions = regions
            rows = [(own, [*_times(own, 3), Cell(own.kind), Cell(own.label)]) for own in regions]
            self.regions.show_rows(_HEADERS, rows, (10, 10, 8, 6))

    def _show_detections(self, detections: tuple[Detection, ...]) -> None:
        self._detected.setVisible(bool(detections))
        if detections != self._detections:
            self._detections = detections
            rows = [(own, [*_times(own, 2), _kind(own)]) for own in detections]
            self.detections.show_rows(_DETECTION_HEADERS, rows, (9, 9, 9))


def _times(stretch: Region | Detection, decimals: int) -> list[Cell]:
    return [Cell(clock(time_s, decimals), time_s) for time_s in (stretch.start_s, stretch.end_s)]


def _kind(detection: Detection) -> Cell:
    text = f"{detection.title.capitalize()}, {detection.treatment}"
    return Cell(text, swatch=colours.TREATMENTS[detection.treatment])
