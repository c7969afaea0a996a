"""Forms, and the fields that they share."""

from dataclasses import fields
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSize, Signal
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from forensic_gui.options.condition import CODECS, CONDITION_PARAMETERS, Condition
from forensic_gui.options.settings import Parameter
from forensic_gui.ui import widgets
from forensic_gui.ui.widgets.asking import ask_folder


def add_field(form: QFormLayout, title: str, field: QWidget, explanation: str = "") -> None:
    """Add a row to a form, with its title as the name for screen readers too."""
    field.setAccessibleName(title)
    (field.focusProxy() or field).setAccessibleName(title)
    field.setToolTip(widgets.tooltip(explanation))
    form.addRow(title, field)


def side_by_side(left: QFormLayout, right: QFormLayout) -> QBoxLayout:
    """Two forms as columns, with a clear gap between them."""
    columns = widgets.row((left, 1), (right, 1))
    columns.insertSpacing(1, 18)
    return columns


def show_text(box: QLineEdit, text: str) -> None:
    """Fill a box, with the start of a long text in view."""
    box.setText(text)
    box.setCursorPosition(0)


def narrow_list() -> QComboBox:
    """A drop-down list that a long name does not widen."""
    box = QComboBox(minimumContentsLength=12)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return box


def number_box(parameter: Parameter) -> QDoubleSpinBox:
    """A box with a parameter's limits, decimals and unit."""
    box = QDoubleSpinBox(decimals=parameter.decimals)
    box.setKeyboardTracking(False)
    box.setRange(*parameter.limits or (0, 1))
    box.setSingleStep({2: 0.01, 3: 0.005}.get(parameter.decimals, 1))
    box.setSuffix(f" {parameter.unit}".rstrip())
    return box


def add_numbers(form: QFormLayout, parameters: dict[str, Parameter]) -> dict[str, QDoubleSpinBox]:
    """Add a `number_box` to a form for each parameter, and give them by name."""
    boxes = {name: number_box(parameter) for name, parameter in parameters.items()}
    for name, parameter in parameters.items():
        add_field(form, parameter.label, boxes[name], parameter.help)
    return boxes


class ConditionFields:
    """A simulated condition, as rows of a form."""

    def __init__(self, form: QFormLayout) -> None:
        self.codec = QComboBox()
        self.codec.addItems(CODECS)
        add_field(form, "Codec", self.codec, "The codec that the population is put through.")
        self.numbers = add_numbers(form, CONDITION_PARAMETERS)
        self.show(Condition())

    def condition(self) -> Condition:
        numbers = {name: box.value() for name, box in self.numbers.items()}
        return Condition(CODECS[self.codec.currentIndex()], **numbers)

    def show(self, condition: Condition) -> None:
        self.codec.setCurrentText(condition.codec)
        for name, box in self.numbers.items():
            box.setValue(getattr(condition, name))


class FolderBox(QWidget):
    """A folder that is typed or chosen."""

    chosen = Signal()

    def __init__(self, placeholder: str) -> None:
        super().__init__()
        self.box = QLineEdit(placeholderText=placeholder)
        self.setFocusProxy(self.box)
        self.setLayout(widgets.row((self.box, 1), widgets.button("Choose…", self._choose)))

    @property
    def path(self) -> Path | None:
        return Path(text) if (text := self.box.text().strip()) else None

    def _choose(self) -> None:
        def show(path: Path) -> None:
            self.box.setText(str(path))
            self.chosen.emit()

        ask_folder(self, self.accessibleName(), show)


class _Paragraphs(QPlainTextEdit):
    """A box for a long text. It has at least three lines, and grows into any spare height."""

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True)

    def minimumSizeHint(self) -> QSize:
        margins = 2 * (self.frameWidth() + round(self.document().documentMargin()))
        return QSize(120, 3 * self.fontMetrics().lineSpacing() + margins + 2)

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()


class TextForm(QWidget):
    """A box for each of the examiner's texts in a dataclass, such as a case's details."""

    finished = Signal(dict)
    """The texts that the user has changed, when the focus leaves one."""

    def __init__(self, kind: type[Any], *, narrow: bool = False) -> None:
        """A narrow one has each title above its box."""
        super().__init__()
        self.inputs: dict[str, QLineEdit | QPlainTextEdit] = {}
        self._given: dict[str, str] = {}
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        for text in fields(kind):
            box = _Paragraphs() if text.metadata["long"] else QLineEdit()
            if isinstance(box, QLineEdit):
                box.returnPressed.connect(self.finish)
            box.setAccessibleName(text.metadata["label"])
            box.installEventFilter(self)
            if narrow:
                form.addRow(widgets.label(text.metadata["label"]))
                form.addRow(box)
            else:
                form.addRow(text.metadata["label"], box)
            self.inputs[text.name], self._given[text.name] = box, ""

    def changes(self) -> dict[str, str]:
        """The texts that differ from those last shown or handed over, by field."""
        typed = {name: _text(box) for name, box in self.inputs.items()}
        return {name: text for name, text in typed.items() if text != self._given[name]}

    def show_values(self, values: object, *, read_only: bool = False) -> None:
        """Show stored texts, except over what is being typed."""
        typing = self.changes()
        for name, box in self.inputs.items():
            box.setReadOnly(read_only)
            if name not in typing and _text(box) != (text := getattr(values, name)):
                if isinstance(box, QLineEdit):
                    box.setText(text)
                else:
                    box.setPlainText(text)
                self._given[name] = _text(box)

    def finish(self) -> None:
        """Hand any changes over, by `finished`."""
        if changes := self.changes():
            self._given |= changes
            self.finished.emit(changes)

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self.finish()
        return False


def _text(box: QLineEdit | QPlainTextEdit) -> str:
    return box.text() if isinstance(box, QLineEdit) else box.toPlainText()
