"""How inner loops are compiled."""

from collections.abc import Callable
from typing import Any, cast

import numba


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Compile a loop to vector code that runs without the GIL.

    Sums may be reordered, but infinities and NaN keep their meaning. Where the package is
    read-only, numba keeps the machine code in the user's cache.

    numba compiles a loop once more for a read-only array, which is what the cache gives. So an
    argument that may come from the cache is always passed through `base.arrays.read_only`.
    """
    compiler = numba.njit(
        cache=True, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy"
    )
    return cast(F, compiler(function))
