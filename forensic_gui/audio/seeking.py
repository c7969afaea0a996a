"""Any stretch of a channel at the file's own rate, without decoding what comes before it."""

from bisect import bisect_right
from collections.abc import Callable
from pathlib import Path

import numpy as np

from forensic_gui.audio.formats.extent import Extent
from forensic_gui.audio.formats.ffmpeg import as_floats
from forensic_gui.audio.formats.packets import NotRepeatable, decoded_again
from forensic_gui.audio.formats.sndfile import read_frames
from forensic_gui.audio.joining import with_channels
from forensic_gui.audio.seek_index import Run
from forensic_gui.base.arrays import Samples, Signal
from forensic_gui.dsp.tiles import Tiled, resampled_stretch
from forensic_gui.options.reading import RawFormat

_TILE_S = 2


def seeking(
    locate: Callable[[], Path],
    raw: RawFormat | None,
    runs: list[Run],
    number: int,
    length: int,
    whole: Callable[[], Samples],
) -> Signal:
    """Channel `number` of a file, at the highest rate among its runs.

    `locate` gives the file each time that it is read. `whole` decodes all of the channel, and is
    called only if some packet turns out to need that.
    """
    rate_hz = max(run.rate_hz for run in runs)
    starts = [round(run.start_s * rate_hz) for run in runs]
    ends, size = [*starts[1:], length], _TILE_S * rate_hz

    def tile(tile_number: int) -> Samples:
        start, end = tile_number * size, min((tile_number + 1) * size, length)
        samples = np.zeros(end - start, np.float32)
        for n in range(max(bisect_right(starts, start) - 1, 0), bisect_right(starts, end - 1)):
            first, last = max(start, starts[n]), min(end, ends[n])
            own = _RunSamples(locate(), raw, runs[n], number)
            try:
                samples[first - start : last - start] = resampled_stretch(
                    own, runs[n].rate_hz, rate_hz, first - starts[n], last - starts[n]
                )
            except NotRepeatable:
                return whole()[start:end]
        return samples

    return Tiled(length, size, tile)


class _RunSamples:
    """One channel of one run, at the run's rate. It keeps no file open between reads."""

    def __init__(self, path: Path, raw: RawFormat | None, run: Run, number: int) -> None:
        self._path, self._raw, self._run, self._number = path, raw, run, number

    def __len__(self) -> int:
        return self._run.length

    def __getitem__(self, where: slice) -> Samples:
        start, end, _ = where.indices(len(self))
        pieces = [each if isinstance(each, bytes) else range(*each) for each in self._run.pieces]
        with self._path.open("rb", buffering=0) as file:
            data = Extent(file, pieces)
            if self._run.decoder is None:
                return self._channel(read_frames(data, self._raw, start, end))
            samples = np.zeros(end - start, np.float32)
            for laid_at, frame, used in decoded_again(data, self._run, start, end):
                own = self._channel(as_floats(frame))[used][max(start - laid_at, 0) : end - laid_at]
                first = max(laid_at - start, 0)
                samples[first : first + len(own)] = own
            return samples

    def _channel(self, channels: Samples) -> Samples:
        return np.asarray(
            with_channels(channels, max(len(channels), self._number))[self._number - 1]
        )
