"""The Phonetics menu: how tracks are made and corrected, and the tables of tracks and spectra."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from forensic_gui.base.progress import Progress
from forensic_gui.base.tables import TableRows
from forensic_gui.case.contents import Speaker
from forensic_gui.engine.session import Session
from forensic_gui.features.phonetics import exporting
from forensic_gui.features.phonetics.edits import clear_corrections
from forensic_gui.features.phonetics.kind import record_profiles
from forensic_gui.features.phonetics.profiles import profiles
from forensic_gui.features.phonetics.spectra import Audio, Spectrum, spectrogram_rows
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

        def drawn() -> object:
            return workspace.view.picture

        def editable() -> object:
            return controller.writable and drawn()

        add = partial(actions.add, "phonetics", when=drawn)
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
            when=lambda: editable() and workspace.drawn and workspace.view.canvas.selection,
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
        add("phonetics.export_spectrum", "Export the selection's spectrum…", self._spectrum)
        widgets.offer(workspace.phonetics.buttons, tracking, measures)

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

    def _export_spectra(self, what: str, rows: Callable[[Audio], TableRows]) -> None:
        """Of the recording on show, at its own sample rate."""
        recording = self._controller.shown()

        def write(session: Session, path: Path, progress: Progress) -> None:
            assert recording is not None
            audio = Audio.recorded(session.speech_store, session.contents, recording, progress)
            exporting.export_table(session, path, f"a {what}", rows(audio))

        self._export(what, write)

    def _spectrogram(self) -> None:
        span_s, display = self._workspace.view.canvas.view_s, self._workspace.display
        self._export_spectra("spectrogram", lambda audio: spectrogram_rows(audio, span_s, display))

    def _spectrum(self) -> None:
        canvas, high_hz = self._workspace.view.canvas, self._workspace.display.high_hz
        span_s = canvas.selection or (canvas.position_s, canvas.position_s)
        self._export_spectra("spectrum", lambda audio: Spectrum.of(audio, span_s, high_hz).rows())
