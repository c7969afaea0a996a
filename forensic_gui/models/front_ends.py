"""From speech to the input of each kind of speaker model."""

from collections.abc import Mapping
from typing import Protocol

import numpy as np

from forensic_gui.base.arrays import Indices, Samples
from forensic_gui.dsp.filterbank import Filterbank
from forensic_gui.dsp.voicing import CELLS_PER_S
from forensic_gui.models import kinds
from forensic_gui.options.condition import WIDE_RATE_HZ

_STEP = WIDE_RATE_HZ // CELLS_PER_S
# Those of speech at a usual level, so that a model and its floor hear the same at any level.
_MEAN_ENERGY = 0.3
_USUAL_RMS = 0.05


class ModelInput(Protocol):
    """Prepares speech for one kind of model."""

    def __call__(self, samples: Samples, cells: Indices, top_hz: int) -> Samples:
        """The input for these cells of 16 kHz audio up to `top_hz`, without the batch's axis."""


def front_end(kind: str, metadata: Mapping[str, str]) -> ModelInput:
    """What prepares speech for a model of this kind."""
    if kind == kinds.WAVEFORM:
        return waveform
    if kind == kinds.REDIMNET2:
        return redimnet2_features
    is_wespeaker = kind == kinds.WESPEAKER
    unit_scale = metadata.get("normalize_samples", "0" if is_wespeaker else "1") == "1"
    return KaldiFeatures(hamming=is_wespeaker, unit_scale=unit_scale)


class KaldiFeatures:
    """[frames, 80]: Kaldi's log filterbank, less its mean.

    3D-Speaker takes Kaldi's own window and samples within ±1. WeSpeaker takes a Hamming window and
    16-bit samples. Once the mean is subtracted, the scale moves only the floor.
    """

    def __init__(self, *, hamming: bool, unit_scale: bool) -> None:
        self._bank = Filterbank(WIDE_RATE_HZ, 80, 20, WIDE_RATE_HZ // 2, hamming=hamming)
        self._floor = np.finfo(np.float32).eps / (1 if unit_scale else 2**30)

    def __call__(self, samples: Samples, cells: Indices, top_hz: int) -> Samples:
        """A filter above the top is left level, as it would be for a band that holds nothing."""
        bank = self._bank
        energies = bank.energies(samples, cells * _STEP + (_STEP - bank.length) // 2)
        energies *= _MEAN_ENERGY / np.maximum(energies.mean(), 1e-30)
        energies[:, bank.centres_hz > top_hz] = 1
        logs = np.log(np.maximum(energies, self._floor, out=energies), out=energies)
        return np.asarray(logs - logs.mean(axis=0))


def waveform(samples: Samples, cells: Indices, top_hz: int) -> Samples:
    """[samples]: the cells joined end to end, with nothing above the top, at a usual level."""
    joined = samples.take(cells[:, None] * _STEP + np.arange(_STEP), mode="clip").ravel()
    spectrum = np.fft.rfft(joined)
    spectrum[np.fft.rfftfreq(len(joined), 1 / WIDE_RATE_HZ) > top_hz] = 0
    limited = np.fft.irfft(spectrum, len(joined))
    return np.asarray(limited * (_USUAL_RMS / np.maximum(limited.std(), 1e-30)), np.float32)


def redimnet2_features(samples: Samples, cells: Indices, top_hz: int) -> Samples:
    """[1, 72, frames]: ReDimNet2's log mel spectrogram, less its mean.

    It differs from Kaldi's in that no frame loses its offset, and in that the filters are laid over
    256 bins as if the last were at 8 kHz. The network needs a multiple of four frames.
    """
    bank, floor = Filterbank(WIDE_RATE_HZ, 72, 20, 7600), 1e-8
    cells = cells[: len(cells) // 4 * 4]
    places = cells[:, None] * _STEP + (_STEP - bank.length) // 2 + np.arange(-1, bank.length)
    frames = samples.take(places, mode="clip").astype(float)
    frames = (frames - frames.mean()) / max(frames.std(), 1e-30)
    emphasised = frames[:, 1:] - 0.97 * frames[:, :-1]
    power = np.abs(np.fft.rfft(emphasised * np.hamming(bank.length), 512)[:, :256]) ** 2
    weights = bank.weights_at(np.linspace(0, WIDE_RATE_HZ / 2, 256))
    logs = np.log(np.maximum(power, floor) @ weights + floor)
    logs[:, bank.centres_hz > top_hz] = 0
    return np.ascontiguousarray((logs - logs.mean(axis=0)).T[None], np.float32)
