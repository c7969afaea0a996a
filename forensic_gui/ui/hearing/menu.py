"""The listening chain's actions, in the Listen menu."""

from functools import partial

from PySide6.QtWidgets import QWidget

from forensic_gui.ui.hearing.exporting import ask_for_copy
from forensic_gui.ui.hearing.panel import HearingPanel
from forensic_gui.ui.shell.actions import Actions
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.playback import Playback


def add_hearing_actions(
    window: QWidget,
    controller: CaseController,
    actions: Actions,
    playback: Playback,
    panel: HearingPanel,
) -> None:
    """They act on the recording on show, whether or not the panel is visible."""

    def export() -> None:
        if recording := controller.shown():
            ask_for_copy(window, controller, recording, panel.chain)

    def any_chain() -> bool:
        return any(playback.chain(own.id).active for own in controller.contents.recordings)

    def follow() -> None:
        actions["listen.original"].setChecked(playback.original)
        actions["listen.remove_hum"].setChecked(panel.chain.hum != "off")
        actions.update()

    add = partial(actions.add, "listen", when=lambda: panel.chain.active)
    actions.separate("listen")
    add(
        "listen.original",
        "Hear the original",
        lambda: playback.hear_original(not playback.original),
        keys="O",
        picture="ear-hearing",
        checkable=True,
        when=lambda: playback.original or any_chain(),
    )
    add(
        "listen.remove_hum",
        "Remove hum",
        lambda: panel.change(hum="auto" if panel.chain.hum == "off" else "off"),
        checkable=True,
        when=controller.shown,
    )
    add("listen.reset_chain", "Reset the listening chain", panel.reset)
    add("listen.export_copy", "Export a listening copy…", export)
    for signal in (playback.changed, controller.selection_changed, controller.contents_changed):
        signal.connect(follow)
