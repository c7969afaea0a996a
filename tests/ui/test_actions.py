import re

import pytest
from PySide6.QtGui import QKeySequence

from forensic_gui.base import manual
from forensic_gui.ui.shell import actions
from forensic_gui.ui.shell.main_window import MainWindow
from forensic_gui.ui.widgets.plots import Canvas

# As each page of the manual gives them.
DOCUMENTED_KEYS = {
    "window": {
        "Ctrl++": "view.zoom_in",
        "Ctrl+−": "view.zoom_out",
        "Z": "view.zoom_to_selection",
        "Ctrl+0": "view.show_all",
        "`,`": "view.previous_segment",
        "`.`": "view.next_segment",
        "I": "regions.include",
        "X": "regions.exclude",
        "N": "regions.note",
        "A": "regions.assign",
        "Del": "regions.delete",
        "W": "phonetics.spectrogram",
        "Space": "listen.play_or_stop",
        "Ctrl+Z": "edit.undo",
        "Ctrl+Shift+Z": "edit.redo",
        "F6": "view.next_pane",
        "Ctrl+1": "view.stage.recordings",
        "Ctrl+2": "view.stage.listen",
        "Ctrl+3": "view.stage.compare",
        "Ctrl+4": "view.stage.phonetics",
        "Ctrl+5": "view.stage.evidence",
        "Ctrl+6": "view.stage.report",
        "Ctrl+K": "help.find_command",
        "Ctrl+L": "view.lock_scales",
        "Ctrl+P": "report.make",
        "F9": "view.side_panel",
        "Alt+1": "view.tab.ranking",
        "Alt+9": "view.tab.cross_table",
        "Shift+F1": "help.explain",
        "F1": "help.manual",
        "F11": "view.show_alone",
        "Ctrl+.": "analysis.cancel",
        "F5": "analysis.compare_again",
    },
    "listening": {
        "Shift+Space": "listen.play_included",
        "S": "listen.play_segments",
        "T": "listen.alternate",
        "L": "listen.loop",
    },
    "phonetics": {"Shift+W": "phonetics.narrow_band"},
    "first-case": {"F2": "edit.rename_speaker"},
}


def test_the_keys_in_the_manual_work_their_actions(user):
    for page, keys in DOCUMENTED_KEYS.items():
        for key, action_id in keys.items():
            assert re.search(rf"(?<![\w+]){re.escape(key)}(?![\w+])", manual.text(page)), key
            sequence = QKeySequence(key.strip("`").replace("−", "-"))
            assert sequence in user.window.commands[action_id].shortcuts(), key
    named = re.findall(
        r"(?:(?:Ctrl|Shift|Alt)\+)*F\d+|(?:Ctrl|Alt)\+(?:Shift\+)?\S", manual.text("window")
    )
    of_the_table = {"Ctrl+D", "Ctrl+S", "Ctrl+C", "Ctrl+V"}  # the second is Ctrl+Space
    assert set(named) <= set(DOCUMENTED_KEYS["window"]) | of_the_table


@pytest.mark.parametrize("taken", ["file.open_case", "file.export"])
def test_an_id_cannot_be_declared_twice(user, taken):
    with pytest.raises(ValueError, match=taken):
        user.window.commands.add("help", taken, "Something new", print)
    with pytest.raises(ValueError, match=taken):
        user.window.commands.submenu("help", taken, "Something new")


def test_the_window_is_the_same_with_every_label_reworded(user, monkeypatch):
    add = actions.Actions.add
    monkeypatch.setattr(
        actions.Actions,
        "add",
        lambda self, menu, action, _, do, **more: add(self, menu, action, "Reworded", do, **more),
    )
    monkeypatch.setattr(actions, "MENUS", dict.fromkeys(actions.MENUS, "Reworded"))
    window = MainWindow()
    try:
        assert window.commands["file.open_case"].text() == "Reworded"
        assert window.commands.ids == user.window.commands.ids
    finally:
        window.close_unasked()
        window.deleteLater()


def test_every_plot_can_be_saved_from_the_menu(user):
    assert set(user.workspace.plots().values()) == set(user.workspace.findChildren(Canvas))
