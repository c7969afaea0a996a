"""A take on disk. Its files are valid WAV after every write, so a crash needs no repair."""

import os
import wave
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from forensic_gui.base.arrays import Samples
from forensic_gui.base.errors import Refusal

FULL_BITS = 24
_LARGEST_BYTES = 4_000_000_000  # WAV counts its bytes in 32 bits


def quantise(samples: Samples, bits: int) -> Samples:
    """The samples as a converter of that depth would give them: rounded, undithered, clipped."""
    top = 2.0 ** (bits - 1)
    return np.asarray(np.clip(np.rint(samples * top), -top, top - 1) / top, np.float32)


@dataclass(frozen=True)
class TakeFiles:
    """One microphone's two files."""

    analysed: Path

    @property
    def full_quality(self) -> Path:
        """The file at the device's own rate, beside the one that is analysed."""
        return self.analysed.with_name(f"{self.analysed.stem}.original.wav")

    @classmethod
    def of(cls, out: Path, channels: tuple[int, ...]) -> list[TakeFiles]:
        """The files for each channel of a take. Those of several are told apart by number."""
        names = (
            [out] if len(channels) == 1 else [out.with_stem(f"{out.stem}-{n}") for n in channels]
        )
        return list(map(cls, names))


class WavWriter:
    """Writes one channel as WAV, in 16-bit words, or 24-bit ones where the depth needs them."""

    def __init__(self, path: Path, rate_hz: int, bits: int, *, overwrite: bool) -> None:
        self._bits, self._width = bits, 2 if bits <= 16 else 3
        if overwrite:  # and not by writing into it, which would reach whatever it is a link to
            path.unlink(missing_ok=True)
        self._file = path.open("xb")
        self._wave = wave.open(self._file, "wb")  # noqa: SIM115
        self._wave.setparams((1, self._width, rate_hz, 0, "NONE", ""))

    def write(self, samples: Samples) -> None:
        if self._file.tell() > _LARGEST_BYTES:
            raise Refusal("The take reached the 4 GB that a WAV file can hold.")
        words = (
            (quantise(samples, self._bits) * 2.0**31).astype(np.int32).view(np.uint8).reshape(-1, 4)
        )
        self._wave.writeframes(words[:, 4 - self._width :].tobytes())
        self._file.flush()

    def sync(self) -> None:
        """Wait until what was written is on the disk."""
        os.fsync(self._file.fileno())

    def close(self) -> None:
        # On a full disk these fail again, and the header still describes the last whole write.
        for step in (self._wave.close, self.sync, self._file.close):
            with suppress(OSError):
                step()
