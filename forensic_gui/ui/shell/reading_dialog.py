"""How to read a file that does not say: its encoding, its sound track, its edit list or rate."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QSpinBox, QWidget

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


class Question(Enum):
    """What the examiner is asked, by the dialog's title."""

    ENCODING = "Headerless audio"
    TRACK = "Sound track"
    EDIT_LIST = "Hidden audio"
    RATE = "Correct the sample rate"


_HINTS = {
    Question.ENCODING: "Speech shows bursts and pauses; a wrong encoding fills the whole height.",
    Question.TRACK: "",
    Question.EDIT_LIST: "It takes the place of the trimmed recording, without its regions.",
    Question.RATE: "Listen to it. Regions move with the audio, and the correction is logged.",
}


class ReadingDialog(Dialog):
    """Asks for a file's encoding, sound track, edit list or rate, with a preview."""

    def __init__(
        self,
        parent: QWidget,
        runner: Runner,
        playback: Playback,
        arrival: Arrival,
        given: Callable[[Arrival], object],
        question: Question,
        rate_hz: int = 8000,
    ) -> None:
        super().__init__(parent, question.value)
        self._runner, self._arrival, self._question = runner, arrival, question
        self.preview: Preview | None = None
        self.encoding = QComboBox()
        for name, encoding in ENCODINGS.items():
            self.encoding.addItem(encoding.title, name)
        self.rate = QSpinBox(
            minimum=MIN_RATE_HZ, maximum=MAX_RATE_HZ, singleStep=1000, suffix=" Hz"
        )
        self.rate.setValue(rate_hz)
        self.channels, self.track = (QSpinBox(minimum=1, maximum=MAX_CHANNELS) for _ in range(2))
        form = QFormLayout()
        self.ignore_edit_list = QCheckBox("Ignore it, and read all that the file holds")
        self.ignore_edit_list.setChecked(True)
        fields: dict[Question, dict[str, QWidget]] = {
            Question.ENCODING: {
                "Encoding": self.encoding,
                "Sample rate": self.rate,
                "Channels": self.channels,
            },
            Question.TRACK: {"Sound track": self.track},
            Question.EDIT_LIST: {"Edit list": self.ignore_edit_list},
            Question.RATE: {"True sample rate": self.rate},
        }
        for title, box in fields[question].items():
            add_field(form, title, box)
        self.strip = Strip("Preview", playback)
        self.strip.setMinimumSize(560, 130)
        self.outcome = widgets.label(quiet=True)
        self.footer = widgets.row((self.outcome, 1), self.strip.play_button())
        self.encoding.currentIndexChanged.connect(self._take_encoding)
        self.ignore_edit_list.toggled.connect(self._ask_for_preview)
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
        if self._question is Question.TRACK:
            return replace(self._arrival.reading, track=self.track.value())
        if self._question is Question.RATE:
            return replace(self._arrival.reading, rate_hz=self.rate.value())
        if self._question is Question.EDIT_LIST:
            return replace(
                self._arrival.reading, ignore_edit_list=self.ignore_edit_list.isChecked()
            )
        return Reading(
            RawFormat(self.encoding.currentData(), self.rate.value(), self.channels.value())
        )

    def _take_encoding(self) -> None:
        """Some encodings have only one rate, or only one channel."""
        encoding = ENCODINGS[self.encoding.currentData()]
        with QSignalBlocker(self.rate), QSignalBlocker(self.channels):
            self.rate.setValue(encoding.only_rate_hz or self.rate.value())
            self.channels.setValue(1 if encoding.mono else self.channels.value())
        self.rate.setEnabled(encoding.only_rate_hz is None)
        self.channels.setEnabled(not encoding.mono)
        self._ask_for_preview()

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
        self.ok.setEnabled(self._reading() != self._arrival.reading)
        self.strip.show_outline(Outline(found.samples), found.rate_hz)
        self.outcome.setText(f"It would last {clock(found.duration_s)}. {_HINTS[self._question]}")

    def _refuse(self, cause: Refusal) -> None:
        self.preview = None
        self.strip.show_outline(None, 1)
        self.outcome.setText(str(cause))
