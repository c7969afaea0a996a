"""The keyword arguments that say how files are read."""

from collections.abc import Callable, Mapping
from numbers import Integral
from pathlib import Path
from typing import Any, TypedDict

from forensic_gui.api.arguments import File
from forensic_gui.base.errors import Refusal
from forensic_gui.engine.files import Choices
from forensic_gui.options.reading import RawFormat


class ReadingOptions(TypedDict, total=False):
    """Each is named after its option on the command line. A mapping gives a value for each file."""

    channel: int | Mapping[File, int] | None
    raw: str | Mapping[File, str] | None
    track: int | Mapping[File, int] | None
    sample_rate: int | Mapping[File, int] | None
    ignore_edit_list: bool


READING_OPTIONS = ReadingOptions.__annotations__


def choices_of(options: Mapping[str, Any]) -> Choices:
    """How each file is to be read, by `ReadingOptions`."""
    for name in options.keys() - READING_OPTIONS:
        raise Refusal(f"There is no option {name!r}. Choose from {', '.join(READING_OPTIONS)}.")

    def by_file[T](name: str, parse: Callable[[str, Any], T]) -> dict[Path | None, T]:
        given = options.get(name)
        if isinstance(given, Mapping):
            return {Path(file): parse(name, value) for file, value in given.items()}
        return {} if given is None else {None: parse(name, given)}

    return Choices.by_file(
        channels=by_file("channel", _from_one),
        raws=by_file("raw", _raw_format),
        tracks=by_file("track", _from_one),
        rates_hz=by_file("sample_rate", _from_one),
        ignore_edit_list=bool(options.get("ignore_edit_list")),
    )


def take_choices(options: dict[str, Any]) -> Choices:
    """As `choices_of`, for arguments among which are others. Its own are removed from them."""
    return choices_of({name: options.pop(name) for name in READING_OPTIONS if name in options})


def _from_one(name: str, value: object) -> int:
    if not (isinstance(value, Integral) and int(value) >= 1):
        raise Refusal(f"{name} must be a whole number from 1, not {value!r}.")
    return int(value)


def _raw_format(name: str, value: object) -> RawFormat:
    try:
        return RawFormat.from_text(str(value))
    except ValueError, TypeError:
        raise Refusal(f"{name} must be a text such as 'mulaw:8000', not {value!r}.") from None
