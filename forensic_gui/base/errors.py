"""The errors that a user is meant to read."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class Refusal(Exception):
    """The request cannot be met. The message names the cause and what to do."""


class Damaged(Refusal):
    """A case's database cannot be read as it was written."""


class Unavailable(Refusal):
    """A file cannot be had just now. That says nothing about it, so nothing may be kept of it."""


class Cancelled(Exception):
    """The user, or a newer request, stopped the work."""


@contextmanager
def naming(subject: str | Path) -> Iterator[None]:
    """Put the name of a file or person in front of any refusal or disk error raised inside."""
    try:
        yield
    except Refusal as error:
        raise type(error)(f"{subject}: {error}") from error
    except OSError as error:
        raise Unavailable(f"{subject}: {error.strerror or error}.") from error
