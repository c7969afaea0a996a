import json
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit, QMainWindow, QWidget

from forensic_gui.engine.listening import Passage, clips_of
from forensic_gui.engine.session import Session
from forensic_gui.options.chain import Chain
from forensic_gui.ui.hearing.menu import add_hearing_actions
from forensic_gui.ui.hearing.panel import HearingPanel
from forensic_gui.ui.shell.actions import Actions
from forensic_gui.ui.shell.application import prepare
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.playback import Playback
from tests.sounds import hum, read, write


class Bench:
    """The panel alone in a window, with its actions."""

    def __init__(self, qtbot):
        prepare()
        self.qtbot, self.window, self.controller = qtbot, QMainWindow(), CaseController()
        self.playback, self.actions = Playback(self.controller), Actions(self.window)
        self.panel = HearingPanel(self.controller, self.playback)
        add_hearing_actions(self.window, self.controller, self.actions, self.playback, self.panel)
        self.panel.setFixedSize(280, 520)
        self.window.setCentralWidget(self.panel)
        with qtbot.waitActive(self.window):
            self.window.show()
            self.window.activateWindow()

    def open(self, case, **options):
        self.controller.install(Session.open(case, **options))
        self.wait()

    def wait(self):
        self.controller.settle()
        self.qtbot.waitUntil(lambda: not self.controller.busy, timeout=120_000)

    def answer(self, text):
        buttons = QApplication.activeModalWidget().findChildren(QAbstractButton)
        next(button for button in buttons if button.text() == text).click()
        self.wait()

    def export(self, path):
        self.actions["listen.export_copy"].trigger()
        dialog = QApplication.activeModalWidget()
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.wait()


@pytest.fixture
def bench(qtbot):
    made = Bench(qtbot)
    yield made
    made.controller.shut()
    made.window.close()
    made.window.deleteLater()


@pytest.fixture
def humming(run, voices, tmp_path):
    speech = read(voices[0])[:80_000]
    file = write(tmp_path / "humming.wav", speech + speech.std() * hum(80_000, 60))
    run("case", "new", case := tmp_path / "case")
    run("case", "add", case, file, "--questioned")
    run("case", "add", case, write(tmp_path / "a.wav", read(voices[1])[:60_000]), "--suspect", "A")
    return case


def test_keys_set_a_chain_as_one_edit_that_no_analysis_notices(bench, humming):
    bench.open(humming)
    panel, controller, noticed = bench.panel, bench.controller, []
    assert panel.found.text().startswith("Found 60.00 Hz")
    comparison, logged = controller.comparison, len(controller.snapshot.log)
    for signal in (controller.contents_changed, controller.comparison_changed):
        signal.connect(lambda: noticed.append(True))
    panel.hum.setFocus()
    for keys in ("Down", "Tab", "PgUp", "Right", "Tab", "Tab", "PgDown"):
        QTest.keySequence(QApplication.focusWidget(), keys)
    chain = Chain("auto", 4, (0, -3, 0, 0, 0, 0, 0))
    assert bench.playback.chain(controller.shown().id) == chain
    bench.qtbot.waitUntil(lambda: len(controller.snapshot.log) > logged)
    bench.wait()
    assert [entry.summary for entry in controller.snapshot.log[logged:]] == [
        "humming.wav: for listening only, set hum removal at 50 or 60 Hz; noise reduction by up "
        "to 4 dB; equaliser -3 dB at 250 Hz"
    ]
    controller.show_recording(controller.shown("suspect").id)
    assert (panel.chain, panel.noise.value()) == (Chain(), 0)
    controller.activate("questioned")
    assert (panel.chain, panel.noise.value()) == (chain, 4)
    controller.work("", lambda session, _: session.store.undo())
    bench.wait()
    assert (panel.chain, panel.hum.currentText()) == (Chain(), "Off")
    assert (noticed, controller.comparison is comparison, controller.stale) == ([], True, False)


def test_o_switches_to_the_original_and_a_change_switches_back(bench, humming):
    bench.open(humming, writable=False)
    assert not bench.actions["listen.original"].isEnabled()
    bench.actions["listen.remove_hum"].trigger()
    bench.wait()
    assert (bench.panel.processed.isChecked(), "read-only" in bench.panel.notice.text()) == (1, 1)
    bench.panel.noise.setFocus()
    QTest.keySequence(bench.panel.noise, "O")
    assert (bench.playback.original, bench.panel.original.isChecked()) == (True, True)
    QTest.keySequence(bench.panel.noise, "Right")
    assert (bench.playback.original, bench.actions["listen.original"].isChecked()) == (False, False)


def test_a_change_and_the_original_are_heard_without_starting_again(device, bench, humming):
    bench.open(humming)
    controller, places_s = bench.controller, []
    cursor = SimpleNamespace(show_playhead=lambda time_s: time_s and places_s.append(time_s))
    passage = Passage(controller.shown(), (0, 5), tag=cursor)
    with device.overhearing() as heard:
        speech_store = controller.session.speech_store
        bench.playback.start(partial(clips_of, speech_store, controller.contents, passage))
        bench.qtbot.waitUntil(lambda: bool(places_s) and places_s[-1] > 0.5, timeout=20_000)
        bench.actions["listen.remove_hum"].trigger()
        bench.qtbot.waitUntil(lambda: places_s[-1] > 3.5, timeout=20_000)
        bench.actions["listen.original"].trigger()
        bench.wait()
    assert places_s == sorted(places_s)
    sound = np.trim_zeros(heard[0])

    def hum_in(start_s):
        return abs(np.fft.rfft(sound[round(start_s * 48_000) :][:19_200] * np.hanning(19_200))[24])

    assert hum_in(4.5) == pytest.approx(hum_in(0), rel=0.2)
    assert hum_in(3) < hum_in(0) / 10


def test_neither_a_copy_nor_its_recipe_replaces_a_file_unasked(bench, humming, tmp_path):
    bench.open(humming)
    bench.panel.change(hum="auto")
    (recipe := tmp_path / "copy.recipe.json").write_text("mine")
    bench.export(copy := tmp_path / "copy.wav")
    bench.answer("Cancel")
    assert (recipe.read_text(), copy.exists()) == ("mine", False)
    bench.export(copy)
    bench.answer("Replace")
    assert json.loads(recipe.read_text("utf-8"))["hum_hz"] == 60
    assert "a listening copy, not for analysis" in bench.controller.snapshot.log[-2].summary


def test_the_panel_fits_its_column_and_names_every_control(bench, humming):
    bench.open(humming)
    panel = bench.panel
    controls = [w for w in panel.findChildren(QWidget) if w.focusPolicy() & Qt.FocusPolicy.TabFocus]
    controls = [control for control in controls if control.isVisible()]
    assert len(controls) >= 14
    for control in controls:
        assert control.accessibleName()
        assert control.visibleRegion().boundingRect() == control.rect(), control.accessibleName()
