"""The listening chain of the recording on show."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QButtonGroup, QComboBox, QLayout, QPushButton, QSlider, QWidget

from forensic_gui.base.progress import Progress
from forensic_gui.engine.jobs import Lane
from forensic_gui.engine.listening import audible
from forensic_gui.features.hearing.edits import set_chain
from forensic_gui.features.hearing.processing import found_hum
from forensic_gui.options.chain import FLAT, LEVELLING, NOISE, Chain, HumChoice
from forensic_gui.options.settings import Parameter
from forensic_gui.ui import widgets
from forensic_gui.ui.hearing.equaliser import Equaliser, accent, set_up
from forensic_gui.ui.hearing.exporting import ask_for_copy
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.latest_job import LatestJob
from forensic_gui.ui.shell.playback import Playback
from forensic_gui.ui.widgets.theme import tinted

_REST_MS = 800  # for which the controls must be still before the chain is saved
_HUM_CHOICES: dict[HumChoice, str] = {
    "off": "Off",
    "auto": "Automatic",
    "50": "50 Hz",
    "60": "60 Hz",
}


class _Side(QPushButton):
    """One side of the comparison. A pressed button alone is too faint a sign of what is heard."""

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.isChecked():
            face = self.rect().adjusted(1, 1, -1, -1)
            with QPainter(self) as painter:
                painter.fillRect(face, tinted(accent(self).name(), 0.22))
                painter.fillRect(face.adjusted(0, face.height() - 2, 0, 0), accent(self))


class HearingPanel(QWidget):
    """The chain's controls, in the order in which its steps act.

    A change is heard at once, and is saved as one edit when the controls have rested.
    """

    def __init__(self, controller: CaseController, playback: Playback) -> None:
        super().__init__()
        self._controller, self._playback = controller, playback
        self._unsaved: dict[int, Chain] = {}
        self._showing = False
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._rest.timeout.connect(self._rested)

        self.processed, self.original = _Side("Processed"), _Side("Original")
        sides = QButtonGroup(self)
        for button in (self.processed, self.original):
            button.setCheckable(True)
            button.setAccessibleName(f"Hear the {button.text().lower()} sound")
            button.setToolTip(
                "The speech is about as loud in both. O switches between them as you listen."
            )
            sides.addButton(button)
        self.original.toggled.connect(self._choose_side)
        self.hum = QComboBox()
        self.hum.addItems(list(_HUM_CHOICES.values()))
        self.hum.setAccessibleName("Hum removal")
        self.hum.setToolTip("Subtracts mains hum and its harmonics, and follows their drift.")
        self.hum.currentIndexChanged.connect(lambda n: self._move(hum=list(_HUM_CHOICES)[n]))
        self.found = widgets.Line(quiet=True)
        self._search = LatestJob(controller, Lane.TASK, tell=self.found.setText)
        self.noise, noise_rows = self._amount(NOISE, "noise_db")
        self.equaliser = Equaliser()
        self.equaliser.moved.connect(lambda: self._move(equaliser_db=self.equaliser.gains_db))
        self.flat = widgets.tool_button("Flat")
        self.flat.setAccessibleName("Make the equaliser flat")
        self.flat.clicked.connect(lambda: self._move(equaliser_db=FLAT))
        self.levelling, levelling_rows = self._amount(LEVELLING, "levelling_db")
        self.reset_button = widgets.button("Reset", self.reset)
        self.reset_button.setAccessibleName("Reset the listening chain")
        self.export_button = widgets.button("Listening copy…", self.export)
        self.export_button.setAccessibleName("Export a listening copy")
        self.notice = widgets.label(quiet=True)

        switch = widgets.row((self.processed, 1), (self.original, 1))
        switch.setSpacing(0)
        hum_title = widgets.row((_title("Hum removal"), 1), self.hum)
        units = widgets.label("dB at Hz", quiet=True, wrap=False)
        body = widgets.column(
            switch,
            _group(hum_title, self.found),
            noise_rows,
            _group(widgets.row(_title("Equaliser"), units, None, self.flat), self.equaliser),
            levelling_rows,
            widgets.row(self.reset_button, (self.export_button, 1)),
            self.notice,
            None,
            margin=10,
        )
        body.setSpacing(12)
        self._area = widgets.scrolling(body)
        self.setLayout(widgets.column(self._area))
        self.setAccessibleName("Listening chain")

        for signal in (
            controller.selection_changed,
            controller.contents_changed,
            playback.changed,
        ):
            signal.connect(self._show)
        controller.settling.connect(self._save)
        self._show()

    @property
    def chain(self) -> Chain:
        """Of the recording on show, as it is heard."""
        recording = self._controller.shown()
        return self._playback.chain(recording.id) if recording else Chain()

    def change(self, **settings: object) -> None:
        """Change some of the chain's settings, by name, and hear the result."""
        if (recording := self._controller.shown()) is None:
            return
        chain = self._unsaved[recording.id] = replace(self.chain, **settings)  # type: ignore[arg-type]
        self._playback.try_chain(recording.id, chain)
        self._playback.hear_original(False)
        self._rest.start()

    def reset(self) -> None:
        """Switch every step off."""
        self.change(**vars(Chain()))

    def export(self) -> None:
        """Ask where to write a listening copy, and write it."""
        if recording := self._controller.shown():
            ask_for_copy(self, self._controller, recording, self.chain)

    def showEvent(self, _: QShowEvent) -> None:
        self._show()

    def _amount(self, parameter: Parameter, name: str) -> tuple[QSlider, QLayout]:
        """A slider for one of the chain's numbers, and its rows under a title and the value."""
        made = QSlider(Qt.Orientation.Horizontal)
        set_up(made, parameter, parameter.label)
        value = widgets.label("Off", wrap=False)
        made.valueChanged.connect(lambda db: value.setText(f"up to {db} dB" if db else "Off"))
        made.valueChanged.connect(lambda db: self._move(**{name: db}))
        return made, _group(widgets.row(_title(parameter.label), None, value), made)

    def _move(self, **settings: object) -> None:
        if not self._showing:
            self.change(**settings)

    def _choose_side(self, original: bool) -> None:
        if not self._showing:
            self._playback.hear_original(original)

    def _show(self) -> None:
        chain, controller = self.chain, self._controller
        self._showing = True
        self.hum.setCurrentText(_HUM_CHOICES[chain.hum])
        self.noise.setValue(round(chain.noise_db))
        self.equaliser.show_gains(chain.equaliser_db)
        self.levelling.setValue(round(chain.levelling_db))
        is_original = self._playback.original or not chain.active
        (self.original if is_original else self.processed).setChecked(True)
        self._showing = False
        self._area.setEnabled(controller.shown() is not None)
        for control in (self.processed, self.original, self.reset_button, self.export_button):
            control.setEnabled(chain.active)
        self.flat.setEnabled(chain.equaliser_db != FLAT)
        notice = "For listening only. No analysis hears it."
        if controller.session is not None and not controller.writable:
            notice += " The case is read-only, so it is not saved."
        self.notice.setText(notice)
        self._search_for_hum()

    def _search_for_hum(self) -> None:
        """Also while removal is off, to say whether there is any. It readies the chain too."""
        session, contents = self._controller.session, self._controller.contents
        recording = self._controller.shown() if self.isVisible() else None
        choice = "auto" if self.chain.hum == "off" else self.chain.hum
        sound = recording and (recording.id, recording.reading, recording.channel)
        if not self._search.changed(sound, choice):
            return
        self.found.setText("Looking for hum…" if recording else "")
        if session is None or recording is None:
            return

        def search(progress: Progress) -> str:
            hum = found_hum(audible(session.speech_store, contents, recording, progress), choice)
            return f"Found {hum}" if hum else "No hum in the parts sampled"

        self._search.run(search, self.found.setText)

    def _rested(self) -> None:
        if any(each.isSliderDown() for each in self.findChildren(QSlider)):
            self._rest.start()
        else:
            self._save()

    def _save(self) -> None:
        self._rest.stop()
        unsaved, self._unsaved = self._unsaved, {}
        if self._controller.writable:
            for recording, chain in unsaved.items():
                saved = partial(self._saved, recording, chain)
                self._controller.edit(set_chain(recording, chain), saved)

    def _saved(self, recording: int, chain: Chain) -> None:
        if self._playback.chain(recording) == chain:
            self._playback.try_chain(recording, None)


def _title(text: str) -> QWidget:
    return widgets.label(text, bold=True, wrap=False)


def _group(*parts: widgets.BoxPart) -> QLayout:
    group = widgets.column(*parts)
    group.setSpacing(3)
    return group
