from forensic_gui.models import installation
from forensic_gui.ui.widgets.plots import GraphChart
from tests.small_models import digest, projections, small_model


def test_a_model_is_imported_with_its_name_and_an_earlier_one_chosen_again(
    user, run, case, tmp_path
):
    run("model", "import", first := small_model(tmp_path / "first.onnx"))
    user.window.files.open_case(case)
    user.wait()
    user.choose("evidence.models")
    dialog = user.dialog
    user.type(dialog.name, "ERes2NetV2")
    user.type(dialog.source, "ModelScope, v1.0.1")
    bare = small_model(tmp_path / "bare.onnx", "input")
    user.push("Import a file…")
    user.name_file(bare)
    assert "choose its kind" in dialog.working.problem.lines[0]
    dialog.kind.setCurrentIndex(dialog.kind.findData("3d-speaker"))
    user.push("Import a file…")
    user.name_file(bare)
    assert "“ERes2NetV2” (source: ModelScope, v1.0.1;" in dialog.case_state.text()
    assert (dialog.name.text(), dialog.kind.currentData()) == ("", None)
    user.push("Use for new work")
    assert installation.installed("speaker") == digest(first)
    assert user.controller.contents.analysis.model_label.name == "ERes2NetV2"
    user.push("Use in this case")
    assert user.controller.contents.analysis.model_label.name == "first.onnx"


def test_two_models_are_compared_in_the_window(user, run, population, tmp_path):
    run("model", "import", good := projections(tmp_path / "good.onnx", 48), "--name", "Good")
    user.choose("evidence.validate")
    dialog = user.dialog
    user.type(dialog.form.folder.box, population)
    user.push("Add a model file…")
    user.name_file(projections(tmp_path / "poor.onnx", 3))
    user.push("Run")
    page = dialog.tabs.currentWidget()
    titles = [row[0] for row in page.table.texts()[1:]]
    assert titles == ["GMM-UBM score", "Neural score, Good", "Neural score, poor.onnx"]
    assert len(page.findChild(GraphChart).plot.listDataItems()) == 3
    assert installation.kept() == {digest(good): "speaker"}
