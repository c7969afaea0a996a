"""Where a stored result and its recomputation differ."""

import math
from collections.abc import Iterator
from typing import Any

from forensic_gui.features.comparison.results import TOLERANCE


def disagreements(stored: Any, again: Any, place: str, wording: bool) -> Iterator[str]:
    """Both are plain JSON values. Without `wording`, texts may differ and `again` may have more."""
    if not wording and place.endswith(" notes"):
        return
    if (
        isinstance(stored, dict)
        and isinstance(again, dict)
        and (stored.keys() == again.keys() if wording else stored.keys() <= again.keys())
    ):
        place = f"{place} “{stored['name']}”" if "name" in stored else place
        for key in stored:
            yield from disagreements(
                stored[key], again[key], f"{place} {key}".strip(), wording or key == "name"
            )
    elif (
        isinstance(stored, list | tuple)
        and isinstance(again, list | tuple)
        and len(stored) == len(again)
    ):
        for one, other in zip(stored, again, strict=True):
            yield from disagreements(one, other, place, wording)
    elif isinstance(stored, float) and isinstance(again, float | int):
        if not math.isclose(stored, again, rel_tol=TOLERANCE, abs_tol=TOLERANCE):
            yield f"{place}: stored {stored:.8g}, recomputed {again:.8g}"
    elif stored != again and (wording or not (isinstance(stored, str) and isinstance(again, str))):
        yield f"{place}: stored {str(stored)[:80]}, recomputed {str(again)[:80]}"
