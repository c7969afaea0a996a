"""The population library and the reference population's dialog, in the real window."""

import time
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QScrollArea

from forensic_gui.features.populations import library
from forensic_gui.features.populations.edits import leave_out_control
from forensic_gui.features.populations.scanning import scan
from tests.corpora import stand_ins, write_controls
from tests.ui.test_access import faults
from tests.ui.user import LEFT

SEX, SESSION, LANGUAGE = 2, 3, 4


def select(grid, top, bottom, column):
    for row, keys in ((top, Qt.KeyboardModifier.NoModifier), (bottom, Qt.Modifier.SHIFT)):
        place = grid.visualRect(grid.model().index(row, column)).center()
        QTest.mouseClick(grid.viewport(), LEFT, Qt.KeyboardModifier(keys.value), place)


def press(user, widget, keys):
    QTest.keySequence(widget, keys)
    user.wait()


def column(grid, number, role=Qt.ItemDataRole.DisplayRole):
    model = grid.model()
    return [model.index(row, number).data(role) for row in range(model.rowCount())]


def test_a_corpus_is_named_labelled_and_saved(user, run, tmp_path):
    names = [f"{speaker}/{n}.wav" for speaker in ("M1", "ann", "bo") for n in "12"]
    user.choose("evidence.library")
    dialog = user.dialog
    user.push("Add a corpus…")
    user.name_file(stand_ins(tmp_path / "Lab", names))
    user.wait()
    editor, grid = dialog.editor, dialog.editor.grid
    assert column(grid, SEX) == ["M", "M", "", "", "", ""]
    notes = column(grid, SEX, Qt.ItemDataRole.AccessibleDescriptionRole)
    assert notes[1:3] == ["A guess from its name", ""]
    assert "No sex is given for ann and bo" in editor.problems.item(1).text()
    assert faults(user, dialog) == []
    user.click(
        editor.problems.viewport(), editor.problems.visualItemRect(editor.problems.item(1)).center()
    )
    assert column(grid, 0) == names[2:]
    user.push("Show all files")

    select(grid, 2, 2, SEX)
    QTest.keyClicks(grid, "f")
    press(user, QApplication.focusWidget(), "Return")
    assert column(grid, SEX) == ["M", "M", "F", "F", "", ""]
    assert library.list_entries() == ([], [])
    select(grid, 0, 0, SESSION)
    QApplication.clipboard().setText("Session\tLanguage\r\nMay\tWelsh\r\n\r\nJune\t\r\n")
    press(user, grid, "Ctrl+V")
    assert column(grid, SESSION) == ["May", "2", "June", "2", "1", "2"]
    select(grid, 0, 5, LANGUAGE)
    press(user, grid, "Ctrl+D")
    assert column(grid, LANGUAGE) == ["Welsh"] * 6
    select(grid, 4, 4, SEX)
    press(user, grid, "Ctrl+V")
    assert "does not fit" in dialog.working.problem.lines[0]
    QApplication.clipboard().setText("speaker\tgender\nbo\tmale\nann\tmale\n")
    press(user, grid, "Ctrl+V")
    assert "Men: 3 of 3" in editor.counts.text()
    press(user, grid, "Ctrl+Z")
    assert column(grid, SEX) == ["M", "M", "F", "F", "", ""]

    box = editor.speakers.visualRect(editor.speakers.model().index(2, 0))
    user.click(editor.speakers.viewport(), QPoint(box.left() + 9, box.center().y()))
    assert editor.counts.text().startswith("2 speakers in use, 1 ticked out. Women: 1 of 1")
    user.type(dialog.source, "Studio, 2024")
    user.push("Each speaker's sessions, as shown, are separate occasions")
    user.push("Close")
    user.push("Save them")
    user.until(lambda: QApplication.activeModalWidget() is None)
    shown = run("population", "show", "Lab", "--json").json
    assert (shown["source"], shown["ticked_out"]) == ("Studio, 2024", ["bo"])
    assert [problem["kind"] for problem in shown["problems"]] == ["too_few"]


def test_the_audio_is_checked_and_a_corpus_removed(user, run, tmp_path):
    run("population", "add", "Lab", stand_ins(tmp_path / "c", ["a/1.wav", "a/2.wav"]))
    user.choose("evidence.library")
    dialog = user.dialog
    user.push("Check the audio")
    user.wait()
    assert [p.names for p in dialog.editor.census.problems if p.kind == "unusable"] == [
        ("a/1.wav", "a/2.wav")
    ]
    user.push("Remove…")
    user.push("Remove it")
    assert (library.list_entries(), dialog.ok.isEnabled()) == (([], []), False)


def test_the_grid_keeps_up_with_50_000_files(user, tmp_path):
    small = scan(library.LibraryEntry("Lab", str(stand_ins(tmp_path / "c", ["M1/1.wav"]))))
    (file,) = small.files
    files = [replace(file, table={"speaker": f"M{n // 10}"}) for n in range(50_000)]
    user.choose("evidence.library")
    dialog = user.dialog
    dialog._show(replace(small, files=tuple(files), typed=({},) * len(files)))
    user.wait()
    grid = dialog.editor.grid
    started = time.thread_time()
    grid.selectColumn(SESSION)
    QTest.keySequence(grid, "Ctrl+D")
    grid.scrollToBottom()
    dialog.grab()
    assert time.thread_time() - started < 1.5
    assert dialog.editor.sheet.typed[-1] == {"session": "1"}
    user.wait()
    dialog.done(0)


def test_answers_and_controls_change_without_the_population_being_read_again(
    user, run, case, population, voices, tmp_path
):
    out = min(path.name for path in population.iterdir() if path.is_dir())
    run("population", "add", "Lab", population, "--source", "Synthesised", "--tick-out", out)
    user.drop([case])
    user.choose("evidence.population")
    dialog = user.dialog
    user.type(dialog.form.questioned.box, population)
    user.type(dialog.fit.controls.box, tmp_path / "absent")
    dialog.different.clear()
    dialog.scale.setText("strong")
    user.push("Log and compute")
    assert len(dialog.working.problem.lines) == 5
    dialog.reject()

    user.choose("evidence.population")
    dialog = user.dialog
    dialog.form.choice.setCurrentIndex(dialog.form.choice.findData("Lab"))
    user.wait()
    assert dialog.form.summary.text().startswith("Men: 20 of 20 have two sessions")
    dialog.method.setCurrentIndex(dialog.method.findData("neural"))
    for box in dialog.fit.answers.values():
        QTest.keyClicks(box, "s")
    assert dialog.outlook.text().endswith("nothing says that the sessions are separate occasions.")
    user.push("Each speaker's sessions are separate occasions")
    assert dialog.outlook.text().startswith("At most stated")
    dialog.method.setCurrentIndex(dialog.method.findData("gmm-ubm"))
    dialog.resize(1180, 640)  # the offscreen display is narrower than any real one
    user.wait()
    page = dialog.findChild(QScrollArea)
    assert page.verticalScrollBar().maximum() == page.horizontalScrollBar().maximum() == 0
    user.push("Log and compute")
    first = user.controller.contents.population
    assert (first.source, first.fit.all_same, len(first.speakers)) == ("Synthesised", True, 20)

    run("population", "set", "Lab", "--tick-in", out, "--source", "Changed")
    user.choose("evidence.population")
    assert user.dialog.form.folder.path == population
    user.type(user.dialog.fit.controls.box, controls := write_controls(tmp_path / "c", voices[2]))
    user.push("Log and compute")
    user.controller.edit(leave_out_control("c1", "His brother"))
    user.wait()
    user.choose("evidence.population")
    assert Path(user.dialog.fit.controls.box.text()) == controls
    QTest.keyClicks(user.dialog.fit.answers["accent"], "d")
    user.push("Log and compute")
    now = user.controller.contents.population
    assert replace(now, controls=None) == replace(first, fit=replace(first.fit, accent="different"))
    assert [own.speaker for own in now.controls.left_out] == ["c1"]

    user.choose("evidence.population")
    dialog = user.dialog
    dialog.form.choice.setCurrentText("A folder")
    assert (dialog.form.folder.path, dialog.form.source.text()) == (None, "")
    user.type(dialog.form.folder.box, population)
    assert {box.currentData() for box in dialog.fit.answers.values()} == {"unknown"}
    user.push("Log and compute")
    assert len(user.controller.contents.population.speakers) == 21
    assert user.controller.contents.population.controls == now.controls


def test_a_corpus_that_is_saved_from_a_form_becomes_its_choice(user, tmp_path):
    folder = stand_ins(tmp_path / "Lab", ["F1/a.wav", "F1/b.wav", "F2/a.wav"])
    user.choose("evidence.validate")
    form = user.dialog.form
    user.push("Library…")
    user.push("Add a corpus…")
    user.name_file(folder)
    user.wait()
    user.push("Save")
    user.push("Close")
    user.until(lambda: form.summary.text().startswith("Women: 1 of 2 have two sessions"))
    assert (form.request().entry, form.folder.path) == ("Lab", folder)
