"""One recording's place in the window."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePath

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QStackedWidget

from forensic_gui.base.arrays import Floats
from forensic_gui.base.errors import Refusal
from forensic_gui.base.words import clock, count
from forensic_gui.case import edits
from forensic_gui.case.contents import Recording, Role, Speaker
from forensic_gui.dsp.band import Band
from forensic_gui.dsp.outline import Outline
from forensic_gui.engine.jobs import Lane
from forensic_gui.engine.pictures import Picture, channel_outlines, picture
from forensic_gui.engine.speech_store import ChannelNeeded
from forensic_gui.options.display import Display
from forensic_gui.options.settings import PARAMETERS, Settings
from forensic_gui.report import colours
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.playback import Playback
from forensic_gui.ui.waveform.canvas import WaveformCanvas
from forensic_gui.ui.waveform.channels import ChannelChooser
from forensic_gui.ui.waveform.spectrographer import Spectrographer
from forensic_gui.ui.widgets.theme import icon

_EDGE = 3
_EMPTY = {
    "questioned": "Drop the questioned recording here, or choose Add questioned or Record.",
    "suspect": "Drop a file or a folder for each suspect here, or choose Add suspects or Record.",
}


class RecordingView(QFrame):
    """The questioned or the suspect's recording: its waveform, its channels, or why it has none."""

    picture_changed = Signal()
    channel_offered = Signal(int)
    """The examiner wants to give this channel to someone else."""

    def __init__(self, controller: CaseController, role: Role, playback: Playback) -> None:
        super().__init__()
        self.role, self._controller, self._playback = role, controller, playback
        self.colour = colours.QUESTIONED if role == "questioned" else colours.SUSPECT
        self._lane = Lane.QUESTIONED if role == "questioned" else Lane.SUSPECT
        self._asked: object = None
        self._next: tuple[int, Callable[[], None]] | None = None

        self._title = widgets.Line(bold=True)
        self._title.firm_width = 28 * self.fontMetrics().horizontalAdvance("0")
        self._selected = widgets.Line(quiet=True)
        self.counts = widgets.Line(quiet=True)
        self.channels = widgets.toggle()
        self.channels.setToolTip("See every channel, and choose whose it is")
        self.channels.toggled.connect(self._update)
        self.canvas = WaveformCanvas(f"{role.capitalize()} waveform", self.colour)
        self._display: Display | None = None
        self._listening = False
        self._segments_by_settings: dict[Settings, Floats] = {}
        self.spectrographer = Spectrographer(controller, self.canvas)
        self.readout = widgets.Line()
        self.readout.hide()
        self.message = widgets.label(quiet=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._chooser = ChannelChooser(playback, self.colour)
        self._chooser.used.connect(self._use)
        self._chooser.offered.connect(self._offer)
        self._pages = QStackedWidget()
        for page in (self.message, self.canvas, self._chooser):
            self._pages.addWidget(page)
        self.separate = widgets.tool_button("Separate the speakers", icon("alert", colours.CAUTION))
        self.confirm = widgets.tool_button("It is one voice")
        for remedy in (self.separate, self.confirm):
            remedy.setToolTip("It seems to hold more than one voice. Listen, and decide.")
            remedy.clicked.connect(lambda: controller.activate(role))
        header = widgets.row(
            (self._title, 1000),  # it takes all that the figures leave, up to its own length
            self.separate,
            self.confirm,
            self.channels,
            None,
            self._selected,
            self.counts,
        )
        header.setSpacing(12)
        layout = widgets.column(header, (self._pages, 1), self.readout)
        layout.setContentsMargins(10, 4, 4, 0)
        layout.setSpacing(2)
        self.setLayout(layout)

        self.canvas.touched.connect(lambda: controller.activate(role))
        self.canvas.threshold_dragged.connect(self._try_threshold)
        self.canvas.selection_changed.connect(self._describe_selection)
        self.canvas.pointed.connect(self.readout.setText)
        self.picture_changed.connect(lambda: self.readout.setText(""))
        for changed in (
            self.canvas.view_changed,
            self.picture_changed,
            self.spectrographer.audio_changed,
        ):
            changed.connect(self._draw_spectrogram)
        for signal in (
            controller.contents_changed,
            controller.selection_changed,
            controller.comparison_changed,
        ):
            signal.connect(self._update)
        controller.session_changed.connect(self._update)
        controller.leaving.connect(self._forget)

    @property
    def picture(self) -> Picture | None:
        """What is drawn, if that is the recording that belongs here."""
        shown, recording = self.canvas.shown, self._controller.shown(self.role)
        drawn = self._pages.currentWidget() is self.canvas
        return (
            shown if drawn and shown and recording and shown.recording.id == recording.id else None
        )

    def arrange(self, display: Display | None, *, listening: bool) -> None:
        """Show the spectrogram or, with no display, the distance curve."""
        if (display, listening) == (self._display, self._listening):
            return
        self._display, self._listening = display, listening
        self.readout.setText("")
        self.readout.setVisible(display is not None)
        self.canvas.arrange(display, listening=listening)
        if self.picture:
            self._describe(self.picture)
        self._draw_spectrogram()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._draw_spectrogram()

    def _draw_spectrogram(self) -> None:
        display = self._display if self.isVisible() else None
        whole_band = self.isVisible() and (self._listening or display is not None)
        self.spectrographer.update(self.picture, display, whole_band)

    def go_to(self, recording: int, action: Callable[[], None]) -> None:
        """Show a recording, and act on it once it is drawn."""
        self._next = recording, action
        self._controller.show_recording(recording)
        self._act()

    def paintEvent(self, _: QPaintEvent) -> None:
        """A stripe marks the view that commands apply to."""
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().base())
            if self._controller.active == self.role and self._controller.shown():
                painter.fillRect(0, 0, _EDGE, self.height(), QColor(self.colour))

    def _forget(self) -> None:
        """Another case's recording may have the same id, and must not be taken for this one."""
        self.canvas.shown = None
        self._draw_spectrogram()

    def _act(self) -> None:
        if self._next and self.picture and self.picture.recording.id == self._next[0]:
            action, self._next = self._next[1], None
            action()

    def _update(self) -> None:
        controller, recording = self._controller, self._controller.shown(self.role)
        self.update(0, 0, _EDGE, self.height())
        for remedy in (self.separate, self.confirm):
            remedy.setVisible(controller.doubts_voice(self.role) and controller.writable)
        if recording is None or controller.session is None:
            self._asked = self.canvas.shown = None
            controller.runner.drop(self.role)
            self._retitle(self.role.capitalize())
            self.channels.hide()
            self._say(_EMPTY[self.role])
            return
        name = controller.contents.get(Speaker, recording.speaker).name
        named_after_it = name in (recording.name, PurePath(recording.name).stem)
        title = recording.name if named_after_it else f"{name} · {recording.name}"
        role = self.role.capitalize()
        self._retitle(title if title.startswith(role) else f"{role}: {title}")
        self.canvas.marks.show_regions(controller.contents.regions_of(recording.id))
        self.canvas.detections.show_detections(controller.detections(self.role))
        self.canvas.show_diarization(controller.contents.diarization(recording.id))
        speech_store, contents, band = (
            controller.session.speech_store,
            controller.contents,
            self._band(recording),
        )
        asked = (speech_store, recording, band, self.channels.isChecked() or contents)
        if asked == self._asked:
            return
        self._asked = asked
        if self.picture is None:
            self._say("Reading…")
        if self.channels.isChecked():
            self._ask_for_channels(recording)
            return
        controller.runner.submit(
            self._lane,
            lambda progress: picture(speech_store, contents, recording, band, progress),
            self._draw,
            key=self.role,
            title=f"Analysing {recording.name}",
            failed=lambda cause: self._refused(recording, cause),
            cancelled=self._cancelled,
        )

    def _retitle(self, text: str) -> None:
        self._title.setText(text)
        self._title.setMaximumWidth(self._title.sizeHint().width())

    def _band(self, recording: Recording) -> Band | None:
        """The band of the ranking that this recording takes part in."""
        ranking = self._controller.ranking
        compared = (
            ranking
            and ranking.rows
            and (self.role == "questioned" or ranking.row(recording.speaker))
        )
        return ranking.band if ranking and compared else None

    def _say(self, text: str) -> None:
        self.message.setText(text)
        self.counts.setText("")
        self._selected.setText("")
        self._pages.setCurrentWidget(self.message)
        self.picture_changed.emit()

    def _cancelled(self) -> None:
        self._asked = None
        self._say("Cancelled. Press F5 to go on.")

    def _draw(self, drawn: Picture) -> None:
        before = self.canvas.shown
        if before is not None and before.excerpt.number != drawn.excerpt.number:
            self._playback.stop()  # or one speaker would be heard under the other's waveform
        self._remember_segments(drawn)
        self.canvas.show_picture(drawn)
        self._pages.setCurrentWidget(self.canvas)
        self.canvas.show_change(self._earlier_segments_s(drawn))
        self._describe(drawn)
        channels = drawn.excerpt.channel.format.channels
        self.channels.setVisible(channels > 1)
        self.channels.setText(f"Channel {drawn.excerpt.number} of {channels}")
        self._describe_selection()
        self.picture_changed.emit()
        self._act()

    def _remember_segments(self, drawn: Picture) -> None:
        """Those of the settings that a change is, or will next be, shown against."""
        controller, before = self._controller, self.canvas.shown
        wanted = controller.settings_before, controller.settings_at_rest
        if before is None or before.excerpt.speech is not drawn.excerpt.speech:
            self._segments_by_settings = {}
        elif before.settings != drawn.settings:
            known = self._segments_by_settings | {before.settings: before.segments_s}
            self._segments_by_settings = {key: known[key] for key in wanted if key in known}
        elif before.segmentation.framing != drawn.segmentation.framing:  # another common band
            self._segments_by_settings = {}

    def _earlier_segments_s(self, drawn: Picture) -> Floats | None:
        """Those before the last change of settings, if they are known."""
        before = self._controller.settings_before
        return None if before == drawn.settings else self._segments_by_settings.get(before)

    def _describe(self, drawn: Picture) -> None:
        if self._listening:
            found = drawn.excerpt.channel.format
            self.counts.setText(f"{found.sample_rate / 1000:g} kHz · {clock(found.duration_s)}")
            return
        segments = count(len(drawn.segments_s), "segment")
        if (earlier_s := self._earlier_segments_s(drawn)) is not None:
            segments += f" (was {len(earlier_s):,})"
        frames = count(drawn.segmentation.frame_count, "frame")
        self.counts.setText(f"{segments} · {frames} · {drawn.segmentation.framing.band}")

    def _refused(self, recording: Recording, cause: Refusal) -> None:
        if isinstance(cause, ChannelNeeded):
            self.channels.hide()
            self._ask_for_channels(recording)
        else:
            self._say(str(cause))

    def _ask_for_channels(self, recording: Recording) -> None:
        if (session := self._controller.session) is not None:
            self._controller.runner.submit(
                self._lane,
                lambda progress: channel_outlines(session.speech_store, recording, progress),
                lambda outlines: self._show_channels(recording, outlines),
                key=self.role,
                title=f"Reading the channels of {recording.name}",
                failed=lambda cause: self._say(str(cause)),
                cancelled=self._cancelled,
            )

    def _show_channels(self, recording: Recording, outlines: list[Outline]) -> None:
        self._say("")
        if not self.channels.isChecked():
            self.counts.setText("The channels differ. Choose the one with this speaker.")
        self._chooser.show_channels(outlines, recording.channel, writable=self._controller.writable)
        self._pages.setCurrentWidget(self._chooser)

    def _use(self, number: int) -> None:
        if recording := self._controller.shown(self.role):
            self._controller.edit(
                edits.choose_channel(recording.id, number), lambda: self.channels.setChecked(False)
            )

    def _offer(self, number: int) -> None:
        self._controller.activate(self.role)
        self.channel_offered.emit(number)

    def _try_threshold(self, threshold: float) -> None:
        rounded = round(threshold, PARAMETERS["threshold"].decimals)
        self._controller.try_settings(
            replace(self._controller.contents.analysis.settings, threshold=rounded)
        )

    def _describe_selection(self) -> None:
        span = self.canvas.selection
        if span is None:
            self._selected.setText("")
        else:
            start, end, length = (clock(time_s, 3) for time_s in (*span, span[1] - span[0]))
            self._selected.setText(f"{start} to {end} ({length})")
