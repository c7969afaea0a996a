"""The table of recordings, with 500 of them. Part of `speed.py`."""

import time
from collections.abc import Callable

import numpy as np
import soundfile
from common import SCRATCH, header, long_speech, row
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from forensic_gui.case.edits import Owner
from forensic_gui.engine.intake import Arrival
from forensic_gui.engine.session import Session
from forensic_gui.options.settings import RATE_HZ
from forensic_gui.ui.recordings.stage import RecordingsStage
from forensic_gui.ui.shell.application import prepare
from forensic_gui.ui.shell.controller import CaseController

_RECORDINGS = 500


def _session() -> Session:
    """The table's work does not depend on a recording's length, so each has one second."""
    arrivals = []
    for number, samples in enumerate(np.split(long_speech(_RECORDINGS), _RECORDINGS)):
        soundfile.write(path := SCRATCH / f"exhibit {number}.wav", samples, RATE_HZ)
        arrivals.append(Arrival(path, Owner("suspect", f"Suspect {number // 5}"), path.name))
    session = Session.unsaved()
    session.add_all(arrivals)
    return session


def main() -> None:
    application, controller = prepare(), CaseController()
    stage = RecordingsStage(controller)
    stage.resize(1650, 950)
    table = stage.table

    def rest() -> None:
        while controller.busy:
            time.sleep(0.02)
            application.processEvents()

    def step(title: str, act: Callable[[int], object], runs: int = 5) -> None:
        times_s = []
        for run in range(runs):
            start = time.thread_time()
            act(run)
            application.processEvents()
            times_s.append(time.thread_time() - start)
            rest()
        row(title, f"{1000 * np.median(times_s):.0f}")

    def paste(run: int) -> None:
        lines = (f"exhibit {n}.wav\tK{n}/{run}\n" for n in range(_RECORDINGS))
        application.clipboard().setText("Recording\tExhibit\n" + "".join(lines))
        table.paste()

    controller.install(session := _session())
    rest()
    header(f"A table of {_RECORDINGS} recordings", "The event loop's time (ms)")
    step("First shown", lambda _: stage.show(), runs=1)
    step("Shown again", lambda _: (stage.hide(), stage.show()))
    step("A page down", lambda _: QTest.keyClick(table, Qt.Key.Key_PageDown))
    step("A row up", lambda _: QTest.keyClick(table, Qt.Key.Key_Up))
    step("Pasting an exhibit number for each", paste, runs=3)
    session.store.undo()
    step("Showing those 500 changes", lambda _: controller.refresh(), runs=1)
    step("Sorting", lambda _: table.commands["sort"].trigger())
    step("Finding", lambda run: stage.find_box.setText(f"suspect {run}"))
    controller.shut()
