"""The Listen stage: the spectrogram and its controls, and the selection's spectrum."""

import csv

import numpy as np
import pytest
from PySide6.QtTest import QTest

from forensic_gui.case import edits
from forensic_gui.engine.session import Session
from forensic_gui.report import colours
from tests.sounds import read, write
from tests.ui.user import painted, pixels, place

WHISTLE_HZ = 18_000


@pytest.fixture
def listening(user, voices, tmp_path):
    """Speech at 48 kHz, with a whistle from 2 s to 3 s that the 10 kHz signal cannot hold."""
    samples = read(voices[0], 48_000)[: 5 * 48_000]
    samples[96_000:144_000] += 0.05 * np.sin(2 * np.pi * WHISTLE_HZ * np.arange(48_000) / 48_000)
    user.drop([write(tmp_path / "wide.wav", samples, 48_000)])
    user.go_to("listen")
    return user


def colour_at(canvas, time_s, hz):
    point = place(canvas, canvas.sonagram, time_s, hz)
    return pixels(canvas.viewport())[point.y(), point.x()]


def test_the_spectrogram_has_half_the_window_reaches_nyquist_and_is_not_tinted(listening):
    canvas = listening.questioned.canvas
    assert canvas.sonagram.vb.height() >= listening.window.height() / 2
    assert canvas.sonagram.vb.viewRange()[1] == [0, 24_000]
    assert colour_at(canvas, 2.5, WHISTLE_HZ).max() < 40
    assert colour_at(canvas, 1, WHISTLE_HZ).min() > 240
    for time_s in listening.questioned.picture.segments_s.mean(axis=1)[:10]:
        assert np.ptp(colour_at(canvas, time_s, 20_000)) == 0


def test_a_drop_goes_where_the_empty_stage_says_and_another_channel_stops_playback(
    user, voices, tmp_path
):
    user.controller.install(Session.create(tmp_path / "case"))
    user.go_to("listen")
    call = write(tmp_path / "call.wav", np.column_stack([read(v)[:20_000] for v in voices[::3]]))
    user.drop([call], user.suspect.mapToGlobal(user.suspect.rect().center()))
    recording = user.controller.shown("suspect")
    for channel in (1, 2):
        user.window.playback.playing = True
        user.suspect.readout.setText("1.000 s · 500 Hz · -20 dB FS")
        user.controller.edit(edits.choose_channel(recording.id, channel))
        user.wait()
        assert (user.window.playback.playing, user.suspect.readout.text()) == (False, "")


def test_each_control_and_switch_changes_what_is_drawn(listening):
    canvas, controls = listening.questioned.canvas, listening.panels.spectrum.controls
    for name, colour in (("pitch", colours.PITCH), ("formants", colours.FORMANT)):
        assert painted(canvas, colour) > 100
        controls.overlays[name].click()
        assert painted(canvas, colour) == 0
    height = canvas.sonagram.vb.height()
    controls.overlays["intensity"].click()
    controls.overlays["segments"].click()
    listening.wait()
    assert canvas.sonagram.vb.height() > height
    assert painted(canvas, colours.SEGMENT) > 100

    for key, high_hz in (("Down", 23_000), ("Up", None)):
        QTest.keySequence(controls.high, key)
        assert controls.display.high_hz == high_hz
    controls.high.setValue(20_000)
    controls.low.setValue(16_000)
    controls.colours.setCurrentText("Viridis")
    listening.wait()
    assert canvas.sonagram.vb.viewRange()[1] == [16_000, 20_000]
    assert colour_at(canvas, 2.5, WHISTLE_HZ) == pytest.approx([253, 231, 37], abs=12)
    skirt = colour_at(canvas, 2.5, WHISTLE_HZ + 150)
    controls.window_length.setValue(30)
    listening.wait()
    assert colour_at(canvas, 2.5, WHISTLE_HZ + 150) == pytest.approx([68, 1, 84], abs=3)
    assert skirt[1] > 100


def test_the_selections_spectrum_is_the_one_that_is_exported_and_the_commands(
    listening, run, tmp_path
):
    panel = listening.panels.spectrum
    listening.questioned.canvas.select((2.2, 2.8))
    listening.wait()
    high = panel.found.frequencies_hz > 10_000
    assert panel.found.frequencies_hz[high][panel.found.level_db[high].argmax()] == pytest.approx(
        WHISTLE_HZ, abs=10
    )
    assert panel.found.level_db[high].max() == pytest.approx(20 * np.log10(0.05), abs=0.3)
    listening.choose("phonetics.export_spectrum")
    listening.name_file(tmp_path / "window.csv")
    run(
        "spectrum",
        tmp_path / "wide.wav",
        "--selection",
        2.2,
        2.8,
        "--out",
        tmp_path / "command.csv",
    )
    assert (tmp_path / "window.csv").read_bytes() == (tmp_path / "command.csv").read_bytes()
    options = "--selection", 2.2, 2.3, "--up-to", 20_000, "--window-ms", 10
    run("spectrogram", tmp_path / "wide.wav", *options, "--out", tmp_path / "levels.csv")
    row = next(csv.DictReader((tmp_path / "levels.csv").open(encoding="utf-8-sig")))
    assert float(row["db_at_18000_hz"]) == pytest.approx(-26, abs=0.3)

    # Another recording never has this spectrum beside it, and may be too short for an intensity.
    listening.drop([write(tmp_path / "click.wav", np.full(50, 0.1))])
    listening.suspect.canvas.select((0.001, 0.004))
    assert panel.found.span_s == (2.2, 2.8)
    listening.controller.activate("suspect")
    assert panel.found is None
    listening.wait()
    assert panel.found.span_s == (0.001, 0.004)
