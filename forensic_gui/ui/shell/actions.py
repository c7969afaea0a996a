"""Every action has a menu entry. This keeps them, with when each is available."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from forensic_gui.ui.widgets.theme import icon

T = TypeVar("T")
MENUS = (
    "&File",
    "&Edit",
    "&Regions",
    "&Speakers",
    "Pho&netics",
    "&View",
    "&Listen",
    "Re&cord",
    "&Analysis",
    "Evi&dence",
    "Re&port",
    "&Help",
)


class Actions(QObject):
    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self.menus: dict[str, QMenu] = {
            t.replace("&", ""): window.menuBar().addMenu(t) for t in MENUS
        }
        self._actions: dict[str, QAction] = {}
        self._conditions: dict[QAction, Callable[[], object]] = {}
        self._icons: dict[QAction, str] = {}

    def __getitem__(self, text: str) -> QAction:
        return self._actions[text]

    @property
    def names(self) -> list[str]:
        return list(self._actions)

    def add(
        self,
        menu: str | QMenu,
        text: str,
        do: Callable[[], object],
        *,
        keys: str = "",
        picture: str = "",
        when: Callable[[], object] = lambda: True,
        checkable: bool = False,
    ) -> QAction:
        action = QAction(text, self, checkable=checkable)
        action.setShortcuts(QKeySequence.listFromString(keys) if keys else [])
        action.setToolTip(text.rstrip("…") + (f" ({action.shortcut().toString()})" if keys else ""))
        action.triggered.connect(lambda: do() if when() else None)
        (self.menus[menu] if isinstance(menu, str) else menu).addAction(action)
        self._actions[text.rstrip("…")], self._conditions[action] = action, when
        if picture:
            self._icons[action] = picture
        return action

    def choice(
        self,
        menu: str,
        title: str,
        options: Mapping[T, str],
        choose: Callable[[T], object],
        chosen: Callable[[], T],
        when: Callable[[], object] = lambda: True,
    ) -> None:
        """A submenu of options, of which one is ticked."""
        own = self.menus[menu].addMenu(title)
        group, actions = QActionGroup(own), {}
        for option, text in options.items():
            actions[option] = self.add(
                own, text, partial(choose, option), when=when, checkable=True
            )
            group.addAction(actions[option])
        own.aboutToShow.connect(lambda: actions[chosen()].setChecked(True))

    def separate(self, menu: str) -> None:
        self.menus[menu].addSeparator()

    def update(self) -> None:
        for action, condition in self._conditions.items():
            action.setEnabled(bool(condition()))

    def repaint_icons(self) -> None:
        for action, name in self._icons.items():
            action.setIcon(icon(name))
