"""Progress reports. A callback cancels its job by raising `Cancelled`."""

from collections.abc import Callable, Iterator, Sequence

Progress = Callable[[float], None]
"""Receives the finished share of a job, from 0 to 1."""


def unreported(_share: float) -> None:
    """The callback of a caller that does not watch."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """A callback for the step that fills `start` to `end` of a larger job."""
    return lambda share: progress(start + share * (end - start))


def steps[T](items: Sequence[T], progress: Progress) -> Iterator[tuple[T, Progress]]:
    """Each item with a callback for its equal share of the job."""
    for index, item in enumerate(items):
        progress(index / len(items))
        yield item, part(progress, index / len(items), (index + 1) / len(items))
