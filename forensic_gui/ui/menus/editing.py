"""The Edit menu: undo, and the people of the case."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from forensic_gui.case import edits
from forensic_gui.case.contents import Recording, Speaker
from forensic_gui.case.store import Snapshot, Store
from forensic_gui.casework.jobs import Lane
from forensic_gui.ui.desk import Desk
from forensic_gui.ui.dialogs.case import ask_name, ask_owner
from forensic_gui.ui.menus.registry import Actions
from forensic_gui.ui.workspace import Workspace


def add_edit_menu(window: QWidget, desk: Desk, actions: Actions, workspace: Workspace) -> None:
    def step(move: Callable[[Store], Snapshot]) -> None:
        desk.work(
            "",
            lambda session, _: move(session.store),
            lambda after: desk.informed.emit(after.log[-1].summary),
            Lane.EDIT,
        )

    def on_recording(act: Callable[[Recording], None]) -> Callable[[], None]:
        return lambda: act(recording) if (recording := desk.shown()) else None

    def rename(recording: Recording) -> None:
        speaker = desk.contents.get(Speaker, recording.speaker)
        ask_name(
            window, speaker.name, lambda name: desk.edit(edits.rename_speaker(speaker.id, name))
        )

    def move(recording: Recording) -> None:
        ask_owner(
            window,
            "Move the recording to",
            desk.contents,
            lambda owner: desk.edit(edits.move_recording(recording.id, owner)),
        )

    def remove() -> None:
        chosen = [recording.id for recording in workspace.tree.selected_recordings()]
        desk.edit(edits.remove_recordings(chosen))

    add = partial(actions.add, "Edit")
    add(
        "Undo",
        lambda: step(Store.undo),
        keys="Ctrl+Z",
        picture="undo",
        when=lambda: desk.writable and desk.snapshot.undoable,
    )
    add(
        "Redo",
        lambda: step(Store.redo),
        keys="Ctrl+Shift+Z; Ctrl+Y",
        picture="redo",
        when=lambda: desk.writable and desk.snapshot.redoable,
    )
    actions.separate("Edit")
    add = partial(add, when=lambda: desk.writable and workspace.tree.selected_recordings())
    workspace.tree.currentItemChanged.connect(actions.update)
    workspace.tree.addActions(
        [
            add("Rename the speaker…", on_recording(rename), keys="F2"),
            add("Move the recording to…", on_recording(move)),
            add("Remove from the case", remove, keys="Ctrl+Del"),
        ]
    )
