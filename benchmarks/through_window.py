"""Each feature through the window, until all that it shows is ready. It needs a display."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import permutations
from pathlib import Path

import numpy as np
from common import forget_cache, neural_model
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit
from workloads import Steps, Workload

from forensic_gui.case import edits
from forensic_gui.models.catalogue import candidate
from forensic_gui.options.settings import DEFAULTS
from forensic_gui.ui.shell.application import prepare
from forensic_gui.ui.shell.main_window import MainWindow
from forensic_gui.ui.shell.stages import STAGES


class Driver:
    def __init__(self) -> None:
        self.application = prepare()
        self.window = MainWindow()
        self.window.resize(1366, 768)
        self.window.show()
        self.controller, self.workspace = self.window.controller, self.window.workspace
        self.controller.complained.connect(self._fail)
        self.longest_s, self._tick = 0.0, time.perf_counter()
        self.slowest_switch_s = 0.0
        self._timer = QTimer(interval=5)
        self._timer.timeout.connect(self._measure_pause)
        self._timer.start()

    def _fail(self, text: str) -> None:
        raise SystemExit(text)

    def _measure_pause(self) -> None:
        now = time.perf_counter()
        self.longest_s, self._tick = max(self.longest_s, now - self._tick), now

    def do(self, *acts: Callable[[], object], until: Callable[[], object] = lambda: False) -> None:
        for act in acts:
            self._tick = time.perf_counter()
            act()
            self.application.processEvents()
            while self.controller.busy and not until():
                self.application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def is_ranked(self) -> object:
        drawn = all(view.picture for view in self.workspace.views.values())
        return drawn and self.controller.ranking and not self.controller.stale

    def step(self, title: str, *acts: Callable[[], object]) -> tuple[str, Callable[[], None]]:
        return title, lambda: self.do(*acts)

    def command(self, action_id: str) -> Callable[[], None]:
        return self.window.commands[action_id].trigger

    def accept(self) -> None:
        QApplication.activeModalWidget().accept()

    def dismiss(self) -> None:
        QApplication.activeModalWidget().reject()

    def name(self, path: Path) -> None:
        dialog = QApplication.activeModalWidget()
        assert isinstance(dialog, QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    def load(self, paths: list[Path]) -> Callable[[], None]:
        return lambda: self.window.files.open_paths(paths)

    def threshold(self) -> None:
        self.controller.try_settings(replace(DEFAULTS, threshold=0.08))

    def in_a_case(self, w: Workload) -> Steps:
        self.do(self.command("view.tab.ranking"), self.command("file.save_as_case"))
        self.do(self.accept)
        yield self.step("Save as a case", lambda: self.name(w.case))
        self.do(self.command("file.close"))
        yield "Open the cached case", lambda: self.do(self.load([w.case]), until=self.is_ranked)
        self.do(lambda: None)
        yield self.step("Report's preview", self.command("report.make"))
        self.do(self.workspace.report.export.click)
        w.pdf.unlink(missing_ok=True)
        yield self.step("Report", lambda: self.name(w.pdf))
        self.do(self.command("report.verify_report"))
        yield self.step("Verify", lambda: self.name(w.pdf))
        self.do(self.dismiss)
        self.time_switches()

    def time_switches(self) -> None:
        """From the key until the stage is painted, into every stage from every other."""
        for before, after in permutations(STAGES, 2):
            self.do(self.command(f"view.stage.{before}"))
            start = self._tick = time.perf_counter()
            self.command(f"view.stage.{after}")()
            self.application.processEvents()
            self.slowest_switch_s = max(self.slowest_switch_s, time.perf_counter() - start)
        self.do(self.command("view.tab.ranking"))


@cache
def driver() -> Driver:
    """With the demo opened and closed, so that no step includes loading the program."""
    made = Driver()
    made.do(made.command("file.open_demo"), made.command("file.close"))
    forget_cache()
    made.longest_s = 0
    return made


def recording(w: Workload) -> Steps:
    d = driver()
    canvas, random = d.workspace.views["questioned"].canvas, np.random.default_rng(0)

    def look() -> None:
        length_s = canvas.shown.duration_s
        width_s = length_s ** random.uniform(0, 1)
        canvas.zoom_to((start_s := random.uniform(0, length_s - width_s), start_s + width_s))
        canvas.viewport().repaint()

    yield d.step("Open and rank", d.load([w.questioned, *w.suspects]))
    yield d.step("100 zooms and pans", *[look] * 100)
    yield d.step("Another threshold", d.threshold)
    yield d.step("Pitch and formants", d.command("view.tab.phonetics"))
    d.do(lambda: d.controller.activate("questioned"))
    yield d.step("Listen, at the file's own rate", d.command("view.stage.listen"))
    yield d.step("The same 100, with the spectrogram", *[look] * 100)
    d.do(d.command("speakers.separate"))
    QApplication.activeModalWidget().focusWidget().setValue(2)
    yield d.step("Separate the speakers", d.accept)
    d.do(d.command("edit.undo"))
    yield from d.in_a_case(w)


def suspects(w: Workload) -> Steps:
    d = driver()
    yield d.step("Open and rank", d.load([w.questioned, *w.suspects]))
    yield d.step("Sensitivity", d.command("view.tab.sensitivity"))
    d.do(d.command("view.tab.ranking"))
    yield d.step("Another threshold", d.threshold)
    yield from d.in_a_case(w)
    model = candidate(neural_model()).named
    yield d.step("Add the neural model", lambda: d.controller.edit(edits.set_model(model)))


def population(w: Workload) -> Steps:
    d = driver()

    def choose(command: str) -> None:
        d.do(d.command(command))
        form = QApplication.activeModalWidget().form
        form.folder.box.setText(str(w.population))
        form.sex.setCurrentIndex(form.sex.findData("M"))

    d.do(
        d.load([w.questioned, w.suspects[0]]),
        d.command("file.save_as_case"),
        d.accept,
        lambda: d.name(w.case),
    )
    choose("evidence.population")
    yield d.step("First LR", d.accept)
    yield d.step("A new suspect's LR", d.load([w.suspects[1]]))
    choose("evidence.validate")
    yield d.step("Validate, once read", d.accept)
