"""Whether what passed the gate is a voice, which only the whole recording can show."""

from dataclasses import replace

import numpy as np

from forensic_gui.base.arrays import Indices, Mask, Samples
from forensic_gui.base.errors import Refusal
from forensic_gui.dsp import lpc, spans
from forensic_gui.dsp.band import Band
from forensic_gui.dsp.voicing import CELL, Voicing, near
from forensic_gui.options.settings import DEFAULTS, RATE_HZ

# These were set by judgement.
_SHORTEST_S = 0.1
_MIN_CELLS = 10  # that pass the gate
_CELLS_SAMPLED = 200
# What passes may be the edges of a machine's sound, if most of it lies within 120 ms of one and
# there is far more of that. The first test alone refuses speech too: a telephone band and AMR often
# leave two harmonics of a vowel, so that up to 73% of the voiced cells lie beside a mechanical one.
_MAX_BESIDE_MECHANICAL = 0.7
_MAX_MECHANICAL_RATIO = 3  # speech gives up to 1.5, and switched tones and buzzes 3.5 or more
_MIN_VARIETY = 0.29  # one unchanging sound gives up to 0.26; speech at 0 dB SNR, 0.31 or more
# The first formant's band, in which vowels still differ when noise has buried the rest.
_FRAMING = replace(lpc.Framing.of(DEFAULTS), band=Band(0, 1600), order=6)
_GOLDEN_RATIO = (5**0.5 - 1) / 2


def require_audio(samples: Samples, included: Indices) -> None:
    """Refuse where nothing, next to nothing or only silence is included."""
    length_s = spans.total(included) / RATE_HZ
    if len(included) == 0 and len(samples):
        raise Refusal("all of it is excluded. Include some speech.")
    if length_s < _SHORTEST_S:
        raise Refusal(f"it is too short to analyse ({length_s:.3f} s). Use a longer recording.")
    if not any(np.ptp(samples[a:b:CELL]) or np.ptp(samples[a:b]) for a, b in included):
        raise Refusal("it holds only silence. Check that this is the right file and channel.")


def require_voice(samples: Samples, voiced: Mask, context: Voicing) -> None:
    """Refuse noise, hum and tones.

    `voiced` are the cells that are to be used. `context` is the gate's verdict on them and, where
    they are too few to judge by, on those around them.
    """
    if (
        np.count_nonzero(voiced) < _MIN_CELLS
        or _is_mechanical(context)
        or _variety(samples, context) < _MIN_VARIETY
    ):
        raise Refusal(
            "no voiced speech was found, only silence, noise, hum, tones or music. "
            "Check that this is the right file, channel and sample rate."
        )


def _is_mechanical(voicing: Voicing) -> bool:
    return bool(
        voicing.mechanical.sum() > _MAX_MECHANICAL_RATIO * voicing.voiced.sum()
        and near(voicing.mechanical, 12)[voicing.voiced].mean() > _MAX_BESIDE_MECHANICAL
    )


def _variety(samples: Samples, voicing: Voicing) -> float:
    """The typical cepstral distance from the median spectrum. A voice changes its vowels."""
    cells = np.flatnonzero(voicing.voiced)
    # Evenly spaced cells could all fall on the same vowel of a loop. These keep step with nothing.
    places = np.arange(_CELLS_SAMPLED) * _GOLDEN_RATIO % 1 * len(cells)
    cells = cells[np.unique(places.astype(np.int64))]
    starts = cells * CELL + (CELL - _FRAMING.length) // 2
    usable = spans.inside(spans.whole(len(samples)), starts - 1, starts + _FRAMING.length)
    models = lpc.fit(samples, starts[usable], voicing.offset[cells[usable]], _FRAMING)
    cepstra = lpc.cepstra(models.predictor, DEFAULTS.cepstral_terms)[
        :, np.isfinite(models.residual)
    ]
    if cepstra.size == 0:
        return 0.0
    middle = cepstra.shape[1] // 2
    deviations = cepstra - np.sort(cepstra, axis=1)[:, middle, None]
    return float(np.sort(2 * np.sum(deviations**2, axis=0))[middle])
