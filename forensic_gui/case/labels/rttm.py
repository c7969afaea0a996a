"""RTTM, the usual file for who speaks when."""

import re
from collections.abc import Sequence
from pathlib import Path

from forensic_gui.base.errors import Refusal
from forensic_gui.case.labels.tier import Interval, Tier

_SECONDS = r"(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?"
_START = re.compile(
    r"^[ \t]*SPEAKER[ \t].{1,500}?[ \t]\d+[ \t]+[\d.]", re.MULTILINE | re.IGNORECASE
)
# A file's name may have spaces and numbers, so the times are known by the two fields after them.
_LINE = re.compile(
    rf"speaker (.+? \S+) ({_SECONDS}) ({_SECONDS}) [^\s\d.]\S* [^\s\d.]\S* "
    r"(?:(.+?) <NA> <NA>|(\S+)(?: <NA>| [-\d.,]+){0,2})",
    re.IGNORECASE,
)
_LONGEST_LINE = 1000


def is_rttm(text: str) -> bool:
    """Whether the text has a line of NIST's RTTM format."""
    return _START.search(text) is not None


def read_rttm(text: str) -> Tier:
    """The SPEAKER lines of an RTTM file, as one tier."""
    intervals, files = [], set()
    for number, line in enumerate(text.splitlines(), 1):
        words = line.lstrip("\ufeff").split()  # joined files keep their byte order marks
        is_comment = not words or words[0].startswith((";", "#"))
        if not is_comment and "SPEAKER" in words[0].upper():
            if not (found := _LINE.fullmatch(" ".join(words)[:_LONGEST_LINE])):
                raise Refusal(
                    f"line {number} is not RTTM. After SPEAKER it needs the file, the channel, the "
                    "start and the duration in seconds, two more fields, and a name."
                )
            start_s, length_s = (float(found[n].replace(",", ".")) for n in (2, 3))
            intervals.append(Interval(start_s, round(start_s + length_s, 6), found[4] or found[5]))
            files.add(found[1])
    if len(files) > 1:
        raise Refusal(
            "it has turns for several files or channels. Keep only this recording's lines."
        )
    return Tier("speakers", tuple(sorted(intervals)))


def write_rttm(path: Path, tiers: Sequence[Tier], name: str) -> None:
    """Write the tiers' intervals as RTTM, for the recording called `name`."""

    def word(text: str) -> str:
        return "_".join(text.split())

    lines = (
        f"SPEAKER {word(name)} 1 {start_s:.3f} {end_s - start_s:.3f} <NA> <NA> "
        f"{word(label) or word(tier.name)} <NA> <NA>\n"
        for tier in tiers
        for start_s, end_s, label in tier.intervals
    )
    path.write_text("".join(lines), "utf-8")
