"""The outcome of verifying a case."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from forensic_gui.report import colours
from forensic_gui.ui import widgets
from forensic_gui.ui.widgets.asking import Dialog
from forensic_gui.ui.widgets.theme import icon

if TYPE_CHECKING:
    from forensic_gui.engine.verification import Verification


def show_verification(window: QWidget, found: Verification) -> None:
    """Open a dialog with the verdict of a verification, and each of its checks."""
    dialog, checks = Dialog(window, "Verification"), QListWidget()
    checks.setWordWrap(True)
    checks.setSpacing(3)
    checks.setAccessibleName("Checks")
    dialog.resize(780, 560)
    for check in found.checks:
        if check.passed:
            QListWidgetItem(icon("check-circle", colours.SEGMENT), check.text, checks)
        elif check.failed:
            QListWidgetItem(
                icon("close-octagon", colours.QUESTIONED), f"Failed: {check.text}", checks
            )
        else:
            QListWidgetItem(icon("history", colours.CAUTION), check.text, checks)
    dialog.buttons.setStandardButtons(dialog.buttons.StandardButton.Close)
    dialog.ask(
        widgets.column(
            widgets.label(found.verdict, bold=True),
            (checks, 1),
            widgets.label("\n".join(found.notes)),
        ),
        lambda: None,
    )
