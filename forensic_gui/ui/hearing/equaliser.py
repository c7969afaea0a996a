"""A graphic equaliser: a slider for each octave, on the curve that they make."""

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPalette, QPen
from PySide6.QtWidgets import QGridLayout, QLabel, QSlider, QStyle, QStyleOptionSlider, QWidget

from forensic_gui.options.chain import BAND_GAIN, BANDS_HZ
from forensic_gui.options.settings import Parameter
from forensic_gui.ui import widgets
from forensic_gui.ui.widgets.theme import tinted

_PAGE_DB = 3
_LEAST_HEIGHT = 130
_KNOB_RADIUS = 5.5


def set_up(slider: QSlider, parameter: Parameter, name: str) -> None:
    """Make a slider run in whole decibels, between a parameter's limits."""
    low, high = parameter.limits or (0, 0)
    slider.setRange(round(low), round(high))
    slider.setPageStep(_PAGE_DB)
    slider.setAccessibleName(f"{name}, in decibels")
    slider.setToolTip(widgets.tooltip(parameter.help))


def accent(widget: QWidget) -> QColor:
    """The colour of what is switched on, or grey while the widget is disabled."""
    roles = QPalette.ColorRole
    return widget.palette().color(roles.Accent if widget.isEnabled() else roles.PlaceholderText)


class _Band(QSlider):
    """Only its knob is drawn. A groove that fills from the bottom would hide where 0 dB is."""

    def __init__(self, band_hz: int) -> None:
        super().__init__(Qt.Orientation.Vertical)
        set_up(self, BAND_GAIN, f"Gain at {band_hz} Hz")
        self.setMinimumSize(24, _LEAST_HEIGHT)

    def knob(self, value_db: int) -> QPointF:
        """Where the style takes the handle to be at a value."""
        option = QStyleOptionSlider()
        self.initStyleOption(option)
        option.sliderPosition = value_db
        control, handle = QStyle.ComplexControl.CC_Slider, QStyle.SubControl.SC_SliderHandle
        return self.style().subControlRect(control, option, handle, self).toRectF().center()

    def paintEvent(self, _: QPaintEvent) -> None:
        colour, knob = accent(self), self.knob(self.value())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.hasFocus():
                painter.fillRect(self.rect(), tinted(colour.name(), 0.16))
            painter.setPen(QPen(colour, 2))
            painter.setBrush(colour if self.value() else self.palette().base().color())
            painter.drawEllipse(knob, _KNOB_RADIUS, _KNOB_RADIUS)


class Equaliser(QWidget):
    """Each slider stands between its gain and its frequency."""

    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(3)
        self.sliders = [_Band(band_hz) for band_hz in BANDS_HZ]
        for column, (band_hz, band) in enumerate(zip(BANDS_HZ, self.sliders, strict=True)):
            gain = widgets.label("0", wrap=False)
            name = f"{band_hz // 1000}k" if band_hz >= 1000 else str(band_hz)
            for row, part in enumerate((gain, band, widgets.label(name, quiet=True, wrap=False))):
                grid.addWidget(part, row, column, Qt.AlignmentFlag.AlignHCenter)
            grid.setColumnStretch(column, 1)
            band.valueChanged.connect(lambda value, gain=gain: self._moved(gain, value))

    @property
    def gains_db(self) -> tuple[float, ...]:
        return tuple(band.value() for band in self.sliders)

    def show_gains(self, gains_db: tuple[float, ...]) -> None:
        for band, gain_db in zip(self.sliders, gains_db, strict=True):
            band.setValue(round(gain_db))

    def paintEvent(self, _: QPaintEvent) -> None:
        """The curve is the true one: straight between the bands, and flat beyond them."""
        first, width = self.sliders[0], self.width()
        top, bottom, zero = first.y(), first.y() + first.height(), first.y() + first.knob(0).y()
        knobs = [band.knob(band.value()) + band.pos().toPointF() for band in self.sliders]
        curve = [QPointF(0, knobs[0].y()), *knobs, QPointF(width, knobs[-1].y())]
        faint = self.palette().color(QPalette.ColorRole.PlaceholderText).name()
        with QPainter(self) as painter:
            painter.fillRect(0, top, width, bottom - top, self.palette().base())
            painter.setPen(tinted(faint, 0.25))
            painter.drawRect(0, top, width - 1, bottom - top - 1)
            for knob in knobs:
                painter.drawLine(QPointF(knob.x(), top), QPointF(knob.x(), bottom - 1))
            painter.setPen(tinted(faint, 0.7))
            painter.drawLine(QPointF(0, zero), QPointF(width, zero))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(tinted(accent(self).name(), 0.2))
            painter.drawPolygon([QPointF(0, zero), *curve, QPointF(width, zero)])
            painter.setPen(QPen(accent(self), 2))
            painter.drawPolyline(curve)

    def _moved(self, gain: QLabel, value_db: int) -> None:
        gain.setText(f"{value_db:+}".replace("-", "−") if value_db else "0")
        self.update()
        self.moved.emit()
