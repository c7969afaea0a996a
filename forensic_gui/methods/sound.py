"""One channel of audio, at whichever sample rate a method needs."""

from collections.abc import Callable
from functools import cached_property
from typing import Protocol

from forensic_gui.base.arrays import Floats, Samples
from forensic_gui.base.progress import Progress, unreported
from forensic_gui.dsp.levels import POWER, BandwidthMeter, LevelMeter
from forensic_gui.dsp.resample import resample


class Sound(Protocol):
    """One channel of audio, which can be had at any sample rate."""

    def samples(self, rate_hz: int, progress: Progress = unreported) -> Samples: ...

    @property
    def power(self) -> Floats:
        """The power of each 10 ms cell."""

    @property
    def bandwidth_hz(self) -> int: ...


class Signal:
    """A sound that is held in memory."""

    def __init__(self, samples: Samples, rate_hz: int) -> None:
        self._rate_hz = rate_hz
        self._at = {rate_hz: samples}
        self.size_bytes = samples.nbytes

    def samples(self, rate_hz: int, progress: Progress = unreported) -> Samples:
        if rate_hz not in self._at:
            self._at[rate_hz] = resample(self._at[self._rate_hz], self._rate_hz, rate_hz)
        return self._at[rate_hz]

    @cached_property
    def power(self) -> Floats:
        return LevelMeter(self._rate_hz).push(self.samples(self._rate_hz))[:, POWER]

    @cached_property
    def bandwidth_hz(self) -> int:
        meter = BandwidthMeter(self._rate_hz)
        meter.push(self.samples(self._rate_hz))
        return meter.bandwidth_hz()


class Deferred:
    """A sound that is fetched at each use, so that a corpus need not fit in memory."""

    def __init__(self, fetch: Callable[[], Sound]) -> None:
        self._fetch = fetch

    def samples(self, rate_hz: int, progress: Progress = unreported) -> Samples:
        return self._fetch().samples(rate_hz, progress)

    @property
    def power(self) -> Floats:
        return self._fetch().power

    @property
    def bandwidth_hz(self) -> int:
        return self._fetch().bandwidth_hz
