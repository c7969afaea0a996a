"""Make docs/'s picture and sample report from the demo. It needs .venv and a display."""

import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from PySide6.QtTest import QTest

from forensic_gui.ui.application import prepare
from forensic_gui.ui.main_window import MainWindow

DOCS = Path(__file__).parents[1] / "docs"


def settle(window: MainWindow) -> None:
    QTest.qWait(300)
    while window.desk.busy:
        QTest.qWait(300)
    QTest.qWait(300)


def main() -> None:
    prepare()
    window = MainWindow()
    window.desk.prefer(replace(window.desk.preferences, appearance="light"))
    window.resize(1366, 860)
    window.show()
    window.files.open_demo()
    settle(window)
    for view in window.workspace.views.values():
        view.canvas.zoom_to((2, 8))
    settle(window)
    window.grab().save(str(DOCS / "images" / "window.png"))
    window.close_unasked()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["FORENSIC_GUI_HOME"] = home
        os.environ["LOGNAME"] = "demo"  # the account that the sample's log names
        main()
        for arguments in (
            ["demo", "--save", "demo"],
            ["report", "demo", "--out", DOCS / "sample-report.pdf"],
        ):
            subprocess.run([sys.executable, "-m", "forensic_gui", *arguments], cwd=home, check=True)
