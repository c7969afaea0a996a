"""Values as they are stored: JSON whose keys are spelled out beside each class.

A key is never taken from a class or its fields, so either can be renamed without changing what is
stored. A tuple, named or not, is stored as a list in its own order.
"""

from collections.abc import Callable
from dataclasses import is_dataclass
from functools import cache
from typing import Any, get_args, get_type_hints

import msgspec

_FIELDS_BY_KEY: dict[type, dict[str, str]] = {}


class UnknownKey(msgspec.ValidationError):
    """The JSON has a key that its class does not spell out."""


def stored[T](*keys: str, **fields_by_key: str) -> Callable[[type[T]], type[T]]:
    """Declare the keys under which a dataclass is stored, after those of its base class.

    A key that is given alone belongs to the field of the same name. Once a field is renamed, give
    `key="new_name"`. A field that has no key is not stored.
    """

    def declare(cls: type[T]) -> type[T]:
        inherited = _FIELDS_BY_KEY.get(cls.__mro__[1], {})
        _FIELDS_BY_KEY[cls] = inherited | {key: key for key in keys} | fields_by_key
        return cls

    return declare


def to_stored(value: object) -> Any:
    """The value as dictionaries and lists, with the declared keys."""
    if isinstance(value, tuple | list):
        return [to_stored(item) for item in value]
    if isinstance(value, dict):
        return {key: to_stored(item) for key, item in value.items()}
    if is_dataclass(value):
        fields = _FIELDS_BY_KEY[type(value)]
        return {key: to_stored(getattr(value, field)) for key, field in fields.items()}
    return value


def to_json(value: object) -> str:
    """The text that is stored for a value."""
    return msgspec.json.encode(to_stored(value)).decode()


def from_stored[T](data: object, cls: type[T], *, known_keys_only: bool = False) -> T:
    """The value that `to_stored` made this of. Raises `msgspec.DecodeError` if it does not fit."""
    return msgspec.convert(_with_field_names(data, cls, known_keys_only), cls)


def from_json[T](text: str | bytes, cls: type[T]) -> T:
    """The value that `to_json` made this of. Keys that the class lacks are passed over."""
    return from_stored(msgspec.json.decode(text), cls)


def _with_field_names(data: object, cls: type | None, known_keys_only: bool) -> object:
    """`data` is one stored object of that class, or a list of them."""
    if cls is None:
        return data
    if isinstance(data, list):
        return [_with_field_names(item, cls, known_keys_only) for item in data]
    if not isinstance(data, dict):
        return data
    fields, inner = _FIELDS_BY_KEY[cls], _inner_classes(cls)
    if known_keys_only and (unknown := data.keys() - fields.keys()):
        raise UnknownKey(min(unknown))
    return {
        field: _with_field_names(data[key], inner[field], known_keys_only)
        for key, field in fields.items()
        if key in data
    }


@cache
def _inner_classes(cls: type) -> dict[str, type | None]:
    """For each field, the stored class that it holds, alone or in a tuple."""
    return {field: _stored_class_in(hint) for field, hint in get_type_hints(cls).items()}


def _stored_class_in(hint: Any) -> type | None:
    if isinstance(hint, type) and hint in _FIELDS_BY_KEY:
        return hint
    return next(filter(None, map(_stored_class_in, get_args(hint))), None)
