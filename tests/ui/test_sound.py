import numpy as np
import pytest
import soundfile

from forensic_gui import find_segments
from forensic_gui.report import colours
from tests.sounds import located, read, synthetic_room, write
from tests.ui.microphone import opened, press, take
from tests.ui.user import painted


def test_a_live_take_shows_its_segments_enters_the_case_and_ranks_first(device, user, case, voices):
    user.drop([case])
    dialog = opened(user, "record.take", "A questioned recording")

    def look():
        assert len(dialog.live.segments.spans_s) > 20
        assert painted(dialog.live.canvas, colours.SUSPECT) > 1000
        assert "net speech" in dialog.live.figures.text()
        assert 6 < dialog.live.shown.net_speech_s < 10

    capture = take(user, dialog, device, read(voices[0], 48_000), look)
    dialog.reject()
    user.wait()
    recording = user.controller.contents.recordings[-1]
    samples, rate = soundfile.read(case / "originals" / recording.sha256)
    assert (rate, np.any(samples * 2048 % 1)) == (10_000, False)
    assert capture.monitor.segments.segmentation().times_s.tolist() == [
        list(s) for s in find_segments(samples, rate, common_band=False)
    ]
    assert (
        located(
            read(voices[0], 48_000), soundfile.read(case / "originals" / recording.full_quality)[0]
        )[1]
        > 0.999
    )
    assert user.controller.comparison.ranking(recording.speaker).rows[0].name == "Suspect A"
    assert user.controller.session.speech_store.widest(recording, 1, 96_000)[1] == 48_000


def test_levels_and_clipping_show_before_anything_is_recorded(device, user, case):
    user.drop([case])
    dialog = opened(user, "record.take", "Someone")
    speaker = device.speak(1.5 * np.sin(np.arange(96_000) / 20))
    user.until(lambda: "CLIPPING" in dialog.live.warning.text())
    user.until(lambda: painted(dialog.live.spectrum, colours.SUSPECT) > 100)
    assert painted(dialog.live.meter, colours.CAUTION) > 1000
    speaker.wait()
    dialog.reject()
    user.wait()
    assert len(user.controller.contents.recordings) == 4


def test_closing_the_window_in_mid_take_keeps_the_take(device, user, case, run):
    user.drop([case])
    dialog = opened(user, "record.take", "Someone")
    press(dialog.record)
    user.until(lambda: dialog.capture.monitor.live.elapsed_s > 0.5)
    user.window.close()
    assert run("case", "show", case, "--json").json["recordings"][-1]["speaker"] == "Someone"


def test_guided_takes_from_two_microphones_are_tagged_and_can_be_retaken(
    device, user, case, voices
):
    user.drop([case])
    dialog = opened(user, "record.guided", "Suspect D")
    dialog.form.channels[1].setValue(2)
    dialog.form.names[1].setText("desk")
    dialog.form.session.setText("First")
    press(dialog.following)
    assert dialog.prompt.font().pointSizeF() > 2 * dialog.font().pointSizeF()
    for label in ("Record", "Retake"):
        assert dialog.record.text() == label
        take(user, dialog, device, np.outer(read(voices[1], 48_000)[:120_000], [1, 0.5]))
    user.until(lambda: dialog.progress.value() in (1, 2, 3))
    entries = [recording.entries for recording in user.controller.contents.recordings[4:]]
    take(user, dialog, device, np.zeros(20_000))
    assert "both were kept" in dialog.problem.lines[0]
    assert "only silence" in dialog.problem.lines[1]
    assert len(user.controller.contents.recordings) == 8
    dialog.reject()
    assert [(e.task, e.session, e.microphone) for e in entries] == [
        ("Digit strings 1", "First", name) for name in ("channel 1", "desk")
    ]


def test_recording_without_a_case_asks_for_one_first(loaded):
    loaded.press("Ctrl+R")
    assert "crash cannot lose it" in loaded.dialog.text()
    loaded.push("Cancel")


def test_space_plays_the_selection_with_a_moving_cursor_and_gain_changes_no_result(
    device, loaded, voices
):
    before, canvas, places = loaded.ranking, loaded.questioned.canvas, []
    loaded.select(loaded.questioned, 3, 4.5)
    start_s, end_s = canvas.selection
    canvas.playhead.sigPositionChanged.connect(lambda line: places.append(line.value()))
    loaded.window.listening.gain.setValue(-6)
    with device.overhearing() as heard:
        loaded.press("Space")
    expected = read(voices[0], 48_000)[round(start_s * 48_000) : round(end_s * 48_000)]
    assert located(expected, heard[0])[1] > 0.99
    assert np.linalg.norm(heard[0]) == pytest.approx(np.linalg.norm(expected) / 2, rel=0.02)
    assert len(places) > 10
    assert start_s <= places[0] < places[-1] <= end_s
    assert (loaded.ranking, canvas.playhead.isVisible()) == (before, False)


def test_a_loop_plays_until_it_is_stopped(device, loaded):
    loaded.questioned.canvas.select((1.1, 1.3))
    loaded.choose("listen.loop")
    with device.overhearing() as heard:
        loaded.window.commands["listen.play_or_stop"].trigger()
        loaded.until(loaded.questioned.canvas.playhead.isVisible)
        loaded.qtbot.wait(1200)
        loaded.choose("listen.play_or_stop")
    assert np.ptp(np.flatnonzero(heard[0])) > 40_000


def test_a_room_check_is_stored_with_its_session(device, user, case, tmp_path):
    user.drop([case])
    user.choose("record.room_check")
    dialog = user.dialog
    user.push("Import an impulse response…")
    user.name_file(write(tmp_path / "hall.wav", synthetic_room(1.0), 48_000))
    assert (
        "Worse than the paper's studio in: Longest reverberation time, RASTI"
        in dialog.verdict.text()
    )
    user.push("Store with the session", dialog)
    assert user.controller.contents.room_checks()[0].room.rasti == pytest.approx(0.59, abs=0.03)
