"""Subtitles and transcripts as SubRip (.srt) and WebVTT (.vtt)."""

import html
import re

from forensic_gui.base.errors import Refusal
from forensic_gui.case.labels.tier import Interval, Tier

_TIME = r"(?:(\d{1,4}):)?(\d{1,2}):([0-5]\d(?:[.,]\d{1,6})?)"
_TIMING = re.compile(rf"\s*{_TIME}\s*-->\s*{_TIME}(?:\s.*)?")
_FIRST_TIMING = re.compile(r"^[ \t]*[\d:.,]+[ \t]*-->[ \t]*\d", re.MULTILINE)
_MARKUP = re.compile(r"</?[A-Za-z\d][^<>]{0,200}>|\{\\[^{}]{0,200}\}")
_VOICE = re.compile(r"<v(?:\.[^\s<>]{1,80})?[ \t]+([^<>]{1,200})>")
# "Ann: ", "[SPEAKER_00]: " or ">> Mr Lee: ", but not a time, or a sentence that has a colon.
_NAME = re.compile(
    r"^[->\s]{0,4}\[?([^\W\d][\w.'-]{0,30}(?: [\w.'-]{1,30}){0,2})\]?:(?:\s|$)", re.MULTILINE
)


def is_subtitles(text: str) -> bool:
    """Whether the text is SubRip or WebVTT."""
    return text.lstrip().startswith("WEBVTT") or _FIRST_TIMING.search(text) is not None


def read_subtitles(text: str) -> list[Tier]:
    """A tier of each cue's words, after one of its speakers if the cues name them."""
    cues = _cues(text)
    if not cues:
        raise Refusal("it has no cues.")
    named = [_VOICE.findall(cue.label) for cue in cues]
    plain = [cue._replace(label=html.unescape(_MARKUP.sub("", cue.label))) for cue in cues]
    if not any(named):
        named = [_NAME.findall(cue.label) for cue in plain]
        if 2 * sum(map(bool, named)) <= len(cues):  # a few colons are part of what was said
            named = [[] for _ in cues]
    speakers = tuple(
        cue._replace(label=html.unescape(name).strip())
        for cue, names in zip(cues, named, strict=True)
        for name in dict.fromkeys(names)
    )
    lines = tuple(cue._replace(label=" ".join(cue.label.split())) for cue in plain)
    # A cue that holds only a name, or a letter, is how some programs export their turns.
    words = Tier("text", lines, dependent=any(len(line.label.split()) > 3 for line in lines))
    return [Tier("speakers", speakers), words] if speakers else [words]


def _cues(text: str) -> list[Interval]:
    """A cue's text ends at an empty line. What follows that is a number, a name or a comment."""
    cues: list[tuple[float, float, list[str]]] = []
    in_cue = False
    for number, line in enumerate(text.splitlines(), 1):
        if timing := _TIMING.fullmatch(line):
            if in_cue and cues[-1][2] and cues[-1][2][-1].strip() == str(len(cues) + 1):
                cues[-1][2].pop()  # the next cue's number, with no empty line before it
            cues.append((_seconds(*timing.groups()[:3]), _seconds(*timing.groups()[3:]), []))
            in_cue = True
        elif re.match(r"\s*-?\d[\d:.,]*\s*-+>|\s*\d\d?:\d\d:\d\d[.,]\d+\s*\S*\s*$", line):
            raise Refusal(
                f"line {number} is not a cue's times, as in 00:00:01,500 --> 00:00:04,250."
            )
        elif not line.strip():
            in_cue = in_cue and not cues[-1][2]
        elif in_cue:
            cues[-1][2].append(line)
    return [Interval(start_s, end_s, "\n".join(lines)) for start_s, end_s, lines in cues]


def _seconds(hours: str | None, minutes: str, seconds: str) -> float:
    return round(int(hours or 0) * 3600 + int(minutes) * 60 + float(seconds.replace(",", ".")), 6)
