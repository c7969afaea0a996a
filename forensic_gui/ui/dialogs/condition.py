"""Hearing and correcting what the population is put through to match a recording."""

from functools import partial
from itertools import count

from PySide6.QtWidgets import QFormLayout, QWidget

from forensic_gui.base.condition import Condition
from forensic_gui.case import edits
from forensic_gui.case.contents import Recording
from forensic_gui.casework.evidence.audition import example, measured_condition
from forensic_gui.casework.listening import Passage, clips_of
from forensic_gui.casework.session import Session
from forensic_gui.ui import widgets
from forensic_gui.ui.desk import Desk
from forensic_gui.ui.dialogs.asking import Dialog
from forensic_gui.ui.dialogs.working import Working
from forensic_gui.ui.forms import ConditionFields
from forensic_gui.ui.playback import Playback


class ConditionDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        desk: Desk,
        session: Session,
        recording: Recording,
        playback: Playback,
    ) -> None:
        super().__init__(parent, "Match the conditions")
        bench, contents, examples = session.bench, desk.contents, count()
        self._measured = Condition()
        self.fields = ConditionFields(form := QFormLayout())

        def hear_example() -> None:
            chosen, number = self.fields.condition(), next(examples)
            playback.start(lambda _: example(bench, contents, recording, chosen, number))

        own = partial(clips_of, bench, contents, Passage(recording, part="included"))
        buttons = widgets.row(
            widgets.button("Hear the recording", lambda: playback.start(own)),
            widgets.button("Hear a simulation", hear_example),
            widgets.button("Silence", playback.stop),
            None,
            widgets.button("As measured", lambda: self.fields.show(self._measured)),
        )
        body = widgets.holding(widgets.column(form, buttons))
        self.working = Working(self, desk)
        for part in (body, self.ok):
            part.setEnabled(False)

        def measured(found: Condition) -> None:
            self._measured = found
            self.fields.show(recording.condition or found)
            for part in (body, self.ok):
                part.setEnabled(True)

        def save() -> None:
            chosen = self.fields.condition()
            desk.edit(
                edits.set_condition(recording.id, None if chosen == self._measured else chosen)
            )

        self.working.run(
            "Measuring", partial(measured_condition, bench, contents, recording), measured
        )
        self.finished.connect(playback.stop)
        about = widgets.label(
            f"The population's recordings are put through this to sound like {recording.name}. "
            "Listen to both, and correct it until they sound alike. Any simulation makes the LR "
            "indicative."
        )
        self.setMinimumWidth(600)
        self.ask(widgets.column(about, body, self.working), save)
