"""Capture in the window on a virtual device: an idle minute, then ten while it keeps ranking.

It needs a display (xvfb-run) and PulseAudio. Give a number of seconds for a shorter run.
"""

import itertools
import os
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
import soundfile
from common import SCRATCH, files, header, long_speech, row
from PySide6.QtCore import QEventLoop, QTimer

from forensic_gui.case.edits import Owner
from forensic_gui.engine.session import Session
from forensic_gui.options.settings import DEFAULTS
from forensic_gui.ui.capture.take import TakeDialog
from forensic_gui.ui.shell.application import prepare
from forensic_gui.ui.shell.main_window import MainWindow

sys.path.append(str(Path(__file__).parents[1]))
from tests.sounds import located
from tests.virtual_device import RATE, VirtualDevice

IDLE_S = 60


def main(length_s: float, device: VirtualDevice) -> None:
    application = prepare()
    window = MainWindow()
    window.show()
    controller = window.controller

    def run_until(done: Callable[[], object]) -> None:
        while not done():
            application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    source = np.clip(np.rint(long_speech(IDLE_S + length_s, RATE) * 32768), -32768, 32767) / 32768
    controller.install(Session.create(SCRATCH / "case"))
    window.files.intake.add(files("clean")[:1], Owner("questioned"))
    window.files.intake.add(files("known")[:30], Owner("suspect"))
    run_until(lambda: not controller.busy)
    dialog = TakeDialog(window, controller, window.playback)
    dialog.begin()
    dialog.speaker.setCurrentText("Live")
    run_until(dialog.record.isEnabled)
    dialog.record.click()
    run_until(lambda: dialog.capture.monitor.live.elapsed_s)

    thresholds, rankings = itertools.cycle((0.06, 0.07, 0.08)), []

    def rank_again() -> None:
        if dialog.recording and not controller.stale:
            rankings.append(None)
            QTimer.singleShot(
                0, lambda: controller.try_settings(replace(DEFAULTS, threshold=next(thresholds)))
            )

    controller.comparison_changed.connect(rank_again)
    QTimer.singleShot(1000 * IDLE_S, rank_again)
    speaker, process = device.speak(source, latency_ms=2000), psutil.Process()
    origin, appeared, memory = np.inf, {}, []
    while speaker.poll() is None:
        application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        now = time.monotonic()
        # The take's clock: the least delay of any block, which leaves out the driver's own.
        origin = min(origin, now - dialog.capture.monitor.live.elapsed_s)
        for start_s, _ in dialog.live.segments.spans_s[-5:]:
            appeared.setdefault(start_s, now)
        if now - origin > len(memory):
            memory.append(process.memory_info().rss / 1e6)
    run_until(lambda: time.monotonic() > now + 1)
    dropouts = dialog.live.shown.dropouts
    dialog.reject()
    run_until(lambda: not controller.busy)

    heard, _ = soundfile.read(
        controller.session.locate(controller.contents.recordings[-1].full_quality)
    )
    start, _ = located(source[: 3 * RATE], heard[: 10 * RATE])
    delays_ms = 1000 * np.array([when - origin - at - 0.025 for at, when in appeared.items()])
    fifth = len(memory) // 5
    header(f"{length_s:.0f} s of capture, during {len(rankings)} rankings of 30 suspects", "Result")
    row(
        "Samples that differ from the source",
        np.count_nonzero(heard[start : start + len(source)] != source),
    )
    row("Dropouts reported", dropouts)
    row(
        "Memory in the second and last fifth (MB)",
        f"{np.median(memory[fifth : 2 * fifth]):.0f}, {np.median(memory[-fifth:]):.0f}",
    )
    idle = np.array(list(appeared)) < IDLE_S - 5
    for title, chosen in (("idle", idle), ("ranking", ~idle)):
        spread = ", ".join(f"{ms:.0f}" for ms in np.percentile(delays_ms[chosen], [50, 99, 100]))
        row(f"Segment to screen, {title}: median, 99th percentile, most (ms)", spread)
    window.close_unasked()


if __name__ == "__main__":
    virtual = VirtualDevice()
    os.environ.update(virtual.variables)
    try:
        main(float(sys.argv[1]) if sys.argv[1:] else 600, virtual)
    finally:
        virtual.close()
