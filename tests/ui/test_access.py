"""The keyboard, screen readers, small screens and the manual."""

import random
import re
import shutil
from itertools import chain

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QScrollBar,
    QTabBar,
    QToolBar,
    QWidget,
)

from forensic_gui.ui.shell.actions import MENUS
from forensic_gui.ui.shell.manual import Manual
from forensic_gui.ui.widgets.plots import Canvas
from tests.ui import tour
from tests.ui.layout import layout_faults
from tests.ui.user import pixels

CONTROLS = (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
    Canvas,
)


def controls(top):
    """What a user works, without the parts inside a control and the toolbar's copies of menus."""
    return [
        widget
        for widget in top.findChildren(QWidget)
        if isinstance(widget, CONTROLS)
        and widget.isVisible()
        and widget.window() is top
        and not isinstance(widget, QScrollBar | QHeaderView)
        and not isinstance(widget.parent(), (*CONTROLS, QToolBar))
    ]


def faults(user, top):
    top.activateWindow()
    user.until(top.isActiveWindow)
    reached, found = set(), list(layout_faults(top))
    for _ in range(len(controls(top)) + 45):
        QTest.keyClick(QApplication.focusWidget() or top, Qt.Key.Key_Tab)
        reached.add(QApplication.focusWidget())
    for widget in controls(top):
        name = QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)
        if isinstance(widget, QComboBox):  # on Linux, Qt names it by its value and its label
            name = widget.accessibleName()
        where = f"{type(widget).__name__} {name!r} in {top.windowTitle()}"
        found += [f"No name: {where}"] * (not name)
        found += [f"Tab misses {where}"] * (widget.isEnabled() and widget not in reached)
    size = top.minimumSizeHint()
    return found + [f"{top.windowTitle()} needs {size}"] * (
        size.width() > 1366 or size.height() > 700
    )


def test_every_control_has_a_name_is_reached_by_tab_and_is_neither_clipped_nor_covered(
    user, small_case, tmp_path, monkeypatch
):
    monkeypatch.setattr("forensic_gui.ui.capture.setup.SetupForm.find_devices", lambda _: None)
    user.window.resize(1366, 740)  # what a title bar leaves of 768
    found = faults(user, user.window)
    user.drop([shutil.copytree(small_case, tmp_path / "case")])
    seen = []
    for name, top in chain(tour.stages(user), tour.dialogs(user)):
        found += [f"{name}: {fault}" for fault in faults(user, top)]
        seen.append(name)
    assert not found, "\n".join(sorted(set(found)))
    assert {"listen-hearing", "file.new_case", "record.take", "evidence.population"} < set(seen)


def test_the_same_holds_for_the_dialogs_that_files_bring(user, voices, tmp_path):
    (headerless := tmp_path / "dump.raw").write_bytes(random.Random(0).randbytes(40_000))
    (labels := tmp_path / "labels.txt").write_text("1\t2\tcough\n")
    for name, top in tour.dialogs_of_files(user, voices[:2], labels, headerless):
        assert not (found := faults(user, top)), f"{name}: {found}"


def test_overlapping_and_clipped_controls_are_noticed(qtbot):
    qtbot.addWidget(top := QWidget())
    for box, top_edge in ((QPlainTextEdit(top), 0), (QPushButton("A long label", top), 20)):
        box.setGeometry(0, top_edge, 40, 30)
    top.show()
    assert [fault.split("' ")[1].split()[0] for fault in layout_faults(top)] == [
        "is",
        "is",
        "overlaps",
    ]


def test_no_two_actions_share_a_key_and_each_is_in_a_menu(user):
    commands = user.window.commands
    actions = commands.findChildren(type(commands["file.quit"]))
    keys = [key.toString() for action in actions for key in action.shortcuts()]
    keys += ["Alt+" + re.search("&(.)", commands.menus[menu].title())[1].upper() for menu in MENUS]
    assert len(keys) == len(set(keys)) > 50
    assert all(any(type(o).__name__ == "QMenu" for o in a.associatedObjects()) for a in actions)


def test_space_works_a_control_that_tab_reached_and_otherwise_plays(loaded):
    played, box = [], loaded.panels.settings.controls["voiced_only"].box
    loaded.window.playback.start = played.append
    loaded.panels.settings.more.click()
    loaded.press("Space")
    box.setFocus(Qt.FocusReason.TabFocusReason)
    loaded.press("Space")
    assert (len(played), loaded.controller.contents.analysis.settings.voiced_only) == (1, False)


def test_the_keyboard_sorts_the_ranking_and_reads_its_cautions(loaded):
    for _ in range(5):
        loaded.press("F6")
    assert QApplication.focusWidget() is loaded.workspace.ranking.table
    loaded.press("Down")
    loaded.press("Shift+F1")
    text = loaded.dialog.findChild(QPlainTextEdit).toPlainText()
    assert f"{loaded.ranking[1][1]} has only one recording session" in text
    loaded.push("Close")
    sorting = loaded.window.commands.menus["view.sort_by"]
    sorting.aboutToShow.emit()
    sorting.actions()[1].trigger()
    assert [row[1] for row in loaded.ranking] == ["other_man", "other_woman", "same"]


@pytest.mark.parametrize("look", ["light", "dark"])
def test_the_manual_opens_searches_and_follows_links(user, look):
    user.choose(f"view.appearance.{look}")
    user.press("F1")
    reader = user.window.findChild(Manual)
    assert faults(user, reader) == []
    assert (pixels(reader.page).mean() > 128) == (look == "light")
    reader.page.anchorClicked.emit("window.md#compare")
    assert reader.page.toPlainText().startswith("The window")
    assert reader.page.verticalScrollBar().value() > 0
    user.type(reader.search, "ELUB")
    QTest.keyClick(reader.search, Qt.Key.Key_Return)
    assert reader.page.textCursor().selectedText().upper() == "ELUB"
    reader.read("first-case")
    assert len(set(map(tuple, pixels(reader.page).reshape(-1, 3)[::50]))) > 300  # a picture


def test_a_full_hd_screen_at_double_scale_shows_one_recording_at_a_time(loaded):
    loaded.window.resize(960, 510)
    loaded.click_row(loaded.workspace.ranking.table, 1)
    assert loaded.window.size().toTuple() == (960, 510)
    assert (loaded.questioned.isVisible(), loaded.suspect.isVisible()) == (False, True)
    assert loaded.suspect.canvas.wave.vb.height() > 50
    loaded.press("F11")
    assert loaded.questioned.isVisible()
