"""The Report menu. The typesetter loads when it is first used, which keeps the start quick."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from forensic_gui.base.progress import Progress
from forensic_gui.engine.session import Session
from forensic_gui.engine.stored_results import StoredResult, stored_results
from forensic_gui.ui.reporting.results_dialog import StoredResultsDialog
from forensic_gui.ui.reporting.verification_dialog import show_verification
from forensic_gui.ui.shell.actions import Actions
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.file_menu import Files
from forensic_gui.ui.widgets.asking import ask_file

if TYPE_CHECKING:
    from forensic_gui.engine.verification import Verification


def add_report_menu(
    window: QWidget, controller: CaseController, actions: Actions, files: Files
) -> None:
    """Declare the Report menu: making a report, and verifying a case or a report."""

    def report() -> None:
        from forensic_gui.ui.reporting.report_dialog import ReportDialog

        if not controller.writable:  # settings that were only tried are not the case's
            controller.try_settings(controller.snapshot.contents.analysis.settings)
        ReportDialog(window, controller)

    def check(path: Path | None = None) -> None:
        def work(session: Session, progress: Progress) -> "Verification":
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
    add(
        "report.make",
        "Report…",
        partial(files.in_a_case, why, report),
        keys="Ctrl+P",
        picture="file-document-outline",
        when=lambda: controller.comparison and controller.comparison.has_figures,
    )
    actions.separate("report")
    add("report.stored_results", "Stored results…", show_stored, when=lambda: controller.session)
    add("report.verify_case", "Verify the case", check, when=in_a_case)
    add(
        "report.verify_report",
        "Verify a report against the case…",
        lambda: ask_file(window, "Choose a report", check),
        when=in_a_case,
    )
