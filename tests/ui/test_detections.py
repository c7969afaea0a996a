import numpy as np

from forensic_gui.report import colours
from tests.interference import before, tone
from tests.sounds import read, write
from tests.ui.user import painted


def test_what_is_left_out_is_drawn_listed_and_can_be_overruled(user, voices, tmp_path):
    call = before(np.resize(read(voices[0]), 140_000), tone("key presses", 2))
    user.drop([write(tmp_path / "call.wav", call), voices[1]])
    user.controller.activate("questioned")
    panel, canvas = user.tab(user.workspace.regions), user.questioned.canvas

    def detected():
        return [row[2] for row in panel.detections.texts()[1:]]

    assert detected() == ["Tones, left out", "Repeated audio, left out"]
    assert painted(canvas, colours.TREATMENTS["left out"]) > 300
    assert len(canvas.left_out.spans_s) == 2

    user.click_row(panel.detections, 1)
    assert canvas.selection[0] > 11
    user.push("regions.overrule", panel)
    user.push("Overrule")
    assert detected() == ["Tones, left out", "Repeated audio, overruled"]
    assert len(canvas.left_out.spans_s) == 1

    user.select(user.questioned, 14, 15.9)
    user.choose("regions.restore")
    assert detected()[1:3] == ["Repeated audio, overruled", "Repeated audio, left out"]
    assert canvas.left_out.spans_s[-1, 0] > 13.9


def test_a_wrong_sample_rate_is_flagged_and_can_be_corrected(user, golden, tmp_path):
    user.drop([write(tmp_path / "fast.wav", read(golden[0], 16_000), 32_000), golden[1]])
    user.controller.activate("questioned")
    assert "wrong speed" in [own.title for own in user.questioned.canvas.detections.detections]
    user.choose("file.correct_rate")
    assert user.dialog.rate.value() == 16_000
    user.click(user.dialog.ok)
    canvas = user.questioned.canvas
    assert canvas.view_s == (0, canvas.shown.duration_s) == (0, len(read(golden[0])) / 10_000)
    assert not canvas.detections.detections
