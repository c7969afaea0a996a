"""The Regions menu."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QWidget

from forensic_gui.base.errors import Refusal
from forensic_gui.base.files import printable
from forensic_gui.base.times import Span
from forensic_gui.case import edits, overruling
from forensic_gui.case.contents import RegionKind
from forensic_gui.case.edits import Mark, Owner
from forensic_gui.case.labels.files import read_labels
from forensic_gui.case.sharing import share_channel, share_stretch
from forensic_gui.engine.jobs import Lane
from forensic_gui.engine.regions import require_within
from forensic_gui.options.detections import Detection, listing
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.actions import Actions
from forensic_gui.ui.shell.case_dialogs import ask_mark, ask_owner
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.workspace import Workspace
from forensic_gui.ui.waveform.labels_dialog import LabelsDialog
from forensic_gui.ui.widgets import asking


class Regions:
    """The Regions menu's actions, on the waveform that was used last."""

    def __init__(
        self, window: QWidget, controller: CaseController, actions: Actions, workspace: Workspace
    ) -> None:
        self._window, self._controller, self._workspace = window, controller, workspace
        table = workspace.regions.regions

        def drawn() -> object:
            return controller.writable and workspace.drawn

        def selected() -> object:
            return drawn() and workspace.view.canvas.selection

        add = partial(actions.add, "regions")
        add(
            "regions.include",
            "Include",
            partial(self._mark, "include"),
            keys="I",
            picture="playlist-check",
            when=selected,
        )
        add(
            "regions.exclude",
            "Exclude",
            partial(self._mark, "exclude"),
            keys="X",
            picture="content-cut",
            when=selected,
        )
        add(
            "regions.note",
            "Label or note…",
            self._note,
            keys="N",
            picture="note-text-outline",
            when=drawn,
        )
        add(
            "regions.assign",
            "Assign to…",
            self._assign,
            keys="A",
            picture="account-arrow-right-outline",
            when=selected,
        )
        actions.separate("regions")
        widgets.offer(
            workspace.regions.buttons,
            add(
                "regions.edit",
                "Edit region…",
                self._change,
                when=lambda: drawn() and len(table.selected_keys()) == 1,
            ),
            add(
                "regions.delete",
                "Delete region",
                self._delete,
                keys="Del",
                when=lambda: drawn() and self._pointed_at(),
            ),
        )
        actions.separate("regions")
        widgets.offer(
            workspace.regions.detection_buttons,
            add(
                "regions.overrule",
                "Overrule…",
                self._overrule,
                when=lambda: drawn() and self._detections(overruled=False),
            ),
            add(
                "regions.restore",
                "Restore detection",
                self._restore,
                when=lambda: drawn() and self._detections(overruled=True),
            ),
        )
        workspace.regions.detections.selectionModel().selectionChanged.connect(actions.update)
        actions.separate("regions")
        add(
            "regions.import",
            "Import regions…",
            lambda: asking.ask_file(
                window, "Import a TextGrid, Audacity labels or CSV", self._import
            ),
            when=drawn,
        )
        table.selectionModel().selectionChanged.connect(actions.update)
        table.activated.connect(actions["regions.edit"].trigger)
        for view in workspace.views.values():
            view.channel_offered.connect(self._assign_channel)

    def _adder(self, origin: str = "") -> Callable[[list[Mark]], None]:
        """It adds to the recording that is on show now, whatever is when a dialog is answered."""
        picture, view = self._workspace.view.picture, self._workspace.view

        def add(marks: list[Mark]) -> None:
            if picture is not None:
                try:
                    require_within(marks, picture.duration_s)
                except Refusal as cause:
                    self._controller.complain(cause)
                    return
                self._controller.edit(edits.add_regions(picture.recording.id, marks, origin))
                view.canvas.select(None)

        return add

    def _span(self) -> Span:
        canvas = self._workspace.view.canvas
        return canvas.selection or (canvas.position_s, canvas.position_s)

    def _mark(self, kind: RegionKind) -> None:
        self._adder()([Mark(*self._span(), kind)])

    def _ask_mark(self, mark: Mark, given: Callable[[Mark], None]) -> None:
        if (picture := self._workspace.view.picture) is not None:
            ask_mark(self._window, mark, picture.duration_s, given)

    def _note(self) -> None:
        add = self._adder()
        self._ask_mark(Mark(*self._span(), "note"), lambda mark: add([mark]))

    def _change(self) -> None:
        (region,) = self._workspace.regions.regions.selected_keys()
        mark = Mark(region.start_s, region.end_s, region.kind, region.label)
        self._ask_mark(
            mark, lambda changed: self._controller.edit(edits.change_region(region.id, changed))
        )

    def _pointed_at(self) -> list[int]:
        """The regions selected in the list, or else the shortest under the cursor or selection."""
        table, recording = self._workspace.regions.regions, self._controller.shown()
        if table.isVisible() and table.selected_keys():
            return [region.id for region in table.selected_keys()]
        start_s, end_s = self._span()
        regions = self._controller.contents.regions_of(recording.id) if recording else ()
        touched = [r for r in regions if r.start_s <= end_s and start_s <= r.end_s]
        return [r.id for r in sorted(touched, key=lambda r: r.end_s - r.start_s)[:1]]

    def _delete(self) -> None:
        self._controller.edit(edits.remove_regions(self._pointed_at()))

    def _detections(self, *, overruled: bool) -> list[Detection]:
        """Those selected in the list, or else their parts within the waveform's selection."""
        table, selection = (
            self._workspace.regions.detections,
            self._workspace.view.canvas.selection,
        )
        found = self._controller.detections()
        chosen = [own for own in table.selected_keys() if table.isVisible() and own in found]
        # Choosing a row selects its stretch. Any other selection was made since, by hand.
        if selection and not any(np.allclose(own.span_s, selection, atol=0.02) for own in chosen):
            chosen = overruling.within(found, selection)
        return [own for own in chosen if own.overruled == overruled]

    def _overrule(self) -> None:
        if (recording := self._controller.shown()) is None:
            return
        chosen = self._detections(overruled=False)
        if any(own.kind == "second-voice" for own in chosen):  # which is overruled as a whole
            chosen = [own for own in chosen if own.kind != "second-voice"]
            chosen += [own for own in self._controller.detections() if own.kind == "second-voice"]
        text = (
            f"In {recording.name}, the program marked {'; '.join(t for _, t in listing(chosen))}. "
            "Have you listened, and found that wrong? Your answer is logged, and the report "
            "states it."
        )
        overrule = partial(self._controller.edit, overruling.overrule(recording.id, chosen))
        asking.choose(self._window, text, {"Overrule": overrule})

    def _restore(self) -> None:
        if (recording := self._controller.shown()) is not None:
            chosen = self._detections(overruled=True)
            self._controller.edit(overruling.restore(recording.id, chosen))

    def _share(self, title: str, share: Callable[[int, Owner], edits.Edit]) -> None:
        if (recording := self._controller.shown()) is not None:
            ask_owner(
                self._window,
                title,
                self._controller.contents,
                lambda owner: self._controller.edit(share(recording.id, owner)),
            )

    def _assign(self) -> None:
        self._share("Who speaks in the selection?", partial(share_stretch, span_s=self._span()))

    def _assign_channel(self, number: int) -> None:
        self._share(f"Who speaks on channel {number}?", partial(share_channel, channel=number))

    def _import(self, path: Path) -> None:
        add = self._adder(printable(path.name))
        picture = self._workspace.view.picture
        self._controller.runner.submit(
            Lane.FILES,
            lambda _: read_labels(path, picture.duration_s if picture else None),
            lambda tiers: LabelsDialog(self._window, tiers, add),
        )
