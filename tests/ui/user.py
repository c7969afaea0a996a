"""Drives the window with simulated input, and reads its pixels."""

import numpy as np
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDragEnterEvent, QDropEvent, QImage, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLineEdit, QTabWidget

from forensic_gui.ui.shell.stages import STAGES

LEFT, NONE, PLAIN = (
    Qt.MouseButton.LeftButton,
    Qt.MouseButton.NoButton,
    Qt.KeyboardModifier.NoModifier,
)


def pixels(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    return (
        np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)
    )


def painted(widget, colour):
    """The number of pixels in this colour."""
    return int(np.sum(np.abs(pixels(widget) - QColor(colour).getRgb()[:3]).sum(axis=2) < 30))


def place(canvas, plot, x, y):
    return canvas.mapFromScene(plot.vb.mapViewToScene(QPointF(x, y)))


class User:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window
        self.controller, self.workspace = window.controller, window.workspace
        self.panels = self.workspace.waveforms
        self.questioned, self.suspect = self.workspace.views.values()

    def wait(self):
        self.qtbot.wait(1)
        self.qtbot.waitUntil(lambda: not self.controller.busy, timeout=120_000)

    def until(self, condition, seconds=20):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=1000 * seconds)

    def drop(self, paths, at=None):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        point = self.window.mapFromGlobal(at) if at else QPoint(5, self.window.height() - 5)
        for kind in (QDragEnterEvent, QDropEvent):
            event = kind(QPointF(point), Qt.DropAction.CopyAction, data, LEFT, PLAIN)
            QApplication.sendEvent(self.window, event)
        self.wait()

    def click(self, widget, point=None, wait=True):
        QTest.mouseClick(widget, LEFT, pos=point or widget.rect().center())
        if wait:
            self.wait()

    def click_row(self, table, row):
        self.click(table.viewport(), table.visualRect(table.model().index(row, 0)).center())

    def drag(self, widget, start, end):
        def move(point, buttons):
            self.qtbot.wait(15)  # pyqtgraph drops moves that come faster
            screen = QPointF(widget.mapToGlobal(point))
            QApplication.sendEvent(
                widget,
                QMouseEvent(
                    QMouseEvent.Type.MouseMove, QPointF(point), screen, NONE, buttons, PLAIN
                ),
            )

        move(start, NONE)
        QTest.mousePress(widget, LEFT, pos=start)
        for step in range(1, 5):
            move(start + (end - start) * step / 4, LEFT)
        QTest.mouseRelease(widget, LEFT, pos=end)

    def select(self, view, start_s, end_s):
        canvas = view.canvas
        self.drag(canvas.viewport(), *(place(canvas, canvas.wave, t, 0) for t in (start_s, end_s)))

    def press(self, keys):
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)
        QTest.keySequence(QApplication.focusWidget() or self.window, keys)
        self.wait()

    def choose(self, command, wait=True):
        assert self.window.commands[command].isEnabled(), command
        self.window.commands[command].trigger()
        if wait:
            self.wait()

    def go_to(self, stage):
        stages = self.workspace.stages
        self.click(
            stages.viewport(), stages.visualItemRect(stages.item([*STAGES].index(stage))).center()
        )

    def tab(self, panel):
        """Click its stage, and then its tab if it has one."""
        self.go_to(self.workspace.stage_of(panel))
        for tabs in self.workspace.findChildren(QTabWidget):
            if (index := tabs.indexOf(panel)) >= 0:
                self.click(tabs.tabBar(), tabs.tabBar().tabRect(index).center())
        assert panel.isVisible()
        return panel

    @property
    def dialog(self):
        self.qtbot.waitUntil(lambda: QApplication.activeModalWidget() is not None)
        return QApplication.activeModalWidget()

    def push(self, text, within=None, wait=True):
        """Click a button by its text or, if it shows an action, by that action's id."""
        if text in self.window.commands.ids:
            text = self.window.commands[text].iconText()
        buttons = (within or self.dialog).findChildren(QAbstractButton)
        self.click(
            next(b for b in buttons if b.text().replace("&", "") == text and b.isVisible()),
            wait=wait,
        )

    def type(self, field, text):
        QTest.keyClicks(field, str(text))

    def name_files(self, paths):
        self.dialog.setDirectory(str(paths[0].parent))
        self.name_file(" ".join(f'"{path.name}"' for path in paths))

    def name_file(self, path, wait=True):
        dialog = self.dialog
        assert isinstance(dialog, QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        if wait:
            self.wait()

    def save_as(self, path, wait=True):
        """Answer the two dialogs of Save as a case."""
        self.push("OK", wait=wait)
        self.name_file(path, wait=wait)

    def details(self, card):
        """The text of one of the Recordings stage's cards."""
        return getattr(self.tab(self.workspace.recordings).details, card).page.toPlainText()

    @property
    def ranking(self):
        return self.workspace.ranking.table.texts()[1:]

    @property
    def notices(self):
        return "\n".join(self.window.notices.lines)
