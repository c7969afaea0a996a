import pytest

from forensic_gui.ui.shell.application import prepare
from forensic_gui.ui.shell.main_window import MainWindow
from tests.ui.user import User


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


@pytest.fixture
def loaded(user, voices):
    user.drop(voices)
    return user
