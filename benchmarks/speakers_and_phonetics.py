"""Speaker separation, pitch, formants and the spectrogram: accuracy, and speed against Praat."""

import sys
from pathlib import Path

import numpy as np
import parselmouth
import soundfile
from common import (
    DATA,
    SCRATCH,
    command_seconds,
    files,
    header,
    load,
    long_speech,
    neural_model,
    row,
    seconds,
)
from pyannote.core import Annotation, Segment, Timeline
from pyannote.metrics.diarization import DiarizationErrorRate

from forensic_gui.base.settings import RATE_HZ
from forensic_gui.base.threads import spread
from forensic_gui.base.tracking import Tracking
from forensic_gui.case.labels.files import read_labels
from forensic_gui.casework import corpus, separating
from forensic_gui.casework.files import Choices, opened
from forensic_gui.casework.phonetics.tracks import find_tracks
from forensic_gui.dsp.formants import track_formants
from forensic_gui.dsp.pitch import track_pitch
from forensic_gui.dsp.spectrogram import power_spectra
from forensic_gui.methods import models
from forensic_gui.methods.separation.turns import Networks
from forensic_gui.methods.separation.windows import has_several_voices
from forensic_gui.methods.speech import Speech


def annotation(turns: list[tuple[float, float, object]]) -> Annotation:
    made = Annotation()
    for number, (start_s, end_s, speaker) in enumerate(turns):
        made[Segment(start_s, end_s), number] = speaker
    return made.support()


def separated(path: Path, networks: Networks) -> tuple[float, float, float, int]:
    """The diarization error, the wrong share of what is sure, the sure share, and the count."""
    truth = annotation(read_labels(path.with_suffix(".rttm"))[0].intervals)
    whole = Timeline([Segment(0, soundfile.info(path).duration)])
    with opened(str(path), Choices()) as (session, recording):
        given, estimated = (
            separating.separate(session.bench, session.contents, recording, networks, n)
            for n in (2, None)
        )
    error = DiarizationErrorRate(collar=0.5)(
        truth, annotation([t[:3] for t in given.turns]), uem=whole
    )
    sure = annotation([turn[:3] for turn in given.turns if not turn.doubt])
    right = DiarizationErrorRate()(truth, sure, uem=whole, detailed=True)["correct"]
    assigned_s = sure.get_timeline().duration()
    return error, 1 - right / assigned_s, assigned_s / whole.duration(), len(estimated.names)


def install_models() -> Networks:
    neural_model()
    if not models.installed(models.SEGMENTATION):
        models.download(models.SEGMENTATION)
    return separating.installed_networks()


def separation() -> None:
    header(
        "Method", "Calls: wrong", "Assigned", "Meetings: error", "Each", "Two speakers estimated"
    )
    for title, networks in (("Neural models", install_models()), ("Built in", Networks())):
        calls, meetings = (
            np.array(
                [separated(path, networks) for path in sorted(DATA.glob(f"speech/{name}/*.flac"))]
            )
            for name in ("calls", "meetings")
        )
        counts = np.concatenate([calls[:, 3], meetings[:, 3]])
        each = ", ".join(f"{error:.1%}" for error in meetings[:, 0])
        shares = (f"{share:.1%}" for share in (*calls[:, 1:3].mean(axis=0), meetings[:, 0].mean()))
        row(title, *shares, each, f"{np.sum(counts == 2)} of {len(counts)}")
    header("Flagged as more than one voice", "Recordings")
    groups = {name: sorted(DATA.glob(f"speech/{name}/*.flac")) for name in ("calls", "meetings")}
    for name, paths in (
        groups | {n: files(n) for n in ("known", "clean", "telephone", "room")}
    ).items():
        flagged = spread(lambda path: has_several_voices(Speech(corpus.load(path))), paths)
        row(name, f"{sum(flagged)} of {len(paths)}")


def one_hour() -> None:
    install_models()
    meetings = [load(path, 16_000) for path in sorted(DATA.glob("speech/meetings/*.flac"))]
    soundfile.write(
        path := SCRATCH / "hour.wav", np.resize(np.concatenate(meetings), 3600 * 16_000), 16_000
    )
    header("`diarize`, one hour", "Time", "Peak memory")
    for title, options in (("Neural models", []), ("Built in", ["--built-in"])):
        took, peak = command_seconds("diarize", path, "--out", SCRATCH / "hour.rttm", *options)
        row(title, f"{took:.0f} s", f"{peak / 1e6:.0f} MB")


def agreement() -> None:
    header("Against Praat", "Pitch within 5%", "Frames", "Median difference: F1", "F2", "F3")
    for name in ("clean", "telephone", "room"):
        ratios = []
        for path in files(name)[::4]:
            signal = corpus.load(path)
            ours = find_tracks(Speech(signal), Tracking())
            sound = parselmouth.Sound(signal.samples(16_000).astype(float), 16_000)
            pitch = sound.to_pitch_ac(
                0.01, ours.pitch_range_hz[0], pitch_ceiling=ours.pitch_range_hz[1]
            )
            formants = sound.to_formant_burg(0.01, ours.poles / 2, ours.ceiling_hz)
            theirs = [
                [pitch.get_value_at_time(t), *(formants.get_value_at_time(n, t) for n in (1, 2, 3))]
                for t in ours.times_s
            ]
            ratios.append(ours.hz / theirs)
        apart = np.abs(np.vstack(ratios) - 1)
        apart = apart[np.isfinite(apart[:, 0])]
        medians = (f"{share:.1%}" for share in np.nanmedian(apart[:, 1:], axis=0))
        row(name, f"{np.mean(apart[:, 0] < 0.05):.1%}", f"{len(apart):,}", *medians)


def speed() -> None:
    """Both get every frame of the same samples, with the same steps, ranges and windows."""
    header("Times real time", "Length", "Ours", "Praat", "Ratio")
    for length_s in (15, 600):
        _speed(length_s)


def _speed(length_s: int) -> None:
    narrow, wide = long_speech(length_s), long_speech(length_s, 16_000)
    sound, wide_sound = (
        parselmouth.Sound(x.astype(float), r) for x, r in ((narrow, RATE_HZ), (wide, 16_000))
    )
    cells = np.arange(100 * length_s)
    pairs = {
        "Pitch": (lambda: track_pitch(narrow, cells, 75, 600), lambda: sound.to_pitch_ac(0.01)),
        "Formants": (
            lambda: track_formants(wide, 16_000, cells / 100, 5500, 10),
            lambda: wide_sound.to_formant_burg(0.01, 5, 5500),
        ),
        "Spectrogram": (
            lambda: power_spectra(narrow, np.arange(0, length_s, 0.002), 0.005),
            lambda: sound.to_spectrogram(0.005, 5000, 0.002, RATE_HZ / 256),
        ),
    }
    for title, (ours, theirs) in pairs.items():
        ours()
        mine, peer = seconds(ours, 3), seconds(theirs, 3)
        row(
            title,
            f"{length_s} s",
            f"{length_s / mine:,.0f}",
            f"{length_s / peer:,.0f}",
            f"{peer / mine:.1f}×",
        )


if __name__ == "__main__":
    for name in sys.argv[1:] or ("separation", "agreement", "speed", "one_hour"):
        globals()[name]()
