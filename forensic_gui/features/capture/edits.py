"""Adding a room check to a case."""

from forensic_gui.case.contents import Contents, RoomCheck
from forensic_gui.case.edits import Change, Edit
from forensic_gui.options.room import Room


def add_room_check(session: str, room: Room) -> Edit:
    """The edit that stores a room's measurements for a recording session."""

    def edit(contents: Contents) -> Change:
        changed = contents.put(
            RoomCheck(contents.next_id(), session, room.over(contents.room(session)))
        )
        findings = "; ".join(f"{found.measure} {found.value}" for found in room.findings())
        return Change("edit", f"Room check for session “{session}”: {findings}", changed)

    return edit
