"""Pitch, formants and spectra of the questioned voice and the selected suspect."""

from forensic_gui.base.progress import Progress
from forensic_gui.case.contents import Speaker
from forensic_gui.casework.comparing.compare import compared_parts
from forensic_gui.casework.jobs import Lane
from forensic_gui.casework.phonetics import graphs, showing
from forensic_gui.casework.phonetics.profiles import Profile, profiles
from forensic_gui.report.graphs import Graph
from forensic_gui.ui import widgets
from forensic_gui.ui.desk import ROLES, Desk
from forensic_gui.ui.inquiry import Inquiry
from forensic_gui.ui.panels.lazy import LazyPanel
from forensic_gui.ui.plots import GraphChart
from forensic_gui.ui.tables import Cell, Table

_CHARTS = (
    "Pitch distribution",
    "Formant distributions",
    "F1 against F2",
    "Long-term spectrum",
    "In the population",
)
_Found = tuple[list[Profile], list[str], list[list[str]], list[Graph]]


class PhoneticsPanel(LazyPanel):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.profiles: list[Profile] = []
        self.table = Table("Phonetic measures")
        self.charts = [GraphChart(name) for name in _CHARTS]
        self.notes = widgets.label()
        self._inquiry = Inquiry(
            desk, Lane.TRACKS, "Measuring pitch and formants", self.notes.setText
        )
        self.buttons = widgets.row((self.notes, 1))
        body = widgets.row((self.table, 5), *((chart, 3) for chart in self.charts))
        notice = widgets.Line(quiet=True)
        notice.setText(f"The questioned voice is orange, and the suspect blue. {showing.NOTICE}")
        self.setLayout(widgets.column((body, 1), self.buttons, notice, margin=6))
        for signal in (desk.contents_changed, desk.comparison_changed, desk.selection_changed):
            signal.connect(self.invalidate)

    def fill(self) -> None:
        desk, session, contents = self._desk, self._desk.session, self._desk.contents
        people = [speaker for role in ROLES if (speaker := desk.speaker(role)) is not None]
        own = [
            (contents.get(Speaker, one), compared_parts(contents, r), contents.corrections(r.id))
            for one in people
            for r in contents.recordings_of(one)
        ]
        if not self._inquiry.changed(own, contents.population):
            return
        self._show(([], [], [[]], []))
        if session is None or not people:
            return

        def work(progress: Progress) -> _Found:
            found, problems = profiles(session.bench, contents, progress, people)
            return found, problems, showing.display_table(found), graphs.graphs(found)

        self.notes.setText("Measuring…")
        self._inquiry.run(work, self._show)

    def _show(self, found: _Found) -> None:
        self.profiles, problems, (header, *rows), graphs = found
        tips = [
            showing.DEFINITIONS,
            *showing.settings(self.profiles),
        ]
        notes = "\n".join([*problems, *showing.notes(self.profiles)])
        body = [
            (name, [Cell(name, tip=tips[0]), *(Cell(text, 0, notes) for text in rest)])
            for name, *rest in rows
        ]
        self.table.show_rows(list(map(Cell, header, [None] * 3, tips)), body, [13, 14, 10])
        self.notes.setText(notes.replace("\n", " "))
        for place, chart in enumerate(self.charts):
            chart.show_graph(graphs[place] if place < len(graphs) else None)
            chart.setVisible(place < len(graphs))
