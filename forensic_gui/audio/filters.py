"""FFmpeg's audio filters, on one channel, block by block."""

from contextlib import suppress

import av
import numpy as np

from forensic_gui.base.arrays import Samples


class Filter:
    """One of FFmpeg's filters, by its name and arguments."""

    def __init__(self, rate_hz: int, name: str, arguments: str = "") -> None:
        self._rate_hz = rate_hz
        self._graph = graph = av.filter.Graph()
        source = graph.add_abuffer(sample_rate=rate_hz, format="flt", layout="mono")
        graph.link_nodes(source, graph.add(name, arguments), graph.add("abuffersink")).configure()

    def push(self, block: Samples, *, last: bool = False) -> Samples:
        """Take the next samples, and give those that are ready. `last` gives all the rest too."""
        if len(block):
            frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(block)[None], "flt", "mono")
            frame.rate = self._rate_hz
            self._graph.push(frame)
        if last:
            self._graph.push(None)
        parts = [np.zeros(0, np.float32)]
        with suppress(BlockingIOError, EOFError):
            while True:
                parts.append(self._graph.pull().to_ndarray()[0])
        return np.concatenate(parts)


def live_resampler(from_hz: int, to_hz: int) -> Filter:
    """A resampler for live input, whose aliases lie 90 dB down.

    It holds samples back for 8 ms, where soxr needs up to 90.
    """
    if from_hz == to_hz:
        return Filter(from_hz, "anull")
    return Filter(from_hz, "aresample", f"{to_hz}:osf=flt:filter_size=160:cutoff=0.955")
