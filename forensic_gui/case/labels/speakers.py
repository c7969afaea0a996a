"""Finding who speaks when among the tiers of a label file."""

import itertools
import re
from collections.abc import Sequence

from forensic_gui.base.errors import Refusal
from forensic_gui.base.words import folded
from forensic_gui.case.labels.tier import Interval, Tier

_ABOUT_SPEAKERS = re.compile(r"(?:speaker|talker|participant)s?(?:[ _]?(?:name|id))?|who|turns?")
_MOST_SPEAKERS = 50
# Tiers of words and of phones cover the same time. People talk at once for far less of theirs.
_MOST_SHARED = 0.8


def tiers_named(tiers: Sequence[Tier], text: str) -> list[Tier]:
    """Those with this name, or else in another case, or else the one with this number from 1."""
    return (
        [tier for tier in tiers if tier.name == text]
        or [tier for tier in tiers if folded(tier.name) == folded(text)]
        or [tier for number, tier in enumerate(tiers, 1) if str(number) == text]
    )


def choose_one(tiers: Sequence[Tier]) -> Refusal:
    """The refusal that lists the tiers to choose from."""
    numbered = enumerate(tiers[:_MOST_SPEAKERS], 1)
    listed = ", ".join(f"{number} {t.name} ({len(t.intervals)})" for number, t in numbered)
    return Refusal(f"Choose one tier by its name or number: {listed}.")


def by_tier(tiers: Sequence[Tier]) -> Tier:
    """Every interval, labelled with its tier's participant, or else its tier's name."""
    intervals = (
        interval._replace(label=tier.participant or tier.name)
        for tier in tiers
        for interval in tier.intervals
    )
    return Tier("speakers", tuple(sorted(intervals)))


def tier_for_each_speaker(tiers: Sequence[Tier]) -> Tier | None:
    """`by_tier`, if the tiers take turns as speakers do."""
    own = [tier for tier in tiers if tier.intervals and not tier.points and not tier.dependent]
    if len(own) > _MOST_SPEAKERS or (len(own) < 2 and not any(tier.participant for tier in own)):
        return None
    for one, other in itertools.combinations(own, 2):
        if one.participant and other.participant:
            continue
        lengths_s = _covered_s(one.intervals), _covered_s(other.intervals)
        shared_s = sum(lengths_s) - _covered_s((*one.intervals, *other.intervals))
        if shared_s > _MOST_SHARED * min(lengths_s):
            return None
    return by_tier(own)


def speakers_tier(tiers: Sequence[Tier], chosen: Sequence[str] = ()) -> Tier:
    """A tier whose labels are the speakers.

    The labels of one chosen tier are the speakers, and several chosen tiers are a speaker each.
    """
    if chosen:
        found = [tiers_named(tiers, text) for text in chosen]
        if any(len(each) != 1 for each in found):
            raise choose_one(tiers)
        return found[0][0] if len(found) == 1 else by_tier([each[0] for each in found])
    named = [tier for tier in tiers if _ABOUT_SPEAKERS.fullmatch(folded(tier.name))]
    if len(named) == 1:
        return named[0]
    if (merged := tier_for_each_speaker(tiers)) is not None:
        return merged
    if len(own := [tier for tier in tiers if not tier.points and not tier.dependent]) == 1:
        return own[0]
    if not own:
        raise Refusal("it names no speakers. In subtitles, start each cue as in “Ann: hello”.")
    raise Refusal(
        f"it has {len(tiers)} tiers, and it is not clear which hold the speakers. Name that tier "
        "“speakers”, or give --tier for it, or --tier for each speaker's own."
    )


def _covered_s(intervals: Sequence[Interval]) -> float:
    covered_s = reached_s = 0.0
    for start_s, end_s, _ in sorted(intervals):
        covered_s += max(end_s - max(start_s, reached_s), 0)
        reached_s = max(reached_s, end_s)
    return covered_s
