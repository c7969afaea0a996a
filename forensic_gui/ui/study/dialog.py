"""Running the variability study."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFormLayout, QListWidget, QSpinBox, QWidget

from forensic_gui.base.errors import Refusal
from forensic_gui.base.files import printable
from forensic_gui.features.study import views
from forensic_gui.features.study.running import LEAST_SPEAKERS, Study, run_study
from forensic_gui.ui import widgets
from forensic_gui.ui.likelihood.population_dialog import method_box
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.corpus_dialog import CorpusDialog
from forensic_gui.ui.widgets.asking import ask_folder
from forensic_gui.ui.widgets.forms import add_field


class StudyDialog(CorpusDialog):
    """Runs the 1998 paper's five experiments on a corpus, and shows a page for each."""

    def __init__(self, parent: QWidget, controller: CaseController) -> None:
        super().__init__(parent, controller, views.TITLE)
        self._paths: list[Path] = []
        self.folders = QListWidget()
        self.folders.setMaximumHeight(7 * self.fontMetrics().height())
        self.method = method_box("gmm")
        self.speakers = QSpinBox(minimum=LEAST_SPEAKERS, maximum=1000, value=25)
        form = QFormLayout()
        add_field(form, "Corpus", self.folders, "Several folders join by speaker and file stem.")
        add = widgets.button(
            "Add a folder…", lambda: ask_folder(self, "Choose a corpus", self._add)
        )
        form.addRow("", widgets.row(add, widgets.button("Clear", self._clear), None))
        add_field(form, "Method", self.method, "The paper's own is the GMM score.")
        add_field(form, "Speakers", self.speakers, "How many are drawn at most. The paper has 25.")
        self.begin(
            "The five experiments of the 1998 paper show how microphones, speaking rate and "
            "recording sessions change a method's errors. A corpus has a folder for each "
            "speaker. It needs 45 to 55 s in one session and, for experiments 3 to 5, two more "
            "sessions.",
            form,
        )

    def _add(self, path: Path) -> None:
        self._paths.append(path)
        self.folders.addItem(printable(path))

    def _clear(self) -> None:
        self._paths = []
        self.folders.clear()

    def start(self) -> None:
        if not self._paths:
            raise Refusal("Add the corpus's folder first.")
        analysis, method = self.controller.contents.analysis, self.method.currentData()
        paths, speakers = list(self._paths), self.speakers.value()
        self.working.run(
            "Studying",
            lambda p: run_study(paths, analysis.ordered_by(method), speakers, p),
            self._show,
        )

    def _show(self, study: Study) -> None:
        for finding in study.findings:
            self.add_page(
                f"{finding.number} {finding.title}",
                " ".join(filter(None, [f"In the paper: {finding.paper}", finding.problem])),
                partial(views.graphs, study, finding) if finding.points else list,
                views.display_table(finding),
            )
        self.add_page(
            "Method",
            "\n\n".join(views.method_text(study)),
            list,
            [["Speakers"], *zip(study.speakers)],
        )
        self.finish(study.notes, partial(views.export_study, study))
