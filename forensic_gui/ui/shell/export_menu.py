"""Everything that leaves the case as a file. Each export is logged."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from forensic_gui.base.errors import Refusal
from forensic_gui.base.progress import Progress
from forensic_gui.base.tables import as_text
from forensic_gui.engine import exports, regions, selection
from forensic_gui.engine.session import Session
from forensic_gui.features.comparison.result_tables import export_results, ranking_table
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.actions import Actions
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.workspace import Workspace
from forensic_gui.ui.widgets.asking import LABEL_FILES, TABLE_FILES, ask_target
from forensic_gui.ui.widgets.plots import Canvas


def export_file(
    window: QWidget,
    controller: CaseController,
    what: str,
    name: str,
    kinds: str,
    write: Callable[[Session, Path, Progress], object],
) -> None:
    """Ask where, and write there off the event loop."""

    def chosen(path: Path) -> None:
        controller.work(
            f"Exporting {what}",
            lambda session, progress: write(session, path, progress),
            lambda _: controller.informed.emit(f"Wrote {path}"),
            key=f"export {path}",
        )

    ask_target(window, f"Export {what}", name, kinds, chosen)


class Exporting:
    """The actions that export results, the log, segments, regions, audio and plots."""

    def __init__(
        self, window: QWidget, controller: CaseController, actions: Actions, workspace: Workspace
    ) -> None:
        self._window, self._controller, self._workspace = window, controller, workspace
        self._export = partial(export_file, window, controller)

        def current() -> object:
            return (
                controller.comparison and controller.comparison.has_figures and not controller.stale
            )

        def drawn() -> object:
            return workspace.view.picture

        actions.submenu("file", "file.export", "Export")
        add = partial(actions.add, "file.export")
        widgets.offer(
            workspace.waveforms.result_buttons,
            actions.add(
                "analysis",
                "edit.copy_ranking",
                "Copy the ranking",
                self._copy,
                keys="Ctrl+Shift+C",
                picture="content-copy",
                when=current,
            ),
            add(
                "file.export_results",
                "Export the results…",
                self._results,
                keys="Ctrl+E",
                picture="table-arrow-right",
                when=current,
            ),
        )
        actions["edit.copy_ranking"].setIconText("Copy")
        actions["file.export_results"].setIconText("Export…")
        widgets.offer(
            workspace.log.buttons,
            add(
                "file.export_log",
                "Export the log…",
                self._log,
                picture="table-arrow-right",
                when=lambda: controller.session,
            ),
        )
        add("file.export_segments", "Export segments…", self._segments, when=drawn)
        add("file.export_regions", "Export regions…", self._regions, when=drawn)
        add(
            "file.export_selection",
            "Export the selection as WAV…",
            self._selection,
            when=lambda: drawn() and workspace.view.canvas.selection,
        )
        plots = actions.submenu("file", "file.save_plot", "Save a plot")
        for plot_id, canvas in workspace.plots().items():
            actions.add(
                "file.save_plot",
                f"file.save_plot.{plot_id}",
                f"{canvas.accessibleName()}…",
                partial(self._plot, canvas),
                when=canvas.isVisible,
            )
            workspace.context_menu(canvas).addAction("Save this plot…", partial(self._plot, canvas))
        plots.aboutToShow.connect(actions.update)

    def _copy(self) -> None:
        comparison, ranking = self._controller.comparison, self._controller.ranking
        if comparison and ranking:
            QGuiApplication.clipboard().setText(as_text(ranking_table(comparison, [ranking]), "\t"))
            self._controller.informed.emit("Copied the ranking.")

    def _results(self) -> None:
        if (comparison := self._controller.comparison) is not None:
            self._export(
                "the results",
                "results",
                TABLE_FILES,
                lambda s, path, _: export_results(s, comparison, path),
            )

    def _log(self) -> None:
        self._export(
            "the log", "audit log", TABLE_FILES, lambda s, path, _: exports.export_log(s, path)
        )

    def _segments(self) -> None:
        if (drawn := self._workspace.view.picture) is not None:
            self._export(
                "segments",
                f"{Path(drawn.recording.name).stem} segments",
                LABEL_FILES,
                lambda s, path, _: regions.export_segments(
                    s, drawn.recording, drawn.segmentation, path
                ),
            )

    def _regions(self) -> None:
        if (recording := self._controller.shown()) is not None:
            self._export(
                "regions",
                f"{Path(recording.name).stem} regions",
                LABEL_FILES,
                lambda s, path, _: regions.export_regions(s, recording, path),
            )

    def _selection(self) -> None:
        recording, span_s = self._controller.shown(), self._workspace.view.canvas.selection
        if recording and span_s:
            self._export(
                "the selection",
                f"{Path(recording.name).stem} selection",
                "WAV (*.wav)",
                lambda s, path, progress: selection.export_selection(
                    s, recording, span_s, path, progress
                ),
            )

    def _plot(self, canvas: Canvas) -> None:
        def chosen(path: Path) -> None:
            try:
                data = canvas.picture(path)
            except Refusal as cause:
                self._controller.complain(cause)
                return
            what = f"the plot “{canvas.accessibleName()}”"
            self._controller.work(
                "", lambda s, _: s.export(path, what, lambda target: target.write_bytes(data))
            )

        ask_target(
            self._window,
            "Save the plot",
            canvas.accessibleName(),
            "PNG (*.png);;SVG (*.svg)",
            chosen,
        )
