"""Pitch, formants and spectra of the questioned voice and the selected suspect."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout

from forensic_gui.base.progress import Progress
from forensic_gui.case.contents import Speaker
from forensic_gui.engine.jobs import Lane
from forensic_gui.features.comparison.compare import compared_parts
from forensic_gui.features.phonetics import graphs, views
from forensic_gui.features.phonetics.kind import PHONETICS, PhoneticResult
from forensic_gui.features.phonetics.profiles import Profile, profiles
from forensic_gui.report.graphs import Graph
from forensic_gui.ui import widgets
from forensic_gui.ui.shell.controller import ROLES, CaseController
from forensic_gui.ui.shell.latest_job import LatestJob
from forensic_gui.ui.widgets.lazy import LazyPanel
from forensic_gui.ui.widgets.plots import GraphChart
from forensic_gui.ui.widgets.tables import Cell, TableView

CHARTS = {
    "pitch": "Pitch distribution",
    "formants": "Formant distributions",
    "f1_f2": "F1 against F2",
    "long_term_spectrum": "Long-term spectrum",
    "in_population": "In the population",
}
_Found = tuple[list[Profile], list[str], list[list[str]], list[Graph]]


class PhoneticsPanel(LazyPanel):
    """A table and graphs of the phonetic measures of the two voices on show."""

    def __init__(self, controller: CaseController) -> None:
        super().__init__()
        self._controller = controller
        self.profiles: list[Profile] = []
        self.table = TableView("Phonetic measures")
        self.table.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.charts = [GraphChart(name, titled=True) for name in CHARTS.values()]
        self.title = widgets.heading()
        self.title.setMinimumWidth(1)  # a name may be one long word
        self.notes = widgets.label()
        self._job = LatestJob(
            controller, Lane.TRACKS, "Measuring pitch and formants", self.notes.setText
        )
        self.buttons = widgets.row((self.title, 1))
        *usual, in_population = self.charts
        grid = QGridLayout()
        for place, chart in enumerate(usual):
            grid.addWidget(chart, *divmod(place, 2))
        left = widgets.column((self.table, 1), (in_population, 1))
        notice = widgets.label(
            f"The questioned voice is orange, and the suspect blue. {views.NOTICE}", quiet=True
        )
        body = widgets.row((left, 1), (grid, 2))
        self.setLayout(widgets.column(self.buttons, (body, 1), self.notes, notice, margin=10))
        for signal in (
            controller.contents_changed,
            controller.comparison_changed,
            controller.selection_changed,
        ):
            signal.connect(self.invalidate)

    def fill(self) -> None:
        controller, session, contents = (
            self._controller,
            self._controller.session,
            self._controller.contents,
        )
        people = [speaker for role in ROLES if (speaker := controller.speaker(role)) is not None]
        own = [
            (contents.get(Speaker, one), compared_parts(contents, r), contents.corrections(r.id))
            for one in people
            for r in contents.recordings_of(one)
        ]
        if not self._job.changed(own, contents.population):
            return
        self._show(([], [], [[]], []))
        names = [contents.get(Speaker, one).name for one in people]
        self.title.setText(" against ".join(names) or "Add a recording to measure its voice.")
        if session is None or not people:
            return

        def work(progress: Progress) -> _Found:
            found, problems = profiles(session.speech_store, contents, progress, people)
            return found, problems, views.display_table(found), graphs.graphs(found)

        def arrived(found: _Found) -> None:
            self._show(found)
            for profile in self.profiles:
                controller.record(PHONETICS, PhoneticResult.of(contents, profile))

        self.notes.setText("Measuring…")
        self._job.run(work, arrived)

    def _show(self, found: _Found) -> None:
        self.profiles, problems, (header, *rows), graphs = found
        tips = [
            views.DEFINITIONS,
            *views.settings(self.profiles),
        ]
        notes = "\n".join([*problems, *views.notes(self.profiles)])
        body = [
            (name, [Cell(name, tip=tips[0]), *(Cell(text, 0, notes) for text in rest)])
            for name, *rest in rows
        ]
        headers = [Cell(title, tip=tip) for title, tip in zip(header, tips, strict=False)]
        self.table.show_rows(headers, body)
        self.table.fit_columns(14)
        self.notes.setText(notes.replace("\n", " "))
        for place, chart in enumerate(self.charts):
            chart.show_graph(graphs[place] if place < len(graphs) else None)
        self.charts[-1].setVisible(len(graphs) == len(self.charts))
