"""What is shown while recording. It has a thread of its own, so it can never delay the disk."""

import queue
import threading
from dataclasses import dataclass, field

import numpy as np

from forensic_gui.audio.filters import live_resampler
from forensic_gui.base.arrays import Floats, Samples
from forensic_gui.dsp.band import FULL_BAND
from forensic_gui.dsp.levels import POWER, LevelMeter
from forensic_gui.dsp.live import LiveSegments
from forensic_gui.dsp.quality import speech_cells
from forensic_gui.dsp.voicing import CELLS_PER_S
from forensic_gui.features.comparison.spectra import SegmentSpectrum, frames_spectrum
from forensic_gui.methods.speech import Speech
from forensic_gui.options.settings import RATE_HZ, Settings

SHOWN_S = 6
CLIPPING_FROM = 0.99
_COUNTED_CELLS = 2000  # net speech is settled in blocks, so memory stays level


@dataclass(frozen=True)
class Live:
    """One moment. Waveform, segments and spectrum are the first microphone's."""

    elapsed_s: float = 0
    samples: Samples = field(default_factory=lambda: np.zeros(0, np.float32))
    """The last few seconds, at 10 kHz."""
    segments_s: Floats = field(default_factory=lambda: np.zeros((0, 2)))
    spectrum: SegmentSpectrum | None = None
    net_speech_s: float = 0
    peaks: tuple[float, ...] = ()
    """Of each microphone, falling back slowly."""
    clipped_at_s: float | None = None
    dropouts: int = 0


class Monitor:
    """Analyses a take as it is recorded, for the screen only."""

    def __init__(self, settings: Settings, rate_hz: int) -> None:
        self.live = Live()
        self.segments = LiveSegments(settings)
        self._settings = settings.to_the_letter()
        self._resampler = live_resampler(rate_hz, RATE_HZ)
        self._meter = LevelMeter(RATE_HZ)
        self._power, self._voiced, self._counted = np.zeros(0, np.float32), np.zeros(0, bool), 0
        self._waiting: queue.SimpleQueue[tuple[Samples, Floats, int] | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="monitor", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def push(self, samples: Samples, peaks: Floats, dropouts: int) -> None:
        self._waiting.put((samples, peaks, dropouts))

    def finish(self) -> None:
        self._waiting.put(None)
        self._thread.join()

    def _run(self) -> None:
        last = False
        while not last:
            waiting = [self._waiting.get()]
            waiting += [self._waiting.get() for _ in range(self._waiting.qsize())]
            last = waiting[-1] is None
            parts = [part for part in waiting if part is not None]
            parts = parts or [
                (np.zeros(0, np.float32), np.array(self.live.peaks), self.live.dropouts)
            ]
            samples = self._resampler.push(np.concatenate([part[0] for part in parts]), last=last)
            peaks = np.stack([part[1] for part in parts]).max(axis=0)
            self._show(samples, peaks, parts[-1][2], last=last)

    def _show(self, block: Samples, peaks: Floats, dropouts: int, *, last: bool) -> None:
        before = self.live
        elapsed_s = before.elapsed_s + len(block) / RATE_HZ
        samples = np.concatenate([before.samples, block])[-SHOWN_S * RATE_HZ :]
        self._voiced = np.concatenate([self._voiced, self.segments.push(block, last=last)])
        self._power = np.concatenate([self._power, self._meter.push(block)[:, POWER]])
        cells = min(len(self._voiced), len(self._power))
        speech = int(speech_cells(self._power[:cells], self._voiced[:cells]).sum()) if cells else 0
        total = self._counted + speech
        if cells >= _COUNTED_CELLS:
            self._power = self._power[cells:]
            self._voiced = self._voiced[cells:]
            self._counted = total
        frame = samples[-self.segments.framing.length :]
        sounding = len(frame) == self.segments.framing.length and frame.any()
        held = np.array(before.peaks or 0) * 0.1 ** (len(block) / RATE_HZ)
        self.live = Live(
            elapsed_s,
            samples,
            self.segments.segmentation(most=200).times_s,
            frames_spectrum(Speech(frame), np.array([0]), self._settings, FULL_BAND)
            if sounding
            else None,
            total / CELLS_PER_S,
            tuple(np.maximum(peaks, held).tolist()),
            elapsed_s if peaks.max(initial=0) >= CLIPPING_FROM else before.clipped_at_s,
            dropouts,
        )
