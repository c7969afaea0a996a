"""Adding recordings."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from forensic_gui.base.files import printable
from forensic_gui.base.progress import Progress
from forensic_gui.case.contents import Recording, Speaker
from forensic_gui.case.edits import Owner, remove_recordings
from forensic_gui.engine.intake import Arrival, Rejection, dropped
from forensic_gui.engine.jobs import Lane
from forensic_gui.engine.sample_rate import rate_correction
from forensic_gui.engine.session import Session
from forensic_gui.features.quality.examination import Examined
from forensic_gui.options.reading import HIDDEN_BY_EDIT_LIST, TrackNeeded, UnknownFormat
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.actions import Actions
from forensic_gui.ui.shell.case_dialogs import ask_owner
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.playback import Playback
from forensic_gui.ui.shell.reading_dialog import Question, ReadingDialog
from forensic_gui.ui.widgets import asking

_IMPORTING = "Importing"


class Intake:
    """Imports files into the open case, and asks how to read those that do not say."""

    def __init__(
        self, window: QWidget, controller: CaseController, actions: Actions, playback: Playback
    ) -> None:
        self._window, self._controller, self._playback = window, controller, playback
        self._unread: list[Rejection] = []
        self.explain = widgets.button("", self._explain_next)
        """Offered beside the refusal of a file that may open once the examiner says how."""
        self.explain.hide()
        add = partial(
            actions.add, "file", when=lambda: controller.session is None or controller.writable
        )
        add(
            "file.add_questioned",
            "Add questioned…",
            lambda: self._ask_files("Add questioned recordings", Owner("questioned")),
            keys="Ctrl+I",
            picture="account-question-outline",
        )
        add(
            "file.add_suspects",
            "Add suspects…",
            lambda: self._ask_files("Add suspects: a file for each", Owner("suspect")),
            keys="Ctrl+Shift+I",
            picture="account-plus-outline",
        )
        add(
            "file.add_suspect_folder",
            "Add a suspect's folder…",
            lambda: asking.ask_folder(
                window, "Add one person's folder", lambda path: self.add([path], Owner("suspect"))
            ),
        )
        add(
            "file.add_to_speaker",
            "Add to a speaker…",
            lambda: self._ask_owner(partial(self._ask_files, "Add recordings")),
        )
        add(
            "file.add_headerless",
            "Add headerless audio…",
            lambda: self._ask_owner(self._ask_headerless),
        )
        add("file.open_hidden_audio", "Open hidden audio…", self._ask_edit_list, when=self._trimmed)
        add(
            "file.correct_rate",
            "Correct the sample rate…",
            self._ask_rate,
            when=lambda: controller.writable and self._examined_on_show(),
        )
        controller.session_changed.connect(lambda: self._offer([]))

    @property
    def running(self) -> bool:
        """Whether an import is queued or under way."""
        return any(job.title == _IMPORTING for job in self._controller.runner.jobs)

    def add(self, paths: Sequence[Path], owner: Owner | None = None) -> None:
        """Import files or folders. With nothing open, they start an unsaved session."""

        def work(session: Session, progress: Progress) -> list[Rejection]:
            found, rejected = dropped(paths, owner, session.contents)
            return rejected + session.add(found, progress)

        self._import(work)

    def _import(self, work: Callable[[Session, Progress], list[Rejection]]) -> None:
        def started(session: Session) -> None:
            if self._controller.session is None:
                self._controller.install(session)
            else:  # another was opened meanwhile
                session.close()
            self._import(work)

        if self._controller.session is None:
            self._controller.runner.submit(
                Lane.EDIT, lambda _: Session.unsaved(for_ranking=True), started
            )
        else:
            self._controller.work(_IMPORTING, work, self._report, Lane.IMPORT)

    def _report(self, rejected: list[Rejection]) -> None:
        for rejection in rejected:
            self._controller.complain(rejection.cause)
        self._offer(
            self._unread + [r for r in rejected if isinstance(r.cause, UnknownFormat | TrackNeeded)]
        )

    def _offer(self, unread: list[Rejection]) -> None:
        self._unread = unread
        self.explain.setVisible(bool(unread))
        if unread:
            headerless = isinstance(unread[-1].cause, UnknownFormat)
            name = self.explain.fontMetrics().elidedText(
                unread[-1].arrival.name, Qt.TextElideMode.ElideMiddle, 160
            )
            text = f"Open {name} as headerless…" if headerless else f"Choose a track of {name}…"
            self.explain.setText(text.replace("&", "&&"))

    def _explain_next(self) -> None:
        rejection = self._unread[-1]
        headerless = isinstance(rejection.cause, UnknownFormat)
        self._ask_reading(rejection.arrival, Question.ENCODING if headerless else Question.TRACK)

    def _trimmed(self) -> Recording | None:
        """A recording on show that an edit list trims: the one last used, if both are such."""
        controller, examined = self._controller, self._controller.examined()
        on_show = controller.shown(), controller.shown("questioned"), controller.shown("suspect")
        for recording in filter(None, on_show if controller.writable else ()):
            found = examined.get(recording.id)
            losses = found.format.losses if found and found.format else ()
            if any(loss.startswith(HIDDEN_BY_EDIT_LIST) for loss in losses):
                return recording
        return None

    def _ask_edit_list(self) -> None:
        session, trimmed = self._controller.session, self._trimmed()
        if session is None or trimmed is None:
            return
        speaker = self._controller.contents.get(Speaker, trimmed.speaker)
        arrival = Arrival(
            session.locate(trimmed.sha256),
            Owner(speaker.role, speaker.name),
            trimmed.name,
            trimmed.reading,
            trimmed.channel,
            entries=trimmed.entries,
            origin="The same file, with its edit list ignored",
        )

        def put_in_its_place(
            whole: Arrival, session: Session, progress: Progress
        ) -> list[Rejection]:
            if not (rejected := session.add([whole], progress)):
                session.store.apply(remove_recordings([trimmed.id]))
            return rejected

        def given(whole: Arrival) -> None:
            self._import(partial(put_in_its_place, whole))

        runner = self._controller.runner
        ReadingDialog(self._window, runner, self._playback, arrival, given, Question.EDIT_LIST)

    def _examined_on_show(self) -> Examined | None:
        """What was found in the recording that was used last, if it could be read."""
        recording = self._controller.shown()
        found = self._controller.examined().get(recording.id) if recording else None
        return found if found and found.format else None

    def _ask_rate(self) -> None:
        controller, found = self._controller, self._examined_on_show()
        if controller.session is None or found is None or found.format is None:
            return
        recording = controller.contents.get(Recording, found.recording)
        now_hz = found.format.sample_rate
        arrival = Arrival(
            controller.session.locate(recording.sha256),
            Owner("questioned"),
            recording.name,
            replace(recording.reading, rate_hz=now_hz),
        )

        def given(corrected: Arrival) -> None:
            rate_hz = corrected.reading.rate_hz or now_hz
            controller.work(
                "Correcting the sample rate",
                lambda session, progress: rate_correction(
                    session.speech_store, recording, rate_hz, progress
                ),
                controller.edit,
            )

        likely_hz = found.quality.likely_rate_hz if found.quality else None
        ReadingDialog(
            self._window,
            controller.runner,
            self._playback,
            arrival,
            given,
            Question.RATE,
            likely_hz or now_hz,
        )

    def _ask_reading(self, arrival: Arrival, question: Question) -> None:
        def given(explained: Arrival) -> None:
            for rejection in self._unread:
                if rejection.arrival is arrival:
                    self._controller.withdrawn.emit(str(rejection.cause))
            self._offer([r for r in self._unread if r.arrival is not arrival])
            self._import(lambda session, progress: session.add([explained], progress))

        ReadingDialog(
            self._window,
            self._controller.runner,
            self._playback,
            arrival,
            given,
            question,
        )

    def _ask_files(self, title: str, owner: Owner) -> None:
        asking.ask_files(self._window, title, lambda paths: self.add(paths, owner))

    def _ask_owner(self, given: Callable[[Owner], None]) -> None:
        ask_owner(self._window, "Whose speech is it?", self._controller.contents, given)

    def _ask_headerless(self, owner: Owner) -> None:
        asking.ask_file(
            self._window,
            "Add headerless audio",
            lambda path: self._ask_reading(
                Arrival(path, owner, printable(path.name)), Question.ENCODING
            ),
        )
