"""Playing stretches of audio, with the listening aids."""

import itertools
import queue
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from forensic_gui.audio.devices import choose_rate_hz, find_device, portaudio
from forensic_gui.audio.filters import Filter
from forensic_gui.base.arrays import Floats, Samples, Signal
from forensic_gui.base.errors import Refusal
from forensic_gui.dsp.resample import Resampler
from forensic_gui.options.capturing import Aids

_BLOCK_S = 0.02
_BUFFER_S = 0.12
_AHEAD_S = 3.0  # several times what the slowest listening chain needs after a jump
_FADE_S = 0.002
_RUN_IN_S = 0.06
_RUN_OUT_S = 0.26  # drivers drop what is still in their buffer when a stream stops


@dataclass(frozen=True)
class Clip:
    """A stretch of a signal to play, with times counted from the signal's start."""

    samples: Signal
    rate_hz: int
    start_s: float
    end_s: float
    gain: float = 1
    pause_s: float = 0
    """Silence after it."""
    tag: object = None
    """Whose cursor it moves."""


Position = Callable[[Any, float], None]
"""Receives the tag of what is being heard, and the time in its recording. It may raise to stop."""


@dataclass(frozen=True)
class Treatment:
    """How clips are to sound. It may be replaced while they play."""

    aids: Aids = Aids()
    samples_of: Callable[[Clip], Signal] = lambda clip: clip.samples
    """What stands in for a clip's samples, such as the same through a listening chain."""


def render(
    clips: Sequence[Clip], treatment: Treatment, rate_hz: int, from_s: float = 0
) -> Iterator[Samples]:
    """Short blocks of what is to be heard, once `from_s` of the clips and their pauses are over."""
    aids = treatment.aids
    blocks = _joined(clips, treatment, rate_hz, from_s)
    if aids.speed != 1:
        blocks = _slowed(blocks, aids.speed, rate_hz)
    if aids.band_hz is not None:
        blocks = _filtered(blocks, aids.band_hz, rate_hz)
    return (np.clip(block * np.float32(10 ** (aids.gain_db / 20)), -1, 1) for block in blocks)


def play(
    clips: Sequence[Clip],
    treatment: Callable[[], Treatment],
    device: str | None,
    position: Position,
) -> None:
    """Play the clips in turn on a device, and return when the last sample has been heard.

    `treatment` is asked all the while. When its answer changes, the sound carries on with the new.
    """
    ends_s = _ends_s(clips)
    if not len(clips) or ends_s[-1] < 0.001:
        raise Refusal("There is nothing to play here.")

    def report(at_s: float) -> None:
        index = min(int(np.searchsorted(ends_s, at_s, "right")), len(clips) - 1)
        clip = clips[index]
        position(clip.tag, min(clip.end_s + clip.pause_s - (ends_s[index] - at_s), clip.end_s))

    output = find_device("output", device)
    channels = min(2, output.channels)
    rate_hz = choose_rate_hz("output", output, channels)
    silence = np.zeros(round(_BLOCK_S * rate_hz), np.float32)
    run_in = [(0.0, silence)] * round(_RUN_IN_S / _BLOCK_S)
    run_out = [(float(ends_s[-1]), silence)] * round(_RUN_OUT_S / _BLOCK_S)
    with closing(following(clips, treatment, rate_hz)) as blocks:
        first = list(itertools.islice(blocks, 1))  # any slow start precedes the device's clock
        with portaudio() as sound:
            stream = sound.OutputStream(rate_hz, 0, output.number, channels, "float32", _BUFFER_S)
            try:
                stream.start()
                unheard_s = deque[float](maxlen=round(stream.latency / _BLOCK_S) + 1)
                for at_s, block in itertools.chain(run_in, first, blocks, run_out):
                    stream.write(np.repeat(block[:, None], channels, axis=1))
                    unheard_s.append(at_s)
                    report(unheard_s[0])
                stream.stop()
            finally:
                stream.close()


def following(
    clips: Sequence[Clip], treatment: Callable[[], Treatment], rate_hz: int
) -> Generator[tuple[float, Samples]]:
    """Each block for the device, after how far into the clips it starts.

    A new treatment is rendered beside the old one, which plays on until the new has caught up and
    then fades into it. So a change leaves no gap, and neither skips nor repeats anything.
    """
    length_s = float(_ends_s(clips)[-1])
    playing, coming = _Rendering(clips, treatment(), rate_hz, 0), None
    try:
        while True:
            if coming is None and (wanted := treatment()) != playing.treatment:
                coming = _Rendering(clips, wanted, rate_hz, playing.place_s(length_s))
                coming.elapsed_s = playing.elapsed_s
            at_s = playing.place_s(length_s)
            takes_over = coming is not None and coming.catches_up(playing.elapsed_s)
            if (block := playing.take()) is None:
                return
            if coming is not None and takes_over:
                playing.close()
                playing, coming = coming, None
                if (new := playing.take()) is None:
                    return
                fade = np.linspace(0, 1, min(len(block), len(new)), dtype=np.float32)
                new[: len(fade)] = new[: len(fade)] * fade + block[: len(fade)] * (1 - fade)
                block = new
            yield at_s, block
    finally:
        for rendering in filter(None, (playing, coming)):
            rendering.close()


class _Rendering:
    """One treatment of the clips, which a thread of its own renders ahead of the device."""

    def __init__(
        self, clips: Sequence[Clip], treatment: Treatment, rate_hz: int, from_s: float
    ) -> None:
        self.treatment, self._size = treatment, round(_BLOCK_S * rate_hz)
        self.elapsed_s = 0.0
        """How much of the clips has been played, with every round of a loop."""
        self._place_s, self._step_s = from_s, self._size / rate_hz * treatment.aids.speed
        self._ready = queue.Queue[Samples | Exception | None](round(_AHEAD_S / _BLOCK_S))
        self._closed = threading.Event()
        blocks = partial(render, clips, treatment, rate_hz, from_s)
        threading.Thread(target=self._fill, args=(blocks,), name="rendering").start()

    def place_s(self, length_s: float) -> float:
        """How far into the clips the next block starts."""
        return self._place_s % length_s if self.treatment.aids.loop else self._place_s

    def take(self) -> Samples | None:
        """The next block, or None after the last."""
        block = self._ready.get()
        if isinstance(block, Exception):
            raise block
        if block is None:
            self._ready.put(None)
        self._place_s += self._step_s
        self.elapsed_s += self._step_s
        return block

    def catches_up(self, elapsed_s: float) -> bool:
        """Drop the ready blocks that are past. Gives whether the one that is due is ready."""
        while not self._ready.empty() and self.elapsed_s < elapsed_s - self._step_s / 2:
            self.take()
        return not self._ready.empty() and self.elapsed_s >= elapsed_s - self._step_s / 2

    def close(self) -> None:
        self._closed.set()

    def _fill(self, blocks: Callable[[], Iterator[Samples]]) -> None:
        try:
            for block in _resized(blocks(), self._size):
                if not self._hand_over(block):
                    return
        except Exception as error:  # it is raised where the blocks are taken
            self._hand_over(error)
        else:
            self._hand_over(None)

    def _hand_over(self, item: Samples | Exception | None) -> bool:
        while not self._closed.is_set():
            with suppress(queue.Full):
                self._ready.put(item, timeout=0.1)
                return True
        return False


def _resized(blocks: Iterator[Samples], size: int) -> Iterator[Samples]:
    """The same samples in blocks of one size, but for the last."""
    rest = np.zeros(0, np.float32)
    for block in blocks:
        rest = np.concatenate([rest, block])
        whole = len(rest) - len(rest) % size
        yield from rest[:whole].reshape(-1, size)
        rest = rest[whole:]
    if len(rest):
        yield rest


def _ends_s(clips: Sequence[Clip]) -> Floats:
    return np.cumsum([clip.end_s - clip.start_s + clip.pause_s for clip in clips])


def _joined(
    clips: Sequence[Clip], treatment: Treatment, rate_hz: int, from_s: float
) -> Iterator[Samples]:
    """The clips in turn. Joins are faded against clicks; a single clip is left as it is."""
    loop, ends_s = treatment.aids.loop, np.r_[0, _ends_s(clips)]
    over = int(np.searchsorted(ends_s, from_s, "right")) - 1
    skipped_s = from_s - ends_s[over]
    rounds = itertools.chain(clips[over:], itertools.cycle(clips) if loop else ())
    for clip_hz, run in itertools.groupby(rounds, lambda clip: clip.rate_hz):
        resampler = Resampler(clip_hz, rate_hz)
        for clip in run:
            samples = treatment.samples_of(clip)
            first = round(clip.start_s * clip_hz)
            last = min(round(clip.end_s * clip_hz), len(samples))
            resumed, skipped_s = first + round(skipped_s * clip_hz), 0
            for start in range(resumed, last, clip_hz // 10):
                places = np.arange(start, min(start + clip_hz // 10, last))
                block = samples[start : start + len(places)] * clip.gain
                if loop or len(clips) > 1:
                    block = block * np.minimum(
                        np.minimum(places - first + 1, last - places) / (_FADE_S * clip_hz), 1
                    )
                yield resampler.push(np.asarray(block, np.float32))
            pause = round(clip.pause_s * clip_hz) - max(resumed - last, 0)
            yield resampler.push(np.zeros(max(pause, 0), np.float32))
        yield resampler.finish()


def _slowed(blocks: Iterator[Samples], speed: float, rate_hz: int) -> Iterator[Samples]:
    """At the same pitch."""
    tempo = Filter(rate_hz, "atempo", str(speed))
    yield from map(tempo.push, blocks)
    # The filter keeps its last window to itself, so silence pushes the end through.
    yield tempo.push(np.zeros(rate_hz // 10, np.float32), last=True)


def _filtered(
    blocks: Iterator[Samples], band_hz: tuple[float, float], rate_hz: int
) -> Iterator[Samples]:
    from scipy import signal

    high_hz = min(band_hz[1], 0.49 * rate_hz)
    sections = signal.butter(
        4, [min(band_hz[0], high_hz / 1.01), high_hz], "band", fs=rate_hz, output="sos"
    )
    state = np.zeros((len(sections), 2))
    for block in filter(len, blocks):
        filtered, state = signal.sosfilt(sections, block, zi=state)
        yield filtered.astype(np.float32)
