"""The Report menu. The typesetter loads when it is first used, which keeps the start quick."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from forensic_gui.base.progress import Progress
from forensic_gui.casework.session import Session
from forensic_gui.ui.desk import Desk
from forensic_gui.ui.dialogs.asking import ask_file
from forensic_gui.ui.dialogs.verification import show_verification
from forensic_gui.ui.menus.files import Files
from forensic_gui.ui.menus.registry import Actions

if TYPE_CHECKING:
    from forensic_gui.casework.verification import Verification


def add_report_menu(window: QWidget, desk: Desk, actions: Actions, files: Files) -> None:
    def report() -> None:
        from forensic_gui.ui.dialogs.report import ReportDialog

        if not desk.writable:  # settings that were only tried are not the case's
            desk.try_settings(desk.snapshot.contents.analysis.settings)
        ReportDialog(window, desk)

    def check(path: Path | None = None) -> None:
        def work(session: Session, progress: Progress) -> "Verification":
            from forensic_gui.casework.verification import verify

            return verify(session, path, progress)

        desk.work("Verifying", work, partial(show_verification, window))

    def in_a_case() -> object:
        return desk.session and desk.session.folder

    add = partial(actions.add, "Report")
    why = "A report refers to a case that others can check."
    add(
        "Report…",
        partial(files.in_a_case, why, report),
        keys="Ctrl+P",
        picture="file-document-outline",
        when=lambda: desk.comparison and desk.comparison.has_figures,
    )
    actions.separate("Report")
    add("Verify the case", check, when=in_a_case)
    add(
        "Verify a report against the case…",
        lambda: ask_file(window, "Choose a report", check),
        when=in_a_case,
    )
