"""The examiner's text and choices beside a live preview of the report.

The typesetter loads on a worker's thread at its first use, which keeps the start quick.
"""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent

from forensic_gui.base.errors import Refusal
from forensic_gui.base.progress import Progress
from forensic_gui.base.words import count, listed
from forensic_gui.case import edits
from forensic_gui.case.contents import Contents, Details
from forensic_gui.engine.jobs import Lane
from forensic_gui.engine.session import Session
from forensic_gui.features.hearing.playing import chains_of
from forensic_gui.options.chain import Chain
from forensic_gui.ui import widgets
from forensic_gui.ui.reporting.choices import ReportChoices
from forensic_gui.ui.reporting.pages import PagesView
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.widgets.asking import ask_target
from forensic_gui.ui.widgets.forms import TextForm
from forensic_gui.ui.widgets.lazy import LazyPanel
from forensic_gui.ui.widgets.theme import icon

if TYPE_CHECKING:
    from forensic_gui.features.comparison.material import Material

_PAGE_WIDTH_IN = 8.5  # Letter, which is a little wider than A4
_PPI_LIMITS = (72, 120)
_PREVIEW = "report preview"
_CANCELLED = "The preview was cancelled. Press F5 to go on."


def blanks(details: Details) -> list[str]:
    """What a report needs of the case's details, and lacks."""
    wanted = {
        "case number": details.number,
        "examiner": details.examiner,
        "question": details.question,
    }
    return [name for name, text in wanted.items() if not text.strip()]


class _Question(NamedTuple):
    """All that a preview is made from."""

    session: Session | None
    contents: Contents
    chains: dict[int, Chain]
    """The report names each listening chain, though no analysis sees one."""


class ReportPanel(LazyPanel):
    """Previews the report while it is on show, and exports what was previewed."""

    def __init__(self, controller: CaseController) -> None:
        super().__init__()
        self._controller = controller
        self._material: Material | None = None
        self._asked: _Question | None = None
        self._gatherings = 0
        self.form, self.choices = TextForm(Details, narrow=True), ReportChoices(controller)
        self.form.finished.connect(lambda texts: controller.edit(edits.set_details(texts)))
        self.choices.changed.connect(self._preview)
        self.view = PagesView("Preview")
        self.state, self.problem = widgets.Line(quiet=True), widgets.Banner()
        self.export = widgets.tool_button("Export as PDF…", icon("file-pdf-box"))
        self.export.setEnabled(False)
        self.buttons = widgets.row(self.export)
        self.tabs = widgets.tabs(
            "The report's text and layout",
            (widgets.scrolling(widgets.column(self.form, margin=6)), "Text"),
            (self.choices, "Sections and layout"),
        )
        preview = widgets.holding(widgets.column(self.problem, (self.view, 1)))
        self.splitter = widgets.splitter(Qt.Orientation.Horizontal, (self.tabs, 1), (preview, 2))
        top = widgets.row(self.buttons, (self.state, 1))
        self.setLayout(widgets.column(top, (self.splitter, 1), margin=6))
        controller.settling.connect(self.form.finish)
        controller.comparison_changed.connect(self._try_again)
        for signal in (controller.contents_changed, controller.session_changed):
            signal.connect(self.invalidate)
        controller.snapshot_changed.connect(self._follow_chains)

    def fill(self) -> None:
        controller = self._controller
        self.form.show_values(controller.contents.details, read_only=not controller.writable)
        if not controller.writable:  # settings that were only tried are not the case's
            controller.try_settings(controller.snapshot.contents.analysis.settings)
        if self._question() != self._asked:
            self._gather()

    def _question(self) -> _Question:
        controller = self._controller
        chains = chains_of(controller.snapshot.contents)
        return _Question(controller.session, controller.contents, chains)

    def _follow_chains(self) -> None:
        if self._asked is not None and self._asked.chains != self._question().chains:
            self.invalidate()

    def hideEvent(self, event: QHideEvent) -> None:
        """Work on a preview that nobody sees stops. A failure is tried again on coming back."""
        super().hideEvent(event)
        if not event.spontaneous() and not self.export.isEnabled():
            self._asked = None
            self._controller.runner.drop(_PREVIEW)

    def _try_again(self) -> None:
        """A preview that failed or was cancelled is made again when the case is compared anew."""
        waiting = self._controller.runner.job(_PREVIEW) or self.export.isEnabled()
        if self._controller.stale and not (waiting or self._controller.halted):
            self._asked = None
            self.invalidate()

    def ask_target(self) -> None:
        """Ask where, and export the report."""
        previewed = self._material
        ask_target(
            self,
            "Export the report",
            f"{self._controller.contents.details.number} report".strip(),
            "PDF (*.pdf)",
            lambda path: self._export(path, previewed),
        )

    def _busy(self, text: str) -> None:
        self.state.setText(text)
        self.problem.show_lines([])
        self.export.setEnabled(False)
        self.view.setEnabled(False)

    def _gather(self) -> None:
        controller = self._controller
        if self._asked is None or self._asked.session is not controller.session:
            self.view.show_pages([], 1)
        self._asked, self._material = self._question(), None
        # The controller may first notice a change, and so start another, as this one ends.
        number = self._gatherings = self._gatherings + 1

        def work(session: Session, progress: Progress) -> Material:
            from forensic_gui.reporting.gathering import gather

            return gather(session, progress)

        def gathered(material: Material) -> None:
            if number == self._gatherings:
                self._material = material
                self._preview()

        def failed(cause: Refusal) -> None:
            if number == self._gatherings:
                self._refuse(cause)

        self._busy("Checking the evidence and comparing…")
        controller.work(
            "Preparing the report",
            work,
            gathered,
            failed=failed,
            key=_PREVIEW,
            cancelled=self._cancelled,
        )

    def _preview(self) -> None:
        material, preferences = self._material, self._controller.preferences
        without, scale = self.choices.without, self.devicePixelRatioF()
        fitting_ppi = (self.view.width() - 50) / _PAGE_WIDTH_IN
        ppi = min(max(fitting_ppi, _PPI_LIMITS[0]), _PPI_LIMITS[1]) * scale
        if material is None:
            return

        def work(progress: Progress) -> list[bytes]:
            from forensic_gui.reporting.build import layout_of, typesetter

            layout = layout_of(preferences, without=without)
            return typesetter(material, layout, progress).pages(ppi)

        def show(pictures: list[bytes]) -> None:
            self.view.show_pages(pictures, scale)
            self.view.setEnabled(True)
            self.export.setEnabled(True)
            if lacking := blanks(material.contents.details):
                self.problem.show_lines([f"The report lacks the {listed(lacking)}."])
            state = count(len(pictures), "page")
            if not material.logged:
                state += ". The case is read-only, so the report is not logged."
            self.state.setText(state)

        self._busy("Typesetting…")
        self._controller.runner.submit(
            Lane.TASK,
            work,
            show,
            key=_PREVIEW,
            title="Typesetting",
            failed=self._refuse,
            cancelled=self._cancelled,
        )

    def _export(self, path: Path, previewed: Material | None) -> None:
        preferences, without = self._controller.preferences, self.choices.without

        def work(session: Session, progress: Progress) -> None:
            from forensic_gui.reporting.build import export_report, layout_of
            from forensic_gui.reporting.gathering import gather

            # The preview may have been open for a long time, so the evidence is checked again.
            material = gather(session, progress)
            if previewed is not None and material.contents != previewed.contents:
                raise Refusal("The case has changed since the preview. Check it, and export again.")
            export_report(session, material, layout_of(preferences, without=without), path)

        def done(_: None) -> None:
            self._controller.informed.emit(f"Wrote {path}")

        self._controller.work("Writing the report", work, done, key=f"export {path}")

    def _cancelled(self) -> None:
        self._refuse(Refusal(_CANCELLED))

    def _refuse(self, cause: Refusal) -> None:
        self.state.setText("")
        self.view.show_pages([], 1)
        self.problem.show_lines(str(cause).splitlines())
