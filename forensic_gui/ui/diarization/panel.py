"""The proposed speakers of the recording that was used last."""

from PySide6.QtWidgets import QGridLayout

from forensic_gui.case.diarization import Diarization
from forensic_gui.features.diarization.views import differences, speakers_table
from forensic_gui.report import colours
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.widgets.lazy import LazyPanel
from forensic_gui.ui.widgets.tables import Cell, TableView

_HELP = (
    "Click a turn to select it, and drag its borders. Pale stretches are doubtful or overlap, and "
    "are left out. Nothing is used until you accept a speaker."
)


class SpeakersPanel(LazyPanel):
    """A table of the speakers proposed for the recording that was used last."""

    def __init__(self, controller: CaseController) -> None:
        super().__init__()
        self._controller = controller
        self._filled: object = None
        self.title = widgets.label(bold=True)
        self.title.setMinimumWidth(1)  # a file's name may be one long word
        self.cautions = widgets.Banner()
        self.table = TableView("Proposed speakers")
        self.table.wrap_last_column()
        self.table.setMinimumHeight(7 * self.fontMetrics().height())
        self.buttons, self.lane_buttons = QGridLayout(), QGridLayout()
        notice = widgets.label(_HELP, quiet=True)
        self._proposal = widgets.holding(widgets.column((self.table, 1), self.lane_buttons, notice))
        body = widgets.column(
            self.buttons, self.title, self.cautions, (self._proposal, 100), None, margin=6
        )
        self.setLayout(widgets.column(widgets.scrolling(body)))
        for signal in (controller.contents_changed, controller.selection_changed):
            signal.connect(self.fill)

    @property
    def diarization(self) -> Diarization | None:
        recording = self._controller.shown()
        return self._controller.contents.diarization(recording.id) if recording else None

    @property
    def lane(self) -> int | None:
        """The number of the selected speaker."""
        return next(iter(self.table.selected_keys()), None)

    def fill(self) -> None:
        contents, recording, found = (
            self._controller.contents,
            self._controller.shown(),
            self.diarization,
        )
        if (contents, recording) == self._filled:
            return
        self._filled = contents, recording
        self.cautions.show_lines([])
        self._proposal.setVisible(found is not None)
        if recording is None or found is None:
            self.title.setText(
                f"The speakers of {recording.name} have not been separated." if recording else ""
            )
            self.table.show_rows((), [])
            return
        self.title.setText(f"{recording.name}: proposed by {found.origin}")
        self.cautions.show_lines(differences(contents, found))
        header, *rows = speakers_table(contents, found)
        body = [
            (
                lane,
                [Cell(name, swatch=colours.lane(lane)), *(Cell(t, 0) for t in rest), Cell(state)],
            )
            for lane, (name, *rest, state) in enumerate(rows)
        ]
        self.table.show_rows(list(map(Cell, header)), body)
        self.table.fit_columns(14)
        self.table.hideColumn(header.index("Turns"))  # the lanes show them, and room is short
        if self.lane is None:
            self.table.select(0)
