"""Hearing and correcting what the population is put through to match a recording."""

from functools import partial
from itertools import count

from PySide6.QtWidgets import QFormLayout, QWidget

from forensic_gui.case.contents import Recording
from forensic_gui.engine.listening import Passage, clips_of
from forensic_gui.engine.session import Session
from forensic_gui.features.likelihood.preview import example, measured_condition
from forensic_gui.features.populations.edits import set_condition
from forensic_gui.options.condition import Condition
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.playback import Playback
from forensic_gui.ui.shell.working import Working
from forensic_gui.ui.widgets.asking import Dialog
from forensic_gui.ui.widgets.forms import ConditionFields


class ConditionDialog(Dialog):
    """Shows the condition that is simulated to match a recording, to be heard and corrected."""

    def __init__(
        self,
        parent: QWidget,
        controller: CaseController,
        session: Session,
        recording: Recording,
        playback: Playback,
    ) -> None:
        super().__init__(parent, "Match the conditions")
        speech_store, contents, examples = session.speech_store, controller.contents, count()
        self._measured = Condition()
        self.fields = ConditionFields(form := QFormLayout())

        def hear_example() -> None:
            chosen, number = self.fields.condition(), next(examples)
            playback.start(lambda _: example(speech_store, contents, recording, chosen, number))

        own = partial(clips_of, speech_store, contents, Passage(recording, part="included"))
        buttons = widgets.row(
            widgets.button("Hear the recording", lambda: playback.start(own, plain=True)),
            widgets.button("Hear a simulation", hear_example),
            widgets.button("Silence", playback.stop),
            None,
            widgets.button("As measured", lambda: self.fields.show(self._measured)),
        )
        body = widgets.holding(widgets.column(form, buttons))
        self.working = Working(self, controller)
        for part in (body, self.ok):
            part.setEnabled(False)

        def measured(found: Condition) -> None:
            self._measured = found
            self.fields.show(recording.condition or found)
            for part in (body, self.ok):
                part.setEnabled(True)

        def save() -> None:
            chosen = self.fields.condition()
            controller.edit(
                set_condition(recording.id, None if chosen == self._measured else chosen)
            )

        self.working.run(
            "Measuring", partial(measured_condition, speech_store, contents, recording), measured
        )
        self.finished.connect(playback.stop)
        about = widgets.label(
            f"The population's recordings are put through this to sound like {recording.name}. "
            "Listen to both, and correct it until they sound alike. Any simulation makes the LR "
            "indicative."
        )
        self.setMinimumWidth(600)
        self.ask(widgets.column(about, body, self.working), save)
