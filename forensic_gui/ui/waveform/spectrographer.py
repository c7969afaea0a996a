"""Keeps one view's spectrogram, tracks and intensity up to date, off the event loop."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from forensic_gui.base.progress import Progress
from forensic_gui.case.contents import Recording, Speaker
from forensic_gui.dsp.outline import Outline
from forensic_gui.dsp.voicing import CELLS_PER_S
from forensic_gui.engine.jobs import Lane
from forensic_gui.engine.pictures import Picture
from forensic_gui.engine.speech_store import SpeechStore
from forensic_gui.features.phonetics.spectra import Audio, Spectrogram, intensity_db
from forensic_gui.features.phonetics.tracks import tracks_of
from forensic_gui.options.display import Display
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.latest_job import LatestJob
from forensic_gui.ui.waveform.canvas import WaveformCanvas
from forensic_gui.ui.waveform.spectrogram import coloured


class Spectrographer(QObject):
    """It draws from the 10 kHz signal at once, and from the file's own rate once that is read."""

    audio_changed = Signal()

    def __init__(self, controller: CaseController, canvas: WaveformCanvas) -> None:
        super().__init__(canvas)
        self._controller, self._canvas = controller, canvas
        self._reading = LatestJob(controller, Lane.TASK, "Reading the whole band")
        self._drawing = LatestJob(controller, Lane.SPECTROGRAM)
        self._levelling = LatestJob(controller, Lane.SPECTROGRAM)
        self._tracking = LatestJob(controller, Lane.TRACKS, "Tracking pitch and formants")
        self._sound: object = None
        self.audio: Audio | None = None
        """What the spectrogram is made from, if one was asked for."""
        self.rate_hz = 0
        """The file's own."""

    def update(self, picture: Picture | None, display: Display | None, whole_band: bool) -> None:
        """Draw what is in view. Without a display nothing is drawn, and work on it stops.

        `whole_band` is whether the audio is wanted, as it is for any display.
        """
        session = self._controller.session
        sound = picture and (
            (picture.recording.originals, picture.recording.reading, picture.excerpt.number)
        )
        if sound != self._sound:
            self._sound, self.audio = sound, None
            self._canvas.spectrogram.show_spectrogram(None)
            self._canvas.show_intensity(None)
            for job in (self._reading, self._drawing, self._levelling):
                job.changed()
        if picture and session and whole_band:
            self._read(session.speech_store, picture)
        if picture is None or display is None or session is None:
            for job in (self._drawing, self._tracking):
                job.changed()
            return
        self._draw(display)
        self._track(session.speech_store, picture, display)
        has_a_level = picture.duration_s >= 1 / CELLS_PER_S
        if "intensity" in display.overlays and has_a_level and self._levelling.changed(sound):
            speech = picture.excerpt.speech
            self._levelling.run(
                lambda _: Outline(intensity_db(speech)), self._canvas.show_intensity
            )

    def _read(self, speech_store: SpeechStore, picture: Picture) -> None:
        def arrived(audio: Audio) -> None:
            self.audio, self.rate_hz = audio, audio.rate_hz
            self.audio_changed.emit()

        if self._reading.changed(self._sound):
            contents = self._controller.contents
            self._reading.run(
                partial(Audio.recorded, speech_store, contents, picture.recording), arrived
            )
        if self.audio is None:
            self.audio = Audio.analysed(picture.excerpt.speech)
            self.rate_hz = picture.excerpt.channel.format.sample_rate
            self.audio_changed.emit()

    def _draw(self, display: Display) -> None:
        canvas, item, audio = self._canvas, self._canvas.spectrogram, self.audio
        assert audio is not None
        if item.display != display:
            item.display = display
            item.update()
        low_hz, high_hz = display.band_hz(self.rate_hz)
        canvas.sonagram.setYRange(low_hz, high_hz, padding=0)
        span_s, dark = audio.within(canvas.view_s), item.dark
        share = (span_s[1] - span_s[0]) / canvas.view_width_s
        columns = round(share * canvas.wave.vb.width() * canvas.devicePixelRatioF())

        def draw(_: Progress) -> tuple[Spectrogram, QImage]:
            found = Spectrogram.of(audio, span_s, columns, display)
            return found, coloured(found, display, dark)

        if columns > 0 and self._drawing.changed(audio.rate_hz, display, span_s, columns, dark):
            self._drawing.run(draw, lambda made: item.show_spectrogram(*made))

    def _track(self, speech_store: SpeechStore, picture: Picture, display: Display) -> None:
        contents, item = self._controller.contents, self._canvas.spectrogram
        own = contents.get(Recording, picture.recording.id)
        tracking = contents.get(Speaker, own.speaker).tracking
        wanted = bool({"pitch", "formants"} & set(display.overlays))
        question = picture.excerpt.speech, tracking, contents.corrections(own.id), wanted
        if self._tracking.changed(*question):
            item.show_tracks(None)
            if wanted:
                self._tracking.run(
                    partial(tracks_of, speech_store, contents, own), item.show_tracks
                )
