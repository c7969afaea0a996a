"""The Edit menu: undo, and the people of the case."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from forensic_gui.case import edits
from forensic_gui.case.contents import Recording, Speaker
from forensic_gui.case.store import Snapshot, Store
from forensic_gui.engine.jobs import Lane
from forensic_gui.ui.shell.actions import Actions
from forensic_gui.ui.shell.case_dialogs import ask_name, ask_owner
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.workspace import Workspace


def add_edit_menu(
    window: QWidget, controller: CaseController, actions: Actions, workspace: Workspace
) -> None:
    """Declare the Edit menu, and the context menu of the case's list."""

    def step(move: Callable[[Store], Snapshot]) -> None:
        controller.work(
            "",
            lambda session, _: move(session.store),
            lambda after: controller.informed.emit(after.log[-1].summary),
            Lane.EDIT,
        )

    def on_recording(act: Callable[[Recording], None]) -> Callable[[], None]:
        return lambda: act(recording) if (recording := controller.shown()) else None

    def rename(recording: Recording) -> None:
        speaker = controller.contents.get(Speaker, recording.speaker)
        ask_name(
            window,
            speaker.name,
            lambda name: controller.edit(edits.rename_speaker(speaker.id, name)),
        )

    def move(recording: Recording) -> None:
        ask_owner(
            window,
            "Move the recording to",
            controller.contents,
            lambda owner: controller.edit(edits.move_recording(recording.id, owner)),
        )

    def remove() -> None:
        chosen = [recording.id for recording in workspace.tree.selected_recordings()]
        controller.edit(edits.remove_recordings(chosen))

    add = partial(actions.add, "edit")
    add(
        "edit.undo",
        "Undo",
        lambda: step(Store.undo),
        keys="Ctrl+Z",
        picture="undo",
        when=lambda: controller.writable and controller.snapshot.undoable,
    )
    add(
        "edit.redo",
        "Redo",
        lambda: step(Store.redo),
        keys="Ctrl+Shift+Z; Ctrl+Y",
        picture="redo",
        when=lambda: controller.writable and controller.snapshot.redoable,
    )
    actions.separate("edit")
    add = partial(add, when=lambda: controller.writable and workspace.tree.selected_recordings())
    workspace.tree.currentItemChanged.connect(actions.update)
    workspace.tree.addActions(
        [
            add("edit.rename_speaker", "Rename the speaker…", on_recording(rename), keys="F2"),
            add("edit.move_recording", "Move the recording to…", on_recording(move)),
            add("edit.remove_recording", "Remove from the case", remove, keys="Ctrl+Del"),
        ]
    )
    actions.separate("edit")
    for menu_id in ("regions", "speakers", "phonetics"):
        actions.submenu("edit", menu_id, menu_id.capitalize())
