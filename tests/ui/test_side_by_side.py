"""One long job is held in its middle, and the others must still finish."""

import shutil
import threading
import time

import pytest
from PySide6.QtWidgets import QLabel

from forensic_gui.engine.jobs import Job
from forensic_gui.engine.session import Session
from tests.pdfs import text_of


class Hold:
    """Stops the jobs with one title at their first progress. They can still be cancelled."""

    def __init__(self, user, monkeypatch):
        self.user, self.title, self.holding = user, None, threading.Event()
        report = Job.report

        def held(job, share):
            report(job, share)
            # Held on the workers that all jobs share, it would take their cores away too.
            on_its_own_thread = threading.current_thread().name.startswith("lane")
            while job.title == self.title and share > 0 and on_its_own_thread:
                self.holding.set()
                time.sleep(0.002)
                report(job, share)

        monkeypatch.setattr(Job, "report", held)

    def start(self, title, begin):
        self.title = title
        begin()
        self.user.until(self.holding.is_set)

    def wait_for_the_rest(self):
        self.user.qtbot.wait(1)
        self.user.until(lambda: [j.title for j in self.user.controller.runner.jobs] == [self.title])

    def release(self):
        self.title = None
        self.user.wait()


@pytest.fixture
def hold(user, small_case, tmp_path, monkeypatch):
    shutil.copy(min(small_case.parent.glob("*.wav")), tmp_path / "latecomer.wav")
    user.drop([shutil.copytree(small_case, tmp_path / "case")])
    made = Hold(user, monkeypatch)
    yield made
    made.title = None


def separate(user, _):
    user.choose("speakers.separate", wait=False)
    user.dialog.accept()


def add(user, folder):
    user.window.files.open_paths([folder / "latecomer.wav"])


def verify(user, _):
    user.choose("report.verify_case", wait=False)


def export(user, folder):
    user.choose("phonetics.export_tracks", wait=False)
    user.name_file(folder / "tracks.csv", wait=False)


def disclose(user, folder):
    user.choose("evidence.disclose", wait=False)
    user.name_file(folder / "sent", wait=False)


def is_separated(user, _):
    return user.controller.contents.diarization(user.controller.shown().id)


def is_added(user, _):
    return len(user.controller.contents.recordings) == 4


def is_verified(user, _):
    dialog = user.dialog
    verdict = dialog.findChild(QLabel).text()
    dialog.reject()
    return verdict == "Verification passed."


JOBS = {
    "Separating the speakers": (separate, is_separated),
    "Exporting the tracks": (export, lambda _, folder: (folder / "tracks.csv").exists()),
    "Verifying": (verify, is_verified),
    "Importing": (add, is_added),
}


@pytest.mark.parametrize("held", JOBS)
def test_no_long_job_waits_for_another(user, hold, tmp_path, held):
    hold.start(held, lambda: JOBS[held][0](user, tmp_path))
    for title, (begin, is_done) in JOBS.items():
        if title != held:
            begin(user, tmp_path)
            hold.wait_for_the_rest()
            assert is_done(user, tmp_path), title
    hold.release()
    assert JOBS[held][1](user, tmp_path)


def test_a_report_and_a_disclosure_are_made_during_a_separation(user, hold, tmp_path):
    hold.start("Separating the speakers", lambda: separate(user, tmp_path))
    disclose(user, tmp_path)
    user.choose("report.make", wait=False)
    hold.wait_for_the_rest()
    user.click(user.workspace.report.export, wait=False)
    user.name_file(tmp_path / "report.pdf", wait=False)
    hold.wait_for_the_rest()
    assert "2027/16" in text_of(tmp_path / "report.pdf")
    with Session.open(tmp_path / "sent", writable=False) as sent:
        assert sent.contents == user.controller.contents


def test_a_report_is_never_written_of_a_case_that_its_preview_did_not_show(user, hold, tmp_path):
    hold.start("Importing", lambda: add(user, tmp_path))
    user.choose("report.make", wait=False)
    hold.wait_for_the_rest()
    panel = user.workspace.report
    before = panel.view.pages.pictures
    user.click(panel.export, wait=False)
    hold.release()
    assert panel.view.pages.pictures != before
    user.name_file(tmp_path / "report.pdf")
    assert "changed since the preview" in user.notices
    assert not (tmp_path / "report.pdf").exists()
    user.click(panel.export)
    user.name_file(tmp_path / "report.pdf")
    assert "latecomer" in text_of(tmp_path / "report.pdf")


def test_a_disclosure_that_an_import_overtook_is_refused(user, hold, tmp_path):
    hold.start("Exporting the case to a new folder", lambda: disclose(user, tmp_path))
    add(user, tmp_path)
    hold.wait_for_the_rest()
    hold.release()
    assert "the case changed while it was being copied" in user.notices
    assert not (tmp_path / "sent").exists()


def test_saving_as_a_case_keeps_what_was_still_being_imported(user, hold, small_case, tmp_path):
    user.choose("file.close")
    user.drop(sorted(small_case.parent.glob("*.wav")))
    hold.start("Importing", lambda: add(user, tmp_path))
    user.choose("file.save_as_case", wait=False)
    user.save_as(tmp_path / "saved", wait=False)
    user.qtbot.wait(300)
    hold.release()
    assert user.controller.session.folder.path.name == "saved"
    assert is_added(user, tmp_path)


def test_closing_stops_every_job_and_frees_the_case(user, hold, tmp_path):
    hold.start("Exporting the tracks", lambda: export(user, tmp_path))
    separate(user, tmp_path)
    verify(user, tmp_path)
    user.choose("file.close")
    assert not (tmp_path / "tracks.csv").exists()
    with Session.open(tmp_path / "case") as session:
        assert session.record_problems() == []
