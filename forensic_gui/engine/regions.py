"""Regions and segments to and from label files."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import get_args

from forensic_gui.base.errors import Refusal
from forensic_gui.base.words import clock, folded, normalised
from forensic_gui.case.contents import Recording, Region, RegionKind
from forensic_gui.case.edits import Mark
from forensic_gui.case.labels.files import label_writer
from forensic_gui.case.labels.speakers import choose_one, tier_for_each_speaker, tiers_named
from forensic_gui.case.labels.tier import Interval, Tier
from forensic_gui.dsp.segments import Segmentation
from forensic_gui.engine.session import Session

REGION_KINDS: tuple[RegionKind, ...] = get_args(RegionKind)


def evident_meaning(tier: Tier) -> RegionKind | None:
    """What a tier means if it is named for a kind of region, as exported tiers are."""
    return next((kind for kind in REGION_KINDS if tier.name.split()[:1] == [kind]), None)


def marks_from(tier: Tier, meanings: Mapping[str, RegionKind | None]) -> list[Mark]:
    """A region for each label that has a meaning. A point has no length, so it is only a note."""
    return [
        Mark(start_s, end_s, kind if end_s > start_s else "note", label)
        for start_s, end_s, label in tier.intervals
        if (kind := meanings.get(label))
    ]


def chosen_marks(
    tiers: Sequence[Tier], tier: str | None, meanings: Mapping[str, RegionKind]
) -> list[Mark]:
    """The regions for a typed choice of tier and meanings. The label * stands for the rest."""
    if tier is None and not meanings and all(map(evident_meaning, tiers)):
        return [mark for t in tiers for mark in marks_from(t, _same_for_all(t, evident_meaning(t)))]
    meanings = {normalised(label): kind for label, kind in meanings.items()}
    by_folded = {folded(label): kind for label, kind in meanings.items()}
    wanted = set(by_folded) - {"*"}
    chosen = _evident_tiers(tiers, wanted) if tier is None else tiers_named(tiers, tier)
    if len(chosen) != 1:
        raise choose_one(tiers)
    present = _same_for_all(chosen[0], meanings.get("*"))
    if not meanings or wanted - set(map(folded, present)):
        listed = ", ".join(f"“{label}”" for label in list(present)[:30])
        raise Refusal(f"Say which labels to include or exclude. The tier has {listed}.")
    return marks_from(
        chosen[0],
        {k: meanings.get(k) or by_folded.get(folded(k), rest) for k, rest in present.items()},
    )


def _evident_tiers(tiers: Sequence[Tier], wanted: set[str]) -> list[Tier]:
    """Those that could be meant when none is named: one, if the labels leave no doubt."""
    if len(tiers) > 1 and len({tuple(i[:2] for i in tier.intervals) for tier in tiers}) == 1:
        if not wanted:  # any would give the same stretches
            return [tiers[0]]
    elif (speakers := tier_for_each_speaker(tiers)) and wanted <= _folded_labels(speakers):
        return [speakers]
    if len(tiers) == 1 or not wanted:
        return list(tiers)
    return [tier for tier in tiers if wanted <= _folded_labels(tier)]


def _folded_labels(tier: Tier) -> set[str]:
    return {folded(interval.label) for interval in tier.intervals}


def _same_for_all(tier: Tier, kind: RegionKind | None) -> dict[str, RegionKind | None]:
    return {interval.label: kind for interval in tier.intervals}


def require_within(marks: Sequence[Mark], duration_s: float) -> None:
    """Refuse imported marks if there are none, or if their times do not fit the recording."""
    if not marks:
        raise Refusal("None of the labels was given a meaning, so there is nothing to import.")
    for mark in marks:
        Region(0, 0, *mark)  # which refuses times out of order
    if (last_s := max(mark.start_s for mark in marks)) > duration_s:
        raise Refusal(
            f"A region starts at {clock(last_s)}, but the recording ends at {clock(duration_s)}. "
            "Check that its times belong to this recording and are in seconds."
        )


def export_regions(session: Session, recording: Recording, path: Path) -> None:
    """Export a recording's regions as a label file, with a tier for each kind."""
    regions = session.contents.regions_of(recording.id)
    tiers = [
        Tier(kind, tuple(Interval(r.start_s, r.end_s, r.label) for r in regions if r.kind == kind))
        for kind in REGION_KINDS
    ]
    _export(session, recording, path, "regions", tiers)


def export_segments(
    session: Session, recording: Recording, segmentation: Segmentation, path: Path
) -> None:
    """Export a recording's pseudostationary segments as a label file."""
    times_s = segmentation.times_s.round(6).tolist()
    intervals = tuple(Interval(a, b, f"segment {n}") for n, (a, b) in enumerate(times_s, 1))
    _export(session, recording, path, "segments", [Tier("segments", intervals)])


def _export(
    session: Session, recording: Recording, path: Path, what: str, tiers: list[Tier]
) -> None:
    write = label_writer(path.name, tiers, session.speech_store.format(recording).duration_s)
    session.export(path, f"the {what} of {recording.name}", write)
