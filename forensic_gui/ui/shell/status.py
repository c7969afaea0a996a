"""The status bar: what is running, and a way to stop it."""

import time

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from forensic_gui.ui import widgets
from forensic_gui.ui.shell.controller import CaseController

_UNNOTICED_S = 0.3  # a shorter job is not shown, so that the bar does not flicker


class Status(QStatusBar):
    """Shows the running jobs with their progress, the latest news, and where the work is saved."""

    def __init__(self, controller: CaseController) -> None:
        super().__init__()
        self._controller = controller
        self._title = widgets.Line()
        self._title.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._bar = QProgressBar(maximum=100, textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._bar.setFixedSize(160, 12)
        self.cancel = widgets.button("Cancel", controller.runner.cancel)
        self.cancel.setFixedHeight(self.fontMetrics().height() + 4)
        self._running = widgets.holding(widgets.row((self._title, 1), self._bar, self.cancel))
        self._running.hide()
        self.place = widgets.Line(quiet=True)
        self.addPermanentWidget(self._running)
        self.addPermanentWidget(self.place)
        self.setMinimumHeight(self.cancel.height() + 6)
        timer = QTimer(self, interval=100)
        timer.timeout.connect(self._show_job)
        timer.start()
        controller.informed.connect(self._inform)
        controller.session_changed.connect(self._show_place)

    def _inform(self, text: str) -> None:
        room, right = self.width() - self.place.width() - 40, Qt.TextElideMode.ElideRight
        self.showMessage(self.fontMetrics().elidedText(" ".join(text.split()), right, room), 8000)

    def _show_job(self) -> None:
        jobs = [
            j
            for j in self._controller.runner.jobs
            if j.title and time.monotonic() - j.started > _UNNOTICED_S
        ]
        self._running.setVisible(bool(jobs))
        if jobs:
            self._title.setText(" · ".join(dict.fromkeys(job.title for job in jobs)))
            self._bar.setValue(round(100 * sum(job.share for job in jobs) / len(jobs)))

    def _show_place(self) -> None:
        self.clearMessage()
        session = self._controller.session
        if session is None or session.folder is None:
            self.place.setText("Not saved as a case" if session else "")
        elif self._controller.writable:
            self.place.setText(f"Every change is saved in “{session.folder.path.name}”")
        else:
            self.place.setText("Read-only: nothing is saved or logged")
