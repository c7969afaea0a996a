"""The errors that a user is meant to read."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class Refusal(Exception):
    """The request cannot be met. The message names the cause and what to do."""


class Damaged(Refusal):
    """A case's database cannot be read as it was written."""


class Unavailable(Refusal):
    """A model or a population's audio that the case needs is not on this machine."""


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
        raise Refusal(f"{subject}: {error.strerror or error}.") from error
