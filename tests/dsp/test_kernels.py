import importlib
import pkgutil

import numpy as np
from numba.core.dispatcher import Dispatcher

from forensic_gui import dsp
from forensic_gui.base.arrays import read_only
from forensic_gui.dsp import (
    copies,
    formants,
    lpc,
    music,
    pitch,
    prints,
    repeats,
    spectrogram,
    tones,
    voicing,
)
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


def analyse(samples, power):
    starts = np.arange(0, 40_000, 500)
    for band in (FULL_BAND, TELEPHONE_BAND):
        lpc.fit(samples, starts, np.zeros(len(starts), np.float32), lpc.Framing.of(DEFAULTS, band))
    voicing.find_voicing(samples)
    pitch.track_pitch(samples, starts // voicing.CELL, 60, 400)
    formants.track_formants(samples, RATE_HZ, starts / RATE_HZ, 5000, 10)
    spectrogram.power_spectra(samples, starts / RATE_HZ, 0.005)
    Filterbank(RATE_HZ, 16, 60, 4700).energies(samples, starts)
    Outline(samples)
    music.find_music(samples, power, tones.find_tones(samples))
    heard = prints.prints_of(prints.print_table(samples), power > 0)
    repeats.find_repeats(heard)
    assert copies.share_audio(*[copies.trace_of(heard, power)] * 2)


def test_read_only_audio_is_analysed_without_compiling_anything_again():
    random = np.random.default_rng(0)
    samples, power = random.standard_normal(50_000, np.float32), random.random(500, np.float32)
    analyse(samples, power)
    before = compiled_versions()
    analyse(read_only(samples), read_only(power))
    assert compiled_versions() == before
