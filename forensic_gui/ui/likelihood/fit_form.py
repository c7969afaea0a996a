"""What the examiner says of a population's fit to the case, and the controls that test it."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout

from forensic_gui.base.words import count, sentence
from forensic_gui.case.population import ANSWERS, ASPECTS, Controls, FitStatement
from forensic_gui.features.populations.choosing import PopulationRequest
from forensic_gui.ui import widgets
from forensic_gui.ui.widgets.forms import FolderBox, add_field


class FitForm(QFormLayout):
    """The four questions, the statement on sessions, and the controls' folders."""

    changed = Signal()

    def __init__(self, present: Controls | None) -> None:
        """`present` are the case's controls, which can then be kept as they are."""
        super().__init__()
        self._present = present
        self.addRow(widgets.label("The population, against the case's voices", bold=True))
        self.answers = {name: QComboBox() for name in ASPECTS}
        for name, box in self.answers.items():
            for answer in ANSWERS:
                box.addItem(sentence(answer), answer)
            box.setCurrentIndex(box.findData("unknown"))
            box.currentIndexChanged.connect(self.changed)
            add_field(self, sentence(ASPECTS[name]), box)
        self.separate_sessions = QCheckBox("Each speaker's sessions are separate occasions")
        self.separate_sessions.setToolTip(widgets.tooltip("They are not cuts of one recording."))
        self.addRow(self.separate_sessions)
        self.addRow(widgets.label("Controls: five or more other people", bold=True))
        self.keep_controls = QCheckBox()
        if present:
            text = f"Keep the case's {count(len(present.speakers), 'control')}"
            if present.left_out:
                text += f", with {len(present.left_out)} left out"
            self.keep_controls.setText(text)
            self.keep_controls.setToolTip(widgets.tooltip(str(present)))
            self.keep_controls.setChecked(True)
            self.addRow(self.keep_controls)
        self.controls = FolderBox("Optional: a folder for each")
        self.controls_questioned = FolderBox("Optional: a folder for each")
        add_field(self, "Recorded as the suspect", self.controls)
        add_field(self, "As the questioned voice", self.controls_questioned)
        self.same_conditions = QCheckBox("Both voices were recorded in the same conditions")
        self.same_conditions.setToolTip(
            widgets.tooltip("One set of controls then serves for both.")
        )
        self.addRow(self.same_conditions)
        for folder in (self.controls, self.controls_questioned):
            folder.box.textChanged.connect(lambda: self.keep_controls.setChecked(False))
            folder.box.textChanged.connect(self._update)
        for tick in (self.separate_sessions, self.keep_controls, self.same_conditions):
            tick.toggled.connect(self._update)
        self._update()

    @property
    def kept_controls(self) -> Controls | None:
        return self._present if self.keep_controls.isChecked() else None

    def show_answers(self, request: PopulationRequest) -> None:
        for name, box in self.answers.items():
            box.setCurrentIndex(box.findData(getattr(request.fit, name)))
        self.separate_sessions.setChecked(request.separate_sessions)
        self.same_conditions.setChecked(request.same_conditions)

    def show_folders(self, request: PopulationRequest) -> None:
        """Show where the case's controls came from, unless others have been chosen meanwhile."""
        if self.kept_controls:
            self.controls.box.setText(str(request.controls or ""))
            self.controls_questioned.box.setText(str(request.controls_questioned or ""))
            self.keep_controls.setChecked(True)

    def added_to(self, request: PopulationRequest) -> PopulationRequest:
        """The request with this form's answers."""
        return replace(
            request,
            fit=FitStatement(**{name: box.currentData() for name, box in self.answers.items()}),
            separate_sessions=self.separate_sessions.isChecked(),
            controls=self.controls.path,
            controls_questioned=self.controls_questioned.path,
            keep_controls=self.kept_controls is not None,
            same_conditions=self._has_controls and self.same_conditions.isChecked(),
        )

    @property
    def _has_controls(self) -> bool:
        return bool(self.kept_controls or self.controls.path or self.controls_questioned.path)

    def _update(self, *_: object) -> None:
        self.same_conditions.setEnabled(self._has_controls)
        self.changed.emit()
