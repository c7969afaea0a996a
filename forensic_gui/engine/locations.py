"""Where a population is. That stays in the user's own folder: no path in a case is followed."""

from pathlib import Path

import msgspec

from forensic_gui.base.errors import naming
from forensic_gui.base.files import replacing
from forensic_gui.base.places import data_folder
from forensic_gui.case.population import Population


def _file(population: Population, topic: str) -> Path:
    return data_folder() / "populations" / f"{population.digest}{topic}.json"


def remember(population: Population, topic: str, value: object) -> None:
    """Note something about a population on this computer, outside any case."""
    with naming(path := _file(population, topic)):
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with replacing(path) as partial:
            partial.write_bytes(msgspec.json.encode(value))


def remembered[T](population: Population, topic: str, shape: type[T]) -> T | None:
    """What `remember` noted, or None if it is missing or unreadable."""
    try:
        return msgspec.json.decode(_file(population, topic).read_bytes(), type=shape)
    except OSError, msgspec.DecodeError:
        return None
