"""The Report menu. Verification loads when it is first used, which keeps the start quick."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from forensic_gui.base.progress import Progress
from forensic_gui.engine.session import Session
from forensic_gui.engine.stored_results import StoredResult, stored_results
from forensic_gui.ui import widgets
from forensic_gui.ui.reporting.results_dialog import StoredResultsDialog
from forensic_gui.ui.reporting.verification_dialog import show_verification
from forensic_gui.ui.shell.actions import Actions
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.file_menu import Files
from forensic_gui.ui.shell.workspace import Workspace
from forensic_gui.ui.widgets.asking import ask_file

if TYPE_CHECKING:
    from forensic_gui.engine.verification import Verification


def add_report_menu(
    window: QWidget,
    controller: CaseController,
    actions: Actions,
    workspace: Workspace,
    files: Files,
) -> None:
    """Declare the Report menu: making a report, and verifying a case or a report."""

    def check(path: Path | None = None) -> None:
        def work(session: Session, progress: Progress) -> Verification:
            from forensic_gui.reporting.verification import verify_case

            return verify_case(session, path, progress)

        controller.work("Verifying", work, partial(show_verification, window))

    def show_stored() -> None:
        def read(session: Session, _: Progress) -> list[StoredResult]:
            from forensic_gui.features.review.kinds import KINDS

            return stored_results(session.store, KINDS)

        controller.work("Reading", read, partial(StoredResultsDialog, window))

    def in_a_case() -> object:
        return controller.session and controller.session.folder

    add = partial(actions.add, "report")
    why = "A report refers to a case that others can check."
    panel = workspace.report
    panel.export.clicked.connect(lambda: files.in_a_case(why, panel.ask_target))
    add(
        "report.make",
        "Write the report",
        partial(workspace.reveal, panel),
        keys="Ctrl+P",
        picture="file-document-outline",
        when=lambda: controller.session,
    )
    actions.separate("report")
    add("report.stored_results", "Stored results…", show_stored, when=lambda: controller.session)
    widgets.offer(
        panel.buttons,
        add("report.verify_case", "Verify the case", check, picture="check-all", when=in_a_case),
    )
    add(
        "report.verify_report",
        "Verify a report against the case…",
        lambda: ask_file(window, "Choose a report", check),
        when=in_a_case,
    )
