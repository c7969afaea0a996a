"""A corpus's speakers and files side by side, over its counts and problems."""

from collections import deque
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from forensic_gui.base.errors import Refusal
from forensic_gui.base.words import count, folded
from forensic_gui.engine.jobs import Lane, Runner
from forensic_gui.features.populations.census import AudioFindings, Census, Problem, take_census
from forensic_gui.features.populations.sheet import Sheet
from forensic_gui.report import colours
from forensic_gui.ui import widgets
from forensic_gui.ui.populations.grid import LabelGrid, SheetEdit
from forensic_gui.ui.populations.speaker_list import SpeakerList
from forensic_gui.ui.widgets.theme import icon

_MOST_UNDONE = 50
_PROBLEM_LINES = 7


class SheetEditor(QWidget):
    """Holds the sheet as it is being edited. Its census is taken off the event loop."""

    changed = Signal()
    """The user edited the sheet."""
    refused = Signal(object)

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._runner, self._key = runner, f"census {id(self)}"
        self.sheet: Sheet | None = None
        self.census: Census | None = None
        self._audio = AudioFindings()
        self._earlier: deque[Sheet] = deque(maxlen=_MOST_UNDONE)
        self.speakers, self.grid = SpeakerList(), LabelGrid()
        self.find_box = QLineEdit(placeholderText="Find a file or speaker", clearButtonEnabled=True)
        self.find_box.setAccessibleName("Find a file or speaker")
        self.shown = widgets.label(wrap=False, quiet=True)
        self.show_all = widgets.button("Show all files", self._show_all)
        self.forget = widgets.button(
            "Forget missing files", lambda: self.edit(Sheet.without_missing)
        )
        self.counts = widgets.label(bold=True)
        self.problems = QListWidget()
        self.problems.setWordWrap(True)
        self.problems.setIconSize(QSize(16, 16))
        self.problems.setAccessibleName("Problems")
        self.problems.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.problems.setFixedHeight(_PROBLEM_LINES * (self.fontMetrics().height() + 5))
        tools = widgets.row((self.find_box, 1), self.shown, self.show_all, None)
        tools.addWidget(widgets.label("Tinted italics are guesses.", wrap=False, quiet=True))
        widgets.offer(tools, *(self.grid.commands[name] for name in ("fill", "paste", "undo")))
        tables = widgets.row((self.speakers, 2), (widgets.column(tools, (self.grid, 1)), 5))
        counts = widgets.row((self.counts, 1), self.forget)
        self.setLayout(widgets.column((tables, 1), counts, self.problems))
        self.grid.edited.connect(self.edit)
        self.grid.refused.connect(self.refused)
        self.grid.undo_wanted.connect(self._undo)
        self.speakers.ticked.connect(self._tick)
        self.speakers.chosen.connect(self._go_to)
        self.find_box.textChanged.connect(self._find)
        self.problems.itemClicked.connect(self._show_problem)
        self.problems.itemActivated.connect(self._show_problem)
        self.load(None)

    def load(self, sheet: Sheet | None) -> None:
        """Begin with another sheet."""
        self._earlier.clear()
        self._audio, self.census = AudioFindings(), None
        self.speakers.show_speakers(())
        self.problems.clear()
        self.counts.setText("")
        self.grid.show_rows(None, ())
        self._show(sheet)
        self._show_all()

    def edit(self, edit: SheetEdit) -> None:
        if (sheet := self.sheet) is None:
            return
        try:
            edited = edit(sheet)
        except Refusal as cause:
            self.refused.emit(cause)
        else:
            self._earlier.append(sheet)
            self._show(edited)
            self.changed.emit()

    def show_audio(self, audio: AudioFindings) -> None:
        self._audio = audio
        self._show(self.sheet)

    def stop(self) -> None:
        self._runner.drop(self._key)

    def _undo(self) -> None:
        if self._earlier:
            self._show(self._earlier.pop())
            self.changed.emit()

    def _tick(self, names: list[str], out: bool) -> None:
        self.edit(partial(Sheet.with_ticks, speakers=names, out=out))

    def _show(self, sheet: Sheet | None) -> None:
        self.stop()
        self.sheet, audio = sheet, self._audio
        self.grid.show_sheet(sheet)
        self.grid.commands["undo"].setEnabled(bool(self._earlier))
        self.speakers.show_ticks(sheet.ticked_out if sheet else ())
        self.forget.setVisible(bool(sheet and sheet.files and sheet.changes.missing))
        if sheet is not None:
            self._runner.submit(
                Lane.TASK, lambda _: take_census(sheet, audio), self._show_census, key=self._key
            )

    def _show_census(self, census: Census) -> None:
        self.census = census
        self.speakers.show_speakers(census.speakers)
        self.counts.setText(census.summary())
        self.problems.clear()
        for problem in census.problems:
            item = QListWidgetItem(icon("alert", colours.CAUTION), problem.text, self.problems)
            hint = ["Click, or press Enter, to show those files."] if problem.rows else []
            item.setToolTip(widgets.tooltip("\n".join([*problem.names[:30], *hint])))
        if not census.problems:
            checked = "names or audio" if self._audio.net_s else "names. The audio is not checked"
            self.problems.addItem(f"No problems were found in the files' {checked}.")

    def _show_problem(self, item: QListWidgetItem) -> None:
        """Narrow the grid to the files that a problem is about."""
        number = self.problems.row(item)
        problems: tuple[Problem, ...] = self.census.problems if self.census else ()
        if 0 <= number < len(problems) and problems[number].rows:
            self._show_rows(list(problems[number].rows))

    def _go_to(self, speaker: str) -> None:
        if self.sheet and (rows := self.sheet.rows_by_speaker.get(speaker)):
            self.grid.go_to(rows[0])

    def _show_all(self) -> None:
        self.find_box.clear()
        self.problems.setCurrentRow(-1)
        self._find("")

    def _find(self, text: str) -> None:
        wanted, rows = folded(text), []
        if sheet := self.sheet:
            for row, (file, speaker) in enumerate(zip(sheet.files, sheet.speakers, strict=True)):
                if not wanted or wanted in folded(f"{file.record.title} {speaker}"):
                    rows.append(row)
        self._show_rows(rows)

    def _show_rows(self, rows: list[int]) -> None:
        total = len(self.sheet.files) if self.sheet else 0
        self.grid.show_rows(self.sheet, rows)
        self.show_all.setVisible(len(rows) < total)
        part = f"{len(rows):,} of " if len(rows) < total else ""
        self.shown.setText(part + count(total, "file"))
