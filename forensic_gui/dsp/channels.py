"""Whether a recording's channels carry one signal, or may carry different people."""

import numpy as np

from forensic_gui.base.arrays import Floats, Samples

_WINDOW = 1000  # a quarter of a second, at about 4 kHz
_MAX_UNEXPLAINED = 0.15  # AAC at 32 kbit/s leaves up to 0.11; two voices at half crosstalk, 0.4
# The same share within one loud window. Set by judgement.
_MAX_UNEXPLAINED_IN_WINDOW = 0.5


class ChannelComparison:
    """Compares the channels below 2 kHz, where codecs keep the waveform, as blocks stream past."""

    def __init__(self, rate_hz: int, channels: int) -> None:
        self._factor = max(1, rate_hz // 4000)
        self._sounding = np.zeros(channels, bool)
        self._reference: int | None = None
        self._energies: list[Floats] = []
        self._products: list[Floats] = []

    def push(self, block: Samples) -> None:
        """Take a block of [channels, samples]."""
        if len(block) == 1:
            return
        for channel in np.flatnonzero(~self._sounding):
            self._sounding[channel] = np.ptp(block[channel]) > 0
        length = block.shape[1] // self._factor
        if not (self._sounding.any() and length):
            return
        if self._reference is None:
            self._reference = int(np.argmax(self._sounding))
        low = block[:, : length * self._factor].reshape(len(block), length, self._factor)
        low = low @ np.ones(self._factor, np.float32)
        count = max(1, length // _WINDOW)
        windows = low[:, : length // count * count].reshape(len(block), count, -1).astype(float)
        windows -= windows.mean(axis=2, keepdims=True)
        self._energies.append(np.einsum("cwn,cwn->cw", windows, windows))
        self._products.append(np.einsum("cwn,wn->cw", windows, windows[self._reference]))

    def only_signal(self) -> int | None:
        """The strongest channel, from 1, if every other is silent or the same up to a gain."""
        live = np.flatnonzero(self._sounding)
        if len(live) < 2 or self._reference is None:
            return int(np.argmax(self._sounding)) + 1
        energies, products = np.hstack(self._energies), np.hstack(self._products)
        totals = np.maximum(energies.sum(axis=1), 1e-300)
        reference = energies[self._reference] / totals[self._reference]
        for channel in live:
            energy = energies[channel] / totals[channel]
            shared = products[channel] / np.sqrt(totals[channel] * totals[self._reference])
            both = energy + reference
            unexplained = np.maximum(both - 2 * np.sign(shared.sum()) * shared, 0)
            # A second speaker may say only a few words, which the totals would hide.
            loud = both > both.mean() / 30
            apart = loud & (unexplained > _MAX_UNEXPLAINED_IN_WINDOW * both)
            if unexplained.sum() > _MAX_UNEXPLAINED or np.count_nonzero(apart) > 1:
                return None
        # The first channel, unless another is far stronger and so better quantised.
        return int(np.argmax(totals > totals.max() / 4)) + 1
