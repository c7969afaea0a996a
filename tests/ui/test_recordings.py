"""The Recordings stage and the demo's population, with a controller and no main window."""

import csv
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QMainWindow

from forensic_gui.case import edits
from forensic_gui.case.contents import Recording
from forensic_gui.engine.demo import open_demo
from forensic_gui.engine.session import Session
from forensic_gui.ui.recordings.menu import add_recordings_actions
from forensic_gui.ui.recordings.stage import RecordingsStage
from forensic_gui.ui.shell.actions import Actions
from forensic_gui.ui.shell.application import prepare
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.demo import add_demo_population, offers_demo_population
from tests.ui.test_access import faults
from tests.ui.user import LEFT, User

NAMES = ["questioned.flac", "same.flac", "other_man.flac", "other_woman.flac"]


class Examiner(User):
    """At a window that holds only the stage."""

    def __init__(self, qtbot):
        prepare()
        self.qtbot, self.window, self.controller = qtbot, QMainWindow(), CaseController()
        self.stage = RecordingsStage(self.controller)
        self.table, self.complaints = self.stage.table, []
        self.controller.complained.connect(self.complaints.append)
        self.window.setCentralWidget(self.stage)
        actions = self.window.commands = Actions(self.window)
        if "file.export" not in actions.menus:
            actions.submenu("file", "file.export", "Export")
        add_recordings_actions(self.window, self.controller, actions, self.stage)
        self.controller.contents_changed.connect(actions.update)
        self.window.resize(1100, 600)
        with qtbot.waitActive(self.window):
            self.window.show()
            self.window.activateWindow()

    def open(self, session):
        self.controller.install(session)
        self.wait()
        self.stage.setFocus()

    def column(self, heading):
        model = self.table.cells
        place = model.headers.index(heading)
        return [model.index(row, place).data() for row in range(model.rowCount())]

    def select(self, heading, top, bottom=None):
        model = self.table.cells
        for row, keys in ((top, Qt.NoModifier), (bottom, Qt.ShiftModifier)):
            if row is not None:
                self.table.scrollTo(index := model.index(row, model.headers.index(heading)))
                place = self.table.visualRect(index).center()
                QTest.mouseClick(self.table.viewport(), LEFT, keys, place)

    def write(self, text):
        for character in text:  # the first opens the cell, and moves the focus
            QTest.keyClicks(QApplication.focusWidget(), character)

    def paste(self, text):
        QApplication.clipboard().setText(text)
        self.press("Ctrl+V")

    def stored(self, entry):
        return [getattr(r.entries, entry) for r in self.controller.session.contents.recordings]

    def logged(self, action):
        log = self.controller.session.store.snapshot.log
        return [entry.summary for entry in log if entry.action == action]


@pytest.fixture
def examiner(qtbot):
    made = Examiner(qtbot)
    yield made
    made.controller.shut()
    made.window.close()
    made.window.deleteLater()


@pytest.fixture
def at_case(examiner, case):
    examiner.open(Session.open(case))
    return examiner


def test_typing_filling_and_pasting_are_each_one_edit_of_many_rows(at_case):
    user, stolen = at_case, []
    for keys in ("N", "Ctrl+D", "Del"):  # the main window has these
        user.window.addAction(QAction("", user.window, shortcut=keys, triggered=stolen.append))
    user.select("Language", 0, 2)
    user.write("norse")
    user.press("Return")
    assert user.stored("language") == ["norse", "norse", "norse", ""]
    assert user.logged("edit") == [
        "3 recordings: set language to “norse” for questioned.flac, same.flac and other_man.flac"
    ]
    user.press("F2")
    user.press("Return")  # opened and left
    user.select("Exhibit number", 1)
    for text in ("K1", "K2"):
        user.write(text)
        QTest.keyClick(QApplication.focusWidget(), Qt.Key_Return)
        user.qtbot.wait(1)
    user.press("Ctrl+D")  # one cell takes that above it, saved or not
    assert user.stored("exhibit") == ["Q1", "K1", "K2", "K2"]
    user.select("Date recorded", 1)
    user.paste('May\tWelsh\r\nJune\t"=a ""b"""\r\n')
    assert user.stored("date") == ["", "May", "June", ""]
    user.select("Language", 1, 2)
    user.press("Ctrl+C")
    assert QApplication.clipboard().text().splitlines() == ["Welsh", '"\'=a ""b"""']
    user.press("Del")
    assert (user.stored("language"), len(user.logged("edit"))) == (["norse", "", "", ""], 6)
    user.controller.session.store.undo()
    user.controller.refresh()
    assert user.column("Language") == ["norse", "Welsh", '=a "b"', ""]
    assert (stolen, user.complaints) == ([], [])


def test_a_paste_goes_by_names_and_headings_or_is_refused_whole(at_case):
    user = at_case
    user.select("Exhibit number", 3)
    user.paste("File\tLanguage\tLangauge\nother_man.flac\tWelsh\tx\nsame.flac\tManx\ty\n")
    assert user.stored("language") == ["", "Manx", "Welsh", ""]
    assert "“Langauge”" in user.complaints.pop()
    user.select("Exhibit number", 0)
    user.paste("Task\tAccent\nread\tNorthern\n")
    assert (user.stored("task")[0], user.stored("accent")[0]) == ("read", "Northern")
    for heading, row, text, cause in (
        ("Exhibit number", 3, "a\nb\n", "does not fit"),
        ("Net speech", 0, "a\tb\n", "cannot be changed"),
        ("Exhibit number", 0, "Recording\tExhibit\nsame.flac\tK\nabsent\tK\n", "“absent”"),
    ):
        user.select(heading, row)
        user.paste(text)
        assert cause in user.complaints.pop()
    user.press("Ctrl+A")
    user.press("Ctrl+C")
    user.paste(QApplication.clipboard().text().replace("Manx", "Cornish"))
    assert user.stored("language") == ["", "Cornish", "Welsh", ""]
    assert (user.stored("exhibit"), user.complaints) == (["Q1", "", "", ""], [])


def test_what_is_half_typed_survives_other_changes_and_closing(at_case, case):
    user = at_case
    user.select("Custody notes", 1)
    user.write("Sealed")
    QTest.keyClick(QApplication.focusWidget(), Qt.Key_Return, Qt.ShiftModifier)
    user.controller.recompare()
    user.wait()
    user.write("bag")
    assert user.stored("custody")[1] == ""
    first = user.controller.contents.recordings[0].id
    user.controller.session.store.apply(edits.remove_recordings([first]))
    user.controller.refresh()  # the rows move up
    user.wait()
    assert user.stored("custody") == ["Sealed\nbag", "", ""]
    user.select("Source", 2)
    user.write("no")
    user.press("Escape")
    user.select("Source", 0, 1)
    user.write("Pol")
    user.open(None)
    with Session.open(case) as session:
        assert [r.entries.source for r in session.contents.recordings] == ["Pol", "Pol", ""]


def test_rows_follow_the_selection_through_sorting_and_finding(at_case):
    user, controller = at_case, at_case.controller
    controller.show_recording(controller.contents.recordings[2].id)
    assert user.table.currentIndex().row() == 2
    user.press("Down")
    assert controller.shown().name == "other_woman.flac"
    assert controller.shown().sha256 in user.stage.details.file.page.toPlainText()
    assert "20 s is advised" in user.stage.details.quality.page.toPlainText()
    assert "FLAC" in user.stage.details.claims.page.toPlainText()
    user.click(user.table.names.horizontalHeader().viewport())
    assert (user.column("Recording"), user.table.currentIndex().row()) == (sorted(NAMES), 1)
    user.type(user.stage.find_box, "OTHER flac")
    user.select("Language", 0)
    user.press("Ctrl+Space")
    user.write("x")
    user.press("Tab")
    assert user.stored("language") == ["", "", "x", "x"]
    assert user.stage.summary.text().startswith("2 of 4 recordings")
    controller.session.store.apply(edits.set_entries(controller.shown().id, {"date": "May"}))
    controller.refresh()
    assert user.column("Fitness") == ["Limited"] * 2  # an entry changes no measure
    cut = edits.add_regions(controller.shown().id, [edits.Mark(0, 9, "exclude")])
    controller.session.store.apply(cut)
    controller.refresh()
    assert user.column("Fitness") == ["…", "Limited"]
    user.wait()
    assert user.column("Fitness") == ["Not fit", "Limited"]


def test_a_read_only_case_takes_nothing_and_every_control_is_reachable(examiner, case):
    examiner.open(Session.open(case, writable=False))
    examiner.select("Exhibit number", 0, 3)
    examiner.write("o")
    for keys in ("F2", "Ctrl+D", "Del", "Backspace"):
        examiner.press(keys)
    examiner.paste("x")
    assert (examiner.column("Exhibit number"), examiner.complaints) == (["Q1", "", "", ""], [])
    assert QApplication.focusWidget() is examiner.table
    assert faults(examiner, examiner.window) == []


def test_a_name_is_cut_only_where_there_is_no_room(at_case):
    table, name = at_case.table, "a rather long name " * 6 + ".wav"

    def rename(contents):
        first = contents.get(Recording, contents.recordings[0].id)
        return edits.Change("edit", "", contents.put(replace(first, name=name)))

    at_case.controller.edit(rename)
    at_case.wait()
    needed = table.fontMetrics().horizontalAdvance(name)
    assert table.names.width() == table.columnWidth(0) < needed
    for _ in range(15):
        QTest.keyClick(table, Qt.Key_Right)
    for _ in range(17):
        QTest.keyClick(table, Qt.Key_Left)
        assert table.visualRect(table.currentIndex()).left() >= table.names.width()
    at_case.window.resize(3400, 600)
    at_case.wait()
    assert table.columnWidth(0) > needed
    assert table.horizontalHeader().length() == table.viewport().width()


def test_originals_audio_and_entries_are_exported(at_case, voices, tmp_path):
    user = at_case
    (out := tmp_path / "out").mkdir()
    (out / "same.flac").write_text("Someone's work")
    for answer, content in (("Cancel", b"Someone's work"), ("Replace", voices[1].read_bytes())):
        user.stage.table.go_to(user.controller.contents.recordings[1].id)
        user.choose("file.export_originals")
        user.push("Only that one")
        user.name_file(out)
        user.push(answer)
        assert [path.read_bytes() for path in out.iterdir()] == [content]
    user.choose("file.export_speaker_audio")
    assert faults(user, user.dialog) == []
    user.dialog.findChild(QComboBox).setCurrentIndex(2)
    user.push("OK")
    user.name_file(out)
    assert (out / "other_man included.wav").exists()
    user.choose("file.export_entries")
    user.name_file(table := tmp_path / "entries.csv")
    with table.open() as file:
        assert [row["Recording"] for row in csv.DictReader(file)] == NAMES
    table.write_text(table.read_text().replace("Q1", "Q2"))
    user.choose("file.import_entries")
    user.name_file(table)
    assert (user.column("Exhibit number")[0], len(user.logged("export"))) == ("Q2", 4)


def test_the_demo_is_given_a_population_on_request(examiner, population):
    controller = examiner.controller
    assert not offers_demo_population(controller)
    examiner.open(open_demo())
    assert examiner.column("Exhibit number") == ["Q1", "K1", "K2", "K3", "K4", "K5"]
    assert offers_demo_population(controller)
    add_demo_population(controller)
    assert not offers_demo_population(controller)
    examiner.wait()
    first = controller.ranking.rows[0]
    assert (first.name, first.lr.status) == ("Synthetic suspect C", "indicative")
    assert (offers_demo_population(controller), examiner.complaints) == (False, [])
