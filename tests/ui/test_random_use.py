"""Seeded random sequences of whatever the window offers, mostly without waiting for it."""

import os
import random
import shutil
from itertools import count

import pytest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
)

from forensic_gui.reporting.verification import verify_case
from forensic_gui.ui.widgets.tables import TableView
from tests.ui.checks import assert_honest, assert_recovers

# They need a sound device or the network, or end the run. Other tests have them.
LEFT_OUT = {
    "file.quit", "record.take", "record.guided", "record.room_check", "evidence.models",
    "help.manual", "help.first_case", "help.licences", "listen.play_or_stop",
    "listen.play_included", "listen.play_segments", "listen.alternate", "speakers.hear",
}  # fmt: skip
OFTEN = [
    "edit.undo",
    "edit.redo",
    "regions.exclude",
    "regions.include",
    "regions.assign",
    "speakers.separate",
    "speakers.accept",
    "file.add_suspects",
]
TEXTS = ["", "Ana", " <b>=1+1</b> & ", "名前", "../x"]
SEEDS = range(int(os.environ.get("FORENSIC_GUI_SEEDS", 3)))


class Monkey:
    def __init__(self, user, seed, folder, cases, files):
        self.user, self.dice, self.cases, self.files = user, random.Random(seed), cases, files
        self.names = (folder / f"out{number}" for number in count())

    def act(self):
        if isinstance(dialog := QApplication.activeModalWidget(), QFileDialog):
            self.name_a_file(dialog)
        elif dialog:
            self.answer(dialog)
        elif self.user.window.isEnabled():
            self.dice.choice([self.command] * 4 + [self.select, self.tune, self.point])()
        self.user.qtbot.wait(self.dice.choice([1, 1, 5, 40]))

    def command(self):
        actions = self.user.window.commands
        offered = [
            n for n in [*actions.ids, *OFTEN * 5] if actions[n].isEnabled() and n not in LEFT_OUT
        ]
        if self.user.controller.session is None:
            self.user.window.files.open_paths(self.dice.choice([self.cases[:1], self.files[:3]]))
        else:
            actions[self.dice.choice(offered)].trigger()

    def select(self):
        view = self.dice.choice([self.user.questioned, self.user.suspect])
        if view.picture:
            view.canvas.touched.emit()
            view.canvas.select((self.dice.uniform(0, 6), self.dice.uniform(0, 6)))

    def tune(self):
        control = self.dice.choice(list(self.user.panels.settings.controls.values()))
        control.box.click() if control.box.parent() else control.number.stepBy(
            self.dice.randint(-4, 4)
        )

    def point(self):
        tables = [
            table
            for table in self.user.window.findChildren(TableView)
            if table.isVisible() and table.keys
        ]
        for table in tables[:1]:
            table.selectRow(self.dice.randrange(len(table.keys)))

    def name_a_file(self, dialog):
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            path = next(self.names)
        else:
            path = self.dice.choice(
                self.cases if dialog.fileMode() == QFileDialog.FileMode.Directory else self.files
            )
        self.user.name_file(path, wait=False)

    def answer(self, dialog):
        for box in dialog.findChildren(QComboBox):
            box.setCurrentIndex(self.dice.randrange(box.count() or 1))
        for box in dialog.findChildren(QLineEdit):
            if not isinstance(box.parent(), QAbstractSpinBox):
                box.setText(self.dice.choice(TEXTS))
        buttons = [
            b for b in dialog.findChildren(QAbstractButton) if b.isVisible() and b.isEnabled()
        ]
        offline = [b for b in buttons if "model" not in b.text()]
        if not offline:  # the command search, whose commands are tried directly
            dialog.reject()
            return
        self.dice.choice([*offline, *[b for b in offline if b.text().endswith("OK")] * 3]).click()


@pytest.mark.parametrize("seed", SEEDS)
def test_random_use_breaks_nothing(user, small_case, voices, tmp_path, seed):
    cases = [shutil.copytree(small_case, tmp_path / name) for name in "AB"]
    (labels := tmp_path / "labels.csv").write_text("start,end,label\n0.5,2,a\n2,5.5,b\n")
    files = [*sorted(small_case.parent.glob("*.wav")), voices[3], labels]
    user.drop(cases[:1])
    monkey = Monkey(user, seed, tmp_path, cases, files)
    for _ in range(150):
        monkey.act()
        assert_honest(user)
    user.wait()
    while dialog := QApplication.activeModalWidget():
        dialog.reject()
    assert_recovers(user)
    if user.controller.session is not None:
        assert [
            check.text for check in verify_case(user.controller.session).checks if not check.passed
        ] == []
