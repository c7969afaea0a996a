"""A form for the examiner's texts, built from their dataclass."""

from dataclasses import fields
from typing import Any

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QFormLayout, QLineEdit, QPlainTextEdit, QWidget


class TextForm(QWidget):
    finished = Signal(dict)
    """The texts that the user has changed, when the focus leaves one."""

    def __init__(self, kind: type[Any]) -> None:
        super().__init__()
        self.inputs: dict[str, QLineEdit | QPlainTextEdit] = {}
        self._given: dict[str, str] = {}
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 6, 0)
        form.setVerticalSpacing(3)
        for text in fields(kind):
            box = QPlainTextEdit() if text.metadata["long"] else QLineEdit()
            if isinstance(box, QPlainTextEdit):
                box.setTabChangesFocus(True)
                box.setFixedHeight(4 * self.fontMetrics().height())
            else:
                box.returnPressed.connect(self.finish)
            box.setAccessibleName(text.metadata["label"])
            box.installEventFilter(self)
            form.addRow(text.metadata["label"], box)
            self.inputs[text.name], self._given[text.name] = box, ""

    def changes(self) -> dict[str, str]:
        typed = {name: _text(box) for name, box in self.inputs.items()}
        return {name: text for name, text in typed.items() if text != self._given[name]}

    def show_values(self, values: object, *, read_only: bool = False) -> None:
        """Show stored texts, except over what is being typed."""
        typing = self.changes()
        for name, box in self.inputs.items():
            box.setReadOnly(read_only)
            if name not in typing and _text(box) != (text := getattr(values, name)):
                box.setText(text) if isinstance(box, QLineEdit) else box.setPlainText(text)
                self._given[name] = _text(box)

    def finish(self) -> None:
        if changes := self.changes():
            self._given |= changes
            self.finished.emit(changes)

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self.finish()
        return False


def _text(box: QLineEdit | QPlainTextEdit) -> str:
    return box.text() if isinstance(box, QLineEdit) else box.toPlainText()
