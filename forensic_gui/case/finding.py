"""The recording or speaker that a user names."""

from forensic_gui.base.errors import Refusal
from forensic_gui.base.words import folded, listed, normalised
from forensic_gui.case.contents import Contents, Recording, Speaker


def _recordings_called(contents: Contents, text: str) -> list[Recording]:
    return [r for r in contents.recordings if normalised(text) in (normalised(r.name), str(r.id))]


def find_recording(contents: Contents, text: str) -> Recording:
    """The one recording with this name, or with this number in `case show`."""
    found = _recordings_called(contents, text)
    if len(found) != 1:
        cause = "several recordings have" if found else "no recording has"
        raise Refusal(f"{text}: {cause} that name. Give the number that `case show` lists.")
    return found[0]


def speaker_called(contents: Contents, text: str) -> Speaker:
    """The one speaker with this name or, failing that, with a recording of this name or number."""
    speakers = [*contents.speakers("questioned"), *contents.speakers("suspect")]
    owners = {recording.speaker for recording in _recordings_called(contents, text)}
    found = [speaker for speaker in speakers if folded(speaker.name) == folded(text)]
    found = found or [speaker for speaker in speakers if speaker.id in owners]
    if len(found) > 1:
        raise Refusal(
            f"{text}: that could be several speakers. Give the number that `case show` lists for "
            "one of their recordings."
        )
    if not found:
        names = listed([f"“{speaker.name}”" for speaker in speakers]) or "none"
        raise Refusal(f"{text}: no speaker has that name. The case has {names}.")
    return found[0]
