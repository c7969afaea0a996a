"""The open peers: Praat, and kaldi-native-fbank with the model, a cosine and a regression."""

from functools import cache
from pathlib import Path

import kaldi_native_fbank
import numpy as np
import parselmouth
import soundfile
import soxr
from common import Protocol, neural_model
from sklearn.linear_model import LogisticRegression


@cache
def session() -> object:
    import onnxruntime  # after `common` has turned its telemetry off

    return onnxruntime.InferenceSession(neural_model())


def embed(path: Path) -> np.ndarray:
    samples, rate = soundfile.read(path, soundfile.info(path).frames, dtype="float32")
    options = kaldi_native_fbank.FbankOptions()
    options.frame_opts.dither, options.mel_opts.num_bins = 0, 80
    bank = kaldi_native_fbank.OnlineFbank(options)
    bank.accept_waveform(
        16_000, samples if rate == 16_000 else soxr.resample(samples, rate, 16_000)
    )
    bank.input_finished()
    frames = np.array([bank.get_frame(n) for n in range(bank.num_frames_ready)], np.float32)
    vector = session().run(None, {"x": (frames - frames.mean(axis=0))[None]})[0][0]
    return vector / np.linalg.norm(vector)


def log_ratios(cosines: np.ndarray, protocol: Protocol) -> np.ndarray:
    """Each trial is calibrated on the speakers outside its two folds."""
    result, trial_key = np.zeros(cosines.shape), protocol.trial_key
    standard = (cosines - cosines[trial_key.allowed].mean()) / cosines[trial_key.allowed].std()
    for own, outside in protocol.fold_pairs():
        training = (
            trial_key.allowed & outside[protocol.speakers][:, None] & outside[protocol.speakers]
        )
        fitted = LogisticRegression(class_weight="balanced").fit(
            standard[training, None], trial_key.same[training]
        )
        result[own] = fitted.decision_function(standard[own, None]) / np.log(10)
    return result


def praat_lpc(sound: parselmouth.Sound) -> object:
    """Praat's window is Gaussian and twice its stated length, so this is a 25 ms frame."""
    return parselmouth.praat.call(sound, "To LPC (autocorrelation)", 10, 0.0125, 0.005, 50)
