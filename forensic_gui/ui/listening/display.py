"""The spectrogram's controls."""

import math
from dataclasses import replace
from typing import Any, get_args

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QGridLayout, QSpinBox, QWidget

from forensic_gui.options.display import (
    NARROWEST_HZ,
    RANGE_LIMITS_DB,
    WINDOW_LIMITS_MS,
    Colours,
    Display,
    Overlay,
)
from forensic_gui.ui import widgets
from forensic_gui.ui.widgets.forms import add_field

_OVERLAYS: dict[Overlay, tuple[str, str]] = {
    "pitch": ("Pitch", "Blue, on the scale at the right, in views of up to a minute."),
    "formants": ("Formants", "F1 to F3 in red, in views of up to a minute."),
    "intensity": ("Intensity", "A track of its own, above the spectrogram."),
    "segments": ("Segments", "The pseudostationary segments, in green."),
    "marks": ("Regions", "The bars and names of regions, and of what the program detected."),
}
_WHOLE_BAND = 0
_HIGHEST_HZ = 192_000
_STEP_HZ = 1000


def _number(limits: tuple[int, int], step: int, unit: str) -> QSpinBox:
    box = QSpinBox(minimum=limits[0], maximum=limits[1], singleStep=step, suffix=f" {unit}")
    box.setKeyboardTracking(False)
    return box


class _HighestFrequency(QSpinBox):
    """Nyquist is stored as the box's lowest value, but its arrows treat it as the highest."""

    def __init__(self) -> None:
        super().__init__(minimum=_WHOLE_BAND, maximum=_HIGHEST_HZ, suffix=" Hz")
        self.setKeyboardTracking(False)
        self.setSpecialValueText("Nyquist")
        self.nyquist_hz = 0
        """Of the recording on show, or 0 if there is none."""

    def stepEnabled(self) -> QSpinBox.StepEnabledFlag:
        flags = QSpinBox.StepEnabledFlag
        if self.value() == _WHOLE_BAND:
            return flags.StepDownEnabled
        return flags.StepDownEnabled | flags.StepUpEnabled

    def stepBy(self, steps: int) -> None:
        self.interpretText()
        top_hz = self.nyquist_hz or _HIGHEST_HZ
        now_hz = min(self.value() or top_hz, top_hz)
        to_step = math.floor if steps > 0 else math.ceil
        next_hz = max(to_step(now_hz / _STEP_HZ) + steps, 1) * _STEP_HZ
        self.setValue(next_hz if next_hz < top_hz else _WHOLE_BAND)


class DisplayPanel(QWidget):
    """Holds how the spectrogram is shown, with a control for each choice."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.display = Display()
        self.low = _number((0, _HIGHEST_HZ), 100, "Hz")
        self.high = _HighestFrequency()
        self.window_length = _number(WINDOW_LIMITS_MS, 5, "ms")
        self.dynamic_range = _number(RANGE_LIMITS_DB, 5, "dB")
        self.colours = QComboBox()
        for name in get_args(Colours):
            self.colours.addItem(name.capitalize(), name)
        self.pre_emphasis = QCheckBox("Lift treble")
        self.pre_emphasis.setToolTip("Pre-emphasis of 6 dB an octave. The readout is without it.")
        self.overlays = {name: QCheckBox(title) for name, (title, _) in _OVERLAYS.items()}
        form, switches = QFormLayout(), QGridLayout()
        form.setVerticalSpacing(3)
        for title, box, explanation in (
            ("Up to", self.high, "The highest frequency. Nyquist is half the file's sample rate."),
            ("From", self.low, "The lowest frequency."),
            ("Window", self.window_length, "5 ms shows formants and pulses, and 30 ms harmonics."),
            ("Dynamic range", self.dynamic_range, "How far below the loud parts it reaches."),
            ("Colours", self.colours, "Each can be read with colour blindness."),
        ):
            add_field(form, title, box, explanation)
        for name, switch in self.overlays.items():
            switch.setToolTip(_OVERLAYS[name][1])
        for place, switch in enumerate([*self.overlays.values(), self.pre_emphasis]):
            switches.addWidget(switch, *divmod(place, 3))
            switch.toggled.connect(self._read)
        for number in (self.low, self.high, self.window_length, self.dynamic_range):
            number.valueChanged.connect(self._read)
        self.colours.currentIndexChanged.connect(self._read)
        self.setLayout(widgets.column(form, switches))
        self.show_display(self.display)

    def change(self, **changes: Any) -> None:
        self.show_display(replace(self.display, **changes))

    def show_display(self, display: Display) -> None:
        blockers = [QSignalBlocker(control) for control in self.findChildren(QWidget)]
        self.low.setValue(round(display.low_hz))
        self.high.setValue(round(display.high_hz or _WHOLE_BAND))
        self.window_length.setValue(round(display.window_ms))
        self.dynamic_range.setValue(round(display.range_db))
        self.colours.setCurrentIndex(self.colours.findData(display.colours))
        self.pre_emphasis.setChecked(display.pre_emphasis)
        for name, switch in self.overlays.items():
            switch.setChecked(name in display.overlays)
        for blocker in blockers:
            blocker.unblock()
        self.display = display
        self.changed.emit()

    def _read(self) -> None:
        high_hz = self.high.value()
        self.show_display(
            Display(
                self.low.value(),
                None if high_hz == _WHOLE_BAND else max(high_hz, NARROWEST_HZ),
                self.window_length.value(),
                self.dynamic_range.value(),
                self.colours.currentData(),
                self.pre_emphasis.isChecked(),
                tuple(name for name, switch in self.overlays.items() if switch.isChecked()),
            )
        )
