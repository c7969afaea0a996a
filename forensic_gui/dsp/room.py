"""Room acoustics: weighted noise, the impulse response, reverberation time and RASTI."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy import signal

from forensic_gui.base.arrays import Floats
from forensic_gui.base.errors import Refusal
from forensic_gui.options.room import Bands

OCTAVES_HZ = (125, 250, 500, 1000, 2000, 4000)
# RASTI's nine modulation frequencies, by the octave that carries them.
RASTI_MODULATIONS_HZ = {500: (1, 2, 4, 8), 2000: (0.7, 1.4, 2.8, 5.6, 11.2)}

# The sweep covers all the octaves. Its length, and that of the response kept, were set by
# judgement.
SWEEP_S = 4
RESPONSE_S = 3
_SWEEP_HZ = (60, 7500)
_BLOCK_S = 0.01


def a_weighted_dbfs(samples: Floats, rate_hz: int) -> float:
    """The level, A-weighted by the curve of IEC 61672. A full-scale 1 kHz sine is 0 dB."""

    def response(hz: Floats | float) -> Floats:
        f = np.square(hz)
        return np.asarray(
            f**2 / ((f + 20.6**2) * np.sqrt((f + 107.7**2) * (f + 737.9**2)) * (f + 12194**2))
        )

    hz, density = signal.welch(samples, rate_hz, nperseg=min(len(samples), rate_hz // 2))
    power = np.sum(density * (response(hz) / response(1000.0)) ** 2) * hz[1]
    return float(10 * np.log10(2 * power + 1e-30))


def in_octave(samples: Floats, rate_hz: int, centre_hz: float) -> Floats:
    """The signal through a third-order Butterworth band-pass filter, one octave wide."""
    edges = centre_hz * np.sqrt([0.5, 2])
    return np.asarray(
        signal.sosfilt(signal.butter(3, edges, "band", fs=rate_hz, output="sos"), samples)
    )


def sweep(rate_hz: int) -> Floats:
    """An exponential sweep, whose harmonic distortion deconvolves to before the direct sound."""
    t = np.arange(SWEEP_S * rate_hz) / rate_hz
    tone = signal.chirp(t, _SWEEP_HZ[0], SWEEP_S, min(_SWEEP_HZ[1], 0.47 * rate_hz), "logarithmic")
    return np.asarray(0.4 * tone * signal.windows.tukey(len(t), 0.02))


def impulse_response(recorded: Floats, rate_hz: int) -> Floats:
    """The room's response, deconvolved from a recording of `sweep`, whenever in it that began.

    It reaches from 0.1 s before the direct sound to `RESPONSE_S` after it.
    """
    played = sweep(rate_hz)
    size = 1 << (len(recorded) + len(played)).bit_length()
    spectrum = np.fft.rfft(played, size)
    power = np.abs(spectrum) ** 2
    response = np.fft.irfft(
        np.fft.rfft(recorded, size) * spectrum.conj() / (power + 1e-5 * power.max())
    )
    # Later than this, the recording stopped before the whole sweep had arrived.
    response = response[: max(len(recorded) - len(played), 1)]
    peak = int(np.argmax(np.abs(response)))
    if not abs(response[peak]) > 30 * np.median(np.abs(response)):
        raise Refusal(
            "The microphone did not hear the sweep. Turn the loudspeaker up and try again."
        )
    return response[max(peak - rate_hz // 10, 0) : peak + RESPONSE_S * rate_hz]


class _Decay(NamedTuple):
    energy: Floats
    """Sample by sample from the direct sound, less the noise, until it sinks into that noise."""
    range_db: float
    beyond: float
    """The energy that the rest of the decay would have had."""


def _decay(response: Floats, rate_hz: int, centre_hz: int) -> _Decay | None:
    if centre_hz * np.sqrt(2) >= 0.48 * rate_hz:
        return None
    sounding = np.trim_zeros(response, "b")
    onset = int(np.argmax(np.abs(sounding) >= np.abs(sounding).max() / 10))
    block = round(_BLOCK_S * rate_hz)
    # A bare click is shorter than the filter's own ringing.
    sounding = np.pad(sounding, (0, max(onset + 20 * block - len(sounding), 0)))
    energy = in_octave(sounding, rate_hz, centre_hz)[onset:] ** 2
    noise = energy[-len(energy) // 10 :].mean() + 1e-12 * energy.max()
    levels = energy[: len(energy) // block * block].reshape(-1, block).mean(axis=1)
    levels = np.convolve(levels, np.ones(5) / 5, "same")
    top = int(np.argmax(levels))
    sunk = levels[top:] < 2 * noise
    end = top + (int(np.argmax(sunk)) if sunk.any() else len(sunk))
    if end - top < 2:
        return None
    per_block = -np.polyfit(np.arange(top, end), np.log(levels[top:end]), 1)[0]
    beyond = noise * block / per_block if per_block > 0 else 0.0
    return _Decay(energy[: end * block] - noise, float(10 * np.log10(levels[top] / noise)), beyond)


def reverberation_times(
    response: Floats,
    rate_hz: int,
) -> Bands:
    """Each octave's centre in Hz and its reverberation time in seconds, or None in too much noise.

    Schroeder's backward integral is fitted from -5 dB to -35 dB, or to -25 dB in more noise.
    """

    def time_s(centre_hz: int) -> float | None:
        decay = _decay(response, rate_hz, centre_hz)
        if decay is None or decay.range_db < 30:
            return None
        left = np.maximum(np.cumsum(decay.energy[::-1])[::-1] + decay.beyond, 1e-300)
        level = 10 * np.log10(left / left[0])
        fitted = np.flatnonzero((level <= -5) & (level >= (-35 if decay.range_db >= 42 else -25)))
        if len(fitted) < 10:
            return None
        return float(-60 / np.polyfit(fitted / rate_hz, level[fitted], 1)[0])

    return tuple((centre_hz, time_s(centre_hz)) for centre_hz in OCTAVES_HZ)


def rasti(
    response: Floats, rate_hz: int, signal_to_noise: Mapping[int, float] | None = None
) -> float | None:
    """The rapid speech transmission index, from 0 to 1, or None if the response is too noisy.

    It comes from the response's modulation transfer. `signal_to_noise`, a ratio of powers for each
    octave, lowers it where it is known.
    """
    apparent_db = []
    for centre_hz, modulations_hz in RASTI_MODULATIONS_HZ.items():
        decay = _decay(response, rate_hz, centre_hz)
        if decay is None or decay.range_db < 20:
            return None
        turns = np.outer(modulations_hz, np.arange(len(decay.energy)) / rate_hz)
        transfer = np.abs(np.exp(-2j * np.pi * turns) @ decay.energy) / decay.energy.sum()
        if signal_to_noise is not None:
            transfer *= signal_to_noise[centre_hz] / (1 + signal_to_noise[centre_hz])
        transfer = np.clip(transfer, 1e-6, 1 - 1e-6)
        apparent_db += list(np.clip(10 * np.log10(transfer / (1 - transfer)), -15, 15))
    return float((np.mean(apparent_db) + 15) / 30)
