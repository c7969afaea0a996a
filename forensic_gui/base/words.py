"""Numbers as they are written for people."""

import re
import unicodedata


def count(number: int, noun: str) -> str:
    """A number with its noun, such as “1 frame” or “1,200 frames”."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def clock(seconds: float, decimals: int = 1) -> str:
    """A position or length: 4.5 s, 2:04.5 or 1:02:04.5."""
    minutes, rest = divmod(round(seconds, decimals), 60)
    if not minutes:
        return f"{rest:.{decimals}f} s"
    hours, minutes = divmod(int(minutes), 60)
    tail = f"{rest:0{decimals + 3 if decimals else 2}.{decimals}f}"
    return f"{hours}:{minutes:02}:{tail}" if hours else f"{minutes}:{tail}"


def sentence(text: str) -> str:
    """A cause that was written to follow a name, made to stand alone."""
    return text[:1].upper() + text[1:]


def listed(names: list[str], most: int = 6) -> str:
    """A, B and C; or the first few and how many more."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def span_of(numbers: list[int]) -> str:
    """The range of some numbers in words, such as “2” or “2–5”."""
    return "–".join(map(str, sorted({min(numbers), max(numbers)})))


def natural(name: str) -> list[str | int]:
    """A key by which “session 2” sorts before “session 10”."""
    return [int(part) if n % 2 else part for n, part in enumerate(re.split(r"(\d+)", name))]


def normalised(text: str) -> str:
    """One spelling for all that look alike: é is one character to Windows, and two to macOS."""
    return unicodedata.normalize("NFC", text)


def folded(text: str) -> str:
    """What is compared of names and entries: neither spelling, case nor spacing matters."""
    return " ".join(normalised(normalised(text).casefold()).split())
