"""The Phonetics menu: the spectrogram, how tracks are made and corrected, and their tables."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QFormLayout, QSpinBox, QWidget

from forensic_gui.base.progress import Progress
from forensic_gui.base.tracking import REMEDIES, TRACKING_PARAMETERS, TRACKS, Correction, Tracking
from forensic_gui.case import edits
from forensic_gui.case.contents import Speaker
from forensic_gui.casework.phonetics import showing
from forensic_gui.casework.phonetics.profiles import profiles
from forensic_gui.casework.phonetics.tracks import spectrogram_rows
from forensic_gui.casework.session import Session
from forensic_gui.ui import widgets
from forensic_gui.ui.desk import Desk
from forensic_gui.ui.dialogs.asking import Dialog
from forensic_gui.ui.forms import add_field, number_box
from forensic_gui.ui.menus.exporting import export_file
from forensic_gui.ui.menus.registry import Actions
from forensic_gui.ui.workspace import Workspace

_TRACKS = {"All tracks": TRACKS, "All formants": TRACKS[1:]} | {
    t.capitalize(): (t,) for t in TRACKS
}


class Phonetics:
    def __init__(self, window: QWidget, desk: Desk, actions: Actions, workspace: Workspace) -> None:
        self._window, self._desk, self._workspace = window, desk, workspace
        self._band = ""

        def drawn() -> object:
            return workspace.view.picture

        def editable() -> object:
            return desk.writable and drawn()

        add = partial(actions.add, "Phonetics", when=drawn)
        self._toggle = add(
            "Spectrogram",
            lambda: self._show("" if self._band else "wide"),
            keys="W",
            picture="blur-linear",
            checkable=True,
        )
        self._narrow = add(
            "Narrow band",
            lambda: self._show("wide" if self._band == "narrow" else "narrow"),
            keys="Shift+W",
            checkable=True,
        )
        self._alone = add("Show this recording alone", self._arrange, keys="F11", checkable=True)
        desk.selection_changed.connect(self._arrange)
        desk.contents_changed.connect(self._arrange)
        actions.separate("Phonetics")
        tracking = add("Pitch range and formant ceiling…", self._ask_tracking, when=editable)
        add(
            "Correct the tracks in the selection…",
            self._ask_correction,
            keys="K",
            when=lambda: editable() and workspace.view.canvas.selection,
        )
        add(
            "Remove the corrections",
            self._clear,
            when=lambda: editable() and (r := desk.shown()) and desk.contents.corrections(r.id),
        )
        actions.separate("Phonetics")
        measures = add(
            "Export the measures…",
            self._measures,
            picture="table-arrow-right",
            when=lambda: desk.contents.recordings,
        )
        add(
            "Export the tracks…",
            partial(self._export, "tracks", showing.export_tracks),
            when=lambda: desk.contents.recordings,
        )
        add("Export the spectrogram in view…", self._spectrogram)
        widgets.offer(workspace.phonetics.buttons, tracking, measures)

    def _show(self, band: str) -> None:
        self._band = band
        self._toggle.setChecked(bool(band))
        self._narrow.setChecked(band == "narrow")
        for view in self._workspace.views.values():
            view.show_spectrogram(band)

    def _arrange(self) -> None:
        alone = self._alone.isChecked() and self._desk.shown() is not None
        for view in self._workspace.views.values():
            view.setVisible(not alone or view is self._workspace.view)

    def _ask_tracking(self) -> None:
        if (recording := self._desk.shown()) is None:
            return
        speaker, form = self._desk.contents.get(Speaker, recording.speaker), QFormLayout()
        boxes = {name: number_box(parameter) for name, parameter in TRACKING_PARAMETERS.items()}
        for name, parameter in TRACKING_PARAMETERS.items():
            boxes[name].setValue(getattr(speaker.tracking, name))
            boxes[name].setSpecialValueText("By the voice")
            add_field(form, parameter.label, boxes[name], parameter.help)

        def accepted() -> None:
            values = {name: box.value() for name, box in boxes.items()}
            self._desk.edit(
                lambda contents: edits.set_tracking(speaker.id, Tracking(**values))(contents)
            )

        Dialog(self._window, f"Tracks of {speaker.name}").ask(form, accepted)

    def _ask_correction(self) -> None:
        recording, span_s = self._desk.shown(), self._workspace.view.canvas.selection
        if recording is None or span_s is None:
            return
        track, remedy, form = QComboBox(), QComboBox(), QFormLayout()
        hz = QSpinBox(minimum=20, maximum=8000, value=120, suffix=" Hz")
        track.addItems(list(_TRACKS))
        remedy.addItems([name.capitalize() for name in REMEDIES])
        hz.setEnabled(False)

        def follow(index: int) -> None:
            hz.setEnabled(REMEDIES[index] == "set")
            if REMEDIES[index] != "leave out" and len(_TRACKS[track.currentText()]) > 1:
                track.setCurrentText("Pitch")

        remedy.currentIndexChanged.connect(follow)
        add_field(form, "Track", track)
        add_field(
            form, "Correction", remedy, "Halving and doubling mend a pitch that is an octave out."
        )
        add_field(form, "To", hz)

        def accepted() -> None:
            chosen = (
                _TRACKS[track.currentText()],
                REMEDIES[remedy.currentIndex()],
                hz.value() * hz.isEnabled(),
            )
            make = partial(Correction, 0, recording.id, span_s[0], span_s[1])
            self._desk.edit(lambda contents: edits.add_correction(make(*chosen))(contents))

        Dialog(self._window, "Correct the tracks").ask(form, accepted)

    def _clear(self) -> None:
        if recording := self._desk.shown():
            self._desk.edit(edits.clear_corrections(recording.id))

    def _export(self, what: str, write: Callable[[Session, Path, Progress], None]) -> None:
        export_file(self._window, self._desk, f"the {what}", what, "CSV (*.csv)", write)

    def _measures(self) -> None:
        def write(session: Session, path: Path, progress: Progress) -> None:
            showing.export_profiles(
                session, profiles(session.bench, session.contents, progress)[0], path
            )

        self._export("phonetic measures", write)

    def _spectrogram(self) -> None:
        view, band = self._workspace.view, self._band or "wide"
        if view.picture is not None:
            rows = spectrogram_rows(view.picture.excerpt.speech, view.canvas.view_s, band)
            self._export(
                "spectrogram",
                lambda s, path, _: showing.export_table(s, path, "a spectrogram", rows),
            )
