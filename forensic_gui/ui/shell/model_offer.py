"""The first run's offer of the neural models."""

from dataclasses import replace

from PySide6.QtGui import QAction

from forensic_gui.engine.jobs import Lane
from forensic_gui.models import installation
from forensic_gui.models.pins import SPEAKER
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.controller import CaseController

_OFFER = (
    "The neural models are the better default. They make several times fewer errors than the "
    "built-in method, and only they can give a likelihood ratio that is more than indicative."
)


class ModelOffer(widgets.Banner):
    """A line above the window's contents, until it is answered. It is then never shown again."""

    def __init__(self, controller: CaseController, get_models: QAction) -> None:
        super().__init__(informing=True)
        self._controller = controller
        accept = widgets.button("Get the models…", self._answered)
        accept.clicked.connect(get_models.trigger)
        for answer in (accept, widgets.button("Not now", self._answered)):
            self.box.addWidget(answer)

    def offer(self) -> None:
        """Show it, unless it was answered before or a speaker model is installed."""
        if not self._controller.preferences.models_offered:
            self._controller.runner.submit(
                Lane.EDIT,
                lambda _: installation.current(SPEAKER),
                lambda model: self.show_lines([] if model else [_OFFER]),
                failed=lambda _: None,  # whatever needs the model names the cause
            )

    def _answered(self) -> None:
        self.show_lines([])
        self._controller.prefer(replace(self._controller.preferences, models_offered=True))
