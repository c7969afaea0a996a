import shutil
import time

import pytest
from PySide6.QtTest import QTest

from forensic_gui.ui.widgets.plots import GraphChart
from tests.pdfs import text_of
from tests.small_models import digest, small_model
from tests.ui.user import LEFT


def test_a_population_is_logged_and_then_gives_ratios_with_their_validation(
    user, run, corpora, tmp_path
):
    user.drop([corpora.case(run, tmp_path / "case")])
    panel = user.tab(user.workspace.validation)
    assert "no likelihood ratio without" in panel.sentence.text()
    user.push("evidence.population", panel)
    dialog = user.dialog
    user.push("Log and compute")
    assert dialog.working.problem.lines == [
        "Choose the population's folder, or a corpus of the library."
    ]
    QTest.keyClicks(dialog.form.folder.box, str(corpora.earlier))
    QTest.keyClicks(dialog.form.questioned.box, str(corpora.telephone))
    dialog.form.origin.show_origin("recorded", "")
    user.push("Log and compute")
    (wanted, _) = run("rank", *corpora.lineup()[:3], *corpora.real, "--json").json["ranking"]
    assert panel.sentence.text() == wanted["lr_sentence"].replace(wanted["suspect"], "Suspect A")
    assert [entry.action for entry in user.controller.snapshot.log[-2:]] == ["setting", "result"]
    assert panel.table.texts()[1][1].startswith(f"{wanted['validation']['cllr']:.3f}")
    assert panel.chart.graph.curves[-1].x[0] == pytest.approx(wanted["log10_lr"])
    assert user.ranking[0][2] == f"{wanted['lr']:.0f}, indicative"

    assert "50 are advised" in " ".join(user.workspace.headline.warnings.lines)
    logged = user.controller.snapshot.log
    user.choose("evidence.population")
    assert user.dialog.form.questioned.path == corpora.telephone
    user.push("Log and compute")
    assert user.controller.snapshot.log == logged

    user.controller.activate("questioned")
    user.push("evidence.match_conditions", panel)
    user.dialog.fields.numbers["snr_db"].setValue(25)
    user.push("OK")
    assert "simulated" in str(panel.status.texts())
    user.choose("edit.undo")
    assert "simulated" not in str(panel.status.texts())
    user.choose("evidence.disclose")
    user.push("Without the audio")
    user.name_file(tmp_path / "sent")
    assert run("verify", tmp_path / "sent", "--json").json["passed"]


def test_the_model_is_offered_and_a_bad_file_leaves_all_working(loaded, tmp_path, voices):
    loaded.push("Get the neural model…", loaded.workspace.headline)
    dialog = loaded.dialog
    loaded.push("Import a file…", dialog)
    loaded.name_file(voices[0])
    assert "not ONNX" in dialog.working.problem.lines[0]
    assert loaded.controller.ranking.method == "gmm-ubm"
    loaded.push("Import a file…", dialog)
    loaded.name_file(path := small_model(tmp_path / "small.onnx"))
    assert digest(path) in dialog.states["speaker"].text()
    assert "Neural score ★" in loaded.workspace.ranking.table.texts()[0]
    loaded.push("Stop using it in this case", dialog)
    assert loaded.controller.ranking.method == "gmm-ubm"


def test_a_model_that_is_named_but_absent_is_said_so(user, voices, monkeypatch, tmp_path):
    monkeypatch.setenv("FORENSIC_GUI_MODEL", str(tmp_path / "gone.onnx"))
    user.drop(voices)
    assert "gone.onnx, which FORENSIC_GUI_MODEL names" in user.notices


def test_a_study_can_be_stopped_run_and_exported(user, corpora, tmp_path):
    folders = [
        corpora.copy(name, tmp_path / name, corpora.speakers[:4], 1) for name in ("known", "clean")
    ]
    user.choose("evidence.study")
    dialog = user.dialog
    for folder in folders:
        user.push("Add a folder…", dialog)
        user.name_file(folder)
    QTest.mouseClick(dialog.ok, LEFT)
    assert dialog.working.bar.isVisible()
    user.push("Stop")
    assert (dialog.tabs.count(), dialog.export.isEnabled()) == (1, False)
    user.push("Run")
    assert dialog.tabs.currentWidget().table.texts()[1][:3] == [
        "Same microphone, LPCC+Δ",
        "open-set",
        "5 s",
    ]
    figure, det = dialog.tabs.currentWidget().findChildren(GraphChart)
    assert (len(figure.plot.listDataItems()), len(det.plot.listDataItems())) == (8, 4)
    user.push("Export…")
    user.name_file(tmp_path / "study.pdf")
    assert "Not run: it needs 3 recording sessions" in text_of(tmp_path / "study.pdf")


def test_methods_are_validated_without_a_case(user, population, tmp_path):
    user.choose("evidence.validate")
    dialog = user.dialog
    bare = shutil.copytree(population, tmp_path / "bare", ignore=shutil.ignore_patterns("*.csv"))
    QTest.keyClicks(dialog.form.folder.box, str(bare))
    user.push("Run")
    assert "sex" in dialog.working.problem.lines[0]
    dialog.form.sex.setCurrentIndex(dialog.form.sex.findData("M"))
    user.push("Run")
    assert dialog.tabs.currentWidget().table.texts()[1][::5] == ["GMM-UBM score", "yes"]


def test_a_ranking_shows_as_out_of_date_while_its_ratios_are_computed(
    user, run, case, population, monkeypatch
):
    run("case", "population", case, "--population", population)

    def slow(_lineup, _ranking, progress):
        while True:
            progress(0)
            time.sleep(0.01)

    monkeypatch.setattr("forensic_gui.features.comparison.compare._with_likelihood_ratios", slow)
    user.window.files.open_case(case)
    user.until(lambda: user.ranking)
    user.choose("analysis.cancel")
    assert user.workspace.ranking.table.stale
    assert "cancelled. Press F5" in user.workspace.headline.title.text()
    assert user.controller.session.store.results() == {}
