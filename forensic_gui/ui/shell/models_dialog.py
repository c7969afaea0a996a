"""Getting neural models, and making one the case's."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from forensic_gui.base.progress import Progress
from forensic_gui.case import edits
from forensic_gui.models import fetching, installation
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.working import Working
from forensic_gui.ui.widgets.asking import Dialog, ask_file

_WHY = (
    "A neural model makes several times fewer errors than the built-in method. A download is this "
    "program's only use of the network, and sends nothing about any case. Offline, import the file."
)


class ModelsDialog(Dialog):
    """Downloads or imports each neural model, and says which one the case uses."""

    def __init__(self, parent: QWidget, controller: CaseController) -> None:
        super().__init__(parent, "Neural models")
        self._controller = controller
        self._installed: dict[str, str | None] = {}
        self.working = Working(self, controller)
        self.states = {role: widgets.label() for role in installation.PINS}
        self.case_state = widgets.label()
        self.use = widgets.button(
            "Use in this case", lambda: self._adopt(self._installed[installation.SPEAKER])
        )
        self.drop = widgets.button("Stop using it in this case", lambda: self._adopt(None))
        body = widgets.column(widgets.label(_WHY))
        for role, pin in installation.PINS.items():
            buttons = (
                widgets.button(
                    "Download", partial(self._get, role, partial(fetching.download, role))
                ),
                widgets.button("Import a file…", partial(self._import, role)),
            )
            self.working.locks += buttons
            for part in (widgets.label(pin.job, bold=True), self.states[role]):
                body.addWidget(part)
            body.addLayout(widgets.row(*buttons, None))
        body.addLayout(
            widgets.column(self.case_state, widgets.row(self.use, self.drop, None), self.working)
        )
        self.setMinimumWidth(700)
        self.buttons.setStandardButtons(self.buttons.StandardButton.Close)
        controller.contents_changed.connect(self._show)
        self._show()
        self._look()
        self.ask(body, lambda: None)

    def _look(self) -> None:
        def found(installed: dict[str, str | None]) -> None:
            self._installed = installed
            self._show()

        self.working.run(
            "Looking", lambda _: {r: installation.installed(r) for r in installation.PINS}, found
        )

    def _show(self) -> None:
        for role, sha256 in self._installed.items():
            self.states[role].setText(installation.PINS[role].state(sha256))
        used, installed = (
            self._controller.contents.analysis.model,
            self._installed.get(installation.SPEAKER),
        )
        self.case_state.setText(f"This case uses the model {used}." if used else "")
        self.use.setVisible(self._controller.writable and installed not in (None, used))
        self.drop.setVisible(self._controller.writable and used is not None)

    def _import(self, role: str) -> None:
        def chosen(path: Path) -> None:
            self._get(role, partial(installation.install, role, path))

        ask_file(self, "Choose an ONNX model", chosen)

    def _get(self, role: str, work: Callable[[Progress], str]) -> None:
        def got(sha256: str) -> None:
            controller = self._controller
            if (
                role == installation.SPEAKER
                and controller.writable
                and not controller.contents.analysis.model
            ):
                self._adopt(sha256)
            elif controller.halted or (controller.comparison and controller.comparison.missing):
                controller.recompare()
            self._look()

        self.working.run("Getting the model", work, got)

    def _adopt(self, sha256: str | None) -> None:
        self._controller.edit(edits.set_model(sha256))
