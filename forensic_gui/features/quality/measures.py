"""What a recording's condition is judged by."""

import re
from typing import NamedTuple

import numpy as np

from forensic_gui.dsp.band import FULL_BAND, Band
from forensic_gui.dsp.pitch import track_pitch
from forensic_gui.dsp.reverberation import REVERBERANT_S
from forensic_gui.features.quality.detecting import has_no_pitch
from forensic_gui.methods.bandwidth import own_top_hz, recorded_top_hz
from forensic_gui.methods.speech import Speech, subsample
from forensic_gui.models.speaker import FULL_HZ
from forensic_gui.options.condition import NO_NOISE_DB, Codec

_PITCH_RANGE_HZ = (65, 400)  # that of adult speech. Set by judgement
_CODECS: dict[str, Codec] = {
    "gsm": "gsm",
    "amr": "amr-nb",
    r"\b(a|u|mu)-law": "g711",
    "opus": "opus",
    "mp3|layer": "mp3",
    "aac": "aac",
}


class Measures(NamedTuple):
    """What is measured of a recording to match a population to it."""

    net_s: float = 0
    low_hz: float = FULL_BAND.low_hz
    high_hz: float = FULL_BAND.high_hz
    top_hz: float = 0
    snr_db: float = 0
    reverberation_s: float = 0
    pitch_hz: float = 0

    @property
    def band(self) -> Band:
        return Band(int(self.low_hz), int(self.high_hz))


def measure(speech: Speech) -> Measures:
    """A recording's net speech, band, noise, reverberation and pitch."""

    def make() -> Measures:
        if not speech.net_speech_s():
            return Measures()
        band, snr_db = speech.own_band(), speech.snr_db()
        snr_db = NO_NOISE_DB if snr_db is None else min(snr_db, NO_NOISE_DB)
        room_s = speech.reverberation_s()
        edges = band.low_hz, band.high_hz, own_top_hz(speech)
        if (
            room_s >= REVERBERANT_S and recorded_top_hz(speech) == FULL_HZ
        ):  # a room can hide the treble too
            edges = FULL_BAND.low_hz, FULL_BAND.high_hz, FULL_HZ
        pitch_hz = track_pitch(speech.samples, subsample(speech.spoken()), *_PITCH_RANGE_HZ)
        is_voiced = np.isfinite(pitch_hz).any() and not has_no_pitch(speech)
        usual_hz = np.nanmedian(pitch_hz) if is_voiced else 0
        return Measures(speech.net_speech_s(), *edges, snr_db, room_s, float(usual_hz))

    return Measures(*(round(value, 2) for value in speech.cached("measured", make).tolist()))


def codec_named(name: str) -> Codec:
    """The simulation's codec for a decoder's name."""
    return next((codec for key, codec in _CODECS.items() if re.search(key, name.lower())), "none")
