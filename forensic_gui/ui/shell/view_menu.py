"""The View menu."""

import math
from dataclasses import replace
from functools import partial
from typing import get_args

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from forensic_gui.engine.preferences import Appearance
from forensic_gui.options.display import WINDOWS_MS
from forensic_gui.ui.shell import keyboard
from forensic_gui.ui.shell.actions import Actions
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.stages import STAGES
from forensic_gui.ui.shell.workspace import Workspace
from forensic_gui.ui.widgets.tables import TableView


def add_view_menu(controller: CaseController, actions: Actions, workspace: Workspace) -> None:
    """Declare the View menu: stages and panels, the waveforms, and the appearance."""

    def prefer(appearance: Appearance) -> None:
        controller.prefer(replace(controller.preferences, appearance=appearance))

    _add_places(controller, actions, workspace)
    actions.separate("view")
    _add_zooming(actions, workspace)
    actions.separate("view")
    _add_switches(actions, workspace)
    actions.separate("view")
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


def _add_places(controller: CaseController, actions: Actions, workspace: Workspace) -> None:
    add = partial(actions.add, when=lambda: controller.session)
    for number, (stage_id, stage) in enumerate(STAGES.items(), 1):
        go = partial(workspace.work_in, stage_id)
        add(
            "view",
            f"view.stage.{stage_id}",
            stage.title,
            go,
            keys=f"Ctrl+{number}",
            picture=stage.picture,
        )
    own = workspace.waveforms
    panels: dict[str, tuple[str, QWidget, str]] = {
        "ranking": ("Ranking", own.ranking, "Alt+1"),
        "spectra": ("LPC spectra of the nearest frames", own.means.pairs, "Alt+2"),
        "sensitivity": ("Sensitivity", own.sensitivity, "Alt+3"),
        "phonetics": ("Pitch and formants", workspace.phonetics, "Alt+4"),
        "validation": ("Validation", workspace.validation, "Alt+5"),
        "speakers": ("Speakers", own.speakers, "Alt+6"),
        "recording": ("Format, quality and entries", workspace.recordings, "Alt+7"),
        "log": ("Audit log", workspace.log, "Alt+8"),
        "cross_table": ("All questioned voices", own.cross_table, "Alt+9"),
        "tuning": ("Settings tried", own.tuning, ""),
        "spectrum": ("Spectrum of the selection", own.spectrum, ""),
        "hearing": ("Hearing better", own.hearing, ""),
        "regions": ("Regions and detections", own.regions, ""),
    }

    def available(panel: QWidget) -> object:
        several = len(controller.contents.speakers("questioned")) > 1
        return controller.session and (several or panel is not own.cross_table)

    actions.submenu("view", "view.tab", "Panel")
    for panel_id, (title, panel, keys) in panels.items():
        reveal, when = partial(workspace.reveal, panel), partial(available, panel)
        add("view.tab", f"view.tab.{panel_id}", title, reveal, keys=keys, when=when)
    add(
        "view",
        "view.next_pane",
        "Next pane",
        lambda: keyboard.next_pane(workspace.panes()),
        keys="F6",
    )


def _add_zooming(actions: Actions, workspace: Workspace) -> None:
    def zoom_to_selection() -> None:
        workspace.view.canvas.zoom_to(workspace.view.canvas.selection or (0, math.inf))

    add = partial(actions.add, "view", when=lambda: workspace.drawn)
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
    for name, direction, key in (("previous", -1, ","), ("next", 1, ".")):
        add(
            f"view.{name}_segment",
            f"{name.capitalize()} segment",
            partial(lambda by: workspace.view.canvas.step_segment(by), direction),
            keys=key,
        )


def _add_switches(actions: Actions, workspace: Workspace) -> None:
    own = workspace.waveforms

    def is_narrow() -> bool:
        return own.spectrogram_shown and workspace.display.window_ms >= WINDOWS_MS["narrow"]

    def switch_band() -> None:
        own.spectrum.controls.change(window_ms=WINDOWS_MS["wide" if is_narrow() else "narrow"])
        own.show_spectrogram(True)

    add = partial(actions.add, "view", when=lambda: workspace.drawn)
    add(
        "phonetics.spectrogram",
        "Spectrogram",
        lambda: own.show_spectrogram(not own.spectrogram_shown),
        keys="W",
        picture="blur-linear",
        ticked=lambda: own.spectrogram_shown,
    )
    add("phonetics.narrow_band", "Narrow band", switch_band, keys="Shift+W", ticked=is_narrow)
    add(
        "view.lock_scales",
        "Lock the two time scales",
        lambda: own.scales.lock(not own.scales.locked, workspace.view.canvas),
        keys="Ctrl+L",
        picture="link-variant",
        ticked=lambda: own.scales.locked,
    )
    add(
        "view.show_alone",
        "Show this recording alone",
        lambda: own.show_alone(not own.alone),
        keys="F11",
        when=lambda: workspace.drawn and not own.listening,
        ticked=lambda: own.alone,
    )
    add(
        "view.side_panel",
        "Panel beside the waveform",
        lambda: own.show_side(not own.side_shown),
        keys="F9",
        ticked=lambda: own.side_shown,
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
