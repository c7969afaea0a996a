"""The highest frequency that a comparison of embeddings uses, in a few fixed steps."""

from forensic_gui.dsp.band import FULL_BAND
from forensic_gui.methods.speech import Piece, Speech
from forensic_gui.models.speaker import FULL_HZ
from forensic_gui.options.condition import NARROW_CODECS, Condition

# Up to a bandwidth, the filters that are heard: a radio, a telephone, sampling at 10 or 11 kHz.
_TOPS_HZ = ((2800, 2700), (4200, 3900), (5500, 4800))


def recorded_top_hz(speech: Speech) -> int:
    """The highest frequency at which a recording holds anything."""
    speech = speech.whole if isinstance(speech, Piece) else speech
    return _top_hz(speech.cached("bandwidth", lambda: [speech.sound.bandwidth_hz])[0])


def own_top_hz(speech: Speech) -> int:
    """The highest at which it holds speech. Above a telephone's band there may still be hiss."""
    return min(
        recorded_top_hz(speech),
        _top_hz(speech.own_band().high_hz) if speech.own_band() != FULL_BAND else FULL_HZ,
    )


def top_of(condition: Condition) -> int:
    """The same for whatever a simulated condition gives."""
    return _top_hz(min(condition.high_hz, 4000 if condition.codec in NARROW_CODECS else FULL_HZ))


def _top_hz(bandwidth_hz: float) -> int:
    return next((top_hz for limit_hz, top_hz in _TOPS_HZ if bandwidth_hz <= limit_hz), FULL_HZ)
