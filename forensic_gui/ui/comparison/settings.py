"""The settings of the two papers' methods."""

import math
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QSlider, QWidget

from forensic_gui.base.errors import Refusal
from forensic_gui.options.settings import DEFAULTS, PARAMETERS
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.widgets.forms import number_box

# The useful part of each range, and whether the slider moves by ratios.
_SLIDERS = {"threshold": (0.01, 0.5, True), "min_length_ms": (0, 100, False)}
_POSITIONS = 200


def _dotted(label: str, differs: bool) -> str:
    return f"{label} ●" if differs else label


class Control(QWidget):
    """One setting, with a dot beside its name while it differs from its default."""

    moved = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__()
        self._name, self._parameter = name, PARAMETERS[name]
        self.title = widgets.label(wrap=False)
        self.box = QCheckBox()
        self.number = number_box(self._parameter)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        default = self._parameter.show(getattr(DEFAULTS, name))
        self.setToolTip(widgets.tooltip(f"{self._parameter.help}\nDefault: {default}."))
        for widget in (self.box, self.number, self.slider):
            widget.setAccessibleName(self._parameter.label)
        if self._parameter.limits is None:
            self.box.toggled.connect(lambda value: self.moved.emit(value))
            self.setLayout(widgets.row(self.box))
            return
        self.number.setFixedWidth(11 * self.fontMetrics().horizontalAdvance("0"))
        self.number.valueChanged.connect(lambda value: self.moved.emit(value))
        layout = widgets.column(widgets.row(self.title, None, self.number))
        if name in _SLIDERS:
            self.slider.setRange(0, _POSITIONS)
            self.slider.setSingleStep(4)
            self.slider.valueChanged.connect(self._slide)
            layout.addWidget(self.slider)
        self.setLayout(layout)

    def show_value(self, value: float) -> None:
        text = _dotted(self._parameter.label, value != getattr(DEFAULTS, self._name))
        self.title.setText(text)
        self.box.setText(text)
        with QSignalBlocker(self):
            self.box.setChecked(bool(value))
            self.number.setValue(value)
            if self._name in _SLIDERS and not self.slider.isSliderDown():
                low, high, by_ratio = _SLIDERS[self._name]
                share = math.log(value / low, high / low) if by_ratio else value / high
                self.slider.setValue(round(share * _POSITIONS))

    def _slide(self, position: int) -> None:
        low, high, by_ratio = _SLIDERS[self._name]
        share = position / _POSITIONS
        self.moved.emit(
            round(
                low * (high / low) ** share if by_ratio else high * share, self._parameter.decimals
            )
        )


class SettingsPanel(QWidget):
    """A control for each analysis setting. A change is tried at once, and saved when it rests."""

    def __init__(self, controller: CaseController) -> None:
        super().__init__()
        self._controller = controller
        self.controls = {name: Control(name) for name in PARAMETERS}
        for name, control in self.controls.items():
            control.moved.connect(lambda value, name=name: self._try(name, value))
        of_1998 = [c for name, c in self.controls.items() if PARAMETERS[name].paper == 1998]
        of_1993 = {name: c for name, c in self.controls.items() if c not in of_1998}
        switches = [c for name, c in of_1993.items() if PARAMETERS[name].limits is None]
        sliders = [self.controls[name] for name in _SLIDERS]
        folded = widgets.holding(
            widgets.column(*(c for c in of_1993.values() if c not in switches + sliders))
        )
        folded.hide()
        self.more = widgets.toggle()
        self.more.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.more.toggled.connect(folded.setVisible)
        self.more.toggled.connect(self._update)
        self._folded = [name for name, c in of_1993.items() if c not in switches + sliders]
        self.reset = widgets.button(
            "Reset to the defaults", lambda: controller.try_settings(DEFAULTS)
        )
        self._legend = widgets.label("● differs from the default", quiet=True)
        body = widgets.column(
            widgets.label("Settings of the 1993 method", bold=True),
            *sliders,
            widgets.label("Additions to the paper", quiet=True),
            *switches,
            self.more,
            folded,
            widgets.label("Settings of the 1998 method", bold=True),
            *of_1998,
            self.reset,
            self._legend,
            None,
            margin=8,
        )
        self.setLayout(widgets.column(widgets.scrolling(body)))
        self.setMinimumWidth(29 * self.fontMetrics().horizontalAdvance("0"))
        controller.contents_changed.connect(self._update)
        self._update()

    def _update(self) -> None:
        settings = self._controller.contents.analysis.settings
        for name, control in self.controls.items():
            control.show_value(getattr(settings, name))
        changed = settings.differences(DEFAULTS)
        self.more.setText(
            _dotted("Frames and model", any(name in self._folded for name in changed))
        )
        self.more.setArrowType(
            Qt.ArrowType.DownArrow if self.more.isChecked() else Qt.ArrowType.RightArrow
        )
        self.reset.setEnabled(bool(changed))
        self._legend.setVisible(bool(changed))

    def _try(self, name: str, value: float) -> None:
        try:
            now = self._controller.contents.analysis.settings
            self._controller.try_settings(replace(now, **{name: value}))  # type: ignore[arg-type]
        except Refusal as cause:
            self._controller.complain(cause)
            self._update()
