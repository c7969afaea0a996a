"""The edits by which the examiner overrules what the program detected, or takes that back."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from forensic_gui.base.errors import Refusal
from forensic_gui.base.times import Span
from forensic_gui.case.contents import Contents, Recording
from forensic_gui.case.edits import Change, Edit
from forensic_gui.options.detections import Detection, listing


def within(detections: Sequence[Detection], span_s: Span) -> list[Detection]:
    """The parts of some detections that lie within a stretch of time."""
    start_s, end_s = (round(time_s, 2) for time_s in span_s)
    return [
        replace(own, start_s=max(own.start_s, start_s), end_s=min(own.end_s, end_s))
        for own in detections
        if max(own.start_s, start_s) < min(own.end_s, end_s)
    ]


def overrule(identifier: int, detections: Sequence[Detection]) -> Edit:
    """The edit that says that these stretches are the speaker's own ordinary speech.

    A second voice is overruled as a whole, and only until the channel or the regions change.
    """

    def edit(contents: Contents) -> Change:
        recording = contents.get(Recording, identifier)
        added = [replace(own, overruled=True) for own in detections if own.kind != "second-voice"]
        changed = replace(recording, overruled=(*recording.overruled, *added))
        if len(added) < len(detections):
            changed = replace(changed, one_voice=contents.scope(recording))
        summary = f"{recording.name}: listened, and overruled {_listed(detections)}"
        return Change("edit", summary, contents.put(changed))

    return edit


def restore(identifier: int, detections: Sequence[Detection]) -> Edit:
    """The edit that lets overruled detections stand again."""

    def edit(contents: Contents) -> Change:
        recording = contents.get(Recording, identifier)
        overruled = recording.overruled
        for restored in detections:
            overruled = tuple(rest for own in overruled for rest in _without(own, restored))
            if restored.kind == "second-voice":
                recording = replace(recording, one_voice="")
        summary = f"{recording.name}: no longer overrules {_listed(detections)}"
        return Change("edit", summary, contents.put(replace(recording, overruled=overruled)))

    return edit


def _without(overruled: Detection, restored: Detection) -> Iterator[Detection]:
    if overruled.kind != restored.kind:
        yield overruled
        return
    yield from within([overruled], (0, restored.start_s))
    yield from within([overruled], (restored.end_s, overruled.end_s))


def _listed(detections: Sequence[Detection]) -> str:
    if not detections:
        raise Refusal("Nothing of that kind was detected there.")
    return "; ".join(text for _, text in listing(detections))
