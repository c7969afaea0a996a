"""Long arrays that stay on the disk, and take memory only where they are being read."""

import mmap
import threading
import time
import weakref
from typing import BinaryIO

import numpy as np

from forensic_gui.base.arrays import Samples

_SHED_FROM_BYTES = 256 << 20
_SHED_EVERY_S = 0.02


def mapped(file: BinaryIO, size_bytes: int) -> Samples:
    """The start of a file, as a read-only array. A page that is shed would lose any write."""
    memory = mmap.mmap(file.fileno(), size_bytes, access=mmap.ACCESS_READ)
    if size_bytes >= _SHED_FROM_BYTES and hasattr(mmap, "MADV_DONTNEED"):
        threading.Thread(target=_shed, args=(weakref.ref(memory),), daemon=True).start()
    return np.frombuffer(memory, np.float32)


def _shed(reference: weakref.ref[mmap.mmap]) -> None:
    """Every pass over a recording would otherwise leave all of it in the program's memory."""
    while (memory := reference()) is not None:
        memory.madvise(mmap.MADV_DONTNEED)
        del memory
        time.sleep(_SHED_EVERY_S)
