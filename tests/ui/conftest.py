import os
from pathlib import Path

import pytest
from PySide6.QtCore import QCoreApplication, QEvent

from forensic_gui.ui.shell.application import prepare
from forensic_gui.ui.shell.main_window import MainWindow
from tests.ui.user import User


@pytest.fixture(scope="session")
def qapp_args():
    """The smallest screen that the window is made for. Qt would cut a path at a drive's colon."""
    screen = os.path.relpath(Path(__file__).with_name("screen.json"))
    return ["tests", "-platform", f"offscreen:configfile={screen}"]


@pytest.fixture
def user(qtbot):
    prepare()
    window = MainWindow()
    window.resize(1366, 768)
    with qtbot.waitActive(window):
        window.show()
        window.activateWindow()  # no window manager does it
    yield User(qtbot, window)
    window.close_unasked()
    window.deleteLater()
    # Outside a running event loop, that would wait for ever.
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def loaded(user, voices):
    user.drop(voices)
    return user
