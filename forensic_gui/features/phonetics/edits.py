"""Changes to how pitch and formants are tracked."""

from dataclasses import replace

from forensic_gui.base.words import count
from forensic_gui.case.contents import Contents, Recording, Speaker
from forensic_gui.case.edits import Change, Edit, title_of
from forensic_gui.options.tracking import Correction, Tracking


def set_tracking(identifier: int, tracking: Tracking) -> Edit:
    """The edit that sets how a speaker's pitch and formants are tracked."""

    def edit(contents: Contents) -> Change:
        speaker = replace(contents.get(Speaker, identifier), tracking=tracking)
        return Change(
            "setting", f"Tracks of {title_of(speaker)}: {tracking}", contents.put(speaker)
        )

    return edit


def add_correction(correction: Correction) -> Edit:
    """The edit that stores the examiner's correction to a track."""

    def edit(contents: Contents) -> Change:
        name = contents.get(Recording, correction.recording).name
        changed = contents.put(replace(correction, id=contents.next_id()))
        return Change("edit", f"{name}: {correction}", changed)

    return edit


def clear_corrections(identifier: int) -> Edit:
    """The edit that removes all corrections to a recording's tracks."""

    def edit(contents: Contents) -> Change:
        name, own = contents.get(Recording, identifier).name, contents.corrections(identifier)
        return Change(
            "remove", f"{name}: removed {count(len(own), 'correction')}", contents.drop(own)
        )

    return edit
