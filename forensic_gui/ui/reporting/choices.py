"""The report's optional sections, and the laboratory's name, logo and paper."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from forensic_gui.base.files import printable
from forensic_gui.options.layout import OPTIONAL_SECTIONS
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.widgets.asking import ask_file

_ALWAYS = "Findings, ranking, limits and settings are always included."


class ReportChoices(QWidget):
    """A control for each choice. The laboratory's are saved as preferences."""

    changed = Signal()

    def __init__(self, controller: CaseController) -> None:
        super().__init__()
        self._controller = controller
        self.sections = {key: QCheckBox(title) for key, title in OPTIONAL_SECTIONS.items()}
        for box in self.sections.values():
            box.setChecked(True)
            box.toggled.connect(lambda: self.changed.emit())
        # Saving loose files as a case keeps the choices. Closing a case does not.
        controller.leaving.connect(self._include_all)
        self.laboratory = QLineEdit(
            controller.preferences.laboratory, placeholderText="The laboratory's name"
        )
        self.laboratory.setAccessibleName("Laboratory")
        self.laboratory.editingFinished.connect(
            lambda: self._prefer(laboratory=self.laboratory.text())
        )
        self.paper = QComboBox()
        self.paper.setAccessibleName("Paper")
        self.paper.addItems(["A4", "Letter"])
        self.paper.setCurrentText(controller.preferences.paper.capitalize())
        self.paper.currentTextChanged.connect(lambda text: self._prefer(paper=text.lower()))
        logo = widgets.row(
            widgets.button(
                "Logo…",
                lambda: ask_file(self, "Choose a logo", lambda p: self._prefer(logo=printable(p))),
            ),
            widgets.button("No logo", lambda: self._prefer(logo="")),
        )
        body = widgets.column(
            *(widgets.label("Sections", bold=True), *self.sections.values()),
            widgets.label(_ALWAYS, quiet=True),
            *(widgets.label("Laboratory", bold=True), self.laboratory, logo, self.paper, None),
            margin=6,
        )
        self.setLayout(widgets.column(widgets.scrolling(body)))

    @property
    def without(self) -> tuple[str, ...]:
        """The sections that are left out."""
        return tuple(key for key, box in self.sections.items() if not box.isChecked())

    def _include_all(self) -> None:
        for box in self.sections.values():
            box.setChecked(True)

    def _prefer(self, **changes: Any) -> None:
        preferences = replace(self._controller.preferences, **changes)
        if preferences != self._controller.preferences:
            self._controller.prefer(preferences)
            self.changed.emit()
