"""The actions on many recordings: their entries as a file, their originals, a speaker's audio."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFormLayout, QWidget

from forensic_gui.base.errors import Refusal
from forensic_gui.base.files import printable
from forensic_gui.base.progress import Progress
from forensic_gui.base.words import count, listed, sentence
from forensic_gui.case.contents import Recording
from forensic_gui.case.edits import title_of
from forensic_gui.case.entries import TableOfEntries
from forensic_gui.engine import entry_files
from forensic_gui.engine.audio_exports import (
    NOT_LOGGED,
    Confirm,
    Exported,
    export_originals,
    export_speaker_audio,
)
from forensic_gui.engine.jobs import Lane
from forensic_gui.engine.session import Session
from forensic_gui.ui import widgets
from forensic_gui.ui.recordings.stage import RecordingsStage
from forensic_gui.ui.shell.actions import Actions
from forensic_gui.ui.shell.controller import ROLES, CaseController
from forensic_gui.ui.widgets.asking import Dialog, ask_file, ask_folder, ask_target, choose
from forensic_gui.ui.widgets.forms import add_field, narrow_list

FolderExport = Callable[[Session, Path, Confirm, Progress], list[Exported]]


def add_recordings_actions(
    window: QWidget, controller: CaseController, actions: Actions, stage: RecordingsStage
) -> None:
    """Declare the actions in the menus `file` and `file.export`, and offer them on the stage."""
    add = partial(actions.add, "file.export", when=lambda: controller.contents.recordings)
    importing = actions.add(
        "file",
        "file.import_entries",
        "Import entries…",
        partial(_import_entries, window, controller),
        picture="table-arrow-left",
        when=lambda: controller.writable and controller.contents.recordings,
    )
    originals = add(
        "file.export_originals",
        "Export originals…",
        lambda: _export_originals(window, controller, stage.selected_recordings()),
        picture="file-export-outline",
    )
    audio = add(
        "file.export_speaker_audio",
        "Export a speaker's audio…",
        partial(_export_speaker_audio, window, controller),
        picture="account-arrow-right-outline",
    )
    exporting = add(
        "file.export_entries", "Export the entries…", partial(_export_entries, window, controller)
    )
    widgets.offer(stage.buttons, importing, originals, audio)
    stage.table.addActions([importing, exporting, originals, audio])


def _import_entries(window: QWidget, controller: CaseController) -> None:
    def read(path: Path) -> None:
        controller.work(
            "", lambda session, _: entry_files.import_entries(session, path), done, Lane.EDIT
        )

    def done(table: TableOfEntries) -> None:
        changed = sum(map(bool, table.texts.values()))
        controller.informed.emit(f"Changed the entries of {count(changed, 'recording')}.")
        if table.remark:
            controller.complained.emit(table.remark)

    ask_file(window, "Import entries from a table", read)


def _export_entries(window: QWidget, controller: CaseController) -> None:
    def write(path: Path) -> None:
        controller.work(
            "Exporting the entries",
            lambda session, _: entry_files.export_entries(session, path),
            lambda _: controller.informed.emit(f"Wrote {printable(path)}"),
            key=f"export {path}",
        )

    ask_target(window, "Export the entries", "recordings", "CSV (*.csv)", write)


def _export_originals(
    window: QWidget, controller: CaseController, selected: list[Recording]
) -> None:
    def export(recordings: list[Recording]) -> None:
        _export_to_folder(
            window,
            controller,
            "originals",
            lambda session, *rest: export_originals(session, recordings, *rest),
        )

    every = controller.contents.recordings
    if 0 < len(selected) < len(every):
        some = "Only that one" if len(selected) == 1 else f"Only those {len(selected):,}"
        choose(
            window,
            "Which originals? Each is copied byte for byte, under its own name.\n\n"
            f"Selected: {listed([recording.name for recording in selected])}",
            {f"All {len(every):,}": partial(export, every), some: partial(export, selected)},
        )
    else:
        export(every)


def _export_speaker_audio(window: QWidget, controller: CaseController) -> None:
    speakers = [speaker for role in ROLES for speaker in controller.contents.speakers(role)]
    who = narrow_list()
    for speaker in speakers:
        who.addItem(sentence(title_of(speaker)), speaker.id)
    who.setCurrentIndex(max(who.findData(controller.speaker(controller.active)), 0))
    form = QFormLayout()
    add_field(form, "Speaker", who)
    explanation = widgets.label(
        "Each of their recordings becomes a WAV file of what is included, at the file's own "
        "sample rate. A list gives the place of each stretch in its original.",
        quiet=True,
    )

    def export() -> None:
        speaker = who.currentData()
        _export_to_folder(
            window,
            controller,
            "the speaker's audio",
            lambda session, *rest: export_speaker_audio(session, speaker, *rest),
        )

    Dialog(window, "Export a speaker's audio").ask(widgets.column(form, explanation), export)


class _WouldReplace(Refusal):
    """Stops an export, so that the examiner can be asked about some files."""

    def __init__(self, paths: Sequence[Path]) -> None:
        super().__init__()
        self.paths = paths


def _export_to_folder(
    window: QWidget, controller: CaseController, what: str, export: FolderExport
) -> None:
    """Ask for a folder, and ask again before any file in it is replaced."""

    def start(folder: Path, agreed: Sequence[Path] = ()) -> None:
        def confirm(paths: Sequence[Path]) -> None:
            if not set(paths) <= set(agreed):
                raise _WouldReplace(paths)

        def failed(cause: Refusal) -> None:
            if not isinstance(cause, _WouldReplace):
                controller.complain(cause)
                return
            names = listed([printable(path.name) for path in cause.paths])
            text = f"{printable(folder)} already holds {names}."
            choose(window, text, {"Replace": partial(start, folder, cause.paths)}, risky=True)

        def done(files: list[Exported]) -> None:
            written = sum(file.written for file in files)
            text = f"Wrote {count(written, 'file')} to {printable(folder)}"
            if written < len(files):
                text += f", which had {len(files) - written:,} already"
            controller.informed.emit(text if controller.writable else f"{text}. {NOT_LOGGED}")

        controller.work(
            f"Exporting {what}",
            lambda session, progress: export(session, folder, confirm, progress),
            done,
            failed=failed,
        )

    ask_folder(window, f"Export {what} to a folder", start)
