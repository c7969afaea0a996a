"""The toolbar."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QMainWindow, QToolButton, QWidget

from forensic_gui.ui import widgets
from forensic_gui.ui.shell.actions import Actions

_GROUPS = (
    ("file.add_questioned", "file.add_suspects", "record.take", "file.save_as_case"),
    ("edit.undo", "edit.redo"),
    ("regions.include", "regions.exclude", "regions.note", "regions.assign"),
    ("view.zoom_in", "view.zoom_out", "view.show_all", "view.lock_scales", "phonetics.spectrogram"),
    ("listen.play_or_stop", "listen.loop", "listen.alternate"),
)
_WITH_TEXT = {"file.add_questioned", "file.add_suspects", "record.take"}


def add_toolbar(window: QMainWindow, actions: Actions, listening_aids: QWidget) -> None:
    """The commonest actions, then the aids, and the command search at the far end."""
    toolbar = window.addToolBar("Tools")
    toolbar.setMovable(False)
    toolbar.setIconSize(QSize(20, 20))
    toolbar.toggleViewAction().setVisible(False)
    for number, group in enumerate(_GROUPS):
        if number:
            toolbar.addSeparator()
        for action_id in group:
            toolbar.addAction(actions[action_id])
            button = toolbar.widgetForAction(actions[action_id])
            if action_id in _WITH_TEXT and isinstance(button, QToolButton):
                button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    toolbar.addWidget(listening_aids)
    toolbar.addWidget(widgets.spacer())
    toolbar.addAction(actions["help.find_command"])
