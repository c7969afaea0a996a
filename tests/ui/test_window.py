import csv
import shutil
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QGuiApplication, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from forensic_gui import find_segments
from forensic_gui.report import colours
from tests.sounds import read, write
from tests.ui.user import NONE, PLAIN, painted, pixels, place


def as_shown(outcome):
    return [[f"{d:.3f}" for d in row["distances"].values()] for row in outcome.json["ranking"]]


def shaded(canvas, times_s):
    """Whether the waveform's background is green at each time, just above its lower edge."""
    image, low = pixels(canvas.viewport()), 0.92 * canvas.wave.vb.viewRange()[1][0]
    points = (place(canvas, canvas.wave, time_s, low) for time_s in times_s)
    return [image[p.y(), p.x(), 1] - image[p.y(), p.x(), 0] > 20 for p in points]


def assert_drawn(canvas, segments):
    canvas.zoom_to((0.1, 3))
    canvas.pick(None)
    edges = np.array([segment for segment in segments if 0.1 < segment[0] < segment[1] < 3])
    gaps = [(a + b) / 2 for a, b in zip(edges[:-1, 1], edges[1:, 0], strict=True) if b - a > 0.02]
    assert len(gaps) > 2
    assert all(shaded(canvas, edges.mean(axis=1)))
    assert not any(shaded(canvas, gaps))


def test_dropped_files_are_drawn_and_ranked_with_no_further_click(loaded, run, voices):
    assert loaded.ranking[0][:2] == ["1", "same"]
    assert [row[2:4] for row in loaded.ranking] == as_shown(run("rank", *voices, "--json"))
    loaded.choose("analysis.order_by.lpc-cepstral")
    assert [row[:2] for row in loaded.ranking] == [
        ["1", "same"],
        ["2", "other_man"],
        ["3", "other_woman"],
    ]
    segments = find_segments(read(voices[0]), 10_000)
    assert loaded.questioned.counts.text().startswith(f"{len(segments)} segments")
    assert painted(loaded.questioned.canvas, colours.QUESTIONED) > 2000
    assert painted(loaded.workspace.ranking.table, colours.SUSPECT) > 300
    assert_drawn(loaded.questioned.canvas, segments)


def test_dragging_the_threshold_moves_segments_and_ranking_and_is_logged_once(loaded, run, voices):
    canvas = loaded.questioned.canvas
    start, end = (place(canvas, canvas.curve, 5, np.log10(value)) for value in (0.07, 0.3))
    loaded.drag(canvas.viewport(), start, end)
    loaded.wait()
    threshold = loaded.panels.settings.controls["threshold"].number.value()
    assert threshold == pytest.approx(0.3, rel=0.25)
    assert "●" in loaded.panels.settings.controls["threshold"].title.text()
    assert_drawn(canvas, find_segments(read(voices[0]), 10_000, threshold=threshold))
    assert [row[2:4] for row in loaded.ranking] == as_shown(
        run("rank", *voices, "--threshold", threshold, "--json")
    )
    setting, result = loaded.controller.snapshot.log[-2:]
    assert (setting.action, result.action) == ("setting", "result")
    assert setting.summary.endswith(f"to {threshold:g}")
    loaded.click(loaded.panels.settings.reset)
    assert 10 ** loaded.suspect.canvas.threshold.value() == pytest.approx(0.07)


def test_a_ranking_is_visibly_stale_until_the_new_one_arrives(loaded):
    panel, before = loaded.workspace.ranking, loaded.ranking
    QTest.keyClick(loaded.panels.settings.controls["min_length_ms"].slider, Qt.Key.Key_PageUp)
    assert "Out of date" in loaded.workspace.headline.title.text()
    assert painted(panel.table, colours.SUSPECT) == 0
    assert not loaded.window.commands["file.export_results"].isEnabled()
    loaded.wait()
    assert loaded.workspace.headline.title.text().startswith("Closest of 3")
    assert loaded.ranking != before


def test_clicking_a_row_shows_that_suspect_and_a_header_sorts(loaded, voices):
    table = loaded.workspace.ranking.table
    header = table.horizontalHeader()
    loaded.click(header.viewport(), QPoint(header.sectionViewportPosition(1) + 30, 5))
    assert [row[1] for row in loaded.ranking] == ["other_man", "other_woman", "same"]
    loaded.click_row(table, 1)
    assert_drawn(loaded.suspect.canvas, find_segments(read(voices[3]), 10_000))


def test_the_ranking_is_copied_and_exported(loaded, tmp_path):
    loaded.press("Ctrl+Shift+C")
    copied = [line.split("\t") for line in QGuiApplication.clipboard().text().splitlines()]
    loaded.press("Ctrl+E")
    loaded.name_file(tmp_path / "ranking")
    assert list(csv.reader((tmp_path / "ranking.csv").open())) == copied
    assert [f"{float(row[3]):.3f}" for row in copied[1:]] == [row[2] for row in loaded.ranking]


def test_a_clicked_segment_shows_its_envelope_over_its_spectrum(loaded):
    canvas, panel = loaded.questioned.canvas, loaded.panels.detail
    start_s, end_s = max(loaded.questioned.picture.segments_s, key=np.ptp)
    loaded.click(canvas.viewport(), place(canvas, canvas.wave, (start_s + end_s) / 2, 0))
    assert panel.isVisible()
    assert float(panel.title.text().split()[1]) == pytest.approx(start_s, abs=0.001)
    fft, envelope = (10 ** (item.yData / 10) for item in panel.chart.plot.listDataItems())
    assert envelope.mean() == pytest.approx(fft.mean(), rel=0.05)  # LPC keeps the energy
    assert painted(panel.chart, colours.QUESTIONED) > 100
    assert (
        min(painted(loaded.panels.means.chart, c) for c in (colours.QUESTIONED, colours.SUSPECT))
        > 100
    )


def test_a_nearest_pair_is_a_click_away_on_both_waveforms(loaded):
    pairs = loaded.tab(loaded.panels.means.pairs)
    loaded.click_row(pairs, 2)
    for view, text in zip((loaded.questioned, loaded.suspect), pairs.texts()[3][1:3], strict=True):
        time_s, canvas = float(text.split()[0]), view.canvas
        assert canvas.view_s[0] < time_s < canvas.view_s[1] < canvas.view_s[0] + 1
        start_s, end_s = view.picture.segments_s[canvas.segment]
        assert start_s - 0.001 <= time_s <= end_s + 0.001


def test_sensitivity_shows_the_ranks_that_other_settings_give(loaded, run, voices):
    panel = loaded.tab(loaded.panels.sensitivity)
    assert panel.verdict.text() == "same is closest in 2 of 2 blocks of the questioned speech."
    assert panel.table.texts()[1][:4] == ["same", "1", "1", "1"]
    assert painted(panel.charts[0], colours.SUSPECT) > 100
    QTest.keyClick(panel.method, Qt.Key.Key_C)
    loaded.wait()
    assert panel.verdict.text().startswith("same is closest at all")
    found = run("rank", *voices, "--threshold", 0.14, "--json").json["ranking"]
    assert (
        panel.charts[0].plot.listDataItems()[-2].yData[-1] == found[0]["distances"]["lpc-cepstral"]
    )
    header, *rows = panel.table.texts()
    assert [row[header.index("0.14 25 ms")] for row in rows] == ["1", "2", "3"]


def test_the_wheel_zooms_to_the_sample(loaded):
    canvas = loaded.questioned.canvas
    point = QPointF(place(canvas, canvas.wave, 1.2, 0))
    for _ in range(60):
        turn = QWheelEvent(
            point, point, QPoint(), QPoint(0, 120), NONE, PLAIN, Qt.ScrollPhase.NoScrollPhase, False
        )
        QApplication.sendEvent(canvas.viewport(), turn)
    assert canvas.view_s == pytest.approx((1.2, 1.2), abs=0.02)
    assert np.ptp(canvas.view_s) == pytest.approx(0.002)
    assert painted(canvas, colours.QUESTIONED) > 100
    loaded.press("Ctrl+0")
    assert canvas.view_s == (0, 10)


def test_bad_files_are_named_and_the_rest_are_ranked(user, voices, tmp_path):
    (tmp_path / "<b>empty.wav").touch()
    user.drop(
        [
            voices[0],
            tmp_path / "<b>empty.wav",
            write(tmp_path / "hush.wav", np.zeros(30_000)),
            *voices[1:3],
        ]
    )
    assert "<b>empty.wav: the file is empty" in user.notices
    assert [row[1] for row in user.ranking] == ["same", "other_man", "hush"]
    assert user.ranking[2][2:4] == ["", ""]
    assert "silence" in user.ranking[2][-1]
    user.click_row(user.workspace.ranking.table, 2)
    assert user.suspect.counts.text().startswith("0 segments")
    labels = [label for label in user.window.findChildren(QLabel) if "<b>" in label.text()]
    assert labels
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in labels)


def test_where_files_are_dropped_says_whose_they_are(loaded, voices, conversation, tmp_path):
    tree = loaded.workspace.tree
    row = tree.rows[loaded.controller.contents.recordings[2].id]
    loaded.drop(
        [conversation],
        tree.viewport().mapToGlobal(tree.visualItemRect(row).center()),
    )
    (tmp_path / "people" / "Fourth").mkdir(parents=True)
    shutil.copy(voices[3], tmp_path / "people" / "Fourth")
    loaded.drop([tmp_path / "people"])
    contents = loaded.controller.contents
    assert {s.name: len(contents.recordings_of(s.id)) for s in contents.speakers("suspect")} == {
        "same": 1,
        "other_man": 2,
        "other_woman": 1,
        "Fourth": 1,
    }


def test_the_segments_on_screen_are_those_of_the_common_band(loaded, telephone_voice):
    before = loaded.questioned.picture
    loaded.drop([telephone_voice])
    assert loaded.questioned.counts.text().endswith("300–3400 Hz")
    assert loaded.questioned.picture.segmentation.frame_count == loaded.controller.ranking.frames
    assert loaded.controller.ranking.frames != before.segmentation.frame_count
    assert "different channels" in loaded.workspace.headline.warnings.lines[0]


def test_dark_reaches_the_plots_and_the_window_fits_a_small_screen(loaded):
    assert pixels(loaded.questioned.canvas).mean() > 180
    loaded.controller.prefer(replace(loaded.controller.preferences, appearance="dark"))
    loaded.wait()
    assert max(pixels(w).mean() for w in (loaded.questioned.canvas, loaded.window)) < 70
    least = loaded.window.minimumSizeHint()
    assert least.width() <= 1366
    assert least.height() <= 700


def test_the_demo_opens_from_the_first_screen_and_closes_unasked(user):
    user.push("file.open_demo", user.window.welcome)
    assert user.ranking[0][1] == "Synthetic suspect C"
    assert user.window.close()
