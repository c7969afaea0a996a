"""The report's preview and choices."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QSize, Qt, QTimer
from PySide6.QtGui import QPalette, QPixmap
from PySide6.QtWidgets import (
    QAbstractItemView,
    QCheckBox,
    QComboBox,
    QLineEdit,
    QListView,
    QProgressBar,
    QWidget,
)

from forensic_gui.base.errors import Refusal
from forensic_gui.base.files import printable
from forensic_gui.base.progress import Progress
from forensic_gui.base.words import count, listed
from forensic_gui.case import edits
from forensic_gui.case.contents import Details
from forensic_gui.engine.jobs import Lane
from forensic_gui.engine.session import Session
from forensic_gui.features.comparison.material import Material
from forensic_gui.options.layout import OPTIONAL_SECTIONS
from forensic_gui.reporting.build import export_report, layout_of, typesetter
from forensic_gui.reporting.gathering import gather
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.case_dialogs import ask_details
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.widgets.asking import Dialog, ask_file, ask_target
from forensic_gui.ui.widgets.tables import Index

_PPI = 88


def _blanks(details: Details) -> list[str]:
    wanted = {
        "case number": details.number,
        "examiner": details.examiner,
        "question": details.question,
    }
    empty = [name for name, text in wanted.items() if not text.strip()]
    if not empty:
        return []
    return [f"The report lacks the {listed(empty)}. Choose Details and opinion."]


class _Pages(QAbstractListModel):
    """Only the pages in view are decoded."""

    def __init__(self, pictures: list[bytes], scale: float) -> None:
        super().__init__()
        self.pictures, self._scale = pictures, scale
        self._page = lru_cache(8)(self._decode)

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else len(self.pictures)

    def data(self, index: Index, role: int = 0) -> Any:
        return self._page(index.row()) if role == Qt.ItemDataRole.DecorationRole else None

    def _decode(self, number: int) -> QPixmap:
        page = QPixmap()
        page.loadFromData(self.pictures[number])
        page.setDevicePixelRatio(self._scale)
        return page


class ReportDialog(Dialog):
    """Previews the report beside the choices for it, and exports it as PDF."""

    def __init__(self, parent: QWidget, controller: CaseController) -> None:
        super().__init__(parent, "Report")
        self._controller = controller
        self._material: Material | None = None
        self._gatherings = 0
        self._exporting = False
        self.sections = {key: QCheckBox(title) for key, title in OPTIONAL_SECTIONS.items()}
        for box in self.sections.values():
            box.setChecked(True)
            box.toggled.connect(self._preview)
        self.laboratory = QLineEdit(
            controller.preferences.laboratory, placeholderText="The laboratory's name"
        )
        self.laboratory.setAccessibleName("Laboratory")
        self.laboratory.editingFinished.connect(
            lambda: self._prefer(laboratory=self.laboratory.text())
        )
        self.paper = QComboBox()
        self.paper.setAccessibleName("Paper")
        self.paper.addItems(["A4", "Letter"])
        self.paper.setCurrentText(controller.preferences.paper.capitalize())
        self.paper.currentTextChanged.connect(lambda text: self._prefer(paper=text.lower()))
        logo = widgets.row(
            widgets.button(
                "Logo…",
                lambda: ask_file(self, "Choose a logo", lambda p: self._prefer(logo=printable(p))),
            ),
            widgets.button("No logo", lambda: self._prefer(logo="")),
        )
        self.pages = _Pages([], 1)
        self.view = QListView(uniformItemSizes=True, spacing=8)
        self.view.setAccessibleName("Preview")
        self.view.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.view.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.view.viewport().setBackgroundRole(QPalette.ColorRole.Mid)
        self.view.verticalScrollBar().setSingleStep(40)
        self.state, self.problem = widgets.label(quiet=True), widgets.Banner()
        self._bar = QProgressBar(maximum=100, textVisible=False)
        self._bar.setAccessibleName("Progress")
        timer = QTimer(self, interval=100)
        timer.timeout.connect(self._show_progress)
        timer.start()
        details = widgets.button("Details and opinion…", self._edit_details)
        details.setEnabled(controller.writable)
        choices = widgets.holding(
            widgets.column(
                *(widgets.label("Sections", bold=True), *self.sections.values()),
                widgets.label(
                    "Findings, ranking, limits and settings are always included.", quiet=True
                ),
                *(widgets.label("Laboratory", bold=True), self.laboratory, logo, self.paper),
                *(widgets.label("Case", bold=True), details, None, self._bar, self.state),
            )
        )
        choices.setFixedWidth(36 * self.fontMetrics().horizontalAdvance("0"))
        self.ok.setText("Export as PDF…")
        self.ok.setAutoDefault(False)
        self.finished.connect(lambda: controller.runner.drop("report"))
        self.resize(QSize(1140, 1000).boundedTo(self.screen().availableSize() * 0.94))
        controller.contents_changed.connect(self._follow_case)
        self._gather()
        self.ask(
            widgets.column(self.problem, (widgets.row(choices, (self.view, 1)), 1)), lambda: None
        )

    def accept(self) -> None:
        previewed = self._material
        ask_target(
            self,
            "Export the report",
            f"{self._controller.contents.details.number} report".strip(),
            "PDF (*.pdf)",
            lambda path: self._export(path, previewed),
        )

    def _show_progress(self) -> None:
        job = self._controller.runner.job("report")
        self._bar.setVisible(job is not None)
        self._bar.setValue(round(100 * job.share) if job else 0)

    def _without(self) -> tuple[str, ...]:
        return tuple(key for key, box in self.sections.items() if not box.isChecked())

    def _busy(self, text: str, *, exporting: bool = False) -> None:
        self._exporting = exporting
        self.state.setText(text)
        self.problem.show_lines([])
        self.ok.setEnabled(False)
        self.view.setEnabled(False)

    def _follow_case(self) -> None:
        """An import or a separation may end behind the dialog, and the preview must show it."""
        if self.isVisible() and not self._exporting:
            self._gather()

    def _gather(self) -> None:
        # The controller may first notice a change, and so start another, as this one ends.
        number = self._gatherings = self._gatherings + 1

        def gathered(material: Material) -> None:
            if number == self._gatherings:
                self._material = material
                self._preview()

        def failed(cause: Refusal) -> None:
            if number == self._gatherings:
                self._refuse(cause)

        self._material = None
        self._busy("Checking the evidence and comparing…")
        self._controller.work("Preparing the report", gather, gathered, failed=failed, key="report")

    def _preview(self) -> None:
        material, preferences, without = (
            self._material,
            self._controller.preferences,
            self._without(),
        )
        scale = self.devicePixelRatioF()
        if material is None:
            return

        def work(progress: Progress) -> list[bytes]:
            return typesetter(material, layout_of(preferences, without=without), progress).pages(
                _PPI * scale
            )

        def show(pictures: list[bytes]) -> None:
            position, pages = self.view.verticalScrollBar().value(), _Pages(pictures, scale)
            self.view.setModel(pages)
            self.pages = pages
            self.view.doItemsLayout()
            self.view.verticalScrollBar().setValue(position)
            self.view.setEnabled(True)
            self.ok.setEnabled(True)
            self.problem.show_lines(_blanks(material.contents.details))
            state = count(len(pictures), "page")
            if not material.logged:
                state += ". The case is read-only, so the report is not logged."
            self.state.setText(state)

        self._busy("Typesetting…")
        self._controller.runner.submit(Lane.TASK, work, show, key="report", failed=self._refuse)

    def _prefer(self, **changes: Any) -> None:
        if (
            changed := replace(self._controller.preferences, **changes)
        ) != self._controller.preferences:
            self._controller.prefer(changed)
            self._preview()

    def _edit_details(self) -> None:
        def given(texts: dict[str, str]) -> None:
            self._controller.edit(edits.set_details(texts))

        ask_details(self, "Case details", self._controller.contents.details, given)

    def _export(self, path: Path, previewed: Material | None) -> None:
        preferences, without = self._controller.preferences, self._without()

        def work(session: Session, progress: Progress) -> None:
            # The preview may have been open for a long time, so the evidence is checked again.
            material = gather(session, progress)
            if previewed is not None and material.contents != previewed.contents:
                raise Refusal("The case has changed since the preview. Check it, and export again.")
            export_report(session, material, layout_of(preferences, without=without), path)

        def done(_: None) -> None:
            self._controller.informed.emit(f"Wrote {path}")
            self.done(self.DialogCode.Accepted)

        def failed(cause: Refusal) -> None:
            self._refuse(cause)
            if self._material and self._material.contents == self._controller.snapshot.contents:
                self.ok.setEnabled(True)
            else:
                self._controller.complain(cause)
                self._gather()

        self._busy("Writing the report…", exporting=True)
        self._controller.work("Writing the report", work, done, failed=failed, key="report")

    def _refuse(self, cause: Refusal) -> None:
        self._exporting = False
        self.state.clear()
        self.problem.show_lines(str(cause).splitlines())
