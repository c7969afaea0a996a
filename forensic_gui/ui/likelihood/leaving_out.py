"""The examiner's decision to leave a control out, or to use one again."""

from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from forensic_gui.case.contents import Contents
from forensic_gui.features.likelihood.controls import LEAST_CONTROLS
from forensic_gui.features.populations.edits import leave_out_control
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.widgets.asking import Dialog
from forensic_gui.ui.widgets.forms import add_field, narrow_list

_AGAINST_THE_SUSPECT = (
    "Dropping controls who score high works against the suspect: it makes the population seem to "
    "fit better, and raises the likelihood ratio."
)
_WHEN_TO_LEAVE_OUT = (
    "Leave one out only for a reason other than its score, such as knowing that it is the suspect. "
    "The decision is logged, and the report prints your reason. A test of the population needs "
    f"{LEAST_CONTROLS} controls in each condition."
)


def controls_left_out(contents: Contents) -> dict[str, str]:
    """The examiner's reason for each control who is left out, by name."""
    controls = contents.population.controls if contents.population else None
    return {own.speaker: own.reason for own in controls.left_out} if controls else {}


def controls_in_use(contents: Contents) -> list[str]:
    """The controls whom the examiner has not left out."""
    controls = contents.population.controls if contents.population else None
    left_out = controls_left_out(contents)
    return [name for name in controls.speakers if name not in left_out] if controls else []


def ask_to_leave_out(parent: QWidget, controller: CaseController, selected: str | None) -> None:
    """Ask which control to leave out, and why. `selected` is offered first."""
    dialog, form = Dialog(parent, "Leave a control out"), QFormLayout()
    control = _control_list(form, controls_in_use(controller.contents), selected)
    reason = QLineEdit(placeholderText="Required")
    add_field(form, "Reason", reason)

    def allow_if_complete() -> None:
        dialog.ok.setEnabled(control.currentIndex() >= 0 and bool(reason.text().strip()))

    control.currentIndexChanged.connect(allow_if_complete)
    reason.textChanged.connect(allow_if_complete)
    allow_if_complete()
    dialog.ok.setText("Log and leave out")
    dialog.setMinimumWidth(560)
    warning = widgets.label(_AGAINST_THE_SUSPECT, bold=True)
    dialog.ask(
        widgets.column(warning, widgets.label(_WHEN_TO_LEAVE_OUT), form),
        lambda: controller.edit(leave_out_control(control.currentText(), reason.text())),
    )
    (reason if control.currentIndex() >= 0 else control).setFocus()


def ask_to_use_again(parent: QWidget, controller: CaseController, selected: str | None) -> None:
    """Ask which of the controls who are left out to use again. `selected` is offered first."""
    dialog, form = Dialog(parent, "Use a control again"), QFormLayout()
    reasons = controls_left_out(controller.contents)
    control = _control_list(form, list(reasons), selected)
    control.setCurrentIndex(max(control.currentIndex(), 0))
    reason = widgets.label(reasons[control.currentText()])
    control.currentTextChanged.connect(lambda name: reason.setText(reasons[name]))
    form.addRow("Left out because", reason)
    dialog.ok.setText("Log and use again")
    dialog.ask(form, lambda: controller.edit(leave_out_control(control.currentText(), None)))


def _control_list(form: QFormLayout, names: list[str], selected: str | None) -> QComboBox:
    """Add a list of controls to a form. Nobody is chosen in it unless `selected` is there."""
    box = narrow_list()
    box.setPlaceholderText("Choose one")
    box.addItems(names)
    box.setCurrentIndex(names.index(selected) if selected in names else -1)
    add_field(form, "Control", box)
    return box
