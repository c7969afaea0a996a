"""Opening unusual files in the window, and writing files from it."""

import struct

from tests.audio.reading import id3
from tests.sounds import encode, read


def test_an_encoding_with_one_rate_sets_it(user, voices, tmp_path):
    path = encode(tmp_path / "tap.bin", read(voices[0], 16_000), 16_000, "g722", None, "g722")
    user.drop([path, voices[1]])
    user.click(user.window.files.intake.explain)
    dialog = user.dialog
    dialog.channels.setValue(2)
    dialog.encoding.setCurrentText("G.722")
    user.wait()
    assert (dialog.rate.value(), dialog.rate.isEnabled()) == (16_000, False)
    assert "10.0 s" in dialog.outcome.text()
    user.push("OK")
    assert (user.ranking[0][1], user.notices) == ("same", "")


def test_hidden_audio_is_noted_and_opens_in_its_place(user, voices, tmp_path):
    path = encode(tmp_path / "memo.m4a", read(voices[0], 16_000), 16_000, "aac", 32_000)
    data = bytearray(path.read_bytes())
    struct.pack_into(">I", data, data.index(b"elst") + 12, 5000)
    path.write_bytes(data)
    user.drop([path, voices[1]])
    assert "Open hidden audio" in user.details("quality")
    user.choose("file.open_hidden_audio")
    assert "10.1 s" in user.dialog.outcome.text()
    user.push("OK")
    assert "edit list was ignored" in user.details("file")
    assert len(user.controller.contents.recordings) == 2
    assert not user.window.commands["file.open_hidden_audio"].isEnabled()


def test_a_files_claims_are_shown_as_plain_text(user, voices, tmp_path):
    (path := tmp_path / "call.flac").write_bytes(id3("<b>call</b>") + voices[0].read_bytes())
    user.drop([path, voices[1]])
    assert "<b>call</b>" in user.details("claims")


def test_an_export_asks_before_replacing_and_never_replaces_what_was_read(loaded, tmp_path):
    (grid := tmp_path / "call.TextGrid").write_text("a week's work")
    for answer, kept in (("Cancel", True), ("Replace", False)):
        loaded.choose("file.export_segments")
        loaded.name_file(tmp_path / "call")
        loaded.push(answer)
        assert (grid.read_text() == "a week's work") == kept
    segments = grid.read_text()
    loaded.choose("regions.import")
    loaded.name_file(grid)
    loaded.push("Cancel")
    loaded.choose("file.export_regions")
    loaded.name_file(grid)
    loaded.push("Replace")
    assert (grid.read_text(), "never overwritten" in loaded.notices) == (segments, True)
