"""The Speakers menu: separating, correcting and accepting who speaks when."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QSpinBox, QWidget

from forensic_gui.base.progress import Progress
from forensic_gui.base.times import Span
from forensic_gui.case import edits
from forensic_gui.case.contents import Recording, Speaker
from forensic_gui.case.diarization import Diarization, Turn
from forensic_gui.case.edits import Edit, Owner
from forensic_gui.engine.listening import Passage, clips_of
from forensic_gui.engine.session import Session
from forensic_gui.features.diarization import edits as diarization_edits
from forensic_gui.features.diarization import turn_files
from forensic_gui.features.diarization.kind import diarize_and_record, halves
from forensic_gui.features.diarization.separating import DiarizationRequest, installed_networks
from forensic_gui.methods.windows import MOST_SPEAKERS
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.actions import Actions
from forensic_gui.ui.shell.case_dialogs import ask_name, ask_owner
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.export_menu import export_file
from forensic_gui.ui.shell.playback import Playback
from forensic_gui.ui.shell.workspace import Workspace
from forensic_gui.ui.widgets.asking import LABEL_FILES, Dialog, ask_file, choose
from forensic_gui.ui.widgets.forms import add_field


class Speakers:
    """The Speakers menu's actions, on the waveform used last and its selected speaker."""

    def __init__(
        self,
        window: QWidget,
        controller: CaseController,
        actions: Actions,
        workspace: Workspace,
        playback: Playback,
    ) -> None:
        self._window = window
        self._controller = controller
        self._workspace = workspace
        self._playback = playback
        self._actions, panel = actions, workspace.speakers

        def drawn() -> object:
            return controller.writable and workspace.view.picture

        def selected() -> object:
            return controller.writable and workspace.drawn and workspace.view.canvas.selection

        def on_lane(
            action_id: str, text: str, act: Callable[[Diarization, int], None], picture: str = ""
        ) -> QAction:
            def do() -> None:
                if panel.diarization and panel.lane is not None:
                    act(panel.diarization, panel.lane)

            allowed = (lambda: workspace.view.picture) if act == self._hear else drawn
            return add(
                action_id, text, do, picture=picture, when=lambda: allowed() and panel.diarization
            )

        add = partial(actions.add, "speakers")
        widgets.offer(
            panel.buttons,
            add(
                "speakers.separate",
                "Separate the speakers…",
                self._ask_number,
                keys="Ctrl+Shift+D",
                picture="account-multiple-outline",
                when=drawn,
            ),
            add(
                "speakers.find_voice",
                "Find this voice",
                self._find,
                keys="Ctrl+F",
                picture="account-search-outline",
                when=selected,
            ),
        )
        confirm = add(
            "speakers.confirm_one_voice",
            "It is one voice…",
            self._confirm,
            when=lambda: drawn() and controller.doubts_voice(),
        )
        actions.separate("speakers")
        widgets.offer(
            panel.lane_buttons,
            on_lane("speakers.hear", "Hear this speaker", self._hear, "play"),
            on_lane("speakers.rename", "Rename…", self._rename),
            on_lane("speakers.merge", "Merge into…", self._merge),
            on_lane("speakers.split", "Split in two", self._split),
            add(
                "speakers.give_selection",
                "Give the selection to…",
                self._give,
                keys="G",
                when=lambda: selected() and panel.diarization,
            ),
            on_lane("speakers.accept", "Accept as…", self._accept, "check"),
        )
        for action_id, brief in (
            ("speakers.separate", "Separate…"),
            ("speakers.hear", "Hear"),
            ("speakers.give_selection", "Give selection…"),
        ):
            actions[action_id].setIconText(brief)
        actions.separate("speakers")
        add(
            "speakers.import_turns",
            "Import turns (RTTM)…",
            lambda: ask_file(window, "Import turns", self._import),
            when=drawn,
        )
        add("speakers.export_turns", "Export turns…", self._export, when=lambda: panel.diarization)
        on_lane(
            "speakers.discard",
            "Discard the proposal",
            lambda seen, _: controller.edit(diarization_edits.discard(seen.recording)),
        )
        for view in workspace.views.values():
            view.separate.clicked.connect(actions["speakers.separate"].trigger)
            view.confirm.clicked.connect(confirm.trigger)
            view.canvas.lane_view.picked.connect(self._pick)
            view.canvas.lane_view.border_moved.connect(self._move_border)

    def _propose(
        self, title: str, make: Callable[[Session, Recording, Progress], Diarization]
    ) -> None:
        if (recording := self._controller.shown()) is None:
            return
        go = partial(
            self._apply,
            title,
            recording.id,
            lambda s, p: diarization_edits.propose(make(s, recording, p)),
        )
        if (before := self._workspace.speakers.diarization) and before.corrected:
            choose(self._window, "This replaces the speakers that you corrected.", {"Replace": go})
        else:
            go()

    def _apply(self, title: str, recording: int, make: Callable[[Session, Progress], Edit]) -> None:
        """Work out an edit of a recording's speakers, in place of any that is still being made."""

        def done(edit: Edit) -> None:
            self._controller.edit(edit, lambda: self._workspace.reveal(self._workspace.speakers))

        self._controller.work(title, make, done, key=f"speakers of {recording}")

    def _separate(self, number: int | None, sample_s: Span | None, built_in: bool = False) -> None:
        def make(session: Session, recording: Recording, progress: Progress) -> Diarization:
            networks = installed_networks(built_in=built_in)
            request = DiarizationRequest(number, sample_s)
            return diarize_and_record(session, recording, networks, request, progress)

        self._propose("Separating the speakers", make)

    def _ask_number(self) -> None:
        box, form = QSpinBox(maximum=MOST_SPEAKERS), QFormLayout()
        box.setSpecialValueText("Estimate it")
        add_field(
            form, "Number of speakers", box, "Give it if you know it, which is more accurate."
        )
        built_in = QCheckBox("Use the built-in method, even if neural models are installed")
        models = widgets.action_button(self._actions["evidence.models"])
        Dialog(self._window, "Separate the speakers").ask(
            widgets.column(form, built_in, widgets.row(models, None)),
            lambda: self._separate(box.value() or None, None, built_in.isChecked()),
        )

    def _confirm(self) -> None:
        if (recording := self._controller.shown()) is not None:
            text = (
                f"Have you listened to all that is included of {recording.name}, and heard only "
                "one person? Your answer is logged, and the report states it."
            )
            confirm = partial(self._controller.edit, edits.confirm_one_voice(recording.id))
            choose(self._window, text, {"Only one person speaks": confirm})

    def _find(self) -> None:
        self._separate(None, self._workspace.view.canvas.selection)

    def _import(self, path: Path) -> None:
        self._propose(
            "Importing turns",
            lambda s, recording, _: turn_files.read_turns(s.speech_store, recording, path),
        )

    def _export(self) -> None:
        if seen := self._workspace.speakers.diarization:
            kinds = f"RTTM (*.rttm);;{LABEL_FILES}"
            export_file(
                self._window,
                self._controller,
                "the turns",
                "turns",
                kinds,
                lambda s, path, _: turn_files.export_turns(s, seen, path),
            )

    def _pick(self, turn: Turn) -> None:
        self._workspace.view.canvas.select(turn[:2])
        self._workspace.speakers.table.select(turn.lane)

    def _move_border(self, span_s: Span, lane: int | None) -> None:
        if self._controller.writable and (seen := self._workspace.speakers.diarization):
            self._controller.edit(diarization_edits.give(seen, span_s, lane))

    def _hear(self, seen: Diarization, lane: int) -> None:
        session, contents = self._controller.session, self._controller.contents
        if session is not None:
            recording, canvas = contents.get(Recording, seen.recording), self._workspace.view.canvas
            passage = Passage(recording, tag=canvas, only_s=tuple(seen.sure(lane)))
            self._playback.start(partial(clips_of, session.speech_store, contents, passage))

    def _rename(self, seen: Diarization, lane: int) -> None:
        ask_name(
            self._window,
            seen.names[lane],
            lambda name: self._controller.edit(diarization_edits.rename(seen, lane, name)),
        )

    def _ask_lane(
        self, title: str, lanes: dict[int | None, str], given: Callable[[Any], Edit]
    ) -> None:
        box, form = QComboBox(), QFormLayout()
        box.addItems(list(lanes.values()))
        add_field(form, "Speaker", box)

        if lanes:
            Dialog(self._window, title).ask_for_edit(
                form, self._controller, lambda: given(list(lanes)[box.currentIndex()])
            )

    def _merge(self, seen: Diarization, lane: int) -> None:
        others: dict[int | None, str] = {n: name for n, name in enumerate(seen.names) if n != lane}
        self._ask_lane(
            f"Merge {seen.names[lane]} into", others, partial(diarization_edits.merge, seen, lane)
        )

    def _give(self) -> None:
        seen, span_s = self._workspace.speakers.diarization, self._workspace.view.canvas.selection
        if seen and span_s:
            lanes: dict[int | None, str] = dict(enumerate([*seen.names, "A new speaker"]))
            self._ask_lane(
                "Give the selection to",
                lanes | {None: "No one: leave it out"},
                partial(diarization_edits.give, seen, span_s),
            )

    def _split(self, seen: Diarization, lane: int) -> None:
        def make(session: Session, progress: Progress) -> Edit:
            return diarization_edits.split(
                seen,
                lane,
                halves(session, seen, lane, progress),
            )

        self._apply("Splitting the speaker", seen.recording, make)

    def _accept(self, seen: Diarization, lane: int) -> None:
        contents = self._controller.contents
        holder = contents.get(Speaker, contents.get(Recording, seen.recording).speaker)
        earlier = [
            f"This replaces “{seen.names[own.lane]}”, who was accepted as this voice."
            for own in diarization_edits.acceptances(contents, seen)
            if own.speaker == holder and own.lane is not None and own.lane != lane
        ]
        ask_owner(
            self._window,
            f"Who is {seen.names[lane]}?",
            contents,
            lambda owner: self._controller.edit(diarization_edits.accept(seen, lane, owner)),
            Owner(holder.role, holder.name),
            "".join(earlier),
        )
