"""The Qt application around the main window."""

import gc
import signal
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from forensic_gui.base.faults import unexpected
from forensic_gui.base.places import resource
from forensic_gui.ui.shell.main_window import MainWindow


def prepare() -> QApplication:
    """The Qt application, made if there is none, and set up to run beside worker threads."""
    existing = QApplication.instance()
    application = existing if isinstance(existing, QApplication) else QApplication(["forensic-gui"])
    application.setApplicationName("Forensic GUI")
    if application.style().name() != "fusion":
        application.setStyle("Fusion")
    application.setWindowIcon(QIcon(str(resource("icon.svg"))))
    # Painting takes the GIL back many times a frame, and would wait 5 ms for it each time.
    sys.setswitchinterval(0.0005)
    _collect_on_this_thread()
    return application


@cache
def _collect_on_this_thread() -> object:
    """A Qt object that the collector frees on a worker's thread would crash the program."""
    gc.set_threshold(2000, 10, 10)
    gc.freeze()  # the modules' objects stay for good, and scanning them would stall the window
    return GarbageCollector(interval=0.5)


def run(paths: Sequence[Path], *, demo: bool) -> None:
    """Show the main window, with the demo or some files, and return when it closes."""
    application = prepare()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = MainWindow()
    sys.excepthook = lambda _, error, __: window.controller.complain(unexpected(error))
    window.show()
    window.model_offer.offer()
    if demo:
        window.files.open_demo()
    elif paths:
        window.files.open_paths(paths)
    application.exec()
