"""The main window, which only assembles the parts."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow, QStackedWidget

from forensic_gui.ui import widgets
from forensic_gui.ui.capture.menu import add_record_menu
from forensic_gui.ui.comparison.menu import add_compare_menu
from forensic_gui.ui.diarization.menu import Speakers
from forensic_gui.ui.hearing.menu import add_hearing_actions
from forensic_gui.ui.likelihood.menu import add_evidence_menu
from forensic_gui.ui.phonetics.menu import Phonetics
from forensic_gui.ui.recordings.menu import add_recordings_actions
from forensic_gui.ui.reporting.menu import add_report_menu
from forensic_gui.ui.shell.actions import Actions
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.edit_menu import add_edit_menu
from forensic_gui.ui.shell.export_menu import Exporting
from forensic_gui.ui.shell.file_menu import Files
from forensic_gui.ui.shell.help_menu import add_help_menu
from forensic_gui.ui.shell.keyboard import LetterKeys, SpaceKey
from forensic_gui.ui.shell.listen_menu import Listening
from forensic_gui.ui.shell.model_offer import ModelOffer
from forensic_gui.ui.shell.playback import Playback
from forensic_gui.ui.shell.status import Status
from forensic_gui.ui.shell.toolbar import add_toolbar
from forensic_gui.ui.shell.view_menu import add_view_menu
from forensic_gui.ui.shell.welcome import Welcome
from forensic_gui.ui.shell.workspace import Workspace
from forensic_gui.ui.waveform.regions_menu import Regions
from forensic_gui.ui.widgets.theme import apply_appearance, style_sheet

_ON_WAVEFORM = (
    "regions.include",
    "regions.exclude",
    "regions.note",
    "regions.assign",
    "regions.delete",
    "speakers.find_voice",
    "speakers.give_selection",
    "phonetics.correct_tracks",
    "view.zoom_to_selection",
    "file.export_selection",
)


class MainWindow(QMainWindow):
    """The menus and toolbar, over the welcome page or an open case. It takes dropped files."""

    def __init__(self) -> None:
        super().__init__()
        self.controller = controller = CaseController()
        self._appearance = controller.preferences.appearance
        apply_appearance(self._appearance)
        self._leaving = False
        self.playback = Playback(controller)
        self.workspace = Workspace(controller, self.playback)
        self.commands = Actions(self)
        self._add_menus()
        starts = (
            "file.open_recordings",
            "file.new_case",
            "file.open_case",
            "file.open_demo",
            "help.first_case",
        )
        self.welcome = Welcome(
            [self.commands[action_id] for action_id in starts], self.files.open_case
        )
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self.workspace)
        self.notices = widgets.Banner(dismissible=True)
        self.notices.box.insertWidget(3, self.files.intake.explain)
        self.model_offer = ModelOffer(controller, self.commands["evidence.models"])
        body = widgets.column(self.model_offer, self.notices, (self._pages, 1))
        body.setSpacing(0)
        self.setCentralWidget(widgets.holding(body))
        self.setStatusBar(Status(controller))
        self.setAcceptDrops(True)
        self.resize(QSize(1500, 940).boundedTo(self.screen().availableSize()))
        self.workspace.restore(controller.preferences.arrangement)
        if isinstance(application := QApplication.instance(), QApplication):
            SpaceKey(self, application)
        LetterKeys(self)
        self._connect()
        self._show_preferences()
        self._show_session()
        self._restyle()

    def _add_menus(self) -> None:
        parts = (self, self.controller, self.commands, self.workspace)
        self.files = Files(self, self.controller, self.commands, self.playback)
        add_edit_menu(*parts)
        self._regions = Regions(*parts)
        self._speakers = Speakers(*parts, self.playback)
        self._phonetics = Phonetics(*parts)
        add_view_menu(self.controller, self.commands, self.workspace)
        add_compare_menu(self.controller, self.commands)
        self._exporting = Exporting(*parts)
        add_recordings_actions(self, self.controller, self.commands, self.workspace.recordings)
        self.listening = Listening(self.controller, self.commands, self.workspace, self.playback)
        add_record_menu(self, self.controller, self.commands, self.files, self.playback)
        hearing = self.workspace.waveforms.hearing
        add_hearing_actions(self, self.controller, self.commands, self.playback, hearing)
        add_evidence_menu(*parts, self.files, self.playback)
        add_report_menu(*parts, self.files)
        add_help_menu(self, self.commands)
        self.commands.separate("file")
        self.commands.add("file", "file.quit", "Quit", self.close, keys="Ctrl+Q")
        for view in self.workspace.views.values():
            menu = self.workspace.context_menu(view.canvas)
            menu.insertActions(
                menu.actions()[0], [self.commands[action_id] for action_id in _ON_WAVEFORM]
            )
        add_toolbar(self, self.commands, self.listening.aids)

    def _connect(self) -> None:
        controller = self.controller
        changes = [
            controller.snapshot_changed,
            controller.selection_changed,
            controller.comparison_changed,
            self.workspace.stage_changed,
            self.workspace.waveforms.arranged,
        ]
        for view in self.workspace.views.values():
            changes += [view.picture_changed, view.canvas.selection_changed]
        for signal in changes:
            signal.connect(self.commands.update)
        controller.session_changed.connect(lambda: self.notices.show_lines([]))
        controller.session_changed.connect(self._choose_first_stage)
        controller.session_changed.connect(self._show_session)
        # Otherwise a number box has the focus, and a stray digit would change a setting.
        controller.session_changed.connect(
            lambda: self.workspace.tree.setFocus() if controller.session else None
        )
        controller.snapshot_changed.connect(self._show_session)
        controller.preferences_changed.connect(self._show_preferences)
        controller.complained.connect(
            lambda text: self.notices.show_lines([text, *self._notices_but(text)])
        )
        controller.withdrawn.connect(lambda text: self.notices.show_lines(self._notices_but(text)))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._restyle)

    def _choose_first_stage(self) -> None:
        """Loose files, the demo and an empty case open in Compare. Others keep the last stage."""
        session = self.controller.session
        if session and not (session.folder and self.controller.contents.recordings):
            self.workspace.go_to("compare")

    def _notices_but(self, text: str) -> list[str]:
        return [line for line in self.notices.lines if line != text]

    def _show_session(self) -> None:
        session = self.controller.session
        self._pages.setCurrentWidget(self.workspace if session else self.welcome)
        name = self.controller.contents.details.number or (
            session.folder.path.name if session and session.folder else ""
        )
        title = name.replace("[*]", "[*][*]")
        if session and not self.controller.writable:
            title += " (read-only)"
        self.setWindowTitle(f"{title} – Forensic GUI" if title else "Forensic GUI")
        self.commands.update()

    def _show_preferences(self) -> None:
        self.welcome.show_recent(self.controller.preferences.recent)
        if self._appearance != self.controller.preferences.appearance:
            self._restyle()

    def _restyle(self) -> None:
        self._appearance = self.controller.preferences.appearance
        apply_appearance(self._appearance)
        self.setStyleSheet(style_sheet())
        self.commands.repaint_icons()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        # Accepting a move would let a file manager delete the evidence that was dragged.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        point = self.mapToGlobal(event.position().toPoint())
        if paths:
            self.files.open_paths(
                paths, self.workspace.owner_at(point) if self.controller.session else None
            )

    def closeEvent(self, event: QCloseEvent) -> None:
        for dialog in self.findChildren(QDialog):
            dialog.reject()  # which ends a take, and closing then waits until it is in the case
        self.controller.settle()
        if self._leaving or not self.files.has_unsaved_work:
            arrangement = self.workspace.arrangement()
            self.controller.prefer(replace(self.controller.preferences, arrangement=arrangement))
            self.controller.shut()
            event.accept()
        else:
            event.ignore()
            self.files.leave(self.close_unasked)

    def close_unasked(self) -> None:
        """Close without asking about unsaved work."""
        self._leaving = True
        self.close()
