"""The dialog in which a take is recorded."""

from dataclasses import replace

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QComboBox, QDialog, QWidget

from forensic_gui.base.errors import Refusal
from forensic_gui.base.progress import Progress
from forensic_gui.base.words import clock, count
from forensic_gui.case.contents import Entries, Recording
from forensic_gui.engine.jobs import Lane
from forensic_gui.engine.listening import Passage, clips_of
from forensic_gui.engine.session import Session
from forensic_gui.features.capture.recorder import Capture, Journal, Purpose
from forensic_gui.features.capture.takes import record_take, shortcomings
from forensic_gui.ui import widgets
from forensic_gui.ui.capture.live import LivePanel
from forensic_gui.ui.capture.setup import SetupForm
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.playback import Playback

_QUESTIONED = "A questioned recording"


class TakeDialog(QDialog):
    """Records takes into the case. It checks the levels whenever it is not recording."""

    def __init__(
        self, parent: QWidget, controller: CaseController, playback: Playback, title: str = "Record"
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.controller, self._playback = controller, playback
        self.capture: Capture | None = None
        self.recording = False
        self._closing = False
        self._last: list[Recording] = []
        self.form = SetupForm(controller)
        self.speaker = QComboBox(editable=True)
        self.speaker.addItems(
            [*self.other_speakers(), *(s.name for s in controller.contents.speakers("suspect"))]
        )
        self.speaker.setCurrentIndex(-1)
        self.speaker.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        if box := self.speaker.lineEdit():
            box.setPlaceholderText("Type a suspect's name, or choose")
        self.form.add_speaker_box("Speaker", self.speaker)
        self.live = LivePanel()
        self.problem = widgets.Banner()
        self.outcome = widgets.Line()
        self.record = widgets.button("Record", self._toggle)
        self.record.setMinimumWidth(120)
        self.replay = widgets.button("Play the last take", self._replay)
        self.buttons = widgets.row(
            (self.outcome, 1), self.replay, self.record, widgets.button("Close", self.reject)
        )
        self.body = widgets.column(self.form, self.problem, (self.live, 1), self.buttons, margin=12)
        self.setLayout(self.body)
        self.resize(980, 460)
        self._timer = QTimer(self, interval=25)
        self._timer.timeout.connect(self._draw)
        self.form.changed.connect(lambda: self.problem.show_lines([]))
        self.form.changed.connect(self._check_levels)
        self.form.failed.connect(self._complain)
        self.speaker.currentTextChanged.connect(self.update_buttons)

    def begin(self) -> None:
        """Open the dialog, and start listening."""
        self._playback.stop()
        self.form.find_devices()
        self.update_buttons()
        self._timer.start()
        self.open()
        self.speaker.setFocus()

    def other_speakers(self) -> list[str]:
        """The choices of speaker that are not suspects."""
        return [_QUESTIONED]

    def purpose(self) -> Purpose:
        """Whose the next take is, and what is entered with it."""
        name = self.speaker.currentText().strip()
        entries = Entries(session=self.form.session.text().strip())
        if name in self.other_speakers():
            return Purpose("questioned", "", entries, self.form.microphones())
        return Purpose("suspect", name, entries, self.form.microphones())

    def finish_take(
        self, session: Session, purpose: Purpose, recordings: list[Recording]
    ) -> list[str]:
        """Runs off the event loop, once a whole take is in the case. Gives any warnings."""
        return shortcomings(session, recordings)

    def update_buttons(self) -> None:
        self.form.setEnabled(not self.recording)
        self.record.setText("Stop" if self.recording else "Record")
        named = bool(self.speaker.currentText().strip())
        self.record.setEnabled(self.recording or (named and self.capture is not None))
        self.record.setToolTip("" if named else "Say who the speaker is first")
        self.replay.setEnabled(bool(self._last) and not self.recording)

    def reject(self) -> None:
        """Closing ends a take as Stop does, and waits until it is in the case."""
        self._closing = True
        self._stop()
        if not self.recording:
            self._timer.stop()
            self._playback.stop()
            for key in ("devices", "levels", "net speech"):
                self.controller.runner.drop(key)
            super().reject()

    def _stop(self) -> None:
        if self.capture is not None:
            self.capture.stop.set()

    def _next_capture(self, purpose: Purpose) -> Capture:
        self._stop()
        self.capture = None
        self.controller.runner.drop("levels")
        self.capture = Capture(
            self.form.setup(), self.controller.contents.analysis.settings, purpose
        )
        return self.capture

    def _check_levels(self) -> None:
        def failed(cause: Refusal) -> None:
            self.capture = None
            self._complain(cause)

        try:
            capture = self._next_capture(Purpose())
        except Refusal as cause:
            if self.form.has_devices:
                self._complain(cause)
        else:
            self.controller.runner.submit(
                Lane.CAPTURE, lambda _: capture.run(None), key="levels", failed=failed
            )
        self.update_buttons()

    def _toggle(self) -> None:
        if self.recording:
            self._stop()
            return
        self._playback.stop()
        purpose = self.purpose()
        capture, self.recording = self._next_capture(purpose), True

        def work(session: Session, _: Progress) -> tuple[Journal, list[Recording], list[str]]:
            journal, recordings = record_take(session, capture)
            return (
                journal,
                recordings,
                [] if journal.interruption else self.finish_take(session, purpose, recordings),
            )

        self.problem.show_lines([])
        self.outcome.setText("")
        self.controller.prefer(
            replace(self.controller.preferences, microphone=self.form.device.currentText())
        )
        self.controller.work(
            "", work, self._taken, Lane.CAPTURE, lambda cause: self._ended([str(cause)])
        )
        self.update_buttons()

    def _taken(self, outcome: tuple[Journal, list[Recording], list[str]]) -> None:
        journal, self._last, warnings = outcome
        live = self.capture.monitor.live if self.capture else self.live.shown
        self.outcome.setText(
            f"Added {count(len(self._last), 'recording')} of {clock(journal.seconds or 0)}, "
            f"with {live.net_speech_s:.0f} s of speech."
        )
        self._ended(journal.warnings(live.clipped_at_s) + warnings)

    def _ended(self, problems: list[str]) -> None:
        self.recording = False
        self.problem.show_lines(problems)
        if self._closing:
            for text in problems:
                self.controller.complained.emit(text)
            self.reject()
        else:
            self._check_levels()

    def _complain(self, cause: Refusal) -> None:
        self.problem.show_lines(list(dict.fromkeys([*self.problem.lines, str(cause)])))
        self.update_buttons()

    def _draw(self) -> None:
        if self.capture is not None:
            self.live.show_live(self.capture.monitor.live, recording=self.recording)

    def _replay(self) -> None:
        session, contents, passage = (
            self.controller.session,
            self.controller.contents,
            Passage(self._last[0]),
        )
        if self._playback.playing or session is None:
            self._playback.stop()
        else:
            self._playback.start(
                lambda progress: clips_of(session.speech_store, contents, passage, progress)
            )
