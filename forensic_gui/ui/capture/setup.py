"""Which device, which microphones, and for whom."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QSpinBox, QWidget

from forensic_gui.audio.devices import Device, find_device, list_devices, rescan
from forensic_gui.base.errors import Refusal
from forensic_gui.base.progress import Progress
from forensic_gui.engine.jobs import Lane
from forensic_gui.features.capture.takes import todays_session
from forensic_gui.options.capturing import DEPTHS, RATES_HZ, Setup
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.controller import CaseController


class SetupForm(QWidget):
    """The device, microphones, format and recording session of a take."""

    changed = Signal()
    failed = Signal(object)

    def __init__(self, controller: CaseController, *, takes: bool = True) -> None:
        """Without `takes`, one microphone and no format."""
        super().__init__()
        self._controller = controller
        self._devices: list[Device] = []
        self.device, self.rate, self.bits = QComboBox(), QComboBox(), QComboBox()
        self.device.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        for rate_hz in RATES_HZ:
            self.rate.addItem(f"{rate_hz / 1000:g} kHz", rate_hz)
        for bits in DEPTHS:
            self.bits.addItem(f"{bits} bits", bits)
        self.rate.setCurrentIndex(RATES_HZ.index(Setup.rate_hz))
        self.bits.setCurrentIndex(DEPTHS.index(Setup.bits))
        for box in (self.rate, self.bits):
            box.setToolTip(
                "The format that is analysed. The device's full quality is kept beside it."
            )
        self.channels = [QSpinBox(minimum=1, prefix="Channel "), QSpinBox(prefix="Channel ")]
        self.channels[1].setSpecialValueText("None")
        self.names = [QLineEdit(placeholderText="Its name (optional)") for _ in self.channels]
        self.session = QLineEdit(todays_session())
        first_microphone = widgets.row(self.channels[0])
        if takes:
            first_microphone.addWidget(self.names[0])
        rows = [
            (
                "Device",
                widgets.row((self.device, 1), widgets.button("Look again", self.find_devices)),
            ),
            ("Microphone", first_microphone),
            ("Recording session", widgets.row(self.session)),
            ("Second microphone", widgets.row(self.channels[1], self.names[1])),
            ("Format", widgets.row(self.rate, self.bits, None)),
        ]
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(0, 0, 0, 0)
        for index, (title, boxes) in enumerate(rows if takes else rows[:3]):
            self.grid.addWidget(widgets.label(title, wrap=False), index // 2, index % 2 * 2)
            self.grid.addLayout(boxes, index // 2, index % 2 * 2 + 1)
            for place in range(boxes.count()):
                if (item := boxes.itemAt(place)) and (widget := item.widget()):
                    widget.setAccessibleName(title)
        for column in (1, 3):
            self.grid.setColumnStretch(column, 1)
        self.device.currentIndexChanged.connect(self._limit_channels)
        for channel in self.channels:
            channel.valueChanged.connect(self.changed)

    def add_speaker_box(self, title: str, box: QWidget) -> None:
        self.grid.addWidget(widgets.label(title, wrap=False), 2, 2)
        self.grid.addWidget(box, 2, 3)
        box.setAccessibleName(title)

    def setup(self) -> Setup:
        """What the form holds. It is refused while there is no device."""
        if not self._devices:
            raise Refusal("There is no recording device. Connect one, and choose Look again.")
        channels = tuple(box.value() for box in self.channels if box.value())
        return Setup(
            self.device.currentText(), channels, self.rate.currentData(), self.bits.currentData()
        )

    @property
    def has_devices(self) -> bool:
        return bool(self._devices)

    def microphones(self) -> tuple[str, ...]:
        """The names that the examiner gave the microphones, which may be empty."""
        return tuple(name.text().strip() for name in self.names)

    def find_devices(self) -> None:
        """List the devices again, once playback has stopped."""
        self._devices = []
        self.changed.emit()
        silent = self._controller.runner.barrier(Lane.PLAYBACK)

        def look(_: Progress) -> tuple[list[Device], Device]:
            silent()
            rescan()
            return list_devices("input"), find_device("input")

        self._controller.runner.submit(
            Lane.CAPTURE, look, self._list, key="devices", failed=self.failed.emit
        )

    def _list(self, found: tuple[list[Device], Device]) -> None:
        self._devices, default = found
        with QSignalBlocker(self.device):
            self.device.clear()
            self.device.addItems([device.name for device in self._devices])
            for name in (default.name, self._controller.preferences.microphone):
                self.device.setCurrentText(name or "")
        self._limit_channels()

    def _limit_channels(self) -> None:
        with QSignalBlocker(self):
            for box in self.channels if self._devices else ():
                box.setMaximum(self._devices[self.device.currentIndex()].channels)
        self.changed.emit()
