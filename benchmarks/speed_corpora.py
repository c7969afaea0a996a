"""Commands on the test speech as it is, at one size. Part of `speed.py`."""

import shutil

import numpy as np
import soundfile
from common import (
    DATA,
    SCRATCH,
    command_seconds,
    files,
    forget_cache,
    header,
    load,
    neural_model,
    row,
)
from speakers_and_phonetics import install_models

SPEECH = DATA / "speech"


def _time(title: str, *runs: tuple[object, ...]) -> None:
    times_s, peaks = np.array([command_seconds(*arguments) for arguments in runs]).T
    row(title, f"{np.median(times_s):.1f}", f"{peaks.max() / 1e6:,.0f}")


def _ratios() -> None:
    left_out = [path.name for path in sorted(SPEECH.glob("known/M*"))[:4]]
    known, calls = (
        shutil.copytree(SPEECH / name, SCRATCH / name, ignore=shutil.ignore_patterns(*left_out))
        for name in ("known", "telephone")
    )
    questioned = next(path for path in files("telephone") if path.parent.name in left_out)
    first, *others = (
        ("rank", questioned, path, "--population", known, "--population-questioned", calls)
        for path in files("known")
        if path.parent.name in left_out
    )
    _time("The first neural LR, with 69 speakers", first)
    _time("A new suspect's neural LR; the median of five", *others[:5])


def main() -> None:
    forget_cache()
    header("Command", "Seconds", "Peak MB")
    folders = "--questioned", SPEECH / "telephone", "--known", SPEECH / "known"
    _time(
        "`score`, 181 by 181 files", ("score", *folders, "--out", SCRATCH / "scores.csv", "--force")
    )
    _time("`study`, 25 speakers", ("study", SPEECH / "known", SPEECH / "clean"))
    neural_model()
    _ratios()
    install_models()
    meetings = np.concatenate([load(p, 16_000) for p in sorted(SPEECH.glob("meetings/*.flac"))])
    soundfile.write(hour := SCRATCH / "hour.wav", np.resize(meetings, 3600 * 16_000), 16_000)
    _time("`diarize`, one hour, with the neural models", ("diarize", hour))
