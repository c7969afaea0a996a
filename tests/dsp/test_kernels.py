import importlib
import pkgutil

import numpy as np
from numba.core.dispatcher import Dispatcher

from forensic_gui import dsp
from forensic_gui.base.arrays import read_only
from forensic_gui.dsp import copies, formants, lpc, pitch, spans, spectrogram, voicing
from forensic_gui.dsp.band import FULL_BAND, TELEPHONE_BAND
from forensic_gui.dsp.filterbank import Filterbank
from forensic_gui.dsp.outline import Outline
from forensic_gui.options.settings import DEFAULTS, RATE_HZ


def compiled_versions():
    modules = (
        importlib.import_module(f"{dsp.__name__}.{module.name}")
        for module in pkgutil.iter_modules(dsp.__path__)
    )
    return {
        (module.__name__, name): len(value.signatures)
        for module in modules
        for name, value in vars(module).items()
        if isinstance(value, Dispatcher)
    }


def analyse(samples, rhythm):
    starts = np.arange(0, 40_000, 500)
    for band in (FULL_BAND, TELEPHONE_BAND):
        lpc.fit(samples, starts, np.zeros(len(starts), np.float32), lpc.Framing.of(DEFAULTS, band))
    voicing.find_voicing(samples, spans.whole(len(samples)))
    pitch.track_pitch(samples, starts // voicing.CELL, 60, 400)
    formants.track_formants(samples, RATE_HZ, starts / RATE_HZ, 5000, 10)
    spectrogram.power_spectra(samples, starts / RATE_HZ, 0.005)
    Filterbank(RATE_HZ, 16, 60, 4700).energies(samples, starts)
    Outline(samples)
    assert copies.share_audio(*[copies.Trace(lambda: samples, rhythm)] * 2)


def test_read_only_audio_is_analysed_without_compiling_anything_again():
    random = np.random.default_rng(0)
    samples, rhythm = (random.standard_normal(size, np.float32) for size in (50_000, 497))
    analyse(samples, rhythm)
    before = compiled_versions()
    analyse(read_only(samples), read_only(rhythm))
    assert compiled_versions() == before
