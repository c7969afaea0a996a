"""A proposal of who speaks when, as words, a table and JSON."""

from typing import Any

from forensic_gui.base.words import clock
from forensic_gui.case.contents import Contents, Recording
from forensic_gui.case.diarization import Diarization
from forensic_gui.case.edits import title_of
from forensic_gui.features.diarization.edits import acceptances


def speakers_table(contents: Contents, diarization: Diarization) -> list[list[str]]:
    """A header, and a row for each speaker: turns, time and whether accepted."""
    accepted = list(acceptances(contents, diarization))
    return [["Speaker", "Turns", "Sure", "Left out", "Accepted"]] + [
        [
            name,
            str(len(diarization.sure(lane))),
            *map(clock, diarization.seconds(lane)),
            "; ".join(f"as {title_of(own.speaker)}" for own in accepted if own.lane == lane)
            or "no",
        ]
        for lane, name in enumerate(diarization.names)
    ]


def differences(contents: Contents, diarization: Diarization) -> list[str]:
    """Where what is compared is not what the lanes show."""
    name = contents.get(Recording, diarization.recording).name
    return [
        f"The regions that are compared for {title_of(own.speaker)} were accepted earlier, and "
        f"differ from the speakers now proposed in {name}. Accept a speaker again to bring them "
        "into line."
        for own in acceptances(contents, diarization)
        if own.differs
    ]


def diarization_json(diarization: Diarization) -> dict[str, Any]:
    """A diarization's origin, speakers and turns, under the documented JSON keys."""
    turns = [
        {
            "start_s": t.start_s,
            "end_s": t.end_s,
            "speaker": diarization.names[t.lane],
            "doubt": t.doubt,
        }
        for t in diarization.turns
    ]
    return {"proposed_by": diarization.origin, "speakers": diarization.names, "turns": turns}


def turn_rows(diarization: Diarization) -> list[list[str]]:
    """Each turn's start and end in seconds, its speaker, and any doubt."""
    return [
        [f"{turn.start_s:.2f}", f"{turn.end_s:.2f}", diarization.names[turn.lane], turn.doubt]
        for turn in diarization.turns
    ]
