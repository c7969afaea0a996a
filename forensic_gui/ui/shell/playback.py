"""The window's one player. Whatever starts to play stops what was playing."""

from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from PySide6.QtCore import QObject, QTimer, Signal

from forensic_gui.audio.player import Clip, play
from forensic_gui.base.errors import Refusal
from forensic_gui.base.progress import Progress
from forensic_gui.engine.jobs import Lane
from forensic_gui.options.capturing import Aids
from forensic_gui.ui.shell.controller import CaseController


class Playhead(Protocol):
    """A clip's tag: a waveform with a moving cursor."""

    def show_playhead(self, time_s: float | None) -> None: ...


class Playback(QObject):
    """Plays clips off the event loop, and moves the playhead of the waveform that is heard."""

    changed = Signal()

    def __init__(self, controller: CaseController) -> None:
        super().__init__()
        self._controller = controller
        self.aids = Aids()
        self._clips: Callable[[Progress], list[Clip]] | None = None
        self._heard: list[tuple[Playhead, float]] = []
        self._marked: Playhead | None = None
        self._timer = QTimer(self, interval=30)
        self._timer.timeout.connect(self._move_cursor)
        controller.session_changed.connect(self.stop)

    @property
    def playing(self) -> bool:
        return self._clips is not None

    def start(self, clips: Callable[[Progress], list[Clip]]) -> None:
        """Play what `clips` gives, in place of anything else. It is called off the event loop."""
        self.stop()
        self._clips, self._heard = clips, []
        aids, device, heard = self.aids, self._controller.preferences.loudspeaker, self._heard

        def sound(found: list[Clip]) -> None:
            def work(progress: Progress) -> None:
                def position(tag: Playhead, time_s: float) -> None:
                    progress(0)
                    heard[:] = [(tag, time_s)]

                play(found, aids, device, position)

            submit(
                Lane.PLAYBACK,
                work,
                lambda _: self.stop(),
                key="play",
                failed=self._fail,
                cancelled=self.stop,
            )

        submit = self._controller.runner.submit
        submit(
            Lane.PLAYBACK,
            clips,
            sound,
            key="play",
            title="Preparing to play",
            failed=self._fail,
            cancelled=self.stop,
        )
        self._timer.start()
        self.changed.emit()

    def stop(self) -> None:
        self._controller.runner.drop("play")
        self._timer.stop()
        self._clips, self._heard = None, []
        self._move_cursor()
        self.changed.emit()

    def adjust(self, **changes: object) -> None:
        """Change the listening aids. What is playing starts again with them."""
        self.aids = replace(self.aids, **changes)  # type: ignore[arg-type]
        if self._clips is not None:
            self.start(self._clips)

    def _fail(self, cause: Refusal) -> None:
        self.stop()
        self._controller.complain(cause)

    def _move_cursor(self) -> None:
        tag, time_s = next(iter(self._heard), (None, None))
        if self._marked is not None and self._marked is not tag:
            self._marked.show_playhead(None)
        self._marked = tag
        if tag is not None:
            tag.show_playhead(time_s)
