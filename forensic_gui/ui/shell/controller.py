"""What the window is working on: the case, what is selected in it, and its comparison."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from forensic_gui.base.errors import Refusal
from forensic_gui.base.progress import Progress
from forensic_gui.case import edits
from forensic_gui.case.contents import Contents, Recording, Role, Speaker, key_of
from forensic_gui.case.log import Entry
from forensic_gui.case.store import Snapshot
from forensic_gui.engine.jobs import Lane, Runner
from forensic_gui.engine.preferences import Preferences, load_preferences, save_preferences
from forensic_gui.engine.results import Result, ResultKind
from forensic_gui.engine.session import Session
from forensic_gui.features.comparison.compare import compare, fingerprint
from forensic_gui.features.comparison.kind import COMPARISON, recalled_comparison
from forensic_gui.features.comparison.other_versions import notes_on_other_versions
from forensic_gui.features.comparison.results import Comparison, Ranking, Row
from forensic_gui.features.comparison.tuning import Tuning
from forensic_gui.features.quality.examination import Examined
from forensic_gui.options.detections import Detection
from forensic_gui.options.settings import DEFAULTS, Settings

ROLES: tuple[Role, Role] = ("questioned", "suspect")
_PAUSE_MS = 60  # between a change and its comparison
_RECHECK_MS = 700  # between showing a stored result and computing it again
_REST_MS = 400  # for which a setting must stay unchanged before it is saved
_SAVING = "Saving"


class CaseController(QObject):
    """Holds the open case, the selection in it and its comparison.

    Panels read from it and ask it for changes. It never waits for analysis or the disk.
    """

    session_changed = Signal()
    leaving = Signal()
    """Other work is about to replace what is open. Saving that as a case does not."""
    snapshot_changed = Signal()
    contents_changed = Signal()
    """Also while a slider moves, before its value is saved."""
    selection_changed = Signal()
    comparison_changed = Signal()
    """A new comparison arrived, or the one on show went stale."""
    settling = Signal()
    """Whatever is half typed must be handed over now."""
    preferences_changed = Signal()
    complained = Signal(str)
    withdrawn = Signal(str)
    """A complaint that no longer holds."""
    informed = Signal(str)
    _delivered = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._delivered.connect(self._run, Qt.ConnectionType.QueuedConnection)
        self.runner = Runner(self._delivered.emit, self.complain)
        self.preferences = load_preferences()
        self.session: Session | None = None
        self.snapshot = Snapshot(Contents())
        self.contents = self.snapshot.contents
        """The stored contents, with the settings that are on show.

        The listening chains are only in `snapshot`, so no panel's analysis can notice them.
        """
        self.comparison: Comparison | None = None
        self.tuning = Tuning()
        self._examined_in = self.contents
        self.stale = False
        self.halted = ""
        """Why a stale comparison is not being renewed."""
        self.active: Role = "questioned"
        self._shown: dict[Role, int | None] = dict.fromkeys(ROLES)
        self._suspect_chosen = False
        self._told_of_other_versions: Session | None = None
        self._trial: Settings | None = None
        self.settings_at_rest = self._at_rest_before = DEFAULTS
        """Those that rested last. They are the saved ones, unless the case is read-only."""
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        # The segments are drawn first, without the comparison competing for the cores.
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self._compare)
        self._rest.timeout.connect(self._save_trial)

    @property
    def writable(self) -> bool:
        return self.session is not None and self.session.store.writable

    @property
    def busy(self) -> bool:
        """Whether any job is running, or is about to start."""
        return bool(self.runner.jobs) or self._rest.isActive() or self._pause.isActive()

    @property
    def settings_before(self) -> Settings:
        """What the settings on show replaced, not counting those that a slider passed through."""
        moving = self.contents.analysis.settings != self.settings_at_rest
        return self.settings_at_rest if moving else self._at_rest_before

    @property
    def waiting(self) -> str:
        """What stands in for a result that is stale."""
        if self.halted:
            return f"Out of date. {self.halted}"
        text = "Out of date. Comparing…"
        if self.contents.population:
            text += " The first likelihood ratios of a population take minutes."
        return text

    def shown(self, role: Role | None = None) -> Recording | None:
        """The recording in the upper or the lower view; by default, in the one last used."""
        wanted = self._shown[role or self.active]
        return next((r for r in self.contents.recordings if r.id == wanted), None)

    def speaker(self, role: Role) -> int | None:
        """The id of the speaker in the upper or the lower view."""
        return recording.speaker if (recording := self.shown(role)) else None

    @property
    def ranking(self) -> Ranking | None:
        return self.comparison.ranking(self.speaker("questioned")) if self.comparison else None

    @property
    def row(self) -> Row | None:
        """The selected suspect's place in the ranking, unless that is stale."""
        ranking = None if self.stale else self.ranking
        return ranking.row(self.speaker("suspect")) if ranking else None

    @property
    def which_questioned(self) -> str:
        """The name of the questioned voice on show, if the case has several."""
        several = len(self.contents.speakers("questioned")) > 1
        return self.ranking.name if self.ranking and several else ""

    def examined(self) -> dict[int, Examined]:
        """What was measured, by recording, of those whose speech has not changed since."""
        then, now = self._examined_in, self.contents
        same = {
            r.id
            for r in now.recordings
            if then.items.get(key_of(r)) == r and then.regions_of(r.id) == now.regions_of(r.id)
        }
        every = self.comparison.recordings if self.comparison else ()
        return {found.recording: found for found in every if found.recording in same}

    def detections(self, role: Role | None = None) -> tuple[Detection, ...]:
        """What is left out of a recording on show, or suspected in it."""
        found = self.examined().get(recording.id) if (recording := self.shown(role)) else None
        return found.quality.detections if found and found.quality else ()

    def doubts_voice(self, role: Role | None = None) -> bool:
        """Whether a recording on show seems to hold more than one."""
        found = self.examined().get(recording.id) if (recording := self.shown(role)) else None
        return bool(found and found.quality and found.quality.several_voices)

    def complain(self, cause: Refusal) -> None:
        """Show a refusal in the window's banner."""
        self.complained.emit(str(cause))

    def prefer(self, preferences: Preferences) -> None:
        """Take up and save these preferences."""
        self.preferences = preferences
        self.runner.submit(Lane.EDIT, lambda _: save_preferences(preferences))
        self.preferences_changed.emit()

    def install(self, session: Session | None, *, keep_view: bool = False) -> None:
        """Work on another session. The old one closes once its jobs have stopped."""
        self.settle()
        if not keep_view:
            self.leaving.emit()
        old, self.session = self.session, session
        stopped = self.runner.drop_all()
        if old is not None:

            def close(_: Progress) -> None:
                stopped()
                old.close()

            self.runner.submit(Lane.EDIT, close)
        if not keep_view:
            self._shown, self._suspect_chosen, self.comparison = dict.fromkeys(ROLES), False, None
            self.tuning = Tuning()
            stored = session.contents.analysis.settings if session else DEFAULTS
            self.settings_at_rest = self._at_rest_before = stored
        self._told_of_other_versions = None
        self._trial, self.contents, self.stale = None, Contents(), False
        self.snapshot = Snapshot(Contents())
        self.refresh()
        self.session_changed.emit()
        if session is not None:
            self._pause.stop()
            self.runner.submit(
                Lane.COMPARE,
                partial(recalled_comparison, session),
                self._recalled,
                key="compare",
                failed=self._fail,
                cancelled=self._cancelled,
            )

    def shut(self) -> None:
        """Close the session, and wait until every job has ended."""
        if self.session is not None:
            self.install(None)
        self._pause.stop()
        self.runner.close()

    def work[T](
        self,
        title: str,
        work: Callable[[Session, Progress], T],
        done: Callable[[T], Any] = lambda _: None,
        lane: Lane = Lane.TASK,
        failed: Callable[[Refusal], Any] | None = None,
        key: str | None = None,
        cancelled: Callable[[], Any] = lambda: None,
    ) -> None:
        """Run something that may change the case or its log, after the edits made so far."""
        session = self.session
        if session is None:
            return
        self.settle()
        saved = self.runner.barrier(Lane.EDIT) if lane is not Lane.EDIT else lambda: None

        def run(progress: Progress) -> T:
            saved()
            return work(session, progress)

        def then(outcome: Callable[[Any], Any]) -> Callable[..., None]:
            def finish(value: Any = None) -> None:
                self.refresh()
                outcome(value)

            return finish

        self.runner.submit(
            lane,
            run,
            then(done),
            key=key,
            title=title,
            failed=then(failed or self.complain),
            cancelled=then(lambda _: cancelled()),
        )

    def edit(self, edit: edits.Edit, done: Callable[[], Any] = lambda: None) -> None:
        """Apply an edit off the event loop, after those before it, and say what was logged."""

        def apply(session: Session, _: Progress) -> tuple[Entry, ...]:
            known = len(session.store.snapshot.log)
            return session.store.apply(edit).log[known:]

        def saved(entries: tuple[Entry, ...]) -> None:
            for entry in entries:
                self.informed.emit(entry.summary)
            done()

        self.work(_SAVING, apply, saved, Lane.EDIT)

    @property
    def editing(self) -> bool:
        """Whether an edit is still on its way to the store."""
        return any(job.title == _SAVING for job in self.runner.jobs)

    def try_settings(self, settings: Settings) -> None:
        """Show these settings at once, and save them when they have rested."""
        if self.session is not None and settings != self.contents.analysis.settings:
            self._trial = settings
            self._rest.start()
            self.refresh()

    def settle(self) -> None:
        """Send whatever is half typed, or only tried, on its way to the store."""
        self.settling.emit()
        if self._rest.isActive():
            self._rest.stop()
            self._save_trial()

    def _save_trial(self) -> None:
        settings, session = self._trial, self.session
        if settings is None or session is None:
            return
        if not self.writable:
            self._come_to_rest(settings)
            return

        def saved(_: object = None) -> None:
            if self._trial is settings:
                self._trial = None
            self.refresh()

        def failed(cause: Refusal) -> None:
            saved()
            self.complain(cause)

        change = edits.set_settings(settings)
        self.runner.submit(Lane.EDIT, lambda _: session.store.apply(change), saved, failed=failed)
        self._record()

    def _come_to_rest(self, settings: Settings) -> None:
        if settings != self.settings_at_rest:
            self._at_rest_before, self.settings_at_rest = self.settings_at_rest, settings

    def refresh(self) -> None:
        """Catch up with the store."""
        before = self.snapshot
        self.snapshot = self.session.store.snapshot if self.session else Snapshot(Contents())
        contents = self.snapshot.contents.without_chains
        if self.writable:
            self._come_to_rest(contents.analysis.settings)
        if self._trial is not None:
            contents = contents.with_settings(self._trial)
        if contents != self.contents or self.session is None:
            self.contents = contents
            self._mend_selection()
            if self._still_holds():
                self._examined_in = contents
            else:
                self.recompare()
            self.contents_changed.emit()
        if self.snapshot is not before:
            self.snapshot_changed.emit()

    def _still_holds(self) -> bool:
        """Whether the comparison on show is that of the contents, as after a note was added."""
        shown = None if self.stale or self.session is None else self.comparison
        return shown is not None and shown.fingerprint == fingerprint(self.contents)

    def recompare(self) -> None:
        was_stale, self.stale = self.stale and not self.halted, self.session is not None
        self.halted = ""
        self.runner.drop("compare")
        self._pause.start(_PAUSE_MS)
        if not (was_stale and self.stale):
            self.comparison_changed.emit()

    def _compare(self) -> None:
        session, contents = self.session, self.contents
        if session is not None:
            # Otherwise both would make the same stages of a long recording, at twice the memory.
            drawn = self.runner.barrier(Lane.QUESTIONED, Lane.SUSPECT)

            def work(progress: Progress) -> Comparison:
                drawn()
                session.speech_store.retain(contents)
                return compare(
                    session.speech_store,
                    contents,
                    progress,
                    lambda found: self._delivered.emit(partial(preview, found)),
                )

            def preview(found: Comparison) -> None:
                if self.comparison is None and self.contents is contents:
                    self._show(found, stale=True)

            self.runner.submit(
                Lane.COMPARE,
                work,
                self._compared,
                key="compare",
                title="Computing likelihood ratios" if contents.population else "Comparing",
                failed=self._fail,
                cancelled=self._cancelled,
            )

    def _recalled(self, comparison: Comparison | None) -> None:
        """It is computed again all the same, so that the first change finds every stage ready."""
        if comparison is not None:
            self._show(comparison)
        self._pause.start(_RECHECK_MS if comparison else 0)

    def _cancelled(self) -> None:
        if self.stale:
            self._fail(Refusal("The comparison was cancelled."))

    def _fail(self, cause: Refusal) -> None:
        self.stale, self.halted = True, f"{cause} Press F5 to compare again."
        self.comparison_changed.emit()

    def show_recording(self, identifier: int) -> None:
        recording = self.contents.get(Recording, identifier)
        role = self.contents.get(Speaker, recording.speaker).role
        self._suspect_chosen |= role == "suspect"
        if (self.active, self._shown[role]) != (role, identifier):
            self.active, self._shown[role] = role, identifier
            self.selection_changed.emit()

    def show_speaker(self, identifier: int) -> None:
        own = [recording.id for recording in self.contents.recordings_of(identifier)]
        if own:
            self.show_recording(next((i for i in own if i in self._shown.values()), own[0]))

    def activate(self, role: Role) -> None:
        """Make the upper or the lower view the one that actions apply to."""
        if (recording := self.shown(role)) is not None:
            self.show_recording(recording.id)

    def _run(self, outcome: Callable[[], None]) -> None:
        outcome()

    def _compared(self, comparison: Comparison) -> None:
        self._show(comparison)
        self._tell_of_other_versions(comparison)
        if not self._rest.isActive():
            self._record()

    def _show(self, comparison: Comparison, *, stale: bool = False) -> None:
        self.comparison, self._examined_in, self.stale = comparison, self.contents, stale
        if not stale:
            if comparison.analysis.settings == self.settings_before:  # no other has rested yet
                self.tuning = Tuning()
            self.tuning.add(comparison, self.settings_before)
        # Until the examiner picks a suspect, the lower view follows the closest.
        if not self._suspect_chosen and self.ranking and self.ranking.rows:
            self._shown["suspect"] = self.contents.recordings_of(self.ranking.rows[0].speaker)[0].id
            self.selection_changed.emit()
        self.comparison_changed.emit()

    def _tell_of_other_versions(self, comparison: Comparison) -> None:
        def tell(notes: list[str]) -> None:
            for note in notes:
                self.complained.emit(f"{note} Report ▸ Stored results shows it.")

        session = self.session
        if session is not None and session is not self._told_of_other_versions:
            self._told_of_other_versions = session
            self.runner.submit(
                Lane.EDIT, lambda _: notes_on_other_versions(session, comparison), tell
            )

    def _record(self) -> None:
        if self.comparison is not None and not self.stale:
            self.record(COMPARISON, self.comparison)

    def record[R: Result](self, kind: ResultKind[R], result: R) -> None:
        """Put a result that is on show on the record, after the edits made so far."""
        if (session := self.session) is not None:
            self.runner.submit(
                Lane.EDIT, lambda _: session.record(kind, result), lambda _: self.refresh()
            )

    def _mend_selection(self) -> None:
        for role in ROLES:
            speakers = {speaker.id for speaker in self.contents.speakers(role)}
            own = [r.id for r in self.contents.recordings if r.speaker in speakers]
            if self._shown[role] not in own:
                self._shown[role] = own[0] if own else None
        if self._shown[self.active] is None:
            self.active = next((role for role in ROLES if self._shown[role]), "questioned")
