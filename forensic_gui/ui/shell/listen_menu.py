"""The Listen menu, and the listening aids on the toolbar."""

import math
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QComboBox, QSpinBox, QWidget

from forensic_gui.audio.devices import Device, list_devices
from forensic_gui.engine.jobs import Lane
from forensic_gui.engine.listening import Part, Passage, alternation, clips_of
from forensic_gui.options.capturing import GAINS_DB
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.actions import Actions
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.playback import Playback
from forensic_gui.ui.shell.workspace import Workspace
from forensic_gui.ui.waveform.view import RecordingView

_BANDS_HZ = {
    "No filter": None,
    "Above 100 Hz": (100, 20_000),
    "100–5000 Hz": (100, 5000),
    "300–3400 Hz": (300, 3400),
}
_SPEEDS = {"Normal speed": 1.0, "85% speed": 0.85, "70% speed": 0.7, "50% speed": 0.5}


class Listening:
    """The Listen menu's actions. `aids` holds the toolbar's gain, filter and speed."""

    def __init__(
        self, controller: CaseController, actions: Actions, workspace: Workspace, playback: Playback
    ) -> None:
        self._controller, self._workspace, self._playback = controller, workspace, playback
        add = partial(actions.add, "listen", when=lambda: workspace.view.picture)
        add(
            "listen.play_or_stop",
            "Play or stop",
            self._toggle,
            keys="Space",
            picture="play-pause",
            when=lambda: playback.playing or workspace.view.picture,
        )
        add(
            "listen.play_included",
            "Play what is included",
            partial(self._play, "included"),
            keys="Shift+Space",
        )
        add("listen.play_segments", "Play the segments", partial(self._play, "segments"), keys="S")
        add(
            "listen.alternate",
            "Alternate",
            self._alternate,
            keys="T",
            picture="swap-vertical",
            when=lambda: all(v.picture for v in workspace.views.values()),
        )
        actions["listen.alternate"].setToolTip(
            "Play the questioned voice and the suspect in turn, equally loud (T)"
        )
        add(
            "listen.loop",
            "Loop",
            lambda: playback.adjust(loop=actions["listen.loop"].isChecked()),
            keys="L",
            picture="repeat",
            checkable=True,
            when=lambda: True,
        )
        actions.separate("listen")
        self._loudspeakers = actions.submenu("listen", "listen.device", "Play through")
        self._list_loudspeakers([])
        actions.menus["listen"].aboutToShow.connect(self._find_loudspeakers)
        playback.changed.connect(actions.update)
        for view in workspace.views.values():
            view.canvas.recording_changed.connect(playback.stop)

        self.gain = QSpinBox(minimum=GAINS_DB[0], maximum=GAINS_DB[1], singleStep=3, suffix=" dB")
        self.gain.setKeyboardTracking(False)
        self.gain.valueChanged.connect(lambda value: playback.adjust(gain_db=value))
        self.band, self.speed = QComboBox(), QComboBox()
        self.band.addItems(list(_BANDS_HZ))
        self.band.currentTextChanged.connect(lambda text: playback.adjust(band_hz=_BANDS_HZ[text]))
        self.speed.addItems(list(_SPEEDS))
        self.speed.currentTextChanged.connect(lambda text: playback.adjust(speed=_SPEEDS[text]))
        for box, name in ((self.gain, "Gain"), (self.band, "Filter"), (self.speed, "Speed")):
            box.setAccessibleName(f"Listening {name.lower()}")
            box.setToolTip(f"{name} for listening. It never reaches the analysis.")
        self.aids: QWidget = widgets.holding(widgets.row(self.gain, self.band, self.speed))

    def _toggle(self) -> None:
        if self._playback.playing:
            self._playback.stop()
        else:
            self._play("everything")

    def _passage(self, view: RecordingView, part: Part) -> Passage | None:
        """The selection, or everything from the cursor on."""
        if view.picture is None:
            return None
        start_s = view.canvas.position_s if view.canvas.position_s < view.picture.duration_s else 0
        span_s = view.canvas.selection or (start_s, math.inf)
        return Passage(
            view.picture.recording,
            span_s,
            part,
            view.picture.segmentation.framing.band,
            view.canvas,
        )

    def _play(self, part: Part) -> None:
        session, contents = self._controller.session, self._controller.contents
        if session and (passage := self._passage(self._workspace.view, part)):
            self._playback.start(
                lambda progress: clips_of(session.speech_store, contents, passage, progress)
            )

    def _alternate(self) -> None:
        session, contents = self._controller.session, self._controller.contents
        first, second = (self._passage(view, "included") for view in self._workspace.views.values())
        if session and first and second:
            self._playback.start(
                lambda progress: alternation(
                    session.speech_store, contents, (first, second), progress
                )
            )

    def _find_loudspeakers(self) -> None:
        self._controller.runner.submit(
            Lane.DETAIL,
            lambda _: list_devices("output"),
            self._list_loudspeakers,
            key="loudspeakers",
            failed=lambda _: None,
        )

    def _list_loudspeakers(self, devices: list[Device]) -> None:
        self._loudspeakers.clear()
        for name in (None, *(device.name for device in devices)):
            action = self._loudspeakers.addAction(
                (name or "The system's default").replace("&", "&&"), partial(self._prefer, name)
            )
            action.setCheckable(True)
            action.setChecked(name == self._controller.preferences.loudspeaker)

    def _prefer(self, name: str | None) -> None:
        self._controller.prefer(replace(self._controller.preferences, loudspeaker=name))
