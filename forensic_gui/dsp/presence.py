"""Whether what passed the gate is a voice, which only the whole recording can show."""

from dataclasses import replace

import numpy as np

from forensic_gui.base.arrays import Indices, Samples
from forensic_gui.base.errors import Refusal
from forensic_gui.dsp import lpc, spans
from forensic_gui.dsp.band import Band
from forensic_gui.dsp.voicing import CELL, Voicing, near
from forensic_gui.options.settings import DEFAULTS, RATE_HZ

# These three were set by judgement.
_SHORTEST_S = 0.1
_MIN_CELLS = 10  # that pass the gate
_MAX_BESIDE_TONES = 0.7  # the share of those within 120 ms of a mechanical sound
_MIN_VARIETY = 0.29  # one unchanging sound gives up to 0.26; speech at 0 dB SNR, 0.31 or more
# The first formant's band, in which vowels still differ when noise has buried the rest.
_FRAMING = replace(lpc.Framing.of(DEFAULTS), band=Band(0, 1600), order=6)


def require_voice(samples: Samples, included: Indices, voicing: Voicing) -> None:
    """Refuse silence, noise, hum and tones, naming which it is as far as that can be told."""
    length_s = spans.total(included) / RATE_HZ
    if len(included) == 0 and len(samples):
        raise Refusal("all of it is excluded. Include some speech.")
    if length_s < _SHORTEST_S:
        raise Refusal(f"it is too short to analyse ({length_s:.3f} s). Use a longer recording.")
    cells = np.flatnonzero(voicing.voiced)
    if len(cells) < _MIN_CELLS and not any(np.ptp(samples[a:b]) for a, b in included):
        raise Refusal("it holds only silence. Check that this is the right file and channel.")
    if (
        len(cells) < _MIN_CELLS
        or near(voicing.mechanical, 12)[cells].mean() > _MAX_BESIDE_TONES
        or _variety(samples, included, cells, voicing) < _MIN_VARIETY
    ):
        raise Refusal(
            "no voiced speech was found, only silence, noise, hum or tones. "
            "Check that this is the right file and channel."
        )


def _variety(samples: Samples, included: Indices, cells: Indices, voicing: Voicing) -> float:
    """The typical cepstral distance from the median spectrum. A voice changes its vowels."""
    cells = cells[:: max(1, len(cells) // 80)]
    starts = cells * CELL + (CELL - _FRAMING.length) // 2
    usable = spans.inside(included, starts - 1, starts + _FRAMING.length)
    models = lpc.fit(samples, starts[usable], voicing.offset[cells[usable]], _FRAMING)
    cepstra = lpc.cepstra(models.predictor, DEFAULTS.cepstral_terms)[
        :, np.isfinite(models.residual)
    ]
    if cepstra.size == 0:
        return 0.0
    middle = cepstra.shape[1] // 2
    deviations = cepstra - np.sort(cepstra, axis=1)[:, middle, None]
    return float(np.sort(2 * np.sum(deviations**2, axis=0))[middle])
