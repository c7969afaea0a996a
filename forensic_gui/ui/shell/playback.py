"""The window's one player. Whatever starts to play stops what was playing."""

from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from PySide6.QtCore import QObject, QTimer, Signal

from forensic_gui.audio.player import Clip, Treatment, play
from forensic_gui.base.errors import Refusal
from forensic_gui.base.progress import Progress
from forensic_gui.engine.jobs import Lane
from forensic_gui.features.hearing.playing import chains_of, is_processed, treatment
from forensic_gui.options.capturing import Aids
from forensic_gui.options.chain import Chain
from forensic_gui.ui.shell.controller import CaseController

_PROCESSED = "Playing through the listening chain. Press O to hear the original."

_NO_CHAIN = Chain()


class Playhead(Protocol):
    """A clip's tag: a waveform with a moving cursor."""

    def show_playhead(self, time_s: float | None) -> None: ...


class Playback(QObject):
    """Plays clips off the event loop, and moves the playhead of the waveform that is heard.

    A recording is heard through its listening chain. Any change is heard from where playback is.
    """

    changed = Signal()
    """It started or stopped, or a chain or `original` changed."""

    def __init__(self, controller: CaseController) -> None:
        super().__init__()
        self._controller = controller
        self.aids = Aids()
        self.playing = False
        self.original = False
        """Whether the listening chains are switched off, for comparison."""
        self._tried: dict[int, Chain] = {}
        self._chains: dict[int, Chain] = {}
        self._treatment = Treatment()
        self._heard: list[tuple[Playhead, float]] = []
        self._marked: Playhead | None = None
        self._timer = QTimer(self, interval=30)
        self._timer.timeout.connect(self._move_cursor)
        controller.session_changed.connect(self._forget)
        controller.snapshot_changed.connect(self._follow_chains)

    def start(self, clips: Callable[[Progress], list[Clip]], *, plain: bool = False) -> None:
        """Play what `clips` gives, in place of anything else. It is called off the event loop.

        `plain` leaves out the listening chains, where the ear decides a setting of an analysis.
        """
        self.stop()
        self.playing, self._heard = True, []
        device, heard = self._controller.preferences.loudspeaker, self._heard

        def wanted() -> Treatment:
            return Treatment(self.aids) if plain else self._treatment

        def sound(found: list[Clip]) -> None:
            def work(progress: Progress) -> None:
                def position(tag: Playhead, time_s: float) -> None:
                    progress(0)
                    heard[:] = [(tag, time_s)]

                play(found, wanted, device, position)

            if not plain and not self.original and is_processed(found, self._chains):
                self._controller.informed.emit(_PROCESSED)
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
        self.playing, self._heard = False, []
        self._move_cursor()
        self.changed.emit()

    def adjust(self, **changes: object) -> None:
        """Change the listening aids."""
        self.aids = replace(self.aids, **changes)  # type: ignore[arg-type]
        self._treat()

    def hear_original(self, original: bool) -> None:
        """Switch the listening chains off, or on again."""
        self.original = original
        self._treat()
        self.changed.emit()

    def chain(self, recording: int) -> Chain:
        """A recording's chain: the one that is being tried, or else the stored one."""
        return self._chains.get(recording, _NO_CHAIN)

    def try_chain(self, recording: int, chain: Chain | None) -> None:
        """Play a recording through a chain that is not stored, or with None the stored one."""
        if chain is None:
            self._tried.pop(recording, None)
        else:
            self._tried[recording] = chain
        self._follow_chains()

    def _follow_chains(self) -> None:
        chains = chains_of(self._controller.snapshot.contents) | self._tried
        if chains != self._chains:
            self._chains = chains
            self._treat()
            self.changed.emit()

    def _treat(self) -> None:
        self._treatment = treatment(self.aids, {} if self.original else self._chains)

    def _forget(self) -> None:
        self._tried, self.original = {}, False
        self._follow_chains()
        self._treat()
        self.stop()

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
