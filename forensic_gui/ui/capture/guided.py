"""A suspect's guided recording: a take for each prompt."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QListWidget, QProgressBar, QWidget

from forensic_gui.case.contents import Recording
from forensic_gui.engine.jobs import Lane
from forensic_gui.engine.session import Session
from forensic_gui.features.capture.guided import GuidedSession, Script, editable_prompts
from forensic_gui.features.capture.recorder import Purpose
from forensic_gui.report import colours
from forensic_gui.ui import widgets
from forensic_gui.ui.capture.take import TakeDialog
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.playback import Playback
from forensic_gui.ui.widgets.theme import icon

_LONG_TEXT = 400


class GuidedDialog(TakeDialog):
    """Shows a script's prompts one at a time, and records a suspect's take of each."""

    def __init__(
        self, parent: QWidget, controller: CaseController, playback: Playback, script: Script
    ) -> None:
        super().__init__(parent, controller, playback, "Guided recording")
        self._script = script
        self._counted: object = None
        self.tasks = QListWidget()
        self.tasks.setAccessibleName("Tasks")
        self.tasks.setFixedWidth(26 * self.fontMetrics().horizontalAdvance("0"))
        self.tasks.addItems([prompt.task for prompt in script.prompts])
        self.instruction, self.prompt = widgets.label(bold=True), widgets.label()
        self.prompt.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.progress = QProgressBar(maximum=round(script.target_net_speech_s))
        self.progress.setAccessibleName("Net speech")
        self.following = widgets.button(
            "Next prompt", lambda: self.tasks.setCurrentRow(self.tasks.currentRow() + 1)
        )
        edit = widgets.button("Edit the prompts…", self._edit)
        page = widgets.scrolling(widgets.column(self.instruction, (self.prompt, 1), margin=10))
        self.body.insertLayout(2, widgets.row(widgets.column(self.tasks, edit), (page, 1)), 4)
        self.body.insertWidget(3, self.progress)
        self.buttons.insertWidget(3, self.following)
        self.live.setMinimumHeight(140)
        self.resize(self.screen().availableSize().boundedTo(parent.size()) * 0.96)
        self.tasks.currentRowChanged.connect(self._show_prompt)
        self.form.session.textChanged.connect(self.update_buttons)
        self.tasks.setCurrentRow(0)

    def other_speakers(self) -> list[str]:
        return []

    def purpose(self) -> Purpose:
        plain, prompt = super().purpose(), self._script.prompts[self.tasks.currentRow()]
        return replace(plain, entries=self._script.entries(prompt, plain.entries.session))

    def finish_take(
        self, session: Session, purpose: Purpose, recordings: list[Recording]
    ) -> list[str]:
        guided = GuidedSession(purpose.speaker, purpose.entries.session)
        return guided.supersede(session, recordings) + super().finish_take(
            session, purpose, recordings
        )

    def update_buttons(self) -> None:
        super().update_buttons()
        purpose, session = self.purpose(), self.controller.session
        guided = GuidedSession(purpose.speaker, purpose.entries.session)
        takes = guided.takes(self.controller.contents)
        done = {recording.entries.task for recording in takes}
        for index, prompt in enumerate(self._script.prompts):
            mark = (
                ("check-circle", colours.SEGMENT)
                if prompt.task in done
                else ("circle-outline", colours.NEUTRAL)
            )
            self.tasks.item(index).setIcon(icon(*mark))
        if purpose.entries.task in done and not self.recording:
            self.record.setText("Retake")
        self.tasks.setEnabled(not self.recording)
        self.following.setEnabled(
            not self.recording and self.tasks.currentRow() < self.tasks.count() - 1
        )
        if session is not None and takes != self._counted:
            self._counted = takes
            self.controller.runner.submit(
                Lane.DETAIL,
                lambda _: guided.net_speech_s(session),
                self._show_progress,
                key="net speech",
            )

    def _show_progress(self, net_speech_s: float) -> None:
        self.progress.setValue(min(round(net_speech_s), self.progress.maximum()))
        self.progress.setFormat(self._script.progress(net_speech_s))

    def _show_prompt(self, index: int) -> None:
        prompt = self._script.prompts[index]
        text = self._script.text(prompt)
        for label, scale in (
            (self.instruction, 1.3),
            (self.prompt, 1.75 if len(text) > _LONG_TEXT else 2.8),
        ):
            font = label.font()
            font.setPointSizeF(self.font().pointSizeF() * scale)
            label.setFont(font)
        self.instruction.setText(prompt.instruction)
        self.prompt.setText(text)
        self.update_buttons()

    def _edit(self) -> None:
        def show(path: Path) -> None:
            self.outcome.setText(f"Edit {path}, then open this dialog again.")
            QDesktopServices.openUrl(QUrl.fromLocalFile(path))

        self.controller.runner.submit(
            Lane.DETAIL, lambda _: editable_prompts(), show, key="net speech"
        )
