"""How fast the window answers with an hour of real speech open. It needs a display (xvfb-run)."""

import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import soundfile
from common import SCRATCH, files, header, long_speech, row
from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer

from forensic_gui.base.settings import DEFAULTS, RATE_HZ
from forensic_gui.ui.application import prepare
from forensic_gui.ui.main_window import MainWindow


class Bench(QObject):
    def __init__(self) -> None:
        self.application = prepare()
        super().__init__()
        self.window = MainWindow()
        self.window.resize(1366, 768)
        self.window.show()
        self.canvas = self.window.workspace.views["questioned"].canvas
        self.canvas.viewport().installEventFilter(self)
        self.painted: object = None
        self.longest_s, self._tick = 0.0, time.perf_counter()
        self._timer = QTimer(self, interval=1)
        self._timer.timeout.connect(self._measure_stall)
        self._timer.start()

    def _measure_stall(self) -> None:
        now = time.perf_counter()
        self.longest_s, self._tick = max(self.longest_s, now - self._tick), now

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint and self.canvas.shown:
            self.painted = (self.canvas.shown.settings, self.canvas.view_s)
        return False

    def until(self, act: Callable[[], object], done: Callable[[], object]) -> float:
        start = self._tick = time.perf_counter()
        act()
        while not done():
            self.application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        return time.perf_counter() - start

    def settled(self, act: Callable[[], object] = lambda: None) -> float:
        return self.until(act, lambda: not self.window.desk.busy)

    def drawn(self, act: Callable[[], object]) -> float:
        """Until the waveform has been painted as it should now be."""
        desk = self.window.desk
        return self.until(
            act, lambda: self.painted == (desk.contents.analysis.settings, self.canvas.view_s)
        )


def report(title: str, times_s: list[float]) -> None:
    row(title, *(f"{1000 * value:.1f}" for value in np.percentile(times_s, [50, 95])))


def main() -> None:
    soundfile.write(hour := SCRATCH / "hour.wav", long_speech(3600), RATE_HZ)
    bench = Bench()
    desk, canvas, rng = bench.window.desk, bench.canvas, np.random.default_rng(0)
    bench.settled()
    bench.longest_s = 0
    opening_s = bench.settled(lambda: bench.window.files.open_paths([hour, *files("known")[-5:]]))
    header("One hour against five suspects", "Median (ms)", "95th percentile (ms)")
    changes = [replace(DEFAULTS, threshold=round(t, 3)) for t in np.linspace(0.04, 0.12, 60)]
    report(
        "Threshold change to redrawn segments",
        [bench.drawn(lambda s=s: desk.try_settings(s)) for s in changes],
    )
    bench.settled(lambda: desk.try_settings(DEFAULTS))
    widths = 10 ** rng.uniform(-2, 3.5, 200)
    spans = [(start := rng.uniform(0, 3600 - width), start + width) for width in widths]
    report(
        "Zoom, between 10 ms and the hour",
        [bench.drawn(lambda s=s: canvas.zoom_to(s)) for s in spans],
    )
    canvas.zoom_to((0, 1200))
    report(
        "Pan, with 20 minutes in view", [bench.drawn(lambda: canvas.pan(10)) for _ in range(200)]
    )
    bench.settled(bench.window.commands["Spectrogram"].trigger)
    for width_s in (5, 1200):
        canvas.zoom_to((0, width_s))
        scrolls = [bench.settled(lambda s=width_s: canvas.pan(s / 100)) for _ in range(150)]
        report(f"Scroll to a new spectrogram, with {width_s} s in view", scrolls)
    print(
        f"\nOpened and ranked in {opening_s:.1f} s, with {len(canvas.shown.segments_s):,} segments."
    )
    print(f"The event loop's longest pause was {1000 * bench.longest_s:.0f} ms.")
    bench.window.close_unasked()


if __name__ == "__main__":
    main()
