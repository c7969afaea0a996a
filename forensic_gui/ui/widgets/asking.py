"""Questions that never block the event loop: each calls back with its answer."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QLayout, QMessageBox, QWidget

from forensic_gui.base.errors import Refusal
from forensic_gui.base.files import printable
from forensic_gui.case.edits import Edit
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.controller import CaseController

LABEL_FILES = "Praat TextGrid (*.TextGrid);;Audacity labels (*.txt);;CSV (*.csv)"
TABLE_FILES = "CSV (*.csv);;JSON (*.json)"
_LEAST_WIDTH = 440


class Dialog(QDialog):
    """A body over OK and Cancel."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        kinds = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(self)  # so that its buttons are made in the window's style
        self.buttons.setStandardButtons(kinds.Ok | kinds.Cancel)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.ok = self.buttons.button(kinds.Ok)
        self.typed: Callable[[], object] = lambda: False
        """Whether it holds text that a stray Escape must not throw away."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.typed():
            answers = {"Keep it": self.accept, "Discard it": self.reject}
            choose(self, "Keep what you typed?", answers)
        else:
            super().keyPressEvent(event)

    def ask(self, body: QLayout, accepted: Callable[[], object]) -> None:
        """Open the dialog with this body, and call `accepted` after OK."""
        layout = widgets.column((body, 1), self.buttons, margin=12)
        layout.addStrut(_LEAST_WIDTH)  # a minimum width would let a wider body be cut off
        self.setLayout(layout)
        self.accepted.connect(accepted)
        self.open()

    def ask_for_edit(
        self, body: QLayout, controller: CaseController, edit: Callable[[], Edit]
    ) -> None:
        """The dialog stays open, with the cause, while what it holds is refused."""
        problem = widgets.Banner()

        def attempt() -> None:
            try:
                controller.edit(edit())
            except Refusal as cause:
                problem.show_lines([str(cause)])
            else:
                self.accept()

        self.buttons.accepted.disconnect()
        self.buttons.accepted.connect(attempt)
        self.ask(widgets.column(body, problem), lambda: None)


def choose(
    parent: QWidget,
    text: str,
    answers: Mapping[str, Callable[[], object]],
    dismiss: str = "Cancel",
    *,
    risky: bool = False,
) -> None:
    """Ask a question with a button for each answer. The first is the default, unless `risky`."""
    box = QMessageBox(parent)
    box.setWindowTitle("Forensic GUI")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    buttons = {
        box.addButton(name, QMessageBox.ButtonRole.AcceptRole): then
        for name, then in answers.items()
    }
    box.setEscapeButton(dismissing := box.addButton(dismiss, QMessageBox.ButtonRole.RejectRole))
    if buttons:
        box.setDefaultButton(dismissing if risky else next(iter(buttons)))
    box.finished.connect(lambda: buttons.get(box.clickedButton(), lambda: None)())  # type: ignore[call-overload]
    box.open()


def _file_dialog(
    parent: QWidget, title: str, mode: QFileDialog.FileMode, chosen: Callable[[list[Path]], object]
) -> QFileDialog:
    dialog = QFileDialog(parent, title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(mode)
    dialog.accepted.connect(lambda: chosen([Path(name) for name in dialog.selectedFiles()]))
    return dialog


def ask_files(parent: QWidget, title: str, chosen: Callable[[list[Path]], object]) -> None:
    """Ask for one or more files that exist."""
    _file_dialog(parent, title, QFileDialog.FileMode.ExistingFiles, chosen).open()


def ask_file(parent: QWidget, title: str, chosen: Callable[[Path], object]) -> None:
    """Ask for one file that exists."""
    _file_dialog(
        parent, title, QFileDialog.FileMode.ExistingFile, lambda paths: chosen(paths[0])
    ).open()


def ask_folder(parent: QWidget, title: str, chosen: Callable[[Path], object]) -> None:
    """Ask for a folder that exists."""
    dialog = _file_dialog(
        parent, title, QFileDialog.FileMode.Directory, lambda paths: chosen(paths[0])
    )
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.open()


def ask_target(
    parent: QWidget, title: str, name: str, kinds: str, chosen: Callable[[Path], object]
) -> None:
    """Where to write. The dialog adds the extension, and asks before it replaces a file."""

    def confirm(paths: list[Path]) -> None:
        if kinds and os.path.lexists(paths[0]):
            text = f"{printable(paths[0].name)} exists in {printable(paths[0].parent)}. Replace it?"
            choose(parent, text, {"Replace": lambda: chosen(paths[0])}, risky=True)
        else:
            chosen(paths[0])

    dialog = _file_dialog(parent, title, QFileDialog.FileMode.AnyFile, confirm)
    # A system's own dialog would ask about the name as typed, before the extension is added.
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    if kinds:

        def use(kind: str) -> None:
            dialog.setDefaultSuffix(kind.rpartition(".")[2].rstrip(")"))

        dialog.setNameFilter(kinds)
        dialog.filterSelected.connect(use)
        use(kinds.split(";;")[0])
    dialog.selectFile("".join(c if c.isalnum() or c in " -_" else "_" for c in name)[:80])
    dialog.open()
