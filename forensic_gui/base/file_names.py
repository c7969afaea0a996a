"""Names from a case, made fit to be file names on any system."""

import re
import unicodedata
from collections.abc import Iterable

from forensic_gui.base.words import folded

_LONGEST_BYTES = 200  # file systems allow 255, and a number may be added
_LONGEST_SUFFIX = 12
_WINDOWS_FORBIDS = '<>:"/\\|?*'
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)", re.I)
# These reorder what is displayed, by which “fdp.exe” passes for “exe.pdf”.
_REORDERING = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")


def last_part(name: str) -> str:
    """A name without the folders before it, as either Windows or Unix writes them."""
    return re.split(r"[/\\]", name)[-1]


def stem_and_suffix(name: str) -> tuple[str, str]:
    """A file name before its extension, and the extension with its dot."""
    stem, dot, suffix = name.rpartition(".")
    if not stem or len(suffix) > _LONGEST_SUFFIX:
        return name, ""
    return stem, dot + suffix


def safe_name(name: str) -> str:
    """The name, changed only as far as it takes to be that of one plain, visible file."""

    def is_allowed(character: str) -> bool:
        return not (
            character in _WINDOWS_FORBIDS
            or unicodedata.category(character) in ("Cc", "Cs")
            or unicodedata.bidirectional(character) in _REORDERING
        )

    stem, suffix = stem_and_suffix("".join(c if is_allowed(c) else "_" for c in name))
    stem = stem.encode()[: _LONGEST_BYTES - len(suffix.encode())].decode(errors="ignore")
    name = (stem + suffix).strip(" ").rstrip(". ")
    return f"_{name}" if not name or name[0] == "." or _WINDOWS_DEVICE.match(name) else name


def distinct_names(names: Iterable[str]) -> list[str]:
    """Safe names for files of one folder. A second of one name, in any case, is “name (2)”."""
    wanted = [safe_name(name) for name in names]
    reserved, given = set(map(folded, wanted)), dict[str, str]()
    for name in wanted:
        stem, suffix = stem_and_suffix(name)
        free, number = name, 1
        # A number must not take the name that a later file has by right.
        while folded(free) in given or (number > 1 and folded(free) in reserved):
            number += 1
            free = f"{stem} ({number}){suffix}"
        given[folded(free)] = free
    return list(given.values())
