"""A recording through its listening chain, computed only where it is heard.

Each tile is made from the sound around it and from one survey of the recording. So playback from
any position, and a listening copy, all have the same samples.
"""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from forensic_gui.base.arrays import Floats, Samples, Signal
from forensic_gui.base.memo import Memo
from forensic_gui.dsp import enhancement
from forensic_gui.dsp.hum import WINDOW_S, Hum, find_hum, is_silence
from forensic_gui.dsp.levels import POWER
from forensic_gui.dsp.tiles import Tiled, padded
from forensic_gui.dsp.voicing import CELLS_PER_S
from forensic_gui.engine.listening import Audible
from forensic_gui.options.chain import BANDS_HZ, MAINS_HZ, Chain, HumChoice

_TILE_HOPS = round(WINDOW_S / 2 / enhancement.HOP_S)  # so that two tiles are one window of hum
_MARGIN_HOPS = round(enhancement.REACH_S / enhancement.HOP_S)
_PAUSE_TILES = 3  # to either side: ten seconds hold pauses, and still follow a changing noise
# The survey is what the first sound waits for, so it is kept small.
_SURVEYED_PLACES = 5
_SURVEYED_TILES = 2
_CANDIDATES = 40  # for each place
_MOST_MAKE_UP = 10  # undoes an equaliser that is all the way down, but not the removal of a noise


@dataclass(frozen=True)
class FoundHum:
    """The hum in the surveyed places."""

    frequency_hz: float
    level_db: float
    """Against all else that sounds there."""

    def __str__(self) -> str:
        level_db = round(self.level_db)
        level = f"{abs(level_db)} dB {'above' if level_db > 0 else 'below'}"
        return f"{self.frequency_hz:.2f} Hz, {level if level_db else 'as loud as'} the rest"


def enhanced(audible: Audible, chain: Chain) -> Signal:
    """The recording through a chain, with its speech about as loud as in the original."""
    if not chain.active:
        return audible
    return audible.memo.get("enhanced", chain, lambda: _Enhanced(audible, chain).samples)


def make_up_db(audible: Audible, chain: Chain) -> float:
    """The fixed gain at the chain's end, by which it is as loud as the original."""
    return float(20 * np.log10(_Enhanced(audible, chain).survey().make_up))


def found_hum(audible: Audible, choice: HumChoice) -> FoundHum | None:
    """What most of the surveyed places hold, if they hold hum."""
    dehummed = _dehummed(audible, choice)
    places = _surveyed_places(audible)
    hums = [hum for first in places if (hum := dehummed.hum_around(first + 1))]
    by_mains = Counter(round(hum.frequency_hz, -1) for hum in hums)
    if not hums or 2 * max(by_mains.values()) <= len(places):
        return None
    hums = [hum for hum in hums if round(hum.frequency_hz, -1) == by_mains.most_common(1)[0][0]]
    rest = np.mean([np.mean(stretch**2) for stretch in dehummed.surveyed()])
    return FoundHum(
        float(np.median([hum.frequency_hz for hum in hums])),
        float(10 * np.log10(np.mean([hum.power for hum in hums]) / (rest + 1e-20))),
    )


def _tile_size(audible: Audible) -> int:
    return _TILE_HOPS * enhancement.hop_size(audible.rate_hz)


def _surveyed_places(audible: Audible) -> list[int]:
    """The first tile of each. In each part of the recording, it is where the level varies most."""

    def spread_db(tile: int) -> float:
        cells = np.array([tile, tile + _SURVEYED_TILES]) * size * CELLS_PER_S // audible.rate_hz
        power = audible.levels[cells[0] : cells[1], POWER]
        power = power[power > 0]
        return float(np.ptp(np.percentile(10 * np.log10(power), [25, 75]))) if len(power) else -1

    def choose() -> list[int]:
        firsts = np.arange(0, max(len(audible) // size - _SURVEYED_TILES, 0) + 1, _SURVEYED_TILES)
        parts = np.array_split(firsts, min(_SURVEYED_PLACES, len(firsts)))
        return [
            max(part[:: len(part) // _CANDIDATES + 1].tolist(), key=spread_db) for part in parts
        ]

    size = _tile_size(audible)
    return audible.memo.get("surveyed places", (), choose)


def _dehummed(audible: Audible, choice: HumChoice) -> _Dehummed:
    return audible.memo.get("dehummed", choice, lambda: _Dehummed(audible, choice), len(MAINS_HZ))


class _Dehummed:
    """A recording less its hum. The later steps start from this, whatever their settings."""

    def __init__(self, audible: Audible, choice: HumChoice) -> None:
        self._audible, self._mains_hz = audible, MAINS_HZ[choice]
        self._size, self._memo = _tile_size(audible), Memo()
        self.samples = Tiled(len(audible), self._size, self._tile)
        self.hum_around = lru_cache(256)(self._hum_around)
        self._power = lru_cache(4 * _PAUSE_TILES)(self._tile_power)

    def surveyed(self) -> list[Samples]:
        """The samples of each surveyed place."""

        def stretch(first: int) -> Samples:
            return padded(self.samples, first * self._size, (first + _SURVEYED_TILES) * self._size)

        places = _surveyed_places(self._audible)
        return self._memo.get("surveyed", (), lambda: [stretch(first) for first in places])

    def noise_around(self, number: int) -> Floats:
        """The spectrum of the pauses near a tile."""
        near = range(max(number - _PAUSE_TILES, 0), number + _PAUSE_TILES + 1)
        power = np.concatenate([self._power(tile) for tile in near])
        return enhancement.pause_spectrum(power, self._audible.rate_hz)

    def _tile_power(self, number: int) -> Floats:
        tile = padded(self.samples, number * self._size, (number + 1) * self._size)
        return np.abs(enhancement.spectra(tile, self._size // _TILE_HOPS)) ** 2

    def _hum_around(self, edge: int) -> Hum | None:
        """In the two tiles that meet at an edge."""
        if not self._mains_hz:
            return None
        window = padded(self._audible, (edge - 1) * self._size, (edge + 1) * self._size)
        return find_hum(window, self._audible.rate_hz, self._mains_hz)

    def _tile(self, number: int) -> Samples:
        """The hum of the window before fades into that of the window after."""
        size, rate_hz = self._size, self._audible.rate_hz
        tile = padded(self._audible, number * size, (number + 1) * size)
        # The first and the last tile lie wholly within only one window, which then serves alone.
        edges = [edge for edge in (number, number + 1) if 0 < edge * size < len(self._audible)]
        edges = edges or [1]
        rising = np.sin(np.pi / 2 * np.arange(size, dtype=np.float32) / size) ** 2
        shares = [1 - rising, rising] if len(edges) == 2 else [np.ones(size, np.float32)]
        hum = np.zeros(size, np.float32)
        for edge, share in zip(edges, shares, strict=True):
            if found := self.hum_around(edge):
                hum += share * found.waveform((np.arange(size) + (number - edge) * size) / rate_hz)
        if hum.any():
            tile -= hum * ~is_silence(tile, rate_hz)
        return tile


@dataclass(frozen=True)
class _Survey:
    """What a chain needs to know of the recording as a whole."""

    target: float
    """The level towards which phrases are moved."""
    make_up: float


class _Enhanced:
    """A recording through all the steps of a chain."""

    def __init__(self, audible: Audible, chain: Chain) -> None:
        self._audible, self._chain, self._memo = audible, chain, Memo()
        self._dehummed = _dehummed(audible, chain.hum)
        self._hop, self._size = enhancement.hop_size(audible.rate_hz), _tile_size(audible)
        self._weights = enhancement.a_weights(audible.rate_hz)
        self._equaliser = enhancement.equaliser_gains(BANDS_HZ, chain.equaliser_db, audible.rate_hz)
        self.samples = Tiled(len(audible), self._size, self._tile)

    def survey(self) -> _Survey:
        """It is made once, when it is first needed."""
        return self._memo.get("survey", (), self._survey)

    def _survey(self) -> _Survey:
        """Only the speech is matched. Otherwise it would be raised for all that was removed."""
        stretches = self._dehummed.surveyed()
        powers = [np.abs(enhancement.spectra(each, self._hop)) ** 2 for each in stretches]
        phrases = np.concatenate([self._phrase_levels(power) for power in powers])
        target = float(np.percentile(phrases, 75))  # the louder voice, and no single bang
        before, after = [], []
        for power in powers:
            noise = enhancement.pause_spectrum(power, self._audible.rate_hz)
            speech = np.maximum(power - noise, 0)
            before.append(speech @ self._weights)
            after.append(speech * self._gains(power, noise, target) ** 2 @ self._weights)
        was, now = (enhancement.speech_loudness(np.concatenate(side)) for side in (before, after))
        return _Survey(target, min((was / now) ** 0.5, _MOST_MAKE_UP) if now else 1)

    def _phrase_levels(self, power: Floats) -> Floats:
        return enhancement.phrase_levels(power @ (self._weights * self._equaliser**2))

    def _gains(self, power: Floats, noise: Floats, target: float) -> Floats:
        """For each frame and bin."""
        chain, gains = self._chain, self._equaliser
        if chain.noise_db:
            gains = gains * enhancement.noise_gains(power, noise, chain.noise_db)
        if chain.levelling_db:
            levels = self._phrase_levels(power)
            noise_level = float(noise @ (self._weights * self._equaliser**2))
            levelling = enhancement.levelling_gains(levels, noise_level, target, chain.levelling_db)
            gains = gains * levelling[:, None]
        return gains

    def _tile(self, number: int) -> Samples:
        survey, margin = self.survey(), _MARGIN_HOPS * self._hop
        start, end = number * self._size - margin, (number + 1) * self._size + margin
        frames = enhancement.spectra(padded(self._dehummed.samples, start, end), self._hop)
        noise: Floats = np.zeros_like(self._weights)
        if self._chain.noise_db or self._chain.levelling_db:
            noise = self._dehummed.noise_around(number)
        frames *= self._gains(np.abs(frames) ** 2, noise, survey.target) * survey.make_up
        return enhancement.limited(enhancement.waveform(frames, self._hop), self._hop)[
            margin:-margin
        ]
