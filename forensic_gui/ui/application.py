"""The Qt application around the main window."""

import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from forensic_gui.base.faults import unexpected
from forensic_gui.base.places import resource
from forensic_gui.ui.main_window import MainWindow


def prepare() -> QApplication:
    existing = QApplication.instance()
    application = existing if isinstance(existing, QApplication) else QApplication(["forensic-gui"])
    application.setApplicationName("Forensic GUI")
    application.setStyle("Fusion")
    application.setWindowIcon(QIcon(str(resource("icon.svg"))))
    # Painting takes the GIL back many times a frame, and would wait 5 ms for it each time.
    sys.setswitchinterval(0.0005)
    return application


def run(paths: Sequence[Path], *, demo: bool) -> None:
    application = prepare()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = MainWindow()
    sys.excepthook = lambda _, error, __: window.desk.complain(unexpected(error))
    window.show()
    if demo:
        window.files.open_demo()
    elif paths:
        window.files.open_paths(paths)
    application.exec()
