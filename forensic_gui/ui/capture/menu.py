"""The Record menu."""

from functools import partial

from PySide6.QtWidgets import QWidget

from forensic_gui.engine.jobs import Lane
from forensic_gui.ui.shell.actions import Actions
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.file_menu import Files
from forensic_gui.ui.shell.playback import Playback


def add_record_menu(
    window: QWidget, controller: CaseController, actions: Actions, files: Files, playback: Playback
) -> None:
    """Declare the Record menu. Its dialogs load at their first use, which keeps the start quick."""

    in_a_case = partial(
        files.in_a_case,
        "A recording goes into a case as it is made, so that a crash cannot lose it.",
    )

    def record() -> None:
        from forensic_gui.ui.capture.take import TakeDialog

        TakeDialog(window, controller, playback).begin()

    def guide() -> None:
        from forensic_gui.features.capture.guided import load_script
        from forensic_gui.ui.capture.guided import GuidedDialog

        controller.runner.submit(
            Lane.DETAIL,
            lambda _: load_script(),
            lambda script: GuidedDialog(window, controller, playback, script).begin(),
            key="prompts",
        )

    def check_room() -> None:
        from forensic_gui.ui.capture.room import RoomDialog

        playback.stop()
        RoomDialog(window, controller)

    add = partial(
        actions.add, "record", when=lambda: controller.session is None or controller.writable
    )
    add(
        "record.take",
        "Record…",
        partial(in_a_case, record),
        keys="Ctrl+R",
        picture="microphone-outline",
    )
    add("record.guided", "Guided recording of a suspect…", partial(in_a_case, guide), keys="Ctrl+G")
    add("record.room_check", "Room check…", partial(in_a_case, check_room))
