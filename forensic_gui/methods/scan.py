"""What is found in the whole of a sound, whichever regions of it are then used."""

import numpy as np

from forensic_gui.base.arrays import Indices, Samples
from forensic_gui.base.cache import Cache
from forensic_gui.base.memo import Memo
from forensic_gui.base.progress import Progress, part, unreported
from forensic_gui.dsp import spans
from forensic_gui.dsp.music import find_music
from forensic_gui.dsp.prints import print_table
from forensic_gui.dsp.tones import find_tones
from forensic_gui.dsp.voicing import CELL, Voicing, find_voicing
from forensic_gui.methods.sound import Sound
from forensic_gui.options.detections import DetectionKind
from forensic_gui.options.settings import RATE_HZ

_KINDS: tuple[DetectionKind, ...] = ("tones", "music", "background-music")
_LONGEST_CADENCE_CELLS = 450  # ringing pauses for 4 s
_LEAST_VOICED_CELLS = 10  # between two tones, for a word to have been said there


class Scan:
    """A sound's voicing, tones, music and prints, each made once.

    With a cache, `key` names the sound.
    """

    def __init__(self, sound: Sound, cache: Cache | None = None, key: str = "") -> None:
        self._sound, self._cache, self._key = sound, cache, key
        self._memo = Memo()

    def voicing(self, progress: Progress = unreported) -> Voicing:
        """The gate's verdict on every cell."""
        return self._memo.get(
            "voicing", (), lambda: find_voicing(self._sound.samples(RATE_HZ), progress)
        )

    def print_table(self, progress: Progress = unreported) -> Samples:
        """As `dsp.prints.print_table` gives it."""
        return self._memo.get(
            "prints", (), lambda: print_table(self._sound.samples(RATE_HZ), progress)
        )

    def found(self, kind: DetectionKind, progress: Progress = unreported) -> Indices:
        """The spans of 10 ms cells that hold tones, music alone, or music under speech."""

        def fetch() -> Indices:
            if self._cache is None:
                return self._table(progress)
            table = self._cache.array(f"{self._key} scan", lambda: self._table(progress))
            return table.astype(np.int64)

        table = self._memo.get("found", (), fetch)
        return np.asarray(table[table[:, 0] == _KINDS.index(kind), 1:])

    def _table(self, progress: Progress) -> Indices:
        """A row of kind, first cell and end for each stretch."""
        samples, voiced = self._sound.samples(RATE_HZ), self.voicing(part(progress, 0, 0.1)).voiced
        tones = _in_cells(find_tones(samples, part(progress, 0.1, 0.5)))
        music = find_music(samples, self._sound.power, tones * CELL, part(progress, 0.5, 1))
        # The silence between two rings or two key presses belongs with them.
        gaps = [
            (start, end)
            for start, end in tones.ravel()[1:-1].reshape(-1, 2).tolist()
            if end - start < _LONGEST_CADENCE_CELLS
            and voiced[start:end].sum() < _LEAST_VOICED_CELLS
        ]
        tones = spans.union(tones, np.array(gaps, np.int64).reshape(-1, 2))
        # Music can be as pure as a tone, and a chord of tones can pass for music. So a stretch that
        # is left out is called tones only if it is almost nothing else.
        left_out = spans.union(tones, _in_cells(music.alone))
        is_music = np.array(
            [spans.total(spans.subtract(own[None], tones)) > np.ptp(own) / 10 for own in left_out],
            bool,
        )
        found = left_out[~is_music], left_out[is_music], _in_cells(music.under_speech)
        return np.vstack([np.insert(own, 0, kind, axis=1) for kind, own in enumerate(found)])


def _in_cells(sample_spans: Indices) -> Indices:
    return spans.union((sample_spans + np.array([0, CELL - 1])) // CELL)
