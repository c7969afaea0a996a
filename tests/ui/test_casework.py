import csv
import shutil

import pytest
import soundfile
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QPushButton

from forensic_gui.case.contents import Region
from forensic_gui.engine.session import Session
from forensic_gui.report import colours
from tests.sounds import read, write
from tests.ui.user import painted


def test_every_listed_format_opens_in_the_window(user, shared):
    rows = list(csv.DictReader((shared / "formats" / "expected.csv").open()))
    user.drop(
        [shared / "formats" / row["file"] for row in sorted(rows, key=lambda r: r["sample_rate"])]
    )
    recordings = {recording.name: recording for recording in user.controller.contents.recordings}
    for row in rows:
        if row["sample_rate"] == "refuse":
            assert f"{row['file']}: " in user.notices
            continue
        user.workspace.tree.setCurrentItem(user.workspace.tree.rows[recordings[row["file"]].id])
        user.wait()
        described = str(user.controller.examined()[recordings[row["file"]].id].format)
        *_, rate, channels, length = described.split(", ")
        assert (float(rate.split()[0]) * 1000, channels.split()[0]) == (
            int(row["sample_rate"]),
            row["channels"],
        )
        assert float(length.split()[0]) == pytest.approx(float(row["duration_s"]), abs=0.15)
        assert not user.workspace.view.message.isVisible(), row["file"]


def test_dragging_and_a_key_exclude_a_stretch_and_undo_brings_it_back(loaded):
    before = loaded.ranking
    loaded.select(loaded.questioned, 2, 6)
    loaded.press("X")
    (region,) = loaded.controller.contents.all(Region)
    assert (region.start_s, region.end_s) == pytest.approx((2, 6), abs=0.03)
    assert not any(2 < start_s < 6 for start_s, _ in loaded.questioned.picture.segments_s)
    assert loaded.ranking != before
    loaded.press("Ctrl+Z")
    assert loaded.ranking == before
    loaded.press("Ctrl+Shift+Z")
    loaded.click_row(loaded.tab(loaded.workspace.regions).regions, 0)
    loaded.press("Del")
    assert loaded.ranking == before


def test_a_note_is_anchored_in_time_and_changes_no_result(loaded):
    before = loaded.ranking
    loaded.select(loaded.suspect, 1, 3)
    loaded.press("N")
    QTest.keyClicks(loaded.dialog.findChild(QLineEdit), "door slams")
    loaded.push("OK")
    assert [(r.kind, r.label) for r in loaded.suspect.canvas.marks.regions] == [
        ("note", "door slams")
    ]
    assert painted(loaded.suspect.canvas, colours.CAUTION) > 300
    assert loaded.ranking == before


def test_a_call_whose_channels_differ_serves_two_speakers(user, shared):
    known = shared / "speech" / "known"
    user.drop([shared / "formats" / "two_party_call.sph", known / "M1272", known / "F1462"])
    assert (user.ranking, "Choose a channel" in user.workspace.headline.title.text()) == (
        [],
        True,
    )
    user.push("Use channel 2", user.questioned)
    assert user.ranking[0][1] == "F1462"
    user.click(user.questioned.channels)
    user.push("Assign to…", user.questioned)
    user.dialog.findChild(QComboBox).setCurrentText("A new questioned voice")
    user.push("OK")
    (header, *rows), (_, *among) = (t.texts() for t in user.tab(user.panels.cross_table).tables)
    assert header[2:] == ["M1272", "F1462"]
    assert [float(row[2].split()[0]) > float(row[3].split()[0]) for row in rows] == [False, True]
    assert among[0][1:] == ["300–3400 Hz", "–", among[1][2]]


def test_labels_are_imported_with_the_meanings_chosen(loaded, shared, tmp_path):
    loaded.choose("regions.import")
    loaded.name_file(shared / "labels" / "mary.TextGrid")
    dialog = loaded.dialog
    assert not dialog.ok.isEnabled()
    dialog.tier.setCurrentIndex(1)
    dialog.meanings["rolled"].setCurrentText("exclude")
    loaded.push("OK")
    assert [(r.kind, r.label) for r in loaded.controller.contents.all(Region)] == [
        ("exclude", "rolled")
    ]
    for command, name in (("file.export_regions", "r.txt"), ("file.export_segments", "s.csv")):
        loaded.choose(command)
        loaded.name_file(tmp_path / name)
    assert (tmp_path / "r.txt").read_text().endswith("exclude: rolled\n")
    assert (
        len((tmp_path / "s.csv").read_text().splitlines())
        == len(loaded.questioned.picture.segments_s) + 1
    )


def test_headerless_audio_opens_after_a_preview(user, voices, tmp_path):
    soundfile.write(tmp_path / "tap.raw", read(voices[0], 8000), 8000, "ALAW")
    user.drop([tmp_path / "tap.raw", voices[1]])
    user.click(user.window.files.intake.explain)
    dialog = user.dialog
    assert "5.0 s" in dialog.outcome.text()
    garbled = painted(dialog.strip, colours.NEUTRAL)
    dialog.encoding.setCurrentText("A-law (G.711)")
    user.wait()
    assert "10.0 s" in dialog.outcome.text()
    assert 0 < painted(dialog.strip, colours.NEUTRAL) < garbled / 2
    user.push("OK")
    assert (user.ranking[0][1], user.notices) == ("same", "")


def test_closing_offers_to_save_and_the_saved_case_has_everything(loaded, tmp_path):
    loaded.select(loaded.questioned, 2, 4)
    loaded.press("X")
    before = loaded.ranking
    assert not loaded.window.close()
    loaded.push("Cancel")
    loaded.press("Ctrl+W")
    loaded.push("Save as a case…")
    loaded.save_as(tmp_path / "saved")
    assert loaded.window.welcome.isVisible()
    loaded.click(loaded.window.welcome.findChild(QPushButton))
    assert loaded.ranking == before
    actions = [entry.action for entry in loaded.controller.snapshot.log]
    assert (actions.count("import"), actions.count("edit"), actions.count("result")) == (4, 1, 2)
    assert [row[3] for row in loaded.tab(loaded.workspace.log).table.texts()[:0:-1]][:9] == actions[
        :9
    ]


def test_half_typed_text_and_a_moving_slider_are_saved_on_closing(user, case):
    user.drop([case])
    box = user.tab(user.workspace.report).form.inputs["notes"]
    box.setFocus()
    QTest.keyClicks(box, "Lithuanian, mixed")
    user.panels.settings.controls["threshold"].number.setValue(0.09)
    assert user.window.close()
    with Session.open(case) as session:
        assert session.contents.details.notes == "Lithuanian, mixed"
        assert session.contents.analysis.settings.threshold == 0.09


def test_a_new_case_takes_its_details_and_its_recordings(user, voices, tmp_path):
    user.press("Ctrl+N")
    QTest.keyClicks(user.dialog.findChild(QLineEdit), "K-7")
    user.push("OK")
    user.name_file(tmp_path / "new")
    user.press("Ctrl+I")
    user.name_file(voices[0])
    assert user.window.windowTitle() == "K-7 – Forensic GUI"
    assert len(list((tmp_path / "new" / "originals").iterdir())) == 1


def test_a_case_in_use_can_be_opened_read_only(user, case):
    with Session.open(case) as other:
        user.drop([case])
        user.push("Open read-only")
        user.panels.settings.controls["threshold"].number.setValue(0.1)
        user.wait()
        assert user.ranking[0][1] == "Suspect A"
        assert not user.window.commands["edit.remove_recording"].isEnabled()
        assert user.controller.snapshot.log == other.store.snapshot.log
    assert QApplication.activeModalWidget() is None


def test_a_removed_file_that_is_gone_does_not_block_saving(loaded, voices, tmp_path):
    wrong = write(tmp_path / "wrong.wav", read(voices[2])[:50_000])
    loaded.drop([wrong])
    tree = loaded.workspace.tree
    tree.setCurrentItem(tree.topLevelItem(1))
    assert not loaded.window.commands["edit.remove_recording"].isEnabled()
    tree.setCurrentItem(tree.rows[loaded.controller.contents.recordings[-1].id])
    loaded.choose("edit.remove_recording")
    wrong.unlink()
    loaded.press("Ctrl+S")
    loaded.save_as(tmp_path / "saved")
    assert (loaded.notices, len(list((tmp_path / "saved" / "originals").iterdir()))) == ("", 4)


def test_delete_takes_only_the_innermost_region(loaded):
    for span, command in (
        ((1, 9), "regions.include"),
        ((4, 6), "regions.exclude"),
        ((4.5, 5), "regions.delete"),
    ):
        loaded.questioned.canvas.select(span)
        loaded.choose(command)
    assert [region.kind for region in loaded.controller.contents.all(Region)] == ["include"]


def test_a_wrong_folder_leaves_the_open_case_open(user, case, tmp_path):
    user.drop([case])
    user.window.files.open_case(tmp_path)
    user.wait()
    assert ("not a case" in user.notices, len(user.ranking)) == (True, 3)


def test_closing_during_an_import_asks_first(user, case, population, tmp_path):
    (folder := tmp_path / "Fourth").mkdir()
    for path in sorted(population.glob("M10[01]/*")):
        shutil.copy(path, folder / f"{path.parent.name}-{path.name}")
    user.drop([case])
    user.window.files.intake.add([folder])
    assert not user.window.close()
    user.push("Keep importing")
    assert len(user.controller.contents.recordings) == 8


def test_an_unreliable_ranking_says_so_in_the_sensitivity_tab_and_the_log(
    user, voices, telephone_voice
):
    user.drop([telephone_voice, *voices[1:]])
    assert "unreliable" not in user.tab(user.panels.sensitivity).verdict.text()
    user.choose("analysis.order_by.lpc-cepstral")
    assert "unreliable" in user.panels.sensitivity.verdict.text()
    compared, tested = user.controller.snapshot.log[-2:]
    assert "different channels" in compared.summary
    assert "unreliable here" in tested.summary
