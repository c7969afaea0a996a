"""A dialog's own long job, with its progress and a way to stop it."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from forensic_gui.base.errors import Refusal
from forensic_gui.base.progress import Progress
from forensic_gui.engine.jobs import Lane
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.controller import CaseController


class Working(QWidget):
    """Runs a dialog's job, and shows its progress or why it failed.

    The job ends with the dialog. The widgets in `locks` are disabled while it runs.
    """

    def __init__(self, dialog: QDialog, controller: CaseController, most_problems: int = 4) -> None:
        super().__init__()
        self._runner, self._key = controller.runner, f"dialog {id(self)}"
        self.locks: list[QWidget] = []
        self.problem = widgets.Banner(most=most_problems)
        self.bar = QProgressBar(maximum=1000, textVisible=False)
        self.bar.setAccessibleName("Progress")
        self._title = widgets.label(wrap=False)
        self._strip = widgets.holding(
            widgets.row(self._title, (self.bar, 1), widgets.button("Stop", self.stop))
        )
        self._strip.hide()
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._show_progress)
        self.setLayout(widgets.column(self.problem, self._strip))
        dialog.finished.connect(self.stop)

    def run[T](self, title: str, work: Callable[[Progress], T], done: Callable[[T], Any]) -> None:
        def finished(value: T) -> None:
            self.stop()
            done(value)

        self.problem.show_lines([])
        self._title.setText(f"{title}…")
        self._set_busy(True)
        self._runner.submit(
            Lane.DIALOG, work, finished, key=self._key, failed=self.refuse, cancelled=self.stop
        )

    def stop(self) -> None:
        self._runner.drop(self._key)
        self._set_busy(False)

    def refuse(self, cause: Refusal) -> None:
        self.stop()
        self.problem.show_lines(str(cause).splitlines())

    def _show_progress(self) -> None:
        if job := self._runner.job(self._key):
            self.bar.setValue(round(1000 * job.share))

    def _set_busy(self, busy: bool) -> None:
        self.bar.setValue(0)
        self._strip.setVisible(busy)
        if busy:
            self._timer.start()
        else:
            self._timer.stop()
        for widget in self.locks:
            widget.setEnabled(not busy)
