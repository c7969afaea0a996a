"""Names for the array types that the layers pass around."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]
Floats = NDArray[np.floating[Any]]
Complex = NDArray[np.complex128]
Indices = NDArray[np.int64]
Mask = NDArray[np.bool_]
Bits = NDArray[np.uint64]


def read_only[A: NDArray[Any]](array: A) -> A:
    """A view of the array that raises an error when it is written to."""
    view = array.view()
    view.flags.writeable = False
    return view


class Signal(Protocol):
    """Samples that are read by slices. An array is one. Others make only what is asked for."""

    def __len__(self) -> int: ...

    def __getitem__(self, where: slice, /) -> Floats: ...
