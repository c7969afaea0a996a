"""Remembering results in memory. What must outlast the program goes to `base.cache`."""

from collections.abc import Callable
from typing import Any, cast


class Memo:
    """For each topic, the values that were made for the last few keys.

    There is no lock: two threads may both make a value, and neither can block the other.
    """

    def __init__(self) -> None:
        self._topics: dict[str, tuple[tuple[object, Any], ...]] = {}

    def get[T](self, topic: str, key: object, make: Callable[[], T], keep: int = 2) -> T:
        """What `make` gave for an equal key among the last `keep`, or else what it gives now."""
        for known_key, value in self._topics.get(topic, ()):
            if known_key == key:
                return cast(T, value)
        value = make()
        self._topics[topic] = ((key, value), *self._topics.get(topic, ()))[:keep]
        return value
