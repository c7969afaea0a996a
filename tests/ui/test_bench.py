import csv
import re

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit

from forensic_gui.report import colours
from tests.ui.user import NONE, PLAIN, painted, pixels, place


def test_a_call_is_separated_corrected_and_accepted(user, shared):
    known = [max((shared / "speech/known" / name).iterdir()) for name in ("M174", "M2078")]
    user.drop([shared / "speech/calls/M174-M2078.flac", *known])
    assert "several voices" in user.workspace.ranking.notes.text()
    before, canvas, panel = user.ranking, user.questioned.canvas, user.workspace.speakers
    user.choose("speakers.separate")
    user.push("OK")
    assert [row[0] for row in panel.table.texts()[1:]] == ["Speaker 1", "Speaker 2"]
    assert user.ranking == before

    turn = max(
        (t for t in panel.diarization.turns if t.lane == 1 and not t.doubt),
        key=lambda t: t[1] - t[0],
    )
    user.click(canvas.viewport(), place(canvas, canvas.lanes, sum(turn[:2]) / 2, 0.25))
    assert (canvas.selection, panel.lane) == (turn[:2], 1)
    user.drag(
        canvas.viewport(), *(place(canvas, canvas.lanes, turn.end_s - s, 0.25) for s in (0, 1))
    )
    user.wait()
    assert dict(panel.diarization.sure(1))[turn.start_s] == pytest.approx(turn.end_s - 1, abs=0.06)
    assert user.workspace.stage == "listen"
    user.push("speakers.rename", panel)
    QTest.keyClicks(user.dialog.findChild(QLineEdit), "<b>Caller")
    user.push("OK")
    user.push("speakers.accept", panel)
    user.push("OK")
    assert panel.table.texts()[2][::4] == ["<b>Caller", "as questioned voice “M174-M2078.flac”"]
    assert user.ranking[0][1] == known[1].stem
    assert "several voices" not in user.workspace.ranking.notes.text() + user.ranking[0][-1]

    user.select(user.questioned, 0.1, 1.2)
    user.choose("speakers.give_selection")
    user.dialog.findChild(QComboBox).setCurrentIndex(1)
    user.push("OK")
    assert "accepted earlier" in panel.cautions.lines[0]
    user.push("speakers.merge", panel)
    user.push("OK")
    assert len(panel.diarization.names) == 1
    user.select(user.questioned, *turn[:2])
    user.choose("speakers.find_voice")
    user.push("Replace")
    assert panel.diarization.names == ("This voice",)


def test_the_spectrogram_follows_the_view_and_reads_out(loaded):
    canvas = loaded.questioned.canvas
    plain = pixels(canvas)
    loaded.press("W")
    canvas.zoom_to((1, 3))
    loaded.wait()
    item = canvas.spectrogram
    assert item.found.span_s == (1, 3)
    assert min(painted(canvas, colours.FORMANT), painted(canvas, colours.PITCH)) > 60
    time_s = item.tracks.times_s[item.tracks.within(1, 3)][20]
    point = QPointF(place(canvas, canvas.sonagram, time_s, 1000))
    event = QMouseEvent(
        QMouseEvent.Type.MouseMove, point, canvas.mapToGlobal(point), NONE, NONE, PLAIN
    )
    QApplication.sendEvent(canvas.viewport(), event)
    seconds, hz, level, pitch, *_ = map(
        float, re.findall(r"(?<![\w.])-?[\d.]+", loaded.questioned.readout.text())
    )
    assert (seconds, hz) == (pytest.approx(time_s, abs=0.01), pytest.approx(1000, abs=80))
    assert -100 < level < 0 < 60 < pitch < 250
    wide = len(item.found.bins_hz)
    loaded.press("Shift+W")
    assert len(item.found.bins_hz) > wide
    loaded.press("W")
    canvas.zoom_to((0, 10))
    assert np.mean(pixels(canvas) != plain) < 0.02


def test_the_phonetics_tab_shows_what_the_command_gives_and_follows_a_correction(
    loaded, run, voices, tmp_path
):
    panel = loaded.tab(loaded.workspace.phonetics)
    wanted = [
        own["pitch_median"]["hz"] for own in run("phonetics", *voices[:2], "--json").json["voices"]
    ]
    assert panel.table.texts()[2] == ["Pitch median", *(f"{hz:.0f}" for hz in wanted)]
    assert painted(panel.charts[2], colours.QUESTIONED) > 50
    loaded.go_to("listen")
    loaded.select(loaded.questioned, 0.03, 9.97)
    loaded.choose("phonetics.correct_tracks")
    for box, text in zip(loaded.dialog.findChildren(QComboBox), ("Pitch", "Halve"), strict=True):
        box.setCurrentText(text)
    loaded.push("OK")
    assert loaded.tab(panel).table.texts()[2][1] == f"{wanted[0] / 2:.0f}"
    loaded.push("phonetics.export_measures", panel)
    loaded.name_file(tmp_path / "m.csv")
    rows = list(csv.DictReader((tmp_path / "m.csv").read_text("utf-8-sig").splitlines()))
    assert float(rows[1]["value"]) == pytest.approx(wanted[0] / 2, abs=0.01)
