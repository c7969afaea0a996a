"""Choosing the speaker models that a validation compares."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from forensic_gui.base.files import printable
from forensic_gui.models.pins import NamedModel
from forensic_gui.ui import widgets
from forensic_gui.ui.widgets.asking import ask_file


class ModelChoices(QWidget):
    """A box to tick for each installed speaker model, and for each file that is added."""

    ticked = Signal()
    """The user chose a model."""

    def __init__(self) -> None:
        super().__init__()
        self.boxes: dict[str | Path, QCheckBox] = {}
        """By an installed model's hash, or by a file."""
        self._list = widgets.column()
        add = widgets.button(
            "Add a model file…", lambda: ask_file(self, "Choose an ONNX model", self._add_file)
        )
        add.setToolTip(widgets.tooltip("The file is validated without being installed."))
        self.setLayout(widgets.column(self._list, widgets.row(add, None)))

    def show_installed(self, models: Sequence[NamedModel], in_use: str | None) -> None:
        """Add these models, and tick the one with the hash `in_use`."""
        for model in models:
            box = self._box(model.sha256, model.title, f"Source: {model.label.source}")
            box.setChecked(model.sha256 == in_use)

    def chosen(self) -> list[str | Path]:
        return [key for key, box in self.boxes.items() if box.isChecked()]

    def _add_file(self, path: Path) -> None:
        self._box(path, printable(path.name), printable(path)).setChecked(True)
        self.ticked.emit()

    def _box(self, key: str | Path, text: str, explanation: str) -> QCheckBox:
        def clicked(checked: bool) -> None:
            if checked:
                self.ticked.emit()

        if key not in self.boxes:
            box = self.boxes[key] = QCheckBox(text.replace("&", "&&"))
            box.setToolTip(widgets.tooltip(explanation))
            box.clicked.connect(clicked)
            self._list.addWidget(box)
        return self.boxes[key]
