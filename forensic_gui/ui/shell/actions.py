"""The window's actions and menus, by id.

An id, such as `file.open_case`, never changes. Everything that refers to an action or a menu uses
it, so a label can be reworded freely.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from forensic_gui.ui.widgets.theme import icon

MENUS = {
    "file": "&File",
    "edit": "&Edit",
    "view": "&View",
    "listen": "&Listen",
    "analysis": "&Compare",
    "evidence": "Evi&dence",
    "report": "&Report",
    "help": "&Help",
}


class Actions(QObject):
    """Holds every action, with its place in a menu and the condition on which it is available."""

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self.menus: dict[str, QMenu] = {
            menu_id: window.menuBar().addMenu(title) for menu_id, title in MENUS.items()
        }
        self._actions: dict[str, QAction] = {}
        self._conditions: dict[QAction, Callable[[], object]] = {}
        self._ticks: dict[QAction, Callable[[], bool]] = {}
        self._icons: dict[QAction, str] = {}

    def __getitem__(self, action_id: str) -> QAction:
        return self._actions[action_id]

    @property
    def ids(self) -> list[str]:
        """Those of all actions, in the order in which they were added."""
        return list(self._actions)

    def add(
        self,
        menu_id: str,
        action_id: str,
        text: str,
        do: Callable[[], object],
        *,
        keys: str = "",
        picture: str = "",
        when: Callable[[], object] = lambda: True,
        checkable: bool = False,
        ticked: Callable[[], bool] | None = None,
    ) -> QAction:
        """Declare an action at the end of a menu. It is available while `when` is true.

        `keys` are its shortcuts, parted by "; ", and `picture` is the name of its icon. With
        `ticked` it is a switch that shows that state.
        """
        self._require_unused(action_id)
        action = QAction(text, self, checkable=checkable or ticked is not None)
        action.setShortcuts(QKeySequence.listFromString(keys) if keys else [])
        action.setToolTip(text.rstrip("…") + (f" ({action.shortcut().toString()})" if keys else ""))
        action.triggered.connect(lambda: do() if when() else None)
        if ticked is not None:
            self._ticks[action] = ticked
            action.triggered.connect(self.update)
        self.menus[menu_id].addAction(action)
        self._actions[action_id], self._conditions[action] = action, when
        if picture:
            self._icons[action] = picture
        return action

    def submenu(self, parent_id: str, menu_id: str, title: str) -> QMenu:
        """Declare a menu at the end of another."""
        self._require_unused(menu_id)
        self.menus[menu_id] = self.menus[parent_id].addMenu(title)
        return self.menus[menu_id]

    def choice[Option: str](
        self,
        parent_id: str,
        menu_id: str,
        title: str,
        options: Mapping[Option, str],
        choose: Callable[[Option], object],
        chosen: Callable[[], Option],
        when: Callable[[], object] = lambda: True,
    ) -> None:
        """Declare a submenu of options, of which one is ticked. Their ids are `menu_id.option`."""
        menu = self.submenu(parent_id, menu_id, title)
        group = QActionGroup(menu)
        for option, text in options.items():
            do = partial(choose, option)
            group.addAction(
                self.add(menu_id, f"{menu_id}.{option}", text, do, when=when, checkable=True)
            )
        menu.aboutToShow.connect(lambda: self[f"{menu_id}.{chosen()}"].setChecked(True))

    def paths(self) -> dict[str, str]:
        """The titles of the menus that lead to each action, by its id."""
        ids = {action: action_id for action_id, action in self._actions.items()}

        def within(menu: QMenu, path: str) -> Iterator[tuple[str, str]]:
            for action in menu.actions():
                if action in ids:
                    yield ids[action], path
                elif inner := submenus.get(action):
                    yield from within(inner, f"{path} ▸ {inner.title()}")

        submenus = {menu.menuAction(): menu for menu in self.menus.values()}
        tops = (self.menus[menu_id] for menu_id in MENUS)
        return dict(own for menu in tops for own in within(menu, menu.title().replace("&", "")))

    def separate(self, menu_id: str) -> None:
        """Draw a line under what a menu holds so far."""
        self.menus[menu_id].addSeparator()

    def update(self) -> None:
        """Enable the actions that are available now, and disable the rest."""
        for action, condition in self._conditions.items():
            action.setEnabled(bool(condition()))
        for action, ticked in self._ticks.items():
            action.setChecked(ticked())

    def repaint_icons(self) -> None:
        """Draw the icons in the present text colour."""
        for action, name in self._icons.items():
            action.setIcon(icon(name))

    def _require_unused(self, new_id: str) -> None:
        if new_id in self._actions or new_id in self.menus:
            raise ValueError(f"The id {new_id} is declared twice.")
