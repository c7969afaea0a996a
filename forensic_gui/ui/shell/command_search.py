"""Any action, found by a few letters of its name."""

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from forensic_gui.base.words import folded
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.actions import Actions
from forensic_gui.ui.widgets.tables import Cell, TableView

_HEADERS = (Cell("Command"), Cell("Menu"), Cell("Key"))
_MOVING_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class CommandSearch(QDialog):
    """Lists the actions that have every word typed. Those that are unavailable now are grey."""

    def __init__(self, window: QWidget, actions: Actions) -> None:
        super().__init__(window)
        actions.update()
        self._actions, self._paths = actions, actions.paths()
        self.setWindowTitle("Find a command")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.box = QLineEdit(
            placeholderText="Type a few letters, choose with ↑ and ↓, and press Enter"
        )
        self.box.setAccessibleName("Command")
        self.table = TableView("Commands")
        self.state = widgets.Line(quiet=True)
        self.box.textChanged.connect(self._search)
        self.box.returnPressed.connect(self._run)
        self.table.activated.connect(self._run)
        self.table.selectionModel().selectionChanged.connect(self._describe)
        self.setLayout(widgets.column(self.box, (self.table, 1), self.state, margin=10))
        self.resize(720, 420)
        self._search("")
        self.table.fit_columns()
        self.open()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _MOVING_KEYS and self.box.hasFocus():
            QCoreApplication.sendEvent(self.table, event)
        else:
            super().keyPressEvent(event)

    def _search(self, text: str) -> None:
        words = folded(text).split()

        def order(action_id: str) -> tuple[bool, bool, bool]:
            name = folded((action := self._actions[action_id]).text())
            in_name = all(word in name for word in words)
            return not action.isEnabled(), not name.startswith(folded(text)), not in_name

        found = [
            action_id
            for action_id, path in self._paths.items()
            if all(word in folded(f"{self._actions[action_id].text()} {path}") for word in words)
        ]
        self.table.show_rows(
            _HEADERS, [(own, self._cells(own)) for own in sorted(found, key=order)]
        )
        self.table.selectRow(0)
        self._describe()

    def _cells(self, action_id: str) -> list[Cell]:
        action = self._actions[action_id]
        return [
            Cell(action.text(), quiet=not action.isEnabled()),
            Cell(self._paths[action_id], quiet=True),
            Cell(action.shortcut().toString(), quiet=True),
        ]

    def _describe(self) -> None:
        chosen = self.table.selected_keys()
        if not chosen:
            self.state.setText("No command has those letters.")
        elif self._actions[chosen[0]].isEnabled():
            self.state.setText("")
        else:
            self.state.setText(
                "It is not available now. It may need a case, a waveform or a selection."
            )

    def _run(self) -> None:
        for action_id in self.table.selected_keys():
            if (action := self._actions[action_id]).isEnabled():
                self.accept()
                action.trigger()
