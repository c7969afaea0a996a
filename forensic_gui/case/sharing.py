"""One original that serves several speakers."""

from collections.abc import Iterator
from dataclasses import replace

from forensic_gui.base.errors import Refusal
from forensic_gui.base.times import Span
from forensic_gui.base.words import clock
from forensic_gui.case.contents import Contents, Recording, Region, Speaker
from forensic_gui.case.edits import (
    Change,
    Edit,
    Mark,
    Owner,
    placed,
    speaker_for,
    title_of,
    with_marks,
    with_regions,
)


def share_channel(identifier: int, owner: Owner, channel: int) -> Edit:
    """Give a whole channel of a recording's original to someone."""

    def edit(contents: Contents) -> Change:
        source = contents.get(Recording, identifier)
        speaker = speaker_for(contents, owner, source.name)
        wanted = replace(source, channel=channel, entries=source.entries.of_the_file())
        if any(
            r.speaker == speaker.id and r.channel == channel for r in same_audio(contents, wanted)
        ):
            raise Refusal(f"That channel belongs to {title_of(speaker)} already.")
        summary = f"Assigned channel {channel} of {source.name} to {title_of(speaker)}"
        return Change("edit", summary, placed(contents, owner, wanted)[0])

    return edit


def share_stretch(identifier: int, owner: Owner, span_s: Span) -> Edit:
    """Give a stretch to someone and take it from all others. What was excluded in it stays so."""

    def edit(contents: Contents) -> Change:
        source = contents.get(Recording, identifier)
        speaker = speaker_for(contents, owner, source.name)
        holders = same_audio(contents, source)
        target = next((r for r in holders if r.speaker == speaker.id), None)
        own = contents.regions_of(target.id) if target else ()
        # With no region to include, all of a recording counts, and one would shut out the rest.
        whole = target is not None and not any(region.kind == "include" for region in own)
        marks = [] if whole else [Mark(*span_s, "include")]
        if target is not source:
            marks += [
                Mark(max(r.start_s, span_s[0]), min(r.end_s, span_s[1]), "exclude", r.label)
                for r in contents.regions_of(source.id)
                if r.kind == "exclude" and not r.given_away and _overlaps(r, span_s)
            ]
        changed = contents
        if target is None:
            changed, target = placed(
                contents, owner, replace(source, entries=source.entries.of_the_file())
            )
        changed = with_marks(changed, target.id, marks)
        for region in own:
            if region.given_away and _overlaps(region, span_s):
                changed = with_regions(changed, list(_outside(region, span_s))).drop([region])
        taken = [
            Region(0, r.id, *span_s, "exclude", speaker.name, True)
            for r in holders
            if r.id != target.id
        ]
        return Change("edit", _summary(source, span_s, speaker), with_regions(changed, taken))

    return edit


def same_audio(contents: Contents, recording: Recording) -> list[Recording]:
    """No channel is chosen only where all carry one signal."""
    return [
        other
        for other in contents.recordings
        if (other.sha256, other.reading) == (recording.sha256, recording.reading)
        and (other.channel == recording.channel or None in (other.channel, recording.channel))
    ]


def _overlaps(region: Region, span_s: Span) -> bool:
    return region.start_s < span_s[1] and span_s[0] < region.end_s


def _outside(region: Region, span_s: Span) -> Iterator[Region]:
    if region.start_s < span_s[0]:
        yield replace(region, end_s=span_s[0])
    if span_s[1] < region.end_s:
        yield replace(region, start_s=span_s[1])


def _summary(source: Recording, span_s: Span, speaker: Speaker) -> str:
    stretch = f"{clock(span_s[0], 2)}–{clock(span_s[1], 2)}"
    return f"Assigned {stretch} of {source.name} to {title_of(speaker)}"
