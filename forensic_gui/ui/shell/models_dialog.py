"""Getting neural models, and making one the case's."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QComboBox, QFormLayout, QLayout, QLineEdit, QWidget

from forensic_gui.base.progress import Progress
from forensic_gui.case import edits
from forensic_gui.models import catalogue, fetching, installation
from forensic_gui.models.kinds import KINDS
from forensic_gui.models.pins import PINS, SPEAKER, NamedModel
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.working import Working
from forensic_gui.ui.widgets.asking import Dialog, ask_file
from forensic_gui.ui.widgets.forms import add_field

_WHY = (
    "A neural model makes several times fewer errors than the built-in method. A download is this "
    "program's only use of the network, and sends nothing about any case. Offline, import the file."
)


class ModelsDialog(Dialog):
    """Downloads, imports or goes back to a neural model, and says which one the case uses."""

    def __init__(self, parent: QWidget, controller: CaseController) -> None:
        super().__init__(parent, "Neural models")
        self._controller = controller
        self._current: dict[str, NamedModel | None] = {}
        self.working = Working(self, controller)
        self.states = {role: widgets.label() for role in PINS}
        self.name = QLineEdit(maxLength=installation.LONGEST_NAME)
        self.source = QLineEdit(maxLength=installation.LONGEST_SOURCE)
        self.kind, self.others = QComboBox(), QComboBox()
        self.go_back = widgets.button("Use for new work", self._go_back)
        self.case_state = widgets.label()
        self.use = widgets.button("Use in this case", lambda: self._adopt(self._current[SPEAKER]))
        self.drop = widgets.button("Stop using it in this case", lambda: self._adopt(None))
        body = widgets.column(widgets.label(_WHY))
        for role, pin in PINS.items():
            buttons = (
                widgets.button(
                    "Download", partial(self._get, role, partial(fetching.download, role))
                ),
                widgets.button("Import a file…", partial(self._import, role)),
            )
            self.working.locks += buttons
            for part in (widgets.label(pin.job, bold=True), self.states[role]):
                body.addWidget(part)
            if role == SPEAKER:
                body.addWidget(self._other_models())
                body.addLayout(self._import_form())
            body.addLayout(widgets.row(*buttons, None))
        body.addLayout(
            widgets.column(self.case_state, widgets.row(self.use, self.drop, None), None)
        )
        self.resize(QSize(780, 540).boundedTo(self.screen().availableSize() * 0.94))
        self.buttons.setStandardButtons(self.buttons.StandardButton.Close)
        controller.contents_changed.connect(self._show)
        self._show()
        self._look()
        self.ask(widgets.column((widgets.scrolling(body), 1), self.working), lambda: None)

    def _other_models(self) -> QWidget:
        title = "Others on this machine"
        self.others.setAccessibleName(title)
        self.others.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.working.locks.append(self.go_back)
        self._others_row = widgets.holding(
            widgets.row(widgets.label(title, wrap=False), (self.others, 1), self.go_back)
        )
        self._others_row.hide()
        return self._others_row

    def _import_form(self) -> QLayout:
        self.name.setPlaceholderText("The file's name")
        self.source.setPlaceholderText("Such as its address and version")
        self.kind.addItem("As the file shows", None)
        for key, kind in KINDS.items():
            self.kind.addItem(kind.title, key)
        form = QFormLayout()
        form.addRow(widgets.label("Before you import a file, describe it for reports:"))
        add_field(form, "Name", self.name, "What reports call the model.")
        add_field(form, "Source", self.source, "Where the file came from.")
        add_field(form, "Kind", self.kind, "What the model takes, if its file does not show that.")
        return form

    def _look(self) -> None:
        def look(_: Progress) -> tuple[dict[str, NamedModel | None], list[NamedModel]]:
            return {role: installation.current(role) for role in PINS}, catalogue.speaker_models()

        def found(models: tuple[dict[str, NamedModel | None], list[NamedModel]]) -> None:
            self._current, speaker_models = models
            self.others.clear()
            for model in speaker_models:
                if model != self._current[SPEAKER]:
                    self.others.addItem(model.title, model.sha256)
            self._others_row.setVisible(self.others.count() > 0)
            self._show()

        self.working.run("Looking", look, found)

    def _show(self) -> None:
        for role, model in self._current.items():
            self.states[role].setText(catalogue.state(role, model))
        used = self._controller.contents.analysis.named_model
        self.case_state.setText(f"This case uses the speaker model {used}." if used else "")
        writable = self._controller.writable
        self.use.setVisible(writable and self._current.get(SPEAKER) not in (None, used))
        self.drop.setVisible(writable and used is not None)

    def _import(self, role: str) -> None:
        def chosen(path: Path) -> None:
            work = partial(installation.install, role, path)
            if role == SPEAKER:
                name, source, kind = self.name.text(), self.source.text(), self.kind.currentData()
                work = partial(work, name=name, source=source, kind=kind)
            self._get(role, work)

        ask_file(self, "Choose an ONNX model", chosen)

    def _go_back(self) -> None:
        sha256: str = self.others.currentData()

        def work(_: Progress) -> str:
            installation.use(sha256)
            return sha256

        self._get(SPEAKER, work)

    def _get(self, role: str, work: Callable[[Progress], str]) -> None:
        def got(model: NamedModel) -> None:
            controller = self._controller
            if role == SPEAKER:  # so that the next file does not take this one's description
                self.name.clear()
                self.source.clear()
                self.kind.setCurrentIndex(0)
            if role == SPEAKER and controller.writable and not controller.contents.analysis.model:
                self._adopt(model)
            elif controller.halted or (controller.comparison and controller.comparison.missing):
                controller.recompare()
            self._look()

        self.working.run(
            "Getting the model", lambda progress: installation.named(work(progress)), got
        )

    def _adopt(self, model: NamedModel | None) -> None:
        self._controller.edit(edits.set_model(model))
