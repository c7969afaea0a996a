"""Changing a proposal of who speaks when, and accepting one of its speakers."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from forensic_gui.base.errors import Refusal
from forensic_gui.base.times import Span
from forensic_gui.base.words import clock, count
from forensic_gui.case.contents import Contents, Recording, Region, Speaker
from forensic_gui.case.diarization import CORRECTED, Diarization, common, without
from forensic_gui.case.edits import (
    Change,
    Edit,
    Owner,
    free_name,
    placed,
    speaker_for,
    title_of,
    with_regions,
)
from forensic_gui.case.sharing import same_audio

_CHANGED = "The proposed speakers have changed meanwhile. Do that again."


def diarization_of(contents: Contents, recording: int) -> Diarization:
    """A recording's diarization. Refuses if it has none."""
    if (found := contents.diarization(recording)) is None:
        name = contents.get(Recording, recording).name
        raise Refusal(f"The speakers of {name} have not been separated.")
    return found


def propose(diarization: Diarization) -> Edit:
    """The edit that stores a diarization in place of the recording's earlier one."""

    def edit(contents: Contents) -> Change:
        name = contents.get(Recording, diarization.recording).name
        before = contents.diarization(diarization.recording)
        if contents.get(Recording, diarization.recording).channel != diarization.channel:
            raise Refusal(f"The channel of {name} has changed meanwhile. Separate it again.")
        changed = contents.put(replace(diarization, id=before.id if before else contents.next_id()))
        summary = (
            f"{name}: {count(len(diarization.names), 'speaker')} proposed by {diarization.origin}"
        )
        return Change("edit", summary, changed)

    return edit


def discard(recording: int) -> Edit:
    """The edit that removes a recording's diarization."""

    def edit(contents: Contents) -> Change:
        summary = f"{contents.get(Recording, recording).name}: discarded the proposed speakers"
        return Change("remove", summary, contents.drop([diarization_of(contents, recording)]))

    return edit


def _changing(seen: Diarization, what: str, change: Callable[[Diarization], Diarization]) -> Edit:
    def edit(contents: Contents) -> Change:
        now = _unchanged(contents, seen)
        return Change(
            "edit",
            f"{contents.get(Recording, seen.recording).name}: {what}",
            contents.put(change(now)),
        )

    return edit


def _unchanged(contents: Contents, seen: Diarization) -> Diarization:
    """A lane's number means nothing once the lanes have changed."""
    now = diarization_of(contents, seen.recording)
    if (now.names, now.origin) != (seen.names, seen.origin):
        raise Refusal(_CHANGED)
    return now


def rename(seen: Diarization, lane: int, name: str) -> Edit:
    """The edit that renames one speaker of a diarization."""

    def change(now: Diarization) -> Diarization:
        others = now.names[:lane] + now.names[lane + 1 :]
        return replace(now, names=(*others[:lane], free_name(name, others), *others[lane:]))

    return _changing(seen, f"renamed “{seen.names[lane]}” to “{name.strip()}”", change)


def merge(seen: Diarization, lane: int, into: int) -> Edit:
    """The edit that gives all of one speaker's turns to another."""
    if lane == into:
        raise Refusal("Choose two different speakers to merge.")
    what = f"merged “{seen.names[lane]}” into “{seen.names[into]}”"
    return _changing(seen, what, lambda now: now.merged(lane, into))


def give(seen: Diarization, span_s: Span, lane: int | None) -> Edit:
    """The lane after the last is a new one. None marks the stretch as doubtful."""
    if not 0 <= span_s[0] < span_s[1]:
        raise Refusal(f"A stretch cannot run from {span_s[0]:g} s to {span_s[1]:g} s.")

    def change(now: Diarization) -> Diarization:
        return (now.with_new_lane() if lane == len(now.names) else now).given(span_s, lane)

    whom = "no one" if lane is None else f"“{change(seen).names[lane]}”"
    return _changing(seen, f"gave {clock(span_s[0], 2)}–{clock(span_s[1], 2)} to {whom}", change)


def split(seen: Diarization, lane: int, halves: Diarization) -> Edit:
    """`halves` separates that lane's sure turns in two."""

    def change(now: Diarization) -> Diarization:
        if now.sure(lane) != seen.sure(lane):
            raise Refusal(_CHANGED)
        kept = [turn for turn in now.turns if turn.lane != lane or turn.doubt]
        new = (t._replace(lane=len(now.names) if t.lane else lane) for t in halves.turns)
        return now.with_new_lane().with_turns([*kept, *new])

    return _changing(seen, f"split “{seen.names[lane]}” in two", change)


def accept(seen: Diarization, lane: int, owner: Owner) -> Edit:
    """The lane's sure turns become all that is included for that person of this audio.

    Everyone else loses them. Whoever still has all the rest loses what is doubtful too.
    """

    def edit(contents: Contents) -> Change:
        now, source = _unchanged(contents, seen), contents.get(Recording, seen.recording)
        if not (sure := now.sure(lane)):
            raise Refusal(f"“{now.names[lane]}” has nothing but doubtful stretches.")
        speaker, holders = speaker_for(contents, owner, source.name), same_audio(contents, source)
        changed, target = contents, next((r for r in holders if r.speaker == speaker.id), None)
        if target is None:
            fresh = replace(source, entries=source.entries.of_the_file(), condition=None)
            changed, target = placed(contents, owner, fresh)
        label, origin = now.names[lane], now.origin + CORRECTED * now.corrected
        own = contents.regions_of(target.id)
        outdated = [region for region in own if region.kind == "include" or region.given_away]
        replaced = sum(region.kind == "include" for region in own)
        present = {(r.start_s, r.end_s) for r in own if r.kind == "exclude" and not r.given_away}
        added = [
            Region(0, target.id, *span_s, "exclude", why)
            for span_s, why in _left_out(contents, now).items()
            if span_s not in present
        ]
        added += [Region(0, target.id, *span, "include", label, False, origin) for span in sure]
        doubts = [turn[:2] for turn in now.turns if turn.doubt]
        for other in (r for r in holders if r.id != target.id):
            theirs = contents.regions_of(other.id)
            outdated += [
                r for r in theirs if r.proposed and r.given_away and r.label == speaker.name
            ]
            includes = [(r.start_s, r.end_s) for r in theirs if r.kind == "include"]
            lost = common(sure, includes) if includes else without([*sure, *doubts], [])
            added += [
                Region(0, other.id, *span, "exclude", speaker.name, True, origin) for span in lost
            ]
        instead = f", in place of {replaced} included before" if replaced else ""
        summary = (
            f"Accepted “{label}” of {source.name} ({count(len(sure), 'region')}, "
            f"{now.seconds(lane)[0]:.1f} s) for {title_of(speaker)}"
            f"{instead}; proposed by {origin}"
        )
        return Change("edit", summary, with_regions(changed, added).drop(outdated))

    return edit


def _left_out(contents: Contents, diarization: Diarization) -> dict[Span, str]:
    """What the examiner excluded or did not include, which stays so when the includes go."""
    own = [
        r for r in contents.regions_of(diarization.recording) if not (r.proposed or r.given_away)
    ]
    found = {(r.start_s, r.end_s): r.label for r in own if r.kind == "exclude"}
    if includes := [(r.start_s, r.end_s) for r in own if r.kind == "include"]:
        found |= dict.fromkeys(without([(0, diarization.duration_s)], includes), "not included")
    return found


class Acceptance(NamedTuple):
    """A speaker of the case whose regions were accepted from a diarization."""

    speaker: Speaker
    lane: int | None
    """The one that most of the accepted regions lie in."""
    differs: bool
    """Whether the regions are no longer that lane's sure turns."""


def acceptances(contents: Contents, diarization: Diarization) -> Iterator[Acceptance]:
    """Each speaker who has accepted regions in the diarization's audio."""
    for holder in same_audio(contents, contents.get(Recording, diarization.recording)):
        regions = contents.regions_of(holder.id)
        includes = [(r.start_s, r.end_s) for r in regions if r.kind == "include"]
        used = without(includes, [(r.start_s, r.end_s) for r in regions if r.given_away])
        if used and any(region.proposed for region in regions if region.kind == "include"):
            shared = {
                lane: sum(end - start for start, end in common(used, diarization.sure(lane)))
                for lane in range(len(diarization.names))
            }
            lane = max(shared, key=shared.__getitem__) if any(shared.values()) else None
            same = lane is not None and used == without(diarization.sure(lane), [])
            yield Acceptance(contents.get(Speaker, holder.speaker), lane, not same)
