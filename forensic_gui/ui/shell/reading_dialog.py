"""How to read a file that does not say: its encoding if it has no header, or its sound track."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QComboBox, QFormLayout, QSpinBox, QWidget

from forensic_gui.base.errors import Refusal
from forensic_gui.base.words import clock
from forensic_gui.dsp.outline import Outline
from forensic_gui.engine.intake import Arrival
from forensic_gui.engine.jobs import Lane, Runner
from forensic_gui.engine.pictures import Preview, preview
from forensic_gui.options.reading import (
    ENCODINGS,
    MAX_CHANNELS,
    MAX_RATE_HZ,
    MIN_RATE_HZ,
    RawFormat,
    Reading,
)
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.playback import Playback
from forensic_gui.ui.waveform.strip import Strip
from forensic_gui.ui.widgets.asking import Dialog
from forensic_gui.ui.widgets.forms import add_field


class ReadingDialog(Dialog):
    """Asks for a file's encoding or sound track, with a preview of what that gives."""

    def __init__(
        self,
        parent: QWidget,
        runner: Runner,
        playback: Playback,
        arrival: Arrival,
        given: Callable[[Arrival], object],
        *,
        headerless: bool,
    ) -> None:
        super().__init__(parent, "Headerless audio" if headerless else "Sound track")
        self._runner, self._arrival, self._headerless = runner, arrival, headerless
        self.preview: Preview | None = None
        self.encoding = QComboBox()
        for name, (title, _, _) in ENCODINGS.items():
            self.encoding.addItem(title, name)
        self.rate = QSpinBox(
            minimum=MIN_RATE_HZ, maximum=MAX_RATE_HZ, singleStep=1000, suffix=" Hz"
        )
        self.rate.setValue(8000)
        self.channels, self.track = (QSpinBox(minimum=1, maximum=MAX_CHANNELS) for _ in range(2))
        form = QFormLayout()
        raw = {"Encoding": self.encoding, "Sample rate": self.rate, "Channels": self.channels}
        for title, box in (raw if headerless else {"Sound track": self.track}).items():
            add_field(form, title, box)
        self.strip = Strip("Preview", playback)
        self.strip.setMinimumSize(560, 130)
        self.outcome = widgets.label(quiet=True)
        self.footer = widgets.row((self.outcome, 1), self.strip.play_button())
        self.encoding.currentIndexChanged.connect(self._ask_for_preview)
        for number in (self.rate, self.channels, self.track):
            number.valueChanged.connect(self._ask_for_preview)
        self.finished.connect(lambda: runner.drop("preview"))
        self._ask_for_preview()
        heading = widgets.Line(bold=True)
        heading.setText(arrival.name)
        self.ask(
            widgets.column(heading, form, (self.strip, 1), self.footer),
            lambda: given(replace(arrival, reading=self._reading())),
        )

    def _reading(self) -> Reading:
        if not self._headerless:
            return Reading(track=self.track.value())
        return Reading(
            RawFormat(self.encoding.currentData(), self.rate.value(), self.channels.value())
        )

    def _ask_for_preview(self) -> None:
        reading = self._reading()
        self.ok.setEnabled(False)
        self._runner.submit(
            Lane.DETAIL,
            lambda _: preview(self._arrival, reading),
            self._show,
            key="preview",
            failed=self._refuse,
        )

    def _show(self, found: Preview) -> None:
        self.preview = found
        self.ok.setEnabled(True)
        self.strip.show_outline(Outline(found.samples), found.rate_hz)
        text = f"It would last {clock(found.duration_s)}."
        if self._headerless:
            text += " Speech shows bursts and pauses; a wrong encoding fills the whole height."
        self.outcome.setText(text)

    def _refuse(self, cause: Refusal) -> None:
        self.preview = None
        self.strip.show_outline(None, 1)
        self.outcome.setText(str(cause))
