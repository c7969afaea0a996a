"""Bringing blocks whose rate, channels or codec change to one rate and number of channels."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from forensic_gui.audio.stream import Block, Coding, Losses
from forensic_gui.base.arrays import Samples
from forensic_gui.base.words import clock, count
from forensic_gui.dsp.resample import Resampler
from forensic_gui.options.reading import check_limits


class Shape(NamedTuple):
    """A sample rate and a number of channels."""

    rate_hz: int = 0
    channels: int = 0

    @classmethod
    def of(cls, block: Block) -> Shape:
        """A block's own."""
        return cls(block.rate_hz, len(block.samples))

    def holding(self, other: Shape) -> Shape:
        """The smallest that loses nothing of either."""
        return Shape(max(self.rate_hz, other.rate_hz), max(self.channels, other.channels))


class Widened(Exception):
    """A higher rate or more channels came later, so the file must be read again in this shape."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape


def joined(
    blocks: Iterator[Block], shape: Shape, losses: Losses, codings: list[Coding]
) -> Iterator[Samples]:
    """The blocks in one shape. Each change is noted, and each coding is added to `codings`."""
    done_s = 0.0
    before: tuple[Shape, str] | None = None

    def noted(blocks: Iterator[Block]) -> Iterator[Block]:
        nonlocal done_s, before
        for block in blocks:
            now = Shape.of(block), block.coding.codec
            if before is not None and now != before:
                losses.note(f"At {clock(done_s, 2)} {_change(before, now, shape)}")
            if block.coding not in codings:
                codings.append(block.coding)
            before = now
            done_s += block.samples.shape[1] / block.rate_hz
            yield block

    for own, run in itertools.groupby(noted(blocks), key=Shape.of):
        check_limits(*own)
        if shape.holding(own) != shape:
            raise Widened(shape.holding(own))
        for samples in _resampled(run, own, shape.rate_hz):
            if samples.shape[1]:
                yield with_channels(samples, shape.channels)


def _change(before: tuple[Shape, str], after: tuple[Shape, str], whole: Shape) -> str:
    (old, old_codec), (new, new_codec) = before, after
    changes, handling = [], ""
    if old_codec != new_codec:
        changes.append(f"from {old_codec} to {new_codec}")
    if old.rate_hz != new.rate_hz:
        changes.append(f"from {old.rate_hz / 1000:g} to {new.rate_hz / 1000:g} kHz")
        handling += f" All is read at {whole.rate_hz / 1000:g} kHz."
    if old.channels != new.channels:
        changes.append(f"from {old.channels} to {count(new.channels, 'channel')}")
        if min(old.channels, new.channels) == 1:
            handling += " Where there is one channel, it stands for each."
    return f"the audio changes {', and '.join(changes)}.{handling}"


def _resampled(blocks: Iterator[Block], own: Shape, rate_hz: int) -> Iterator[Samples]:
    if own.rate_hz == rate_hz:
        yield from (block.samples for block in blocks)
        return
    resamplers = [Resampler(own.rate_hz, rate_hz) for _ in range(own.channels)]
    for block in blocks:
        yield np.stack([r.push(row) for r, row in zip(resamplers, block.samples, strict=True)])
    yield np.stack([resampler.finish() for resampler in resamplers])


def with_channels(samples: Samples, channels: int) -> Samples:
    """Channels are never mixed: a single one is copied, and further ones are silent."""
    if len(samples) == channels:
        return samples
    if len(samples) == 1:
        return np.repeat(samples, channels, axis=0)
    return np.pad(samples, ((0, channels - len(samples)), (0, 0)))
