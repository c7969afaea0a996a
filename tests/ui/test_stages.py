"""The stages, what each says of its work, the remembered layout and the command search."""

import shutil

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from forensic_gui.case import edits
from forensic_gui.case.contents import Region
from forensic_gui.ui.shell.main_window import MainWindow
from forensic_gui.ui.shell.stages import STAGES
from tests.ui.user import User


def states(user):
    return dict(zip(STAGES, user.workspace.stages.states, strict=True))


def test_each_stage_says_what_is_done_and_what_it_needs(user, small_case, tmp_path):
    user.drop([shutil.copytree(small_case, tmp_path / "case")])
    assert [state.text for state in states(user).values()] == [
        "Needs 3 exhibit numbers",
        "Nothing marked yet",
        "2 suspects ranked",
        "0 of 3 voices measured",
        "Needs a population",
        "Needs the examiner",
    ]
    for recording in user.controller.contents.recordings:
        user.controller.edit(edits.set_entries(recording.id, {"exhibit": f"E{recording.id}"}))
    user.press("Ctrl+6")
    user.click(user.workspace.report.export)
    user.name_file(tmp_path / "report.pdf")
    done = [stage for stage, state in states(user).items() if state.mark == "done"]
    assert done == ["recordings", "compare", "phonetics", "report"]
    user.choose("listen.remove_hum", wait=False)  # the report names the chain, so it is made anew
    user.controller.settle()
    user.until(lambda: not user.workspace.report.export.isEnabled(), 5)
    user.press("Ctrl+3")
    user.select(user.questioned, 1, 1.5)
    user.press("X")
    assert states(user)["listen"].text == "1 region marked"
    assert states(user)["report"] == ("doubt", "Changed since the export")


def test_the_place_carries_over_but_what_is_out_of_sight_is_never_cut(loaded):
    canvas = loaded.suspect.canvas
    canvas.zoom_to((1, 5))
    loaded.select(loaded.suspect, 2, 3)
    selection = canvas.selection
    for number in (2, 4, 1):
        loaded.press(f"Ctrl+{number}")
        assert (canvas.view_s, canvas.selection) == ((1, 5), selection)
        assert canvas.hasFocus() == (number == 2)
    loaded.press("X")
    assert loaded.controller.contents.all(Region) == []
    assert loaded.window.commands["listen.play_or_stop"].isEnabled()
    loaded.go_to("listen")
    assert (loaded.questioned.isVisible(), loaded.suspect.isVisible()) == (False, True)
    loaded.panels.spectrum.controls.dynamic_range.setFocus()  # a number box swallows no letter
    loaded.press("X")
    assert [(r.start_s, r.end_s) for r in loaded.controller.contents.all(Region)] == [selection]


def test_the_layout_is_remembered_and_loose_files_still_open_in_compare(
    user, qtbot, small_case, voices, tmp_path
):
    user.drop([case := shutil.copytree(small_case, tmp_path / "case")])
    user.window.resize(1250, 700)
    handle = user.panels.rows.handle(1)
    user.drag(handle, QPoint(5, 2), QPoint(5, 12))
    user.press("Ctrl+L")
    user.tab(user.panels.spectrum).controls.dynamic_range.setValue(70)
    user.tab(user.workspace.regions)
    before = user.workspace.arrangement()
    assert list(before.splitters) == ["results"]
    assert user.window.close()

    again = User(qtbot, MainWindow())
    again.window.show()
    again.drop([case])
    assert (again.workspace.regions.isVisible(), again.workspace.display.range_db) == (True, 70)
    assert (again.panels.scales.locked, again.window.width()) == (True, 1250)
    again.choose("file.close")
    again.drop(voices[:2])
    assert again.workspace.stage == "compare"
    assert again.workspace.arrangement().splitters == before.splitters
    again.window.close_unasked()
    again.window.deleteLater()


def test_every_action_is_found_by_its_name_and_only_an_available_one_runs(loaded):
    loaded.press("Ctrl+K")
    search = loaded.dialog
    assert sorted(search.table.keys) == sorted(loaded.window.commands.ids)
    loaded.type(search.box, "EXCLU")
    assert search.table.texts()[1] == ["Exclude", "Edit ▸ Regions", "X"]
    QTest.keyClick(search.box, Qt.Key.Key_Return)
    assert "not available" in search.state.text()
    search.box.clear()
    loaded.type(search.box, "ranking order distance")
    QTest.keyClick(search.box, Qt.Key.Key_Down)
    QTest.keyClick(search.box, Qt.Key.Key_Return)
    loaded.wait()
    assert QApplication.activeModalWidget() is None
    assert loaded.controller.ranking.method == "lpc-cepstral"


def test_the_models_are_offered_until_that_is_answered(user):
    offer = user.window.model_offer
    offer.offer()
    user.wait()
    user.push("Get the models…", offer)
    assert user.dialog.windowTitle() == "Neural models"
    user.push("Close")
    later = MainWindow()
    for window in (user.window, later):
        window.model_offer.offer()
    user.until(lambda: not later.controller.busy and not user.controller.busy)
    assert offer.lines == later.model_offer.lines == []
    later.close_unasked()
    later.deleteLater()


def test_the_demo_fills_every_stage_and_gives_a_ratio_at_one_click(user):
    user.choose("file.open_demo")
    user.push("evidence.demo_population", user.workspace.headline)
    assert user.workspace.headline.title.text().startswith("Synthetic suspect C: likelihood ratio")
    assert user.tab(user.workspace.validation).distributions.graph
    assert len(user.tab(user.workspace.report).view.pages.pictures) > 3
    assert user.window.close()
