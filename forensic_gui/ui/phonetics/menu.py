"""The Phonetics menu: the spectrogram, how tracks are made and corrected, and their tables."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from forensic_gui.base.progress import Progress
from forensic_gui.case.contents import Speaker
from forensic_gui.engine.session import Session
from forensic_gui.features.phonetics import exporting
from forensic_gui.features.phonetics.edits import clear_corrections
from forensic_gui.features.phonetics.kind import record_profiles
from forensic_gui.features.phonetics.profiles import profiles
from forensic_gui.features.phonetics.tracks import spectrogram_rows
from forensic_gui.ui import widgets
from forensic_gui.ui.phonetics.dialogs import ask_correction, ask_tracking
from forensic_gui.ui.shell.actions import Actions
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.export_menu import export_file
from forensic_gui.ui.shell.workspace import Workspace


class Phonetics:
    """The Phonetics menu's actions, on the waveform that was used last."""

    def __init__(
        self, window: QWidget, controller: CaseController, actions: Actions, workspace: Workspace
    ) -> None:
        self._window, self._controller, self._workspace = window, controller, workspace
        self._band = ""

        def drawn() -> object:
            return workspace.view.picture

        def editable() -> object:
            return controller.writable and drawn()

        add = partial(actions.add, "phonetics", when=drawn)
        self._toggle = add(
            "phonetics.spectrogram",
            "Spectrogram",
            lambda: self._show("" if self._band else "wide"),
            keys="W",
            picture="blur-linear",
            checkable=True,
        )
        self._narrow = add(
            "phonetics.narrow_band",
            "Narrow band",
            lambda: self._show("wide" if self._band == "narrow" else "narrow"),
            keys="Shift+W",
            checkable=True,
        )
        actions.separate("phonetics")
        tracking = add(
            "phonetics.tracking",
            "Pitch range and formant ceiling…",
            self._ask_tracking,
            when=editable,
        )
        add(
            "phonetics.correct_tracks",
            "Correct the tracks in the selection…",
            self._ask_correction,
            keys="K",
            when=lambda: editable() and workspace.view.canvas.selection,
        )
        add(
            "phonetics.remove_corrections",
            "Remove the corrections",
            self._clear,
            when=lambda: (
                editable() and (r := controller.shown()) and controller.contents.corrections(r.id)
            ),
        )
        actions.separate("phonetics")
        measures = add(
            "phonetics.export_measures",
            "Export the measures…",
            self._measures,
            picture="table-arrow-right",
            when=lambda: controller.contents.recordings,
        )
        add(
            "phonetics.export_tracks",
            "Export the tracks…",
            partial(self._export, "tracks", exporting.export_tracks),
            when=lambda: controller.contents.recordings,
        )
        add("phonetics.export_spectrogram", "Export the spectrogram in view…", self._spectrogram)
        widgets.offer(workspace.phonetics.buttons, tracking, measures)

    def _show(self, band: str) -> None:
        self._band = band
        self._toggle.setChecked(bool(band))
        self._narrow.setChecked(band == "narrow")
        for view in self._workspace.views.values():
            view.show_spectrogram(band)

    def _ask_tracking(self) -> None:
        if recording := self._controller.shown():
            ask_tracking(
                self._window,
                self._controller,
                self._controller.contents.get(Speaker, recording.speaker),
            )

    def _ask_correction(self) -> None:
        if (recording := self._controller.shown()) and (
            span_s := self._workspace.view.canvas.selection
        ):
            ask_correction(self._window, self._controller, recording, span_s)

    def _clear(self) -> None:
        if recording := self._controller.shown():
            self._controller.edit(clear_corrections(recording.id))

    def _export(self, what: str, write: Callable[[Session, Path, Progress], None]) -> None:
        export_file(self._window, self._controller, f"the {what}", what, "CSV (*.csv)", write)

    def _measures(self) -> None:
        def write(session: Session, path: Path, progress: Progress) -> None:
            contents = session.contents
            measured, _ = profiles(session.speech_store, contents, progress)
            record_profiles(session, contents, measured)
            exporting.export_profiles(session, measured, path)

        self._export("phonetic measures", write)

    def _spectrogram(self) -> None:
        view, band = self._workspace.view, self._band or "wide"
        if view.picture is not None:
            rows = spectrogram_rows(view.picture.excerpt.speech, view.canvas.view_s, band)
            self._export(
                "spectrogram",
                lambda s, path, _: exporting.export_table(s, path, "a spectrogram", rows),
            )
