"""Records in the window, from the virtual microphone."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest


def press(button):
    """The level check never ends, so this does not wait for the window to be idle."""
    assert button.isEnabled()
    QTest.mouseClick(button, Qt.MouseButton.LeftButton)


def opened(user, command, speaker):
    user.choose(command, wait=False)
    dialog = user.dialog
    user.until(lambda: dialog.live.shown.elapsed_s)
    assert not dialog.record.isEnabled()
    QTest.keyClicks(dialog.speaker, speaker)
    return dialog


def take(user, dialog, device, samples, during=lambda: None):
    press(dialog.record)
    user.until(lambda: dialog.capture.monitor.live.elapsed_s)
    speaker = device.speak(samples)
    user.until(lambda: speaker.poll() is not None)
    user.qtbot.wait(400)
    during()
    capture = dialog.capture
    press(dialog.record)
    user.until(lambda: not dialog.recording)
    return capture
