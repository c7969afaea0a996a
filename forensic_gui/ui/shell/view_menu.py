"""The View menu."""

import math
from dataclasses import replace
from functools import partial
from typing import get_args

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from forensic_gui.engine.preferences import Appearance
from forensic_gui.ui.shell import keyboard
from forensic_gui.ui.shell.actions import Actions
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.workspace import Workspace
from forensic_gui.ui.widgets.tables import TableView


def add_view_menu(controller: CaseController, actions: Actions, workspace: Workspace) -> None:
    """Declare the View menu: zoom, segments, tabs, sorting and appearance."""

    def zoom_to_selection() -> None:
        workspace.view.canvas.zoom_to(workspace.view.canvas.selection or (0, math.inf))

    def prefer(appearance: Appearance) -> None:
        controller.prefer(replace(controller.preferences, appearance=appearance))

    add = partial(actions.add, "view", when=lambda: workspace.view.picture)
    add(
        "view.zoom_in",
        "Zoom in",
        lambda: workspace.view.canvas.zoom(0.5),
        keys="Ctrl++; Ctrl+=",
        picture="magnify-plus-outline",
    )
    add(
        "view.zoom_out",
        "Zoom out",
        lambda: workspace.view.canvas.zoom(2),
        keys="Ctrl+-",
        picture="magnify-minus-outline",
    )
    add("view.zoom_to_selection", "Zoom to the selection", zoom_to_selection, keys="Z")
    add(
        "view.show_all",
        "Show all",
        lambda: workspace.view.canvas.zoom_to((0, math.inf)),
        keys="Ctrl+0",
        picture="arrow-expand-horizontal",
    )
    alone = add(
        "view.show_alone",
        "Show this recording alone",
        lambda: workspace.show_alone(not workspace.alone),
        keys="F11",
        checkable=True,
    )
    actions.menus["view"].aboutToShow.connect(lambda: alone.setChecked(workspace.alone))
    add(
        "view.previous_segment",
        "Previous segment",
        lambda: workspace.view.canvas.step_segment(-1),
        keys=",",
    )
    add(
        "view.next_segment", "Next segment", lambda: workspace.view.canvas.step_segment(1), keys="."
    )
    actions.separate("view")
    tabs = workspace.tabs
    for index, tab_id in enumerate(workspace.tab_ids):
        add(
            f"view.tab.{tab_id}",
            tabs.tabText(index),
            partial(tabs.setCurrentIndex, index),
            keys=f"Alt+{index + 1}",
            when=partial(tabs.isTabVisible, index),
        )
    actions.separate("view")
    panes = workspace.tree, *workspace.views.values(), workspace.settings, tabs
    add(
        "view.next_pane",
        "Next pane",
        partial(keyboard.next_pane, panes),
        keys="F6",
        when=lambda: controller.session,
    )
    _add_sorting(
        actions.submenu("view", "view.sort_by", "Sort the ranking by"), workspace.ranking.table
    )
    looks = {look: look.capitalize() for look in get_args(Appearance)}
    actions.choice(
        "view",
        "view.appearance",
        "Appearance",
        looks,
        prefer,
        lambda: controller.preferences.appearance,
    )


def _add_sorting(menu: QMenu, table: TableView) -> None:
    def fill() -> None:
        menu.clear()
        for column, title in enumerate(table.texts()[0]):
            menu.addAction(
                title,
                partial(
                    table.horizontalHeader().setSortIndicator, column, Qt.SortOrder.AscendingOrder
                ),
            )

    menu.aboutToShow.connect(fill)
