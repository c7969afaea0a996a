"""The question of how a population's recordings in the questioned condition were made."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from forensic_gui.case.population import SetOrigin
from forensic_gui.ui import widgets

UNANSWERED = "Say how the recordings in the questioned condition were made."
_ANSWERS: dict[SetOrigin, str] = {
    "recorded": "Really recorded so",
    "simulated": "Simulated or re-encoded",
    "unknown": "Not known",
}


class OriginBox(QWidget):
    """The answer, which has no default, and a note in the examiner's words."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.answer = QComboBox(placeholderText="Choose…")
        for origin, title in _ANSWERS.items():
            self.answer.addItem(title, origin)
        self.note = QLineEdit(placeholderText="Note for the report")
        self.note.setAccessibleName("Note on how they were made")
        self.setFocusProxy(self.answer)
        self.setLayout(widgets.row(self.answer, (self.note, 1)))
        self.answer.currentIndexChanged.connect(self.changed)

    @property
    def origin(self) -> SetOrigin | None:
        answer: SetOrigin | None = self.answer.currentData()
        return answer

    def show_origin(self, origin: SetOrigin | None, note: str) -> None:
        self.answer.setCurrentIndex(self.answer.findData(origin) if origin else -1)
        self.note.setText(note)
        self.note.setCursorPosition(0)
