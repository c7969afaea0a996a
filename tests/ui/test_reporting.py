import shutil
from xml.etree import ElementTree

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QListWidget

from forensic_gui.report import colours
from forensic_gui.ui.widgets.forms import TextForm
from tests.forgery import forge_result
from tests.pdfs import text_of
from tests.ui.user import pixels


def test_the_report_is_previewed_and_has_the_windows_numbers(loaded, tmp_path):
    loaded.panels.settings.controls["threshold"].number.setValue(0.09)
    loaded.wait()
    loaded.press("Ctrl+P")
    panel = loaded.workspace.report
    before = len(panel.view.pages.pictures)
    assert "lacks the case number" in panel.problem.lines[0]
    assert (pixels(panel.view).max(axis=2) < 100).sum() > 2000  # the first page's text
    for key in ("waveforms", "log", "recordings"):
        panel.choices.sections[key].click()
    loaded.wait()
    assert 1 < len(panel.view.pages.pictures) < before
    loaded.click(panel.export)
    loaded.push("Save as a case…")
    loaded.type(loaded.dialog.findChild(TextForm).inputs["number"], "2027/40")
    loaded.save_as(tmp_path / "case")
    loaded.name_file(tmp_path / "report")
    text = text_of(tmp_path / "report.pdf")
    assert "2027/40" in text
    assert all(" ".join(row[:5]) in text for row in loaded.ranking)
    assert "left out: Recordings, Waveforms and segments and Audit log" in text
    loaded.choose("report.verify_report")
    loaded.name_file(tmp_path / "report.pdf")
    assert loaded.dialog.findChild(QLabel).text() == "Verification passed."


def test_evidence_changed_while_the_case_is_open_stops_the_report_and_fails_the_check(user, case):
    user.drop([case])
    kept = case / "originals" / user.controller.contents.recordings[1].sha256
    kept.chmod(0o644)
    kept.write_bytes(b"other")
    user.choose("report.make")
    assert "same.flac" in user.workspace.report.problem.lines[0]
    assert not user.workspace.report.export.isEnabled()
    user.choose("report.verify_case")
    assert "Failed: The original of same.flac" in user.dialog.findChild(QListWidget).item(1).text()


def test_a_plot_is_saved_as_png_or_svg(loaded, tmp_path):
    for name in ("plot.png", "plot.svg"):
        loaded.choose("file.save_plot.questioned_waveform")
        loaded.name_file(tmp_path / name)
    image, width = QImage(str(tmp_path / "plot.png")), loaded.questioned.canvas.viewport().width()
    middle = [
        image.pixelColor(x, y).name() for x in range(0, image.width(), 9) for y in range(40, 140)
    ]
    assert (image.width(), middle.count(colours.QUESTIONED.lower()) > 100) == (2 * width, True)
    drawing = ElementTree.parse(tmp_path / "plot.svg")
    assert len(drawing.findall(".//{*}polyline")) > 500
    assert "2 s" in [text.text.strip() for text in drawing.findall(".//{*}text")]


def test_escape_does_not_lose_a_typed_opinion(user, case):
    user.drop([case])
    user.choose("file.case_details")
    user.type(box := user.dialog.findChild(TextForm).inputs["opinion"], "Inconclusive")
    QTest.keyClick(box, Qt.Key.Key_Escape)
    user.push("Keep it")
    assert user.controller.session.contents.details.opinion == "Inconclusive"


def test_another_versions_result_is_shown_as_stored_and_its_check_fits_the_dialog(
    user, small_case, tmp_path
):
    def change_score(result):
        result["rankings"][0]["rows"][0]["scores"]["gmm-ubm"] = 123.456

    case = shutil.copytree(small_case, tmp_path / "case")
    forge_result(case, "comparison", change_score, "0.2.9")
    user.drop([case])
    user.choose("report.stored_results")
    dialog = user.dialog
    user.click_row(dialog.list, len(dialog.list.keys) - 1)
    figures = dialog.figures.model()
    assert "as Forensic GUI 0.2.9 stored it" in dialog.heading.text()
    assert any("123.456" in figures.index(0, n).data() for n in range(figures.columnCount()))
    dialog.reject()
    user.choose("report.verify_case")
    assert user.dialog.findChild(QLabel).text().startswith("The record is intact")
    assert user.dialog.rect().contains(user.dialog.findChild(QListWidget).geometry())
