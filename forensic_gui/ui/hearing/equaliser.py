"""A graphic equaliser: a slider for each octave."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPalette, QPen
from PySide6.QtWidgets import QGridLayout, QLabel, QSlider, QWidget

from forensic_gui.options.chain import BAND_GAIN, BANDS_HZ
from forensic_gui.options.settings import Parameter
from forensic_gui.ui import widgets

_PAGE_DB = 3
_LEAST_HEIGHT = 96


def slider(parameter: Parameter, name: str, orientation: Qt.Orientation) -> QSlider:
    """A slider in whole decibels, between a parameter's limits."""
    low, high = parameter.limits or (0, 0)
    made = QSlider(orientation)
    made.setRange(round(low), round(high))
    made.setPageStep(_PAGE_DB)
    made.setAccessibleName(f"{name}, in decibels")
    made.setToolTip(widgets.tooltip(parameter.help))
    return made


class Equaliser(QWidget):
    """Each slider stands between its gain and its frequency."""

    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(2)
        self.sliders: list[QSlider] = []
        for column, band_hz in enumerate(BANDS_HZ):
            band = slider(BAND_GAIN, f"Gain at {band_hz} Hz", Qt.Orientation.Vertical)
            band.setMinimumHeight(_LEAST_HEIGHT)
            gain = widgets.label("0", wrap=False)
            name = f"{band_hz // 1000}k" if band_hz >= 1000 else str(band_hz)
            for row, part in enumerate((gain, band, widgets.label(name, quiet=True, wrap=False))):
                grid.addWidget(part, row, column, Qt.AlignmentFlag.AlignHCenter)
            grid.setColumnStretch(column, 1)
            band.valueChanged.connect(lambda value, gain=gain: self._moved(gain, value))
            self.sliders.append(band)

    @property
    def gains_db(self) -> tuple[float, ...]:
        return tuple(band.value() for band in self.sliders)

    def show_gains(self, gains_db: tuple[float, ...]) -> None:
        for band, gain_db in zip(self.sliders, gains_db, strict=True):
            band.setValue(round(gain_db))

    def paintEvent(self, _: QPaintEvent) -> None:
        """The line of 0 dB."""
        middle = self.sliders[0].geometry().center().y()
        colour = self.palette().color(QPalette.ColorRole.PlaceholderText)
        with QPainter(self) as painter:
            painter.setPen(QPen(colour, 1, Qt.PenStyle.DotLine))
            painter.drawLine(0, middle, self.width(), middle)

    def _moved(self, gain: QLabel, value_db: int) -> None:
        gain.setText(f"{value_db:+}".replace("-", "−") if value_db else "0")
        self.moved.emit()
