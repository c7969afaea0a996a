"""Single analyses against their peers, on the same samples. Part of `speed.py`."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import parselmouth
import peer
from common import files, header, long_speech, neural_model, row, seconds
from scipy.spatial.distance import cdist

from forensic_gui import find_segments
from forensic_gui.base.files import sha256_of
from forensic_gui.base.progress import unreported
from forensic_gui.base.threads import parallel_map
from forensic_gui.dsp.band import FULL_BAND
from forensic_gui.dsp.formants import track_formants
from forensic_gui.dsp.lpc import cepstra
from forensic_gui.dsp.pitch import track_pitch
from forensic_gui.dsp.spectrogram import power_spectra
from forensic_gui.features.populations.corpus import load
from forensic_gui.methods import neural
from forensic_gui.methods.lipeika import cepstral_distance
from forensic_gui.methods.method import Context
from forensic_gui.methods.speech import Speech
from forensic_gui.models.installation import Model
from forensic_gui.models.speaker import FULL_HZ
from forensic_gui.options.settings import DEFAULTS, RATE_HZ

Pairs = Iterator[tuple[str, str, Callable[[], object], Callable[[], object]]]


def _against_praat(length_s: int) -> Pairs:
    """Both get every frame, with the same steps, ranges and windows."""
    narrow, wide = long_speech(length_s), long_speech(length_s, 16_000)
    sound = parselmouth.Sound(narrow.astype(float), RATE_HZ)
    wide_sound, cells = parselmouth.Sound(wide.astype(float), 16_000), np.arange(100 * length_s)
    yield (
        f"Segments of {length_s} s, gate included",
        "Praat's LPC alone",
        lambda: find_segments(narrow, RATE_HZ),
        lambda: peer.praat_lpc(sound),
    )
    yield (
        f"Pitch of {length_s} s",
        "Praat",
        lambda: track_pitch(narrow, cells, 75, 600),
        lambda: sound.to_pitch_ac(0.01),
    )
    yield (
        f"Formants of {length_s} s",
        "Praat",
        lambda: track_formants(wide, 16_000, cells / 100, 5500, 10),
        lambda: wide_sound.to_formant_burg(0.01, 5, 5500),
    )
    yield (
        f"Spectrogram of {length_s} s",
        "Praat",
        lambda: power_spectra(narrow, np.arange(0, length_s, 0.002), 0.005),
        lambda: sound.to_spectrogram(0.005, 5000, 0.002, RATE_HZ / 256),
    )


def _distances() -> Pairs:
    plain = replace(DEFAULTS, equal_frames=False, common_band=False)
    voices = [[Speech(load(path))] for path in (files("clean")[-1], *files("known")[:100])]

    def with_cdist() -> None:
        models = (voice[0].features(plain, FULL_BAND).models for voice in voices)
        ours, *theirs = (cepstra(own.predictor, 20).T for own in models)
        for table in (2 * cdist(ours, frames, "sqeuclidean") for frames in theirs):
            table.min(axis=0).mean() + table.min(axis=1).mean()

    context = Context(plain, together=True)
    yield (
        "Equation 5, for 100 suspects",
        "SciPy's `cdist`",
        lambda: cepstral_distance(voices[:1], voices[1:], context, unreported),
        with_cdist,
    )


def _embedding(name: str, paths: list[Path]) -> Pairs:
    model = Model(neural_model(), sha256_of(neural_model()))

    def embed(path: Path) -> object:
        return neural.vectors([[Speech(load(path))]], model, FULL_HZ, unreported)

    peer.session()
    yield (
        f"Embedding {len(paths)} files of `{name}`",
        "kaldi-native-fbank and ONNX Runtime",
        lambda: parallel_map(embed, paths),
        lambda: list(map(peer.embed, paths)),
    )


def main() -> None:
    header("Work", "Peer", "Seconds", "Times as fast")
    embeddings = (_embedding(name, files(name)[::9]) for name in ("known", "telephone"))
    for pairs in (_against_praat(15), _against_praat(600), _distances(), *embeddings):
        for title, name, ours, theirs in pairs:
            ours()
            mine = seconds(ours, 3)
            row(title, name, f"{mine:.3f}", f"{seconds(theirs, 3) / mine:.1f}")
