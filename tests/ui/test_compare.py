"""The Compare stage: bars, cautions, what tuning moved, and the waveforms' scales."""

import shutil

import numpy as np
import pytest

from forensic_gui import find_segments
from forensic_gui.case import edits
from forensic_gui.case.edits import Owner
from forensic_gui.engine.session import Session
from forensic_gui.report import colours
from forensic_gui.ui.widgets import Line
from tests.sounds import read, write
from tests.ui.user import painted


def bars(user):
    """By suspect and column."""
    table = user.workspace.ranking.table
    titles = table.texts()[0]
    return {
        (cells[1].text, title): cell.bar
        for _, cells in table.model().rows
        for title, cell in zip(titles, cells, strict=True)
        if cell.bar is not None
    }


def test_a_bar_is_longer_for_a_closer_voice_and_other_suspects_do_not_move_it(user, golden):
    user.drop([golden[0], golden[3]])
    alone = bars(user)
    assert max(alone.values()) < 0.25  # a woman, against a man
    user.drop(golden[1:3])
    among = bars(user)
    ubm = "other_woman", "GMM-UBM score ★"
    assert among[ubm] == alone[ubm]
    for name, title in among:
        assert name == "same" or among[name, title] < among["same", title]


def test_a_caution_of_every_row_is_said_once_and_the_spectra_are_beside_the_ranking(loaded):
    assert "For every suspect: little speech, one session." in loaded.workspace.ranking.notes.text()
    assert [row[-1] for row in loaded.ranking] == ["", "", ""]
    for chart in (loaded.panels.means.chart, loaded.panels.detail.chart):
        assert chart.isVisible()
        assert painted(chart, colours.QUESTIONED) > 50

    # The nearest frames follow the suspect also while the mean spectra have no room.
    panels, last = loaded.panels, loaded.controller.ranking.rows[-1]
    title = panels.detail.title.text()
    loaded.window.resize(1100, 768)
    loaded.tab(panels.means.pairs)
    loaded.controller.show_speaker(last.speaker)
    loaded.wait()
    assert not panels.means.isVisible()
    assert panels.means.pairs.texts()[1][-1].startswith(last.name)
    assert panels.detail.title.text() != title

    loaded.press("F9")
    loaded.click(panels.settings.more)
    assert panels.settings.others.isVisible()

    # The cross table of one case is never on show in the next.
    loaded.controller.edit(edits.move_recording(loaded.controller.shown().id, Owner("questioned")))
    loaded.wait()
    table = loaded.tab(panels.cross_table).tables[0]
    assert len(table.keys) == 2
    loaded.controller.install(Session.unsaved())
    assert table.keys == []


def test_each_setting_shows_what_it_moved_but_not_those_that_were_passed_through(
    loaded, run, voices
):
    number = loaded.panels.settings.controls["threshold"].number
    number.setValue(0.1)
    loaded.wait()
    for passing in (0.08, 0.05, 0.03):
        number.setValue(passing)
    loaded.wait()
    before, now = (len(find_segments(read(voices[0]), 10_000, threshold=t)) for t in (0.1, 0.03))
    assert loaded.questioned.counts.text().startswith(f"{now} segments (was {before})")
    assert (
        len(loaded.questioned.canvas.lost.spans_s)
        > len(loaded.questioned.canvas.gained.spans_s)
        == 0
    )

    table = loaded.tab(loaded.panels.tuning).table
    assert table.texts()[0][1:] == [
        "Threshold 0.03",
        "Threshold 0.1",
        "Threshold 0.07 Minimum length 25 ms",
    ]
    earlier, latest = (
        run("rank", *voices, "--threshold", t, "--json").json["ranking"][0]["distances"][
            "lpc-cepstral"
        ]
        for t in (0.1, 0.03)
    )
    cell = table.model().rows[1][1][1]
    assert cell.text == f"1.  {latest:.3f}"
    assert int(cell.change.replace("−", "-").strip("%±")) == round(100 * (latest / earlier - 1))

    loaded.select(loaded.questioned, 1, 2)
    loaded.press("X")  # other speech is compared now, so the earlier figures say nothing of it
    assert len(table.texts()[0]) == 2
    assert "was" not in loaded.questioned.counts.text()


def test_a_read_only_case_shows_each_setting_tried_and_says_that_none_is_logged(
    user, small_case, tmp_path
):
    user.controller.install(
        Session.open(shutil.copytree(small_case, tmp_path / "c"), writable=False)
    )
    user.wait()
    tuning = user.tab(user.panels.tuning)
    for threshold in (0.1, 0.07):
        user.panels.settings.controls["threshold"].number.setValue(threshold)
        user.wait()
    assert tuning.table.texts()[0][1:3] == ["Threshold 0.07", "Threshold 0.1"]
    assert tuning.caption.text().endswith("not logged.")


def test_a_line_never_ends_in_part_of_a_number(qapp):
    line = Line()
    line.setText("65 segments (was 1,234)")
    for width in range(30, line.sizeHint().width()):
        line.resize(width, 20)
        assert "1,234" in line.shown_text or "1" not in line.shown_text


def test_the_height_follows_the_zoom_and_locked_scales_stay_equal(user, voices, tmp_path):
    samples = read(voices[0])
    samples[50_000:] /= 20
    user.drop(
        [
            write(tmp_path / "fading.wav", samples),
            write(tmp_path / "short.wav", read(voices[1])[:40_000]),
        ]
    )
    upper, lower = user.questioned.canvas, user.suspect.canvas
    upper.zoom_to((6, 9))
    assert upper.wave.vb.viewRange()[1][1] == pytest.approx(
        1.05 * np.abs(samples[60_000:90_000]).max(), rel=0.1
    )
    user.press("Ctrl+L")
    assert lower.view_width_s == pytest.approx(3)
    lower.zoom_to((1, 2))
    assert (upper.view_width_s, upper.view_s[0] > 6) == (pytest.approx(1), True)
    user.press("Ctrl+0")
    assert upper.view_s == lower.view_s == (0, 10)
