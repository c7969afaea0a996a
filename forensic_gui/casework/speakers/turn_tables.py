"""A proposal of who speaks when, as words, a table and JSON."""

from typing import Any

from forensic_gui.base.words import clock
from forensic_gui.case.contents import Contents, Recording
from forensic_gui.case.edits import title_of
from forensic_gui.case.turn_edits import acceptances
from forensic_gui.case.turns import Separation


def speakers_table(contents: Contents, separation: Separation) -> list[list[str]]:
    accepted = list(acceptances(contents, separation))
    return [["Speaker", "Turns", "Sure", "Left out", "Accepted"]] + [
        [
            name,
            str(len(separation.sure(lane))),
            *map(clock, separation.seconds(lane)),
            "; ".join(f"as {title_of(own.speaker)}" for own in accepted if own.lane == lane)
            or "no",
        ]
        for lane, name in enumerate(separation.names)
    ]


def differences(contents: Contents, separation: Separation) -> list[str]:
    """Where what is compared is not what the lanes show."""
    name = contents.get(Recording, separation.recording).name
    return [
        f"The regions that are compared for {title_of(own.speaker)} were accepted earlier, and "
        f"differ from the speakers now proposed in {name}. Accept a speaker again to bring them "
        "into line."
        for own in acceptances(contents, separation)
        if own.differs
    ]


def separation_json(separation: Separation) -> dict[str, Any]:
    turns = [
        {
            "start_s": t.start_s,
            "end_s": t.end_s,
            "speaker": separation.names[t.lane],
            "doubt": t.doubt,
        }
        for t in separation.turns
    ]
    return {"proposed_by": separation.origin, "speakers": separation.names, "turns": turns}
