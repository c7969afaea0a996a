"""Questions about how pitch and formants are tracked."""

from PySide6.QtWidgets import QComboBox, QFormLayout, QSpinBox, QWidget

from forensic_gui.base.times import Span
from forensic_gui.case import edits
from forensic_gui.case.contents import Recording, Speaker
from forensic_gui.features.phonetics.edits import add_correction, set_tracking
from forensic_gui.options.tracking import (
    REMEDIES,
    TRACKING_PARAMETERS,
    TRACKS,
    Correction,
    Tracking,
)
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.widgets.asking import Dialog
from forensic_gui.ui.widgets.forms import add_field, add_numbers

_TRACKS = {"All tracks": TRACKS, "All formants": TRACKS[1:]} | {
    t.capitalize(): (t,) for t in TRACKS
}


def ask_tracking(parent: QWidget, controller: CaseController, speaker: Speaker) -> None:
    """Ask for a speaker's pitch range and formant ceiling, and store them."""
    form = QFormLayout()
    boxes = add_numbers(form, TRACKING_PARAMETERS)
    for name, box in boxes.items():
        box.setValue(getattr(speaker.tracking, name))
        box.setSpecialValueText("By the voice")

    def edit() -> edits.Edit:
        return set_tracking(speaker.id, Tracking(**{n: box.value() for n, box in boxes.items()}))

    Dialog(parent, f"Tracks of {speaker.name}").ask_for_edit(form, controller, edit)


def ask_correction(
    parent: QWidget, controller: CaseController, recording: Recording, span_s: Span
) -> None:
    """Ask how to correct the tracks in a stretch of a recording, and store that."""
    track, remedy, form = QComboBox(), QComboBox(), QFormLayout()
    hz = QSpinBox(minimum=20, maximum=8000, value=120, suffix=" Hz")
    track.addItems(list(_TRACKS))
    remedy.addItems([name.capitalize() for name in REMEDIES])
    hz.setEnabled(False)

    def follow(index: int) -> None:
        hz.setEnabled(REMEDIES[index] == "set")
        if REMEDIES[index] != "leave out" and len(_TRACKS[track.currentText()]) > 1:
            track.setCurrentText("Pitch")

    def edit() -> edits.Edit:
        how = _TRACKS[track.currentText()], REMEDIES[remedy.currentIndex()]
        to_hz = hz.value() if hz.isEnabled() else 0
        return add_correction(Correction(0, recording.id, *span_s, *how, to_hz))

    remedy.currentIndexChanged.connect(follow)
    add_field(form, "Track", track)
    add_field(
        form, "Correction", remedy, "Halving and doubling mend a pitch that is an octave out."
    )
    add_field(form, "To", hz)
    Dialog(parent, "Correct the tracks").ask_for_edit(form, controller, edit)
