"""Where a stored result and its recomputation differ: in figures and categories, not in wording."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from forensic_gui.base.stored import to_json
from forensic_gui.engine.results import TOLERANCE, Result, ResultKind

_IDENTIFYING = ("name", "sha256", "method", "kind")
"""The keys whose text says what a figure is of, or what a caution is about."""
_NOT_FIGURES = ("fingerprint", "versions", "arrays", "missing")
"""An array's last digit may differ between processors, so what follows from it is compared."""


class Difference(NamedTuple):
    """One value as it is stored and as it was recomputed."""

    place: tuple[str, ...]
    stored: str
    recomputed: str

    def __str__(self) -> str:
        return f"{' '.join(self.place)}: stored {self.stored}, recomputed {self.recomputed}"


def category_differences(stored: dict[str, str], recomputed: dict[str, str]) -> list[Difference]:
    """A later version may add a category, but must keep each that is stored."""
    return [
        Difference((about,), category, recomputed.get(about, "nothing"))
        for about, category in stored.items()
        if recomputed.get(about) != category
    ]


def figure_differences(
    stored: dict[str, Any], recomputed: dict[str, Any], *, same_software: bool
) -> list[Difference]:
    """Between two results as stored JSON, the least deeply nested first.

    Other software may add figures and remarks, such as cautions. The same software must give as
    many of each, however it words them.
    """
    sides = (
        {k: v for k, v in side.items() if k not in _NOT_FIGURES} for side in (stored, recomputed)
    )
    found = _differences(next(sides), next(sides), (), same_software)
    return sorted(found, key=lambda difference: len(difference.place))


def _differences(
    stored: Any, recomputed: Any, place: tuple[str, ...], same_software: bool
) -> Iterator[Difference]:
    if isinstance(stored, dict) and isinstance(recomputed, dict):
        for key in stored | recomputed if same_software else stored:
            inner = (*place, key)
            yield from _differences(stored.get(key), recomputed.get(key), inner, same_software)
    elif isinstance(stored, list) and isinstance(recomputed, list):
        yield from _list_differences(stored, recomputed, place, same_software)
    elif isinstance(stored, str) and isinstance(recomputed, str):
        # A later version may ship another model, and then only the figures count.
        compared = place[-1] in _IDENTIFYING or (same_software and place[0] == "models")
        if stored != recomputed and compared:
            yield Difference(place, _shown(stored), _shown(recomputed))
    elif isinstance(stored, float) and isinstance(recomputed, float | int):
        if not math.isclose(stored, recomputed, rel_tol=TOLERANCE, abs_tol=TOLERANCE):
            yield Difference(place, _shown(stored), _shown(recomputed))
    elif stored != recomputed:
        yield Difference(place, _shown(stored), _shown(recomputed))


def _list_differences(
    stored: list[Any], recomputed: list[Any], place: tuple[str, ...], same_software: bool
) -> Iterator[Difference]:
    if not same_software and not _has_figures([stored, recomputed]):
        return
    if _has_distinct_names(stored) and _has_distinct_names(recomputed):
        # So that a suspect is compared with himself, wherever he is now ranked.
        by_name = [{f"“{item['name']}”": item for item in side} for side in (stored, recomputed)]
        for name in by_name[0] | by_name[1]:
            items = (side.get(name) for side in by_name)
            yield from _differences(next(items), next(items), (*place, name), same_software)
    elif len(stored) != len(recomputed):
        yield Difference((*place, "(how many)"), str(len(stored)), str(len(recomputed)))
    else:
        for number, items_at in enumerate(zip(stored, recomputed, strict=True), 1):
            yield from _differences(items_at[0], items_at[1], (*place, str(number)), same_software)


def _has_figures(value: Any) -> bool:
    if isinstance(value, dict):
        return any(map(_has_figures, value.values()))
    if isinstance(value, list):
        return any(map(_has_figures, value))
    return isinstance(value, int | float)


def _has_distinct_names(items: list[Any]) -> bool:
    names = {str(item["name"]) for item in items if isinstance(item, dict) and "name" in item}
    return len(names) == len(items)


def _shown(value: Any) -> str:
    if value is None:
        return "nothing"
    return f"{value:.8g}" if isinstance(value, float) else str(value)[:80]


def result_differences(
    kind: ResultKind[Any],
    stored_text: str,
    stored: Result,
    recomputed: Result,
    *,
    same_software: bool,
) -> list[Difference]:
    """The categories and then the figures in which a stored result and a new one differ."""
    return [
        *category_differences(kind.categories(stored), kind.categories(recomputed)),
        *figure_differences(
            msgspec.json.decode(stored_text),
            msgspec.json.decode(to_json(recomputed)),
            same_software=same_software,
        ),
    ]
