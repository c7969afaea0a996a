"""The Record menu."""

from functools import partial

from PySide6.QtWidgets import QWidget

from forensic_gui.casework.jobs import Lane
from forensic_gui.ui.desk import Desk
from forensic_gui.ui.menus.files import Files
from forensic_gui.ui.menus.registry import Actions
from forensic_gui.ui.playback import Playback


def add_record_menu(
    window: QWidget, desk: Desk, actions: Actions, files: Files, playback: Playback
) -> None:
    """The dialogs load when they are first used, which keeps the start quick."""

    in_a_case = partial(
        files.in_a_case,
        "A recording goes into a case as it is made, so that a crash cannot lose it.",
    )

    def record() -> None:
        from forensic_gui.ui.recording.take import TakeDialog

        TakeDialog(window, desk, playback).begin()

    def guide() -> None:
        from forensic_gui.casework.live.guided import load_script
        from forensic_gui.ui.recording.guided import GuidedDialog

        desk.runner.submit(
            Lane.DETAIL,
            lambda _: load_script(),
            lambda script: GuidedDialog(window, desk, playback, script).begin(),
            key="prompts",
        )

    def check_room() -> None:
        from forensic_gui.ui.recording.room import RoomDialog

        playback.stop()
        RoomDialog(window, desk)

    add = partial(actions.add, "Record", when=lambda: desk.session is None or desk.writable)
    add("Record…", partial(in_a_case, record), keys="Ctrl+R", picture="microphone-outline")
    add("Guided recording of a suspect…", partial(in_a_case, guide), keys="Ctrl+G")
    add("Room check…", partial(in_a_case, check_room))
