"""Choosing the reference population, the propositions and the method, before any LR is seen."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from forensic_gui.base.errors import Refusal
from forensic_gui.case.population import DIFFERENT, SAME, SEXES, Population
from forensic_gui.features.likelihood.adoption import last_request, located_population
from forensic_gui.features.populations.choosing import PopulationRequest
from forensic_gui.features.populations.edits import set_population
from forensic_gui.methods.registry import BUILT_IN, METHODS, most_accurate
from forensic_gui.options.scale import ENFSI, VerbalScale
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.models_dialog import ModelsDialog
from forensic_gui.ui.shell.working import Working
from forensic_gui.ui.widgets.asking import Dialog
from forensic_gui.ui.widgets.forms import FolderBox, add_field


class CorpusForm(QFormLayout):
    """Which recordings of which corpus."""

    def __init__(self) -> None:
        super().__init__()
        self.folder = FolderBox("A folder for each speaker")
        self.questioned = FolderBox("Optional. Without it, the LRs are only indicative")
        self.sex = QComboBox()
        self.sex.addItem("As the table gives it; pairs are within a sex", "")
        for code, people in SEXES.items():
            self.sex.addItem(f"Only {people} (with no table: I confirm that all are)", code)
        self.language = QLineEdit(placeholderText="Any")
        self.condition = QLineEdit(placeholderText="Any")
        add_field(self, "Population", self.folder, "It needs 20 speakers with two sessions each.")
        real = "Real recordings of the same speakers, made as the questioned one was."
        add_field(self, "In the questioned condition", self.questioned, real)
        add_field(self, "Sex", self.sex, "Pairs of different sex would overstate the evidence.")
        add_field(
            self, "Language", self.language, "Keeps what the corpus's table gives this language."
        )
        add_field(
            self, "Condition", self.condition, "Keeps the known recordings in this condition."
        )

    @property
    def is_blank(self) -> bool:
        texts = self.language.text(), self.condition.text(), self.sex.currentData()
        return not (self.folder.path or self.questioned.path or any(texts))

    def show_request(self, request: PopulationRequest | None) -> None:
        if request is not None and self.is_blank:
            self.folder.box.setText(str(request.folder))
            self.questioned.box.setText(str(request.questioned or ""))
            self.sex.setCurrentIndex(self.sex.findData(request.sex))
            self.language.setText(request.language)
            self.condition.setText(request.condition)

    def request(self) -> PopulationRequest:
        if (folder := self.folder.path) is None:
            raise Refusal("Choose the population's folder.")
        filters = (
            self.sex.currentData(),
            self.language.text().strip(),
            self.condition.text().strip(),
        )
        return PopulationRequest(folder, self.questioned.path, *filters)


def method_box(chosen: str) -> QComboBox:
    """A list of the methods by title, whose current data is the selected one's name."""
    box = QComboBox()
    for name, method in reversed(METHODS.items()):
        box.addItem(method.title, name)
    box.setCurrentIndex(box.findData(chosen))
    return box


class PopulationDialog(Dialog):
    """Asks for the population, propositions, method and verbal scale, and logs them."""

    def __init__(self, parent: QWidget, controller: CaseController) -> None:
        super().__init__(parent, "Reference population")
        self._controller, now = controller, controller.contents.population
        self.form = CorpusForm()
        if now:
            self.form.folder.box.setPlaceholderText(
                "With this and the next four empty, the present recordings stay"
            )
        self.method = method_box(now.method if now else BUILT_IN)
        self.get_model = widgets.button("Get the more accurate neural model…", self._get_model)
        self.same = QLineEdit(now.same if now else SAME)
        self.different = QLineEdit(now.different if now else DIFFERENT)
        self.scale = QLineEdit(str(now.scale if now else ENFSI))
        for box in (self.same, self.different, self.scale):
            box.setCursorPosition(0)
        add_field(self.form, "Same-speaker proposition", self.same)
        add_field(
            self.form,
            "Different-speaker proposition",
            self.different,
            "Say who else could be speaking.",
        )
        add_field(self.form, "Method", self.method, "The one method that gives this case's LRs.")
        self.form.addRow("", self.get_model)
        add_field(self.form, "Verbal scale", self.scale, "Each word holds from its number up.")
        self.working = Working(self, controller)
        self.working.locks += [self.ok]
        self.ok.setText("Log and compute")
        if now:
            self.working.run("Looking", lambda _: last_request(now), self.form.show_request)
        notice = (
            f"The case has the population {now}. The report will mark any change as made after "
            "seeing a result."
            if now
            else "These choices are logged before any likelihood ratio is shown. The report marks "
            "later changes as made after seeing a result."
        )
        self.setMinimumWidth(860)
        self._had_model = now is not None
        controller.contents_changed.connect(self._offer_model)
        self._offer_model()
        self.ask(widgets.column(widgets.label(notice), self.form, self.working), lambda: None)

    def _offer_model(self) -> None:
        has_model = self._controller.contents.analysis.model is not None
        self.get_model.setVisible(not has_model)
        if has_model and not self._had_model:
            self.method.setCurrentIndex(self.method.findData(most_accurate(has_model=True)))
        self._had_model = has_model

    def _get_model(self) -> None:
        ModelsDialog(self, self._controller)

    def accept(self) -> None:
        session = self._controller.session
        now = self._controller.contents.population
        method = self.method.currentData()
        try:
            stated: dict[str, Any] = {"same": self.same.text(), "different": self.different.text()}
            stated["scale"] = VerbalScale.parse(self.scale.text())
            if now and self.form.is_blank:
                self._adopt(replace(now, method=method, **stated))
            elif session is not None:
                request = replace(self.form.request(), **stated)
                work = partial(located_population, session, request, method)
                self.working.run("Reading the population", work, self._adopt)
        except Refusal as cause:
            self.working.refuse(cause)

    def _adopt(self, population: Population) -> None:
        if self._controller.writable:
            self._controller.edit(set_population(population))
        self._controller.recompare()  # its audio may only have been found again
        self.done(self.DialogCode.Accepted)
