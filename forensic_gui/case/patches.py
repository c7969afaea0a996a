"""What an edit changed within one item, so that the log need not repeat all of it."""

from collections.abc import Iterator
from typing import Any, NamedTuple


class Patch(NamedTuple):
    """One changed value of an item's JSON, or one changed run within a list."""

    item: str
    """The item's key."""
    path: tuple[str, ...]
    """The keys that lead to the value."""
    start: int | None
    """Where the run begins in the list, or None if the whole value changed."""
    before: Any
    after: Any

    def reversed(self) -> Patch:
        return self._replace(before=self.after, after=self.before)


def patches_between(
    item: str, before: Any, after: Any, path: tuple[str, ...] = ()
) -> Iterator[Patch]:
    """What leads from one JSON value of an item to the next."""
    if before == after:
        return
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before:
            yield from patches_between(item, before[key], after[key], (*path, key))
    elif isinstance(before, list) and isinstance(after, list):
        start = _common_start(before, after)
        unchanged_end = _common_start(before[start:][::-1], after[start:][::-1])
        yield Patch(
            item,
            path,
            start,
            before[start : len(before) - unchanged_end],
            after[start : len(after) - unchanged_end],
        )
    else:
        yield Patch(item, path, None, before, after)


def _common_start(one: list[Any], other: list[Any]) -> int:
    differing = (place for place, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def apply_patch(patch: Patch, data: Any) -> None:
    """Change an item's JSON in place. A patch that does not fit raises LookupError or TypeError."""
    for key in patch.path[:-1]:
        data = data[key]
    key = patch.path[-1]
    if patch.start is None:
        data[key] = patch.after
    else:
        data[key][patch.start : patch.start + len(patch.before)] = patch.after
