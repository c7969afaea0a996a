"""Choosing the reference population, the propositions and the method, before any LR is seen."""

from dataclasses import replace

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from forensic_gui.base.errors import Refusal
from forensic_gui.base.progress import Progress, part
from forensic_gui.case.population import Population
from forensic_gui.features.likelihood.adoption import (
    last_request,
    located_population,
    present_request,
)
from forensic_gui.features.likelihood.outlook import outlook
from forensic_gui.features.populations.choosing import PopulationRequest, folder_problems
from forensic_gui.features.populations.edits import set_population
from forensic_gui.methods.registry import BUILT_IN, METHODS, most_accurate
from forensic_gui.options.scale import VerbalScale
from forensic_gui.ui import widgets
from forensic_gui.ui.likelihood.fit_form import FitForm
from forensic_gui.ui.populations.corpus_form import NO_CORPUS, CorpusForm
from forensic_gui.ui.populations.origin import UNANSWERED
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.models_dialog import ModelsDialog
from forensic_gui.ui.shell.working import Working
from forensic_gui.ui.widgets.asking import Dialog
from forensic_gui.ui.widgets.forms import add_field, show_text, side_by_side

_FIRST_CHOICE = (
    "These choices are logged before any likelihood ratio is shown. The report marks later changes "
    "as made after seeing a result."
)
_LATER_CHOICE = "The report will mark any change as made after seeing a result."


def method_box(chosen: str) -> QComboBox:
    """A list of the methods by title, whose current data is the selected one's name."""
    box = QComboBox()
    for name, method in reversed(METHODS.items()):
        box.addItem(method.title, name)
    box.setCurrentIndex(box.findData(chosen))
    return box


class PopulationDialog(Dialog):
    """Asks for the population, its fit, controls, propositions, method and scale, and logs them."""

    def __init__(self, parent: QWidget, controller: CaseController) -> None:
        super().__init__(parent, "Reference population")
        self._controller, present = controller, controller.contents.population
        request = present_request(present) if present else PopulationRequest()
        self.form = CorpusForm(self, controller, present)
        self.form.insertRow(0, widgets.label("The population's recordings", bold=True))
        self.form.show_present(request)
        self.fit = FitForm(present.controls if present else None)
        self.fit.show_answers(request)
        self.method = method_box(present.method if present else BUILT_IN)
        self.get_model = widgets.button("Get the more accurate neural model…", self._get_model)
        self.same, self.different, self.scale = QLineEdit(), QLineEdit(), QLineEdit()
        show_text(self.same, request.same)
        show_text(self.different, request.different)
        show_text(self.scale, str(request.scale))
        self.outlook = widgets.label(bold=True)
        self.working = Working(self, controller, most_problems=8)
        self.working.locks += [self.ok]
        self.ok.setText("Log and compute")
        self._had_model = present is not None
        controller.contents_changed.connect(self._offer_model)
        for changed in (self.form.changed, self.fit.changed, self.method.currentIndexChanged):
            changed.connect(self._show_outlook)
        self._show_outlook()
        self._answered_for: PopulationRequest | None = None
        self.form.changed.connect(self._withdraw_answers)
        if present:
            self._answered_for = request
            self.working.run("Looking", lambda _: last_request(present), self._show_remembered)
        columns = side_by_side(self.form, self.fit)
        notice = widgets.label(_LATER_CHOICE if present else _FIRST_CHOICE)
        page = widgets.scrolling(widgets.column(notice, columns, self._statements(), None))
        self.resize(QSize(1180, 640).boundedTo(self.screen().availableSize() * 0.94))
        self.ask(widgets.column((page, 1), self.outlook, self.working), lambda: None)
        self._offer_model()
        self.form.choice.setFocus()

    def _statements(self) -> QFormLayout:
        form = QFormLayout()
        form.addRow(widgets.label("The likelihood ratio", bold=True))
        add_field(form, "Same-speaker proposition", self.same)
        add_field(form, "Different-speaker proposition", self.different, "Who else could it be?")
        self.method.setAccessibleName("Method")
        self.method.setToolTip(widgets.tooltip("The one method that gives this case's LRs."))
        form.addRow("Method", widgets.row(self.method, self.get_model, None))
        add_field(form, "Verbal scale", self.scale, "Each word holds from its number up.")
        return form

    def _show_remembered(self, request: PopulationRequest) -> None:
        self.form.show_present(request)
        self.fit.show_folders(request)
        if self._answered_for:
            self._answered_for = request

    def _withdraw_answers(self) -> None:
        """What the examiner said of the case's population is not said of another corpus."""
        before, now = self._answered_for, self.form.request()
        if before is None or now.keep_recordings or not self.form.has_corpus:
            return
        if (now.entry, now.folder) != (before.entry, before.folder):
            self._answered_for = None
            same_conditions = self.fit.same_conditions.isChecked()
            self.fit.show_answers(PopulationRequest(same_conditions=same_conditions))

    def _show_outlook(self, *_: object) -> None:
        request, method = self.fit.added_to(self.form.request()), self.method.currentData()
        best = outlook(request, method, self.form.sessions_vouched, self.fit.kept_controls)
        self.outlook.setText(str(best))

    def _offer_model(self) -> None:
        has_model = self._controller.contents.analysis.model is not None
        self.get_model.setVisible(not has_model)
        if has_model and not self._had_model:
            self.method.setCurrentIndex(self.method.findData(most_accurate(has_model=True)))
        self._had_model = has_model

    def _get_model(self) -> None:
        ModelsDialog(self, self._controller)

    def _request_and_problems(self) -> tuple[PopulationRequest, list[str]]:
        """What the form asks for, and all that is wrong with it without a look at the disk."""
        request = self.fit.added_to(self.form.request())
        request = replace(request, same=self.same.text(), different=self.different.text())
        problems = []
        if not self.form.has_corpus:
            problems.append(NO_CORPUS)
        if self.form.has_questioned_set and request.questioned_origin is None:
            problems.append(UNANSWERED)
        if not (request.same.strip() and request.different.strip()):
            problems.append("State both propositions.")
        try:
            request = replace(request, scale=VerbalScale.parse(self.scale.text()))
        except Refusal as cause:
            problems.append(str(cause))
        return request, problems

    def accept(self) -> None:
        if (session := self._controller.session) is None:
            return
        request, problems = self._request_and_problems()
        method = self.method.currentData()

        def work(progress: Progress) -> Population:
            try:
                session.contents.analysis.using(method)
            except Refusal as cause:
                problems.append(str(cause))
            problems.extend(folder_problems(request, part(progress, 0, 0.05)))
            if problems:
                raise Refusal("\n".join(problems))
            return located_population(session, request, method, part(progress, 0.05, 1))

        self.working.run("Reading the population", work, self._adopt)

    def _adopt(self, population: Population) -> None:
        if self._controller.writable:
            self._controller.edit(set_population(population))
        self._controller.recompare()  # its audio may only have been found again
        self.done(self.DialogCode.Accepted)
