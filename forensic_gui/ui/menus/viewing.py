"""The View, Analysis and Help menus."""

import math
from dataclasses import replace
from functools import partial
from typing import get_args

from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from forensic_gui import __version__
from forensic_gui.base.cache import Cache
from forensic_gui.base.places import user_folder
from forensic_gui.base.settings import DEFAULTS
from forensic_gui.case import edits
from forensic_gui.casework.jobs import Lane
from forensic_gui.casework.preferences import Appearance
from forensic_gui.casework.results import NOT_AN_IDENTIFICATION
from forensic_gui.methods.registry import METHODS
from forensic_gui.ui.desk import Desk
from forensic_gui.ui.dialogs.asking import choose
from forensic_gui.ui.menus.registry import Actions
from forensic_gui.ui.workspace import Workspace

_ABOUT = f"""Forensic GUI {__version__}

Forensic voice comparison after A. Lipeika and J. Lipeikienė, “Speaker identification” (1993), and \
J. Ortega-García and others (1998). The built-in model was trained on LibriSpeech (© 2014 Vassil \
Panayotov, CC BY 4.0).

{NOT_AN_IDENTIFICATION}"""


def _one_of(menu: QMenu, actions: list[QAction]) -> None:
    group = QActionGroup(menu)
    for action in actions:
        group.addAction(action)


def add_view_menu(desk: Desk, actions: Actions, workspace: Workspace) -> None:
    def zoom_to_selection() -> None:
        workspace.view.canvas.zoom_to(workspace.view.canvas.selection or (0, math.inf))

    def prefer(appearance: Appearance) -> None:
        desk.prefer(replace(desk.preferences, appearance=appearance))

    add = partial(actions.add, "View", when=lambda: workspace.view.picture)
    add(
        "Zoom in",
        lambda: workspace.view.canvas.zoom(0.5),
        keys="Ctrl++; Ctrl+=",
        picture="magnify-plus-outline",
    )
    add(
        "Zoom out",
        lambda: workspace.view.canvas.zoom(2),
        keys="Ctrl+-",
        picture="magnify-minus-outline",
    )
    add("Zoom to the selection", zoom_to_selection, keys="Z")
    add(
        "Show all",
        lambda: workspace.view.canvas.zoom_to((0, math.inf)),
        keys="Ctrl+0",
        picture="arrow-expand-horizontal",
    )
    add("Previous segment", lambda: workspace.view.canvas.step_segment(-1), keys=",")
    add("Next segment", lambda: workspace.view.canvas.step_segment(1), keys=".")
    actions.separate("View")
    tabs = workspace.tabs
    for index in range(tabs.count()):
        add(
            tabs.tabText(index),
            partial(tabs.setCurrentIndex, index),
            keys=f"Alt+{index + 1}",
            when=partial(tabs.isTabVisible, index),
        )
    actions.separate("View")
    menu = actions.menus["View"].addMenu("Appearance")
    looks = {
        look: actions.add(menu, look.capitalize(), partial(prefer, look), checkable=True)
        for look in get_args(Appearance)
    }
    _one_of(menu, list(looks.values()))
    menu.aboutToShow.connect(lambda: looks[desk.preferences.appearance].setChecked(True))


def add_analysis_menu(desk: Desk, actions: Actions) -> None:
    def order_by(name: str) -> None:
        desk.edit(edits.set_method(name))

    def clear_cache() -> None:
        desk.runner.submit(
            Lane.FILES,
            lambda _: Cache(user_folder()).clear(),
            lambda _: desk.informed.emit("The cache is empty."),
        )

    menu = actions.menus["Analysis"].addMenu("Order the ranking by")
    methods = {
        name: actions.add(
            menu, method.title, partial(order_by, name), checkable=True, when=lambda: desk.writable
        )
        for name, method in METHODS.items()
    }
    _one_of(menu, list(methods.values()))
    menu.aboutToShow.connect(lambda: methods[desk.contents.analysis.method].setChecked(True))
    add = partial(actions.add, "Analysis", when=lambda: desk.session)
    add("Reset the settings", lambda: desk.try_settings(DEFAULTS))
    add("Compare again", desk.recompare, keys="F5")
    add("Cancel running work", desk.runner.cancel, keys="Ctrl+.")
    actions.separate("Analysis")
    actions.add("Analysis", "Clear the cache of files outside cases", clear_cache)


def add_help_menu(window: QWidget, actions: Actions) -> None:
    actions.add("Help", "About", lambda: choose(window, _ABOUT, {}, "Close"))
