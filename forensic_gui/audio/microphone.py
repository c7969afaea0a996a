"""A live input, with the places at which it lost samples."""

import queue
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from forensic_gui.audio.devices import Device, choose_rate_hz, portaudio
from forensic_gui.base.arrays import Samples
from forensic_gui.base.errors import Refusal
from forensic_gui.base.stored import stored
from forensic_gui.base.words import clock, count

# These four were set by judgement.
_BUFFER_S = 0.08
_SILENT_POLLS = 12  # of a quarter of a second each
_LAG_S = 0.25  # samples that arrive this much later than usual are behind the clock
_CATCH_UP_S = 1.5  # and if they stay behind for this long, some were lost


@stored("start_s", "end_s", "lost_s")
@dataclass(frozen=True)
class Dropout:
    """Samples are missing somewhere between two times of the take. Nothing stands in for them."""

    start_s: float
    end_s: float
    lost_s: float | None

    def __str__(self) -> str:
        place = dict.fromkeys(clock(time_s, 2) for time_s in (self.start_s, self.end_s))
        return " to ".join(place) + (f" (about {self.lost_s:.2f} s lost)" if self.lost_s else "")


class DropoutFinder:
    """Finds where a live input lost samples.

    Some drivers flag an overflow. With others, the samples fall behind the clock for good.
    """

    def __init__(self) -> None:
        self.dropouts: list[Dropout] = []
        self._lags: deque[float] = deque(maxlen=500)  # recent ones only, since two clocks drift
        self._behind: tuple[float, float] | None = None
        self._flagged = False

    def note(self, start_s: float, end_s: float, arrived_s: float, *, overflowed: bool) -> None:
        """Take a block's times within the take, and the clock's time when it arrived."""
        lag_s = arrived_s - end_s
        excess_s = lag_s - min(self._lags, default=lag_s)
        if overflowed and start_s:
            self.dropouts.append(Dropout(start_s, start_s, excess_s if excess_s > 0.05 else None))
            self._flagged = True
        if excess_s < _LAG_S:
            self._behind, self._flagged = None, False
            self._lags.append(lag_s)
        elif self._behind is None:
            self._behind = start_s, arrived_s
        elif arrived_s - self._behind[1] > _CATCH_UP_S:  # a late buffer would have emptied by now
            if not self._flagged:
                self.dropouts.append(Dropout(self._behind[0], end_s, excess_s))
            self._behind, self._flagged = None, False
            self._lags = deque([lag_s], self._lags.maxlen)


class Microphone:
    """Some channels, numbered from 1, of a recording device, at `own_hz`, or `least_hz` or more."""

    def __init__(
        self, device: Device, channels: Sequence[int], least_hz: int = 0, own_hz: int | None = None
    ) -> None:
        if max(channels) > device.channels:
            raise Refusal(f"{device.name} has only {count(device.channels, 'channel')}.")
        self.device = device
        self._columns = [channel - 1 for channel in channels]
        # Asked for one channel, a sound server mixes two microphones into it.
        self._opened = max(*channels, min(2, device.channels))
        self.rate_hz = choose_rate_hz("input", device, self._opened, least_hz, own_hz)
        self._finder = DropoutFinder()
        self.dropouts = self._finder.dropouts
        self._arrived: queue.SimpleQueue[tuple[Samples, float, bool]] = queue.SimpleQueue()

    @contextmanager
    def listening(self, stop: threading.Event) -> Iterator[Iterator[Samples]]:
        """Blocks of [channels, samples], up to the last that arrived before `stop`."""
        with portaudio() as sound:
            stream = sound.InputStream(
                self.rate_hz,
                0,
                self.device.number,
                self._opened,
                "float32",
                _BUFFER_S,
                callback=self._receive,
            )
            try:
                stream.start()
                yield self._blocks(stop)
            finally:
                # A driver whose device has gone may never return from this.
                closing = threading.Thread(target=stream.close, daemon=True)
                closing.start()
                closing.join(2)

    def _receive(self, data: Samples, _frames: int, _times: object, status: Any) -> None:
        """The audio callback. It only hands the block over."""
        self._arrived.put((data.T[self._columns], time.monotonic(), status.input_overflow))

    def _blocks(self, stop: threading.Event) -> Iterator[Samples]:
        done = silent = 0
        stopped_s = np.inf
        while True:
            if stop.is_set():
                stopped_s = min(stopped_s, time.monotonic())
            try:
                block, arrived_s, overflowed = self._arrived.get(timeout=0.25)
            except queue.Empty:
                if stopped_s < np.inf:
                    return
                if (silent := silent + 1) == _SILENT_POLLS:
                    raise Refusal(
                        f"{self.device.name} stopped sending audio. Was it unplugged?"
                    ) from None
                continue
            start_s, done, silent = done / self.rate_hz, done + block.shape[1], 0
            self._finder.note(start_s, done / self.rate_hz, arrived_s, overflowed=overflowed)
            yield block
            if arrived_s > stopped_s:
                return
