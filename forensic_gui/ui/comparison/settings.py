"""The settings of the two papers' methods."""

import math
from collections import defaultdict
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
        self.number.setFixedWidth(10 * self.fontMetrics().horizontalAdvance("0"))
        self.number.valueChanged.connect(lambda value: self.moved.emit(value))
        layout = widgets.row(self.title, None, self.number)
        if name in _SLIDERS:
            # With room for the dot, so that the slider stays under the pointer when it appears.
            dotted = _dotted(self._parameter.label, True)
            self.title.setFixedWidth(self.fontMetrics().horizontalAdvance(dotted) + 2)
            layout = widgets.row(self.title, (self.slider, 1), self.number)
            self.slider.setRange(0, _POSITIONS)
            self.slider.setSingleStep(4)
            self.slider.valueChanged.connect(self._slide)
            self.slider.setMinimumWidth(40)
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
    """A row with the two thresholds. `others`, to be placed elsewhere, has every other setting.

    A change is tried at once, and saved when it rests.
    """

    def __init__(self, controller: CaseController) -> None:
        super().__init__()
        self._controller = controller
        self.controls = {name: Control(name) for name in PARAMETERS}
        for name, control in self.controls.items():
            control.moved.connect(lambda value, name=name: self._try(name, value))
        self.more = widgets.tool_button()
        self.more.setCheckable(True)
        self.more.setToolTip("The other settings of the 1993 method, and those of the 1998 method")
        self.reset = widgets.tool_button("Reset")
        self.reset.setToolTip(
            "Go back to the defaults. ● marks a setting that differs from its own"
        )
        self.reset.clicked.connect(lambda: controller.try_settings(DEFAULTS))
        layout = widgets.row(*((self.controls[n], 1) for n in _SLIDERS), self.more, self.reset)
        layout.insertSpacing(1, 10)
        layout.setContentsMargins(10, 3, 4, 0)
        self.setLayout(layout)
        self.others = self._other_settings()
        controller.contents_changed.connect(self._update)
        self._update()

    def _other_settings(self) -> QWidget:
        groups: dict[str, list[Control]] = defaultdict(list)
        for name, parameter in PARAMETERS.items():
            if parameter.paper == 1998:
                groups["The 1998 method"].append(self.controls[name])
            elif parameter.limits is None:
                groups["Additions to the 1993 method"].append(self.controls[name])
            elif name not in _SLIDERS:
                groups["Frames and model of the 1993 method"].append(self.controls[name])
        body = widgets.column(margin=8)
        for title, controls in groups.items():
            for part in (widgets.label(title, bold=True), *controls):
                body.addWidget(part)
        body.addStretch()
        return widgets.scrolling(body)

    def _update(self) -> None:
        settings = self._controller.contents.analysis.settings
        for name, control in self.controls.items():
            control.show_value(getattr(settings, name))
        changed = settings.differences(DEFAULTS)
        self.more.setText(_dotted("More", any(name not in _SLIDERS for name in changed)))
        self.reset.setEnabled(bool(changed))

    def _try(self, name: str, value: float) -> None:
        try:
            now = self._controller.contents.analysis.settings
            self._controller.try_settings(replace(now, **{name: value}))  # type: ignore[arg-type]
        except Refusal as cause:
            self._controller.complain(cause)
            self._update()
