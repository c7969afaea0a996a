"""Questions about the case, its people and its regions."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QFormLayout, QLineEdit, QWidget

from forensic_gui.case.contents import Contents, Details, Role
from forensic_gui.case.edits import Mark, Owner
from forensic_gui.engine.regions import REGION_KINDS
from forensic_gui.ui import widgets
from forensic_gui.ui.widgets.asking import Dialog
from forensic_gui.ui.widgets.forms import TextForm, add_field


def ask_details(
    parent: QWidget,
    title: str,
    details: Details,
    given: Callable[[dict[str, str]], object],
    *,
    read_only: bool = False,
) -> None:
    """Show a case's details for editing. `given` gets the texts that changed, by field."""
    form, changes = TextForm(Details), dict[str, str]()
    form.show_values(details, read_only=read_only)
    form.finished.connect(changes.update)
    dialog = Dialog(parent, title)
    dialog.typed = lambda: changes or form.changes()
    dialog.resize(720, 460)
    dialog.ask(widgets.column(form), lambda: given(changes | form.changes()))


def ask_name(parent: QWidget, name: str, given: Callable[[str], object]) -> None:
    """Ask for a new name in place of `name`."""
    box, form = QLineEdit(name), QFormLayout()
    box.selectAll()
    add_field(form, "Name", box)
    Dialog(parent, "Rename").ask(form, lambda: given(box.text()))


def ask_questioned(
    parent: QWidget, paths: list[Path], ordered: Callable[[list[Path]], object]
) -> None:
    """Ask which of some files is the questioned recording. `ordered` gets them with it first."""
    box, form = QComboBox(), QFormLayout()
    box.addItems([path.name for path in paths])
    add_field(form, "Questioned recording", box)
    form.addRow(widgets.label("Each of the others becomes a suspect.", quiet=True))
    Dialog(parent, "Open recordings").ask(
        form, lambda: ordered([paths.pop(box.currentIndex()), *paths])
    )


def ask_owner(
    parent: QWidget,
    title: str,
    contents: Contents,
    given: Callable[[Owner], object],
    holder: Owner | None = None,
    replacing: str = "",
) -> None:
    """Ask for someone in the case, or someone new. `holder` has the recording, and comes first.

    With `replacing`, which says what the holder would lose, a new voice comes first.
    """
    dialog, who, name = Dialog(parent, title), QComboBox(), QLineEdit()
    roles: tuple[Role, Role] = ("suspect", "questioned")
    owners = [Owner(role) for role in roles]
    who.addItems(["A new suspect", "A new questioned voice"])
    for role in roles:
        for speaker in contents.speakers(role):
            owners.append(Owner(role, speaker.name))
            who.addItem(f"{role.capitalize()}: {speaker.name}")
    who.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    pooling = widgets.label(
        "This pools questioned recordings: it states that one person speaks in them all. "
        "The decision is logged."
    )

    loss = widgets.Banner()

    def update() -> None:
        owner = owners[who.currentIndex()]
        name.setEnabled(not owner.name)
        loss.show_lines([replacing] if replacing and owner == holder else [])
        pooling.setVisible(owner.role == "questioned" and bool(owner.name) and owner != holder)

    def accept() -> None:
        owner = owners[who.currentIndex()]
        given(owner if owner.name else Owner(owner.role, name.text()))

    who.setCurrentIndex(owners.index(Owner("questioned") if replacing else holder or owners[0]))
    who.currentIndexChanged.connect(update)
    form = QFormLayout()
    add_field(form, "Speaker", who)
    add_field(form, "Name", name)
    dialog.ask(widgets.column(form, pooling, loss), accept)
    update()
    name.setFocus()


def ask_mark(
    parent: QWidget, mark: Mark, duration_s: float, given: Callable[[Mark], object]
) -> None:
    """Ask for a region's label, kind and times, starting from those of `mark`."""
    text, kind, form = QLineEdit(mark.label), QComboBox(), QFormLayout()
    kind.addItems(REGION_KINDS)
    kind.setCurrentText(mark.kind)
    add_field(form, "Label", text)
    add_field(form, "Region", kind)
    times = []
    for name, value in (("Start", mark.start_s), ("End", mark.end_s)):
        times.append(
            QDoubleSpinBox(decimals=4, maximum=max(duration_s, value), singleStep=0.01, suffix=" s")
        )
        times[-1].setValue(value)
        add_field(form, name, times[-1])

    def accept() -> None:
        start_s, end_s = sorted(box.value() for box in times)
        given(Mark(start_s, end_s, REGION_KINDS[kind.currentIndex()], text.text()))

    Dialog(parent, "Region").ask(form, accept)
