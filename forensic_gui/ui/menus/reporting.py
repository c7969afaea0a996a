"""The Report menu. The typesetter loads when it is first used, which keeps the start quick."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from forensic_gui.base import colours
from forensic_gui.base.progress import Progress
from forensic_gui.casework.session import Session
from forensic_gui.ui import widgets
from forensic_gui.ui.desk import Desk
from forensic_gui.ui.dialogs.asking import Dialog, ask_file
from forensic_gui.ui.menus.files import Files
from forensic_gui.ui.menus.registry import Actions
from forensic_gui.ui.theme import icon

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

        desk.work("Verifying", work, partial(_show_verification, window))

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


def _show_verification(window: QWidget, found: "Verification") -> None:
    dialog, checks = Dialog(window, "Verification"), QListWidget()
    checks.setWordWrap(True)
    checks.setSpacing(3)
    checks.setAccessibleName("Checks")
    checks.setMinimumSize(720, 240)
    for check in found.checks:
        mark = (
            icon("check-circle", colours.SEGMENT)
            if check.passed
            else icon("close-octagon", colours.QUESTIONED)
        )
        QListWidgetItem(mark, check.text if check.passed else f"Failed: {check.text}", checks)
    dialog.buttons.setStandardButtons(dialog.buttons.StandardButton.Close)
    dialog.ask(
        widgets.column(
            widgets.label(found.verdict, bold=True),
            (checks, 1),
            widgets.label("\n".join(found.notes)),
        ),
        lambda: None,
    )
