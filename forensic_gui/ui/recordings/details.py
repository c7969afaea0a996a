"""One recording in full: its quality, its file and custody, and what the file claims."""

from collections.abc import Sequence
from html import escape

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QPalette, QTextOption
from PySide6.QtWidgets import QFrame, QLabel, QTextEdit, QWidget

from forensic_gui.audio.metadata import CLAIMS, NOT_CHECKED, Metadata
from forensic_gui.base.errors import naming
from forensic_gui.base.progress import Progress
from forensic_gui.base.words import sentence
from forensic_gui.case.contents import Recording
from forensic_gui.case.entries import ENTRY_LABELS
from forensic_gui.engine.jobs import Lane
from forensic_gui.features.quality.fitness import VERDICTS
from forensic_gui.ui import widgets
from forensic_gui.ui.recordings.columns import NOT_MEASURED, VERDICT_MARKS, Exhibit
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.latest_job import LatestJob
from forensic_gui.ui.widgets.theme import icon

Facts = Sequence[tuple[str, str]]
_MARK_SIZE = 16


class Card(QFrame):
    """A title over sentences and named facts, which can be selected and copied."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.title, self._mark = widgets.Line(bold=True), QLabel()
        self.page = QTextEdit(readOnly=True, tabChangesFocus=True)
        self.page.setAccessibleName(name)
        self.page.setFrameShape(QFrame.Shape.NoFrame)
        self.page.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.page.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.page.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse
            | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.page.setMinimumHeight(3 * self.fontMetrics().height())
        self.page.document().setDocumentMargin(0)
        self._shown: tuple[Sequence[str], Facts, str] = ((), (), "")
        layout = widgets.column(widgets.row(self._mark, (self.title, 1)), (self.page, 1))
        layout.setContentsMargins(10, 8, 8, 4)
        self.setLayout(layout)

    def show_facts(
        self,
        title: str,
        sentences: Sequence[str] = (),
        facts: Facts = (),
        footnote: str = "",
        mark: tuple[str, str] | None = None,
    ) -> None:
        """Fill the card. It keeps its place and selection if nothing has changed."""
        self.title.setText(title)
        self._mark.setVisible(mark is not None)
        if mark:
            self._mark.setPixmap(icon(*mark).pixmap(_MARK_SIZE, _MARK_SIZE))
        if (sentences, facts, footnote) != self._shown:
            self._shown = sentences, facts, footnote
            self._write()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "_shown"):
            self._write()

    def _write(self) -> None:
        sentences, facts, footnote = self._shown
        grey = f"color: {self.palette().placeholderText().color().name()}"
        as_typed = "white-space: pre-wrap"
        rows = "".join(
            f"<tr><td style='{grey}; white-space: pre; padding: 1px 12px 1px 0'>{escape(name)}</td>"
            f"<td style='{as_typed}; padding: 1px 0'>{escape(value)}</td></tr>"
            for name, value in facts
        )
        parts = [f"<p style='margin: 0 0 4px; {as_typed}'>{escape(s)}</p>" for s in sentences]
        if rows:
            gap = 8 if sentences else 0
            parts.append(f"<table cellspacing='0' style='margin-top: {gap}px'>{rows}</table>")
        if footnote:
            parts.append(f"<p style='margin: 4px 0 0; {grey}'>{escape(footnote)}</p>")
        self.page.setHtml("".join(parts))


class Details(QWidget):
    """Three cards on the recording in the table's current row."""

    def __init__(self, controller: CaseController) -> None:
        super().__init__()
        self._controller = controller
        self.quality, self.file, self.claims = Card("Quality"), Card("File"), Card(CLAIMS)
        self._claims_job = LatestJob(
            controller, Lane.DETAIL, tell=lambda cause: self.claims.show_facts(CLAIMS, [cause])
        )
        self.setLayout(widgets.row((self.quality, 3), (self.file, 4), (self.claims, 3)))

    def show_exhibit(self, exhibit: Exhibit | None) -> None:
        """Show a recording. Its claims are read off the event loop."""
        if exhibit is None:
            self.quality.show_facts("Quality")
            self.file.show_facts("No recording")
        else:
            self._show_quality(exhibit)
            self.file.show_facts(exhibit.recording.name, facts=self._file_facts(exhibit))
        self._ask_for_claims(exhibit.recording if exhibit else None)

    def _show_quality(self, exhibit: Exhibit) -> None:
        if quality := exhibit.quality:
            title, mark = VERDICTS[quality.verdict], VERDICT_MARKS[quality.verdict]
            self.quality.show_facts(title, quality.reasons, quality.measures(), mark=mark)
        elif exhibit.found:
            cause = (exhibit.found.problem or "").removeprefix(f"{exhibit.recording.name}: ")
            losses = exhibit.format.losses if exhibit.format else ()
            title, mark = "Left out of the comparison", VERDICT_MARKS["unfit"]
            self.quality.show_facts(title, [sentence(cause), *losses], mark=mark)
        else:
            self.quality.show_facts("Quality", footnote=self._controller.halted or NOT_MEASURED)

    def _file_facts(self, exhibit: Exhibit) -> Facts:
        recording, facts = exhibit.recording, []
        if found := exhibit.format:
            facts.append(("Format", str(found)))
            facts += [("Remark", remark) for remark in found.remarks]
        facts.append(("SHA-256", recording.sha256))
        if recording.full_quality:
            facts.append(("At full quality", recording.full_quality))
        for entry in self._controller.snapshot.log:
            if entry.action == "import" and recording.sha256 in entry.summary:
                facts.append(("Imported", f"{entry.time.replace('T', ' ')} by {entry.who}"))
                break
        for field in ("source", "custody"):  # a cell may have no room for them
            if text := getattr(recording.entries, field):
                facts.append((ENTRY_LABELS[field], text))
        return facts

    def _ask_for_claims(self, recording: Recording | None) -> None:
        session = self._controller.session
        if not self._claims_job.changed(recording and (recording.sha256, recording.reading)):
            return
        self.claims.show_facts(CLAIMS)
        if recording is None or session is None:
            return

        def read(_: Progress) -> Metadata:
            with naming(recording.name):
                return session.speech_store.metadata(recording)

        self._claims_job.run(read, self._show_claims)

    def _show_claims(self, metadata: Metadata) -> None:
        rows = metadata.rows()
        footnote = NOT_CHECKED if rows else "It says nothing about itself."
        self.claims.show_facts(CLAIMS, facts=rows, footnote=footnote)
