"""Changing a proposal of who speaks when, and accepting one of its speakers."""

from collections.abc import Callable
from dataclasses import replace

from forensic_gui.base.errors import Refusal
from forensic_gui.base.words import clock, count
from forensic_gui.case.contents import Contents, Recording, Region
from forensic_gui.case.edits import Change, Edit, Owner, placed, speaker_for, title_of
from forensic_gui.case.sharing import same_audio, with_regions
from forensic_gui.case.turns import Separation, Span, Turn, joined


def separation_of(contents: Contents, recording: int) -> Separation:
    if (found := contents.separation(recording)) is None:
        name = contents.get(Recording, recording).name
        raise Refusal(f"The speakers of {name} have not been separated.")
    return found


def propose(separation: Separation) -> Edit:
    def edit(contents: Contents) -> Change:
        name, before = (
            contents.get(Recording, separation.recording).name,
            contents.separation(separation.recording),
        )
        changed = contents.put(replace(separation, id=before.id if before else contents.next_id()))
        summary = (
            f"{name}: {count(len(separation.names), 'speaker')} proposed by {separation.origin}"
        )
        return Change("edit", summary, changed)

    return edit


def discard(recording: int) -> Edit:
    def edit(contents: Contents) -> Change:
        summary = f"{contents.get(Recording, recording).name}: discarded the proposed speakers"
        return Change("remove", summary, contents.drop([separation_of(contents, recording)]))

    return edit


def _changing(seen: Separation, what: str, change: Callable[[Separation], Separation]) -> Edit:
    def edit(contents: Contents) -> Change:
        now = _unchanged(contents, seen)
        return Change(
            "edit",
            f"{contents.get(Recording, seen.recording).name}: {what}",
            contents.put(change(now)),
        )

    return edit


def _unchanged(contents: Contents, seen: Separation) -> Separation:
    """A lane's number means nothing once the lanes have changed."""
    now = separation_of(contents, seen.recording)
    if (now.names, now.origin) != (seen.names, seen.origin):
        raise Refusal("The proposed speakers have changed meanwhile. Do that again.")
    return now


def rename(seen: Separation, lane: int, name: str) -> Edit:
    def change(now: Separation) -> Separation:
        others = now.names[:lane] + now.names[lane + 1 :]
        if not name.strip() or name.strip().casefold() in map(str.casefold, others):
            raise Refusal("Choose a name that is not empty and that no one else has.")
        return replace(now, names=(*others[:lane], name.strip(), *others[lane:]))

    return _changing(seen, f"renamed “{seen.names[lane]}” to “{name.strip()}”", change)


def merge(seen: Separation, lane: int, into: int) -> Edit:
    if lane == into:
        raise Refusal("Choose two different speakers to merge.")
    what = f"merged “{seen.names[lane]}” into “{seen.names[into]}”"
    return _changing(seen, what, lambda now: now.merged(lane, into))


def give(seen: Separation, span_s: Span, lane: int | None) -> Edit:
    """The lane after the last is a new one. None marks the stretch as doubtful."""
    if not 0 <= span_s[0] < span_s[1]:
        raise Refusal(f"A stretch cannot run from {span_s[0]:g} s to {span_s[1]:g} s.")

    def change(now: Separation) -> Separation:
        return (now.with_new_lane() if lane == len(now.names) else now).given(span_s, lane)

    whom = "no one" if lane is None else f"“{change(seen).names[lane]}”"
    return _changing(seen, f"gave {clock(span_s[0], 2)}–{clock(span_s[1], 2)} to {whom}", change)


def split(seen: Separation, lane: int, halves: Separation) -> Edit:
    """`halves` separates that lane's sure turns in two."""

    def change(now: Separation) -> Separation:
        if now.sure(lane) != seen.sure(lane):
            raise Refusal("The proposed speakers have changed meanwhile. Do that again.")
        kept = [turn for turn in now.turns if turn.lane != lane or turn.doubt]
        new = (t._replace(lane=len(now.names) if t.lane else lane) for t in halves.turns)
        return now.with_new_lane().with_turns([*kept, *new])

    return _changing(seen, f"split “{seen.names[lane]}” in two", change)


def accept(seen: Separation, lane: int, owner: Owner) -> Edit:
    """The lane's sure turns become all that is included for that person of this audio.

    Everyone else loses them, and all that is doubtful too.
    """

    def edit(contents: Contents) -> Change:
        now, source = _unchanged(contents, seen), contents.get(Recording, seen.recording)
        if not (sure := now.sure(lane)):
            raise Refusal(f"“{now.names[lane]}” has nothing but doubtful stretches.")
        speaker, holders = speaker_for(contents, owner, source.name), same_audio(contents, source)
        changed, target = contents, next((r for r in holders if r.speaker == speaker.id), None)
        label, origin = now.names[lane], now.origin + ", and corrected" * now.corrected
        added = [
            replace(r, recording=0)
            for r in contents.regions_of(source.id)
            if r.kind == "exclude" and not r.given_away and target is not source
        ]
        if target is None:
            fresh = replace(source, entries=source.entries.of_the_file(), condition=None)
            changed, target = placed(contents, owner, fresh)
        outdated = [
            region
            for region in contents.regions_of(target.id)
            if region.proposed or (region.kind == "include" and target is source)
        ]
        added = [replace(region, recording=target.id) for region in added]
        added += [Region(0, target.id, *span, "include", label, False, origin) for span in sure]
        lost = joined(Turn(t.start_s, t.end_s, 0) for t in now.turns if t.lane == lane or t.doubt)
        for other in (r for r in holders if r.id != target.id):
            own = contents.regions_of(other.id)
            accepted = [r for r in own if r.kind == "include" and r.proposed]
            # Whoever was accepted before keeps what does not clash, and needs no exclusions.
            if not accepted or _clash(sure, accepted):
                added += [
                    Region(0, other.id, *t[:2], "exclude", speaker.name, True, origin) for t in lost
                ]
        summary = (
            f"Accepted “{label}” of {source.name} ({count(len(sure), 'region')}, "
            f"{now.seconds(lane)[0]:.1f} s) for {title_of(speaker)}; proposed by {origin}"
        )
        return Change("edit", summary, with_regions(changed, added).drop(outdated))

    return edit


def _clash(spans_s: list[Span], regions: list[Region]) -> bool:
    both = joined(Turn(*span, 0) for span in (*spans_s, *((r.start_s, r.end_s) for r in regions)))
    apart = sum(end - start for start, end in spans_s) + sum(r.end_s - r.start_s for r in regions)
    return sum(turn.end_s - turn.start_s for turn in both) < apart - 1e-6
