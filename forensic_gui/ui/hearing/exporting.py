"""Asking where a listening copy goes."""

import os
from pathlib import Path

from PySide6.QtWidgets import QWidget

from forensic_gui.base.files import printable
from forensic_gui.case.contents import Recording
from forensic_gui.features.hearing.copies import export_copy, recipe_path
from forensic_gui.options.chain import Chain
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.widgets.asking import ask_target, choose


def ask_for_copy(
    parent: QWidget, controller: CaseController, recording: Recording, chain: Chain
) -> None:
    """Neither the copy nor its recipe replaces a file unasked."""

    def write(path: Path) -> None:
        told = f"Wrote {printable(path)}, and its recipe beside it"
        controller.work(
            "Writing the listening copy",
            lambda session, progress: export_copy(
                session, recording, chain, path, progress=progress
            ),
            lambda _: controller.informed.emit(told),
            key=f"listening copy {path}",
        )

    def chosen(path: Path) -> None:
        if os.path.lexists(recipe := recipe_path(path)):
            text = f"{printable(recipe.name)} exists in {printable(recipe.parent)}. Replace it?"
            choose(parent, text, {"Replace": lambda: write(path)}, risky=True)
        else:
            write(path)

    name = f"{Path(recording.name).stem} listening copy"
    ask_target(parent, "Export a listening copy", name, "WAV (*.wav)", chosen)
