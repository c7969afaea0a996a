"""Opening, saving and closing cases."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from forensic_gui.base.errors import Refusal
from forensic_gui.base.progress import Progress
from forensic_gui.case import edits
from forensic_gui.case.contents import Details
from forensic_gui.case.edits import Owner
from forensic_gui.case.folder import CaseFolder, CaseInUse, is_case
from forensic_gui.engine.demo import open_demo
from forensic_gui.engine.jobs import Lane
from forensic_gui.engine.session import Session
from forensic_gui.features.review import opening
from forensic_gui.ui.shell.actions import Actions
from forensic_gui.ui.shell.case_dialogs import ask_details, ask_questioned
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.demo import add_demo_population
from forensic_gui.ui.shell.intake import Intake
from forensic_gui.ui.shell.playback import Playback
from forensic_gui.ui.widgets import asking


class Files:
    """The File menu's actions. They ask first where work would be lost."""

    def __init__(
        self, window: QWidget, controller: CaseController, actions: Actions, playback: Playback
    ) -> None:
        self._window, self._controller = window, controller
        self._untouched: object = None
        """The demo's contents as it opened: nobody's work."""
        add = partial(actions.add, "file")
        add(
            "file.open_recordings",
            "Open recordings…",
            self._ask_recordings,
            keys="Ctrl+O",
            picture="waveform",
        )
        add(
            "file.new_case",
            "New case…",
            self.ask_new,
            keys="Ctrl+N",
            picture="briefcase-plus-outline",
        )
        add(
            "file.open_case",
            "Open case…",
            self._ask_case,
            keys="Ctrl+Shift+O",
            picture="folder-open-outline",
        )
        self._recent = actions.submenu("file", "file.recent", "Recent cases")
        add("file.open_demo", "Open the demo", self.open_demo, picture="flask-outline")
        actions.separate("file")
        self.intake = Intake(window, controller, actions, playback)
        actions.submenu("file", "record", "Record")
        actions.separate("file")
        add(
            "file.save_as_case",
            "Save as a case…",
            self.save_as,
            keys="Ctrl+S",
            picture="content-save-outline",
            when=lambda: controller.session and not controller.session.folder,
        )
        add(
            "file.case_details",
            "Case details…",
            self._ask_details,
            keys="Ctrl+D",
            picture="card-text-outline",
            when=lambda: controller.session,
        )
        add(
            "file.close",
            "Close",
            lambda: self.leave(lambda: controller.install(None)),
            keys="Ctrl+W",
            when=lambda: controller.session,
        )
        actions.separate("file")
        controller.preferences_changed.connect(self._list_recent)
        self._list_recent()

    @property
    def has_unsaved_work(self) -> bool:
        controller = self._controller
        if self.intake.running:
            return True
        if controller.session is None or controller.session.folder is not None:
            return False
        controller.refresh()
        return controller.editing or (
            bool(controller.snapshot.undoable) and controller.contents != self._untouched
        )

    def leave(self, then: Callable[[], object]) -> None:
        """Go on once nothing would be lost."""
        self._controller.settle()
        if self.intake.running:

            def stop() -> None:
                self._controller.runner.cancel()
                self._controller.runner.submit(
                    Lane.IMPORT, lambda _: None, lambda _: self.leave(then)
                )

            question = (
                "Recordings are still being imported. Those not listed yet would be left out."
            )
            asking.choose(self._window, question, {"Stop importing": stop}, "Keep importing")
        elif self.has_unsaved_work:
            question = (
                "These recordings, regions and settings are not in a case yet. Save them as one?"
            )
            asking.choose(
                self._window,
                question,
                {"Save as a case…": lambda: self.save_as(then), "Discard": then},
            )
        else:
            then()

    def in_a_case(self, why: str, then: Callable[[], None]) -> None:
        """Go on once the work is in a case on the disk."""
        if self._controller.session is None:
            asking.choose(self._window, why, {"New case…": lambda: self.ask_new(then)})
        elif self._controller.session.folder is None:
            asking.choose(self._window, why, {"Save as a case…": lambda: self.save_as(then)})
        else:
            then()

    def open_paths(self, paths: Sequence[Path], owner: Owner | None = None) -> None:
        """A case, or recordings to add to whatever is open."""
        self._controller.runner.submit(
            Lane.FILES,
            lambda _: next((path for path in paths if is_case(path)), None),
            lambda case: self.open_case(case) if case else self.intake.add(paths, owner),
        )

    def open_demo(self) -> None:
        def opened(session: Session) -> None:
            self._untouched = session.contents
            self._controller.install(session)

        self.leave(
            lambda: self._controller.runner.submit(
                Lane.FILES, open_demo, opened, key="open", title="Opening the demo"
            )
        )

    def add_demo_population(self) -> None:
        """It is part of the demo, and so no work of the examiner's that closing would lose."""
        untouched = not self.has_unsaved_work

        def added() -> None:
            if untouched:
                self._untouched = self._controller.contents

        add_demo_population(self._controller, added)

    def open_case(self, path: Path, *, writable: bool = True) -> None:
        """What is open stays open unless the new case opens."""

        def refused(cause: Refusal) -> None:
            if isinstance(cause, CaseInUse | opening.FailsChecks):
                read_only = {"Open read-only": lambda: self._open(path, False, refused)}
                asking.choose(self._window, str(cause), read_only)
            else:
                self._controller.complain(cause)

        folder = self._controller.session.folder if self._controller.session else None
        if not (self._controller.writable and folder and folder.path == CaseFolder(path).path):
            self.leave(lambda: self._open(path, writable, refused))

    def _open(self, path: Path, writable: bool, refused: Callable[[Refusal], None]) -> None:
        def opened(found: tuple[Session, list[str]]) -> None:
            self._install(found[0])
            for text in found[1]:
                self._controller.complained.emit(text)

        self._controller.runner.submit(
            Lane.EDIT,
            lambda _: opening.open_case(path, writable=writable),
            opened,
            title="Opening the case",
            failed=refused,
        )

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        """Ask for the details and a new folder, make a case of what is open, and then go on."""

        def saved(session: Session) -> None:
            self._window.setEnabled(True)
            self._install(session, keep_view=True)
            then()

        def failed(cause: Refusal) -> None:
            self._window.setEnabled(True)
            self._controller.complain(cause)

        def described(texts: dict[str, str]) -> None:
            details = replace(self._controller.contents.details, **texts)
            if texts:
                self._controller.edit(edits.set_details(texts))
            self._ask_folder_name(details, save)

        def save(path: Path) -> None:
            # An import or an edit made during the copy would reach neither session.
            imported = self._controller.runner.barrier(Lane.IMPORT)

            def copy(session: Session, progress: Progress) -> Session:
                imported()
                return session.save_as(path, progress)

            self._controller.work("Saving the case", copy, saved, Lane.EDIT, failed)
            self._window.setEnabled(False)

        self._controller.settle()
        ask_details(self._window, "Save as a case", self._controller.contents.details, described)

    def _install(self, session: Session, *, keep_view: bool = False) -> None:
        self._controller.install(session, keep_view=keep_view)
        if session.folder is not None:
            self._controller.prefer(self._controller.preferences.with_recent(session.folder.path))

    def _ask_folder_name(self, details: Details, chosen: Callable[[Path], None]) -> None:
        asking.ask_target(
            self._window, "Name a new folder for the case", details.number or "Case", "", chosen
        )

    def _ask_recordings(self) -> None:
        def chosen(paths: list[Path]) -> None:
            if not first:
                self.open_paths(paths)
            elif len(paths) == 1 or self._controller.shown("suspect"):
                self.open_paths(paths, Owner("questioned"))
            else:
                ask_questioned(self._window, paths, self.open_paths)

        first = not self._controller.shown("questioned")
        asking.ask_files(
            self._window,
            "Open the questioned recording, or all recordings"
            if first
            else "Open suspects' recordings",
            chosen,
        )

    def _ask_case(self) -> None:
        asking.ask_folder(self._window, "Open a case", self.open_case)

    def ask_new(self, then: Callable[[], object] = lambda: None) -> None:
        """Ask for a new case's details and folder, open it, and then go on."""

        def made(session: Session) -> None:
            self._install(session)
            then()

        def described(texts: dict[str, str]) -> None:
            details = replace(Details(), **texts)

            def create(path: Path) -> None:
                self._controller.runner.submit(
                    Lane.EDIT, lambda _: Session.create(path, details), made
                )

            self._ask_folder_name(details, create)

        self.leave(lambda: ask_details(self._window, "New case", Details(), described))

    def _ask_details(self) -> None:
        controller = self._controller
        ask_details(
            self._window,
            "Case details",
            controller.contents.details,
            lambda texts: controller.edit(edits.set_details(texts)),
            read_only=not controller.writable,
        )

    def _list_recent(self) -> None:
        self._recent.clear()
        for case in self._controller.preferences.recent:
            self._recent.addAction(case.replace("&", "&&"), partial(self.open_case, Path(case)))
        self._recent.setEnabled(bool(self._controller.preferences.recent))
