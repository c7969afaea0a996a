"""Arrays that a case stores beside a result, since their source may not be at hand later."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import msgspec
import numpy as np

from forensic_gui.base.arrays import Samples
from forensic_gui.base.versions import versions


@dataclass(frozen=True, eq=False)
class StoredArray:
    """Such as a population's embeddings. It is stored as MessagePack of a shape and its floats."""

    name: str
    values: Samples
    data: bytes
    computed_by: Mapping[str, str]
    """The versions of the software."""

    @classmethod
    def of(cls, name: str, values: Samples) -> StoredArray:
        """One that this software has computed."""
        data = msgspec.msgpack.encode((values.shape, values.astype("<f4").tobytes()))
        return cls(name, values, data, versions())

    @classmethod
    def read(cls, name: str, data: bytes, computed_by: Mapping[str, str]) -> StoredArray | None:
        """One as a case stores it, or None if the bytes are not an array."""
        try:
            shape, floats = msgspec.msgpack.decode(data, type=tuple[list[int], bytes])
            return cls(name, np.frombuffer(floats, "<f4").reshape(shape), data, computed_by)
        except msgspec.DecodeError, ValueError:
            return None

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()
