"""Validating methods on a population, outside any case."""

from functools import partial

from PySide6.QtWidgets import (
    QCheckBox,
    QDoubleSpinBox,
    QWidget,
)

from forensic_gui.base.errors import Refusal
from forensic_gui.features.likelihood import standalone, wording
from forensic_gui.features.likelihood.graphs import validation_graphs
from forensic_gui.methods.method import LEAST_SPEECH_S
from forensic_gui.methods.registry import BUILT_IN, METHODS, NEURAL
from forensic_gui.models import catalogue, installation
from forensic_gui.models.pins import SPEAKER
from forensic_gui.ui import widgets
from forensic_gui.ui.likelihood.model_choices import ModelChoices
from forensic_gui.ui.populations.corpus_form import NO_CORPUS, CorpusForm
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.corpus_dialog import CorpusDialog
from forensic_gui.ui.widgets.forms import ConditionFields, add_field


class ValidateDialog(CorpusDialog):
    """Validates some methods on a population, and shows a page of results for each."""

    def __init__(self, parent: QWidget, controller: CaseController) -> None:
        super().__init__(parent, controller, "Validate methods")
        self.form = CorpusForm(self, controller)
        self.form.sex.setItemText(0, "Each sex that the corpus has")
        self.methods = {name: QCheckBox(method.title) for name, method in METHODS.items()}
        for name in (BUILT_IN, controller.contents.analysis.method):
            self.methods[name].setChecked(True)
        self.form.addRow("Methods", widgets.row(*self.methods.values(), None))
        self.models = ModelChoices()
        self.models.ticked.connect(lambda: self.methods[NEURAL].setChecked(True))
        add_field(self.form, "Speaker models", self.models, "The neural score is run with each.")
        self.seconds = QDoubleSpinBox(
            decimals=0, minimum=LEAST_SPEECH_S - 1, maximum=600, suffix=" s"
        )
        self.seconds.setSpecialValueText("As recorded")
        self.form.addRow(widgets.label("To simulate on the questioned side", bold=True))
        add_field(
            self.form, "Net speech", self.seconds, "The questioned recordings are cut to this."
        )
        self.simulated = ConditionFields(self.form)
        self.begin(
            f"How good are each method's likelihood ratios on a population? {standalone.METHOD}",
            self.form,
        )
        used = controller.contents.analysis.model
        self.working.run(
            "Looking for models",
            lambda _: (catalogue.speaker_models(), used or installation.installed(SPEAKER)),
            lambda found: self.models.show_installed(*found),
        )

    def start(self) -> None:
        if not self.form.has_corpus:
            raise Refusal(NO_CORPUS)
        if not (names := [name for name, box in self.methods.items() if box.isChecked()]):
            raise Refusal("Choose at least one method.")
        length_s = self.seconds.value() if self.seconds.value() >= LEAST_SPEECH_S else None
        chosen = self.controller.contents.analysis, self.simulated.condition(), length_s
        models = self.models.chosen() if NEURAL in names else []
        if NEURAL in names and self.models.boxes and not models:
            raise Refusal("Choose a speaker model for the neural score.")
        work = partial(standalone.validate, self.form.request(), names, *chosen, models=models)
        self.working.run("Validating", work, self._show)

    def _show(self, found: standalone.Validations) -> None:
        self.add_page(
            "All methods",
            f"Population {found.population}.",
            lambda: [found.det_graph()],
            found.display_table(),
        )
        for system, own in found.by_system():
            facts = [
                ("Measure", "Value"),
                *system.facts(),
                *wording.validation_facts(own.validation),
            ]
            self.add_page(system.title, "", partial(validation_graphs, own), facts)
        self.finish(found.notes, partial(standalone.export_validations, found))
