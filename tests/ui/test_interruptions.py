"""Every long job, held in its middle while the examiner does something else."""

import shutil
import threading
import time

import pytest
from PySide6.QtWidgets import QApplication, QMessageBox

from forensic_gui.engine.jobs import Job, Lane
from forensic_gui.engine.session import Session
from tests.ui.checks import assert_honest, assert_recovers


class Brake:
    """Holds the jobs of one lane once they have got somewhere. They can still be cancelled."""

    def __init__(self, monkeypatch):
        self.lane, self.holding = None, threading.Event()
        report = Job.report

        def held(job, share):
            report(job, share)
            while job.lane is self.lane and share > 0:
                self.holding.set()
                time.sleep(0.002)
                report(job, share)

        monkeypatch.setattr(Job, "report", held)


def start(user, command, path=None):
    user.choose(command, wait=False)
    if path:
        user.name_file(path, wait=False)


def accepted(user, command):
    user.choose(command, wait=False)
    user.dialog.accept()


def choose_population(user, scene):
    user.choose("evidence.population", wait=False)
    user.type(user.dialog.form.folder.box, scene.population)
    user.dialog.accept()


def disclosure(user, scene):
    start(user, "evidence.disclose", scene.out / "sent")


JOBS = {
    "import": (Lane.IMPORT, lambda u, s: u.window.files.open_paths(s.more_voices)),
    "waveform": (
        Lane.QUESTIONED,
        lambda u, _: u.panels.settings.controls["order"].moved.emit(12),
    ),
    "compare": (Lane.COMPARE, lambda u, _: start(u, "analysis.compare_again")),
    "spectra": (Lane.DETAIL, lambda u, _: u.workspace.ranking.table.selectRow(1)),
    "sensitivity": (Lane.BACKGROUND, lambda u, _: start(u, "view.tab.sensitivity")),
    "phonetics": (Lane.TRACKS, lambda u, _: start(u, "view.tab.phonetics")),
    "separate": (Lane.TASK, lambda u, _: accepted(u, "speakers.separate")),
    "population": (Lane.DIALOG, choose_population),
    "report": (Lane.TASK, lambda u, _: start(u, "report.make")),
    "verify": (Lane.TASK, lambda u, _: start(u, "report.verify_case")),
    "disclose": (Lane.TASK, disclosure),
    "export": (Lane.TASK, lambda u, s: start(u, "phonetics.export_tracks", s.out / "tracks.csv")),
}
INTERRUPTIONS = {
    "cancel": lambda u, _: start(u, "analysis.cancel"),
    "undo": lambda u, _: start(u, "edit.undo"),
    "remove": lambda u, _: start(u, "edit.remove_recording"),
    "switch": lambda u, s: u.window.files.open_case(s.other),
    "close": lambda u, _: start(u, "file.close"),
    "quit": lambda u, _: start(u, "file.quit"),
}


class Scene:
    def __init__(self, population, voices, small_case, folder):
        self.population, self.more_voices, self.out = population, voices[2:], folder
        self.case, self.other = (shutil.copytree(small_case, folder / name) for name in "AB")


@pytest.mark.parametrize("job", JOBS)
def test_no_interruption_hangs_loses_work_or_leaves_a_stale_figure(
    user, population, voices, small_case, tmp_path, monkeypatch, job
):
    brake, (lane, begin) = Brake(monkeypatch), JOBS[job]
    for name, interrupt in INTERRUPTIONS.items():
        scene = Scene(population, voices, small_case, tmp_path / name)
        user.workspace.reveal(user.workspace.ranking)
        user.drop([scene.case])
        log = user.controller.snapshot.log
        brake.holding.clear()
        brake.lane = lane
        begin(user, scene)
        user.until(brake.holding.is_set)
        if (dialog := QApplication.activeModalWidget()) and name in ("cancel", "switch", "close"):
            dialog.reject()
        interrupt(user, scene)
        if isinstance(QApplication.activeModalWidget(), QMessageBox):
            user.push("Stop importing", wait=False)
        user.until(lambda: not any(own.lane is Lane.EDIT for own in user.controller.runner.jobs))
        assert_honest(user)
        brake.lane = None
        user.wait()
        while dialog := QApplication.activeModalWidget():
            dialog.reject()
        if name != "quit":
            assert_recovers(user)
        with Session.open(scene.case, writable=False) as stored:
            assert stored.store.snapshot.log[: len(log)] == log
            assert stored.record_problems() == []
        if name not in ("undo", "remove"):
            assert sorted(path.name for path in scene.out.iterdir()) == ["A", "B"]
    assert not user.window.isVisible()
    Session.open(scene.case).close()  # the lock is free
