"""The room check."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout, QWidget

from forensic_gui.base.errors import Refusal
from forensic_gui.base.progress import Progress
from forensic_gui.engine.jobs import Lane
from forensic_gui.features.capture import room_check
from forensic_gui.features.capture.edits import add_room_check
from forensic_gui.features.capture.room_check import SILENCE_S, SPEECH_S, Observations, RoomSound
from forensic_gui.options.capturing import Setup
from forensic_gui.options.room import Room
from forensic_gui.ui import widgets
from forensic_gui.ui.capture.setup import SetupForm
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.widgets.asking import Dialog, ask_file
from forensic_gui.ui.widgets.tables import Cell, TableView

_HEADERS = (Cell("Measure"), Cell("Here"), Cell("The paper's studio"), Cell("Verdict"))
_UNCALIBRATED = 39  # the box's lowest value, just under the least level that `Room` takes


class RoomDialog(Dialog):
    """Measures a room in three steps, and stores the result with a recording session."""

    def __init__(self, parent: QWidget, controller: CaseController) -> None:
        super().__init__(parent, "Room check")
        self._controller = controller
        self._seen, self.room = Observations(), Room()
        self.form = SetupForm(controller, takes=False)
        self.full_scale = QDoubleSpinBox(
            decimals=1, minimum=_UNCALIBRATED, maximum=180, suffix=" dB SPL at 0 dBFS"
        )
        self.full_scale.setSpecialValueText("Uncalibrated")
        self.full_scale.setAccessibleName("Calibration")
        self.full_scale.setKeyboardTracking(False)
        self.full_scale.setToolTip(
            "A calibrator's level, minus the dBFS that it gives on this microphone"
        )
        self.form.grid.addWidget(widgets.label("Calibration"), 1, 2)
        self.form.grid.addWidget(self.full_scale, 1, 3)
        grid = QGridLayout()
        steps: tuple[tuple[str, dict[str, Callable[[], None]]], ...] = (
            (
                f"1. Keep silent for {SILENCE_S} s.",
                {"Record the silence": partial(self._listen, "silence", SILENCE_S)},
            ),
            (
                f"2. Speak from the speaker's seat for {SPEECH_S} s.",
                {"Record the speech": partial(self._listen, "speech", SPEECH_S)},
            ),
            (
                "3. Put a loudspeaker in that seat, and keep silent.",
                {"Play the sweep": self._sweep, "Import an impulse response…": self._import},
            ),
        )
        for row, (text, buttons) in enumerate(steps):
            grid.addWidget(widgets.label(text, wrap=False), row, 0)
            for column, (title, act) in enumerate(buttons.items(), 1):
                grid.addWidget(widgets.button(title, act), row, column)
        self._steps = widgets.holding(widgets.column(self.form, grid))
        self.problem = widgets.Banner()
        self.table = TableView("Room measures")
        self.table.setMinimumSize(760, 6 * self.table.verticalHeader().defaultSectionSize())
        self.verdict, self._bands = widgets.label(bold=True), widgets.label(quiet=True)
        self.ok.setText("Store with the session")
        self.form.failed.connect(self._refuse)
        self.form.session.textChanged.connect(self._show_stored)
        self.full_scale.valueChanged.connect(self._calibrate)
        for key in ("room", "devices"):
            self.finished.connect(lambda _, key=key: controller.runner.drop(key))
        self.form.find_devices()
        self._show_stored()
        self.ask(
            widgets.column(self._steps, self.problem, (self.table, 1), self._bands, self.verdict),
            self._store,
        )

    def _listen(self, what: str, seconds: float) -> None:
        self._with_setup(what, lambda setup, progress: room_check.listen(setup, seconds, progress))

    def _sweep(self) -> None:
        loudspeaker = self._controller.preferences.loudspeaker
        self._with_setup(
            "response", lambda setup, progress: room_check.sweep_room(setup, loudspeaker, progress)
        )

    def _import(self) -> None:
        def chosen(path: Path) -> None:
            self._observe("response", lambda _: room_check.read_response(str(path)))

        ask_file(self, "Import an impulse response", chosen)

    def _with_setup(self, what: str, hear: Callable[[Setup, Progress], RoomSound]) -> None:
        try:
            self._observe(what, partial(hear, self.form.setup()))
        except Refusal as cause:
            self._refuse(cause)

    def _observe(self, what: str, hear: Callable[[Progress], RoomSound]) -> None:
        before = self._seen

        def work(progress: Progress) -> tuple[Observations, Room]:
            seen = replace(before, **{what: hear(progress)})
            return seen, seen.measure()

        def done(found: tuple[Observations, Room]) -> None:
            self._seen, self.room = found
            self._calibrate()

        self.problem.show_lines([])
        self._steps.setEnabled(False)
        self.ok.setEnabled(False)
        self.verdict.setText("Listening…")
        self._controller.runner.submit(Lane.CAPTURE, work, done, key="room", failed=self._refuse)

    def _refuse(self, cause: Refusal) -> None:
        self.problem.show_lines([str(cause)])
        self._show_stored()

    def _calibrate(self) -> None:
        level = self.full_scale.value()
        self.room = replace(self.room, full_scale_db=level if level >= _UNCALIBRATED + 1 else None)
        self._show_stored()

    def _show_stored(self) -> None:
        """What was just measured, over what the session already has."""
        measured = self.room.over(Room()) != Room()
        room = self.room.over(self._controller.contents.room(self.form.session.text().strip()))
        rows = [
            (
                found.measure,
                [*map(Cell, found[:3]), Cell(found.verdict, caution=found.meets is False)],
            )
            for found in room.findings()
        ]
        self.table.show_rows(_HEADERS, rows, (30, 30, 22))
        self._bands.setText(room.band_text())
        self.verdict.setText(room.verdict() if room != Room() else "")
        self._steps.setEnabled(True)
        self.ok.setEnabled(measured)

    def _store(self) -> None:
        self._controller.edit(add_room_check(self.form.session.text().strip(), self.room))
