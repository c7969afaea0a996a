"""Playing stretches of audio, with the listening aids."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from forensic_gui.audio.devices import choose_rate_hz, find_device, portaudio
from forensic_gui.audio.filters import Filter
from forensic_gui.base.arrays import Floats, Samples
from forensic_gui.base.errors import Refusal
from forensic_gui.dsp.resample import Resampler
from forensic_gui.options.capturing import Aids

_BLOCK_S = 0.02
_BUFFER_S = 0.12
_FADE_S = 0.002
_RUN_IN_S = 0.05
_RUN_OUT_S = 0.25  # drivers drop what is still in their buffer when a stream stops


@dataclass(frozen=True)
class Clip:
    """A stretch of a signal to play, with times counted from the signal's start."""

    samples: Floats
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


def render(clips: Sequence[Clip], aids: Aids, rate_hz: int) -> Iterator[Samples]:
    """Short blocks of what is to be heard."""
    blocks = _joined(clips, rate_hz, loop=aids.loop)
    if aids.speed != 1:
        blocks = _slowed(blocks, aids.speed, rate_hz)
    if aids.band_hz is not None:
        blocks = _filtered(blocks, aids.band_hz, rate_hz)
    return (np.clip(block * np.float32(10 ** (aids.gain_db / 20)), -1, 1) for block in blocks)


def play(clips: Sequence[Clip], aids: Aids, device: str | None, position: Position) -> None:
    """Play the clips in turn on a device, and return when the last sample has been heard."""
    ends_s = np.cumsum([clip.end_s - clip.start_s + clip.pause_s for clip in clips])
    if not len(clips) or ends_s[-1] < 0.001:
        raise Refusal("There is nothing to play here.")

    def report(heard_s: float) -> None:
        at_s = max(heard_s - _RUN_IN_S, 0) * aids.speed
        at_s = at_s % ends_s[-1] if aids.loop else at_s
        index = min(int(np.searchsorted(ends_s, at_s, "right")), len(clips) - 1)
        clip = clips[index]
        position(clip.tag, min(clip.end_s + clip.pause_s - (ends_s[index] - at_s), clip.end_s))

    output = find_device("output", device)
    channels = min(2, output.channels)
    rate_hz = choose_rate_hz("output", output, channels)
    size = round(_BLOCK_S * rate_hz)
    silence = [
        np.zeros(round(length_s * rate_hz), np.float32) for length_s in (_RUN_IN_S, _RUN_OUT_S)
    ]
    blocks = render(clips, aids, rate_hz)
    first = list(itertools.islice(blocks, 1))  # any slow start comes before the device's clock runs
    with portaudio() as sound:
        stream = sound.OutputStream(rate_hz, 0, output.number, channels, "float32", _BUFFER_S)
        try:
            stream.start()
            written = 0
            for block in itertools.chain(silence[:1], first, blocks, silence[1:]):
                for start in range(0, len(block), size):
                    piece = block[start : start + size]
                    stream.write(np.repeat(piece[:, None], channels, axis=1))
                    written += len(piece)
                    report(written / rate_hz - stream.latency)
            stream.stop()
        finally:
            stream.close()


def _joined(clips: Sequence[Clip], rate_hz: int, *, loop: bool) -> Iterator[Samples]:
    """The clips in turn. Joins are faded against clicks; a single clip is left as it is."""
    rounds = itertools.cycle(clips) if loop else clips
    for clip_hz, run in itertools.groupby(rounds, lambda clip: clip.rate_hz):
        resampler = Resampler(clip_hz, rate_hz)
        for clip in run:
            first = round(clip.start_s * clip_hz)
            last = min(round(clip.end_s * clip_hz), len(clip.samples))
            for start in range(first, last, clip_hz // 10):
                places = np.arange(start, min(start + clip_hz // 10, last))
                block = clip.samples[places] * clip.gain
                if loop or len(clips) > 1:
                    block = block * np.minimum(
                        np.minimum(places - first + 1, last - places) / (_FADE_S * clip_hz), 1
                    )
                yield resampler.push(block)
            yield resampler.push(np.zeros(round(clip.pause_s * clip_hz), np.float32))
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
