"""Hearing and correcting what the population is put through to match a recording."""

from functools import partial
from itertools import count

from PySide6.QtWidgets import QComboBox, QFormLayout, QWidget

from forensic_gui.base.condition import CODECS, CONDITION_PARAMETERS, Condition
from forensic_gui.case import edits
from forensic_gui.case.contents import Recording
from forensic_gui.casework.evidence.audition import example, measured_condition
from forensic_gui.casework.listening import Passage, clips_of
from forensic_gui.casework.session import Session
from forensic_gui.ui import widgets
from forensic_gui.ui.desk import Desk
from forensic_gui.ui.dialogs.asking import Dialog
from forensic_gui.ui.dialogs.working import Working
from forensic_gui.ui.forms import add_field, number_box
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
        self.codec = QComboBox()
        self.codec.addItems(CODECS)
        self.numbers = {name: number_box(p) for name, p in CONDITION_PARAMETERS.items()}
        form = QFormLayout()
        add_field(form, "Codec", self.codec, "The codec that the population is put through.")
        for name, parameter in CONDITION_PARAMETERS.items():
            add_field(form, parameter.label, self.numbers[name], parameter.help)

        def hear_example() -> None:
            chosen, number = self.condition(), next(examples)
            playback.start(lambda _: example(bench, contents, recording, chosen, number))

        own = partial(clips_of, bench, contents, Passage(recording, part="included"))
        buttons = widgets.row(
            widgets.button("Hear the recording", lambda: playback.start(own)),
            widgets.button("Hear a simulation", hear_example),
            widgets.button("Silence", playback.stop),
            None,
            widgets.button("As measured", lambda: self._show(self._measured)),
        )
        body = widgets.holding(widgets.column(form, buttons))
        self.working = Working(self, desk)
        for part in (body, self.ok):
            part.setEnabled(False)

        def measured(found: Condition) -> None:
            self._measured = found
            self._show(recording.condition or found)
            for part in (body, self.ok):
                part.setEnabled(True)

        def save() -> None:
            chosen = self.condition()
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

    def condition(self) -> Condition:
        numbers = {name: box.value() for name, box in self.numbers.items()}
        return Condition(CODECS[self.codec.currentIndex()], **numbers)

    def _show(self, condition: Condition) -> None:
        self.codec.setCurrentText(condition.codec)
        for name, box in self.numbers.items():
            box.setValue(getattr(condition, name))
