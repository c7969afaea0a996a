"""From typing the command to its answer, or to a real window. Part of `speed.py`."""

import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from common import SCRATCH, command_seconds, files, header, row

import forensic_gui

# The command as it is, with a watcher that reports the first paint and the finished ranking.
_WATCHED = """
import os, sys, time
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QMainWindow

class Watcher(QObject):
    def eventFilter(self, window, event):
        if event.type() == QEvent.Type.Paint:
            window.removeEventFilter(self)
            print(time.time(), flush=True)
            self.window, self.timer = window, QTimer(self, interval=5, timeout=self.look)
            self.timer.start()
        return False

    def look(self):
        controller = self.window.controller
        drawn = all(view.picture for view in self.window.workspace.views.values())
        if not sys.argv[1:] or (drawn and controller.ranking and not controller.stale):
            print(time.time(), flush=True)
            os._exit(0)

show, watcher = QMainWindow.show, Watcher()
QMainWindow.show = lambda window: (window.installEventFilter(watcher), show(window))
from forensic_gui.cli.main import main
main()
"""


def _window_s(*arguments: Path) -> list[float]:
    start = time.time()
    printed = subprocess.check_output([sys.executable, "-c", _WATCHED, *arguments], timeout=120)
    return [float(line) - start for line in printed.split()]


def main() -> None:
    forensic_gui.make_case(case := SCRATCH / "case", files("telephone")[0], files("known")[-50:])
    forensic_gui.compare_case(case)
    _window_s(case)
    with_case = np.array([_window_s(case) for _ in range(7)])
    header("From starting the program, in seven runs", "Median (s)", "Most (s)")
    for title, times_s in {
        "`--help`": [command_seconds("--help")[0] for _ in range(7)],
        "The window is painted": [_window_s()[0] for _ in range(7)],
        "A cached case of 50 suspects of 45 s is ranked and drawn": with_case[:, 1],
        "The same, from the window's first paint": with_case[:, 1] - with_case[:, 0],
    }.items():
        row(title, f"{np.median(times_s):.2f}", f"{max(times_s):.2f}")
